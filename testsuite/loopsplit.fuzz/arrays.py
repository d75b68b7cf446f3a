"""Random loops that stress memory: overlap, guard pages, pointers, sizes in memory, OpenMP and local arrays.

Every index stays below CELLS for all sizes that the caller tries, so no simulation is needed. A twin of
the kernel finds how far each array is touched, and the array then ends there, at a guard page.
"""
import random
import re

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
        self.d = pick(["d", "d", "d", "s->d", "divisor", "4", "3", "30", "16", "(1 << (d & 3))", "(d * e)"])
        self.size = pick(["int", "int", self.index])
        self.rows = pick([1, 1, 3])
        self.local = pick([""] * 4 + ["registers", "inline"]) if pragma and not self.parallel else ""
        self.walks = not self.parallel and rng.random() < 0.2
        self.copies = not self.parallel and rng.random() < 0.15  # It works on a local copy of the output.

    def subscript(self) -> str:
        d, n = self.d, self.n
        return self.rng.choice([
            "i", "i", "i + 1", f"i / {d}", f"i / {d}", f"i % {d}", f"(i + k) % {d}", f"(i + k) / {d}", f"(i + 1) % {n}",
            f"(i + {n} - 1) % {n}", f"i / {d} % e", f"i / ({d} * e)", "i >> (e & 3)", f"i & ({d} - 1)", f"i * e / {d}",
            f"({n} - 1 - i) / {d}", f"i / {d} * {d}", f"y * {n} + i", f"(y * {n} + i) / {d}", f"y / {d}", "i % 2",
            f"floor_div((long)i - (long)k, (long){d}) + k", f"floor_mod((long)i - (long)k, (long){d})",
            f"i % {d} / e", "i / e", "i % e", f"i / {d} % e / (k + 1)", f"(k + y) / {d}", "after + i",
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
            f"o[i] = b[used & 511]; used = (used + e) % {self.d};", "if (k) o[i] += b[i / unset];",
            f"if (a[i] > o[i / {self.d}]) o[i / {self.d}] = a[i];", f"if (a[i] < 60) o[i] = {value};",
        ] + [f"w[0] = p[0] + {value};"] * 6 * self.walks)

    def loops(self) -> list[str]:
        pick, t, n, e = self.rng.choice, self.index, self.n, self.element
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
        if self.walks:
            rows += f" {e} *w = o, *end = o + {n}; const {e} *p = a;"
            header = f"; w {pick(['<', '!='])} end; w++, p++"
            body.insert(0, f"{t} i = {pick(['p - a', 'w - o'])};")
        inner = [f"for ({header}) {{", *body, "}"]
        if "rotate" in pragma or self.local or self.rng.random() < 0.5:
            return [rows, pragma, *openmp, *inner, "}"]
        return [pragma, *openmp, rows, *inner, "}"]

    def source(self, name: str) -> str:
        e, t = self.element, self.size
        produce = f"for (int j = 0; j <= (int)n; j++) t[j] = a[j] * 2 + b[j / {self.d}];"
        local = {"": "", "registers": f"{e} t[4] = {{0}};", "inline": f"{e} t[{CELLS}]; {produce}"}[self.local]
        result = " + t[0] + t[1] * 2 + t[2] * 3 + t[3] * 4" * (self.local == "registers")
        loops = self.loops()
        if self.rng.random() < 0.25:
            loops += ["after = (used + (total > 50)) & 7;", *self.loops()]
        if self.copies:
            loops = [f"{e} copy[{CELLS}] = {{0}}; {{ {e} *o = copy;", *loops, "} total += copy[3] + copy[29] * 2;"]
        return "\n".join([
            f"__attribute__((noipa)) {e} {name}({e} *{'restrict ' * self.restrict}o, const {e} *a, const {e} *b,",
            f"    struct sizes *s, {t} n, {t} d, {t} e, {t} k) {{",
            f"  {e} total = 0; unsigned used = 0, after = 0; {t} unset; if (k) put(1), unset = (d & 7) + 1; {local}",
            *loops, f"  return total + used{result};", "}",
        ])


def tracking_twin(source: str, name: str) -> str:
    """The kernel without pragmas, with every element passed through TOUCH."""
    source = re.sub(r"#pragma.*", "", source).replace(f"{name}(", f"twin_{name}(").replace("noipa", 'optimize("O0")')
    closers: list[str] = []

    def wrap(bracket: re.Match[str]) -> str:
        if bracket[0] == "]":
            return closers.pop()
        closers.append("])" if bracket[1] else "]")
        return f"TOUCH({bracket[0]}" if bracket[1] else "["

    return re.sub(r"(\b[oabpw])?\[|\]", wrap, source)


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    kernel = Kernel(rng, pragma)
    source, e = kernel.source(name), kernel.element
    calls = []
    for _ in range(40):
        n = rng.choice([0, 1, 2, 11, 12, 13, 31, 32, 33, 64, rng.randrange(200), rng.randrange(200)])
        gaps = [rng.choice([CELLS] * 3 + [0, 0, 1, 3, 8, n] * (not kernel.restrict)) for _ in range(2)]
        sizes = [n, rng.choice([1, 2, 3, 4, 5, 7, 8, 9, 16, 30, 33, 64, 150]), rng.randint(1, 4)]
        calls.append("{" + ", ".join(map(str, [*sizes, rng.choice([0, 0, 1, 5, 40]), *gaps])) + "}")
    return [f"""typedef {e} element;
enum {{ CELLS = {CELLS} }};
static element area[4 * CELLS];
static size_t reach[3];
#define TOUCH(x) (*(element *)touch(&(x)))
static const element *touch(const element *at) {{
  size_t cell = ((uintptr_t)at - (uintptr_t)area) / sizeof *at;
#pragma omp critical
  if (cell < 3 * CELLS && cell % CELLS >= reach[cell / CELLS]) reach[cell / CELLS] = cell % CELLS + 1;
  return at;
}}
{source}
{tracking_twin(source, name)}
__attribute__((noipa, optimize("O1"))) static void fill(element *to, size_t first, size_t count) {{
  for (size_t i = 0; i < count; i++) to[i] = (element)((unsigned)(first + i) * 2654435761u >> 25);
}}
__attribute__((noipa, optimize("O1"))) static void call(__typeof__({name}) *run, const int *p, element **at) {{
  struct sizes s = {{p[0], divisor = p[1], (unsigned char)(p[1] * 50)}};
  element result = run(at[0], at[1], at[2], &s, p[0], p[1], p[2], p[3]);
  put_bytes(&result, sizeof result), put(s.at);
}}
__attribute__((optimize("O1"))) static void run_{name}(void) {{
  static const int calls[40][6] = {{{", ".join(calls)}}};
  element *ends[3];
  for (int k = 0; k < 3; k++) ends[k] = (element *)(fenced(65536) + 65536);
  for (int c = 0; c < 40; c++) {{
    const int *p = calls[c];
    element *near[] = {{area, area + p[4], area + 2 * p[5]}}, *far[] = {{area, area + CELLS, area + 2 * CELLS}};
    fill(area, 0, 4 * CELLS), call({name}, p, near), put_bytes(area, 2 * CELLS * sizeof *area);
    reach[0] = reach[1] = reach[2] = 0;
    fill(area, 0, 4 * CELLS), call(twin_{name}, p, far);
    for (int k = 0; k < 3; k++) fill(far[k] = ends[k] - reach[k], k * CELLS, reach[k]);
    call({name}, p, far), put_bytes(far[0], reach[0] * sizeof *area);
  }}
}}"""]
