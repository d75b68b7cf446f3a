#include "analysis/loops/loops.h"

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

const Expr *with_outcome(const Expr *condition, const Expr *test, bool holds) {
  const Atom *atom = expr_as_atom(condition);
  if (condition == test || condition == expr_not(test))
    return expr_long(test->pool, holds == (condition == test));
  if (!atom || atom->op < OP_AND || atom->op > OP_XOR || !expr_is_boolean(atom->args[0]) ||
      !expr_is_boolean(atom->args[1]))
    return condition;
  return expr_binary(atom->op, with_outcome(atom->args[0], test, holds),
                     with_outcome(atom->args[1], test, holds));
}

bool jump_leaves(const Stmt *jump, const Stmt *loop) {
  return jump->kind == STMT_EXIT ||
         (jump->kind == STMT_BREAK && !stmt_contains(loop, jump->target->definition));
}

bool arm_leaves(const Region *arm, const Stmt *loop) { return arm->last && jump_leaves(arm->last, loop); }

bool arm_skips(const Region *arm, const Stmt *stmt) {
  const Stmt *branch = arm->owner;
  if (stmt_contains(branch, stmt)) return !region_contains(arm, stmt);
  if (region_falls_through(arm) || !stmt_precedes(branch, stmt)) return false;
  return arm->last->kind == STMT_BREAK
             ? stmt_contains(arm->last->target->definition, stmt)
             : arm->last->kind == STMT_EXIT || region_contains(branch->region, stmt);
}

Bit bit_in(const Stmt *stmt, const Stmt *loop) {
  EACH_OF (const Atom, atom, stmt_is_annotation(stmt) ? (List){0} : stmt_atoms(stmt))
    for (int side = 0; side < 2 && atom->op == OP_AND; side++) {
      const Atom *power = expr_as_op(expr_bare(atom->args[side]), OP_POW2);
      if (power && power->type.bits <= 64 && !expr_is_invariant(power->alone, loop))
        return (Bit){atom, atom->args[!side], power};
    }
  return (Bit){0};
}

bool is_check(const Stmt *branch, const Stmt *loop) {
  return branch->kind == STMT_IF && as_if(branch)->purpose == PURPOSE_CHECK && as_if(branch)->chance <= 50 &&
         arm_leaves(branch->regions, loop);
}
