"""The command line."""

import argparse
import shutil
import signal
import sys
from typing import Optional

from . import PACKAGE_VERSION
from .attribution import share_by_samples
from .fields import InputError, read_each
from .measuring import measure_command, stored_outcome
from .output import Report, as_json, as_table
from .page import write_page
from .perf import read_samples
from .records import read_record, record_paths, unmatched_patterns
from .rows import merge, ranked, share_by_cycles, share_by_measurement
from .show import as_rewrite
from .text import printable

USUAL_SECONDS = 30


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="loopsplit-report",
        usage="%(prog)s [-h] [--json | --html FILE | --show FILE:LINE [--unfold]]\n"
              "                        [--perf FILE] DIR [--run [--seconds N] -- COMMAND...]",
        description="Merges the records of a build into one row for each source loop. With --run, it times each rewritten loop "
                    "against its original, and chooses those that use=DIR builds. With --perf or the records of a "
                    "-fprofile-use build, it ranks the rows by time and prints the flags that rewrite the hot loops.",
        epilog="The exit status is 1 if a rewrite changed the command's result, or if any input was bad; the good records are "
               "still summarized. See loopsplit-report(1).")
    parser.add_argument("folder", metavar="DIR", help="the folder given to -fplugin-arg-loopsplit-record=DIR or measure=DIR")
    parser.add_argument("--run", action="store_true",
                        help="run the command after '--' several times, with the original and with the rewritten loops")
    parser.add_argument("--seconds", metavar="N", type=float,
                        help=f"repeat those runs only while they end within N seconds in all ({USUAL_SECONDS})")
    parser.add_argument("--perf", metavar="FILE", help="rank by the samples in this file of 'perf record'")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print everything as JSON, for scripts")
    form.add_argument("--html", metavar="FILE", help="write everything as one page for a browser, with sources and rewrites")
    form.add_argument("--show", metavar="FILE:LINE", help="print the loop at that place as it was rewritten, in C-like text")
    parser.add_argument("--unfold", action="store_true", help="with --show, print the minor versions too")
    parser.add_argument("--version", action="version", version=f"%(prog)s {PACKAGE_VERSION}")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    if "--run" not in words[:end]:
        end = len(words)
    arguments, unknown = parser.parse_known_args(words[:end])
    arguments.command = words[end + 1:]
    if arguments.run and not arguments.command:
        parser.error("--run needs a command after '--', as in: --run -- ./program input")
    if unknown:
        parser.error(f"unrecognized arguments: {printable(' '.join(unknown))}" + "; a command needs --run" * ("--" in words))
    if arguments.seconds is not None and not (arguments.run and arguments.seconds >= 0):
        parser.error("--seconds needs --run, and a number from 0 up")
    if arguments.unfold and arguments.show is None:
        parser.error("--unfold needs --show")
    return arguments


def complain(message: str) -> None:
    print(f"loopsplit-report: {printable(message)}", file=sys.stderr, flush=True)


def summarize(arguments: argparse.Namespace) -> Report:
    folder, perf_file = arguments.folder, arguments.perf
    errors: list[str] = []
    records = read_each(record_paths(folder), read_record, errors)
    warnings = [f"the pattern '{pattern}' of functions= matches no function of the build"
                for pattern in unmatched_patterns(records)]
    if arguments.run:
        seconds = USUAL_SECONDS if arguments.seconds is None else arguments.seconds
        outcome = measure_command(folder, records, arguments.command, seconds, complain, errors, warnings) if records else None
    else:
        outcome = stored_outcome(folder, records, errors, warnings)
    rows = merge([copy for record in records for copy in record.copies])
    profile = None
    if outcome:
        share_by_measurement(rows, outcome)
        profile = "measure"
    if perf_file is not None:
        try:
            share_by_samples(rows, read_samples(perf_file, warnings.append))
            profile = "perf"
            if not any(row.share for row in rows):
                warnings.append(f"{perf_file}: the profile matches no row; is it of this program, and was that built with -g?")
        except InputError as error:
            errors.append(str(error))
    if not profile and any(row.cycles is not None for row in rows):
        share_by_cycles(rows)
        profile = "profile-use"
    return Report(ranked(rows), len(records), profile, errors, warnings, outcome, folder)


def printed_text(report: Report, arguments: argparse.Namespace, terminal_width: Optional[int]) -> str:
    if arguments.show is not None:
        return as_rewrite(report.rows, arguments.show, arguments.unfold)
    return as_json(report) if arguments.json else as_table(report, terminal_width, arguments.run)


def main() -> int:
    arguments = parse_arguments()
    # A command that is running must be stopped, and its files removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        report = summarize(arguments)
    except (InputError, OSError) as error:
        complain(str(error))
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    # Not earlier, or a child that stops reading would end this process without a message.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    for message in report.errors + report.warnings:
        complain(message)
    try:
        if arguments.html is not None:
            write_page(report, arguments.html)
        if arguments.html is None or arguments.run:
            with open(1, "w", errors="backslashreplace", closefd=False) as out:
                terminal_width = shutil.get_terminal_size().columns if out.isatty() else None
                print(printed_text(report, arguments, terminal_width), file=out)
    except InputError as error:
        complain(str(error))
        return 1
    except OSError as error:
        complain(f"standard output: {error.strerror}")
        return 1
    return 1 if report.errors else 0


if __name__ == "__main__":
    sys.exit(main())
