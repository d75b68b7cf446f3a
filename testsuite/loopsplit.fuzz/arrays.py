"""Random loops that stress memory: overlap, guard pages, sizes in memory, floats, OpenMP and local arrays.

Every index stays below CELLS for all sizes that the caller tries, so no simulation is needed.
"""
import random

CELLS = 1024


class Kernel:
    def __init__(self, rng: random.Random, pragma: str) -> None:
        self.rng, self.pragma = rng, pragma
        pick = rng.choice
        self.element = pick(["float", "float", "unsigned", "uint8_t", "uint16_t", "double", "uint64_t"])
        self.index = pick(["int", "int", "unsigned", "size_t", "long"])
        self.parallel = rng.random() < 0.12
        self.restrict = self.parallel or rng.random() < 0.25
        self.n = pick(["n", "n", "s->n"])
        self.d = pick(["d", "d", "d", "s->d", "divisor", "4", "3", "30", "16", "(1 << (d & 3))"])
        self.rows = pick([1, 1, 3])
        self.local = pick([""] * 4 + ["registers", "inline"]) if pragma and not self.parallel else ""

    def subscript(self) -> str:
        d, n = self.d, self.n
        return self.rng.choice([
            "i", "i", "i + 1", f"i / {d}", f"i / {d}", f"i % {d}", f"(i + k) % {d}", f"(i + k) / {d}", f"(i + 1) % {n}",
            f"(i + {n} - 1) % {n}", f"i / {d} % e", f"i / ({d} * e)", "i >> (e & 3)", f"i & ({d} - 1)", f"i * e / {d}",
            f"({n} - 1 - i) / {d}", f"i / {d} * {d}", f"y * {n} + i", f"(y * {n} + i) / {d}", f"y / {d}", "i % 2",
            f"floor_div((long)i - k, (long){d}) + k", f"floor_mod((long)i - k, (long){d})",
        ])

    def statement(self) -> str:
        pick, at = self.rng.choice, self.subscript
        value = pick([f"a[{at()}]", f"a[{at()}] + b[{at()}]", f"a[i] - b[{at()}] / 2", f"b[{at()}] + ({at()})"])
        if self.local == "inline":
            value += pick([" + t[i]", f" + t[i / {self.d}]", " + t[i + 1] - t[i]"])
        if self.parallel:
            return f"o[y * {self.n} + i] = {value};"
        return pick([f"o[i] = {value};"] * 3 + [
            f"o[y * {self.n} + i] = {value};", f"o[{at()}] += {value};", f"o[i] = o[{at()}] / 2 + {value};",
            f"total += {value};", f"if (i % {self.d} == 0) o[i] = {value};", f"if (i > k) o[{at()}] = {value};",
            f"if (i % {self.d} < e) o[i] = 1; else o[i] = {value};", f"o[i] = b[s->at++ & 3] + {value};",
            f"if (a[i] > 100) o[used++ & 511] = {value};", "if (a[i] == 77) break;",
            f"o[i] = b[used & 511]; used = (used + e) % {self.d};",
        ])

    def loops(self) -> list[str]:
        pick, t, n = self.rng.choice, self.index, self.n
        body = [self.statement() for _ in range(pick([1, 1, 1, 2, 3]))]
        pragma = self.pragma
        if self.local == "registers":
            body.append(f"t[{pick(['i % 4', '(i + k) & 1', 'i % 3', 'i / 2 % 2'])}] += a[i];")
        if self.local:
            pragma += f" {self.local}(t)"
        if "rotate" in pragma and not self.parallel:
            body.insert(self.rng.randrange(len(body) + 1), "\n#pragma loopsplit cut\n")
        header = pick([f"{t} i = 0; i < ({t}){n}; i++"] * 4 + [f"{t} i = k; i < ({t}){n}; i += {pick([1, 2, 3])}",
                                                               f"long i = (long){n} - 1; i >= 0; i--"])
        openmp = ["#pragma omp parallel for num_threads(2)"] * self.parallel
        rows = f"for (int y = 0; y < {self.rows}; y++) {{"
        inner = [f"for ({header}) {{", *body, "}"]
        if "rotate" in pragma or self.local or self.rng.random() < 0.5:
            return [rows, pragma, *openmp, *inner, "}"]
        return [pragma, *openmp, rows, *inner, "}"]

    def source(self, name: str) -> list[str]:
        e = self.element
        produce = f"for (int j = 0; j <= n; j++) t[j] = a[j] * 2 + b[j / {self.d}];"
        local = {"": "", "registers": f"{e} t[4] = {{0}};", "inline": f"{e} t[{CELLS}]; {produce}"}[self.local]
        result = " + t[0] + t[1] * 2 + t[2] * 3 + t[3] * 4" * (self.local == "registers")
        return [
            f"__attribute__((noipa)) {e} {name}({e} *{'restrict ' * self.restrict}o, const {e} *a, const {e} *b,",
            "    struct sizes *s, int n, int d, int e, int k) {",
            f"  {e} total = 0; unsigned used = 0; {local}", *self.loops(), f"  return total + used{result};", "}",
        ]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    kernel = Kernel(rng, pragma)
    e = kernel.element
    lines = [*kernel.source(name), f"static void run_{name}(void) {{",
             f"  {e} *area = ({e} *)fenced({4 * CELLS} * sizeof({e}));", "  static const int calls[][6] = {"]
    for _ in range(40):
        n = rng.choice([0, 1, 2, 11, 12, 13, 31, 32, 33, 64, rng.randrange(200), rng.randrange(200)])
        gaps = [rng.choice([CELLS] * 3 + [0, 0, 1, 3, 8, n] * (not kernel.restrict)) for _ in range(2)]
        d = rng.choice([1, 2, 3, 4, 5, 7, 8, 9, 16, 30, 33, 64, 150])
        lines.append(f"    {{{n}, {d}, {rng.randint(1, 4)}, {rng.choice([0, 0, 1, 5, 40])}, {gaps[0]}, {gaps[1]}}},")
    return [*lines, "  };", "  for (int c = 0; c < 40; c++) {", "    const int *p = calls[c];",
            "    struct sizes s = {p[0], divisor = p[1], (unsigned char)(c * 50)};",
            f"    for (unsigned i = 0; i < {4 * CELLS}; i++) area[i] = ({e})(i * 2654435761u >> 25);",
            f"    {e} result = {name}(area, area + p[4], area + 2 * p[5], &s, p[0], p[1], p[2], p[3]);",
            f"    put_bytes(&result, sizeof result), put_bytes(area, {2 * CELLS} * sizeof *area), put(s.at);", "  }", "}"]
