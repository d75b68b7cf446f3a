#include "analysis/loops/tests.h"

#include "analysis/loops/divisions.h"
#include "analysis/loops/loops.h"
#include "analysis/proof/widths.h"

void collect_fixed_tests(Nest *nest, const Stmt *loop, const Expr *condition, List *tests) {
  const Atom *atom = expr_as_atom(condition);
  if (!atom) return;
  if (expr_is_invariant(condition, loop)) {
    if (!list_has(tests, expr_not(condition)) && expr_is_total(facts_at(loop), condition))
      list_add_once(nest_arena(nest), tests, condition);
  } else if (atom->op >= OP_AND && atom->op <= OP_XOR && expr_is_boolean(atom->args[0]) &&
             expr_is_boolean(atom->args[1])) {
    for (int i = 0; i < 2; i++) collect_fixed_tests(nest, loop, atom->args[i], tests);
  }
}

static const Expr *compare_true_values(void *nest, const Atom *atom, const Expr *const *args) {
  const Expr *bare =
      operator_compares(atom->op) ? expr_binary(atom->op, expr_bare(args[0]), expr_bare(args[1])) : NULL;
  return bare && expr_fits_machine(nest, bare) ? bare : atom_rebuild(atom, args);
}

const Expr *condition_moved(const Nest *nest, const Expr *condition) {
  return expr_speculate(expr_rewrite(condition, compare_true_values, (void *)nest));
}

bool find_turn(const Nest *nest, const Stmt *loop, const Atom *test, Turn *turn) {
  if (!operator_compares(test->op) && test->op != OP_MIN && test->op != OP_MAX) return false;
  const Expr *gap = comparison_gap(test);
  bool is_point = test->op == OP_EQ || test->op == OP_NE;
  const Expr *slope;
  const Expr *offset;
  long step;
  if (!expr_is_affine(gap, loop, &slope, &offset) || !expr_as_long(slope, &step) || !step ||
      (is_point && step != 1 && step != -1))
    return false;
  Facts facts = facts_at(loop);
  if (!expr_is_total(facts, offset)) return false;
  turn->rising = expr_speculate(step > 0 ? gap : expr_plus(expr_times(gap, -1), is_point - 1));
  const Expr *size = expr_long(gap->pool, step > 0 ? step : -step);
  offset = expr_sub(turn->rising, expr_mul(size, loop->result->expr));
  turn->first = expr_times(expr_binary(OP_FLOORDIV, offset, size), -1);
  turn->past = expr_plus(turn->first, is_point);
  return expr_is_computable(nest, facts, expr_binary(OP_MIN, turn->past, loop_high(loop)));
}

bool is_check(const Stmt *branch, const Stmt *loop) {
  if (branch->kind != STMT_IF || as_if(branch)->purpose != PURPOSE_CHECK || as_if(branch)->chance > 50 ||
      region_falls_through(branch->regions))
    return false;
  const Stmt *last = branch->regions->last;
  return last->kind == STMT_EXIT ||
         (last->kind == STMT_BREAK && !stmt_contains(loop, last->target->definition));
}
