/* Finds the source's divisions and relates them to a loop's index. */
#ifndef LOOPSPLIT_DIVISIONS_H
#define LOOPSPLIT_DIVISIONS_H

#include "analysis/ir/ir.h"

typedef struct {
  Stmt *let;
  Operator op; /* OP_AND is a remainder if its mask turns out to be 2^k - 1. */
  const Expr *dividend, *divisor;
  const Expr *slope, *offset; /* Null unless the dividend is slope * index + offset. */
  bool is_period; /* It is not the let's own, but counts the periods in which that one repeats its steps. */
} Division;

/* The operation of a let that stands for a division, shift or mask of the source, or null. */
const Atom *source_division(const Stmt *stmt);
/* The divisions by an invariant whose nearest loop is this one. */
List loop_divisions(Nest *nest, const Stmt *loop);
/* What stands for a division of `loop` in an unchanged copy of it. */
const Division *division_in_copy(Nest *nest, const Stmt *copy, const Stmt *loop, const Division *division);
/* True if the machine would use its divider. */
bool let_uses_divider(const Stmt *stmt);
static inline bool division_is_slow(const Division *division) { return let_uses_divider(division->let); }
/* The dividend, without the promises that hold only in the iterations that divide. */
const Expr *dividend_throughout(const Division *division, const Stmt *loop);
bool division_truncates(const Division *division);
bool divisions_agree(const Division *a, const Division *b);
/* True if its result reaches an address or a branch. */
bool division_steers(Nest *nest, const Division *division, const Stmt *loop);
/* True if the loop, or one in it, has a division or a scheduling clause. */
bool loop_has_work(const Stmt *loop);
/* Writes `e` as slope * index + offset with both invariant. */
bool expr_is_affine(const Expr *e, const Stmt *loop, const Expr **slope, const Expr **offset);
/* `e` in terms of the loop's index and invariants, with its divisions written out. Null if it needs more. */
const Expr *expr_of_index(const Expr *e, const Stmt *loop);
/* True if the source's loop used the divider. */
bool source_loop_divided(const Nest *nest, const Stmt *loop);
/* True if the loop is not brief, and has lost a division to a strategy or all of them on the way. */
bool loop_merits_versions(const Nest *nest, const Stmt *loop);

#endif
