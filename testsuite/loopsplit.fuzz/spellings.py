"""Random spellings of counters, digits, strides and conditions, on arrays that overlap in some calls."""
import random

from shapes import CELLS, KERNEL, NOISE, SIZES, Shape, runner

TYPES = ["int", "int", "unsigned", "long", "size_t"]


def digits(rng: random.Random, index: str) -> str:
    """Declares the digits `a`, `b` and `c` of `i`, which count to `w`, to `h` and on."""
    return f"{index} " + rng.choice([
        "a = i % w, b = i / w % h, c = i / w / h", "a = i % w, b = i % (w * h) / w, c = i / (w * h)",
        "c = i / (w * h), r = i - c * w * h, b = r / w, a = r - b * w", "c = i / (h * w), b = i / w - c * h, a = i % (w * h) % w",
        "a = i - i / w * w, b = i / w % h, c = i / (w * h * e) + i % (w * h * e) / (w * h)",
        "a = i * 12 % 8, b = i * 12 / 8, c = i * 10 / 8",
        "a = 3 * i % w, b = 3 * i / w, c = i * 5 / 3"]) + ";"


def condition(rng: random.Random) -> str:
    return rng.choice([
        "(int)a >= k && (int)a < (int)w - e", "(unsigned)(a - e) < (unsigned)k",
        "(unsigned)(b - 1) < (unsigned)e && a - 1 < w - 2",
        "b == (unsigned)k % 3", "(int)a == k", "a != 0 && a != w - 1 && b != 0 && b != h - 1", "(int)i < 9 * k",
        "2 * (int)a > k + e",
        "k > 2", "k & 1 && e != 2", "(c + b) % 2", "s[c] & 8", "x[i] & 16", "x[i] > 20000 && e > 1", "(int)w - 3 * (int)a >= k"])


def term(rng: random.Random) -> str:
    return rng.choice([
        "x[i]", "s[c]", "s[b] * a", "x[(int)a * step + (int)b]", "x[(int)i * step]", "x[(a + 1) % w + b]", "s[(b + h - 1) % h]",
        "x[(int)a < e ? e : (int)a]", "s[((int)i - 9 * k) / (int)w]", "s[(-k - (int)i + 40) % (int)w]", "s[((int)i - 20) / 3]",
        "s[(int)i < 3 * k ? 0 : (i - 3 * k) % w]", "s[(k > 4 ? w : h) > 2 ? i / (k > 4 ? w : h) : 0]"])


def statement(rng: random.Random) -> str:
    pick = rng.choice
    target = pick(["y[i]", "y[i]", "y[i]", "y[(int)i * step]", "y[c]", "y[(s[b] & 3) * w + a]", "total"])
    value = f"{term(rng)} + {term(rng)}"
    return pick([
        f"{target} = {value};", f"{target} += {value};", f"{target} = {condition(rng)} ? {value} : 7;",
        f"if ({condition(rng)}) {target} += {value};", f"if ({condition(rng)}) {target} = {value}; else {target} = {term(rng)};",
        f"if (!({condition(rng)})) continue; {target} ^= {term(rng)};",
        f"if (__builtin_expect_with_probability({pick(['k == 9', 'b > 12u', '(int)i > 190', '(int)a >= 40'])}, 0, "
        "1)) return total + i;",
        "switch (k) { case 0: y[i] = s[c]; break; case 1: y[i] += s[b]; break; case 2: y[i] = a; break; case 9: return 1; }"])


def carrying(rng: random.Random) -> tuple[str, str, str]:
    """A declaration, a use and an update of a value that one iteration leaves for the next."""
    pick = rng.choice
    start = pick(["0", "0", "-1", "k / w", "k"])
    update = pick(["(i + 1) / w", "(i + 1) / w % h", "i / w", "(i + k + 1) % w", "i + 1"])
    return f"int held = {start};", pick(["y[i] += s[held];", "if (held != (int)(i / w)) total += s[i / w];"]), f"held = {update};"


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    pick, shape = rng.choice, Shape(rng, pragma)
    declaration, use, update = carrying(rng) if rng.random() < 0.25 else ("int held = 0;", "", "")
    header = pick([shape.header()] * 3 + [f"for (int i = 0; i < ({pick(TYPES)})n; i++)", shape.upward(3)])
    body = [use, digits(rng, shape.index), *(statement(rng) for _ in range(pick([1, 1, 2]))), update]
    restrict, middle = pick(["", "", "restrict "]), 2 * CELLS
    arrays = "y, x, s" if restrict else "y, c % 4 ? x : y + (c % 3 - 1) * k, c % 5 ? s : y + d"
    return [NOISE, f"{KERNEL} unsigned {name}(unsigned *{restrict}y, const unsigned *x, const unsigned *s, int step, {SIZES}) {{",
            f"unsigned total = 0; {pick(TYPES)} w = {shape.d}; {pick(TYPES)} h = e + 1;", declaration, *shape.nest(header, body),
            f"return total{pick(['', ' + held'])};", "}",
            *runner(rng, name, [
                f"static unsigned all[3][2 * {middle}]; for (int j = 0; j < 6 * {middle}; j++) all[j % 3][j / 3] = noise(c, j);",
                f"unsigned *y = all[0] + {middle}, *x = all[1] + {middle}, *s = all[2] + {middle};",
                f"put({name}({arrays}, c % 2 ? 1 : c % 8 / 2 - 1, n, d, e, k)), put_bytes(all[0], sizeof all[0]);"])]
