/* How loops are arranged, and what varies in them. */
#ifndef LOOPSPLIT_LOOPS_H
#define LOOPSPLIT_LOOPS_H

#include "analysis/loops/effects.h"

static inline bool loop_is_innermost(const Stmt *loop) { return !region_has_kind(loop_body(loop), STMT_FOR); }
/* Counted and innermost, with no exit and no effect but its loads, stores and errno. */
bool loop_is_plain(const Stmt *loop);
/* True if GCC will not see the loop as the source had it. */
static inline bool loop_is_touched(const Stmt *loop) {
  return !loop_is(loop, TRAIT_WHOLE) || as_loop(loop)->is.rewritten;
}
bool region_is_fallback(const Region *region);
/* True in a version's fallback and in loops that are off. Passes do not restructure such code. */
bool stmt_is_frozen(const Stmt *stmt);
/* True in the fallback that stands for the untouched nest. Lowering never copies it. */
bool stmt_is_original(const Stmt *stmt);
/* The loops that passes may rewrite, outer ones first. */
List active_loops(Nest *nest);
/* True if `e` uses nothing that `scope` defines. */
bool expr_is_invariant(const Expr *e, const Stmt *scope);
bool operands_are_invariant(const Stmt *stmt, const Stmt *scope);
/* True if every iteration that starts reaches the statement. */
bool runs_every_iteration(const Stmt *stmt, const Stmt *loop);
/* True if a variable passes a value from one iteration to the next, or out of the loop. */
bool loop_carries_values(const Stmt *loop);
/* The value of `e` in the iteration `index`. */
const Expr *expr_at(const Expr *e, const Stmt *loop, const Expr *index);
/* The only other statement of the loop that touches the variable, if it is a later, unconditional set. */
Stmt *only_set_after(const Stmt *get);
/* True if a clause schedules the loop, one around it or one in it. */
bool loop_is_scheduled(const Stmt *loop);
/* True if the statement gets the same operands again in each round of the loop around its own. */
bool repeats_in_outer_loop(const Stmt *stmt);
/* True if another version reads a table, and leaves this loop the calls that it declines. */
bool loop_is_beside_table(const Nest *nest, const Stmt *loop);

#endif
