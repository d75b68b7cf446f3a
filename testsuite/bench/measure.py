"""Builds benchmark programs and times them side by side. A program prints `<checksum> <nanoseconds>`."""
import re
import subprocess
import time
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

ROUNDS = 5


class Build(NamedTuple):
    binary: Path
    seconds: float
    text_bytes: int


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(command: list[str], source: Path, binary: Path) -> Build:
    first = source.read_text().partition("\n")[0]
    own = first.removeprefix("// flags:").split() if first.startswith("// flags:") else []
    start = time.perf_counter()
    run(*command, *own, "-c", source, "-o", f"{binary}.o")
    seconds = time.perf_counter() - start
    run(*command, *own, f"{binary}.o", "-o", binary, "-lm", *["-lstdc++"] * (source.suffix == ".cc"))
    return Build(binary, seconds, int(run("size", binary).splitlines()[1].split()[0]))


def without_division(source: Path, folder: Path) -> Path:
    """Writes the kernel's limit: a copy with the edits of its `// limit: OLD => NEW` lines. Spacing is free."""
    text = source.read_text()
    for old, new in re.findall(r"^// limit: (.*) => (.*)$", text, re.MULTILINE):
        text, count = re.subn(r"\s*".join(map(re.escape, old.split())), new, text)
        if count < 2:
            raise SystemExit(f"{source.name}: '{old}' is not in the code")
    copy = folder / source.name
    copy.write_text(text)
    return copy


def without_pragmas(source: Path, folder: Path) -> Path:
    copy = folder / source.name
    copy.write_text(re.sub(r'^#pragma loopsplit.*$|_Pragma\("loopsplit"\)', "", source.read_text(), flags=re.MULTILINE))
    return copy


def time_all(builds: dict[str, Build], *arguments: str) -> dict[str, int]:
    """The best of several interleaved runs. All but the one named `limit` must agree on the result."""
    runs = [(name, *run(made.binary, *arguments).split()) for _ in range(ROUNDS) for name, made in builds.items()]
    if len({checksum for name, checksum, _ in runs if name != "limit"}) != 1:
        raise SystemExit(f"{builds['plugin'].binary.name}: the results differ")
    return {name: min(int(ns) for which, _, ns in runs if which == name) for name in builds}


def time_points(builds: dict[str, Build]) -> dict[tuple[str, ...], float]:
    """For a program that prints a line `<point...> <checksum> <nanoseconds>` for each point: GCC's time over the plugin's.

    A call of a few cycles has rare lucky runs as well as disturbed ones, so each time is the lower quartile.
    """
    times: dict[tuple[str, ...], dict[str, list[int]]] = {}
    checksums: dict[tuple[str, ...], str] = {}
    for _ in range(8 * ROUNDS):
        for name, made in builds.items():
            for line in run(made.binary).splitlines():
                *words, checksum, ns = line.split()
                if checksums.setdefault(tuple(words), checksum) != checksum:
                    raise SystemExit(f"{' '.join(words)}: the results differ")
                times.setdefault(tuple(words), {}).setdefault(name, []).append(int(ns))
    return {point: quantiles(runs["gcc"])[0] / quantiles(runs["plugin"])[0] for point, runs in times.items()}
