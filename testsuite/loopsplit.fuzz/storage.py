"""Random loops of storage code: bits of a mask, tables of pages, searches, and whole records.

Each array ends at a guard page just after the last element that the source touches.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, run_all, runner

BYTES = 65536
# An array of `count` elements that ends at the guard page of an area.
HELPERS = f"""#define ENDING(T, area, count) ((T *)(area_of(area) + {BYTES}) - (count))
#define AT s->words[0]
#define SIZE s->words[1]
#define LIMIT s->words[2]
static char *area_of(int which) {{
  static char *areas[4];
  return areas[which] ? areas[which] : (areas[which] = fenced({BYTES}));
}}"""
ELEMENTS = ["uint8_t", "uint16_t", "unsigned", "unsigned", "uint64_t", "uint64_t"]


def masked(rng: random.Random, name: str, shape: Shape) -> list[str]:
    pick, bits, element = rng.choice, rng.choice([8, 16, 32, 64]), rng.choice(ELEMENTS + ["float", "double"])
    word, at = f"uint{bits}_t", pick(["i", "i", "(i + k)"])
    held, place = pick([(f"{at} / {bits}", f"{at} % {bits}"), (f"{at} >> {bits.bit_length() - 1}", f"({at} & {bits - 1})")])
    place = pick([place, place, f"({bits - 1} - {place})"])
    bit = pick([f"(mask[{held}] >> {place} & 1)", f"(mask[{held}] & ({word})1 << {place})", f"!(mask[{held}] >> {place} & 1)"])
    work = pick([f"y[i] = {bit} ? x[i] : 3;", f"if ({bit}) y[i] = x[i];", f"if ({bit}) y[i] += x[i];",
                 f"if ({bit}) y[kept++] = x[i];", f"if ({bit}) total += (uint64_t)x[i];",
                 f"if (!{bit}) continue; y[i] = x[i] + (i / {shape.d} & 7);",
                 f"if ({bit}) y[i] = x[i]; else total++;", f"if ({bit}) {{ if (x[i] == 9) break; kept++; }}",
                 f"if ({bit}) total += (uint64_t)x[i] / *size;", f"if ({bit}) y[i] = x[i] + i % *size;"])
    writes_mask = element in ("uint8_t", word.replace("uint32_t", "unsigned")) and "?" in work
    return [f"{KERNEL} uint64_t {name}({element} *y, const {element} *x, const {word} *mask, const int *size, {SIZES}) {{",
            "uint64_t total = 0; int kept = 0;", *shape.loop(shape.header(), [work]), "return total + kept;", "}",
            *runner(rng, name, [
                f"int words = (n + {'k' if at != 'i' else 0} + {bits - 1}) / {bits}, used = 0;",
                f"{word} *mask = ENDING({word}, 0, words);",
                "for (int j = 0; j < words; j++)",
                f"  mask[j] = (c + j) % 4 < 2 ? -({word})(c & 1) : noise(c, j) * 0x9e3779b97f4a7c15u;",
                f"for (int i = 0; i < n; i++) if ({bit}) used = i + 1;",
                f"int stored = {'n' if '?' in work else 'used'}, overlaps = {int(writes_mask)} && c % 6 == 5;",
                f"{element} *x = ENDING({element}, 1, overlaps ? n : used), *y = ENDING({element}, 2, stored);",
                "for (int j = 0; j < (overlaps ? n : used); j++) x[j] = noise(j, c) % 50;",
                "for (int j = 0; j < stored; j++) y[j] = j % 9;",
                f"if (overlaps) y = ENDING({element}, 0, 400);",
                f"if (overlaps) mask = ({word} *)__builtin_memcpy(y + 8, mask, words * sizeof *mask);",
                f"put({name}(y, x, mask, used ? &d : 0, n, d, e, k)), put_bytes(y, stored * sizeof *y);"])]


def paged(rng: random.Random, name: str, shape: Shape) -> list[str]:
    pick, element = rng.choice, rng.choice(ELEMENTS)
    page = f"pages[(i + k) / {shape.d}]"
    cell = f"{page}[(i + k) % {shape.d}]"
    body = [pick([f"if (!{page}) return total + i;", f"if (!{page}) break;", f"if (!{page}) continue;",
                  f"if (!{page}) {{ y[i] = 0; continue; }}"]),
            pick([f"y[i] = {cell};", f"y[i] = {cell};", f"{cell} = y[i];", f"{cell} ^= y[i];", f"total += {cell};",
                  f"if ({cell} == y[i]) return i;", f"{cell} = y[i], total += ++uses[(i + k) / {shape.d}];"])]
    return [f"{KERNEL} uint64_t {name}({element} *y, {element} *const *pages, int *uses, {SIZES}) {{", "uint64_t total = 0;",
            *shape.loop(shape.header(), body), "return total;", "}",
            *runner(rng, name, [
                f"static {element} cells[1024], own[256]; static int uses[256];",
                f"int size = {shape.d}, count = (n + k + size - 1) / size;",
                f"{element} **pages = ENDING({element} *, 0, count);",
                "for (int j = 0; j < 1024; j++) cells[j] = noise(j, c), own[j % 256] = noise(c, j);",
                "for (int j = 0; j < count; j++) pages[j] = c % 3 == 0 && noise(j, c) % 5 == 0 ? 0 : cells + noise(c, j) % 700;",
                f"if (count && c % 2) pages[count - 1] = ENDING({element}, 1, (n + k - 1) % size + 1);",
                f"put({name}(c % 4 == 2 ? cells + 300 : own, pages, uses, n, d, e, k));",
                "put_bytes(cells, sizeof cells), put_bytes(own, sizeof own), put_bytes(uses, sizeof uses);"])]


def search(rng: random.Random, name: str, shape: Shape) -> list[str]:
    """It ends at the first zero of `x`, and may have a bound far past that."""
    pick, element = rng.choice, rng.choice(ELEMENTS)
    place = pick([shape.subscript(), shape.remainder(), f"(i * 3 + k) % {shape.d}", f"i % {shape.d} * e + i / {shape.d} % e"])
    work = pick([f"y[i] = x[i] ^ key[{place}];", f"total = total * 3 + key[{place}];", f"y[i] = x[i] + ({place});",
                 f"if (x[i] == key[{place}]) total++;", f"y[i] = x[i] + 1000 / key[{place}];"])
    header, stop = pick([(f"for ({shape.index} i = 0; x[i]; i++)", ""), (shape.upward(), "if (!x[i]) return total + i;"),
                         (shape.upward(), "if (!x[i]) break;")])
    return [f"{KERNEL} uint64_t {name}({element} *y, const {element} *x, const {element} *key, {SIZES}) {{",
            "uint64_t total = 0;", *shape.nest(header, [stop, work]), "return total;", "}",
            *runner(rng, name, [
                f"int keys = 0; for (int i = 0; i < n; i++) if ((int)({place}) >= keys) keys = {place} + 1;",
                f"{element} *x = ENDING({element}, 0, n + 1), *key = ENDING({element}, 1, keys), *y = ENDING({element}, 2, n);",
                "for (int j = 0; j <= n; j++) x[j] = j < n ? 1 + noise(j, c) % 7 : 0;",
                "for (int j = 0; j < keys; j++) key[j] = 1 + noise(c, j) % 7;",
                f"put({name}(y, x, key, n + c % 2 * 5000, d, e, k)), put_bytes(y, n * sizeof *y);"])]


def records(rng: random.Random, name: str, shape: Shape) -> list[str]:
    """Records that are copied whole or field by field, at times within one array."""
    pick = rng.choice
    types = pick([["uint8_t"] * 3, ["uint8_t"] * 4, ["uint16_t"] * 3, ["unsigned", "uint8_t", "uint8_t", "uint16_t"],
                  ["float"] * 3, ["uint64_t"] * 5, ["unsigned"] * 2, ["double", "float", "unsigned"], ["uint8_t"] * 7])
    source, cell = pick([f"x[{shape.remainder()}]", f"x[{shape.subscript()}]"]), f"{name}_cell"
    order = rng.sample(range(len(types)), len(types) - (rng.random() < 0.15)) if rng.random() < 0.4 else range(len(types))
    copy = pick([f"y[i] = {source};", f"y[i] = i < e || i > n - k ? blank : {source};", f"y[{shape.remainder()}] = x[i];",
                 f"{cell} held = {source}; held.f0 += 1; y[i] = held;", " ".join(f"y[i].f{j} = {source}.f{j};" for j in order)])
    return [f"typedef struct {{ {' '.join(f'{t} f{j};' for j, t in enumerate(types))} }} {cell};",
            f"{KERNEL} void {name}({cell} *y, const {cell} *x, {cell} blank, {SIZES}) {{",
            *shape.nest(shape.header(), [copy]), "}",
            *runner(rng, name, [
                f"{cell} *x = ENDING({cell}, 0, 256), *y = c % 4 == 1 ? x + k : ENDING({cell}, 1, 220);",
                "for (size_t j = 0; j < 256 * sizeof *x; j++) ((unsigned char *)x)[j] = 1 + noise(j, c) % 60;",
                f"{name}(y, x, x[3], n, d, e, k), put_bytes(y, 220 * sizeof *y);"])]


def members(rng: random.Random, name: str, shape: Shape) -> list[str]:
    """Sizes, cursors and pointers in a struct, whose SIZE and LIMIT some calls' stores reach."""
    pick, element = rng.choice, rng.choice(["uint8_t", "unsigned"])
    full = pick(["", "if (AT == LIMIT) break;", "if (AT - LIMIT == SIZE) return total;", "if (x[i] == 7) break;"])
    body = pick([[full, "s->cells[AT++ % SIZE] = x[i] % 8 + 1;"], [full, "total += s->cells[AT % SIZE];", "AT++;"],
                 [full, "s->cells[x[(i + k) % SIZE] % 64] = i % 5 + 1;"], ["s->cells[x[i]] = x[i / SIZE] % 9 + 1;"],
                 [f"if (s->flags[i / {shape.d}] & 1) s->cells[i] = x[i] % 8 + 1;"],
                 [f"if (x[i] & 1) s->cells[i / {shape.d}]++; "
                  f"else if (x[i] & 2) s->cells[i / {shape.d} + {pick([0, 1, 250])}] += 2;"]])
    return [f"typedef struct {{ {element} *cells; const uint8_t *flags; unsigned words[513]; }} {name}_state;",
            f"{KERNEL} uint64_t {name}({name}_state *s, const uint8_t *x, {SIZES}) {{", "uint64_t total = 0;",
            *shape.loop(shape.upward(), body), "return total;", "}",
            *runner(rng, name, [
                f"static {name}_state s; static uint8_t x[512]; static {element} own[512];",
                "for (int j = 0; j < 512; j++) x[j] = noise(j, c) % 200, own[j] = noise(c, j);",
                "s.words[0] = c % 3 ? noise(c, 1) % 300 : 0u - noise(c, 2) % 90;",
                "s.words[1] = d, s.words[2] = s.words[0] + noise(c, 3) % 250 - d;",
                f"s.cells = c % 4 == 1 && {int(element == 'unsigned')} ? ({element} *)(s.words + 1) : own;",
                "s.flags = c % 5 == 2 ? (uint8_t *)own + k : x;",
                f"put({name}(&s, x, n, d, e, k)), put_bytes(s.words, sizeof s.words), put_bytes(own, sizeof own);"])]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns kernels and `void run_NAME(void)`, which calls them."""
    lines = [NOISE, HELPERS]
    writers = [masked, paged, search, records, members]
    for number, write in enumerate(writers):
        lines += write(rng, f"{name}{number}", Shape(rng, pragma))
    return [*lines, run_all(name, [f"{name}{number}" for number in range(len(writers))])]
