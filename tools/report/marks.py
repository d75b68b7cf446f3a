"""Finds a loop's divisions in its source text, whatever the spacing, the comments and the line breaks."""

import functools
import os
import re
from typing import NamedTuple

TOKEN = r"""(?P<token>\w+|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|->|\S)"""
C_TOKENS = re.compile(r"//.*|/\*[\s\S]*?(?:\*/|\Z)|\\$|" + TOKEN, re.MULTILINE)
FREE_FORM_TOKENS = re.compile(r"!.*|&|" + TOKEN)
FIXED_FORM_TOKENS = re.compile(r"\n[cC*].*|\n {5}\S|!.*|" + TOKEN)


class Span(NamedTuple):
    start: int
    end: int


def tokens_for(file: str) -> re.Pattern[str]:
    ending = os.path.splitext(file)[1].lower()
    if ending in (".f", ".for", ".ftn", ".fpp"):
        return FIXED_FORM_TOKENS
    return FREE_FORM_TOKENS if re.fullmatch(r"\.f\d\d", ending) else C_TOKENS


@functools.lru_cache(maxsize=2)
def tokens_in(text: str, tokens: re.Pattern[str]) -> tuple[list[str], list[re.Match[str]]]:
    found = [match for match in tokens.finditer(text) if match.lastgroup]
    return [match[0] if tokens is C_TOKENS else match[0].lower() for match in found], found


def quote_spans(text: str, quote: str, tokens: re.Pattern[str]) -> list[Span]:
    """The 'i / d' of 'p->i / d' is another division."""
    words, found = tokens_in(text, tokens)
    wanted = tokens_in(quote, tokens)[0]
    return [Span(found[at].start(), found[at + len(wanted) - 1].end()) for at, word in enumerate(words)
            if wanted and word == wanted[0] and words[at:at + len(wanted)] == wanted and words[at - 1:at] not in (["."], ["->"])]


def division_spans(lines: list[str], first_line: int, file: str, division: str, notes: str) -> list[Span]:
    """In the joined lines. A use that the notes name stands for its division, as does a line that could not be quoted."""
    if unquoted := re.fullmatch(r"division(?: on line ([0-9]{1,9}))?", division):
        index = int(unquoted[1] or 0) - first_line
        start = sum(len(line) + 1 for line in lines[:index])
        return [Span(start, start + len(lines[index]))] if 0 <= index < len(lines) else []
    uses = {rest.partition("'")[0] for rest in notes.split(f"'{division}' in '")[1:]}
    return [span for quote in {division, *uses} for span in quote_spans("\n".join(lines), quote, tokens_for(file))]


def marked_lines(lines: list[str], spans: list[Span]) -> list[tuple[str, ...]]:
    """Each line is cut into parts, of which every second one is marked. Indentation never is."""
    parted = []
    start = 0
    for line in lines:
        indent = len(line) - len(line.lstrip())
        inside = {at for span in spans for at in range(max(span.start - start, indent), min(span.end - start, len(line)))}
        cuts = [0, *sorted(inside ^ {at + 1 for at in inside}), len(line)]
        parted.append(tuple(line[begin:end] for begin, end in zip(cuts, cuts[1:])) if inside else (line,))
        start += len(line) + 1
    return parted
