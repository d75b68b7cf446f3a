"""Random loops over the dimensions of a tensor, and cursors in a ring. Shapes have ones, strides may be zero or
negative, and some calls store into the shape itself.
"""
import random

from shapes import CELLS, KERNEL, NOISE, SIZES, Shape, filled, runner

# The last two may reach a digit that the iteration has not filled, or make two of them move.
CHANGES = ["for (int j = 0; j < e; j++) if (stride[j] & 1) digits[j] = shape[j] - 1 - digits[j];",
           "if (e) digits[(unsigned)k % e] += 2;", "if (e && digits[e - 1] > 2) digits[e - 1] -= 3;",
           "digits[k & 3] = digits[k & 3] > 5 ? 0 : digits[k & 3] + 1;", "if (e) digits[k & 1] += digits[e - 1];"]


def over_dimensions(rng: random.Random, whole: str) -> list[str]:
    """Statements that turn `i` into `at`, `to` and `inside`."""
    pick = rng.choice
    uses = pick([["at += c * stride[j];"], ["at += (c + k % 2) * stride[j]; to += c * shape[j];"],
                 ["if (stride[j] != 2) at += c * pitch; pitch *= shape[j];"], ["at = at * shape[j] + c;"],
                 ["if (c < (k & 1) || c >= (j + 2)) inside = 0; at += c * stride[j];"],
                 ["inside &= c != (k & 3); at += c * stride[j];"], ["at += (c > 2 ? 2 : c) * stride[j];"],
                 ["at += (shape[j] - 1 - c) * stride[j]; to += c;"], ["at += c * c;"],
                 ["at += labs((long)c - (k & 3)) * stride[j];"], ["at += (stride[j] & 1 ? shape[j] - 1 - c : c) * stride[j];"],
                 ["long p = (long)c - k % 3; if (p < 0) p = -p; if (p >= (long)shape[j] - 1) p = 2 * (long)shape[j] - 4 - p;",
                  "at += p * stride[j];"],
                 ["long p = (long)c - k % 3; if (p < 0 || p >= (long)shape[j] - 1) { inside = 0; break; } at += p * stride[j];"],
                 ["at += (c + k) % shape[j] * stride[j];"], ["at += c % (1 + (j + k) % 3) * stride[j];"],
                 ["at += floor_mod((long)c - k, (long)shape[j]) * stride[j];"], ["if (c == 2) continue; at += c * stride[j];"]])
    digit = pick([f"{whole} c = rest % shape[j]; rest /= shape[j];",
                  f"{whole} q = rest / shape[j], c = rest - q * shape[j]; rest = q;"])
    down, up = "for (int j = e - 1; j >= 0; j--) {", "for (int j = 0; j < e; j++) {"
    return pick([
        [down, digit, *uses, "}"], [pick([up, "for (unsigned j = e; j-- > 0;) {"]), digit, *uses, "}"],
        [up, f"{whole} c = rest / size[j]; rest %= size[j];", *uses, "}"],
        [pick(["for (int j = 0; j < 4; j++) { if (j == e) break;", "for (int j = 0; j < 4 && j != e; j++) {"]),
         digit, *uses, "}"],
        ["for (int j = 0; j < 4; j++) {", f"{whole} c = rest / size[j]; rest -= c * size[j];", *uses, "}"],
        [up, digit, *uses, "if (rest == 0) break;", "}"],
        [down, digit, "digits[j] = c;", "}", up, f"{whole} c = digits[{pick(['j', 'e - 1 - j'])}];", *uses, "}"],
        [down, digit, "digits[j] = c;", "}", pick(CHANGES), up, f"{whole} c = digits[j];", *uses, "}"],
        [up, f"digits[{pick(['j', 'j', 'j / 2'])}] = rest / size[j]; rest %= size[j];", "}", up, f"{whole} c = digits[j];", *uses,
         "}"]])


def tensor(rng: random.Random, whole: str) -> list[str]:
    pick = rng.choice
    read = f"x[{pick(['at', '(int)at', '(int)at'])}]" if whole in ("int", "long") else "x[(int)at]"
    work = pick([f"y[i] = 1 + ((inside ? {read} : 0) & 3);", "y[i] = 1 + ((at + to + inside) & 3);",
                 f"total = total * 3 + {read} + inside;", "out[(int)at] += x[i] + inside;",
                 f"y[i] = 1 + (({read} + x[(int)to]) & 3);", f"if ({read} % 97 == 0) break; y[i] = 1 + inside;",
                 f"if (!inside && k > 4) return i; y[i] = 1 + ({read} & 3);"])
    return [f"{whole} rest = {pick(['i', 'i', 'i + k', '(int)i - 3 * k' if whole in ('int', 'long') else 'i'])}, at = 0, "
            "to = 0, pitch = 1;",
            "int inside = 1;", "\n".join(over_dimensions(rng, whole)), work]


def ring(rng: random.Random, shape: Shape) -> list[str]:
    pick, size = rng.choice, rng.choice([shape.d, "(d + 20)"])
    write, read = f"(i + k) % {size}", pick([f"(i + k + {size} - e) % {size}", f"(i + 2 * e) % {size}", f"(n - i + e) % {size}",
                                            f"((int)i - k) % (int){size}", f"(3 * i + e) / {size}"])
    return pick([[f"out[{write}] = x[i];", f"y[i] = 1 + (out[(int)({read})] & 3);"],
                 [f"out[{write}] += out[(int)({read})] + 1;"]])


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    pick, shape = rng.choice, Shape(rng, pragma)
    whole = pick(["int", "long", "long", "unsigned", "size_t"])
    body = pick([tensor(rng, whole)] * 4 + [ring(rng, shape)])
    local = rng.random() < 0.6
    middle = 1 << 17
    return [NOISE, f"{KERNEL} uint64_t {name}({whole} *y, unsigned short *out, const unsigned short *x, const {whole} *shape,",
            f"const {whole} *size, const {whole} *stride, {whole} *{'unused' if local else 'digits'}, {SIZES}) {{",
            "uint64_t total = 0;", f"{whole} digits[4] = {{0}};" * local, *shape.loop(shape.header(), body),
            "return total + digits[0] + 5 * digits[1] + 25 * digits[2];" if rng.random() < 0.5 else "return total;", "}",
            *runner(rng, name, [
                f"static unsigned short x[2 * {middle}], out[2 * {middle}];",
                f"for (int j = -{CELLS}; j < 4 * {CELLS}; j++) x[{middle} + j] = noise(c, j);",
                filled(whole, "y", "1 + noise(j, c) % 3"),
                f"{whole} own[4], size[5] = {{1, 1, 1, 1, 1}}, stride[4], digits[4] = {{0}};",
                "for (int j = 0; j < 4; j++) own[j] = noise(c, j) % 3 ? 1 + noise(j, c) % 5 : j == e - 1 || !j ? 1 + d % 13 : 1;",
                "for (int j = e - 2; j >= 0; j--) size[j] = size[j + 1] * own[j + 1] + (c % 7 == 0);",
                "for (int j = 0; j < 4; j++) stride[j] = c % 3 ? size[j] * (noise(c, j + 9) % 4 != 0) : (int)(noise(c, "
                "j) % 7) - 3;",
                f"put({name}(y, out + {middle}, x + {middle}, c % 5 ? own : y + 3 * k, size, stride, "
                "c % 11 ? digits : y + 300, n, d, e, k));",
                f"put_bytes(y, sizeof y), put_bytes(digits, sizeof digits), put_bytes(out + {middle} - {CELLS}, 10 * {CELLS});"])]
