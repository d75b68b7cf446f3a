"""Random rows whose columns follow from a division, and totals by group, by period or of all.

Some rows read the one before, or change what a table would hold. Floating-point data are small integers, so every
order of a sum gives the same bits.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, runner

SIZE = 2048
FOLDS = ["{0} += {1};", "{0} += {1};", "{0} -= {1};", "{0} = {1} > {0} ? {1} : {0};", "{0} = {1} < {0} ? {1} : {0};"]


def statement(rng: random.Random, shape: Shape, is_integer: bool, total_fold: str) -> str:
    pick = rng.choice
    place = pick(["row * n + i", "row * n + i", "row * 210 + i", "i", "row * (n / 2) + i"])
    column = pick([f"b[{shape.subscript()}]", f"b[{shape.subscript()}] * b[{shape.subscript()} + 1]", f"({shape.subscript()})",
                   f"b[{shape.subscript()} + row]", f"x[row + i * e / {shape.d}]", f"(i % 5 < e ? b[{shape.subscript()}] : 2)"])
    value = pick([f"x[{place}] + {column}", f"x[{place}] * {column}", f"(x[{place}] > 2 ? {column} : 1)"])
    fold = pick(FOLDS + ["{0} ^= {1};", "{0} |= {1};", "if ({1} > {0}) {0} = {1};", "if ({0} >= {1}) {0} = {1};"] * is_integer)
    own = f"{{{{ T v = {value}; {{}} }}}}"
    return pick([f"y[{place}] = {value};", f"y[{place}] += {value};", f"y[{place} + 210] = y[{place} + k] + {column};",
                 own.format(fold.format(f"sums[{shape.subscript()}]", "v")),
                 own.format(fold.format(f"sums[{shape.subscript()}]", "v")), own.format(total_fold.format("total", "v"))])


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    pick, shape = rng.choice, Shape(rng, pragma.replace("rotate", ""), (2, 3, 5, 6, 7, 9, 16))
    element = pick(["unsigned", "unsigned", "uint8_t", "uint16_t", "uint64_t", "float", "double"])
    is_integer, fold = element.startswith("u"), rng.randrange(len(FOLDS))
    body = [statement(rng, shape, is_integer, FOLDS[fold]) for _ in range(pick([1, 1, 2]))]
    is_simd = all("total" in line for line in body) and rng.random() < 0.7
    simd = f"#pragma omp simd reduction({'max' if fold == 3 else 'min' if fold == 4 else '+'} : total)" * is_simd
    rows = pick(["1", "e", "e", "2 * e"])
    restrict = pick(["", "restrict "])
    overlap = "0" if restrict or not is_integer else "c % 5"
    return [NOISE, f"#undef T\n#define T {element}",
            f"{KERNEL} T {name}(T *{restrict}y, T *{restrict}sums, const T *x, const T *b, {SIZES}) {{", "T total = 3;",
            shape.promise(), shape.pragma, f"for (int row = 0; row < {rows}; row++) {{", simd, shape.header() + " {", *body, "}",
            pick(["", "", "", "y[row] += total;", "sums[row] += 1;"]), "}", "return total;", "}",
            *runner(rng, name, [
                f"static T y[{SIZE}], sums[{SIZE}], x[{SIZE}], b[{SIZE}];",
                f"for (int j = 0; j < {SIZE}; j++)",
                "  y[j] = noise(j, c) % 7, sums[j] = noise(j, 1) % 9, x[j] = noise(c, j) % 5, b[j] = noise(j, j) % 4;",
                f"T total = {name}(y, {overlap} == 1 ? y + k : sums, {overlap} == 2 ? y + k % 2 : x,",
                f"  {overlap} == 3 ? y + 20 * k : {overlap} == 4 ? sums + k : b, n, d, e, k);",
                "put_bytes(&total, sizeof total), put_bytes(y, sizeof y), put_bytes(sums, 256 * sizeof *sums);"],
                (1, 2, 3, 3, 5, 6, 7, 8, 9, 16, 33)), "#undef T"]
