"""Puts the text of `--show` in the place of a benchmark's loop, and compiles that without the plugin.

For several lengths and divisors, it must give the plugin's result, and enter the version that `measure` finds busiest.
Only the versions that the folded text shows count. Prints `ok NAME` or `bad NAME: PROBLEM` for each benchmark.
"""

import argparse
import glob
import json
import os
import re
import shlex
import subprocess
from typing import Any, Optional

HERE = os.path.dirname(os.path.abspath(__file__))
SIZES = (1, 2, 3, 5, 8, 13, 40)
INTEGER_TYPE = r"(?:int|unsigned|long|size_t|u?int\d+_t)"
WORDS = {"if", "else", "for", "break", "continue", "goto", "bool", "char", "float", "double", "struct", "void", "exact"}


def run(*command: str, resize: str = "-1 0") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=60, env={**os.environ, "RESIZE": resize})


def output_of(*command: str) -> str:
    done = run(*command)
    if done.returncode:
        raise ValueError(f"{command[0]}: {done.stderr[:600]}")
    return done.stdout


def statement_end(text: str, start: int) -> int:
    depth = 0
    for mark in re.finditer(r"[(){};]", text[start:]):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        end = start + mark.end()
        if not depth and mark[0] in ";}" and not re.match(r"\s*else\b", text[end:]):
            return end
    raise ValueError("the loop does not end")


def with_exact_integers(code: str) -> str:
    code = re.sub(rf"(?<![(\w]){INTEGER_TYPE} (?=\w)|(?<=for \(){INTEGER_TYPE} ", "exact ", code)
    code = re.sub(r"\b([iu])(\d+)\(", lambda wrap: f"WRAP({int(wrap[1] == 'i')}, {wrap[2]}, ", code)
    code = code.replace(">> 64", ">> 64 & UINT64_MAX").replace("(1 << ", "((exact)1 << ")
    known = WORDS | set(re.findall(r"(?:\w |\*)(\w+)(?: =|;|\[\d+\];)", code))
    return re.sub(r"(?<![\w.>])(?<!struct )(?<!goto )([A-Za-z_]\w*)\b(?![(\[.:]|->| \*[\w)]| = )",
                  lambda name: name[0] if name[0] in known or re.fullmatch(INTEGER_TYPE + "|UINT64_MAX", name[0])
                  else f"EXACT({name[0]})", code)


def as_c(unfolded: str, folded: str, original: str) -> str:
    lines = []
    shown = [line.replace(" ... }", "").split("//")[0].rstrip() for line in folded.split("\n")]
    for line in unfolded.split("\n"):
        code, _, note = line.partition("//")
        is_shown = shown[:1] == [code.rstrip()]
        del shown[:is_shown]
        version = re.search("version '(.*?)'", note) if is_shown else None
        lines.append(code.replace("/* the original loop */", "@") + (f"if (#{version[1].encode().hex()}#)" if version else "")
                     + " {}" * bool(version and "{" in code))
    code = with_exact_integers(re.sub("#([0-9a-f]+)#", r"#0\1#", "\n".join(lines)))
    return re.sub("#0([0-9a-f]+)#", lambda name: f'ENTER("{bytes.fromhex(name[1]).decode()}")', code).replace("@", original)


def busiest_version(report: dict[str, Any], line: int) -> Optional[str]:
    versions = next(row["versions"] for row in report["rows"] if row["line"] == line)
    return versions[0]["name"] if versions else None


class Benchmark:
    def __init__(self, path: str, options: argparse.Namespace) -> None:
        self.options = options
        self.stem = os.path.join(options.folder, os.path.splitext(os.path.basename(path))[0])
        with open(path) as source:
            text = re.sub(r'"[^"]*harness.h"', f'"{HERE}/harness.h"', source.read())
        self.text = re.sub(r"(?s)#ifndef BY_HAND\n(.*?)(#else.*?)?#endif[^\n]*\n", r"\1", text)

    def build(self, suffix: str, text: str, *flags: str) -> None:
        with open(f"{self.stem}{suffix}.c", "w") as source:
            source.write(text)
        output_of(self.options.gcc, *shlex.split(self.options.flags), "-w", "-ffp-contract=off", "-fno-math-errno", *flags,
                  f"{self.stem}{suffix}.c", "-o", self.stem + suffix, "-lm")

    def report(self, *arguments: str) -> str:
        return output_of(self.options.report, self.stem + ".figures", *arguments)

    def build_both(self) -> int:
        """Returns the line of the innermost loop that was rewritten."""
        self.build("", self.text, "-O3", f"-fplugin={self.options.plugin}", f"-fplugin-arg-loopsplit-measure={self.stem}.figures")
        with open(glob.glob(self.stem + ".figures/*.json")[0]) as file:
            record = json.load(file)
        first = min(loop["line"] for loop in record["nests"][0]["loops"])
        line: int = max((loop["depth"], loop["line"]) for loop in record["loops"] if loop["rewrite"] == 0)[1]
        lines = self.text.splitlines(keepends=True)
        start = sum(map(len, lines[:first - 1])) + lines[first - 1].index("for")
        end = statement_end(self.text, start)
        show = ("--show", f"{self.stem}.c:{line}")
        shown = as_c(self.report(*show, "--unfold"), self.report(*show), self.text[start:end])
        head = self.text[:start].replace('harness.h"\n', f'harness.h"\n#include "{HERE}/words.h"\n')
        self.build("-shown", f"{head}{{\n{shown}\n}}{self.text[end:]}", "-O0", "-fwrapv")
        return line

    def check(self) -> set[str]:
        """Returns the versions that ran."""
        line = self.build_both()
        seen = set()
        for resize in ["-1 0"] + [f"{place} {size}" for place in range(self.text.count("opaque(")) for size in SIZES]:
            for path in glob.glob(self.stem + ".figures/*.counts"):
                os.remove(path)
            real, shown = run(self.stem, resize=resize), run(self.stem + "-shown", resize=resize)
            if real.returncode:
                continue  # The sizes no longer fit the arrays.
            if shown.stdout != real.stdout:
                raise ValueError(f"with the size '{resize}' the result differs")
            entered, busiest = shown.stderr.splitlines(), busiest_version(json.loads(self.report("--json")), line)
            if busiest and busiest not in entered:
                raise ValueError(f"with the size '{resize}' the text enters {entered}, and '{busiest}' is measured")
            seen |= {busiest} if busiest else set()
        return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gcc", "plugin", "report", "flags", "folder"):
        parser.add_argument("--" + name, required=True)
    parser.add_argument("benchmarks", nargs="+")
    options = parser.parse_args()
    for path in options.benchmarks:
        name = os.path.basename(path)
        try:
            print(f"ok {name} ({', '.join(sorted(Benchmark(path, options).check()))})", flush=True)
        except (ValueError, IndexError, StopIteration, subprocess.TimeoutExpired) as error:
            print(f"bad {name}: {' '.join(str(error).split())}", flush=True)


if __name__ == "__main__":
    main()
