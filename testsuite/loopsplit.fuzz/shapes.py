"""The loops, subscripts and calls that the narrower generators share.

A kernel takes SIZES: a count n <= 200, divisors 1 <= d <= 64 and 1 <= e <= 4, and an offset 0 <= k <= 9.
For these, `i` and every subscript lie in 0 to CELLS / 2.
"""
import random
from collections.abc import Sequence

CELLS, CALLS = 512, 40
SIZES = "int n, int d, int e, int k"
DIVISORS = (1, 2, 3, 4, 5, 7, 8, 12, 16, 16, 17, 32, 64)
KERNEL = "__attribute__((noipa))"
HARNESS = '__attribute__((noipa, optimize("O0"))) static'
NOISE = f"{HARNESS} unsigned noise(unsigned a, unsigned b) {{ return (a * 40503u + b + 1) * (b + 77) * 2654435761u >> 16; }}"


class Shape:
    """An index type and a divisor, and loops over `i` that use them."""

    def __init__(self, rng: random.Random, pragma: str, divisors: Sequence[int] = DIVISORS) -> None:
        self.rng, self.pragma = rng, pragma
        self.plain = rng.random() < 0.45  # The commonest forms only, which need the fewest guards.
        self.index = self.vary("int", ["int", "unsigned", "long", "size_t"])
        self.d = self.vary("d", ["d", str(rng.choice(divisors))])

    def vary(self, usual: str, others: list[str]) -> str:
        return usual if self.plain else self.rng.choice([usual, *others])

    def quotient(self) -> str:
        return self.vary(f"i / {self.d}", [f"(i + k) / {self.d}", f"i / {self.d} % e", f"i / ({self.d} * e)"])

    def remainder(self) -> str:
        return self.vary(f"i % {self.d}", [f"(i + k) % {self.d}", f"i % {self.d} / e"])

    def subscript(self) -> str:
        return self.rng.choice([self.quotient, self.quotient, self.remainder])()

    def upward(self, step: int = 1, start: str = "0") -> str:
        return f"for ({self.index} i = {start}; i < ({self.index})n; i += {step})"

    def header(self) -> str:
        return self.vary(self.upward(), [self.upward(), self.upward(2), self.upward(1, "k"), "for (int i = n - 1; i >= 0; i--)"])

    def promise(self) -> str:
        """Often shows that the divisor is positive, so that no guard keeps a copy of the original loop."""
        return "if (d <= 0) return 0;" * (self.plain or self.rng.random() < 0.5)

    def loop(self, header: str, body: list[str], clause: str = "") -> list[str]:
        """The annotated loop. Each item of `body` is a whole statement, so a cut may stand between any two."""
        if "rotate" in self.pragma:
            at = self.rng.randint(1, len(body))
            body = [*body[:at], "#pragma loopsplit cut", *body[at:]]
        return [f"{self.pragma} {clause}" if self.pragma else "", header + " {", *body, "}"]

    def nest(self, header: str, body: list[str]) -> list[str]:
        """The loop, at times repeated by an outer one that may take its pragma."""
        loop, outer = self.loop(header, body), "for (int row = 0; row < e; row++) {"
        if self.plain or self.rng.random() < 0.6:
            return loop
        if "rotate" in self.pragma or self.rng.random() < 0.5:
            return [outer, *loop, "}"]
        return [loop[0], outer, *loop[1:], "}"]


def runner(rng: random.Random, name: str, body: list[str], divisors: Sequence[int] = DIVISORS) -> list[str]:
    """Returns `void run_NAME(void)`, which runs `body` with the sizes of each call, and its number `c`."""
    pick = rng.choice
    calls = [(pick([0, 1, 11, 12, 13, 32, 33, 64, 64, 128, 200, *rng.sample(range(200), 5)]), pick(divisors),
              rng.randint(1, 4), pick([0, 0, 1, 2, 5, 9])) for _ in range(CALLS)]
    table = ", ".join(f"{{{n}, {d}, {e}, {k}}}" for n, d, e, k in calls)
    return [f"{HARNESS} void run_{name}(void) {{", f"static const int calls[][4] = {{{table}}};",
            f"for (int c = 0; c < {CALLS}; c++) {{",
            "int n = calls[c][0], d = calls[c][1], e = calls[c][2], k = calls[c][3];", *body, "}", "}"]


def run_all(name: str, parts: list[str]) -> str:
    """Returns `void run_NAME(void)`, for a program of several kernels."""
    return f"static void run_{name}(void) {{ {' '.join(f'run_{part}();' for part in parts)} }}"


def filled(element: str, array: str, value: str) -> str:
    """Declares an array of CELLS, and sets each element `j` to `value`."""
    return f"static {element} {array}[{CELLS}]; for (int j = 0; j < {CELLS}; j++) {array}[j] = ({element})({value});"
