"""Random in-place updates at constant distances with short periods, such as `a[i + 4] = a[i] + b[i % d]`.

Values grow by a bounded amount per statement, so signed and floating-point elements do not overflow.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, filled, run_all, runner

PERIODS = (1, 2, 3, 3, 4, 5, 6, 7, 8)
DISTANCES = [*range(-9, 13), *range(2, 11), 4, 4, 5, 5]
MARGIN = 16
ELEMENTS = ["unsigned", "unsigned", "int", "float", "double", "uint8_t", "uint16_t", "uint64_t"]


def safe_length(stores: list[int], loads: list[int], step: int) -> int:
    """The fewest iterations between two accesses to one element, one of them a store; 16 at most."""
    gaps = (abs(store - other) for store in stores for other in stores + loads)
    return min([16, *(gap // step for gap in gaps if gap and gap % step == 0)])


def kernel(rng: random.Random, name: str, pragma: str) -> list[str]:
    pick, simd = rng.choice, rng.random() < 0.3
    shape = Shape(rng, pragma.replace("rotate", "") if simd else pragma, PERIODS)
    element, step, count = pick(ELEMENTS), pick([1, 1, 1, 1, 2]), pick([1, 1, 1, 1, 2, 3])
    stores = [pick(DISTANCES) for _ in range(count)]
    loads = [pick([0, 0, 0, 0, 1, pick(DISTANCES)]) for _ in range(count)]

    def cell(offset: int) -> str:
        return f"a[{'(long)' * (offset < 0 and shape.index != 'int')}i + {offset}]"

    def update(store: int, load: int) -> str:
        term = pick([f"b[i % {shape.d}]"] * 6 + [f"b[{shape.subscript()}]", f"({element})({shape.remainder()})"])
        value = pick([f"{cell(load)} + {term}"] * 3 + [f"{term} - {cell(load)}", f"({cell(load)} + {cell(store)}) / 2 + {term}"])
        return f"{cell(store)} = {value};"

    header = pick([shape.upward(step)] * 8 + [shape.upward(step, "k"), f"for (int i = n - 1; i >= 0; i -= {step})"])
    body = [update(store, load) for store, load in zip(stores, loads)]
    if simd:
        limit = safe_length(stores, loads, step)
        loop = shape.loop(f"#pragma omp simd safelen({pick([limit, limit, rng.randint(1, limit)])})\n{header}", body)
    else:
        loop = shape.nest(header, body)
    return [f"{KERNEL} void {name}({element} *{pick(['', 'restrict '])}a, const {element} *b, {SIZES}) {{", *loop, "}",
            *runner(rng, name, [filled(element, "a", "noise(c, j) % 100"), filled(element, "b", "noise(j, c) % 100"),
                                f"{name}(a + {MARGIN}, b, n, d, e, k), put_bytes(a, sizeof a);"], PERIODS)]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns several kernels, since few pairs of distance and period matter, and `void run_NAME(void)`."""
    parts = [f"{name}{j}" for j in range(4)]
    return [NOISE, *(line for part in parts for line in kernel(rng, part, pragma)), run_all(name, parts)]
