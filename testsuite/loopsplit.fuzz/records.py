"""Random walks over records, whose fields have gaps, a pitch or a reversed order, with sums in order.

Each kernel has a twin that finds the first and the last element that it touches. The array is then just that large,
and lies against a guard page at its end, and then at its start.
"""
import random
import re

from shapes import HARNESS, KERNEL, NOISE, SIZES, Shape, run_all, runner

TRACKING = f"""static long lowest, highest;
{HARNESS} long touch(long at) {{ if (at < lowest) lowest = at; if (at > highest) highest = at; return at; }}"""


def field(rng: random.Random, shape: Shape, size: int) -> str:
    pick, d = rng.choice, shape.d
    record = pick([shape.quotient(), shape.quotient(), "i", shape.remainder(), f"(n - 1 - i) / {d}"])
    return pick([f"t[({record}) * {size} + {rng.randrange(size)}]"] * 3 + [
        f"t[({record}) * (k + 2) + {rng.randrange(2)}]", f"t[i / {d} * {d} + ({d} - 1 - i % {d})]",
        f"t[i / {d} * {d} + i % {d} / 2]"])


def kernel(rng: random.Random, name: str, pragma: str) -> list[str]:
    pick, shape = rng.choice, Shape(rng, pragma, (2, 2, 3, 4, 4, 6, 8))
    element, size = pick(["float", "float", "double", "uint8_t", "uint16_t", "unsigned", "uint64_t"]), pick([1, 2, 2, 3, 4, 6, 8])
    value = pick([" + ", " * "]).join([field(rng, shape, size) for _ in range(pick([1, 1, 2, 3]))] + ["x[i]"] * pick([0, 1]))
    uses = ["y[i] = v;", "y[i] = v;", "y[i] += v;", "total += v * v;", "total += v;", "y[2 * i + 1] = v;",
            "if (x[i] > 3) y[i] = v;",
            f"y[i / {shape.d} * {shape.d} + ({shape.d} - 1 - i % {shape.d})] = v;", "y[2 * i] = v, y[2 * i + 1] = total = x[i];"]
    header = pick([shape.header(), shape.header(), "for (long i = n - 1; i >= 0; i--)",
                   "for (short i = k; i < (unsigned)n; i++)"])
    body = [f"T v = {value};", *rng.sample(uses, pick([1, 1, 1, 2]))]
    signature = f"(T *restrict y, const T *restrict x, const T *restrict t, {SIZES}) {{ T total = 0;"
    twin = re.sub(r"\bt\[([^]]*)\]", r"t[touch(\1)]", " ".join(body))
    return [f"#define T {element}", f"{KERNEL} T {name}{signature}", *shape.nest(header, body), "return total; }",
            f"{HARNESS} T twin_{name}{signature} {header} {{ {twin} }} return total; }}",
            *runner(rng, name, [
                "static T y[512], x[512], data[4096], *page; if (!page) page = (T *)fenced(65536);",
                "for (int j = 0; j < 4096; j++) data[j] = (T)(noise(j, c) % 999 / 70.0), x[j % 512] = noise(c, j) % 7;",
                f"lowest = 4096, highest = -1, twin_{name}(y, x, data, n, d, e, k);",
                "for (int end = 0; end < 2; end++) {", "T *t = end ? page + 65536 / sizeof(T) - highest - 1 : page - lowest;",
                "for (long j = lowest; j <= highest; j++) t[j] = data[j];",
                f"T total = {name}(y, x, t, n, d, e, k); put_bytes(&total, sizeof total), put_bytes(y, sizeof y);", "}"],
                (1, 2, 2, 3, 4, 4, 5, 8, 16)), "#undef T"]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns kernels and `void run_NAME(void)`, which calls them."""
    parts = [f"{name}{number}" for number in range(4)]
    return [NOISE, TRACKING, *(line for part in parts for line in kernel(rng, part, pragma)), run_all(name, parts)]
