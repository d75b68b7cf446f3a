#include "analysis/cost/cost.h"

/* Without a pragma, one division is nothing in a scalar loop of more statements, or beside a longer inner
 * loop. */
enum { STATEMENTS_PER_DIVISION = 100, SHORT_INNER_LOOP = 32 };

static bool inner_loops_dominate(const Stmt *loop) {
  int divisions = 0;
  bool long_inner = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    long trips;
    divisions += enclosing_loop(stmt) == loop && let_uses_divider(stmt);
    long_inner |=
        stmt->kind == STMT_FOR &&
        (!loop_is_counted(stmt) || !expr_as_long(loop_trips(stmt), &trips) || trips > SHORT_INNER_LOOP);
  }
  return long_inner && divisions < 2 && !as_loop(loop)->is.rewritten;
}

/* Such as `x[i] == key`. GCC guesses that it holds a third of the time, but no search stops so soon. */
static bool awaits_a_match(const Stmt *let, const Stmt *loop) {
  for (const Stmt *at = let; stmt_parent(at) != loop; at = stmt_parent(at)) {
    const Stmt *branch = stmt_parent(at);
    if (branch->kind != STMT_IF ||
        !expr_as_op(branch->operands[0], at->region == branch->regions ? OP_EQ : OP_NE))
      continue;
    const Atom *test = expr_as_atom(branch->operands[0]);
    if (!expr_is(test->args[1], 0) && !expr_of_index(test->alone, loop)) return true;
  }
  return false;
}

bool seems_rare(const Nest *nest, const Stmt *let, const Stmt *loop) {
  return nest->settings.cautious && !nest->settings.profiled && awaits_a_match(let, loop);
}

const char *why_automatic_mode_leaves(const Nest *nest, const Stmt *let, const Stmt *loop) {
  if (!nest->settings.cautious) return NULL;
  if (foresee_interchange((Nest *)nest, (Stmt *)loop)) return NULL;
  if (stmt_size(loop) > STATEMENTS_PER_DIVISION && !loop_looks_vectorizable(loop))
    return "a scalar loop of more than 100 statements";
  if (seems_rare(nest, let, loop))
    return "a division that runs only under a test for equality, which it takes to be rare";
  if (!loop_is_counted(loop) && !enclosing_loop(loop) && !expr_of_index(source_division(let)->args[0], loop))
    return "a division of data in a loop whose length is not known when it starts";
  return inner_loops_dominate(loop) ? "a single division beside an inner loop that may be long" : NULL;
}

/* As the shift in `(i >> s) % d`. */
static bool feeds_divider(const Division *division, const Stmt *loop) {
  EACH_NESTED (let, loop_body(loop))
    if (let_uses_divider(let) && operator_is_quotient(division->op) &&
        expr_is_invariant(source_division(let)->args[1], loop) &&
        expr_is_invariant(expr_sub(expr_bare(source_division(let)->args[0]), division->let->result->expr),
                          loop))
      return true;
  return false;
}

/* A split needs a mask of low bits. One that picks a single bit is none, and one that is only tested seldom
 * is. */
static bool picks_bits(Nest *nest, const Division *mask, const Stmt *loop) {
  const Expr *bits = expr_bare(expr_plus(mask->divisor, -1));
  const Atom *wrap = expr_as_op(bits, OP_WRAP);
  if (expr_is_power_of_two(wrap ? wrap->args[0] : bits)) return true;
  return nest->settings.cautious && !expr_is_power_of_two(mask->divisor) &&
         !division_steers(nest, mask, loop, false);
}

bool division_matters(Nest *nest, const Division *division, Stmt *loop) {
  if (why_automatic_mode_leaves(nest, division->let, loop)) return false;
  if (division->op == OP_AND && picks_bits(nest, division, loop)) return false;
  if (division_is_slow(division) || (division->slope && feeds_divider(division, loop))) return true;
  /* Shifts, masks and constant divisors are cheap. They hurt only by blocking SIMD. */
  return loop_is_simple(loop) && (division_steers(nest, division, loop, true) ||
                                  (!expr_is_power_of_two(division->divisor) && division->op != OP_AND));
}
