"""Random floating-point work under conditions, on tables where each value that the source skips would raise
an exception. The program prints the exceptions that each call raised.
"""
import random
from typing import NamedTuple

from shapes import KERNEL, NOISE, SIZES, Shape, filled, runner


class Hazard(NamedTuple):
    operand: str
    result: str
    work: str  # On the operand `s`.
    offenders: list[str]


def random_hazard(rng: random.Random) -> Hazard:
    real, huge = rng.choice([("float", "3e38f"), ("double", "1e308")])
    whole = rng.choice(["int", "int", "long", "unsigned", "short", "uint64_t"])
    return rng.choice([Hazard(real, whole, f"({whole})s", ["INFINITY", "NAN", huge, f"-{huge}"])] * 5 + [
        Hazard(real, "int", "(int)(s * 2) + 1", ["INFINITY", huge]), Hazard("double", "float", "(float)s", ["1e300"]),
        Hazard("float", "double", "(double)s", ['__builtin_nansf("")']), Hazard(real, real, "3 / s", ["0"]),
        Hazard(real, real, "y[i] / s", ["0"]), Hazard(real, real, "s * s", [huge]), Hazard(real, real, "s + s", [huge]),
        Hazard(real, real, "y[i] * s + 0.1f", [huge, "INFINITY"]),
        Hazard(real, real, "(s - 1e-40f) / (s * 3)", ["0", huge]), Hazard(real, real, "s * 0", ["INFINITY"]),
        Hazard(real, "int", "s < 9", ["NAN"]),
        Hazard(real, real, "sqrt(s)", ["-1"]), Hazard(real, "long", "lrint(s)", ["INFINITY", "NAN"])])


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    pick, shape = rng.choice, Shape(rng, pragma)
    (operand, result, work, offenders), at, header = random_hazard(rng), shape.subscript(), shape.header()
    condition = pick(["on[i]", "on[i]", "y[i] != 0", "y[i] != 0", f"on[i] && i % {shape.d} != 1", f"({at}) % 3 != 1",
                      "k > 1 && on[i]", f"i % {shape.d} > e", "i > 8 * k"])
    usable = condition
    if rng.random() < 0.3:
        at, usable = pick([at, "i"]), "on[i]"
        condition = pick(["s > 1 && s < 99", "!(s <= 1) && !(s >= 99) && s == s", "fabs(s - 50) < 49",
                          "on[i] && s >= 1.25f", "(s < 1 ? 0 : s > 99 ? 0 : s == s)"])
    guarded = pick([f"if ({condition}) y[i] = {work};"] * 3 + [
        f"y[i] = {condition} ? {work} : 1;", f"if ({condition}) y[i] = {work}; else y[i] = 2;",
        f"if (!({condition})) continue; y[i] = {work};", f"if ({condition}) last = {work};"])
    divides = f"total += on[{shape.subscript()}];"
    body = [f"{operand} s = level[{at}];", divides if at == "i" else pick(["", "", divides]), guarded]
    restrict = pick(["restrict ", "restrict ", ""])
    # An outer loop would test a `y` that the first row has changed.
    loop = shape.loop(header, body) if "y[i]" in condition else shape.nest(header, body)
    return ["#include <fenv.h>", "#include <math.h>", NOISE,
            f"{KERNEL} unsigned {name}({result} *{restrict}y, const {operand} *{restrict}level, const int *on, {SIZES}) {{",
            f"unsigned total = 0; {result} last = 0;", *loop, "y[n] = last;", "return total;", "}",
            *runner(rng, name, [
                filled(operand, "level", pick(offenders)), filled("int", "on", "0"), filled(result, "y", "0"),
                f"{header} y[i] = on[i] = noise(c, {at}) % 3 && noise(c, i) % 8;",
                f"{header} if ({usable}) level[{at}] = 1.25 + noise({at}, c) % 50;",
                f"feclearexcept(FE_ALL_EXCEPT), put({name}(y, level, on, n, d, e, k));",
                'printf("%x ", fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)), put_bytes(y, sizeof y);'])]
