"""Random loops whose own stores make a divisor, a subscript, a pointer or a flag fit for use.

In every other call each of these holds a value that would trap until the store of the same iteration. So
whatever uses one too early, ahead of the test for overlap, ends the program.
"""
import random
from typing import NamedTuple

from shapes import KERNEL, SIZES, Shape, run_all, runner


class Cell(NamedTuple):
    type: str
    unfit: str
    fit: str
    uses: list[str]  # Statements that are defined only once `*p` is fit.
    tests: list[str]  # Statements that are defined for any value `before`.


CELLS = [
    Cell("int", "0", "(e + 2)", ["total += k / *p;", "total += i % *p;", "if (*p == 0) total += *none;",
                                 "if (*p != 0) continue; total += *none;", "total += 1000 / (*p + before);",
                                 "if (*p <= 0) __builtin_unreachable(); if (before > 0) total += k / before;"],
         ["total += before;", "if (before) total += k / before;"]),
    Cell("int", "-2000000000", "e", ["total += table[*p];", "total += table[table[*p] & 7];", "tally[*p] += 3;",
                                     "if (*p < 0) total += *none;"], ["total += before;"]),
    Cell("long *", "0", "(table + e)", ["total += **p;", "total += (*p)[i % 4];", "(*p)[16] += 1;", "total += i / **p;",
                                        "if (!*p) total += *none;"], ["total += !before;", "if (before) total += *before;"]),
]


def kernel(rng: random.Random, name: str, shape: Shape) -> list[str]:
    pick, cell = rng.choice, rng.choice(CELLS)
    body = [f"{name}_cell before = {pick(['*p', '*p', cell.fit])};", pick(["", pick(cell.tests)]),
            pick(["", "", "", "*p = reset;"]), f"stored[i * step] = {cell.fit};",
            *rng.sample([f"y[i] = {shape.subscript()};", pick(cell.uses), pick(["", pick(cell.uses)]),
                         pick(["", "", "if (y[i + 1] == 77) break;", "if (total == 77) return 1;"])], 4)]
    body = [statement for statement in body if statement]
    counted = shape.upward()
    loop = pick([shape.nest(counted, body), shape.loop("for (int i = 0; i < s->sizes->count; i++)", body),
                 [shape.pragma * ("rotate" not in shape.pragma), "for (int row = 0; row < s->sizes->rows; row++) {",
                  f"{name}_cell *p = rows[row ^ row >> 3];", counted + " {", *body, "}", "log[row] = 0;", "}"]])
    return [f"typedef {cell.type} {name}_cell;",
            f"{KERNEL} uint64_t {name}(long *y, {name}_cell *p, {name}_cell *stored, {name}_cell reset, int step, long *table,",
            f"    long *tally, const long *none, struct owner *s, {name}_cell **rows, struct bounds **log, {SIZES}) {{",
            "uint64_t total = 0;", *loop, "return total;", "}",
            *runner(rng, name, [
                f"static long y[256], table[32], tally[8]; static {name}_cell cell, stored[256], *rows[4];",
                "struct bounds sizes = {n, e}, *log[4]; struct owner s = {&sizes};",
                "for (int j = 0; j < 32; j++) table[j] = j + 1, rows[j % 4] = &cell;",
                f"cell = c % 2 ? {cell.unfit} : {cell.fit}, y[90] = c % 3 ? 0 : 77;",
                f"put({name}(y, &cell, c % 2 ? &cell : stored, cell, !(c % 2), table, tally, 0, &s, rows, log, n, d, e, k));",
                "put_bytes(y, sizeof y), put_bytes(table, sizeof table), put_bytes(tally, sizeof tally);"])]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns kernels and `void run_NAME(void)`, which calls them."""
    names = [f"{name}{number}" for number in range(4)]
    lines = ["struct bounds { int count, rows; };", "struct owner { struct bounds *sizes; };"]
    for each in names:
        lines += kernel(rng, each, Shape(rng, pragma))
    return [*lines, run_all(name, names)]
