"""Random loops that reach one location under two alias types or two alignments.

The programs are C only: they rely on a store changing the effective type of allocated memory.
"""
import random

from shapes import CELLS, KERNEL, NOISE, SIZES, Shape, filled, run_all, runner

TYPE_PAIRS = [("long", "long long"), ("long", "long long"), ("unsigned", "float"), ("uint64_t", "double"),
              ("long long", "double"), ("int", "long"), ("short", "int")]


def location(shape: Shape) -> str:
    """Mostly one that stays the same through a group, and so may be kept in a register."""
    return f"i / {shape.d}" if shape.rng.random() < 0.6 else shape.subscript()


def retyped_cells(shape: Shape, name: str) -> list[str]:
    """`*seen` is a cell of the loop only in calls where every iteration leaves its cell with that type."""
    pick = shape.rng.choice
    one, other = shape.rng.sample(pick(TYPE_PAIRS), 2)
    store_one, store_other = f"*({one} *)cell = x[i] + 5;", f"*({other} *)cell = 2 * x[i];"
    stores = pick([[store_one, f"if (x[i] > 0) {store_other}"]] * 3 + [
        [f"if (x[i] > 0) {store_other} else {store_one}"],
        [store_one, f"if (x[i] > 0) {{ total += (uint64_t)*({one} *)cell; {store_other} }}"],
        [store_one, f"if (x[i] > 0) {{ {other} v = x[i]; __builtin_memcpy(cell, &v, sizeof v); {store_other} }}"]])
    peek = pick([""] * 6 + ["{ uint16_t v; __builtin_memcpy(&v, cell, 2); total += v; }", "total += *(unsigned char *)cell;"])
    last, uniform = pick([(other, "1 + noise(c, j) % 99")] * 3 + [(one, "0")])
    return [f"{KERNEL} uint64_t {name}(void *cells, {last} *seen, const int *restrict x, {SIZES}) {{",
            "uint64_t total = 0; *seen = 1;", shape.promise(),
            *shape.nest(shape.header(), [f"void *cell = (char *)cells + 8 * (long)({location(shape)});", *stores, peek]),
            "return total * 1000 + (uint64_t)*seen;", "}",
            *runner(shape.rng, name, [
                f"char *cells = calloc({CELLS}, 8); int mixed = c % 3 == 0;",
                filled("int", "x", f"mixed ? noise(c, j) % 3 : {uniform}"),
                f"put({name}(cells, ({last} *)(cells + 8 * (mixed ? {CELLS - 1} : c & 1)), x, n, d, e, k));",
                f"put_bytes(cells, 8 * {CELLS}), free(cells);"])]


def overwritten_size(shape: Shape, name: str) -> list[str]:
    """Stores of another type reach `*size`: in the last iteration if it is read by its type, else in any."""
    pick = shape.rng.choice
    word, stored = pick([("int", "float"), ("int", "float"), ("long", "double"), ("long", "long long")])
    size = pick([word, f"unsigned {word}"])
    result = f"unsigned {word}"  # Its stores may change `*size`, so GCC must reload that.
    typed = shape.rng.random() < 0.75
    read = f"{size} by = *size;" if typed else f"{size} by; __builtin_memcpy(&by, size, sizeof by);"
    use = pick(["i / by", "i / by", "i % by", "x[i / by]", "x[i % by]", f"by + x[{shape.subscript()}]"])
    peek = pick([f"{{ {size} now; __builtin_memcpy(&now, size, sizeof now); y[i] += now; }}"] * 2
                + ["y[i] += ((unsigned char *)size)[0] + ((unsigned char *)size)[sizeof *size - 1];"])
    store = f"z[i] = {pick(['2', 'i + 3', '1 + (x[i] & 7)'])};"
    reached = "n - 1" if typed else "noise(c, 0) % n"
    return [f"{KERNEL} void {name}({result} *y, {stored} *z, {size} *size, const unsigned *x, {SIZES}) {{",
            *shape.loop(shape.upward(), [read, f"y[i] = {use};", store, peek]), "}",
            *runner(shape.rng, name, [
                f"void *cells = calloc({CELLS}, 8);", filled(result, "y", "j"),
                f"{size} *size = ({size} *)cells + (n && c % 4 ? {reached} : n + k); *size = d;",
                f"{name}(y, cells, size, mem, n, d, e, k);",
                f"put_bytes(y, sizeof y), put_bytes(cells, 8 * {CELLS}), free(cells);"])]


def two_alignments(shape: Shape, name: str) -> list[str]:
    """The aligned type is used only in calls where the address is aligned."""
    pick = shape.rng.choice
    element, width = pick(["float", "float", "double", "unsigned", "uint16_t"]), pick([16, 16, 32])
    attributes = f"vector_size({width}){pick(['', ', may_alias'])}"
    load = pick(["vector old = aligned ? *(vector *)p : *(loose *)p;"] * 2 + [
        "vector old; if (!aligned) old = *(loose *)p; else old = *(vector *)p;",
        "vector old; if (aligned) old = *(vector *)p; else __builtin_memcpy(&old, p, sizeof old);"])
    store = pick(["*(loose *)p = old + x[i];"] * 3 + [
        "if (aligned) *(vector *)p = old + x[i]; else *(loose *)p = old - x[i];", "x[i] += old;",
        "*(loose *)p = old + x[i]; if (aligned && (i & 1)) *(vector *)p = old;"])
    return [f"typedef {element} vector __attribute__(({attributes}));",
            f"typedef {element} loose __attribute__(({attributes}, aligned(sizeof({element}))));",
            f"enum {{ LANES = sizeof(vector) / sizeof({element}) }};",
            f"{KERNEL} void {name}({element} *sums, vector *{pick(['', 'restrict '])}x, int aligned, {SIZES}) {{",
            *shape.nest(shape.header(), [f"{element} *p = sums + LANES * ({location(shape)});", load, store]), "}",
            *runner(shape.rng, name, [
                f"static {element} sums[{CELLS} * LANES] __attribute__((aligned(32))); static vector x[{CELLS}];",
                f"for (int j = 0; j < {CELLS} * LANES; j++) sums[j] = j % 13, x[j / LANES][j % LANES] = j % 7;",
                f"{name}(sums + c % 3, x, c % 3 % LANES == 0, n, d, e, k);",
                "put_bytes(sums, sizeof sums), put_bytes(x, sizeof x);"])]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel of each variant and `void run_NAME(void)`, which calls them."""
    variants = {f"{name}_{variant.__name__}": variant for variant in (retyped_cells, overwritten_size, two_alignments)}
    kernels = [line for part, variant in variants.items() for line in variant(Shape(rng, pragma), part)]
    return ["#include <stdlib.h>", NOISE, *kernels, run_all(name, list(variants))]
