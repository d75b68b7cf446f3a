"""C expressions that carry an evaluator, so that a generator can rule out undefined behaviour."""
import operator
from collections.abc import Callable
from typing import NamedTuple

Env = dict[str, int]


class Rejected(Exception):
    """The arguments cause undefined behaviour or too many iterations."""


class Type(NamedTuple):
    name: str
    bits: int
    min: int
    max: int

    def wrap(self, v: int) -> int:
        return (v - self.min) % (1 << self.bits) + self.min

    def literal(self, v: int) -> str:
        if abs(v) < 1 << 63:
            return str(v)
        low = f"{v % (1 << 64):#x}u"
        return low if self.bits <= 64 else f"(uint128_t){(v >> 64) % (1 << 64):#x}u << 64 | {low}"


class Expr(NamedTuple):
    text: str
    type: Type
    value: Callable[[Env], int]


def integer(bits: int, signed: bool) -> Type:
    low = -(1 << bits - 1) if signed else 0
    return Type(f"{'' if signed else 'u'}int{bits}_t", bits, low, low + (1 << bits) - 1)


def truncate(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


INT, LONG = integer(32, True), integer(64, True)
TYPES = [INT] * 6 + [integer(b, s) for b in (8, 16, 32, 32, 64, 64, 64, 128) for s in (True, False)]
OPS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_, ">>": operator.rshift,
    "/": truncate, "%": lambda a, b: a - truncate(a, b) * b, "floor_div": operator.floordiv,
    "floor_mod": operator.mod, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge, "!=": operator.ne, "==": operator.eq,
}


def var(name: str, t: Type) -> Expr:
    return Expr(name, t, operator.itemgetter(name))


def const(v: int) -> Expr:
    return Expr(str(v), INT, lambda env: v)


def cast(e: Expr, t: Type) -> Expr:
    return Expr(f"({t.name}){e.text}", t, lambda env: t.wrap(e.value(env)))


def binary(a: Expr, op: str, b: Expr) -> Expr:
    t = max(INT, a.type, b.type, key=lambda c: c.max)  # The usual arithmetic conversions.
    apply, divides = OPS[op], op in ("/", "%", "floor_div", "floor_mod")

    def value(env: Env) -> int:
        x, y = t.wrap(a.value(env)), t.wrap(b.value(env))
        if divides and (y == 0 or (y == -1 and x == t.min)):
            raise Rejected
        v = apply(x, y)
        if t.min < 0 and not t.min <= v <= t.max:
            raise Rejected
        return t.wrap(v)

    if op.startswith("floor"):  # The macros test signs, so convert the operands first.
        return Expr(f"{op}({cast(a, t).text}, {cast(b, t).text})", t, value)
    return Expr(f"({a.text} {op} {b.text})", t, value)
