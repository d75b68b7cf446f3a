/* Gives an endless loop the trip count that one of its exit tests implies.

     for %i = 0 {                          for %i = 0 to max(%n, 1) {
       body                                  body
       if %n <= %i + 1 { break ^end }  =>  }
     }                                     break ^end */
#include "transforms/prepare/prepare.h"

/* Takes off the wraps that vary in the loop, and lists them. */
static const Expr *strip_wraps(Nest *nest, const Stmt *loop, const Expr *e, List *wraps) {
  for (const Atom *wrap; (wrap = expr_as_op(expr_bare(e), OP_WRAP)) && !expr_is_invariant(e, loop);
       e = wrap->args[0])
    list_add(nest_arena(nest), wraps, wrap);
  return e;
}

/* The number of tests that pass, for a loop that stays while gap + slope * i is not zero. */
static const Expr *passes_until_equal(Guards *guards, Stmt *loop, const Atom *test, const List *wraps,
                                      const Expr *gap, const Expr *slope) {
  bool falls = mpz_sgn(slope->terms->coefficient) < 0;
  const Expr *step = expr_times(slope, falls ? -1 : 1);
  const Expr *distance = falls ? gap : expr_times(gap, -1);
  if (!expr_as_number(step) &&
      (!loop_has_work(loop) || !need_nonnegative(guards, loop, expr_plus(step, -1), REASON_STEP_APPROACHES)))
    return NULL;
  if (wraps->count == 1) {
    Type type = ((const Atom *)wraps->items[0])->type;
    const Expr *limit = test->args[expr_is_invariant(test->args[1], loop)];
    if (!expr_is_invariant(limit, loop) ||
        !need_fits(guards, loop, expr_speculate(limit), type, REASON_NO_WRAP))
      return NULL;
    distance = expr_fold(facts_at(loop), expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, type.bits), distance));
  } else if (wraps->count || !need_nonnegative(guards, loop, distance, REASON_NO_WRAP)) {
    return NULL;
  }
  const Expr *lands = expr_binary(OP_EQ, expr_binary(OP_FLOORMOD, distance, step), expr_long(gap->pool, 0));
  return need_condition(guards, loop, lands, REASON_STEP_DIVIDES) ? expr_binary(OP_FLOORDIV, distance, step)
                                                                  : NULL;
}

/* The same for a loop that stays while gap + slope * i >= 0. */
static const Expr *passes_until_below(Guards *guards, Stmt *loop, const List *wraps, const Expr *gap,
                                      const Expr *slope) {
  const Expr *step = expr_times(slope, -1);
  if (!expr_as_number(step) && !loop_has_work(loop)) return NULL;
  if (!need_nonnegative(guards, loop, expr_plus(step, -1), REASON_STEP_APPROACHES)) return NULL;
  const Expr *passes = expr_binary(OP_FLOORDIV, expr_add(gap, step), step);
  passes = expr_fold(facts_at(loop), expr_binary(OP_MAX, passes, expr_long(gap->pool, 0)));
  /* A value that fits at both ends fits throughout. */
  EACH_ITEM (const Atom, wrap, *wraps)
    if (!affine_in(wrap->args[0], loop).slope ||
        !need_fits(guards, loop, expr_at(wrap->args[0], loop, loop_low(loop)), wrap->type, REASON_NO_WRAP) ||
        !need_fits(guards, loop, expr_at(wrap->args[0], loop, expr_add(loop_low(loop), passes)), wrap->type,
                   REASON_NO_WRAP))
      return NULL;
  return passes;
}

/* The trip count if the loop left only when `stay` fails. `*complete` says that it covers all of `stay`. */
static const Expr *implied_trips(Guards *guards, Stmt *loop, const Expr *stay, bool *complete) {
  const Atom *test = expr_as_atom(stay);
  if (test && test->op == OP_AND) {
    const Expr *a = implied_trips(guards, loop, test->args[0], complete);
    const Expr *b = implied_trips(guards, loop, test->args[1], complete);
    return a && b ? expr_binary(OP_MIN, a, b) : a ? a : b;
  }
  int kept = guards->added.count;
  const Expr *passes = NULL;
  if (test && operator_compares(test->op) && test->op != OP_EQ) {
    List wraps = {0};
    const Expr *left = strip_wraps(guards->nest, loop, test->args[0], &wraps);
    const Expr *gap = expr_sub(strip_wraps(guards->nest, loop, test->args[1], &wraps), left);
    const Expr *slope = affine_in(gap, loop).slope;
    if (slope && slope->count && expr_is_total(facts_at(loop), gap)) {
      gap = expr_speculate(expr_at(gap, loop, loop_low(loop)));
      if (test->op != OP_NE)
        passes = passes_until_below(guards, loop, &wraps, expr_plus(gap, test->op == OP_LT ? -1 : 0),
                                    expr_speculate(slope));
      else
        passes = passes_until_equal(guards, loop, test, &wraps, gap, expr_speculate(slope));
    }
  }
  if (passes) return expr_plus(passes, 1);
  *complete = guards_undo(guards, kept);
  return NULL;
}

/* A loop that walks through memory and cannot stop early runs out of addresses long before 2^61. */
static bool is_bounded_by_memory(Nest *nest, Stmt *loop, const Stmt *test) {
  EACH_STMT (stmt, loop_body(loop))
    if (stmt != test && stmt_may_leave(stmt)) return false;
  EACH_OF (Stmt, access, accesses_in(nest, loop))
    if (access_step(access, loop) && runs_every_iteration(access, loop)) return true;
  return false;
}

static bool only_prepares_next(const Stmt *stmt, const Stmt *loop, const Stmt *test) {
  EACH_INNER (inner, stmt)
    if (stmt->kind != STMT_IF || !only_prepares_next(inner, loop, test)) return false;
  if (stmt->kind == STMT_SET &&
      (variable_is_read_after(stmt->target, loop) || region_uses(test->regions, STMT_GET, stmt->target)))
    return false;
  if (stmt->kind == STMT_OPAQUE) return !stmt_effects(stmt) && !stmt->region_count;
  return stmt->kind == STMT_SET || stmt->kind == STMT_GET || stmt->kind == STMT_VAR ||
         stmt->kind == STMT_IF || stmt->kind == STMT_NOTE;
}

/* True if the rest of the body may run once more, and the exit's code may move behind the loop. */
static bool test_can_go(const Stmt *loop, const Stmt *test) {
  for (const Stmt *later = test->next; later; later = later->next)
    if (!only_prepares_next(later, loop, test)) return false;
  EACH_NESTED (stmt, test->regions)
    if (stmt->target && stmt_contains(loop, stmt->target->definition) &&
        !stmt_contains(test, stmt->target->definition))
      return false;
  return true;
}

/* The value that a symbol of the body had in the last iteration, read just before `anchor`. */
static const Expr *last_value(Nest *nest, Stmt *loop, Stmt *test, Stmt *anchor, Symbol *symbol) {
  Symbol *carrier = NULL;
  for (const Stmt *later = test->next; later; later = stmt_following(later, loop_body(loop)))
    if (later->kind == STMT_SET && (later->target == carrier || later->operands[0] == symbol->expr))
      carrier = later->operands[0] == symbol->expr && stmt_parent(later) == loop &&
                        !stmt_contains(loop, later->target->definition)
                    ? later->target
                    : NULL;
  if (!carrier) {
    carrier = insert_var(nest, loop, symbol->name, symbol->type, NULL);
    insert_before(test, make_set(nest, carrier, symbol->expr));
  }
  return insert_before(anchor, make_get(nest, carrier))->result->expr;
}

static void move_exit_behind(Nest *nest, Stmt *loop, Stmt *test) {
  Map values = substitution(loop->result, expr_plus(loop_high(loop), -1));
  Stmt *scope = insert_after(loop, make_block(nest));
  EACH_NESTED (stmt, test->regions)
    EACH_USE (symbol, stmt)
      if (!map_get(&values, symbol) && stmt_contains(loop, symbol->definition) &&
          !stmt_contains(test, symbol->definition))
        map_put(&values, symbol, last_value(nest, loop, test, scope, symbol));
  region_clone(nest, test->regions, scope->regions, NULL, &values);
  for (Stmt *later = test->next; later; later = stmt_following(later, loop_body(loop)))
    speculate_operands(later);
  stmt_remove(test);
}

bool is_exit_test(const Stmt *stmt) {
  return stmt->kind == STMT_IF && !stmt->regions[1].first && !region_falls_through(stmt->regions);
}

bool count_trips(Guards *guards, Stmt *loop) {
  Nest *nest = guards->nest;
  for (Stmt *test = loop_body(loop)->last; test; test = test->prev) {
    if (!is_exit_test(test)) continue;
    bool complete = true;
    int kept = guards->added.count;
    const Expr *trips = implied_trips(guards, loop, expr_not(test->operands[0]), &complete);
    if (!trips) continue;
    trips = expr_fold(facts_at(loop), trips);
    if (complete && !guards->provisional && is_bounded_by_memory(nest, loop, test)) {
      insert_before(loop, make_unary(nest, STMT_ASSUME,
                                     expr_binary(OP_LT, trips, expr_pow2(&nest->pool, SAFE_BITS - 1))));
    } else if (!need_moderate(guards, loop, trips)) {
      guards_undo(guards, kept);
      continue;
    }
    insert_before(loop, make_unary(nest, STMT_ASSUME, at_least(trips, 1)));
    loop->operands[loop->operand_count++] = expr_add(loop_low(loop), trips);
    if (complete && test_can_go(loop, test)) move_exit_behind(nest, loop, test);
    return true;
  }
  return false;
}
