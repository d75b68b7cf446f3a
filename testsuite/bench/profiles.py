"""Reads what the kernels really run, their divisors and trip counts, from the IR of builds with a profile."""
import re
import subprocess
from collections import Counter
from pathlib import Path
from statistics import median

from measure import build, run


def profiled_nests(plugin: list[str], source: Path, folder: Path) -> list[Path]:
    nests = folder / f"{source.stem}.nests"
    if not nests.exists():
        run(build([*plugin, "-fprofile-generate"], source, folder / source.stem).binary)
        build([*plugin, "-fprofile-use", f"-fplugin-arg-loopsplit-dump-ir={nests}"], source, folder / source.stem)
    return sorted(nests.glob("*.before.ir"))


def estimate(opt: Path, nests: list[Path]) -> float:
    """The cost model's gain for the loop that takes longest, or 0."""
    plans = "".join(subprocess.run([opt, "--passes=default", "--plans", nest], capture_output=True, text=True).stderr
                    for nest in nests)
    loops = re.findall(r"by the profile: (\d+) cycles, and ([\d.]+) times", plans)
    return max(((float(cycles), float(gain)) for cycles, gain in loops), default=(0, 0))[1]


def trips_by_depth(nest: str) -> list[tuple[int, int, bool]]:
    """For each loop: its indentation, its mean trip count, and whether a division comes before the next loop."""
    loops = re.findall(r"^( *)for .* trips=(\d+).*\n((?:(?! *for ).*\n)*)", nest, re.MULTILINE)
    return [(len(indent), int(trips), " division" in body) for indent, trips, body in loops]


def workloads(nests: list[str]) -> tuple[dict[str, float], Counter[int]]:
    """Medians for the constants that stand for a size, and how many nests have each divisor."""
    divisors = [{int(value) for value in re.findall(r"usual=(\d+)", nest)} for nest in nests]
    loops = [trips_by_depth(nest) for nest in nests]
    pairs = [(outer, inner) for each in loops for outer, inner in zip(each, each[1:]) if inner[0] > outer[0]]
    edges = [min(1, min(values) / 2 / each[-1][1]) for values, each in zip(divisors, loops) if values and each]
    sizes = {"USUAL_GROUP": [min(values) for values in divisors if values],
             "USUAL_RUN": [max(values) for values in divisors if len(values) > 2],
             "USUAL_ENTRIES": [outer[1] for outer, inner in pairs if inner[2] and not outer[2]],
             "INNER_TRIPS": [inner[1] for outer, inner in pairs if outer[2]]}
    medians = {name: float(median(values)) for name, values in sizes.items()}
    return medians | {"MINOR_SHARE": sum(edges) / len(edges)}, Counter(value for values in divisors for value in values)
