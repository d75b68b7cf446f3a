/* Turns a counter that wraps by a remainder into a remainder of the index, which a split can remove.

     for %i { %j = get $j ... set $j = (%j + 1) mod %d }    =>    for %i { %j = let (%start + %i) mod %d ... }
 */
#include "analysis/cost/relevance.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"
#include "transforms/prepare/counters.h"

/* The only other statement of the loop that touches the variable, if it is a later, unconditional set. */
static Stmt *only_set(const Stmt *loop, const Stmt *get) {
  Stmt *set = get->next;
  while (set && set->target != get->target) set = set->next;
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->target == get->target && stmt != get && stmt != set) return NULL;
  return set && set->kind == STMT_SET && !stmt_contains(loop, get->target->definition) ? set : NULL;
}

static const Expr *remainder_after(const Division *division, const Expr *start, const Expr *step,
                                   const Expr *steps) {
  return expr_binary(division->op, expr_add(start, expr_mul(step, steps)), division->divisor);
}

static bool rewrite_counter(Nest *nest, Stmt *loop, Stmt *get, const Division *division) {
  Stmt *set = only_set(loop, get);
  if (!set || expr_bare(set->operands[0]) != division->let->result->expr) return false;
  const Atom *wrap = expr_as_op(division->dividend, OP_WRAP);
  const Expr *step = expr_sub(wrap ? wrap->args[0] : division->dividend, get->result->expr);
  const Expr *last = expr_plus(division->divisor, -1);
  Symbol *variable = get->target;
  bool read_after = variable_is_read_after(variable, loop);
  if (!expr_is_invariant(step, loop) || step != expr_speculate(step) ||
      !expr_is_total(facts_at(loop), expr_add(step, last)) ||
      (read_after && region_has_exit(loop_body(loop))))
    return false;

  Stmt *first = insert_before(loop, make_get(nest, variable));
  const Expr *start = first->result->expr;
  const Expr *trips = expr_binary(OP_MAX, loop_trips(loop), expr_long(&nest->pool, 0));
  Guards guards = {.nest = nest};
  if (!need_nonnegative(&guards, loop, start, REASON_COUNTER_IN_RANGE) ||
      !need_nonnegative(&guards, loop, expr_sub(last, start), REASON_COUNTER_IN_RANGE) ||
      !need_nonnegative(&guards, loop, step, REASON_COUNTER_IN_RANGE) ||
      !need_fits(&guards, loop, last, variable->type, REASON_COUNTER_IN_RANGE) ||
      (wrap && !need_fits(&guards, loop, expr_add(last, step), wrap->type, REASON_NO_WRAP)) ||
      !need_moderate(&guards, loop, expr_add(last, expr_mul(step, trips)))) {
    guards_undo(&guards, 0);
    stmt_remove(first);
    return false;
  }
  const Expr *done = expr_sub(loop->result->expr, loop_low(loop));
  Stmt *now =
      insert_before(get, stmt_define(make_unary(nest, STMT_LET, remainder_after(division, start, step, done)),
                                     get->result));
  let_stands_for(now, division->let);
  stmt_set_operand(division->let, 0, remainder_after(division, start, step, expr_plus(done, 1)));
  if (read_after) insert_after(loop, make_set(nest, variable, remainder_after(division, start, step, trips)));
  stmt_remove(get);
  stmt_remove(set);
  return true;
}

bool rewrite_cyclic_counters(Nest *nest, Stmt *loop) {
  bool changed = false;
  List divisions = loop_is_counted(loop) ? loop_divisions(nest, loop) : (List){0};
  EACH_ITEM (Division, division, divisions) {
    if (operator_is_quotient(division->op) || division->op == OP_AND ||
        !division_matters(nest, division, loop))
      continue;
    EACH_STMT (get, loop_body(loop))
      if (get->kind == STMT_GET && expr_mentions(division->dividend, get->result) &&
          rewrite_counter(nest, loop, get, division)) {
        changed = true;
        break;
      }
  }
  return changed;
}

static bool run(Nest *nest) { return rewrite_loops(nest, OUTER_FIRST, rewrite_cyclic_counters); }

const Pass cyclic_pass = {"cyclic", "express a counter that wraps by a remainder in the loop index", run,
                          .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED | PROPERTY_UNSPLIT,
                          .invalidates = PROPERTIES_OF_EXPRESSIONS};
