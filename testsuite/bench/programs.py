"""Builds programs from Debian's source packages, plainly and in automatic mode, and times them from end to end."""
import hashlib
import os
import resource
import shlex
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from measure import run

ROUNDS = 25  # With 9, one ratio moved from 0.82 to 0.95 between runs.
COMPILER = '#!/bin/sh\nexec {} "$@"\n'


class Package(NamedTuple):
    """The commands are for a shell in the unpacked source, with `$CC` set."""
    binary: str
    tools: list[str]
    configure: str
    make: str
    prepare: str
    workloads: dict[str, str]


def sox(effect: str) -> str:
    return f"src/sox -D in.wav -t s16 - {effect}"


PACKAGES = {
    "sox": Package(
        "sox", [], "./configure --disable-shared --disable-openmp --without-libltdl", "make",
        "src/sox -R -D -n -r 44100 -c 2 -b 16 in.wav synth 120 pinknoise pinknoise vol 0.4",
        {"echo": sox("echo 0.8 0.88 60 0.4 900 0.3"), "echos": sox("echos 0.8 0.7 40 0.25 630 0.3"),
         "chorus": sox("chorus 0.7 0.9 55 0.4 0.25 2 -t 40 0.3 0.3 1.3 -s"), "flanger": sox("flanger"),
         "phaser": sox("phaser 0.89 0.85 1 0.24 2 -t"), "tremolo": sox("tremolo 6 40"), "reverb": sox("reverb"),
         "rate": sox("rate 48000"), "tempo": sox("tempo 1.2"), "mcompand": sox("mcompand '0.005,0.1 -47,-40,-17,-33'")}),
    "netpbm": Package(
        "netpbm", ["flex", "pkg-config", "libpng-dev", "libjpeg-dev"],
        "cp config.mk.in config.mk"
        " && printf 'NETPBMLIBTYPE=unixstatic\\nNETPBMLIBSUFFIX=a\\nCFLAGS=-O3\\nCC=%s\\n' \"$CC\" >>config.mk",
        "make editor/all generator/all && make -C other pamdepth",
        "generator/pgmnoise -randomseed 1 3000 2000 >in.pgm && generator/ppmpat -randomseed 1 -camo 2400 1600 >in.ppm"
        " && editor/pamditherbw -threshold in.pgm >in.pam",
        {"pamditherbw": "editor/pamditherbw -cluster4 in.pgm", "pgmmedian": "editor/pgmmedian in.pgm",
         "pamstretch": "editor/pamstretch 2 in.ppm", "pamscale": "editor/pamscale 0.7 in.ppm",
         "pnmtile": "editor/pnmtile 6000 4000 in.ppm", "ppmdither": "editor/ppmdither in.ppm",
         "pamdepth": "other/pamdepth 1000 in.ppm", "pamflip": "editor/pamflip/pamflip -r90 in.ppm",
         "pnmrotate": "editor/pnmrotate 20 in.ppm", "ppmglobe": "editor/specialty/ppmglobe 12 in.ppm"}),
}


class Tree(NamedTuple):
    folder: Path
    seconds: float
    text_bytes: int


def shell(command: str, folder: Path, compiler: Path | None = None) -> bytes:
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, env=os.environ | {"CC": str(compiler)})
    if done.returncode:
        raise SystemExit(f"'{command}' failed:\n{done.stderr.decode(errors='replace')[-2000:]}")
    return done.stdout


def child_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def download(name: str, folder: Path) -> Path:
    """Few systems list sources, so this asks the archive that has the binary package, through a list of its own."""
    package = PACKAGES[name]
    missing = [tool for tool in package.tools if subprocess.run(["dpkg", "-s", tool], capture_output=True).returncode]
    if missing:
        run(*["sudo"] * bool(os.geteuid()), "apt-get", "install", "-y", "--no-install-recommends", *missing)
    offers = run("apt-cache", "madison", package.binary).splitlines()
    if not offers:
        raise SystemExit(f"apt knows no package {package.binary}; run 'apt-get update'")
    address, suite = offers[0].split("|")[2].split()[:2]
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources.list").write_text(f"deb-src {address} {' '.join(suite.rsplit('/', 1))}\n")
    apt = shlex.join(["apt-get", "-qq", f"-oDir::Etc::SourceList={folder}/sources.list", "-oDir::Etc::SourceParts=-",
                      f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}"])
    shell(f"{apt} update && {apt} source --download-only --tar-only {package.binary}", folder)
    return next(path for path in folder.glob("*.orig.tar.*") if path.suffix != ".asc")


def build_tree(name: str, archive: Path, folder: Path, command: list[str]) -> Tree:
    """At the package's own flags."""
    folder.mkdir()
    compiler = folder.with_suffix(".cc")
    compiler.write_text(COMPILER.format(shlex.join(command)))
    compiler.chmod(0o755)
    run("tar", "--no-same-owner", "--strip-components=1", "-C", folder, "-xf", archive)
    shell(PACKAGES[name].configure, folder, compiler)
    start = child_seconds()
    shell(PACKAGES[name].make, folder, compiler)
    seconds = child_seconds() - start
    shell(PACKAGES[name].prepare, folder)
    sections = [line.split() for line in run("size", "-A", *folder.rglob("*.o")).splitlines()]
    return Tree(folder, seconds, sum(int(words[1]) for words in sections if words and words[0].startswith(".text")))


def time_workload(command: str, trees: dict[str, Tree]) -> dict[str, int]:
    """The best of several interleaved runs, in nanoseconds. All must print the same."""
    if len({hashlib.sha256(shell(command, tree.folder)).digest() for tree in trees.values()}) != 1:
        raise SystemExit(f"'{command}': the results differ")
    times: dict[str, list[int]] = {name: [] for name in trees}
    for _ in range(ROUNDS):
        for name, tree in trees.items():
            start = time.perf_counter_ns()
            shell(f"exec {command} >/dev/null", tree.folder)
            times[name].append(time.perf_counter_ns() - start)
    return {name: min(each) for name, each in times.items()}
