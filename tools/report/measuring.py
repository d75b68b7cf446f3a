"""Gets the measurement of a folder: by running a command, from the last such run, or from the program's own runs."""

import os
import tempfile
from typing import Callable, Optional

from .choices import write_choices
from .command import Command, described
from .counts import gather_counts, read_blocks, run_paths
from .fields import InputError, read_each
from .measured_output import nest_place
from .measurement import Measurement, read_measurement, write_measurement
from .nests import Nest
from .records import Record
from .results import Outcome, outcome_of
from .text import counted
from .trials import Comparison


def nests_of(records: list[Record]) -> dict[str, Nest]:
    return {nest.id: nest for record in records for nest in record.nests}


def strangers_text(count: int) -> str:
    return f"the figures of {counted(count, 'nest')} match no record, and are left out; has the source changed since?"


def has_figures(folder: str, nests: dict[str, Nest]) -> bool:
    try:
        earlier = read_measurement(folder)
    except InputError:
        return False
    return earlier is not None and any(name in nests for name in earlier.original)


def measure_command(folder: str, records: list[Record], words: list[str], seconds: float, tell: Callable[[str], None],
                    errors: list[str], warnings: list[str]) -> Outcome:
    if not any(record.is_measured for record in records):
        raise InputError(f"{folder}: these records are of a build that does not measure; compile with "
                         f"-fplugin-arg-loopsplit-measure={os.path.abspath(folder)}")
    nests = nests_of(records)
    with tempfile.TemporaryDirectory(prefix="loopsplit-") as scratch:
        comparison = Comparison(Command(words, nests, scratch, tell))
        measurement, run = comparison.measure(seconds)
    outcome = outcome_of(measurement, nests)
    if comparison.erratic:
        errors.append("the result differs with the rewritten loops, but not in every run, so no nest can be named and "
                      "nothing is saved")
    elif nests and not (measurement.original or measurement.rewritten) and has_figures(folder, nests):
        errors.append("the command ran no rewritten loop, so the earlier measurement stays")
    else:
        write_measurement(folder, measurement, run)
        write_choices(folder, outcome, {key: verdict for record in records for key, verdict in record.left.items()})
    errors += [f"{nest_place(result)}: with this nest rewritten, {comparison.wrong[result.nest.id]}"
               for result in outcome.results if result.nest.id in comparison.wrong]
    warnings += [f"{nest_place(result)}: a function with 'registers' has no original loops, so this nest is not compared"
                 for result in outcome.results if result.calls and not result.nest.switchable]
    if run.same_output is None or run.same_status is None:
        warnings.append(f"the command does not repeat its {'output' if run.same_output is None else 'exit status'} even with "
                        "the original loops, so that is not compared")
    if comparison.first.status:
        warnings.append(f"the command {described(comparison.first.status)} with the original loops")
    if comparison.first.counts.strangers:
        warnings.append(strangers_text(comparison.first.counts.strangers))
    if not nests:
        warnings.append("the build has no rewritten loop; add -fplugin-arg-loopsplit-auto, or a pragma")
    return outcome


def own_runs(folder: str, nests: dict[str, Nest], errors: list[str], warnings: list[str]) -> Optional[Measurement]:
    counts = gather_counts(read_each(run_paths(folder), read_blocks, errors), nests, needs_end=True)
    if counts.unfinished:
        warnings.append(f"the figures of {counted(counts.unfinished, 'run')} that did not end normally are left out")
    if counts.strangers:
        warnings.append(strangers_text(counts.strangers))
    return Measurement(counts.original, counts.rewritten, None) if counts.original or counts.rewritten else None


def stored_outcome(folder: str, records: list[Record], errors: list[str], warnings: list[str]) -> Optional[Outcome]:
    nests = nests_of(records)
    try:
        measurement = read_measurement(folder)
    except InputError as error:
        errors.append(str(error))
        return None
    names = {*measurement.original, *measurement.rewritten} if measurement else set()
    if strangers := len(names - set(nests)):
        warnings.append(strangers_text(strangers))
    if not measurement or names and strangers == len(names):
        measurement = own_runs(folder, nests, errors, warnings)
    elif paths := run_paths(folder):
        warnings.append(f"the figures are those of the last --run, without the {counted(len(paths), 'file')} of other runs")
    return outcome_of(measurement, nests) if measurement else None
