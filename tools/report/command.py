"""Runs the user's command once, with the original loops in some nests."""

import contextlib
import glob
import hashlib
import itertools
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
SHOWN_OUTPUT_BYTES = 60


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


def kill_children(process: int) -> None:
    for path in glob.glob(f"/proc/{process}/task/*/children"):
        with contextlib.suppress(OSError), open(path) as children:
            for child in children.read().split():
                kill_tree(int(child))


def kill_tree(process: int) -> None:
    """The command stays in our process group, so that it shares our terminal and our signals."""
    with contextlib.suppress(OSError):
        os.kill(process, signal.SIGSTOP)
        kill_children(process)
        os.kill(process, signal.SIGKILL)


class Command:
    """Each run gets the same standard input. Its output and figures go into `scratch`."""

    def __init__(self, words: list[str], nests: dict[str, Nest], scratch: str, tell: Callable[[str], None]) -> None:
        self.words, self.nests, self.scratch, self.tell = words, nests, scratch, tell
        self.runs = 0
        self.outputs = [os.path.join(scratch, name) for name in ("first", "last")]
        self.input = os.path.join(scratch, "input")
        with open(self.input, "wb") as copy:
            try:
                mode = os.fstat(0).st_mode
            except OSError:
                return
            if stat.S_ISCHR(mode) or copy.fileno() == 0:
                return
            if not select.select([0], [], [], SECONDS_FOR_INPUT)[0]:
                return tell("nothing has come on standard input, so the command gets none")
            with open(0, "rb", closefd=False) as source:
                if not stat.S_ISREG(mode) and source.peek(1):
                    tell("reading standard input to its end, to give it to each run")
                shutil.copyfileobj(source, copy)

    def wait(self, process: "subprocess.Popen[bytes]", patience: Optional[float]) -> Optional[int]:
        """Popen's own time-out polls, which would blur the time."""
        was_stopped = threading.Event()

        def stop() -> None:
            was_stopped.set()
            kill_tree(process.pid)

        timer = threading.Timer(patience or threading.TIMEOUT_MAX, stop)
        timer.daemon = True
        timer.start()
        status = process.wait()
        timer.cancel()
        return None if was_stopped.is_set() else status

    def show_difference(self) -> None:
        """Between the first run's output and the last one's."""
        with open(self.outputs[0], "rb") as first, open(self.outputs[1], "rb") as last:
            for number, lines in enumerate(itertools.zip_longest(first, last, fillvalue=b""), 1):
                if lines[0] != lines[1]:
                    start = max(len(os.path.commonprefix(lines)) - SHOWN_OUTPUT_BYTES // 2, 0)
                    before, after = (to_text(line[start:start + SHOWN_OUTPUT_BYTES].rstrip(b"\n")) for line in lines)
                    return self.tell(f"line {number} of the output has '{after}', where with the original it has '{before}'")

    def run(self, label: str, originals: list[str], patience: Optional[float] = None, counts: bool = True) -> Trial:
        self.runs += 1
        self.tell(f"run {self.runs}: {label}")
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder, open(self.input, "rb") as source, \
                open(self.outputs[self.runs > 1], "w+b") as output, tempfile.TemporaryFile(dir=self.scratch) as errors:
            environment = {**os.environ, "LOOPSPLIT_ORIGINAL": ",".join(originals), "LOOPSPLIT_FOLDER": folder if counts else ""}
            used, started = processor_seconds(), time.perf_counter()
            try:
                status = self.wait(subprocess.Popen(self.words, stdin=source, stdout=output, stderr=errors, env=environment),
                                   patience)
            except OSError as error:
                raise InputError(f"cannot run {self.words[0]}: {error.strerror}") from error
            except KeyboardInterrupt:
                kill_children(os.getpid())  # It may come before Popen has said which process the command is.
                raise
            seconds, used = time.perf_counter() - started, processor_seconds() - used
            digest = hashlib.sha256()
            output.seek(0)
            while chunk := output.read(1 << 20):
                digest.update(chunk)
            errors.seek(max(errors.seek(0, os.SEEK_END) - SHOWN_ERROR_BYTES, 0))
            return Trial(status, digest.hexdigest(), " ".join(to_text(errors.read()).split()), seconds, used,
                         gather_counts([read_blocks(path) for path in run_paths(folder)], self.nests, needs_end=False))
