"""Random divisions that no split removes: cursors, modular arithmetic, and divisors that change or differ by element.

Signed elements are small enough that nothing overflows. Most data are residues, and in some calls a few are not.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, filled, run_all, runner

WIDER = {"uint8_t": "unsigned", "uint16_t": "unsigned", "int16_t": "int", "uint32_t": "uint64_t", "int": "int64_t",
         "uint64_t": "uint64_t", "int64_t": "int64_t"}
DIVIDENDS = ["a[i] + b[i]", "a[i] + Q - b[i]", "(W)a[i] * b[i]", "(W)a[i] * k + y[i]", "a[i] - b[i]", "a[i]", "i + a[i]",
             "s + a[i]", "s + (W)a[i] * b[i]", "s + 1", "s + k", "s + Q - 1", "s + (W)a[i] * b[i] % Q"]
USES = ["y[i] = s = X % Q;", "s = X % Q;", "y[i] = X % Q;", "y[i] = X / Q;", "y[i] = (X % Q + Q) % Q;",
        "{ W x = X; y[i] = x / Q; s = x % Q; }", "if (b[i] & 1) y[i] = X % Q;", "y[i] = b[i] ? X / b[i] : 0;"]


def kernel(rng: random.Random, name: str, pragma: str) -> list[str]:
    pick, shape = rng.choice, Shape(rng, pragma)
    element = pick(list(WIDER))
    modulus = pick(["q", "q", "q", "m[i]", "m[i]", "*m"])
    body = [pick(USES).replace("X", f"({pick(DIVIDENDS)})") for _ in range(pick([1, 1, 2]))]
    body += pick([[]] * 6 + [["if (a[i] == 7) break;"], ["if (a[i] == 3) m[0] = 1 + b[i] % 9u;"], [f"poke_{name}(m, i);"]])
    body = [line.replace("Q", modulus).replace("W", WIDER[element]) for line in body]
    top = {"uint8_t": 250, "uint16_t": 65000, "int16_t": 16000, "uint32_t": 4294967000, "uint64_t": 1 << 40}.get(element, 1 << 28)
    moduli = ", ".join(str(min(top, pick([1, 2, 13, 3329, 32768, 65537, 1 << 31, top]))) for _ in range(3))
    residue = "(uint64_t)noise(c, j + K) * noise(j, c + K) % (c % 3 || j % 41 != 40 ? q : " + f"{top}u)"
    return [f"{KERNEL} void poke_{name}({element} *m, int i) {{ if (i % 50 == 49) m[0] = i % 7 + 1; }}",
            f"{KERNEL} {element} {name}({element} *y, const {element} *a, const {element} *b, {element} *m, {element} q, "
            f"{SIZES}) {{", f"{element} s = k;", *shape.nest(shape.upward(1), body), "return s;", "}",
            *runner(rng, name, [f"static const {element} moduli[] = {{{moduli}}}; {element} q = moduli[d % 3];",
                                *(filled(element, array, residue.replace("K", str(key))) for key, array in enumerate("aby")),
                                filled(element, "m", "1 + noise(j, c) % q"),
                                f"{element} s = {name}(y, {pick(['a', 'a', 'y', 'y + 1'])}, b, m, q, n, d, e, k);",
                                "put_bytes(&s, sizeof s), put_bytes(y, sizeof y);"])]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns kernels and `void run_NAME(void)`, which calls them."""
    parts = [f"{name}{number}" for number in range(4)]
    return [NOISE, *(line for part in parts for line in kernel(rng, part, pragma)), run_all(name, parts)]
