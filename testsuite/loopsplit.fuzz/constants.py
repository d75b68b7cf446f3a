"""Random weights that a version of the loop knows when it is compiled: zeros of either sign, and results of the math
library, which GCC would round otherwise.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, filled, run_all, runner

FUNCTIONS = ["tanh", "sinh", "cbrt", "tgamma", "erf", "log10", "expm1", "asinh", "tan", "j0", "cos"]


def kernel(rng: random.Random, name: str, pragma: str) -> list[str]:
    pick, shape = rng.choice, Shape(rng, pragma, (2, 3, 4, 5, 8))
    element, suffix = pick([("float", "f"), ("float", "f"), ("double", "")])
    step, place = f"({element}){rng.randrange(1, 60) / 100}", f"(int)({shape.subscript()})"
    call = f"__builtin_{pick(FUNCTIONS)}{suffix}({step} * ({pick([shape.remainder(), shape.d])} + 1))"
    zero = pick(["0.0f", "0.0f", "-0.0f"])
    weight = pick([call, call, f"__builtin_pow{suffix}({step} + {place}, {shape.d} + 0.5f)",
                   f"d > {pick([2, 16])} ? 1.0f / ({place} + 1) : {zero}", f"{place} == 0 ? {zero} : {step}"])
    body = [f"{element} w = {weight};", f"y[i] = x[i] * w{pick(['', f' * x[{shape.subscript()}]'])};"]
    return [f"{KERNEL} void {name}({element} *restrict y, const {element} *restrict x, {SIZES}) {{",
            *shape.nest(shape.header(), body), "}",
            *runner(rng, name, [filled(element, "x", "noise(c, j) % 3 + 1"), filled(element, "y", "0"),
                                f"{name}(y, x, n, d, e, k), put_bytes(y, sizeof y);"], (1, 2, 3, 4, 5, 8, 17))]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns kernels and `void run_NAME(void)`, which calls them."""
    parts = [f"{name}{number}" for number in range(4)]
    return [NOISE, *(line for part in parts for line in kernel(rng, part, pragma)), run_all(name, parts)]
