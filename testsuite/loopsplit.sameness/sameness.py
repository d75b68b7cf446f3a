"""Builds each loop in many spellings. All must give one result and get one plan, as SIMD, with no fallback.

Prints `ok NAME` or `bad NAME: PROBLEM` for each spelling.
"""
import argparse
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

from loops import LOOPS, Loop
from spell import FORMS, FORTRAN_FORMS, MIXES, PRELUDE, in_c, in_fortran

SUFFIXES = {"c": ".c", "c++": ".cc", "f95": ".f90"}
DRIVER = """#include <stdint.h>
#include <stdio.h>
enum { D = 200, E = 5, N = 15 * D * E };
static T y[N], x[2 * N], s[N];
static void call(const char *name, void (*loop)(T *, const T *, const T *, long, long, long)) {
  for (int i = 0; i < 2 * N; i++) x[i] = (T)(i * 7 % 23 - 11), s[i / 2] = (T)(i % 37), y[i / 2] = (T)(i % 5);
  fprintf(stderr, "call %s\\n", name), loop(y, x, s, N, D, E);
  uint64_t sum = 0;
  for (int i = 0; i < N; i++) sum = sum * 31 + (uint64_t)(int)y[i];
  fprintf(stderr, "sum %llx\\n", (unsigned long long)sum);
}
"""


class Spelling(NamedTuple):
    name: str
    language: str
    text: str


def spellings_of(name: str, loop: Loop, turn: int, rounds: int) -> list[Spelling]:
    """Each round has every form once. The bodies and the mixes of types take turns, from loop to loop too."""
    found = []
    for number in range(rounds * len(FORMS)):
        form, body = number % len(FORMS), (number + number // len(FORMS)) % len(loop.bodies)
        mix = MIXES[(turn * rounds * len(FORMS) + number) * 27 % len(MIXES)]
        label = f"{name}{number}_form{form}_body{body}_{'_'.join(mix)}"
        found.append(Spelling(label, FORMS[form].language, in_c(label, loop, loop.bodies[body], FORMS[form], mix)))
    pairs = list(product(loop.fortran, FORTRAN_FORMS))
    for number, (statements, fortran_form) in enumerate(pairs):
        if rounds > 1 or (number + turn) % 3 == 0 or not number:
            found.append(Spelling(f"{name}_fortran{number}", "f95", in_fortran(f"{name}_fortran{number}", statements,
                                                                               fortran_form)))
    return found


def run(command: list[str]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=250)
    if done.returncode:
        sys.exit(f"bad {shlex.join(command)}: {done.stdout}")
    return done.stdout


def strategies_in(plans: str) -> set[str]:
    """What the first loop that is rewritten gets for long runs."""
    first = re.search(r"plan\((.*)\)", plans)
    return set(re.findall(r"\b(cut|split|walk)=", first[1])) if first else set()


def compile_all(spellings: list[Spelling], language: str, folder: Path, args: argparse.Namespace) -> dict[str, str]:
    """Compiles the spellings of one language. Returns what is wrong with their plans."""
    source, dumps = folder / f"loops{SUFFIXES[language]}", folder / language
    dumps.mkdir(exist_ok=True)
    text, ends = "" if language == "f95" else PRELUDE, {}
    for spelling in spellings:
        text += spelling.text
        ends[spelling.name] = text.count("\n")
    source.write_text(text)
    own = ["-fplugin-arg-loopsplit-auto", "-fno-inline", "-fno-ipa-cp", "-ffree-line-length-none"] * (language == "f95")
    said = run([args.gcc, *shlex.split(args.flags), "-O3", "-c", f"-fplugin={args.plugin}", "-fchecking=2", *own, "-o",
                f"{source}.o",
                *(f"-fplugin-arg-loopsplit-{name}" for name in ("report", "trace", f"dump-ir={dumps}")), str(source)])
    vectorized = {next(name for name, end in ends.items() if int(line) <= end)
                  for line in re.findall(r"loops\.\w+:(\d+):\d+:.*; (?:vectorized|GCC made it a call)", said)}
    problems = {}
    for spelling in spellings:
        nests = sorted(path for path in dumps.glob("*.before.ir")
                       if f"{spelling.name}_kernel" in path.name or spelling.name in path.name)
        found = [strategies_in(run([args.opt, str(path), "--passes=default", "--plans"])) for path in nests]
        wanted = {LOOPS[folder.name].strategy}
        scalar = "" if spelling.name in vectorized else "not vectorized"
        problems[spelling.name] = scalar if wanted in found else f"its plans are {found}, not {wanted}"
    return problems


def check(name: str, args: argparse.Namespace) -> list[str]:
    loop, folder = LOOPS[name], args.folder / name
    folder.mkdir(parents=True, exist_ok=True)
    spellings = [each for each in spellings_of(name, loop, list(LOOPS).index(name), args.rounds)
                 if each.language != "f95" or args.fortran]
    languages = sorted({spelling.language for spelling in spellings})
    problems: dict[str, str] = {}
    for language in languages:
        problems |= compile_all([each for each in spellings if each.language == language], language, folder, args)
    calls = "".join(f'void {each.name}(T *, const T *, const T *, long, long, long); call("{each.name}", {each.name});\n'
                    for each in spellings)
    reference = in_c("reference", loop, loop.bodies[0], FORMS[0], MIXES[0])
    main_function = f'int main(void) {{\ncall("reference", reference);\n{calls}}}\n'
    (folder / "main.c").write_text(f"{PRELUDE}{reference}#define T {loop.element}\n{DRIVER}{main_function}")
    objects = [str(folder / f"loops{SUFFIXES[language]}.o") for language in languages]
    run([args.gcc, "-w", str(folder / "main.c"), *objects, "-o", str(folder / "main"), "-lstdc++",
         *["-lgfortran"] * ("f95" in languages)])
    outcomes = re.findall(r"call (\w+)\n((?:.*\n)*?)sum (\w+)", run([*shlex.split(args.emulator), str(folder / "main")]))
    for label, trace, total in outcomes[1:]:
        problems[label] = "its result differs" if total != outcomes[0][2] else problems[label] or trace.strip()
    return [f"bad {label}: {problem}" if problem else f"ok {label}" for label, problem in problems.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loops", nargs="*", default=list(LOOPS))
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--plugin", default="./loopsplit.so")
    parser.add_argument("--opt", default="./loopsplit-opt")
    parser.add_argument("--flags", default="-march=native -ffp-contract=off")
    parser.add_argument("--emulator", default="")
    parser.add_argument("--fortran", action="store_true")
    parser.add_argument("--rounds", type=int, default=1, help="of ten spellings in C and C++ for each loop")
    parser.add_argument("--folder", type=Path, default=Path("test-output/sameness"))
    args = parser.parse_args()
    with ThreadPoolExecutor(2) as pool:
        for lines in pool.map(lambda name: check(name, args), args.loops):
            print("\n".join(lines), flush=True)


if __name__ == "__main__":
    main()
