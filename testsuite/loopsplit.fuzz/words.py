"""Random updates of words in a byte buffer, at places that may lie closer than a word, in one row or several."""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, filled, run_all, runner


def kernel(rng: random.Random, name: str, pragma: str) -> list[str]:
    pick, shape = rng.choice, Shape(rng, pragma, (1, 1, 2, 3, 5, 8))
    word = pick(["uint16_t", "uint32_t", "uint32_t", "uint64_t"])
    place = f"b + ({shape.subscript()}) * {pick([1, 1, 1, 2, 4, 8])} + {pick(['0', '0', '1', 'k', 'row'])}"
    update = pick(["w += v", "w += v", "w -= v", "w ^= v", "w = w > v ? w : v", "w = v"])
    body = [f"{word} w, v = x[{pick(['row * n + i', 'i'])}]; __builtin_memcpy(&w, {place}, sizeof w);",
            f"{update}; __builtin_memcpy({place}, &w, sizeof w);"]
    loop, rows = shape.loop(shape.header(), body), f"for (int row = 0; row < {pick(['1', 'e', 'e', '4'])}; row++)"
    nest = [rows + " {", *loop, "}"] if "rotate" in pragma or rng.random() < 0.3 else [loop[0], rows, *loop[1:]]
    return [f"{KERNEL} void {name}(unsigned char *restrict b, const {word} *restrict x, {SIZES}) {{", *nest, "}",
            *runner(rng, name, [filled(word, "x", "noise(j, c) * 0x9e3779b97f4a7c15u").replace("512", "1024"),
                                "static unsigned char b[2048];", f"{name}(b, x, n, d, e, k), put_bytes(b, sizeof b);"],
                    (1, 1, 2, 3, 5, 8, 17))]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns kernels and `void run_NAME(void)`, which calls them."""
    parts = [f"{name}{number}" for number in range(4)]
    return [NOISE, *(line for part in parts for line in kernel(rng, part, pragma)), run_all(name, parts)]
