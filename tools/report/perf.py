"""Turns a file of `perf record` into samples with source lines."""

import bisect
import os
import re
import subprocess
from collections import Counter, defaultdict
from typing import Callable, NamedTuple, Optional

from .fields import InputError, to_bytes, to_text

ADDRESSES_PER_BATCH = 50000
MMAP_LINE = re.compile(r" *(\d+) PERF_RECORD_MMAP2? \S+ \[(\w+)\((\w+)\) @ (\w+)[^]]*\]: \S+ (/.*)")
SAMPLE_LINE = re.compile(r" *(-?\d+) +(\d+) +(\S+): +([0-9a-f]+) (.*?) \((.*)\)")
SEGMENT_LINE = re.compile(r"^ *LOAD +(\w+) +(\w+) +\w+ +(\w+)", re.MULTILINE)
FRAME_LINE = re.compile(r"(.*):([1-9][0-9]*)(?: \(discriminator \d+\))?")
LINE_TABLE_ROW = re.compile(r"^(\S.*?) +(\d+|-) +(0x[0-9a-f]+)(?: +\d+)?(?: +x)? *$", re.MULTILINE)
TIME_EVENT = re.compile(r"(?:[\w.]+/)?(?:(?:cpu|task)-clock|(?:cpu[-_]|ref-|bus-)?cycles|cpu_clk_unhalted\.\w+)(?:[:/,].*)?",
                        re.IGNORECASE)

Frames = list[tuple[str, int]]


class Sample(NamedTuple):
    """All samples at one address. The frames go outwards, and there are none without debug info."""
    symbol: str
    frames: Frames
    period: int


class Site(NamedTuple):
    binary: str
    file_offset: Optional[int]
    symbol: str


class Region(NamedTuple):
    """A range of addresses or file offsets that stands for another one."""
    start: int
    size: int
    target: int


def translate(position: int, regions: list[Region]) -> Optional[int]:
    return next((position - start + target for start, size, target in reversed(regions) if 0 <= position - start < size), None)


def run_tool(tool: str, options: list[str], path: bytes, stdin: str = "") -> str:
    try:
        result = subprocess.run([tool, *options, os.path.abspath(path)], input=stdin.encode(), capture_output=True,
                                env={**os.environ, "LC_ALL": "C", "DEBUGINFOD_URLS": ""})
    except OSError as error:
        package = "linux-perf or perf" if tool == "perf" else "binutils"
        raise InputError(f"{to_text(path)}: cannot run {tool} ({error.strerror}); install the package {package}") from error
    if result.returncode:
        reason = " ".join(to_text(result.stderr).split()) or f"status {result.returncode}"
        raise InputError(f"{to_text(path)}: {tool} cannot read it: {reason}")
    return to_text(result.stdout)


def periods_by_event(script: str) -> dict[str, Counter[Site]]:
    periods: dict[str, Counter[Site]] = defaultdict(Counter)
    mappings: dict[tuple[Optional[str], str], list[Region]] = defaultdict(list)
    for line in script.split("\n"):
        if sample := SAMPLE_LINE.fullmatch(line):
            process, period, event, address, symbol, binary = sample.groups()
            # A forked process has its parent's mappings, and no events for them.
            regions = mappings.get((process, binary)) or mappings[None, binary]
            periods[event][Site(binary, translate(int(address, 16), regions), symbol)] += int(period)
        elif mapping := MMAP_LINE.fullmatch(line):
            process, start, size, file_offset, binary = mapping.groups()
            for owner in (process, None):
                mappings[owner, binary].append(Region(int(start, 16), int(size, 16), int(file_offset, 16)))
    return periods


def time_periods(path: str, warn: Callable[[str], None]) -> Counter[Site]:
    """Periods of different events do not add up, except those of one event on the kinds of core of a hybrid CPU."""
    options = "script --hide-call-graph --no-demangle --show-mmap-events -F pid,period,event,ip,sym,dso -i".split()
    events: dict[str, Counter[Site]] = defaultdict(Counter)
    for event, periods in periods_by_event(run_tool("perf", options, os.fsencode(path))).items():
        events[re.sub(r"^cpu_\w+/", "cpu/", event)].update(periods)
    if not events:
        raise InputError(f"{path}: perf finds no samples in it")
    chosen = min(filter(TIME_EVENT.fullmatch, events), default=None)
    if chosen is None:
        raise InputError(f"{path}: it counts {', '.join(sorted(events))}, which is not time; "
                         "record it with 'perf record -e cycles' or '-e cpu-clock'")
    if len(events) > 1:
        warn(f"{path}: it has {len(events)} events, and only {chosen} is counted")
    return events[chosen]


def profiled_file(binary: str, build_id: Optional[str]) -> Optional[bytes]:
    """The binary as it ran. If it was rebuilt since, perf's cache may hold the old one."""
    candidates = [to_bytes(binary)]
    if build_id:
        cache = os.environ.get("PERF_BUILDID_DIR") or os.path.expanduser("~/.debug")
        candidates.append(os.fsencode(f"{cache}/.build-id/{build_id[:2]}/{build_id[2:]}/elf"))
    for path in candidates:
        if os.path.isfile(path) and os.access(path, os.R_OK):
            if not build_id:
                return path
            # Some versions of perf pad a short ID with zeros.
            found = re.search(r"Build ID: (\w+)", run_tool("readelf", ["-n"], path))
            if found and build_id.startswith(found[1][:len(build_id)]):
                return path
    return None


def line_table_places(path: bytes, addresses: list[int]) -> dict[int, tuple[str, int]]:
    """The file's base name and the line of each of the sorted addresses that the line table covers."""
    places: dict[int, tuple[str, int]] = {}
    start, place = 0, None
    for row in LINE_TABLE_ROW.finditer(run_tool("readelf", ["-W", "--debug-dump=decodedline"], path)):
        end = int(row[3], 16)
        if place:
            for address in addresses[bisect.bisect_left(addresses, start):bisect.bisect_left(addresses, end)]:
                places[address] = place
        start, place = end, None if row[2] == "-" else (os.path.basename(row[1]), int(row[2]))
    return places


def correct_files(path: bytes, frames: dict[int, Frames]) -> None:
    """Under DWARF 5, addr2line 2.40 may give the innermost frame the main source file in place of a header."""
    located = sorted(address for address in frames if frames[address])
    for address, (name, line) in (line_table_places(path, located) if located else {}).items():
        claimed_file, claimed_line = frames[address][0]
        if claimed_line == line and os.path.basename(claimed_file) != name:
            frames[address][0] = (name, line)


def frames_by_offset(path: bytes, file_offsets: set[int]) -> dict[Optional[int], Frames]:
    segments = [Region(int(offset, 16), int(size, 16), int(address, 16))
                for offset, address, size in SEGMENT_LINE.findall(run_tool("readelf", ["-lW"], path))]
    offset_at = {address: offset for offset in file_offsets if (address := translate(offset, segments)) is not None}
    addresses = sorted(offset_at)
    frames: dict[int, Frames] = {}
    for first in range(0, len(addresses), ADDRESSES_PER_BATCH):
        batch = "".join(f"{address:#x}\n" for address in addresses[first:first + ADDRESSES_PER_BATCH])
        current: Frames = []
        for line in run_tool("addr2line", ["-a", "-i", "-e"], path, batch).split("\n"):
            if re.fullmatch("0x[0-9a-f]+", line):
                current = frames[int(line, 16)] = []
            elif frame := FRAME_LINE.fullmatch(line):
                current.append((frame[1], int(frame[2])))
    correct_files(path, frames)
    return {offset_at.get(address): found for address, found in frames.items()}


def read_samples(path: str, warn: Callable[[str], None]) -> list[Sample]:
    try:
        with open(path, "rb") as stream:
            if stream.read(8) not in (b"PERFILE2", b"2ELIFREP"):
                raise InputError(f"{path}: not a file of 'perf record'")
    except IsADirectoryError:
        pass  # `perf record --threads` writes a folder.
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    periods = time_periods(path, warn)
    listing = run_tool("perf", ["buildid-list", "-i"], os.fsencode(path))
    build_ids = {binary: build_id for build_id, binary in re.findall(r"^([0-9a-f]+) +(.*)", listing, re.MULTILINE)}
    offsets = defaultdict(set)
    for site in periods:
        if site.file_offset is not None:
            offsets[site.binary].add(site.file_offset)
    frames = {}
    for binary in offsets:
        if file := profiled_file(binary, build_ids.get(binary)):
            frames[binary] = frames_by_offset(file, offsets[binary])
        else:
            warn(f"{path}: {binary} has changed or gone since the profile was taken, so its samples have no lines")
    return [Sample(site.symbol, frames.get(site.binary, {}).get(site.file_offset, []), period)
            for site, period in periods.items()]
