"""The figures of both ways for each nest, and the file that keeps them."""

import contextlib
import json
import os
from typing import Any, NamedTuple, Optional

from .counts import Figures
from .fields import AMOUNT, COUNT, COUNTS, ESTIMATE, HASH, HASHES, OBJECTS, OPEN_FLAG, InputError, checked, read_json
from .records import MEASUREMENT_FILE

MEASUREMENT_VERSION = 1


class WholeRun(NamedTuple):
    """The times are the best of all rounds."""
    rounds: int
    original_seconds: float
    rewritten_seconds: float
    processor_seconds: float  # With the original loops.
    same_output: Optional[bool]  # None if the program does not repeat it.
    same_status: Optional[bool]
    wrong: list[str]

    @property
    def gain(self) -> float:
        return self.original_seconds / (self.rewritten_seconds or 1)


class Measurement(NamedTuple):
    original: dict[str, Figures]
    rewritten: dict[str, Figures]
    run: Optional[WholeRun]  # None if the program was run by itself.


FIGURE_KEYS = {"calls": COUNT, "nanoseconds": ESTIMATE, "clock_nanoseconds": AMOUNT, "reasons": COUNTS, "slots": COUNTS,
               "usual": COUNTS}
RUN_KEYS = {"rounds": COUNT, "original_seconds": AMOUNT, "rewritten_seconds": AMOUNT, "processor_seconds": AMOUNT,
            "same_output": OPEN_FLAG, "same_status": OPEN_FLAG, "wrong": HASHES}


def measurement_in(fields: dict[str, Any]) -> Measurement:
    original, rewritten = (
        {checked(each, "id", HASH): Figures(**{key: checked(each, key, kind) for key, kind in FIGURE_KEYS.items()})
         for each in checked(fields, way, OBJECTS)} for way in ("original", "rewritten"))
    return Measurement(original, rewritten, WholeRun(**{key: checked(fields, key, kind) for key, kind in RUN_KEYS.items()}))


def read_measurement(folder: str) -> Optional[Measurement]:
    path = os.path.join(folder, MEASUREMENT_FILE)
    return read_json(path, "measurement", MEASUREMENT_VERSION, measurement_in) if os.path.lexists(path) else None


def replace_file(path: str, text: str) -> None:
    """A reader finds the old text or the new, whatever becomes of this process."""
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(draft, "w", encoding="utf-8") as stream:
            stream.write(text)
        os.replace(draft, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            os.remove(draft)
        raise InputError(f"{path}: {error.strerror}") from error


def write_measurement(folder: str, measurement: Measurement, run: WholeRun) -> None:
    ways = {way: [{"id": name, **figures._asdict()} for name, figures in getattr(measurement, way).items()]
            for way in ("original", "rewritten")}
    replace_file(os.path.join(folder, MEASUREMENT_FILE),
                 json.dumps({"format": "loopsplit-measurement", "version": MEASUREMENT_VERSION, **run._asdict(), **ways}) + "\n")
