"""Writes a loop with given types, in a given form. Each spelling is a function that the driver can call."""
from itertools import product
from typing import NamedTuple

from loops import Loop

TYPES = ["int", "unsigned", "long", "size_t"]
MIXES = list(product(TYPES, repeat=3))  # Of the counter, the bound and the sizes.
PRELUDE = """#include <stdint.h>
#include <stdlib.h>
#ifdef __cplusplus
#include <vector>
#define EXPORT extern "C"
#else
#define EXPORT
#endif
#define KERNEL __attribute__((noipa)) static void
static int cursor;
"""
ARGUMENTS = "T *y, const T *x, const T *s, B n, D d, D e, D one, const D *shape, const D *stride"
NAMES = "y, x, s, n, d, e, one, shape, stride"
PRAGMA = '_Pragma("loopsplit")'
COUNTING = f"{PRAGMA} for (I i = 0; i < n; i++) {{ BODY }}"


class Form(NamedTuple):
    language: str
    kernel: str  # Its parameters and its body.
    call: str = f"NAME_kernel({NAMES});"
    types: str = ""


def through(prefix: str, text: str) -> str:
    """Has the text reach each of its inputs through the prefix."""
    names = NAMES.split(", ")
    return "".join(f"\n#define {name} {prefix}{name}_" for name in names) + f"\n{text}" + "".join(f"\n#undef {name}"
                                                                                                  for name in names) + "\n"


FIELDS = "T *y_; const T *x_, *s_; B n_; D d_, e_, one_; const D *shape_, *stride_;"
FORMS = [
    Form("c", f"({ARGUMENTS}) {{ BEFORE {COUNTING} }}"),
    Form("c", f"({ARGUMENTS}) {{ BEFORE {PRAGMA} for (I i = 0; i != n; ++i) {{ BODY }} }}"),
    Form("c", f"({ARGUMENTS}) {{ BEFORE I i = 0; {PRAGMA} while (i < n) {{ BODY i++; }} }}"),
    Form("c", f"({ARGUMENTS}) {{ BEFORE I i = 0; if (n < 1) return; {PRAGMA} do {{ BODY }} while (++i < n); }}"),
    Form("c", f"({ARGUMENTS}) {{ BEFORE {PRAGMA} for (I m = 1; m <= n; m++) {{ I i = m - 1; BODY }} }}"),
    Form("c", f"({ARGUMENTS}) {{ BEFORE {PRAGMA} for (T *p = y; p < y + n; p++) {{ I i = p - y; BODY }} }}"),
    Form("c", f"({ARGUMENTS}) {{ BEFORE I i = 0; {PRAGMA} for (B left = n; left--; i++) {{ BODY }} }}"),
    Form("c", f"(const struct NAME_job *job) {{ {through('job->', f'BEFORE {COUNTING}')} }}",
         f"struct NAME_job job = {{{NAMES}}}; NAME_kernel(&job);", f"struct NAME_job {{ {FIELDS} }};"),
    Form("c++", "(std::vector<T> &y, const std::vector<T> &x, const std::vector<T> &s, const D &d, const D &e, const D &one, "
         f"const std::vector<D> &shape, const std::vector<D> &stride) {{ BEFORE {PRAGMA} for (I i = 0; i < y.size(); "
         f"i++) {{ BODY }} }}",
         "std::vector<T> out(y, y + n); NAME_kernel(out, {x, x + 2 * n}, {s, s + n}, d, e, one, {shape, shape + 3}, {stride, "
         "stride + 3});"
         " for (long i = 0; i < count; i++) y[i] = out[i];"),
    Form("c++", "(F &&work) { work(); }", f"NAME_kernel([&] {{ BEFORE {COUNTING} }});", "template <class F>"),
]


def in_c(name: str, loop: Loop, body: str, form: Form, mix: tuple[str, ...]) -> str:
    before, _, body = body.rpartition("@")
    text = (f"{form.types} KERNEL NAME_kernel{form.kernel}\n"
            "EXPORT void NAME(T *y, const T *x, const T *s, long count, long d0, long e0) {\n"
            "B n = count; D d = d0, e = e0, one = count > 0, sizes[] = {e, 3, d}, steps[] = {0, d, 1};\n"
            f"const D *shape = sizes, *stride = steps; {form.call} }}")
    text = text.replace("NAME", name).replace("BEFORE", before).replace("BODY", body)
    types = dict(zip("IBDT", (*mix, loop.element)))
    return "".join(f"#define {key} {value}\n" for key, value in types.items()) + text + "".join(f"\n#undef {key}"
                                                                                                for key in types) + "\n"


FORTRAN_FORMS = [
    ("0:", 4, "do i = 0, n - 1\nBODY\nend do"), ("0:*", 8, "do i = 0, n - 1\nBODY\nend do"),
    ("0:", 8, "i = 0\ndo while (i < n)\nBODY\ni = i + 1\nend do"), ("0:*", 4, "do m = 1, n\ni = m - 1\nBODY\nend do")]


def in_fortran(name: str, body: str, form: tuple[str, int, str]) -> str:
    """The kernel takes assumed-shape or assumed-size arrays, from another file as far as GCC can tell."""
    bounds, kind, loop = form
    declarations = (f"real :: y({bounds}), x({bounds}), s({bounds})\n"
                    f"integer({kind}) :: n, d, e, one, shape({bounds}), stride({bounds})\n")
    return (f"subroutine {name}_kernel({NAMES})\n{declarations}integer({kind}) :: i, k, m, rest, at\n"
            f"{loop.replace('BODY', body)}\nend subroutine\n"
            f"subroutine {name}(y, x, s, n, d, e) bind(c)\nreal :: y(*), x(*), s(*)\ninteger(8), value :: n, d, e\n"
            f"interface\nsubroutine {name}_kernel({NAMES})\n{declarations}end subroutine\nend interface\n"
            f"call {name}_kernel(y(1:n), x(1:2 * n), s(1:n), int(n, {kind}), int(d, {kind}), int(e, {kind}), 1_{kind}, &\n"
            f"int([e, 3_8, d], {kind}), int([0_8, d, 1_8], {kind}))\nend subroutine\n")
