"""Random nests that stress control flow: jumps out of several loops, switches, calls and exceptions, with
values, pointers and aggregates that live across them.

Arithmetic is unsigned, subscripts are masked and jumps go forward, so every program is defined and ends.
"""
import random

VARIABLES = ["u", "v", "w"]
HELPERS = """typedef struct { unsigned short low, high; } Pair;
__attribute__((noipa)) static void observe(unsigned value) { put(value); }
#ifdef __cplusplus
#define TRY try
#define CATCH catch (unsigned)
__attribute__((noipa)) static unsigned risky(unsigned value) { if (value % 7 == 0) throw value; return value / 3; }
#else
#define TRY if (1)
#define CATCH else
#define risky(value) (value) / 3
#endif"""


class Kernel:
    def __init__(self, rng: random.Random, pragma: str) -> None:
        self.rng, self.pragma = rng, pragma.replace("rotate", "")
        self.indices: list[str] = []  # Of the loops around the statement in hand.
        self.labels: list[str] = []  # Those that are still to come.
        self.names = 0

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def value(self, depth: int = 2) -> str:
        pick = self.rng.choice
        index = pick(self.indices[-1:] * 2 + self.indices or ["u"])
        leaf = pick([*VARIABLES, index, index, pick(["i0", "i1", "i2"]), "pair.low", str(self.rng.randrange(9)), "*p",
                     f"{index} / d", f"{index} % d", f"x[{index} / d]", f"x[{index}]"] if self.indices else VARIABLES)
        if not depth or self.rng.random() < 0.4:
            return f"(unsigned)({leaf})"
        a, b = self.value(depth - 1), self.value(depth - 1)
        return pick([f"({a} {pick('+-*^')} {b})", f"({a} + {b})", f"x[{a} & 63]", f"local[{a} & 7]", f"({a} % d)",
                     f"({a} < {b} ? {a} : v)", f"(unsigned)(unsigned char){a}", f"o[{a} & 63]"])

    def condition(self) -> str:
        value = self.value
        return self.rng.choice([f"{value(1)} % 5 == 1", f"{value(1)} < {value(1)}", "n & 1", f"{value(0)} == d"])

    def loop(self, annotate: bool) -> str:
        pick, i = self.rng.choice, f"i{len(self.indices)}"
        start, end = pick(["0", "0", "1", "u & 3"]), pick(["n", "n", "d", "13", "(n & 7)", *self.indices])
        self.indices.append(i)
        body = self.block()
        self.indices.pop()
        return f"{i} = {start};\n{self.pragma * annotate}\n" + pick([
            f"for (; {i} < {end}; {i}++) {body}", f"for (; {i} < {end}; {i} += 2) {body}",
            f"do {body} while (++{i} < {end});", f"while ({i}++ < {end}) {body}"])

    def statement(self, depth: int) -> str:
        pick, value = self.rng.choice, self.value
        kind = pick(["plain"] * 5 + ["jump"] * 2 + ["loop"] * 3 * (len(self.indices) < 3) + ["if", "switch", "try"] * depth)
        if kind == "loop":
            return self.loop(self.rng.random() < 0.2)
        if kind == "jump":
            jumps = ["break", "continue", f"return {value()}", *(f"goto {label}" for label in self.labels * 2)]
            return f"if ({self.condition()}) {pick(jumps)};"
        if kind == "if":
            return f"if ({self.condition()}) {{ {self.statement(0)} }} else {{ {self.statement(0)} }}"
        if kind == "switch":
            arms = (f"case {k}: {{ {self.statement(0)} }} {pick(['break;', ''])}" for k in range(pick([2, 5])))
            return f"switch ({value(1)} & 7) {{ {' '.join(arms)} }}"
        if kind == "try":
            return f"TRY {{ u = risky({value(1)}); {self.statement(0)} }} CATCH {{ {self.statement(0)} }}"
        return pick([f"{pick(VARIABLES)} {pick(['=', '+=', '^='])} {value()};"] * 5 + [
            f"o[{self.indices[-1]}] = {value()};", f"o[{value(1)} & 63] += {value()};", f"local[{value(1)} & 7] = {value()};",
            f"p = {self.condition()} ? local + 1 : o + ({value(0)} & 31);", f"*p += {value(1)};", f"observe({value()});",
            f"pairs[{value(0)} & 3] = pair; pair.high++;", f"pair = pairs[{value(0)} & 3]; pair.low += {value(0)};"])

    def block(self) -> str:
        self.labels.append(self.fresh("label"))
        first = [self.statement(1) for _ in range(self.rng.randint(1, 3))]
        label = self.labels.pop()
        skipped = self.rng.choice(["", "continue;"])
        return "{\n" + "\n".join([*first, skipped, f"{label}:;", self.statement(0)]) + "\n}"


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    kernel = Kernel(rng, pragma)
    return [HELPERS, f"__attribute__((noipa)) unsigned {name}(unsigned *o, const unsigned *x, unsigned n, unsigned d) {{",
            "  unsigned u = 1, v = n, w = d, local[8] = {1, 2, 3}, *p = local; Pair pair = {5, 6}, pairs[4] = {{7, 8}};",
            f"  {rng.choice(['unsigned', 'size_t', 'unsigned char'])} i0 = 0, i1 = 0, i2 = 0;",
            *(kernel.loop(True) for _ in range(rng.choice([1, 1, 2]))),
            "  return u + 3 * v + 5 * w + *p + local[u & 7] + pair.high + pairs[v & 3].low + (unsigned)(i0 + 7 * i1);", "}",
            f"static void run_{name}(void) {{", "  for (unsigned c = 0; c < 60; c++)",
            f"    put({name}(mem + 300, mem + (c % 4 ? 600 : 290 + c % 19), c * 7 % 26, 1 + c * 5 % 17)), flush();", "}"]
