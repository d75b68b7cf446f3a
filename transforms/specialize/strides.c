/* Finds the usual values of a rewritten loop's run-time strides: one element, zero for an operand that is
   broadcast, one element back for one that is flipped, and two for one that is subsampled. GCC vectorizes
   none of them well while the stride is unknown.

     for %r { load [%a + 4 * %s * %r] }
       =>    if %s == 1 { for %r { load [%a + 4 * %r] } } else if %s == 0 ... */
#include "transforms/specialize/specialize.h"

#include <stdlib.h>

/* A select has three operands that may be broadcast. */
enum { MOST_BROADCASTS = 3 };

typedef struct {
  const Expr *size; /* In elements or in bytes, as the source has it. */
  long unit;        /* Its value for one element. */
  bool overwrites;  /* A store has it, and no load of that address. */
  bool is_column;   /* A loop around already walks the array element by element, as in a transposition. */
} Stride;

/* A stride that is also a divisor or a loop's length is that of a column, as in a transposition. */
static bool is_dimension(const Nest *nest, const Expr *size) {
  EACH_NESTED (stmt, &nest->body) {
    const Atom *division = source_division(stmt);
    const Expr *length = division                                          ? division->args[1]
                         : stmt->kind == STMT_FOR && loop_is_counted(stmt) ? loop_trips(stmt)
                                                                           : NULL;
    if (length && length->count && expr_exact_quotient(length, size)) return true;
  }
  return false;
}

static bool is_read_too(const List *accesses, const Stmt *store) {
  EACH_ITEM (Stmt, load, *accesses)
    if (load->kind == STMT_LOAD && accesses_agree(load, store)) return true;
  return false;
}

static bool is_walked_outside(const Stmt *loop, const Expr *start, long bytes) {
  while ((loop = enclosing_loop(loop)))
    if (linear_in(start, loop->result).slope == expr_long(start->pool, bytes)) return true;
  return false;
}

static void note_stride(Nest *nest, const Stmt *loop, const List *accesses, const Stmt *access,
                        List *strides) {
  Affine form = affine_in(access->operands[0], loop);
  const Expr *slope = form.slope;
  long factor;
  if (!slope || expr_as_number(slope) || !expr_as_long(common_factor(slope), &factor) ||
      !expr_is_total(facts_at(loop), slope))
    return;
  long bytes = access_bytes(access);
  if (factor % bytes && bytes % factor) return;
  bool is_column = is_walked_outside(loop, form.offset, bytes);
  if (mpz_sgn(slope->terms->coefficient) < 0 && slope->count == 1) factor = -factor;
  Stride found = {expr_exact_quotient(slope, expr_long(&nest->pool, factor)),
                  factor % bytes ? bytes / labs(factor) : 1,
                  access->kind == STMT_STORE && !is_read_too(accesses, access), is_column};
  EACH_ITEM (Stride, known, *strides)
    if (known->size == found.size) {
      known->overwrites |= found.overwrites;
      return;
    }
  if (!is_dimension(nest, found.size)) LIST_ADD_COPY(nest_arena(nest), strides, found);
}

/* Strides of one element make the main version, unless one of them is a column's. There is no copy
   where a test for another part of the loop has ruled them out. */
static void name_versions(Nest *nest, Stmt *loop, Stmt *copy, const List *strides, const char *odd) {
  bool has_column = false;
  EACH_ITEM (Stride, stride, *strides) has_column |= stride->is_column;
  if (!has_column && !odd) name_version(nest, loop, "other strides");
  if (copy && has_column) name_version(nest, copy, odd ? odd : "stride 1");
  if (copy && !has_column && odd && *as_loop(copy)->version_name) as_loop(copy)->version_name = odd;
}

/* All strides are one element, but for `odd`, if given, which has so many. False if the loop is to get no
   further version. */
static bool add_version(Nest *nest, Stmt *loop, const List *strides, const Stride *odd, long elements) {
  Case usual = {.purpose = odd ? PURPOSE_MODE : PURPOSE_USUAL};
  EACH_ITEM (Stride, stride, *strides)
    add_premise(&usual,
                (Premise){PREMISE_STRIDE, stride->size, (stride == odd ? elements : 1) * stride->unit});
  const char *name = arena_format(nest_arena(nest), "stride %ld", elements);
  if (!budget_allows_copies(nest, loop, 1) || !case_pays(nest, loop, &usual, name, 1)) return false;
  Stmt *copy = specialize(nest, loop, &usual).copy;
  if (copy != loop) name_versions(nest, loop, copy, strides, odd ? name : NULL);
  return copy != loop;
}

/* A walk with one such operand may flip, reflect or subsample it. */
static bool is_view(const Stmt *loop, const List *strides) {
  return as_loop(loop)->is.walked && strides->count == 1;
}

static bool version_loop(Nest *nest, Stmt *loop) {
  if (!loop_merits_versions(nest, loop) || as_loop(loop)->is.scalar || !loop_looks_vectorizable(loop))
    return false;
  List accesses = accesses_in(nest, loop);
  List strides = {0};
  EACH_ITEM (Stmt, access, accesses) note_stride(nest, loop, &accesses, access, &strides);
  if (!strides.count || !add_version(nest, loop, &strides, NULL, 1)) return strides.count > 0;
  if (is_view(loop, &strides) && !add_version(nest, loop, &strides, strides.items[0], -1)) return true;
  int broadcasts = 0;
  for (int i = strides.count; i-- && broadcasts < MOST_BROADCASTS;) {
    const Stride *stride = strides.items[i];
    if (!stride->overwrites && ++broadcasts && !add_version(nest, loop, &strides, stride, 0)) return true;
  }
  if (is_view(loop, &strides) && broadcasts) add_version(nest, loop, &strides, strides.items[0], 2);
  return true;
}

const Pass strides_pass = {
    "strides",
    "specialize a rewritten loop for run-time strides of one element, either way, and of zero or two",
    .each_loop = version_loop,
    WITH_COPIES,
    .needs = PROPERTY_COUNTED,
    .cost = COST_VERSIONS};
