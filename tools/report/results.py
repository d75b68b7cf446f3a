"""What a measurement says of each nest and of each source loop, and which nests are worth keeping."""

from collections import Counter, defaultdict
from typing import NamedTuple, Optional

from .counts import Figures, pair_at
from .measurement import Measurement
from .nests import Nest, Place

KEEP, SLOWER, EVEN, MINOR, SHORT, UNUSED, WRONG = VERDICTS = ("keep", "slower", "even", "minor", "short", "unused", "wrong")
# Nine in ten nests that are measured against themselves lie between these two, by docs/performance.md.
LEAST_GAIN = 1.05
MOST_LOSS = 0.95
# A call is timed only if it takes as long as so many readings of the clock.
SHORTEST_CALL = 2
# A nest matters if it saves this share of the run, or is needed to keep that share of all savings.
LEAST_SAVING = 0.005
KEPT_SAVINGS = 0.95


class Result:
    """One compiled nest."""

    def __init__(self, nest: Nest, original: Optional[Figures], rewritten: Optional[Figures]) -> None:
        self.nest, self.original, self.rewritten = nest, original, rewritten
        self.shown = rewritten or original
        self.calls = self.shown.calls if self.shown else 0
        ways = [way for way in (original, rewritten) if way and way.nanoseconds is not None]
        clock = max((way.clock_nanoseconds for way in ways), default=0)
        means = [max(way.nanoseconds or 0, clock / 2, 1) for way in ways]
        self.is_short = bool(ways) and max(means) < SHORTEST_CALL * clock
        self.is_compared = len(ways) == 2 and not self.is_short
        # Both times are for the same calls, in case that the program makes more of them when they are fast.
        calls = ways[0].calls if ways else 0
        self.seconds_before = (ways[0].nanoseconds or 0) * calls / 1e9 if ways else 0
        self.seconds_after = self.seconds_before * means[1] / means[0] if self.is_compared else self.seconds_before
        self.verdict = UNUSED


def gain_of(results: list[Result]) -> Optional[float]:
    after = sum(result.seconds_after for result in results if result.is_compared)
    return sum(result.seconds_before for result in results if result.is_compared) / after if after else None


def saving_of(results: list[Result]) -> float:
    return sum(result.seconds_before - result.seconds_after for result in results)


def verdict_by_itself(results: list[Result], wrong: list[str]) -> str:
    gain = gain_of(results)
    if any(result.nest.id in wrong for result in results):
        return WRONG
    if not any(result.calls for result in results):
        return UNUSED
    if gain is None:
        return SHORT if any(result.is_short for result in results) else EVEN
    return KEEP if gain >= LEAST_GAIN else SLOWER if gain < MOST_LOSS else EVEN


def by_key(results: list[Result]) -> list[list[Result]]:
    """A build cannot tell apart the nests that have one key. Those that save most come first."""
    groups = defaultdict(list)
    for result in sorted(results, key=lambda result: (-saving_of([result]), -result.calls)):
        groups[result.nest.key].append(result)
    return sorted(groups.values(), key=saving_of, reverse=True)


def judge(results: list[Result], run_seconds: float, wrong: list[str]) -> None:
    groups = [(group, verdict_by_itself(group, wrong)) for group in by_key(results)]
    savings = sum(saving_of(group) for group, verdict in groups if verdict == KEEP)
    wanted = KEPT_SAVINGS * savings if savings >= LEAST_SAVING * run_seconds else 0
    for group, verdict in groups:
        if verdict == KEEP:
            verdict = KEEP if wanted > 0 or saving_of(group) >= LEAST_SAVING * run_seconds else MINOR
            wanted -= saving_of(group)
        for result in group:
            result.verdict = verdict


def is_fixed(nest: Nest) -> bool:
    """A clause insists on the rewrite, so no measurement takes it away."""
    return nest.required or not nest.switchable


def built_verdict(result: Result) -> str:
    """The one that `use` gets."""
    return KEEP if is_fixed(result.nest) and result.verdict != WRONG else result.verdict


class Outcome(NamedTuple):
    measurement: Measurement
    results: list[Result]
    seconds: float  # What shares are taken of.


def outcome_of(measurement: Measurement, nests: dict[str, Nest]) -> Outcome:
    results = [Result(nest, measurement.original.get(name), measurement.rewritten.get(name)) for name, nest in nests.items()]
    run = measurement.run
    seconds = max(sum(result.seconds_before for result in results), run.processor_seconds if run else 0)
    judge(results, seconds, run.wrong if run else [])
    return Outcome(measurement, results, seconds)


class Work(NamedTuple):
    """What one version of a source loop did."""
    name: str
    simd: bool
    calls: int
    iterations: int


class Measured:
    """One source loop, in all the nests that have it."""

    def __init__(self, place: Place, results: list[Result], seconds: float) -> None:
        self.results = results
        self.calls = sum(result.calls for result in results)
        self.share = sum(result.seconds_before for result in results) / seconds if seconds else 0
        self.gain = gain_of(results)
        self.is_short = self.gain is None and any(result.is_short for result in results)
        self.versions = work_at(place, results)
        self.fallbacks: Counter[str] = Counter()
        self.fallback_iterations: Counter[str] = Counter()
        for result in results:
            for number, reason in result.nest.reasons.items():
                calls, iterations = pair_at(result.rewritten.reasons if result.rewritten else [], number)
                self.fallbacks += Counter({reason: calls})
                self.fallback_iterations += Counter({reason: iterations})


def work_at(place: Place, results: list[Result]) -> list[Work]:
    calls: Counter[tuple[str, str]] = Counter()
    iterations: Counter[str] = Counter()
    in_vectors: Counter[str] = Counter()
    for result in results:
        for counted in (counted for where, versions in result.nest.loops if where == place for counted in versions):
            entries, trips = pair_at(result.shown.slots if result.shown else [], counted.slot)
            calls[counted.name, result.nest.id] = max(calls[counted.name, result.nest.id], entries)
            iterations[counted.name] += trips * counted.pace
            in_vectors[counted.name] += trips * counted.pace * counted.simd
    return [Work(name, 2 * in_vectors[name] > count, sum(calls[name, result.nest.id] for result in results), count)
            for name, count in iterations.most_common() if count]


def measured_loops(outcome: Outcome) -> dict[Place, Measured]:
    by_place = defaultdict(list)
    for result in outcome.results:
        for place in {place for place, _ in result.nest.loops}:
            by_place[place].append(result)
    return {place: Measured(place, results, outcome.seconds) for place, results in by_place.items()}
