"""Random loops that change the rounding mode, beside inexact work that depends only on a quotient or remainder.

No work is invariant in the loop, since GCC itself would move that past `fesetround`.
"""
import random

from shapes import KERNEL, SIZES, Shape, filled, runner

HELPERS = f"""#include <fenv.h>
static const int modes[4] = {{FE_UPWARD, FE_DOWNWARD, FE_TONEAREST, FE_TOWARDZERO}};
{KERNEL} static void set_mode(unsigned which) {{ fesetround(modes[which & 3]); }}"""


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    pick, shape = rng.choice, Shape(rng, pragma)
    real = pick(["float", "double"])

    def work() -> str:
        at = shape.subscript()
        return pick([f"({real})({at} + 1) / {pick([3, 7, 10])}", f"({real})({at} + 1) * scale", f"scale / ({real})({at} + 3)",
                     f"({real})({at}) + scale", f"(float)((int)({at}) * 2 + 16777217)", f"(float)(({at}) + 0.1)",
                     f"x[{at}] * scale", f"x[i] + ({real})({at}) / 3", f"__builtin_rint(({at}) + 0.5)"])

    change = pick(["fesetround(i & 1 ? FE_DOWNWARD : FE_UPWARD);", "fesetround(modes[i & 3]);", "set_mode(i + k);",
                   f"set_mode({shape.subscript()});", f"if (i % {shape.d} == 1) set_mode(i / {shape.d});",
                   "if (i == 5 * k + 3) fesetround(FE_UPWARD);", "if (mem[i] & 64) set_mode(mem[i] >> 9);"])
    body = [f"y[i] = {work()};", change, pick(["", "", f"y[i + 256] = {work()};"])]
    rng.shuffle(body)
    return [HELPERS, f"{KERNEL} void {name}({real} *restrict y, const {real} *restrict x, {real} scale, {SIZES}) {{",
            *shape.nest(shape.header(), body), "}",
            *runner(rng, name, [filled(real, "x", "1.0 / (j + 3)"), filled(real, "y", "0"),
                                f"{name}(y, x, x[c], n, d, e, k), fesetround(FE_TONEAREST), put_bytes(y, sizeof y);"])]
