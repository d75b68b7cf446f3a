"""The command line."""

import argparse
import shutil
import signal
import sys
from typing import Optional

from . import PACKAGE_VERSION
from .attribution import share_by_samples
from .output import Report, as_json, as_table, printable
from .perf import read_samples
from .records import InputError, read_record, record_paths
from .rows import merge, ranked, share_by_cycles


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="loopsplit-report",
        description="Merges the records of a build into one row for each source loop. With --perf or the records of a "
                    "-fprofile-use build, it ranks the rows by time and prints the flags that rewrite the hot loops.",
        epilog="The exit status is 1 if any input was bad; the good records are still summarized. See loopsplit-report(1).")
    parser.add_argument("folder", metavar="DIR", help="the folder given to -fplugin-arg-loopsplit-record=DIR")
    parser.add_argument("--perf", metavar="FILE", help="rank by the samples in this file of 'perf record'")
    parser.add_argument("--json", action="store_true", help="print everything as JSON, for scripts")
    parser.add_argument("--version", action="version", version=f"%(prog)s {PACKAGE_VERSION}")
    return parser.parse_args()


def summarize(folder: str, perf_file: Optional[str]) -> Report:
    paths = record_paths(folder)
    copies = []
    errors = []
    warnings: list[str] = []
    for path in paths:
        try:
            copies += read_record(path)
        except InputError as error:
            errors.append(str(error))
    good_records = len(paths) - len(errors)
    rows = merge(copies)
    profile = None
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
    return Report(ranked(rows), good_records, profile, errors, warnings)


def complain(message: str) -> None:
    print(f"loopsplit-report: {printable(message)}", file=sys.stderr)


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = parse_arguments()
    try:
        report = summarize(arguments.folder, arguments.perf)
    except InputError as error:
        complain(str(error))
        return 1
    # Not earlier, or a child that stops reading would end this process without a message.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for message in report.errors + report.warnings:
        complain(message)
    try:
        with open(1, "w", errors="backslashreplace", closefd=False) as out:
            terminal_width = shutil.get_terminal_size().columns if out.isatty() else None
            print(as_json(report) if arguments.json else as_table(report, terminal_width), file=out)
    except OSError as error:
        complain(f"standard output: {error.strerror}")
        return 1
    return 1 if report.errors else 0


if __name__ == "__main__":
    sys.exit(main())
