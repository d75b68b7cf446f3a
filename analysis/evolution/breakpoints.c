/* Finds the iteration at which a test of the index turns. */
#include "analysis/evolution/evolution.h"

typedef bool Wanted(Nest *nest, const Stmt *loop, const Turn *turn);

/* The size of a step whose sign is known, or null. */
static const Expr *size_of_step(Facts facts, const Expr *step) {
  if (!expr_is_total(facts, step) || step != expr_speculate(step)) return NULL;
  if (prove_briefly(facts, expr_plus(step, -1))) return step;
  return prove_briefly(facts, expr_plus(expr_times(step, -1), -1)) ? expr_times(step, -1) : NULL;
}

static void add_turn(Nest *nest, const Stmt *loop, Wanted *wanted, Turn turn, List *turns) {
  const Expr *gap = comparison_gap(turn.test);
  bool is_point = turn.test->op == OP_EQ || turn.test->op == OP_NE;
  Affine form = affine_in(gap, loop);
  if (!form.slope || !form.slope->count ||
      (is_point && !expr_is(form.slope, 1) && !expr_is(form.slope, -1)) || !wanted(nest, loop, &turn))
    return;
  Facts facts = facts_at(loop);
  const Expr *size = size_of_step(facts, form.slope);
  if (!size || !expr_is_total(facts, form.offset)) return;
  turn.rising = expr_speculate(size == form.slope ? gap : expr_plus(expr_times(gap, -1), is_point - 1));
  const Expr *offset = expr_sub(turn.rising, expr_mul(size, loop->result->expr));
  turn.first = expr_times(expr_binary(OP_FLOORDIV, offset, size), -1);
  turn.past = expr_plus(turn.first, is_point);
  if (expr_is_computable(nest, facts, expr_binary(OP_MIN, turn.past, loop_high(loop))))
    LIST_ADD_COPY(nest_arena(nest), turns, turn);
}

List loop_turns(Nest *nest, const Stmt *loop, Wanted *wanted) {
  List turns = {0};
  EACH_NESTED (stmt, loop_body(loop))
    EACH_OF (const Atom, atom, stmt_is_annotation(stmt) ? (List){0} : stmt_atoms(stmt)) {
      bool truncates = atom == source_division(stmt) && (atom->op == OP_DIV || atom->op == OP_MOD);
      Turn turn = {truncates                     ? TURN_OF_SIGN
                   : operator_compares(atom->op) ? TURN_OF_TEST
                                                 : TURN_OF_EXTREME,
                   stmt, .test = truncates ? expr_as_atom(at_least(expr_bare(atom->args[0]), 0)) : atom};
      if (turn.test && (operator_compares(turn.test->op) || atom->op == OP_MIN || atom->op == OP_MAX))
        add_turn(nest, loop, wanted, turn, &turns);
    }
  return turns;
}
