/* Divides data by an invariant with a multiplication and shifts, exactly for every value.

     %x div %d    =>    before the loop: %m = 65535 div %d;    in it: (%x + 1) * %m floordiv 65536

   That is the form for bytes; multipliers.c has the others. Where invariants decide whether a shorter form
   will do, as for `x[i] * gain / d`, it gets a version. */
#include "analysis/cost/cycles.h"
#include "analysis/cost/relevance.h"
#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "transforms/divisions/multipliers.h"
#include "transforms/divisions/strategies.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

bool can_multiply(Guards *guards, Stmt *loop, const Division *division) {
  if (!division_is_slow(division) || !division_matters(guards->nest, division, loop) ||
      !reciprocal_form(guards->nest, division->let).kind)
    return false;
  int kept = guards->added.count;
  const Expr *d = expr_speculate(source_division(division->let)->args[1]);
  /* A zero divisor must trap where it did, and so must the least value over -1. */
  bool safe = !division_truncates(division)
                  ? need_divisor(guards, loop, d)
                  : need_condition(guards, loop, expr_binary(OP_NE, d, expr_long(d->pool, 0)),
                                   REASON_DIVISOR_NONZERO) &&
                        need_condition(guards, loop, expr_binary(OP_NE, d, expr_long(d->pool, -1)),
                                       REASON_DIVISOR_NOT_MINUS_ONE);
  return (safe && expr_is_total(facts_at(loop), d)) || guards_undo(guards, kept);
}

static List guard_reciprocals(Nest *nest, Stmt *loop) {
  List all = loop_divisions(nest, loop);
  List chosen = {0};
  EACH_ITEM (Division, division, all)
    if (can_multiply(&(Guards){.nest = nest}, loop, division)) list_add(nest_arena(nest), &chosen, division);
  return chosen;
}

static void replace(Nest *nest, Stmt *loop, const Division *division, const Expr *value) {
  stmt_set_operand(division->let, 0, value);
  as_loop(loop)->is.rewritten = true;
  if (loop_is(loop, TRAIT_MAIN))
    nest_rewrote(nest, loop->site, "replaced '%s' with a multiplication by the reciprocal",
                 division->let->source_text);
}

static bool build_shortcuts(Nest *nest, Stmt *loop, long value) {
  (void)value;
  List divisions = budget_allows(nest, stmt_size(loop)) ? guard_reciprocals(nest, loop) : (List){0};
  Shortcut shortcuts[divisions.count + 1];
  const Expr *all = NULL;
  for (int i = 0; i < divisions.count; i++) {
    shortcuts[i] = find_shortcut(nest, ((const Division *)divisions.items[i])->let);
    if (shortcuts[i].condition) all = all ? expr_and(all, shortcuts[i].condition) : shortcuts[i].condition;
  }
  Stmt *copy = all ? branch_off(nest, loop, all, PURPOSE_USUAL).copy : NULL;
  if (copy && copy != loop) name_version(nest, loop, "large or negative values");
  for (int i = divisions.count; copy && i--;) {
    if (!shortcuts[i].condition) continue;
    const Division *division = division_in_copy(nest, copy, loop, divisions.items[i]);
    const Expr *factor = shortcuts[i].factor ? find_shortcut(nest, division->let).factor : NULL;
    if (factor)
      replace(nest, copy, division, multiply_by_ratio(nest, division, factor, shortcuts[i].type.bits));
    else if (!shortcuts[i].factor)
      stmt_set_operand(division->let, 0,
                       expr_binary(division->op, expr_unary(OP_EXACT, shortcuts[i].type, division->dividend),
                                   source_division(division->let)->args[1]));
  }
  return divisions.count > 0;
}

/* For residues of 33 to 47 bits, the long division ran at 0.74 to 0.96 of a fast divider, on Zen 5. */
static void leave_middling_moduli(Nest *nest, Stmt *loop, const List *divisions) {
  const Division *division = divisions->count == 1 ? divisions->items[0] : NULL;
  if (!division || operator_is_quotient(division->op) ||
      reciprocal_form(nest, division->let).kind != FORM_DOUBLE || !loop_is(loop, TRAIT_WHOLE) ||
      !loop_is_innermost(loop) || as_loop(loop)->clauses.require || nest->settings.eager ||
      !divider_is_fast(nest))
    return;
  const Expr *d = expr_speculate(source_division(division->let)->args[1]);
  const Expr *is_middling =
      expr_and(expr_binary(OP_LT, expr_pow2(d->pool, 32), d), expr_binary(OP_LT, d, expr_pow2(d->pool, 47)));
  Stmt *copy = branch_off(nest, loop, is_middling, PURPOSE_SPECIAL).copy;
  if (!copy || copy == loop) return;
  demote(copy, ROLE_SHORT);
  as_loop(copy)->plan = (Plan){0};
}

/* Each form is chosen first, while the lets still show what they compute. */
static bool build(Nest *nest, Stmt *loop, long value) {
  (void)value;
  List divisions = guard_reciprocals(nest, loop);
  leave_middling_moduli(nest, loop, &divisions);
  const Expr *values[divisions.count + 1];
  for (int i = 0; i < divisions.count; i++) {
    const Division *division = divisions.items[i];
    values[i] = multiply_instead(nest, division, reciprocal_form(nest, division->let));
  }
  for (int i = 0; i < divisions.count; i++) replace(nest, loop, divisions.items[i], values[i]);
  return divisions.count > 0;
}

static bool run(Nest *nest) {
  bool changed = build_step(nest, INNER_FIRST, PLAN_SHORTCUT, build_shortcuts);
  return build_step(nest, OUTER_FIRST, PLAN_RECIPROCAL, build) || changed;
}

const Pass reciprocal_pass = {"reciprocal", "divide data by an invariant with a multiplication", run,
                              .needs = PROPERTY_VERSIONED | PROPERTY_UNSCHEDULED,
                              .invalidates = PROPERTIES_OF_EXPRESSIONS};
