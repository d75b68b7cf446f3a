"""Random rotations of pairs, `a*c - b*s` beside `a*s + b*c`, which tempt the vectorizer to fuse in spite of
-ffp-contract=off. The inputs are inexact, so a fused product shows in the last bit.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, filled, runner

ROTATIONS = [("a * c - b * s", "a * s + b * c")] * 3 + [
    ("a * c + b * s", "b * c - a * s"), ("c * a - s * b", "c * b + s * a"),
    ("a * c - s", "b * c + s"), ("a * c + b", "b * s - a")]
DIVISORS = (2, 3, 4, 6, 8, 16, 16, 17, 32, 64)


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    pick, shape = rng.choice, Shape(rng, pragma, DIVISORS)
    element = pick(["float"] * 7 + ["double"])  # GCC 12 fuses pairs of doubles even without the plugin.
    step, out = pick([1, 2]), pick(["v", "v", "out"])
    pair, at = "i" if step == 2 else "2 * i", pick([shape.remainder, shape.remainder, shape.quotient])()
    angle = pick([at, f"2 * ({at})"]) if step == 2 else f"2 * ({at})"
    cosine, sine = pick([(angle, f"{angle} + 1")] * 3 + [(at, f"{at} + 256")])
    results = [f"{out}[{pair} + {j}] = {value};" for j, value in enumerate(pick(ROTATIONS))]
    body = [f"{element} c = turn[{cosine}], s = turn[{sine}], a = v[{pair}], b = v[{pair} + 1];", *rng.sample(results, 2)]
    pointer = f"{element} *{pick(['restrict ', 'restrict ', ''])}"
    return [NOISE, f"{KERNEL} void {name}({pointer}out, {pointer}v, const {pointer}turn, {SIZES}) {{",
            *shape.nest(shape.upward(step), body), "}",
            *runner(rng, name, [filled(element, "v", "noise(c, j) / 7001.0 - 4"), filled(element, "out", "0"),
                                filled(element, "turn", "noise(j, c) / 32771.0 - 1"),
                                f"{name}(out, v, turn, n, d, e, k), put_bytes(v, sizeof v), put_bytes(out, sizeof out);"],
                    DIVISORS)]
