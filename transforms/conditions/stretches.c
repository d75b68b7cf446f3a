/* Parts a loop, before it is planned, where the way that it divides changes: at a test of the index that
   leads to a division, and where the dividend of a truncating division passes zero.

     for %i = -%m to %n { ... %i div %d ... }
       =>    for %i = -%m to 0 { ... (%i + %d - 1) floordiv %d ... }
             for %i = 0 to %n { ... %i div %d ... } */
#include "analysis/cost/relevance.h"
#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/guards.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

/* True for a start such as `-radius`, but not for `at - lag + size`, whose writer has seen to its sign. */
static bool looks_negative(const Expr *start, const Expr *divisor) {
  const Expr *rest;
  const Expr *multiple = expr_divide(start, divisor, &rest);
  if (!expr_as_number(divisor) && multiple->count && mpz_sgn(multiple->terms->coefficient) > 0) return false;
  bool subtracts = false;
  bool adds = false;
  for (const Term *term = start->terms; term < start->terms + start->count; term++)
    *(mpz_sgn(term->coefficient) < 0 ? &subtracts : &adds) = true;
  return subtracts && !adds;
}

static bool crosses_zero(Nest *nest, Stmt *loop, const Division *division) {
  long slope;
  if (!division_truncates(division) || !division->slope || !expr_as_long(division->slope, &slope) || !slope ||
      prove_nonnegative(facts_at(division->let), division->dividend))
    return false;
  const Expr *least = expr_at(expr_bare(division->dividend), loop,
                              slope > 0 ? loop_low(loop) : expr_plus(loop_high(loop), -1));
  return looks_negative(least, division->divisor) && division_matters(nest, division, loop);
}

/* Below zero, truncation rounds up. */
static void round_up(Nest *nest, const Division *division) {
  Stmt *let = division->let;
  const Expr *const *args = source_division(let)->args;
  const Expr *slack = expr_plus(division->divisor, -1);
  const Expr *x = expr_unary(OP_EXACT, let->result->type, expr_add(args[0], slack));
  Stmt *floor = insert_before(
      let, make_let(nest, let->result->name, let->result->type,
                    expr_binary(division->op == OP_DIV ? OP_FLOORDIV : OP_FLOORMOD, x, args[1])));
  let_stands_for(floor, let);
  stmt_set_operand(let, 0,
                   division->op == OP_DIV ? floor->result->expr : expr_sub(floor->result->expr, slack));
}

static bool part_at_zero(Nest *nest, Stmt *loop, const Division *by) {
  const Atom *test = expr_as_atom(at_least(expr_bare(by->dividend), 0));
  Guards guards = {.nest = nest};
  Turn turn;
  if (!test || !crosses_zero(nest, loop, by) || !find_turn(nest, loop, test, &turn) ||
      !need_divisor(&guards, loop, by->divisor))
    return false;
  bool rises = mpz_sgn(expr_as_number(by->slope)) > 0;
  Stmt *before = cut_at_turn(nest, loop, turn);
  List divisions = loop_divisions(nest, rises ? before : loop);
  EACH_ITEM (Division, division, divisions) {
    Facts facts = facts_at(division->let);
    Type type = division->let->result->type;
    if (division_truncates(division) && prove_positive(facts, expr_times(division->dividend, -1)) &&
        prove_fits(facts, division->dividend, type) &&
        prove_fits(facts, source_division(division->let)->args[1], type) &&
        need_divisor(&guards, enclosing_loop(division->let), division->divisor))
      round_up(nest, division);
  }
  return true;
}

/* The dividend is often negative where the test fails, or the divisor is zero. */
static bool part_at_test(Nest *nest, Stmt *loop, const Division *division) {
  if (!division->slope || !division_is_slow(division) ||
      prove_nonnegative(facts_in_loop(loop), division->dividend))
    return false;
  for (const Stmt *branch = division->let; (branch = stmt_parent(branch)) != loop;) {
    const Atom *test = branch->kind == STMT_IF ? expr_as_atom(branch->operands[0]) : NULL;
    Turn turn;
    if (test && (test->op == OP_LT || test->op == OP_LE) && find_turn(nest, loop, test, &turn))
      return cut_at_turn(nest, loop, turn) != NULL;
  }
  return false;
}

static bool part_loop(Nest *nest, Stmt *loop) {
  if (!loop_is_counted(loop) || !loop_is_innermost(loop) || loop_is_scheduled(loop) ||
      !budget_allows(nest, 4 * stmt_size(loop)))
    return false;
  List divisions = loop_divisions(nest, loop);
  EACH_ITEM (Division, division, divisions)
    if (part_at_test(nest, loop, division) || part_at_zero(nest, loop, division)) return true;
  return false;
}

static bool run(Nest *nest) { return rewrite_loops(nest, OUTER_FIRST, part_loop); }

const Pass stretches_pass = {"stretches",
                             "part a loop where it starts to divide, or its dividend passes zero",
                             run,
                             .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED | PROPERTY_UNSPLIT,
                             .invalidates = PROPERTIES_OF_EXPRESSIONS,
                             .cost = COST_VERSIONS};
