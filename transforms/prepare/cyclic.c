/* Turns a counter that wraps by a remainder into a remainder of the index, which a split can remove.

     for %i { %j = get $j ... set $j = (%j + 1) mod %d }    =>    for %i { %j = (%start + %i) mod %d ... } */
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

static const Expr *remainder_after(const Division *division, const Expr *start, const Expr *step,
                                   const Expr *steps) {
  return expr_binary(division->op, expr_add(start, expr_mul(step, steps)), division->divisor);
}

static const Expr *without_wraps(Nest *nest, const Expr *e, List *wraps) {
  for (const Atom *wrap; (wrap = expr_as_op(expr_bare(e), OP_WRAP)); e = wrap->args[0])
    list_add(nest_arena(nest), wraps, wrap);
  return expr_bare(e);
}

static bool need_all_fit(Guards *guards, const Stmt *loop, const Expr *most, const List *wraps, int first) {
  for (int i = first; i < wraps->count; i++)
    if (!need_fits(guards, loop, most, ((const Atom *)wraps->items[i])->type, REASON_NO_WRAP)) return false;
  return true;
}

/* A counter that is only read once it has wrapped may start anywhere, as at -1. */
static bool is_read_unwrapped(const Stmt *loop, const Stmt *get, const Stmt *let) {
  EACH_NESTED (user, loop_body(loop))
    if (user != let && !stmt_is_annotation(user))
      EACH_USE (symbol, user)
        if (symbol == get->result) return true;
  return false;
}

static bool rewrite_counter(Nest *nest, Stmt *loop, Stmt *get, const Division *division) {
  Stmt *set = only_set_after(get);
  List wraps = {0};
  if (!set || without_wraps(nest, set->operands[0], &wraps) != division->let->result->expr) return false;
  int kept_wraps = wraps.count;
  const Expr *step = expr_sub(without_wraps(nest, division->dividend, &wraps), get->result->expr);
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
  bool is_free = !is_read_unwrapped(loop, get, division->let) && prove_positive(facts_at(loop), trips);
  const Expr *next = expr_add(start, step);
  if (!(is_free ? need_divisor(&guards, loop, division->divisor) &&
                      need_nonnegative(&guards, loop, next, REASON_COUNTER_IN_RANGE) &&
                      need_all_fit(&guards, loop, next, &wraps, kept_wraps)
                : need_nonnegative(&guards, loop, start, REASON_COUNTER_IN_RANGE) &&
                      need_nonnegative(&guards, loop, expr_sub(last, start), REASON_COUNTER_IN_RANGE)) ||
      !need_nonnegative(&guards, loop, step, REASON_COUNTER_IN_RANGE) ||
      !need_fits(&guards, loop, last, variable->type, REASON_COUNTER_IN_RANGE) ||
      !need_all_fit(&guards, loop, last, &wraps, 0) ||
      !need_all_fit(&guards, loop, expr_add(last, step), &wraps, kept_wraps) ||
      !need_moderate(&guards, loop, expr_add(is_free ? start : last, expr_mul(step, trips)))) {
    guards_undo(&guards, 0);
    stmt_remove(first);
    return false;
  }
  const Expr *done = expr_sub(loop->result->expr, loop_low(loop));
  let_stands_for(replace_with_let(nest, get, remainder_after(division, start, step, done)), division->let);
  EACH_OF (Stmt, note, (is_free ? stmt_subtree(nest, loop) : (List){0}))
    if (note->kind == STMT_ASSUME && expr_mentions(note->operands[0], get->result)) stmt_remove(note);
  stmt_set_operand(division->let, 0, remainder_after(division, start, step, expr_plus(done, 1)));
  if (read_after) insert_after(loop, make_set(nest, variable, remainder_after(division, start, step, trips)));
  stmt_remove(set);
  return true;
}

/* A neighbour is served by a cut, and so is any place in a row, which has a quotient. */
static bool lags_in_ring(const Division *cursor, const Expr *offset) {
  const Expr *lag;
  expr_divide(offset, cursor->divisor, &lag);
  return !expr_as_number(lag) && !quotient_is_wanted(cursor->let);
}

/* `(w + k) mod d`, where w is `x mod d`, is `(x + k) mod d`: a second cursor in the same ring. */
static bool follow_cursor(Nest *nest, Stmt *loop, const Division *division, const Division *cursor) {
  const Expr *place = cursor->let->result->expr;
  const Expr *offset = expr_sub(expr_bare(division->dividend), place);
  if (cursor->divisor != division->divisor || operator_is_quotient(cursor->op) || !division_is_slow(cursor) ||
      !cursor->slope || !expr_is_invariant(offset, loop) || !runs_every_iteration(cursor->let, loop) ||
      !lags_in_ring(cursor, offset))
    return false;
  Guards guards = {.nest = nest};
  const Expr *sum = expr_add(expr_bare(cursor->dividend), offset);
  if (!expr_is_total(facts_at(loop), offset) || !need_floor(&guards, cursor) ||
      (division_truncates(division) &&
       !need_nonnegative(&guards, division->let, offset, REASON_DIVIDEND_NONNEGATIVE)) ||
      !need_fits(&guards, division->let, sum, nest_index_type(), REASON_WORD_SIZES))
    return guards_undo(&guards, 0);
  stmt_set_operand(
      division->let, 0,
      expr_binary(division_truncates(cursor) && division_truncates(division) ? OP_MOD : OP_FLOORMOD, sum,
                  source_division(division->let)->args[1]));
  return true;
}

bool rewrite_cyclic_counters(Nest *nest, Stmt *loop) {
  bool changed = false;
  List divisions = loop_is_counted(loop) ? loop_divisions(nest, loop) : (List){0};
  EACH_ITEM (Division, division, divisions) {
    if (operator_is_quotient(division->op) || division->op == OP_AND ||
        !division_matters(nest, division, loop))
      continue;
    EACH_ITEM (Division, cursor, (changed ? (List){0} : divisions))
      if (expr_mentions(division->dividend, cursor->let->result) &&
          follow_cursor(nest, loop, division, cursor))
        return true;
    EACH_STMT (get, loop_body(loop))
      if (get->kind == STMT_GET && expr_mentions(division->dividend, get->result) &&
          rewrite_counter(nest, loop, get, division)) {
        changed = true;
        break;
      }
  }
  return changed;
}

const Pass cyclic_pass = {"cyclic", "express a counter that wraps by a remainder in the loop index",
                          .each_loop = rewrite_cyclic_counters, .needs = NEEDS_OF_SOURCE_LOOPS,
                          .cost = COST_PROOFS};
