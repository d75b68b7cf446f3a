/* Replaces a division whose quotient takes two values with a comparison, which `peel` can then remove.

     (%j + 1) mod %n  for 0 <= %j < %n    =>    select(%j + 1 < %n, %j + 1, %j + 1 - %n) */
#include "analysis/cost/cost.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/guards.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

/* Provable, or true for all but the smallest divisors. */
static bool need_margin(Guards *guards, const Stmt *loop, const Expr *margin, const Expr *divisor) {
  if (prove_nonnegative(facts_in_loop(loop), margin)) return true;
  const Expr *rest;
  long multiple;
  long shortfall;
  return !expr_as_number(divisor) && expr_as_long(expr_divide(margin, divisor, &rest), &multiple) &&
         multiple > 0 && expr_as_long(rest, &shortfall) && shortfall >= -LONGEST_PEEL &&
         need_nonnegative(guards, loop, margin, REASON_DIVISOR_EXCEEDS_OFFSETS);
}

static bool rewrite(Nest *nest, Stmt *loop, const Division *division) {
  const Expr *x = expr_bare(division->dividend);
  const Expr *d = division->divisor;
  bool rises = expr_is(division->slope, 1);
  if (division->op == OP_AND || (!rises && !expr_is(division->slope, -1)) ||
      !division_matters(nest, division, loop))
    return false;
  const Expr *ends[] = {expr_at(x, loop, loop_low(loop)), expr_at(x, loop, expr_plus(loop_high(loop), -1))};
  static const long quotients[] = {0, 1, -1};
  for (int i = 0; i < 3; i++) {
    long q = quotients[i];
    Guards guards = {.nest = nest};
    const Expr *turn = expr_times(d, q + 1);
    if (need_divisor(&guards, loop, d) &&
        need_margin(&guards, loop, expr_sub(ends[!rises], expr_times(d, q)), d) &&
        need_margin(&guards, loop, expr_sub(expr_plus(expr_add(turn, d), -1), ends[rises]), d) &&
        (q >= 0 || !division_truncates(division))) {
      const Expr *early = expr_binary(OP_LT, division->dividend, turn);
      stmt_set_operand(division->let, 0,
                       operator_is_quotient(division->op)
                           ? expr_select(early, expr_long(x->pool, q), expr_long(x->pool, q + 1))
                           : expr_select(early, expr_sub(x, expr_times(d, q)), expr_sub(x, turn)));
      loop->flags |= FLAG_REWRITTEN;
      if (loop->role == ROLE_SOURCE || loop->role == ROLE_RUN)
        nest_rewrote(nest, loop->site, "peeled the wrap-around of '%s'", division->let->source_text);
      return true;
    }
    guards_undo(&guards, 0);
  }
  return false;
}

static bool rewrite_divisions(Nest *nest, Stmt *loop) {
  bool changed = false;
  List divisions = loop_is_counted(loop) ? loop_divisions(nest, loop) : (List){0};
  EACH_ITEM (Division, division, divisions) changed |= division->slope && rewrite(nest, loop, division);
  return changed;
}

static bool run(Nest *nest) { return rewrite_loops(nest, OUTER_FIRST, rewrite_divisions); }

const Pass two_quotients_pass = {"two-quotients",
                                 "turn a division with two possible quotients into a comparison",
                                 run,
                                 .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED,
                                 .invalidates = PROPERTIES_OF_EXPRESSIONS,
                                 .alias = "wraparound"};
