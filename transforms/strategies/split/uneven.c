/* Splits a loop whose groups differ in length: the step does not divide the divisor, or a truncating division
   passes zero, where one group is twice as long. Each run finds its own bounds.

     for %i = 0 to %n { ... (3 * %i) div %d ... }
       =>    for %q = 0 to (3 * %n - 3) div %d + 1 {
               %from = max(0, (%q * %d + 2) floordiv 3)
               for %i = %from to min(%n, (%q * %d + %d + 2) floordiv 3) { ... %q ... }
             } */
#include "transforms/strategies/split/split.h"

#include <stdlib.h>

typedef struct {
  Nest *nest;
  Stmt *loop;
  const Division *by;
  long slope;
} Uneven;

static const Expr *keep_quotient(const Uneven *split, const Expr *index) {
  const Expr *x = expr_speculate(expr_at(expr_bare(split->by->dividend), split->loop, index));
  return keep_before(split->nest, split->loop, "group", nest_index_type(),
                     expr_binary(division_truncates(split->by) ? OP_DIV : OP_FLOORDIV,
                                 expr_unary(OP_EXACT, nest_index_type(), x), split->by->divisor));
}

/* The first index whose dividend has reached `x`, on its way up or down. */
static const Expr *index_reaching(const Uneven *split, const Expr *x) {
  const Expr *way = expr_times(expr_sub(x, expr_speculate(split->by->offset)), split->slope > 0 ? 1 : -1);
  long step = labs(split->slope);
  return expr_binary(OP_FLOORDIV, expr_unary(OP_WRAP, nest_index_type(), expr_plus(way, step - 1)),
                     expr_long(x->pool, step));
}

static void restate_divisions(const Uneven *split, const Expr *q) {
  EACH_OF (Division, other, loop_divisions(split->nest, split->loop))
    if (divisions_agree(split->by, other))
      stmt_set_operand(
          other->let, 0,
          operator_is_quotient(other->op) ? q : expr_sub(other->dividend, expr_mul(q, other->divisor)));
}

void split_unevenly(Nest *nest, Stmt *loop, const Division *by) {
  Uneven split = {nest, loop, by, mpz_get_si(expr_as_number(by->slope))};
  bool rises = split.slope > 0;
  bool crosses =
      division_truncates(by) && !prove_nonnegative(facts_in_loop(loop), dividend_throughout(by, loop));
  ensure_entered(nest, loop);
  const Expr *first = expr_times(keep_quotient(&split, loop_low(loop)), rises ? 1 : -1);
  const Expr *last = expr_times(keep_quotient(&split, expr_plus(loop_high(loop), -1)), rises ? 1 : -1);
  as_loop(loop)->is.rewritten = true;
  Stmt *groups =
      insert_after(loop, append_loop_like(nest, loop, &(Region){0}, first, expr_plus(last, 1), ROLE_GROUPS));
  const Expr *zero = expr_long(&nest->pool, 0);
  const Expr *q = expr_times(groups->result->expr, rises ? 1 : -1);
  const Expr *slack = expr_plus(by->divisor, -1);
  const Expr *base = expr_mul(q, by->divisor);
  const Expr *below = crosses ? expr_select(at_least(q, 1), zero, slack) : zero;
  const Expr *above = crosses ? expr_select(at_least(q, 0), slack, zero) : slack;
  const Expr *ends[] = {expr_sub(base, below), expr_add(base, above)};
  Stmt *run = append_loop_like(nest, loop, loop_body(groups), zero, zero, role_of_runs(loop));
  const Expr *low = expr_binary(OP_MAX, loop_low(loop), index_reaching(&split, ends[!rises]));
  const Expr *high =
      expr_binary(OP_MIN, loop_high(loop), index_reaching(&split, expr_plus(ends[rises], rises ? 1 : -1)));
  stmt_set_operand(run, 0, keep_before(nest, run, "low", nest_index_type(), low));
  stmt_set_operand(run, 1, keep_before(nest, run, "high", nest_index_type(), high));
  const Expr *index = run->result->expr;
  const Expr *x = expr_speculate(expr_at(expr_bare(by->dividend), loop, index));
  const Expr *claims[] = {expr_sub(index, loop_low(loop)), expr_plus(expr_sub(loop_high(loop), index), -1),
                          expr_sub(x, crosses ? expr_sub(base, slack) : base),
                          expr_sub(expr_add(base, slack), x)};
  for (int i = 0; i < 4; i++) append_assume(nest, loop_body(run), at_least(claims[i], 0));
  restate_divisions(&split, q);
  append_iteration(nest, loop, loop_body(run), index);
  stmt_remove(loop);
  nest_rewrote(nest, loop->site, "split on '%s'", by->let->source_text);
}
