"""What the page opens with: the result, the flags to use, and what the records lack."""

from typing import Any

from .measured_output import OWN_RUNS_LEGEND, RUN_LEGEND, Advice, agreement, folder_flag, loss_lines, measured_advice
from .measured_output import run_gain, run_times, wrong_lines
from .output import TIME_LEGENDS, WHOLE_FUNCTION_LEGEND, Report, profile_advice, tally_line
from .page_loops import matters
from .records import REWRITTEN, STAYS
from .text import counted


def unmeasured_headline(report: Report) -> str:
    gaining = [row for row in report.rows if row.best.status != STAYS]
    hot = [row for row in gaining if matters(row, report.profile)]
    if not report.rows:
        return "The records have no loop that divides"
    if not gaining:
        return "No loop would gain from a rewrite"
    if not report.profile:
        return f"{len(gaining)} of {counted(len(report.rows), 'loop')} may gain from a rewrite"
    if not hot:
        return "No loop that may gain takes much time"
    # The times of whole functions and of nests overlap, and those of -fprofile-use are not the program's.
    adds_up = report.profile == "perf" and not any(row.is_whole_function for row in hot)
    return (f"{counted(len(hot), 'hot loop')} may gain from a rewrite"
            + f", with {sum(row.share or 0 for row in hot):.0%} of the time" * adds_up)


def result_keys(report: Report) -> dict[str, Any]:
    outcome = report.outcome
    if not outcome or not (run := outcome.measurement.run):
        return {"headline": unmeasured_headline(report), "is_wrong": False, "alarms": [],
                "facts": ["All gains on this page are estimates."] * any(row.best.gain for row in report.rows)}
    if run.wrong or False in (run.same_output, run.same_status):
        return {"headline": "The rewritten program gives a wrong result", "is_wrong": True,
                "alarms": [*wrong_lines(outcome, run), agreement(run)],
                "facts": [f"{run_gain(run)}: {run_times(run)}", *loss_lines(outcome)]}
    return {"headline": run_gain(run), "is_wrong": False, "alarms": [],
            "facts": [f"Measured: {run_times(run)}", agreement(run), *loss_lines(outcome)]}


def page_advice(report: Report) -> list[Advice]:
    if report.outcome:
        return measured_advice(report.outcome, report.folder) + profile_advice(report)
    if not report.profile and any(row.best.status != STAYS for row in report.rows):
        return [Advice("To time these loops on your own run, compile with these flags, and then give --run -- COMMAND:",
                       "-fplugin-arg-loopsplit-auto " + folder_flag("measure", report.folder)), *profile_advice(report)]
    return profile_advice(report) if report.profile else []


def time_legend(report: Report) -> str:
    if report.profile in TIME_LEGENDS:
        return f"Time {TIME_LEGENDS[report.profile]}"
    if report.outcome:
        return f"Time {RUN_LEGEND if report.outcome.measurement.run else OWN_RUNS_LEGEND}"
    return "There is no profile, so the loops are ranked by their estimated gain."


def gaps_in(report: Report, loops: list[dict[str, Any]]) -> list[str]:
    counts = {
        "The records have no text of the rewrite for {}. Compile again with this release of the plugin to get it.":
            sum(loop["status"] == REWRITTEN and not loop["rewrites"] for loop in loops),
        "The source has changed or is gone for {}. The page shows the text that was compiled.":
            sum(loop["source"].is_outdated for loop in loops),
        "The source is missing for {}.": sum(not loop["source"].lines for loop in loops),
        "The source on disk does not seem to match the record for {}.":
            sum(bool(loop["source"].lines) and loop["source"].is_doubtful for loop in loops),
    }
    return (["There is no profile or measurement, so the time of the loops is not known."] * bool(loops and not report.profile)
            + [sentence.format(counted(count, "loop")) for sentence, count in counts.items() if count])


def answer_object(report: Report, loops: list[dict[str, Any]]) -> dict[str, Any]:
    legends = [time_legend(report)] + [WHOLE_FUNCTION_LEGEND] * any(row.is_whole_function for row in report.rows)
    return {**result_keys(report), "advice": page_advice(report), "tally": tally_line(report), "legends": legends,
            "profile": report.profile, "errors": report.errors, "warnings": report.warnings, "gaps": gaps_in(report, loops)}
