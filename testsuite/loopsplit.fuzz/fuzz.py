"""Compares random programs, built with the plugin, with their own -O0 builds.

A seed fixes the program, its kind, its language, its clauses, its flags and whether it has a profile or a measurement.
Failures go to fuzz-failures/.
"""
import argparse
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from kinds import KINDS, kind_of

STRATEGIES = ["split on", "into runs", "specialized", "cut at", "with a counter", "reciprocal", "subtraction",
              "in floating point", "modular arithmetic", "hoisted", "added a version",
              "tiled", "unrolled by", "rotated", "made every subscript", "inlined", "from the profile",
              "tabulated", "partial total", "moved the loop inside", "left out the versions", "which dominated"]
OPTIONS = ["-fwrapv", "-fno-strict-aliasing", "-funroll-loops", "-fPIC", "-flto", "-fnon-call-exceptions",
           "-fno-trapping-math", "-fno-tree-vectorize"]
MEASURE, USE = "-fplugin-arg-loopsplit-measure=", "-fplugin-arg-loopsplit-use="
INCONCLUSIVE = "GCC alone differs"
PRELUDE = """#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#define restrict __restrict
#ifdef __SIZEOF_INT128__
typedef __int128 int128_t;
typedef unsigned __int128 uint128_t;
#endif
#define floor_div(a, b) ((a) / (b) - ((a) % (b) != 0 && ((a) < 0) != ((b) < 0)))
#define floor_mod(a, b) ((a) % (b) + ((a) % (b) != 0 && ((a) < 0) != ((b) < 0) ? (b) : 0))
struct sizes { int n, d; unsigned char at; };
int divisor;
static unsigned mem[1536];
static uint64_t sum;
static long flushes_left = -1;
static void put(uint64_t v) { sum = (sum ^ v) * 0x9e3779b97f4a7c15u + 1, sum ^= sum >> 32; }
__attribute__((noipa, optimize("O1"))) static void put_bytes(const void *p, size_t n) {
  for (size_t i = 0; i < n; i++) put(((const unsigned char *)p)[i]);
}
__attribute__((noipa, optimize("O1"))) static void flush(void) {
  for (unsigned i = 0; i < 1536; i++) put(mem[i]), mem[i] = i * 2654435761u;
  if (!flushes_left--) exit(0);
}
static char *fenced(size_t size) {
  char *p = (char *)mmap(0, size + 2 * 65536, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 65536;
  mprotect(p, size, PROT_READ | PROT_WRITE);
  return p;
}"""


class Program(NamedTuple):
    seed: int
    kind: str
    text: str
    flags: list[str]  # For the plugin's build. The first two name the language.


def random_pragma(rng: random.Random) -> str:
    clauses = [f"tile({rng.choice([1, 3, 8, 17])})", f"tail({rng.choice(['loop', 'guard', 'overlap'])})",
               f"unroll({rng.choice([2, 3, 4])})", f"expect({rng.choice([2, 7, 16])})", "rotate"]
    return " ".join(["#pragma loopsplit", *rng.sample(clauses, rng.choice([0, 0, 0, 0, 1, 1, 2, 3]))])


def program(seed: int, only_kind: str | None) -> Program:
    rng = random.Random(seed)
    automatic = rng.random() < 0.15
    drawn = kind_of(seed, rng)  # Always drawn, so that --kind gives a seed of that kind the same program.
    name = only_kind or drawn
    kind = KINDS[name]
    pragma = "" if automatic else "#pragma loopsplit" if kind.seldom_scheduled and seed % 7 else random_pragma(rng)
    lines = [PRELUDE, *kind.generate(rng, "kernel", pragma),
             'int main(int argc, char **argv) {', '  if (argc > 1) flushes_left = atol(argv[1]);',
             '  flush(), run_kernel(), printf("%016llx\\n", (unsigned long long)sum);', '}\n']
    language = "c" if kind.c_only else rng.choice(["c", "c", "c", "c++"])
    flags = ["-x", language, rng.choice(["-O2", "-O3"]), rng.choice(["-g0", "-g0", "-g"])]
    flags += rng.sample([option for option in OPTIONS if option not in kind.forbids], rng.choice([0, 0, 0, 1, 2]))
    # The cost model would keep most of these short loops from their strategies. One in three still follows it.
    flags += ["-fplugin-arg-loopsplit-auto"] * automatic + ["-fplugin-arg-loopsplit-eager"] * (seed % 3 != 0)
    flags += [f"-fplugin-arg-loopsplit-max-stack={512 << seed % 2}"] * (seed % 7 < 3)  # Short rows then take several blocks.
    return Program(seed, name, "\n".join(lines), flags + ["-fprofile-use"] * (seed % 8 == 0) + [USE] * (seed % 8 == 4))


def output_of(command: list[str]) -> tuple[int, str]:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              timeout=120)
    except subprocess.TimeoutExpired:
        return 1, "timed out"
    return done.returncode, done.stdout


def keep_all_nests(args: argparse.Namespace, folder: str, command: list[str]) -> bool:
    """Measures the command, and has `use` build each nest with the versions that ran, whatever they gained."""
    report = str(args.plugin.resolve().with_name("loopsplit-report"))
    if output_of([report, folder, "--run", "--seconds=0", "--", *command])[0]:
        return False
    choices = Path(folder, "choices.txt")
    choices.write_text(re.sub(r"^\w+(?= \w+ layout)", "keep", choices.read_text(), flags=re.MULTILINE))
    return True


def check(subject: Program, args: argparse.Namespace) -> tuple[str, Counter[str]]:
    """Returns what went wrong, if anything, the strategies that fired, and how many loops were rewritten."""
    seed, kind, text, flags = subject
    common = [*shlex.split(args.flags), "-fopenmp", *KINDS[kind].needs]
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, f"seed{seed}.c"), f"{folder}/program"
        source.write_text(text)
        driver = re.sub(r"gcc(?=[^/]*$)", "g++", args.gcc) if "c++" in flags else args.gcc

        def build_and_run(own: list[str], *arguments: str) -> tuple[str, str]:
            # Training stops early, so that it sees few of the divisors and lengths.
            training = str(random.Random(seed).choice([4, 8, 16, 32, 64, 100000]))
            if USE in own:
                said, result = build_and_run([flag.replace(USE, f"{MEASURE}{folder}") for flag in own], *arguments)
                if result != expected or not keep_all_nests(args, folder, [*shlex.split(args.emulator), binary, training]):
                    return said, "no binary" if result == "no binary" else "the measuring build differs"
                own = [flag.replace(USE, f"{USE}{folder}") for flag in own]
            if "-fprofile-use" in own:
                Path(folder, f"program-{source.stem}.gcda").unlink(missing_ok=True)
                build_and_run([flag.replace("-fprofile-use", "-fprofile-generate") for flag in own], training)
                own = [*own, "-fprofile-correction"]
            status, said = output_of([driver, *common, "-w", *own, str(source), "-o", binary, "-lm"])
            return said, "no binary" if status else str(output_of([*shlex.split(args.emulator), binary, *arguments]))

        plain = [flag for flag in flags if "plugin" not in flag]
        _, expected = build_and_run(plain if KINDS[kind].like_plain_gcc else [*flags[:2], "-O0"])
        split = [f"-fplugin={args.plugin.resolve()}", *flags, "-fchecking=2", "-fopt-info-optimized-missed"]
        said, actual = build_and_run(split)
        remarks = [line for line in said.splitlines() if re.search(r"optimized: +loopsplit:", line)]
        fired = Counter(name for name in STRATEGIES if any(name in line for line in remarks))
        fired.update(limit for limit in ("too large", "too complex", "past the limits", "may not fuse") if limit in said)
        fired["rewritten loops"] = len({line.split(": optimized")[0] for line in remarks})
        if not expected.startswith("(0,"):
            problem = f"the program is broken without the plugin: {expected}"
        elif broken := re.search(r"left alone because (\d+:\d+|'|pass |its tables).*|treated as unmeasured", said):
            problem = f"the plugin broke its own IR: {broken[0]}"
        elif actual == expected:
            return "", fired
        elif build_and_run(plain + ["-fno-tree-vectorize"] * KINDS[kind].like_plain_gcc)[1] != expected:
            return "", Counter([INCONCLUSIVE])
        else:
            problem = "the result differs" if actual != "no binary" else "the compiler fails"
    args.failures.mkdir(exist_ok=True)
    reproducer = args.failures / source.name
    reproducer.write_text(f"// {shlex.join([driver, *common, *split[:-1], source.name, '-lm'])}\n{text}")
    return f"{reproducer} ({kind}): {problem}", fired


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--plugin", type=Path, default=Path("loopsplit.so"))
    parser.add_argument("--flags", default="-march=native -ffp-contract=off", help="for every build")
    parser.add_argument("--emulator", default="")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--kind", choices=KINDS, help="generate only this kind of program")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--failures", type=Path, default=Path("fuzz-failures"))
    args = parser.parse_args()
    tally: Counter[str] = Counter(dict.fromkeys(STRATEGIES, 0))
    by_kind: dict[str, Counter[str]] = {kind: Counter() for kind in ([args.kind] if args.kind else KINDS)}
    failed = 0

    def try_seed(seed: int) -> tuple[str, str, Counter[str]]:
        subject = program(seed, args.kind)
        return subject.kind, *check(subject, args)

    with ThreadPoolExecutor(args.jobs) as pool:
        results = pool.map(try_seed, range(args.first, args.first + args.count))
        for done, (kind, problem, fired) in enumerate(results, 1):
            tally.update(fired)
            by_kind[kind].update(programs=1, failed=int(bool(problem)), inconclusive=int(INCONCLUSIVE in fired))
            failed += bool(problem)
            if problem or done % 25 == 0:
                print(problem or f"{done} of {args.count} programs, {failed} failed", flush=True)
    print("; ".join(f"{name}: {count}" for name, count in tally.items()))
    for kind, counts in by_kind.items():
        aside = f", and {INCONCLUSIVE} on {counts['inconclusive']}" if counts["inconclusive"] else ""
        print(f"{kind}: {counts['failed']} of {counts['programs']} failed{aside}")
    print(f"{args.count - failed} of {args.count} agree")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
