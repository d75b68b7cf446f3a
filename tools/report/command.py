"""Runs the user's command once, with the original loops in some nests."""

import hashlib
import os
import resource
import select
import shutil
import signal
import stat
import subprocess
import tempfile
import threading
import time
from typing import Callable, NamedTuple, Optional

from .counts import Counts, gather_counts, read_blocks, run_paths
from .fields import InputError, to_text
from .nests import Nest

SECONDS_FOR_INPUT = 1
SHOWN_ERROR_BYTES = 300


class Trial(NamedTuple):
    status: Optional[int]  # None if it had to be stopped. Negative for a signal.
    output: str  # A digest.
    last_errors: str
    seconds: float
    processor_seconds: float
    counts: Counts


def described(status: Optional[int]) -> str:
    if status is None:
        return "does not end"
    return f"exits with status {status}" if status >= 0 else f"is killed by signal {-status} ({signal.strsignal(-status)})"


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Command:
    """Each run gets the same standard input. Its output and figures go into `scratch`."""

    def __init__(self, words: list[str], nests: dict[str, Nest], scratch: str, tell: Callable[[str], None]) -> None:
        self.words, self.nests, self.scratch, self.tell = words, nests, scratch, tell
        self.runs = 0
        self.input = os.path.join(scratch, "input")
        with open(self.input, "wb") as copy:
            if stat.S_ISCHR(os.fstat(0).st_mode):
                return
            if select.select([0], [], [], SECONDS_FOR_INPUT)[0]:
                with open(0, "rb", closefd=False) as source:
                    shutil.copyfileobj(source, copy)
            else:
                tell("nothing has come on standard input, so the command gets none")

    def wait(self, process: "subprocess.Popen[bytes]", patience: Optional[float]) -> Optional[int]:
        """Popen's own time-out polls, which would blur the time."""
        was_stopped = threading.Event()

        def stop() -> None:
            was_stopped.set()
            process.kill()

        timer = threading.Timer(patience or threading.TIMEOUT_MAX, stop)
        timer.start()
        try:
            status = process.wait()
        finally:
            timer.cancel()
            process.kill()
        return None if was_stopped.is_set() else status

    def run(self, label: str, originals: list[str], patience: Optional[float] = None, counts: bool = True) -> Trial:
        self.runs += 1
        self.tell(f"run {self.runs}: {label}")
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder, open(self.input, "rb") as source, \
                tempfile.TemporaryFile(dir=self.scratch) as output, tempfile.TemporaryFile(dir=self.scratch) as errors:
            environment = {**os.environ, "LOOPSPLIT_ORIGINAL": ",".join(originals), "LOOPSPLIT_FOLDER": folder if counts else ""}
            used, started = processor_seconds(), time.perf_counter()
            try:
                process = subprocess.Popen(self.words, stdin=source, stdout=output, stderr=errors, env=environment)
            except OSError as error:
                raise InputError(f"cannot run {self.words[0]}: {error.strerror}") from error
            status = self.wait(process, patience)
            seconds, used = time.perf_counter() - started, processor_seconds() - used
            digest = hashlib.sha256()
            output.seek(0)
            while chunk := output.read(1 << 20):
                digest.update(chunk)
            errors.seek(max(errors.seek(0, os.SEEK_END) - SHOWN_ERROR_BYTES, 0))
            return Trial(status, digest.hexdigest(), " ".join(to_text(errors.read()).split()), seconds, used,
                         gather_counts([read_blocks(path) for path in run_paths(folder)], self.nests, needs_end=False))
