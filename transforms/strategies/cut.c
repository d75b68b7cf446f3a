/* Writes a quotient that takes two values as a test of the index, at which conditions/turns.c cuts the loop.
     (%j + 1) mod %n  for 0 <= %j < %n    =>    select(%j + 1 < %n, %j + 1, %j + 1 - %n) */
#include "transforms/strategies/shared.h"

/* Cycles for the bounds of the parts, from the sweep of trip counts on Zen 3. */
enum { CUT_ENTRY = 10 };

extern const Strategy cut_strategy;

/* Provable, or true for all but the smallest divisors, if those leave the loop next to nothing to do. */
static bool need_margin(Guards *guards, const Stmt *loop, const Expr *margin, const Expr *divisor) {
  if (prove_nonnegative(facts_in_loop(loop), margin)) return true;
  const Expr *rest;
  if (expr_as_number(divisor) || !loop_is_innermost(loop) ||
      !expr_divide(loop_trips(loop), divisor, &rest)->count)
    return false;
  long multiple;
  long shortfall;
  return expr_as_long(expr_divide(margin, divisor, &rest), &multiple) && multiple > 0 &&
         expr_as_long(rest, &shortfall) && shortfall >= -reach_of_taps(guards->nest, loop) &&
         need_nonnegative(guards, loop, margin, REASON_DIVISOR_EXCEEDS_OFFSETS);
}

/* Gives the lesser quotient. */
static bool can_compare(Guards *guards, Stmt *loop, const Division *division, long *quotient) {
  if (!loop_is_counted(loop) || !division->slope || division->op == OP_AND) return false;
  const Expr *x = expr_bare(division->dividend);
  const Expr *d = division->divisor;
  bool rises = expr_is(division->slope, 1);
  if ((!rises && !expr_is(division->slope, -1)) || !division_matters(guards->nest, division, loop))
    return false;
  const Expr *ends[] = {expr_at(x, loop, loop_low(loop)), expr_at(x, loop, expr_plus(loop_high(loop), -1))};
  static const long quotients[] = {0, 1, -1};
  int kept = guards->added.count;
  for (int i = 0; i < (division_truncates(division) ? 2 : 3); i++) {
    long q = *quotient = quotients[i];
    if (need_divisor(guards, loop, d) &&
        need_margin(guards, loop, expr_sub(ends[!rises], expr_times(d, q)), d) &&
        need_margin(guards, loop, expr_sub(expr_plus(expr_times(d, q + 2), -1), ends[rises]), d))
      return true;
    guards_undo(guards, kept);
  }
  return false;
}

bool has_two_quotients(Nest *nest, Stmt *loop, const Division *division) {
  Guards guards = {.nest = nest};
  bool compares = can_compare(&guards, loop, division, &(long){0});
  guards_undo(&guards, 0);
  return compares;
}

/* Every later candidate starts from this one. */
static void propose(Subject *subject) {
  Guards guards = {.nest = subject->nest};
  Method method = METHOD_OF_GROUPS;
  method.step = "cut";
  EACH_ITEM (Division, division, subject->divisions)
    if (can_compare(&guards, subject->loop, division, &(long){0}))
      set_method(subject, &subject->start, division->let, method);
  if (!subject->start.methods.count) return;
  add_step(subject, &subject->start, "cut", 1);
  subject->start.entry += CUT_ENTRY;
  add_overlap_tests(subject, &subject->start, &guards);
  guards_undo(&guards, 0);
  offer(subject, candidate_like(subject, &subject->start, &cut_strategy, "cut", RANK_BASE));
}

static void compare(Nest *nest, Stmt *loop, const Division *division, long q) {
  const Expr *x = expr_bare(division->dividend);
  const Expr *turn = expr_times(division->divisor, q + 1);
  const Expr *early = expr_binary(OP_LT, division->dividend, turn);
  stmt_set_operand(
      division->let, 0,
      operator_is_quotient(division->op)
          ? expr_select(early, expr_long(x->pool, q), expr_long(x->pool, q + 1))
          : expr_select(early, expr_sub(x, expr_times(division->divisor, q)), expr_sub(x, turn)));
  as_loop(loop)->is.rewritten = true;
  if (loop_is(loop, TRAIT_MAIN))
    nest_rewrote(nest, loop->site, "cut at the wrap-around of '%s'", division->let->source_text);
}

static bool build(Nest *nest, Stmt *loop, long from) {
  (void)from;
  bool changed = false;
  EACH_OF (Division, division, planned_divisions(nest, loop, "cut")) {
    long quotient;
    if (!can_compare(&(Guards){.nest = nest}, loop, division, &quotient)) continue;
    compare(nest, loop, division, quotient);
    changed = true;
  }
  return changed;
}

const Strategy cut_strategy = {"cut", "turn a division with two possible quotients into a comparison",
                               ROUND_PARTITION, propose,
                               .builders = {{"cut", AT_PARTITION, .build = build, .outer_first = true}}};
