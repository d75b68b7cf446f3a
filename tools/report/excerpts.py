"""Gets the source text of a loop from its record or from the disk, and says how far that text can be trusted."""

import functools
import itertools
import os
import re
from collections import defaultdict
from typing import Iterator, NamedTuple, Optional

from .fields import to_bytes, to_text
from .marks import division_spans, marked_lines
from .records import Copy
from .rows import Row
from .text import shown_path

MOST_LINES = 80
LONGEST_LINE = 1000  # Both are as in a record.
MOST_FOLDERS = 20000
MOST_NAMESAKES = 8
CALL = re.compile(r"\b(?!(?:for|while|if|switch)\b)\w+(?:<.*>)? *\(")


class Excerpt(NamedTuple):
    start: int
    lines: tuple[tuple[str, ...], ...]  # Every second part of a line is a division.
    unmarked: tuple[str, ...] = ()  # The divisions that are not in the lines.
    is_cut: bool = False
    caveat: str = ""
    is_doubtful: bool = False  # The lines may not be the loop's.
    is_outdated: bool = False  # They are, but no file has them any more.


@functools.lru_cache(maxsize=1024)
def lines_on_disk(path: str) -> Optional[list[str]]:
    if not os.path.isfile(to_bytes(path)):
        return None
    try:
        with open(to_bytes(path), "rb") as stream:
            return [to_text(line[:LONGEST_LINE]) for line in stream.read().splitlines()]
    except OSError:
        return None


def folders_here() -> Iterator[tuple[bytes, list[bytes]]]:
    for folder, inner, names in os.walk(b"."):
        inner[:] = sorted(name for name in inner if not name.startswith(b"."))
        yield folder, names


@functools.cache
def paths_by_name() -> dict[str, list[str]]:
    paths = defaultdict(list)
    for folder, names in itertools.islice(folders_here(), MOST_FOLDERS):
        for name in names:
            paths[to_text(name)].append(to_text(os.path.join(folder, name)).removeprefix("./"))
    return paths


@functools.cache
def present_paths(file: str) -> list[str]:
    """The file itself, or else its namesakes under the current folder, from the one whose path ends most like it."""
    if lines_on_disk(file) is not None:
        return [file]
    backwards = file.split("/")[::-1]
    namesakes = sorted(paths_by_name().get(backwards[0], []),
                       key=lambda path: -len(os.path.commonprefix([backwards, path.split("/")[::-1]])))
    return [path for path in namesakes[:MOST_NAMESAKES] if lines_on_disk(path) is not None]


def trimmed(line: str) -> str:
    return line.removeprefix("\ufeff").rstrip()


def indentation(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())


def excerpt_from(row: Row, start: int, lines: list[str]) -> Excerpt:
    lines = [trimmed(line).expandtabs() + " ..." * (len(line) >= LONGEST_LINE) for line in lines]
    margin = min((indentation(line) for line in lines if line), default=0)
    notes = "\n".join({copy.note for copy in row.copies})
    spans = {division: division_spans(lines, start, row.best.file, division, notes) for division in row.divisions}
    parted = marked_lines(lines, [span for found in spans.values() for span in found])
    return Excerpt(start, tuple((parts[0][margin:], *parts[1:]) for parts in parted),
                   tuple(division for division, found in spans.items() if not found), len(lines) >= MOST_LINES)


def has_text_of(path: str, copy: Copy) -> bool:
    present = (lines_on_disk(path) or [])[copy.line - 1:copy.line - 1 + len(copy.source_lines)]
    return list(map(trimmed, present)) == list(map(trimmed, copy.source_lines))


def compiled_excerpt(row: Row, copy: Copy) -> Excerpt:
    excerpt, paths = excerpt_from(row, copy.line, copy.source_lines), present_paths(copy.file)
    same = [path for path in paths if has_text_of(path, copy)]
    if same:
        return excerpt if same == [copy.file] else excerpt._replace(caveat=f"The file has moved to {same[0]}.")
    fate = "has changed since" if paths == [copy.file] else "is gone, or cannot be read"
    return excerpt._replace(caveat=f"The file {fate}. This is the text that was compiled.", is_outdated=True)


def loop_extent(copy: Copy, text: list[str]) -> range:
    """The indices of the loop's own lines, of what is indented under them, and of the line that closes it."""
    own = [line - 1 for line in [copy.line, *copy.lines] if abs(line - copy.line) < MOST_LINES and 0 < line <= len(text)]
    start, end = min(own), max(own) + 1
    limit, margin = min(len(text), start + MOST_LINES), indentation(text[start])
    while end < limit and (indentation(text[end]) > margin or text[end].lstrip()[:1] in ("", "{", "#")):
        end += 1
    if end < limit and indentation(text[end]) == margin and re.match(r"\s*(}|end *do\b)", text[end], re.IGNORECASE):
        end += 1
    while end > max(own) + 1 and text[end - 1].lstrip()[:1] in ("", "#"):
        end -= 1
    return range(start, min(end, limit))


def seems_to_match(row: Row, excerpt: Excerpt, head: str) -> bool:
    """A division is on one of the loop's own lines, or else a loop starts at the place and has a call that may hold it."""
    own = {line for copy in row.copies for line in [copy.line, *copy.lines]}
    lines = [parts for number, parts in enumerate(excerpt.lines, excerpt.start) if number in own]
    starts_loop = re.search(r"(?i)\b(for|while|do|forall|if)\b", head) or CALL.match(head, max(row.best.column - 1, 0))
    return (any(len(parts) > 1 for parts in lines)
            or bool(starts_loop) and (not row.divisions or any(CALL.search(parts[0]) for parts in lines)))


def missing_excerpt(row: Row, reason: str) -> Excerpt:
    return excerpt_from(row, row.best.line, [])._replace(caveat=f"The record has no source text, and {reason}", is_doubtful=True)


def disk_excerpt(row: Row, path: str) -> Excerpt:
    copy, text = row.best, lines_on_disk(path) or []
    if not 0 < copy.line <= len(text):
        return missing_excerpt(row, f"{shown_path(path)} has no line {copy.line} any more.")
    extent = loop_extent(copy, text)
    excerpt = excerpt_from(row, extent.start + 1, text[extent.start:extent.stop])
    is_doubtful = not seems_to_match(row, excerpt, text[copy.line - 1])
    where = "the file as it is now" if path == copy.file else f"{path}, as the file has moved"
    doubt = " It does not seem to match the record, so the file may have changed." * is_doubtful
    return excerpt._replace(caveat=f"The record has no source text, so this is from {where}.{doubt}", is_doubtful=is_doubtful)


def excerpt_of(row: Row) -> Excerpt:
    for copy in row.copies:
        if copy.source_lines:
            return compiled_excerpt(row, copy)
    if found := [disk_excerpt(row, path) for path in present_paths(row.best.file)]:
        return min(found, key=lambda excerpt: excerpt.is_doubtful)
    return missing_excerpt(row, "the file is gone or cannot be read. Make the page in a folder that holds the sources.")
