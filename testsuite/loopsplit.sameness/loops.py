"""The loops of the sameness test, each in several spellings of its index algebra.

A body sets `y[i]` from `x` and `s`. `n` is the count, `d` and `e` are sizes, `one` is 1, `shape` is {e, 3, d} and
`stride` is {0, d, 1}. `I` is the counter's type. `@` parts a body from a declaration that goes before the loop.
"""
from typing import NamedTuple


class Loop(NamedTuple):
    element: str
    strategy: str  # What the plan must hold.
    bodies: list[str]
    fortran: list[str]


LOOPS = {
    "scale": Loop("float", "split", [
        "y[i] = x[i] * s[i / d];", "y[i] = x[i] * s[(i - i % d) / d];", "I q = 0; @ y[i] = x[i] * s[q]; q = (i + 1) / d;",
        "y[i] = x[i] * (one ? s[i / d] : s[i]);", "if (d == 0) abort(); y[i] = x[i] * s[i / d];",
        "y[i] = x[i] * s[(i + d) / d - 1];"],
        ["y(i) = x(i) * s(i / d)"]),
    "cycle": Loop("float", "split", [
        "y[i] = x[i] + s[i % d];", "y[i] = x[i] + s[i - i / d * d];", "I j = 0; @ y[i] = x[i] + s[j]; j = (j + 1) % d;",
        "cursor = 0; @ y[i] = x[i] + s[cursor++]; cursor %= d;", "I j = 0; @ y[i] = x[i] + s[j]; j = (i + 1) % d;"],
        ["y(i) = x(i) + s(mod(i, d))", "y(i) = x(i) + s(modulo(i, d))"]),
    "whiten": Loop("uint8_t", "split", ["y[i] ^= s[i % d];", "y[i] = y[i] ^ s[i - d * (i / d)];"], []),
    "channels": Loop("float", "split", [
        "y[i] = x[i] + s[i / d % e];", "y[i] = x[i] + s[i % (d * e) / d];", "y[i] = x[i] + s[i / d - i / (d * e) * e];",
        "I at = 0; @ y[i] = x[i] + s[at]; at = (i + 1) / d % e;"],
        ["y(i) = x(i) + s(mod(i / d, e))", "y(i) = x(i) + s(mod(i, d * e) / d)"]),
    "heads": Loop("float", "split", [
        "y[i] = x[(i / d % e * 16 + i / d / e) * d + i % d];",
        "y[i] = x[(i % (d * e) / d * 16 + i / (d * e)) * d + i % (d * e) % d];",
        "I c = i / (e * d), r = i - c * e * d, b = r / d, a = r - b * d; y[i] = x[(b * 16 + c) * d + a];",
        "I t = i, a = t % d; t /= d; I b = t % e; t /= e; y[i] = x[(b * 16 + t) * d + a];"],
        ["y(i) = x((mod(i / d, e) * 16 + i / (d * e)) * d + mod(i, d))"]),
    "pad": Loop("float", "split", [
        "I a = i % d, b = i / d % e, c = i / (d * e); "
        "y[i] = a >= one && a < d - one && b >= one ? x[(c * e + b - one) * d + a - one] : 0;",
        "I a = i % d - one, b = i / d % e - one, c = i / d / e; "
        "y[i] = (size_t)a < (size_t)(d - 2 * one) && (size_t)b < (size_t)e ? x[(c * e + b) * d + a] : 0;",
        "I a = i % d, b = i % (d * e) / d; if (a < one || a + one >= d || b < one) y[i] = 0; else y[i] = x[i - one * d - one];"],
        ["y(i) = 0\nif (mod(i, d) >= one .and. mod(i, d) < d - one .and. mod(i / d, e) >= one) y(i) = x(i - one * d - one)"]),
    "ring": Loop("float", "split", [
        "y[i] = x[i] - s[(e + i) % d];", "I j = e; @ y[i] = x[i] - s[j]; j = (j + 1) % d;",
        "I j = e; @ y[i] = x[i] - s[j++ % d];"],
        ["y(i) = x(i) - s(mod(e + i, d))"]),
    "neighbours": Loop("float", "split", [
        "y[i] = x[i / d * d + (i % d + 1) % d] - x[i / d * d + (i % d + d - 1) % d];",
        "I a = i % d, row = i - a; y[i] = x[row + (a + 1) % d] - x[row + (a + d - 1) % d];",
        "I a = i % d; y[i] = x[a + 1 == d ? i - a : i + 1] - x[a ? i - 1 : i + d - 1];"],
        ["y(i) = x(i / d * d + mod(mod(i, d) + 1, d)) - x(i / d * d + modulo(mod(i, d) - 1, d))"]),
    "strided": Loop("float", "split", [
        "y[i] = x[i * one] * s[i / d];", "I j = 0; @ y[i] = x[j] * s[i / d]; j += one;",
        "y[i * one] = x[i / d * d + i % d * one] * s[i / d];"],
        ["y(i) = x(i * one) * s(i / d)"]),
    "owner": Loop("float", "split", [
        "if (i / d % e == one) y[i] = 2 * x[i];", "if (i % (d * e) / d == one) y[i] = x[i] + x[i];",
        "I q = i / d; if (q - q / e * e == one) y[q * d + i % d] = 2 * x[i];"],
        ["if (mod(i / d, e) == one) y(i) = 2 * x(i)"]),
    "leaky": Loop("float", "split", [
        "y[i] = x[i] > 0 ? x[i] : x[i] * s[i / d];", "float v = x[i]; if (!(v > 0)) v *= s[i / d]; y[i] = v;",
        "float slope = s[i / d]; y[i] = x[i] <= 0 ? x[i] * slope : x[i];",
        "if (x[i] > 0) y[i] = x[i]; else y[i] = s[i / d] * x[i];"],
        ["if (x(i) > 0) then\ny(i) = x(i)\nelse\ny(i) = x(i) * s(i / d)\nend if"]),
    "broadcast": Loop("float", "walk", [
        "I rest = i, at = 0; for (int k = one + 1; k >= 0; k--) at += rest % shape[k] * stride[k], rest /= shape[k]; "
        "y[i] = x[i] + s[at];",
        "I rest = i, at = 0; for (size_t k = one + 2; k-- > 0;) { I q = rest / shape[k]; "
        "at += (rest - q * shape[k]) * stride[k]; rest = q; } y[i] = x[i] + s[at];",
        "I size[8] = {(I)(3 * d), (I)d, 1}; @ I rest = i, at = 0; for (I k = 0; k < one + 2; "
        "k++) at += rest / size[k] * stride[k], rest %= size[k]; y[i] = x[i] + s[at];",
        "I rest = i, at = 0, c[20]; for (int k = one + 1; k >= 0; k--) c[k] = rest % shape[k], rest /= shape[k];"
        " for (int k = 0; k < one + 2; k++) at += c[k] * stride[k]; y[i] = x[i] + s[at];"],
        ["rest = i\nat = 0\ndo k = one + 1, 0, -1\nat = at + mod(rest, shape(k)) * stride(k)\nrest = rest / shape(k)\nend do\n"
         "y(i) = x(i) + s(at)"]),
    "nibbles": Loop("uint8_t", "split", [
        "y[i] = x[i * 12 / 8] >> i * 12 % 8;", "y[i] = x[i * 3 / 2] >> (i & 1) * 4;", "y[i] = x[(i * 12) >> 3] >> (i * 12 & 7);",
        "I bit = 0; @ y[i] = x[bit / 8] >> bit % 8; bit += 12;", "y[i] = x[i + i / 2] >> i % 2 * 4;"], []),
}
