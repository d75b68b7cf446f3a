"""Random loops with borders: dividends that pass zero or wrap, reflections, clamps, tests against bounds, and exits.

Every place lies within REACH of the middle of its array. Some calls store into what the loop reads.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, run_all, runner

REACH = 4096


class Row:
    """Expressions in `i`, for a row that starts at `from`, between the bounds `lo` and `hi`."""

    def __init__(self, rng: random.Random, pragma: str) -> None:
        self.rng, self.shape = rng, Shape(rng, pragma)
        self.d = self.shape.d

    def position(self) -> str:
        return self.rng.choice(["(int)i", "((int)i + from)", "((int)i + from)", "((int)i - k)", "(from - (int)i)",
                                "(2 * (int)i + from)", "((int)i * e - k)", "((long)i + from)", "((int)i * step + from)"])

    def place(self, depth: int = 1) -> str:
        pick, d = self.rng.choice, self.d
        p = f"(int){self.place(depth - 1)}" if depth and self.rng.random() < 0.3 else self.position()
        return "(" + pick([
            f"{p} % {d}", f"{p} / {d}", f"({p} % {d} + {d}) % {d}", f"floor_mod({p}, {d})", f"floor_div({p}, {d})",
            f"abs({p}) % {d}", f"abs({p} % (2 * {d}) - {d})", f"mirrored({p}, {d})", f"wrapped({p}, {d})",
            f"clamped({p}, lo, hi) / {d}", f"clamped({p} / {d}, 0, e)", f"clamped({p} % {d}, 1, k)",
            f"(int)((unsigned){p} % {d})", f"(int)(((unsigned)i + ring) % {d})", f"(int)(((size_t)i + (size_t)from) % {d})",
            f"(int)((ring - (unsigned)i) / {d} % 64)", "(int)(((unsigned)i + ring) & mask)", f"(uint8_t)(i + ring) % {d}",
            f"(uint16_t)(i + ring) / {d} % 8", f"{p} < 0 ? -{p} / {d} : {p} % {d}"]) + ")"

    def test(self) -> str:
        pick, p, d = self.rng.choice, self.position(), self.d
        one = pick([f"{p} < lo", f"{p} >= hi", f"{p} >= lo && {p} < hi", f"(unsigned){p} < (unsigned)hi", f"{p} == lo",
                    f"{self.place(0)} < k", f"{self.place(0)} >= e", f"{p} % {d} == 0", f"{p} / {d} > lo", f"{p} <= 0",
                    f"{p} < lo || {p} > hi", f"{p} % {d} < lo || {p} % {d} > hi", f"bounds[{p} / {d} & 3] > {p} % {d}"])
        return one if self.rng.random() < 0.75 else f"({one}) {pick(['&&', '||'])} ({self.test()})"

    def statement(self) -> str:
        pick, place, test = self.rng.choice, self.place, self.test
        return pick([
            f"y[i] = x[{place()}];", f"y[i] += x[{place()}] + x[{place()}];", f"y[i] = {test()} ? 0 : x[{place()}];",
            f"y[i] = {test()} ? x[{place()}] : {test()} ? 7 : x[i];", f"if ({test()}) y[{place()}] += x[i];",
            f"if ({test()}) continue;", f"total += x[{place()}] * ({test()});", f"y[i] = (T){place()};",
            f"if ({test()}) y[kept++] = x[{place()}];", f"y[at] ^= x[i]; at = (at + 1) % {self.d};",
            f"y[i] = {' '.join(f'{self.position()} < bounds[{j}] ? x[{place(0)}] + {j} :' for j in range(4))} 9;"])

    def modes(self) -> str:
        """Cases around constant divisors, before a body that may be large."""
        cases = "e == 1 ? x[i / 8] >> i % 8 & 1 : e == 2 ? x[i / 4] >> i % 4 * 2 & 3 : e == 3 ? x[i * 3 / 2] : "
        steps = "".join(f"v = (v ^ v >> {1 + j % 7}) * {2 * j + 3}u; " for j in range(self.rng.choice([1, 25])))
        return f"{{ if (e > 4) abort(); unsigned v = {cases}x[{self.place()}]; {steps}y[i] = v; }}"

    def exit(self) -> str:
        pick = self.rng.choice
        why = pick([self.test(), self.test(), f"x[{self.place()}] % 64 == 0", "x[i] % 128 == 0",
                    f"x[i] == x[{self.place()} + 1]"])
        return f"if ({why}) {pick(['break;', 'return total + i;', '{ y[i] = 5; break; }'])}"


HELPERS = """static inline int clamped(int at, int lo, int hi) { return at < lo ? lo : at > hi ? hi : at; }
static inline int wrapped(int at, int size) { return at >= 0 ? at % size : (at % size ? size + at % size : 0); }
static inline int mirrored(int at, int size) { int m = wrapped(at, 2 * size); return m < size ? m : 2 * size - m - 1; }"""


def kernel(rng: random.Random, name: str, pragma: str) -> list[str]:
    pick, row = rng.choice, Row(rng, pragma)
    body = [row.modes()] if rng.random() < 0.1 else [row.statement() for _ in range(pick([1, 1, 2]))]
    if rng.random() < 0.35:
        body.insert(rng.randint(0, len(body)), row.exit())
    restrict = pick(["", "restrict "])
    return [f"#undef T\n#define T {pick(['unsigned', 'unsigned', 'uint8_t', 'uint16_t', 'uint64_t'])}",
            f"{KERNEL} uint64_t {name}(T *{restrict}y, const T *x, const int *bounds, int from, int lo, int hi, int step,",
            f"unsigned ring, unsigned mask, {SIZES}) {{", "uint64_t total = 0; int kept = 0, at = from;",
            *row.shape.nest(row.shape.header(), body), "return total + kept + at;", "}",
            *runner(rng, name, [
                f"static T y[2 * {REACH}], x[2 * {REACH}];",
                f"for (int j = -700; j < 900; j++) y[{REACH} + j] = j, x[{REACH} + j] = noise(c, j);",
                "int from = c % 4 ? (int)(noise(c, 1) % 90) - 60 : 0;",
                "int lo = noise(c, 2) % 40 - 8, hi = lo + noise(c, 3) % 150 - 9;",
                "int bounds[4] = {lo, hi, (int)(noise(c, 4) % 200), (int)(noise(c, 5) % 20)};",
                f"put({name}(y + {REACH}, ({int(not restrict)} && c % 5 == 1 ? y + k : x) + {REACH}, bounds, from, lo, hi,",
                "  c % 5 - 1, c % 3 ? 0u - noise(c, 6) % 150 : noise(c, 7) % 99, c % 7 ? 63 >> e : 10, n, d, e, k));",
                f"put_bytes(y + {REACH} - 700, 1600 * sizeof *y);"]), "#undef T"]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns kernels and `void run_NAME(void)`, which calls them."""
    parts = [f"{name}{number}" for number in range(3)]
    return [NOISE, HELPERS, *(line for part in parts for line in kernel(rng, part, pragma)), run_all(name, parts)]
