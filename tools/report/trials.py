"""Runs a command with its original and its rewritten loops, compares the results, and finds a nest that changes them."""

import time
from typing import Optional

from .command import Command, Trial, described
from .counts import Figures
from .fields import InputError
from .measurement import Measurement, WholeRun

# A quick command gets more rounds, since a short run is the more easily disturbed.
USUAL_ROUNDS, MOST_ROUNDS, QUICK_SECONDS = 7, 40, 2
OUTPUT_DIFFERS = "the output differs"
# A run that takes so many times as long as the original, and so many seconds more, is taken not to end.
PATIENCE, SPARE_SECONDS = 20, 10
# Counting a call costs about so many readings of the clock. Above that share of a run, it is timed without.
COUNTING_COST, HARMLESS_COUNTING = 4, 0.01


def best_of(earlier: Optional[Figures], later: Figures) -> Figures:
    """The counts are those of the faster run, but a loop that ran in either stays known."""
    if earlier is None:
        return later
    best, other = sorted((earlier, later), key=lambda figures: figures.nanoseconds or 0)
    return best._replace(slots=[own or others for own, others in zip(best.slots, other.slots)],
                         usual=[own if own == others else 0 for own, others in zip(best.usual, other.usual)])


def has_time(rounds: int, spent: float, seconds: float) -> bool:
    limit = seconds if rounds < USUAL_ROUNDS else min(seconds, QUICK_SECONDS)
    return rounds < MOST_ROUNDS and spent / rounds * (rounds + 1) <= limit


def was_killed(trial: Trial) -> bool:
    """A script passes a signal on as a status above 128."""
    return trial.status is not None and (trial.status < 0 or trial.status > 128 and trial.counts.unfinished > 0)


class Comparison:
    def __init__(self, command: Command) -> None:
        self.command = command
        self.first = command.run("the original loops", ["all"])
        self.patience = PATIENCE * self.first.seconds + SPARE_SECONDS
        self.same_output: Optional[bool] = True
        self.same_status: Optional[bool] = True
        self.wrong: dict[str, str] = {}  # What each of these nests does to the result.
        self.erratic: Optional[str] = None  # What differed only at times.
        self.original: dict[str, Figures] = {}
        self.rewritten: dict[str, Figures] = {}
        self.timed: dict[bool, list[Trial]] = {True: [], False: []}
        self.check_first()
        self.keep(self.first, is_original=True)

    def check_first(self) -> None:
        first = self.first
        ending = f"the command {described(first.status)}" + (f": {first.last_errors}" if first.last_errors else "")
        has_figures = first.counts.original or first.counts.rewritten
        if was_killed(first) or first.status and not has_figures:
            raise InputError(f"with the original loops, {ending}; nothing is saved")
        if self.command.nests and not first.counts.files:
            raise InputError("the command wrote no figures; does it run a program that was built with "
                             "-fplugin-arg-loopsplit-measure=DIR, and pass its environment on?")
        if any(self.command.nests[name].switchable for name in first.counts.rewritten):
            raise InputError("the program ran rewritten loops when told not to; does the command change LOOPSPLIT_ORIGINAL?")
        if first.counts.strangers and not has_figures:
            raise InputError("the command's figures match no record; was it built with measure= for this folder, "
                             "and since its sources last changed?")

    def keep(self, trial: Trial, is_original: bool) -> None:
        self.timed[is_original].append(trial)
        for best, figures in ((self.original, trial.counts.original), (self.rewritten, trial.counts.rewritten)):
            best.update({name: best_of(best.get(name), each) for name, each in figures.items()})

    def difference(self, trial: Trial) -> Optional[str]:
        if trial.status is None or self.same_status is not None and trial.status != self.first.status:
            return f"the command {described(trial.status)}, where with the original it {described(self.first.status)}"
        return OUTPUT_DIFFERS if self.same_output is not None and trial.output != self.first.output else None

    def run_original(self, label: str, counts: bool = True, is_slowed: bool = False) -> Trial:
        trial = self.command.run(label, ["all"] + ["slowly"] * is_slowed, counts=counts)
        if was_killed(trial):
            raise InputError(f"with the original loops, the command {described(trial.status)}; nothing is saved")
        if trial.output != self.first.output:
            # What was found by comparing outputs was chance.
            self.same_output = None
            self.wrong = {name: what for name, what in self.wrong.items() if what != OUTPUT_DIFFERS}
            self.erratic = None if self.erratic == OUTPUT_DIFFERS else self.erratic
        if trial.status != self.first.status:
            self.same_status = None
        return trial

    def run_first_of(self, suspects: list[str], count: int) -> Trial:
        label = f"{count} of {len(suspects)} nests rewritten, to find the one at fault"
        return self.command.run(label, [*self.wrong, *suspects[count:]], self.patience)

    def find_wrong_nest(self) -> bool:
        """Halves the number of nests that are rewritten, until one more changes the result."""
        suspects = [name for name in self.original if name not in self.wrong]
        good, bad = 0, len(suspects)
        while bad - good > 1:
            middle = (good + bad) // 2
            good, bad = (good, middle) if self.difference(self.run_first_of(suspects, middle)) else (middle, bad)
        if not suspects or self.difference(self.run_first_of(suspects, good)):
            return False
        trial = self.run_first_of(suspects, bad)
        if difference := self.difference(trial):
            self.wrong[suspects[good]] = difference
            if self.same_output is not None:
                self.command.show_difference()
            self.rewritten.update({name: each for name, each in trial.counts.rewritten.items() if name == suspects[good]})
        return bool(difference)

    def run_rewritten(self, counts: bool = True) -> Trial:
        """Nests that change the result keep their original loops from then on."""
        while True:
            label = "the rewritten loops" + ", but for those at fault" * bool(self.wrong) + ", not counted" * (not counts)
            trial = self.command.run(label, list(self.wrong), self.patience, counts)
            # A time that is rounded repeats itself too, but not once the loops are slowed.
            for is_slowed in (False, True):
                if self.difference(trial) and not self.wrong and not self.erratic:
                    label = "the original loops" + ", slowed" * is_slowed + ", to see whether the command repeats itself"
                    self.run_original(label, is_slowed=is_slowed)
            if not self.difference(trial) or self.erratic:
                return trial
            self.same_output = self.same_output and trial.output == self.first.output
            self.same_status = self.same_status and trial.status == self.first.status
            if not self.find_wrong_nest():
                self.erratic = self.difference(trial)
                return trial

    def counting_shows(self) -> bool:
        cost = sum(COUNTING_COST * figures.clock_nanoseconds * figures.calls for figures in self.rewritten.values()) / 1e9
        return cost > HARMLESS_COUNTING * self.timed[False][0].seconds

    def measure(self, seconds: float) -> tuple[Measurement, WholeRun]:
        """Runs rounds for as long as another would end within the time."""
        started = time.perf_counter() - self.first.seconds
        rounds = 0
        while not rounds or has_time(rounds, time.perf_counter() - started, seconds):
            if rounds:
                self.keep(self.run_original("the original loops"), is_original=True)
            self.keep(self.run_rewritten(), is_original=False)
            if self.counting_shows():
                self.keep(self.run_original("the original loops, not counted", counts=False), is_original=True)
                self.keep(self.run_rewritten(counts=False), is_original=False)
            rounds += 1
        before, after = (min(self.timed[way], key=lambda trial: trial.seconds) for way in (True, False))
        run = WholeRun(rounds, before.seconds, after.seconds, before.processor_seconds, self.same_output, self.same_status,
                       list(self.wrong))
        return Measurement(self.original, self.rewritten, run), run
