"""Random nests whose innermost loop is short: taps, lanes, channels, a fixed rank, and collapsed counters.

Some calls store into what they read, and the others' input ends at a guard page.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, run_all, runner

ELEMENTS = ["uint8_t", "uint16_t", "unsigned", "unsigned", "uint64_t", "float", "float", "double"]
CELLS = 8192
HELPERS = f"""static char *input_end(void) {{
  static char *area;
  return (area ? area : (area = fenced(8 * {CELLS}))) + 8 * {CELLS};
}}
static long reached;
static long touch(long at) {{ return reached = at < reached ? reached : at + 1, at; }}"""


def taps(rng: random.Random, shape: Shape, element: str) -> list[str]:
    pick, d = rng.choice, shape.d
    start = [f"int row = i / {d}, col = i % {d};"]
    place, inside = pick([
        ("i + t", "1"), (f"row * {d} + (col + t) % {d}", "1"), (f"row * {d} + col + t - 1", f"col + t >= 1 && col + t <= {d}"),
        (f"(row + t) * {d} + col", "1"), (f"row * (2 * {d} + 4) + 2 * col + t", "1"), ("t * n + i", "1"),
        (f"(row + t) % (k + 1) * {d} + (col - t % 2 + {d}) % {d}", "1"), (f"row * {d} + {d} - 1 - col + t", "1"),
        ("row + col * e + t", "1"), (f"(row + t - 1) * {d} + col", "row + t >= 1 && row + t <= k"), ("i * e + t", "1"),
        (f"t * {d} + col", "1"), (f"(i + t) / {d}", f"(i + t) % {d} == 0")])
    count = pick(["e", "e", "e + 5", "3", "12", f"(e < {d} - col ? e : {d} - col)", "row % 3", "col % 3"])
    value = pick([f"X({place})", f"X({place}) * w[t]", f"X({place}) * w[row % 4 + t]", f"X({place}) + t"])
    step, end = pick([(f"v += {value};", "y[i] = v;"), (f"v = v / 2 + {value};", "y[i] += v;"),
                      (f"if ({value} > v) v = {value}, at = t;", "y[i] = v + at;"), (f"y[i] += {value};", ""),
                      (f"y[t * {pick(['n', 'n', d, '200'])} + i] = {value};", ""), (f"v += {value};", "y[row] += v;"),
                      (f"v += {value};", "total = total * 3 + (v > 20);"), (f"v += {value}; y[i + t] = v;", "")])
    shared = pick(["", "", "weight = weight * 3 + 1;", "weight += w[t];", "if (t == k) weight = 2;"])
    step = step.replace("v +=", "v += weight *") if shared else step
    loop = f"for (int t = {pick(['0', '0', '0', 'col < 2'])}; t < {count}; t++) {{ if ({inside}) {{ {step} }} {shared} }}"
    loop = pick([loop, loop, f"for (int u = 0; u < k % 3; u++) {{ v += u; {loop} }}", f"if (col != k) {loop}",
                 f"{loop} v += 1; {loop}"])
    return shape.loop(shape.header(), [
        *start, f"{element} v = {pick(['0', '0', 'w[row % 4]', 'y[i]'])}; int at = 0; uint8_t weight = 1;", loop, end])


def lanes(rng: random.Random, shape: Shape, element: str) -> list[str]:
    pick, count = rng.choice, rng.choice([2, 3, 4, 8])
    value = pick([f"X(J / {shape.d})", f"X(J) * w[J / {shape.d} % 4]", f"X(J % {shape.d} * 2 + J / {shape.d})",
                  f"X(J + 1) + w[J % {shape.d} % 4]"])
    lane = [value.replace("J", f"(i + {number})") for number in range(count)]
    if rng.random() < 0.15:
        lane[-1] = pick([lane[0], lane[-1] + " + 1"])
    order, inner = pick([range(count), range(count), rng.sample(range(count), count)]), value.replace("J", "(i + l)")
    body = pick([[f"for (int l = 0; l < {count}; l++) y[i + l] = {inner};"],
                 [f"for (int l = 0; l < {count} && i + l < n; l++) y[i + l] += {inner};"],
                 [f"for (int l = 1; l < {count}; l++) y[i + l] = {inner};"],
                 [f"for (int l = 0; l < {count // 2}; l++) y[i + l] = {inner}, y[i + l + {count // 2}] = "
                  f"{value.replace('J', f'(i + l + {count // 2})')};"],
                 [f"y[i + {number}] = {lane[number]};" for number in order],
                 [f"{element} packet[{count}];", f"for (int l = 0; l < {count}; l++) packet[l] = {inner};",
                  "__builtin_memcpy(y + i, packet, sizeof packet);"],
                 [*(f"{element} v{number} = {lane[number]};" for number in order),
                  *(f"y[i + {number}] = v{number};" for number in range(count))]])
    return shape.loop(shape.upward(pick([count, count, count, 2 * count]), pick(["0", "0", "k"])), body)


def packets(rng: random.Random, shape: Shape, element: str) -> list[str]:
    """A vector is loaded whole if its ends lie a vector apart, which need not mean that its lanes lie between."""
    pick, count = rng.choice, rng.choice([2, 4])
    place = pick([f"J / {shape.d} * ({shape.d} + k) + J % {shape.d} * e", f"J / {shape.d} * k + J % {shape.d}",
                  f"J / {shape.d} + J % {shape.d} * e"])
    first, last, inner = (place.replace("J", at) for at in ("i", f"(i + {count - 1})", "(i + l)"))
    return [f"typedef {element} Packet __attribute__((vector_size({count} * sizeof *y), aligned(1), may_alias));",
            *shape.loop(shape.upward(count), [
                f"Packet v; {element} packet[{count}];",
                f"if ({pick([f'{last} - ({first}) == {count - 1}', '0'])}) v = *(const Packet *)(&X({last}) - {count - 1});"
                f" else {{ for (int l = 0; l < {count}; l++) packet[l] = X({inner}); v = *(Packet *)packet; }}",
                f"*(Packet *)(y + i) = {pick(['v', 'v', 'v + v', 'v * *(Packet *)(y + i)', 'v + *(const Packet *)w'])};"])]


def channels(rng: random.Random, shape: Shape, element: str) -> list[str]:
    pick, count = rng.choice, rng.choice(["e", "e", "e + k % 3"])
    source = pick([shape.quotient(), shape.remainder()])
    work = pick([f"y[i * ({count}) + t] = X(({source}) * ({count}) + t);", f"y[i * ({count}) + t] += X({source}) * w[t];",
                 f"y[({source}) * ({count}) + t] += X(i * ({count}) + t);"])
    return shape.loop(shape.header(), [f"for (int t = 0; t < {count}; t++) {work}"])


def planes(rng: random.Random, shape: Shape, element: str) -> list[str]:
    pitch = rng.choice(["n", "d", "k * e", "(200 - n)"])
    stores = [f"y[{plane} * {pitch} + i] {rng.choice(['=', '=', '+='])} v + {plane};" for plane in range(rng.choice([3, 6, 9]))]
    return shape.loop(shape.header(), [f"{element} v = X(i) + X({shape.subscript()});", *stores])


def fields(rng: random.Random, shape: Shape, element: str) -> list[str]:
    scale = rng.choice([f"w[i / {shape.d} % 24]", f"X(i / {shape.d})", f"X(i % {shape.d})"])
    return ["int count = 32 / (e + k % 2);", *shape.loop(shape.header(), [
        f"y[i] = ((unsigned)X(i / count) * 2654435761u >> i % count * (e + k % 2) & 7) * {scale};"])]


def rank(rng: random.Random, shape: Shape, element: str) -> list[str]:
    pick, whole = rng.choice, rng.choice(["int", "long"])
    change = pick(["", "", "digits[k % 3] += 1;", "if (digits[e % 3] > 1) digits[e % 3] -= 2;", "if (k < 3) digits[k] = 0;"])
    return [f"const {whole} sizes[3] = {{d, e, k + 1}}; {whole} digits[3] = {{0}};", *shape.loop(shape.header(), [
        f"{whole} rest = i, at = 0;", "for (int j = 0; j < 3; j++) digits[j] = rest % sizes[j], rest /= sizes[j];", change,
        pick(["for (int j = 2; j >= 0; j--) at = at * sizes[j] + digits[j];", "for (int j = 0; j < 3; j++) at += digits[j] << j;",
              "at = digits[e % 3];"]), "y[i] = X(at);"]), pick(["", "", "total += digits[0] + digits[k % 3];"])]


def collapsed(rng: random.Random, shape: Shape, element: str) -> list[str]:
    pick = rng.choice
    low, step = pick([("0", 1), ("0", 1), ("k", 1), ("1", 2)])
    carry = pick(["row++;", "row += 2;", "if (++row == e + 1) row = 0, plane++;", "if (++row > e) row = 1, plane++;"])
    wrap = pick([f"col += {step}; if (col >= d + {low}) {{ col = {low}; {carry} }}",
                 f"if (col + {step} < d + {low}) col += {step}; else {{ col = {low}; {carry} }}",
                 f"if (++col == d + {low}) {{ col = {low}; {carry} }}"])
    work = pick(["y[i] = X(row * 3 + col / e + plane);", f"y[i] = X(col) * w[row / {shape.d} % 4];",
                 "y[(row + plane) % 7 * 9 + col] += X(i / e);"])
    return [f"{shape.index} col = {pick([low, f'{low} + k % d', 'k'])}, row = {pick(['0', 'k % 2', 'k'])}, plane = 0;",
            *shape.loop(shape.upward(), [work, wrap]), pick(["", "total = col + 100 * row + 10000 * plane;"])]


def kernel(rng: random.Random, name: str, shape: Shape) -> list[str]:
    """A twin with the same text finds how much of the input the source reads."""
    element = rng.choice(ELEMENTS)
    body = rng.choice([taps, taps, taps, lanes, packets, channels, planes, fields, rank, collapsed])(rng, shape, element)
    head = f"({element} *y, const {element} *x, const {element} *w, {SIZES}) {{ uint64_t total = 0;"
    return ["#define X(at) x[at]", f"{KERNEL} uint64_t {name}{head}", *body, "return total; }", "#undef X",
            "#define X(at) x[touch(at)]", f'__attribute__((noipa, optimize("O0"))) uint64_t {name}_reach{head}',
            *(line for line in body if not line.startswith("#pragma")), "return total; }", "#undef X",
            *runner(rng, name, [
                f"static {element} y[2 * {CELLS}], w[24];", "reached = 0;", f"{name}_reach(y, y, w, n, d, e, k);",
                f"{element} *x = ({element} *)input_end() - reached;",
                "for (int j = 0; j < reached; j++) x[j] = noise(c, j) % 23;",
                f"for (int j = 0; j < {CELLS}; j++) y[j] = noise(j, c) % 7, w[j % 24] = j % 5;",
                f"put({name}(y + 16, c % 4 == 3 ? y + 16 + noise(c, 0) % 3 * (c % 8 == 3 ? 1 : 90) - c % 3 : x, "
                "c % 9 == 8 ? y + 20 : w, n, d, e, k));",
                f"put_bytes(y, sizeof *y * {CELLS // 2});"])]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns three kernels and `void run_NAME(void)`, which calls them."""
    parts = [f"{name}_{number}" for number in range(3)]
    return [NOISE, HELPERS, *(line for part in parts for line in kernel(rng, part, Shape(rng, pragma))), run_all(name, parts)]
