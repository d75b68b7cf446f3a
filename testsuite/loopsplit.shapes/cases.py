"""The loops of the sweep.

Cases of groups are what users write: a short period, which the plugin unrolls, around one operand and one result.
Cases of listings spell out features one by one, so that each pair that the plugin lists meets in some loop.
A `@` stands for an array of the feature's own. `a0` holds indices, and `a1` a mask. `O` leaves room for a
negative pitch.
"""
import itertools
import random
import re
from collections.abc import Iterator
from typing import NamedTuple

TYPES = {"uint8_t": 1, "uint16_t": 2, "uint32_t": 4, "uint64_t": 8, "float": 4, "double": 8}
PERIODS = ["2", "3", "4", "8", "d"]
HEADERS = {"rising": "for (long i = 0; i < n; i++)", "falling": "for (long i = n - 1; i >= 0; i--)"}
ROWS = "for (long row = 0; row <= n % 3; row++) "
OPERANDS = {
    "dense": "@[Q]", "pairs": "@[2 * Q] * @[2 * Q + 1]", "every second": "@[2 * Q]", "last field": "@[3 * Q + 2]",
    "two fields": "@[4 * Q] * @[4 * Q + 1]", "pitch": "@[O + Q * p]",
    "pairs at a pitch": "@[O + Q * p] * @[O + Q * p + 1]",
    "reversed": "@[Q * P + P - 1 - R]", "skipping": "@[3 * i + 1] * @[R]", "indexed": "@[a0[Q]]",
    "two indices": "@[2 * a0[i] + a0[Q]]"}
RESULTS = {"stored": "@[i] = v;", "in order": "real += v * v;", "free": "total += v;"}

LOADS = {
    "invariant": "@[O]", "dense": "@[I]", "interleaved": "@[2 * I] * @[2 * I + 1]", "permuted": "@[2 * I + 1] * @[2 * I]",
    "spaced": "@[K * I + K - 1]", "gapped": "@[(K + 1) * I] * @[(K + 1) * I + 1]", "strided": "@[O + p * i]",
    "strided group": "@[O + p * i] * @[O + p * i + 1]", "indexed": "@[a0[i]]"}
STORES = {
    "dense": ["I"], "interleaved": ["K * I + J"], "permuted": ["K * I + K - 1 - J"], "spaced": ["K * I"],
    "gapped": ["(K + 1) * I + J"], "strided": ["O + p * i"], "strided group": ["O + p * i", "O + p * i + 1"],
    "indexed": ["a0[i]"]}
OTHERS = {
    "index used as data": "v += @[a0[i]] + a0[i];", "ordered total": "real += v;", "free total": "count += (int)v;",
    "chain of free steps": "other += (int)v, steps += (int)@[i];", "recurrence": "if (v > 9) hits++;",
    "last value": "last = v;"}
# Each makes a loop's shape that of its listing, and not of an earlier one.
ANCHORS: dict[str, list[str]] = {
    "lanes": [], "gathers": ["index used as data"], "groups": ["interleaved store"],
    "groups with a margin": ["interleaved store", "spaced load"]}


class Case(NamedTuple):
    name: str
    element: str
    header: str
    body: str
    may_overlap: bool
    listing: str = ""  # With `features`, the shape that the case is for.
    features: frozenset[str] = frozenset()

    def is_float(self) -> bool:
        return self.element in ("float", "double")

    def reads(self, size: str) -> bool:
        return bool(re.search(rf"\b{size}\b", self.body.replace("row / d", "")))

    def regroups(self) -> bool:
        return self.is_float() and "total +=" in self.body


def with_arrays(parts: list[str]) -> str:
    return " ".join(part.replace("@", f"a{number}").replace("O", "1000") for number, part in enumerate(parts, 2))


def cases_of_groups() -> Iterator[Case]:
    for number, (element, period, operand, direction, result) in enumerate(
            itertools.product(TYPES, PERIODS, OPERANDS, HEADERS, RESULTS)):
        value = OPERANDS[operand].replace("Q", "(i / P)").replace("R", "(i % P)").replace("P", period)
        stream = "" if operand == "reversed" else "v *= @[i];"
        yield Case(f"{element}, period {period}, {operand}, {direction}, {result}", element, HEADERS[direction],
                   with_arrays([f"T v = {value};", stream, RESULTS[result]]), result == "stored" and number % 5 == 0)


def cases_of_fixed_masks() -> Iterator[Case]:
    """With three tests of the quotient, one version keeps them all, as masks that are the same in every lane."""
    for element, direction, load in itertools.product(TYPES, HEADERS, ["@[i]", "@[a0[i]]", "@[O + i % 5 * p + i / 5]"]):
        parts = ["if (a1[i / d] > 7) @[i] +=", f"{load};", "if (a1[i / d + 1] > 5) @[i] = i;",
                 "if (a1[i / d + 2] > 9) @[i] += 3;"]
        yield Case(f"{element}, fixed masks, {load}, {direction}", element, HEADERS[direction], with_arrays(parts), False)


def cases_of_bits() -> Iterator[Case]:
    """Work under one bit of a word, which may be full or empty, and counts under nested tests."""
    works = ["@[i] = B ? @[i] : 3;", "if (B) @[i] += 2;", "if (!B) count += (int)@[i];", "if (B) @[i] += @[O];"]
    for element, bits, work, place in itertools.product(TYPES, [8, 16, 32, 64], works, ["i % W", "(W - 1 - i % W)"]):
        word = "(uintW_t)(a0[i / W] % 3 ? a0[i / W] * 0x9e3779b97f4a7c15u : -(a0[i / W] & 1UL))"
        bit = f"({word} >> {place} & 1)".replace("W", str(bits))
        parts = re.split(r"(?=@)", work.replace("B", bit))
        yield Case(f"{element}, {bits} bits, {work}, {place}", element, HEADERS["rising"], with_arrays(parts), False)
    for element, direction in itertools.product(TYPES, HEADERS):
        body = "if (a1[i] > 9) a0[i / d * 2]++; else if (a1[i] > 3) a0[i / d * 2 + 1] += 3;"
        yield Case(f"{element}, counts, {direction}", element, HEADERS[direction], body, False)


def cases_of_bitmaps() -> Iterator[Case]:
    """A bit that is merged into its word, replaced, or read, by data of each width."""
    works = ["@[i / W] |= (T)(X > 7) << K;", "if (X > 12) @[i / W] &= ~((T)1 << K);", "if (X > 3) @[i / W] ^= (T)1 << K;",
             "a2[i / W] = (a2[i / W] & ~((T)1 << K)) | (T)(X > 7) << K;", "@[i] = (@[i / W] >> K & 1) + X;"]
    for element, work, place, data in itertools.product(list(TYPES)[:4], works, ["i % W", "(W - 1 - i % W)"], ["a0[i]", "a1[i]"]):
        text = work.replace("K", place).replace("X", data).replace("W", str(8 * TYPES[element]))
        parts = re.split(r"(?=@)", text)
        yield Case(f"{element}, bitmap, {work}, {place}, {data}", element, HEADERS["rising"], with_arrays(parts), False)


def cases_of_inner_loops() -> Iterator[Case]:
    """Taps that the loop moves inside of, lanes that it takes in, planes, and channels that it gets versions for."""
    taps = {"window": "v += @[i / d * d + (i % d + k) % d];", "border": "if (i % d + k < d) v += @[i + k];",
            "every second": "v += @[2 * (i % d) + k + i / d];", "planes": "v += @[O + k * p + i] * @[i / d];",
            "falling": "v += @[d - 1 - i % d + k];", "greatest": "if (@[i % d + k] > v) v = @[i % d + k], at = k;",
            "stored": "@[k * n + i] += (T)(i % d);", "spread": "if ((i + k) % d == 0) v += @[(i + k) / d];"}
    for element, tap, direction in itertools.product(TYPES, taps, HEADERS):
        parts = ["T v = 1; int at = 0; for (int k = 0; k <= n % 3; k++) {", taps[tap], "} @[i] = v + at;"]
        yield Case(f"{element}, taps, {tap}, {direction}", element, HEADERS[direction], with_arrays(parts), tap == "border")
    for element, count in itertools.product(TYPES, [2, 4, 8]):
        parts = [f"for (int l = 0; l < {count} && i + l < n; l++) @[i + l] +=", "@[(i + l) / d];"]
        yield Case(f"{element}, {count} lanes", element, f"for (long i = 0; i < n; i += {count})", with_arrays(parts), count == 4)
    for element, direction in itertools.product(TYPES, HEADERS):
        parts = ["T v = @[i] + @[i / d];", " ".join(f"@[{plane} * n + i] = v + {plane};" for plane in range(6))]
        yield Case(f"{element}, planes, {direction}", element, HEADERS[direction], with_arrays(parts), False)
    for element, source in itertools.product(TYPES, ["i % d", "i / d"]):
        parts = ["long c = 1 + n % 5; for (long k = 0; k < c; k++) @[i * c + k] +=", f"@[{source} * c + k];"]
        yield Case(f"{element}, channels of {source}", element, HEADERS["rising"], with_arrays(parts), False)


def cases_of_scans() -> Iterator[Case]:
    """A divisor for each element, and modular arithmetic. The values of `a1` are residues of 16 or more."""
    works = ["@[i] = @[i] / (T)(a1[i] + 1);", "@[i] = a1[i] ? (T)(uint32_t)@[i] % a1[i] : 7;",
             "if (a0[i] > 50) @[i] = a1[i] / (T)(a0[i] - 50);", "total += (T)(uint16_t)@[2 * i] / (T)(a1[i] + 1);",
             "@[i] = (a1[i] + a1[i + 1]) % (T)(d + 12);", "@[i] = (uint64_t)a1[i] * a1[n - i] % (uint32_t)(d + 12);",
             "total = (total + (uint64_t)a1[i] * a1[O + p * i]) % (uint32_t)(d + 12);"]
    for element, work, direction in itertools.product(list(TYPES)[:4], works, HEADERS):
        parts = re.split(r"(?=@)", work)
        yield Case(f"{element}, scan, {work}, {direction}", element, HEADERS[direction], with_arrays(parts), False)


def cases_of_lost_members() -> Iterator[Case]:
    """A whole group of loads, of which GCC drops some once it has split the loop or unswitched it."""
    tests = ["i < p", "a0[i / 64] & 2"]
    results = ["@[i] = v;", "@[2 * i] = v, @[2 * i + 1] = v + 1;"]
    for element, (count, kept), place, test, result in itertools.product(
            TYPES, [(3, 2), (4, 2), (8, 1)], ["i", "(n - 1 - i)"], tests, results):
        names = [f"m{member}" for member in range(count)]
        loads = " ".join(f"T {name} = @[{count} * {place} + {member}];" for member, name in enumerate(names))
        choice = f"T v = ({test} ? {' + '.join(names)} : {' + '.join(names[-kept:])}) + a0[i] / (unsigned)d;"
        yield Case(f"{element}, {kept} of {count} members at {place}, {test}, {result}", element, HEADERS["rising"],
                   with_arrays([loads, choice, result]), False)


def spell_access(feature: str, number: int, rng: random.Random) -> str:
    parts = re.fullmatch(r"(masked )?(falling )?(.*) (load|store)", feature)
    if not parts:
        raise LookupError(f"the sweep has no case of '{feature}'")
    masked, falls, form, kind = parts.groups()
    lanes = rng.choice([2, 2, 3, 4, 4, 8])
    if falls and form in ("interleaved", "permuted"):
        form = "permuted" if form == "interleaved" else "interleaved"
    if kind == "load":
        text = f"v += {LOADS[form]};"
    else:
        places = [place.replace("J", str(lane)) for place in STORES[form] for lane in range(lanes if "J" in place else 1)]
        text = " ".join(f"@[{place}] = v + {lane};" for lane, place in enumerate(places))
    if kind == "load" and lanes > 2:
        text = text.replace("a0[i]", "O + (a0[i] - K * a0[i + 1])")
    text = text.replace("K", str(lanes)).replace("I", "(n - 1 - i)" if falls else "i")
    text = f"if (a1[i + {number}] > {rng.choice([2, 7, 13])}) {{ {text} }}" if masked else text
    # An invariant load stays in its loop only beside a store that may reach it.
    return text + " @[i] = v;" * (form == "invariant")


def case_of_features(listing: str, features: list[str], rng: random.Random) -> Case:
    features = sorted(features, key=lambda name: (not name.endswith(("load", "data")), name))
    parts = [OTHERS.get(name) or spell_access(name, number, rng) for number, name in enumerate(features)]
    if features[-1].endswith(("load", "data")):
        parts.append("@[i] = v;")
    element = rng.choice(list(TYPES))
    is_in_rows = any("invariant" in name for name in features) or rng.random() < 0.2
    start = "T v = @[i] + (T)(row / d);" if is_in_rows else "T v = @[i] + @[200 + i / 96];"
    return Case(f"{element}, {', '.join(features)}", element, ROWS * is_in_rows + HEADERS["rising"],
                with_arrays([start, *parts]), False, listing, frozenset(features))


def cases_of_listing(listing: str, features: list[str], rng: random.Random) -> Iterator[Case]:
    """Takes a pair that has not met yet, and the third feature that brings most others."""
    anchors = ANCHORS[listing]
    unmet = {frozenset(pair) for pair in itertools.combinations(features, 2)}
    for pair in itertools.combinations(features, 2):
        if frozenset(pair) not in unmet:
            continue
        chosen = set(pair).union(anchors)
        if len(chosen) < 4:
            chosen.add(max(features, key=lambda third: sum(frozenset((third, known)) in unmet for known in chosen)))
        unmet -= {frozenset(met) for met in itertools.combinations(chosen, 2)}
        yield case_of_features(listing, sorted(chosen), rng)


def all_cases(listings: dict[str, list[str]], seed: int) -> tuple[list[Case], list[Case]]:
    """The seed picks the element types and the lengths of groups for the cases of listings."""
    rng = random.Random(seed)
    listed = [case for name, features in listings.items() for case in cases_of_listing(name, features, rng)]
    return [*cases_of_groups(), *cases_of_fixed_masks(), *cases_of_inner_loops(),
            *cases_of_bits(), *cases_of_bitmaps(), *cases_of_scans(), *cases_of_lost_members()], listed


def function(case: Case, name: str, is_twin: bool) -> str:
    element, body = case.element, re.sub(r"\bT\b", case.element, case.body)
    if is_twin:
        while (inner := re.sub(r"a(\d)\[([^][]*)\]", r"a\1<touch(\1, \2)>", body)) != body:
            body = inner
        body = body.replace("<touch", "[touch").replace(")>", ")]")
    qualifier = "" if case.may_overlap else "restrict "
    arrays = ", ".join(f"{element if number else 'int'} *{qualifier}a{number}" for number in range(8))
    pragmas = "" if is_twin else "#pragma loopsplit\n" + "#pragma omp simd reduction(+ : total)\n" * case.regroups()
    return f"""uint64_t {name}({arrays}, long n, long d, long p) {{
  {element} total = 0, last = 0; {element if case.is_float() else "float"} real = 0;
  unsigned count = 0, other = 0, steps = 0, hits = 0;
{pragmas}  {case.header} {{ {body} }}
  uint64_t bits[3] = {{0}};
  __builtin_memcpy(bits, &total, sizeof total), __builtin_memcpy(bits + 1, &last, sizeof last);
  __builtin_memcpy(bits + 2, &real, sizeof real);
  return (((((bits[0] * 31 + bits[1]) * 31 + bits[2]) * 31 + count) * 31 + other) * 31 + steps) * 31 + hits;
}}
"""


def sources(cases: list[Case]) -> tuple[str, str]:
    """The kernels, named `k0` and so on, and the twins with the list of cases."""
    start = '#include "harness.h"\n'
    kernels = [function(case, f"k{number}", False) for number, case in enumerate(cases)]
    twins = [f"Kernel k{number};\n" + function(case, f"t{number}", True) for number, case in enumerate(cases)]
    rows = [f'{{"{case.name}", k{number}, (Kernel *)t{number}, {TYPES[case.element]}, {case.is_float():d}, '
            f'{case.regroups():d}, {case.may_overlap:d}, {case.reads("d"):d}, {case.reads("p"):d}}},\n'
            for number, case in enumerate(cases)]
    return start + "".join(kernels), start + "".join(twins) + f"const Case cases[] = {{\n{''.join(rows)}{{0}}}};\n"
