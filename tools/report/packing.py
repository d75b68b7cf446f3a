"""Writes the page's data as JSON in which each value stands once, however often it is used. page.js unpacks it."""

import json
from typing import Any

from .text import printable


class Pool:
    """An entry is a plain value, or the numbers of earlier entries: that of an object's keys or null, and then the items."""

    def __init__(self) -> None:
        self.entries: dict[tuple[type, Any], int] = {}
        self.known: dict[tuple[type, Any], int] = {}

    def entry_for(self, value: Any) -> Any:
        if isinstance(value, dict):
            return (self.number_of(tuple(value)), *map(self.number_of, value.values()))
        if isinstance(value, (list, tuple)):
            keys = getattr(value, "_fields", None)
            return (keys and self.number_of(keys), *map(self.number_of, value))
        return printable(value) if isinstance(value, str) else value

    def add(self, value: Any) -> int:
        entry = self.entry_for(value)
        return self.entries.setdefault((type(entry), entry), len(self.entries))

    def number_of(self, value: Any) -> int:
        if isinstance(value, (dict, list)):
            return self.add(value)
        key = (type(value), value)
        if key not in self.known:
            self.known[key] = self.add(value)
        return self.known[key]


def packed(data: dict[str, Any]) -> str:
    """All text is made printable. The result is ASCII without '<', so nothing in it can end the element that holds it."""
    pool = Pool()
    pool.add(data)
    return json.dumps([entry for _, entry in pool.entries], separators=(",", ":")).replace("<", "\\u003c")
