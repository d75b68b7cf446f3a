"""Writes what was measured, as a table and as keys of the JSON."""

import os
import shlex
from collections import Counter
from typing import Any, NamedTuple, Optional

from .measurement import WholeRun
from .records import REWRITTEN
from .results import KEEP, SLOWER, VERDICTS, WRONG, Measured, Outcome, Result, built_verdict, saving_of
from .rows import Row, shown_place
from .text import counted, printable, shown_path, table_lines

MOST_SHOWN_UNUSED = 10
RUN_LEGEND = "is the share of the run's processor time with the original loops."
OWN_RUNS_LEGEND = "is the share of these nests' time, in all runs of the program together."


class Advice(NamedTuple):
    words: str
    flags: str = ""  # Quoted for a shell.


def advice_lines(advice: list[Advice]) -> list[str]:
    return [printable(line) for words, flags in advice for line in [words] + ["  " + flags] * bool(flags)]


def nest_place(result: Result) -> str:
    file, line, column = result.nest.loops[0][0]
    return f"{shown_path(file)}:{line}:{column}"


def verdicts_of(measured: Measured) -> Counter[str]:
    """Copies that never ran are no news beside those that did."""
    return Counter(sorted((result.verdict for result in measured.results if result.calls or not measured.calls),
                          key=VERDICTS.index))


def shown_verdict(measured: Measured) -> str:
    verdicts = verdicts_of(measured)
    words = ", ".join(f"{count} " * (len(verdicts) > 1) + (verdict.upper() if verdict in (SLOWER, WRONG) else verdict)
                      for verdict, count in verdicts.items())
    is_overruled = any(built_verdict(result) != result.verdict for result in measured.results)
    return words + ", required" * is_overruled


def shown_version(measured: Measured) -> str:
    if not measured.versions:
        return "-"
    most = measured.versions[0]
    part = most.iterations / sum(work.iterations for work in measured.versions)
    kind = "" if most.name == "original" else " (SIMD)" if most.simd else " (scalar)"
    return most.name + kind + f" {part:.0%}" * (part < 0.995)


def measured_cells(row: Row, measured: Measured, repeats_nest: bool, has_verdicts: bool) -> dict[str, str]:
    gain = "too short" if measured.is_short else "-" if measured.gain is None else f"{measured.gain:.2f}x"
    return {
        "TIME": '"' if repeats_nest else f"{measured.share:.1%}",
        "PLACE": shown_place(row),
        "FUNCTION": row.best.function,
        "CALLS": str(measured.calls),
        "VERSION": shown_version(measured),
        "ESTIMATE": "-" if row.best.gain is None else f"{row.best.gain:.1f}x",
        "MEASURED": gain,
        **({"VERDICT": shown_verdict(measured)} if has_verdicts else {}),
        "FALLBACKS": "; ".join(f"{calls}: {reason}" for reason, calls in measured.fallbacks.most_common()) or "-",
    }


def called_nests(measured: Measured) -> tuple[Result, ...]:
    return tuple(result for result in measured.results if result.calls)


def shares_nests(one: Measured, other: Measured) -> bool:
    return one.calls > 0 and called_nests(one) == called_nests(other)


def agreement(run: WholeRun) -> str:
    if run.same_output and run.same_status:
        return "Standard output and exit status agree."
    words = {True: "agrees", False: "DIFFERS", None: "cannot be compared, as the command does not repeat it"}
    return f"Standard output {words[run.same_output]}. The exit status {words[run.same_status]}."


def run_gain(run: WholeRun) -> str:
    return f"The whole run is {run.gain:.2f} times as fast"


def run_times(run: WholeRun) -> str:
    return f"{run.original_seconds:.3f} s against {run.rewritten_seconds:.3f} s, the best of {counted(run.rounds, 'round')}."


def wrong_lines(outcome: Outcome, run: WholeRun) -> list[str]:
    return [f"WRONG: the rewrite of the nest at {printable(nest_place(result))} changes the result."
            for result in outcome.results if result.nest.id in run.wrong]


def loss_lines(outcome: Outcome) -> list[str]:
    if losses := [result for result in outcome.results if result.verdict == SLOWER]:
        return [f"SLOWER: {counted(len(losses), 'nest')} lost {-saving_of(losses) / outcome.seconds:.1%} of the run."]
    return []


def folder_flag(name: str, folder: str) -> str:
    return shlex.quote(f"-fplugin-arg-loopsplit-{name}={os.path.abspath(folder)}")


def measured_advice(outcome: Outcome, folder: str) -> list[Advice]:
    if not outcome.measurement.run:
        return [Advice("To compare with the original loops, give --run -- COMMAND.")]
    kept = sum(built_verdict(result) == KEEP for result in outcome.results)
    aim = (f"To build only the {kept} of {counted(len(outcome.results), 'nest')} worth keeping" if kept
           else "No nest is worth keeping. To build the original loops")
    return [Advice(f"{aim}, replace measure= with:", folder_flag("use", folder))]


def run_lines(outcome: Outcome, run: WholeRun) -> list[str]:
    return [f"{run_gain(run)}: {run_times(run)}", agreement(run), *wrong_lines(outcome, run), *loss_lines(outcome)]


def measured_lines(rows: list[Row], outcome: Outcome, folder: str, terminal_width: Optional[int]) -> list[str]:
    run = outcome.measurement.run
    loops = sorted(((row, row.measured) for row in rows if row.measured and row.best.status == REWRITTEN),
                   key=lambda pair: (-pair[1].share, not pair[1].calls, pair[0].place))
    unused = sum(not measured.calls for _, measured in loops)
    shown = loops[:-unused] if unused > MOST_SHOWN_UNUSED else loops
    cells = [measured_cells(row, measured, i > 0 and shares_nests(measured, shown[i - 1][1]), bool(run))
             for i, (row, measured) in enumerate(shown)]
    lines = [*table_lines(cells, terminal_width), ""] if cells else []
    if len(shown) < len(loops):
        lines.append(f"{unused} more rewritten loops did not run.")
    if any(each["TIME"] == '"' for each in cells):
        lines.append('" marks a loop of the nest above, whose calls and times it shares.')
    lines += [f"TIME {RUN_LEGEND}"] * bool(cells) + run_lines(outcome, run) if run else [f"TIME {OWN_RUNS_LEGEND}"]
    return lines + advice_lines(measured_advice(outcome, folder))


def measured_keys(measured: Optional[Measured]) -> dict[str, Any]:
    if not measured:
        return {"calls": None, "measured_gain": None, "fallbacks": {}, "fallback_iterations": {}, "too_short": False,
                "versions": [], "verdicts": {}, "nests": []}
    return {"calls": measured.calls, "measured_gain": measured.gain, "fallbacks": dict(measured.fallbacks.most_common()),
            "fallback_iterations": measured.fallback_iterations, "too_short": measured.is_short,
            "versions": [work._asdict() for work in measured.versions], "verdicts": verdicts_of(measured),
            "nests": [result.nest.id for result in measured.results]}


def run_object(outcome: Optional[Outcome]) -> Optional[dict[str, Any]]:
    if not outcome or not (run := outcome.measurement.run):
        return None
    return {**run._asdict(), "gain": run.gain,
            "wrong": [nest_place(result) for result in outcome.results if result.nest.id in run.wrong]}
