"""Random sums of products, under GCC's default of fusing them. The bits must be plain GCC's at the same level.

Products are shared, negated, made under a test or beside one, invariant in a group or in the loop, and summed up.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, filled, run_all, runner


class Formula:
    def __init__(self, rng: random.Random, shape: Shape) -> None:
        self.rng, self.shape = rng, shape
        self.names: list[str] = []

    def test(self) -> str:
        return self.rng.choice(["x[i] > 0", "x[i] > 0", f"a[{self.shape.subscript()}] > 0", "e > 2", "i > k", "k"])

    def operand(self) -> str:
        at = self.shape.subscript
        return self.rng.choice(["x[i]", "x[i]", "x[i + 1]", f"a[{at()}]", f"a[{at()}]", f"b[{at()}]", "s", "b[0]", "0.3f",
                                f"(T)(int)({at()})", *self.names, *self.names])

    def value(self, depth: int) -> str:
        if not depth:
            return self.operand()
        left, right = (self.value(self.rng.randrange(depth)) for _ in range(2))
        product = f"{self.operand()} * {left}"
        return self.rng.choice([f"({product} + {right})", f"({right} + {product})", f"({product} - {right})",
                                f"({right} - {product})",
                                f"(-({product}) - {right})", f"({product})", f"({left} + {right})"] * 3
                               + [f"({self.test()} ? {left} : {right})", f"({product} + ({self.test()} ? {right} : s))"])

    def statements(self) -> list[str]:
        pick, lines = self.rng.choice, []
        for name in "uv"[:pick([0, 1, 1, 2])]:
            lines.append(f"T {name} = {self.value(pick([1, 2]))};" +
                         pick([""] * 5 + [f" if ({self.test()}) {name} += {self.operand()};"]))
            self.names.append(name)
        for _ in range(pick([1, 1, 2])):
            value, other = self.value(pick([1, 2, 2])), self.value(1)
            lines.append(pick([f"y[i] = {value};"] * 4 + [
                f"y[i] += {value};", f"total += {self.operand()} * {value};",
                f"z[{self.shape.subscript()}] += {self.operand()} * {value};",
                f"z[0] += {self.operand()} * {value};", f"if ({self.test()}) y[i] = {value}; else z[i] = {other};",
                f"z[2 * i] = {value}, z[2 * i + 1] = {other};", f"y[i] = total = total * 0.4f + {value};",
                f"y[i] = {self.operand()} * {other}; if ({self.test()}) y[i] += {value};",
                f"y[i] = {self.operand()} * {other}; for (int j = 0; j < {pick(['e', 'k % 2 + 1'])}; j++) y[i] -= b[j];",
                f"y[i + 1] = y[i] + {self.operand()} * {self.operand()};",
                f"for (int j = 0; j < {pick(['e', '4', '40'])}; j++) z[i + j] += {pick(['x[j] * ', ''])}{self.operand()};"]))
        return lines


def kernel(rng: random.Random, name: str, pragma: str) -> list[str]:
    shape = Shape(rng, pragma)
    pointer = f"T *{rng.choice(['restrict ', 'restrict ', ''])}"
    return [f"#define T {rng.choice(['float', 'float', 'double'])}",
            f"{KERNEL} T {name}({pointer}y, {pointer}z, const {pointer}x, const {pointer}a, const {pointer}b, T s, {SIZES}) {{",
            "T total = 0;", *shape.nest(shape.header(), Formula(rng, shape).statements()), "return total; }",
            *runner(rng, name, [*(filled("T", array, f"noise(c + {turn}, j) / 32771.0 - 1")
                                  for turn, array in enumerate("yzxab")),
                                f"T total = {name}(y, z, x, a, b, 1.7f, n, d, e, k);",
                                "put_bytes(&total, sizeof total), put_bytes(y, sizeof y), put_bytes(z, sizeof z);"]), "#undef T"]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns kernels and `void run_NAME(void)`, which calls them."""
    parts = [f"{name}{number}" for number in range(3)]
    return [NOISE, *(line for part in parts for line in kernel(rng, part, pragma)), run_all(name, parts)]
