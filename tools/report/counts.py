"""Reads the files in which a measuring program keeps its figures. runtime/runtime.c writes them."""

import os
import struct
from collections import Counter, defaultdict
from typing import NamedTuple, Optional

from .fields import InputError, check_version
from .nests import Nest

RUN_MAGIC = 0x6c6f6f7073706c74
RUN_VERSION = 1
HEADER_WORDS = 10
REASON_SLOTS = 64
# A divisor dominates if it leads all others together by this share of the time, and so has nine tenths of it.
DOMINANT_LEAD = 0.8


class Block(NamedTuple):
    id: str
    runs_original: bool
    clock_nanoseconds: float
    calls: int
    timed_calls: int
    nanoseconds: int
    reasons: list[int]
    slots: list[int]


class Figures(NamedTuple):
    """What a nest did in one of its two ways. The lists hold calls and iterations in turn."""
    calls: int
    nanoseconds: Optional[float]  # Of a call, without the clock's own.
    clock_nanoseconds: float
    reasons: list[int]
    slots: list[int]
    usual: list[int]  # For each division, the divisor that dominated or zero.


class Counts(NamedTuple):
    original: dict[str, Figures]
    rewritten: dict[str, Figures]
    files: int
    unfinished: int
    strangers: int  # Nests that no record has.


def blocks_in(data: bytes) -> list[Block]:
    order = ">" if data.startswith(struct.pack(">Q", RUN_MAGIC)) else "<"
    blocks = []
    start = 0
    while start < len(data):
        magic, version, size, nest, slots, original, clock, calls, timed, nanoseconds = struct.unpack_from(
            f"{order}{HEADER_WORDS}Q", data, start)
        if magic != RUN_MAGIC:
            raise ValueError("the file is damaged, or holds no figures of loopsplit")
        check_version("file", version, RUN_VERSION)
        count = 2 * (REASON_SLOTS + slots)
        if not 8 * (HEADER_WORDS + count) <= size <= len(data) - start:
            raise struct.error
        words = list(struct.unpack_from(f"{order}{count}Q", data, start + 8 * HEADER_WORDS))
        blocks.append(Block(f"{nest:016x}", bool(original), clock / 1000, calls, timed, nanoseconds,
                            words[:2 * REASON_SLOTS], words[2 * REASON_SLOTS:]))
        start += size
    return blocks


def read_blocks(path: str) -> list[Block]:
    try:
        with open(path, "rb") as stream:
            return blocks_in(stream.read())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except struct.error as error:
        raise InputError(f"{path}: the file is cut off") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def pair_at(words: list[int], index: int) -> tuple[int, int]:
    first, second = (words[2 * index:2 * index + 2] + [0, 0])[:2]
    return first, second


def usual_divisor(blocks: list[Block], slot: int) -> int:
    leads: Counter[int] = Counter()
    for value, lead in (pair_at(block.slots, slot) for block in blocks):
        leads[value] += lead
    value, lead = leads.most_common(1)[0]
    lead -= sum(leads.values()) - lead
    return value if value < 2 ** 31 and lead >= DOMINANT_LEAD * sum(block.nanoseconds for block in blocks) else 0


def add_up(nest: Nest, blocks: list[Block]) -> Figures:
    timed = sum(block.timed_calls for block in blocks)
    clock = sum(block.clock_nanoseconds * block.timed_calls for block in blocks)
    mean = max(sum(block.nanoseconds for block in blocks) - clock, 0) / timed if timed else None
    reasons = list(map(sum, zip(*(block.reasons for block in blocks))))[:2 * (max(nest.reasons, default=-1) + 1)]
    slots = list(map(sum, zip(*(block.slots for block in blocks))))[:2 * min(nest.divisions, default=2 ** 31)]
    return Figures(sum(block.calls for block in blocks), mean, clock / timed if timed else 0, reasons, slots,
                   [usual_divisor(blocks, slot) for slot in nest.divisions])


def run_paths(folder: str) -> list[str]:
    return sorted(os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(".counts"))


def gather_counts(files: list[list[Block]], nests: dict[str, Nest], needs_end: bool) -> Counts:
    """With `needs_end`, a file counts only if a process that wrote it has ended normally."""
    end = "0" * 16
    ended = [blocks for blocks in files if any(block.id == end for block in blocks)]
    whole = ended if needs_end else files
    ways: dict[bool, dict[str, list[Block]]] = {True: defaultdict(list), False: defaultdict(list)}
    strangers = set()
    for block in (block for blocks in whole for block in blocks if block.id != end and block.calls):
        if block.id in nests:
            ways[block.runs_original and nests[block.id].switchable][block.id].append(block)
        else:
            strangers.add(block.id)
    original, rewritten = ({name: add_up(nests[name], blocks) for name, blocks in ways[way].items()} for way in (True, False))
    return Counts(original, rewritten, len(files), len(files) - len(ended), len(strangers))
