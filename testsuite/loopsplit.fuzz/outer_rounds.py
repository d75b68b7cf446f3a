"""Random uses of `inline(t)` and `registers(t)` inside an outer loop, where `t` lives from round to round.

The first round always produces the widest range, so no round reads an unset element. Some rounds have a negative
divisor or dividend, or an output that overlaps the input, and so fall back to the original loop.
"""
import random

from shapes import CELLS, KERNEL, NOISE, SIZES, Shape, filled, runner

PRODUCING_ROUNDS = ["1", "1", "r % 2 == 0", "r == 0", "r % 3 != 2", "r <= k", "r == 0 || (mem[r + k] & 64)", "r % e == 0"]


class Rounds:
    """The outer loop. Round `r` has `len` elements from `in`, and the first has `widest`."""

    def __init__(self, rng: random.Random, pragma: str) -> None:
        self.rng, pick = rng, rng.choice
        self.shape = Shape(rng, pragma)
        self.element = pick(["unsigned", "unsigned", "uint16_t", "uint64_t", "uint8_t"])
        self.producing = pick(PRODUCING_ROUNDS)
        block, shrink = pick([8, 16, 24, 50]), pick([1, 3, 20])
        count, self.length, self.base = pick([
            ("e + 2", "n", "0"), ("e + 2", "n", "r"), ("e + 2", f"n - {shrink} * r", "0"), ("e + 2", "n >> r", "r"),
            ("e + 2", "r & 1 ? 0 : n", "0"),
            *[(f"(n + {block - 1}) / {block}", f"MIN({block}, n - {block} * r)", f"{block} * r")] * 2])
        self.header = f"for (int r = 0; r < {count}; r++) {{"

    def locals(self) -> list[str]:
        pick, d = self.rng.choice, self.shape.d
        return [f"int len = {self.length}, by = {pick([d, d, f'{d} + r', f'r % 3 == 1 ? -{d} : {d}'])};",
                f"int shift = {pick(['0', '0', 'k', 'k - 3 * r'])}; if (r == 0) widest = len;",
                f"const {self.element} *in = x + {self.base};",
                f"{self.element} *out = y + {pick([self.base, self.base, '(r & 1) * 200'])};"]

    def term(self) -> str:
        """A value that depends on `i`. `b` points to the middle of its array, for the negative subscripts."""
        return self.rng.choice(["in[i]", "r", "b[(i + shift) / by]", "b[i / by]", "b[(i + shift) % by]", "i / by"])

    def inline(self) -> tuple[str, list[str]]:
        pick, reach = self.rng.choice, self.rng.choice([0, 0, 1, 2])
        value = pick(["in[i] * 4 + r", "in[i] + r", "in[i] * 3", f"in[i] + {self.term()}", f"i * 5 + {self.term()}"])
        read = pick([f"t[i + {reach}]", f"t[i] + t[i + {reach}]", f"t[i + {reach}] + {self.term()}", f"t[i / {self.shape.d}]"])
        use = pick([f"out[i] += {read};", f"out[i] += {read};", f"out[i] = {read};", f"total = total * 3 + {read};"])
        produce = [f"if ({self.producing})", f"for (int i = 0; i < len; i++) t[i] = {value};"]
        consume = self.shape.loop(f"for (int i = 0; i < {pick(['len', 'len', 'widest'])} - {reach}; i++)", [use], "inline(t)")
        body = pick([produce + consume] * 5 + [["if (r > 0) {", *consume, "}", *produce]])
        return f"{self.element} t[{pick(['256', '256', 'n + 1'])}];", body + pick([[], [], [], ["x[r] += 7;"]])

    def registers(self) -> tuple[str, list[str]]:
        pick, size = self.rng.choice, self.rng.choice([2, 3, 4, 4, 8])
        at = pick([f"i % {size}", f"i % {size}", f"(i + r) % {size}", f"(i + k) % {size}", f"i / 2 % {size}"])
        work = pick([[f"t[{at}] += in[i] + {self.term()};"], [f"out[i] = t[{at}] + {self.term()};"],
                     [f"out[i] += t[{at}];", f"t[i % {size}] = in[i] ^ {self.term()};"]])
        every = f"for (int j = 0; j < {size}; j++)"
        return f"{self.element} t[{size}];", [
            f"if ({self.producing}) {every} t[j] = in[j] + r;",
            *self.shape.loop("for (int i = 0; i < len; i++)", work, "registers(t)"),
            f"if ({pick(['1', 'r & 1'])}) {every} total = total * 3 + t[j];"]


def generate(rng: random.Random, name: str, pragma: str) -> list[str]:
    """Returns a kernel and `void run_NAME(void)`, which calls it."""
    rounds = Rounds(rng, pragma or "#pragma loopsplit")
    declaration, body = rng.choice([rounds.inline, rounds.inline, rounds.registers])()
    element, restrict = rounds.element, rng.choice(["restrict ", ""])
    source = "x" if restrict else "c % 3 ? x : y + (c & 1) * 200 + c % 4 / 2 * k"
    return [NOISE, "#define MIN(a, b) ((a) < (b) ? (a) : (b))",
            f"{KERNEL} uint64_t {name}({element} *{restrict}y, {element} *{restrict}x, const {element} *b, {SIZES}) {{",
            f"uint64_t total = 0; int widest = 0; {declaration}", rounds.shape.promise(),
            rounds.header, *rounds.locals(), *body, "}", "return total;", "}",
            *runner(rng, name, [
                filled(element, "x", "noise(c, j)"), filled(element, "y", "noise(j, c)"), filled(element, "b", "noise(j, j)"),
                f"put({name}(y, {source}, b + {CELLS // 2}, n, d, e, k)), put_bytes(y, sizeof y);"])]
