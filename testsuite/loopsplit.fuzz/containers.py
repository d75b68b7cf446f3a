"""Random byte stores beside bounds, divisors and pointers that are reached through chains of pointers. In some calls
the stores run over those very fields, and change one of them.
"""
import random

from shapes import KERNEL, NOISE, SIZES, Shape, runner

DECLARATIONS = """#include <stddef.h>
struct view { unsigned char *begin, *end; long count; int size, mode; };
struct owner { struct view *out, *key; };
struct arena { unsigned char before[128]; struct view views[4]; struct owner owner, *top; unsigned char after[1024]; };"""


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    pick, shape = rng.choice, Shape(rng, pragma)
    out, key = pick([("out", "key"), ("owner->out", "owner->key"), ("(*top)->out", "(*top)->key"), ("owner->out", "key")])
    bound = pick([f"{out}->count", f"(size_t)({out}->end - {out}->begin)", "n"])
    divisor = pick([f"{key}->size", f"({key}->end - {key}->begin)", f"({key}->mode ? {key}->size : 5)"])
    at = pick([f"i % {divisor}", f"i / {divisor}", f"(i + k) % {divisor}"])
    check = pick(["", "", f"if (__builtin_expect_with_probability({at} >= {key}->count, 0, 1)) return i;"])
    value = pick([f"{key}->begin[{at}]", f"({out}->mode ? {key}->begin[{at}] : 255)"])
    if rng.random() < 0.7:
        loop = shape.loop(f"for ({shape.index} i = 0; i < {bound}; i++)", [check, f"{out}->begin[i] ^= mask[i] & {value};"])
    else:
        loop = [shape.pragma.replace("rotate", ""), f"for (int row = 0; row < {key}->mode; row++)",
                f"for ({shape.index} i = 0; i < {bound}; i++) {{",
                check, f"{out}->begin[row * {bound} + i] ^= mask[row * {bound} + i] & {value};", "}"]
    return [DECLARATIONS, NOISE,
            f"{KERNEL} long {name}(struct view *out, const struct view *key, struct owner *owner, struct owner **top,",
            f"const unsigned char *mask, {SIZES}) {{", *loop, "return -1;", "}",
            *runner(rng, name, [
                "static struct arena arena __attribute__((aligned(256))); static unsigned char mask[2048], keys[512];",
                "unsigned char *bytes = (unsigned char *)&arena;",
                "static const size_t fields[] = {offsetof(struct arena, views[0].count), offsetof(struct arena, views[2].size),",
                "  offsetof(struct arena, views[2].mode), offsetof(struct arena, owner.out), offsetof(struct arena, owner.key)};",
                "size_t field = fields[c % 5], start = c % 3 == 0 ? offsetof(struct arena, "
                "after) : c % 3 == 1 ? field : field - 5 * k;",
                "for (int j = 0; j < 512; j++) keys[j] = noise(c, j) | 34;",
                "for (size_t j = 0; j < 1024; j++) {",
                "  int is_data = start + j < offsetof(struct arena, views) || start + j >= offsetof(struct arena, after);",
                "  mask[j] = is_data ? 255 : start + j != field ? 0 : c % 5 < 3 ? 2 : sizeof(struct view) == 32 ? 32 : 0;", "}",
                "for (int j = 0; j < 2; j++) {",
                "  struct view out = {bytes + start, bytes + start + (n >> j), n >> j, 1, c % 7 != 0};",
                "  struct view key = {keys + j, keys + j + d, c % 4 ? 300 : 20, d | 1, e & 3};",
                "  arena.views[j] = out, arena.views[2 + j] = key;", "}",
                "arena.owner.out = arena.views, arena.owner.key = arena.views + 2, arena.top = &arena.owner;",
                f"put({name}(arena.views, arena.views + 2, &arena.owner, &arena.top, mask, n, d, e, k));",
                "put_bytes(arena.before, 128), put_bytes(arena.after, 1024), put(arena.views[0].count), "
                "put(arena.views[2].size);",
                "put(arena.views[2].mode), put(arena.owner.out - arena.views), put(arena.owner.key - arena.views);"])]
