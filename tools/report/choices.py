"""Writes the file that -fplugin-arg-loopsplit-use=DIR reads."""

import os

from .counts import pair_at
from .measurement import replace_file
from .results import Outcome, Result, built_verdict, by_key, gain_of, is_fixed
from .text import printable

CHOICES_VERSION = 1


def numbers(name: str, values: list[int]) -> str:
    return f" {name}={','.join(map(str, values))}" if values else ""


def plan_of(group: list[Result]) -> str:
    """Versions are left out only if all copies that ran have the same ones."""
    nest = group[0].nest
    active = [result for result in group if result.calls]
    ran = [slot for slot in range(nest.counters)
           if any(result.rewritten and pair_at(result.rewritten.slots, slot)[0] for result in active)]
    usual = [values[0] if len(set(values)) == 1 else 0
             for values in zip(*(result.original.usual for result in active if result.original))]
    is_uniform = all(result.nest.layout == nest.layout for result in active)
    return numbers("ran", ran if is_uniform else []) + numbers("usual", usual if any(usual) else [])


def choice_line(group: list[Result]) -> str:
    nest, verdict = group[0].nest, built_verdict(group[0])
    plan = "" if is_fixed(nest) else plan_of(group)
    file, line, _ = nest.loops[0][0]
    gain = gain_of(group)
    remark = f"{printable(os.path.basename(file))}:{line}" + (f", {gain:.2f} times as fast" if gain else "")
    return f"{verdict} {nest.key} layout={nest.layout} room={nest.room} growth={nest.growth}{plan}  # {remark}"


def write_choices(folder: str, outcome: Outcome, left: dict[str, str]) -> None:
    keys = sorted(set(left) - {result.nest.key for result in outcome.results})
    lines = [f"loopsplit-choices {CHOICES_VERSION}", *map(choice_line, by_key(outcome.results)),
             *(f"{left[key]} {key}" for key in keys), "end"]
    replace_file(os.path.join(folder, "choices.txt"), "\n".join(lines) + "\n")
