/* Shows the core the steps by which one bit, which the index picks, is put into a word in memory. `and`, `or`
   and `xor` are merges, so what is left are the shifts, conversions and complements between them. */
#include "plugin/lift/lifter.h"

namespace {

struct Steps {
  std::set<tree> seen, lifted;
  bool has_moving_bit = false, has_old_word = false;
};

gassign *assignment_of(const Lifter &lifter, tree value) {
  return lifter.origin.defines(value) ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

bool is_integer(tree value) {
  return INTEGRAL_TYPE_P(TREE_TYPE(value)) && TYPE_PRECISION(TREE_TYPE(value)) <= 64 &&
         !TYPE_OVERFLOW_TRAPS(TREE_TYPE(value));
}

/* The truth that a value of 0 or 1 was converted from, or the value itself. Null for any other value. */
tree truth_in(const Lifter &lifter, tree value) {
  if (TREE_CODE(value) != SSA_NAME || !is_integer(value)) return NULL_TREE;
  if (TYPE_PRECISION(TREE_TYPE(value)) == 1) return TYPE_UNSIGNED(TREE_TYPE(value)) ? value : NULL_TREE;
  gassign *cast = assignment_of(lifter, value);
  if (cast && CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(cast)) &&
      TREE_CODE(gimple_assign_rhs1(cast)) == SSA_NAME && loop_of(value) == loop_of(gimple_assign_rhs1(cast)))
    if (tree inner = truth_in(lifter, gimple_assign_rhs1(cast))) return inner;
  return lifter.origin.defines(value) && wi::eq_p(get_nonzero_bits(value), 1) ? value : NULL_TREE;
}

bool follows_index(const Lifter &lifter, tree value) {
  return assignment_of(lifter, value) && lifter.arithmetic.count(value);
}

void follow_word(const Lifter &lifter, tree value, gimple *store, Steps *steps) {
  if (TREE_CODE(value) != SSA_NAME || !is_integer(value) || loop_of(value) != gimple_bb(store)->loop_father ||
      !steps->seen.insert(value).second)
    return;
  gphi *join = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value));
  for (unsigned i = 0; join && !is_header(gimple_bb(join)) && i < gimple_phi_num_args(join); i++)
    follow_word(lifter, gimple_phi_arg_def(join, i), store, steps);
  gassign *step = assignment_of(lifter, value);
  if (!step || stmt_could_throw_p(cfun, step)) return;
  if (follows_index(lifter, value)) return void(steps->has_moving_bit = true);
  tree first = gimple_assign_rhs1(step);
  switch (gimple_assign_rhs_code(step)) {
  case BIT_AND_EXPR:
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR:
    follow_word(lifter, gimple_assign_rhs2(step), store, steps);
    return follow_word(lifter, first, store, steps);
  CASE_CONVERT:
  case BIT_NOT_EXPR:
    if (is_integer(first)) steps->lifted.insert(value);
    return follow_word(lifter, first, store, steps);
  case NEGATE_EXPR:
    if (truth_in(lifter, first)) steps->lifted.insert(value);
    return;
  case LSHIFT_EXPR:
  case LROTATE_EXPR: {
    bool is_bit = gimple_assign_rhs_code(step) == LSHIFT_EXPR
                      ? truth_in(lifter, first) != NULL_TREE
                      : TREE_CODE(first) == INTEGER_CST && wi::eq_p(wi::to_wide(first), -2);
    if (!is_bit || !follows_index(lifter, gimple_assign_rhs2(step)) ||
        !pow2p_hwi(TYPE_PRECISION(TREE_TYPE(value))))
      return;
    steps->lifted.insert(value);
    steps->has_moving_bit = true;
    return;
  }
  default: steps->has_old_word |= gimple_assign_load_p(step);
  }
}

} // namespace

void find_bit_updates(Lifter &lifter, gimple *stmt) {
  if (!is_gimple_assign(stmt) || !gimple_store_p(stmt)) return;
  Steps steps;
  follow_word(lifter, gimple_assign_rhs1(stmt), stmt, &steps);
  if (steps.has_moving_bit && steps.has_old_word)
    lifter.bit_updates.insert(steps.lifted.begin(), steps.lifted.end());
}

const Expr *bit_update_value(Lifter &lifter, gassign *step) {
  tree_code code = gimple_assign_rhs_code(step);
  if (CONVERT_EXPR_CODE_P(code) || code == BIT_NOT_EXPR) return operation_value(lifter, step, 0);
  Type type = ir_type(lifter, TREE_TYPE(gimple_assign_lhs(step)));
  const Expr *mask = code == NEGATE_EXPR
                         ? expr_long(lifter.pool(), -1)
                         : expr_unary(OP_POW2, type, value_of(lifter, gimple_assign_rhs2(step)));
  /* GCC writes `~(1 << k)` as a rotation. */
  if (code == LROTATE_EXPR) return expr_unary(OP_WRAP, type, expr_plus(expr_times(mask, -1), -1));
  const Expr *truth = value_of(lifter, truth_in(lifter, gimple_assign_rhs1(step)));
  return expr_unary(OP_WRAP, type, expr_mul(expr_binary(OP_NE, truth, expr_long(lifter.pool(), 0)), mask));
}
