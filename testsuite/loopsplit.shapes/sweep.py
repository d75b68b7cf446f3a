"""Runs the shapes of loop that the plugin hands to GCC's vectorizer, between guard pages, against -O0.

It fails if a result differs, an access faults, the plugin emits a shape that it does not list, or a listed pair of
features is not in the loop that was written for it. The batches take turns at the levels of optimization.
"""
import argparse
import random
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import Case, all_cases, sources

HERE = Path(__file__).resolve().parent
BATCH = 24
LEVELS = [["-O2"], ["-O3"], ["-O3", "-fvect-cost-model=unlimited"]]


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600)
    if done.returncode:
        raise ChildProcessError(f"{shlex.join(map(str, command))} exits with {done.returncode}: {done.stdout[-1500:]}")
    return done.stdout


def lists_in(text: str) -> list[tuple[str, list[str]]]:
    """Reads lines of the form `name: feature, feature`."""
    return [(name, re.findall(r" ([^,]+)", rest)) for name, rest in re.findall(r"^(?:%\S+ )?(.*):(.*)$", text, re.M)]


def shape_problems(case: Case, dumps: list[Path], tool: Path) -> list[str]:
    shapes = [shape for dump in dumps for shape in lists_in(output_of(tool, "--shapes", dump))]
    problems = [f"{case.name} has the unlisted shape {features}" for name, features in shapes if name == "unlisted"]
    if case.listing and not any(case.features <= set(features) for _, features in shapes):
        problems.append(f"{case.name} does not reach the vectorizer in that shape, only as {shapes}")
    return problems


def check(batch: list[Case], level: list[str], args: argparse.Namespace, harness: Path) -> tuple[list[str], int]:
    """Returns the problems, and how many loops GCC vectorized."""
    common = [args.gcc, *shlex.split(args.flags), "-ffp-contract=off", "-fopenmp-simd", "-w", f"-I{HERE}"]
    arguments = ["eager", *["max-stack=0"] * bool(batch[0].listing)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, text in zip(("kernels.c", "twins.c"), sources(batch)):
            (folder / path).write_text(text)
        plugin = [f"-fplugin={args.build}/loopsplit.so",
                  *(f"-fplugin-arg-loopsplit-{argument}" for argument in (*arguments, f"dump-ir={folder}"))]
        try:
            said = output_of(*common, *level, *plugin, "-fno-ipa-icf", "-fopt-info-vec-optimized", "-c", folder / "kernels.c",
                             "-o", folder / "kernels.o")
            output_of(*common, "-O0", folder / "twins.c", folder / "kernels.o", harness, "-o", folder / "sweep")
            problems = output_of(*shlex.split(args.emulator), folder / "sweep").splitlines()
        except ChildProcessError as failure:
            said, problems = "", [str(failure)]
        for number, case in enumerate(batch if said else []):
            problems += shape_problems(case, list(folder.glob(f"kernels.c.k{number}.*.after.ir")), args.build / "loopsplit-opt")
    return [f"{' '.join(level)}: {problem}" for problem in problems], said.count("loop vectorized")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--build", type=lambda name: Path(name).resolve(), default=".",
                        help="the folder of loopsplit.so and loopsplit-opt")
    parser.add_argument("--flags", default="", help="for every build, such as -march=x86-64-v3")
    parser.add_argument("--emulator", default="")
    parser.add_argument("--seed", type=int, default=0, help="picks the sample, some types, and the first level")
    parser.add_argument("--sample", type=int, help="try only so many cases of groups, and as many of listings")
    parser.add_argument("--only", default="", help="try only the cases whose names match this regular expression")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    batches = []
    for cases in all_cases(dict(lists_in(output_of(args.build / "loopsplit-opt", "--listings"))), args.seed):
        cases = [case for case in cases if re.search(args.only, case.name)]
        cases = random.Random(0 if args.sample is None else args.seed).sample(cases, min(args.sample or len(cases), len(cases)))
        batches += [cases[start:start + BATCH] for start in range(0, len(cases), BATCH)]
    failed = vectorized = 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        harness = Path(folder, "harness.o")
        output_of(args.gcc, *shlex.split(args.flags), "-O1", "-c", HERE / "harness.c", "-o", harness)
        levels = [LEVELS[(turn + args.seed) % len(LEVELS)] for turn in range(len(batches))]
        for problems, loops in pool.map(lambda batch, level: check(batch, level, args, harness), batches, levels):
            for problem in problems:
                print(problem, flush=True)
            failed += len(problems)
            vectorized += loops
    print(f"{sum(map(len, batches))} cases, {vectorized} vector loops, {failed} problems")
    return int(failed > 0 or not vectorized)


if __name__ == "__main__":
    sys.exit(main())
