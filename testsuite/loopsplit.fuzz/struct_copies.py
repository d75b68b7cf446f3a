"""Random loops that copy small structs which hold addresses of locals. The locals are then used through the copies.

Every struct is fully set before the loop, so each copy points to a live local.
"""
import random

from shapes import CELLS, KERNEL, SIZES, Shape, run_all, runner

POINTER, ADDRESS = "target *", "uintptr_t"
LAYOUTS = [[POINTER], [ADDRESS], ["long", POINTER], ["size_t", POINTER], [POINTER, "long"], [POINTER, POINTER],
           ["int", "int", POINTER], [POINTER, "unsigned", "float"], ["double", POINTER], ["short", "void *"],
           ["size_t", ADDRESS], [ADDRESS, "long"], [ADDRESS, POINTER]]
LOCALS = ["u", "v", "w"]


class Record:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.fields = {f"f{j}": t for j, t in enumerate(rng.choice(LAYOUTS))}
        self.links = [field for field, t in self.fields.items() if t in (POINTER, ADDRESS, "void *")]
        self.numbers = [field for field in self.fields if field not in self.links]

    def definition(self) -> str:
        return f"typedef struct {{ {' '.join(f'{t} {field};' for field, t in self.fields.items())} }} record;"

    def value(self, targets: list[str]) -> str:
        return "{" + ", ".join(f"({t})&{self.rng.choice(targets)}" if field in self.links else str(self.rng.randrange(9))
                               for field, t in self.fields.items()) + "}"

    def target(self, of: str) -> str:
        return f"*(target *){of}.{self.rng.choice(self.links)}"


def copies(shape: Shape, record: Record) -> list[str]:
    pick, at = shape.rng.choice, shape.subscript

    def source() -> str:
        return pick([f"table[{at()}]", f"few[{at()} % 2]", f"chosen[{at()} % 2]"]
                    + [f"*sources[{at()} % 2]", "*from", "*from"] * 2)

    def copy() -> str:
        """`memcpy` reads only the table: through a pointer, GCC 12 itself loses what a later field points to."""
        return pick([f"rows[i] = {source()};"] * 5 + [
            f"rows[{at()}] = {source()};", f"if (x[i] & 64) rows[i] = {source()};", f"held = {source()}; rows[i] = held;",
            f"__builtin_memcpy(&rows[i], &table[{at()}], sizeof(record));", f"rows[i] = held; held = {source()};",
            f"rows[i] = i % {shape.d} == 0 ? first : {source()};", f"rows[{at()}] = table[i];"])

    others = [f"total += x[{at()}];"] + [f"rows[i].{field} = {at()};" for field in record.numbers] * 2
    return [*(copy() for _ in range(pick([1, 1, 1, 2]))), pick(others)]


def uses(rng: random.Random, record: Record) -> list[str]:
    """Writes through a copy and reads the locals, or the other way round."""
    copy = rng.choice(["rows[k]", "rows[k]", "rows[n / 2]", "rows[e - 1]"])
    through, digest = record.target(copy), "total = total * 31 + (uint64_t)(u + 3 * v + 5 * w + 7 * spare);"
    return [*rng.choice([[f"{through} = {rng.randrange(40, 99)};", digest], [f"{through} += 9;", digest],
                         [f"{rng.choice(LOCALS)} = 20 + k;", f"total = total * 31 + (uint64_t){through};", "u = v = w = 6;"]]),
            *(f"total += (uint64_t){copy}.{field};" for field in record.numbers)]


def kernel(rng: random.Random, name: str, pragma: str) -> list[str]:
    shape, record = Shape(rng, pragma), Record(rng)
    value = record.value
    return [f"{KERNEL} uint64_t {name}(const unsigned *x, {SIZES}) {{",
            f"typedef {rng.choice(['int', 'int', 'long', 'short', 'double'])} target;", record.definition(),
            "target u = 1, v = 2, w = 3, spare = 4; uint64_t total = 0;", shape.promise(),
            f"record first = {value(LOCALS)}, second = {value(LOCALS)}, blank = {value(['spare'])}, held = blank;",
            f"record few[2] = {{{value(LOCALS)}, {value(LOCALS)}}}, more[2] = {{{value(LOCALS)}, {value(LOCALS)}}};",
            f"record table[{CELLS}], rows[{CELLS}];",
            "const record *from = e & 1 ? &first : &second, *chosen = e & 2 ? few : more;",
            "const record *sources[2] = {&first, &second};",
            f"for (int j = 0; j < {CELLS}; j++) rows[j] = blank, table[j] = x[j] & 32 ? first : second;",
            *shape.nest(shape.header(), copies(shape, record)),
            *(line for _ in range(rng.randint(1, 3)) for line in uses(rng, record)), "return total;", "}",
            *runner(rng, name, [f"put({name}(mem + c, n, d, e, k));"])]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns several kernels, each with its own struct, and `void run_NAME(void)`, which calls them."""
    parts = [f"{name}{j}" for j in range(3)]
    return [*(line for part in parts for line in kernel(rng, part, pragma)), run_all(name, parts)]
