/* Says how a statement depends on the floating-point environment, and keeps the rounding of x87 stores. */
#include "plugin/lift/lifter.h"

namespace {

enum { EARLIER_TESTS = 8 };

bool is_float(tree value) { return value && TREE_TYPE(value) && FLOAT_TYPE_P(TREE_TYPE(value)); }

bool has_excess_precision(tree value) {
  return is_float(value) && !VECTOR_TYPE_P(TREE_TYPE(value)) && !flag_unsafe_math_optimizations &&
         element_precision(TREE_TYPE(value)) < TYPE_PRECISION(long_double_type_node) &&
         scalars_are_computed_wide();
}

tree_code code_of(gimple *stmt) {
  return gimple_code(stmt) == GIMPLE_COND ? gimple_cond_code(stmt)
         : is_gimple_assign(stmt)         ? gimple_assign_rhs_code(stmt)
                                          : ERROR_MARK;
}

bool compares_in_order(gimple *stmt) {
  tree_code code = code_of(stmt);
  return code == LT_EXPR || code == LE_EXPR || code == GT_EXPR || code == GE_EXPR || code == LTGT_EXPR;
}

bool only_moves_bits(gimple *stmt) {
  if (is_gimple_call(stmt)) {
    if (gimple_call_combined_fn(stmt) == CFN_LAST) return true; /* The user's own is a call like any other. */
    internal_fn function = gimple_call_internal_p(stmt) ? gimple_call_internal_fn(stmt)
                                                        : associated_internal_fn(gimple_call_fndecl(stmt));
    return function == IFN_COPYSIGN || function == IFN_SIGNBIT;
  }
  tree_code code = code_of(stmt);
  return gimple_assign_single_p(stmt) || code == ERROR_MARK || code == NEGATE_EXPR || code == ABS_EXPR ||
         code == PAREN_EXPR || code == COMPLEX_EXPR || code == VEC_PERM_EXPR || code == COND_EXPR ||
         code == VEC_COND_EXPR || (TREE_CODE_CLASS(code) == tcc_comparison && !compares_in_order(stmt));
}

/* An ordered test on the way here has already raised all that this operand can. */
bool was_compared(tree operand, basic_block block) {
  if (TREE_CODE(operand) == REAL_CST) return true;
  class loop *loop = block->loop_father;
  for (int i = 0; i < EARLIER_TESTS && block != loop->header; i++) {
    block = get_immediate_dominator(CDI_DOMINATORS, block);
    gimple *test = last_real_stmt(block);
    if (test && gimple_code(test) == GIMPLE_COND && compares_in_order(test) &&
        (gimple_cond_lhs(test) == operand || gimple_cond_rhs(test) == operand))
      return true;
  }
  return false;
}

/* GCC's test for traps misses conversions to integers, and is not asked of branches or of pure math. */
bool is_speculable(gimple *stmt) {
  if (gimple_code(stmt) == GIMPLE_COND)
    return HONOR_NANS(gimple_cond_lhs(stmt)) && !(was_compared(gimple_cond_lhs(stmt), gimple_bb(stmt)) &&
                                                  was_compared(gimple_cond_rhs(stmt), gimple_bb(stmt)));
  return is_gimple_call(stmt) ? !gimple_vdef(stmt) : code_of(stmt) == FIX_TRUNC_EXPR;
}

/* True for what GCC must compute anew after any call: it is loaded from memory that calls reach, or comes
   from other floating-point work. */
bool is_new_after_calls(const Origin &origin, tree name) {
  gimple *definition = SSA_NAME_DEF_STMT(name);
  if (!origin.defines(name) || gimple_code(definition) == GIMPLE_PHI) return false;
  if (!gimple_assign_load_p(definition)) return is_float(name) && !only_moves_bits(definition);
  tree base = get_base_address(gimple_assign_rhs1(definition));
  return TREE_CODE(base) == MEM_REF || (VAR_P(base) && is_global_var(base) && !TREE_READONLY(base));
}

bool is_fresh(const Origin &origin, gimple *stmt) {
  for (tree name : names_read_by(stmt))
    if (is_new_after_calls(origin, name)) return true;
  return !origin.function_has_calls;
}

bool follows_rounding_mode(gimple *stmt) {
  return flag_rounding_math && !compares_in_order(stmt) && code_of(stmt) != FIX_TRUNC_EXPR;
}

} // namespace

bool computes_with_floats(gimple *stmt) {
  for (unsigned i = 0; i < gimple_num_ops(stmt) && !only_moves_bits(stmt); i++)
    if (is_float(gimple_op(stmt, i))) return true;
  return false;
}

unsigned floating_effects(const Origin &origin, gimple *stmt) {
  unsigned effects = 0;
  for (unsigned i = 0; i < gimple_num_ops(stmt) && !only_moves_bits(stmt); i++) {
    if (!is_float(gimple_op(stmt, i))) continue;
    if (flag_trapping_math || flag_rounding_math) effects |= OPAQUE_FENV | OPAQUE_TRAPS;
    if (flag_trapping_math && (is_speculable(stmt) || origin.fusions.count(stmt)))
      effects |= OPAQUE_SPECULABLE;
    if (has_excess_precision(gimple_op(stmt, i))) effects |= OPAQUE_EXCESS | OPAQUE_SCALAR;
  }
  /* Brackets hold a product back only if it may trap. */
  if (origin.pins(stmt) && (flag_trapping_math || !is_product(stmt)))
    effects |= origin.converted.count(stmt) ? OPAQUE_PINNED | OPAQUE_CONVERTED : OPAQUE_PINNED;
  if (effects & (OPAQUE_FENV | OPAQUE_PINNED) && origin.sinking.count(stmt)) effects |= OPAQUE_SINKS;
  if (effects & OPAQUE_FENV && is_fresh(origin, stmt)) effects |= OPAQUE_FRESH;
  if (effects & OPAQUE_FENV && follows_rounding_mode(stmt)) effects |= OPAQUE_ROUNDS;
  return effects;
}

const Expr *stored_value(Lifter &lifter, tree value) {
  const Expr *computed = value_of(lifter, value);
  if (!has_excess_precision(value) || TREE_CODE(value) != SSA_NAME ||
      gimple_assign_load_p(SSA_NAME_DEF_STMT(value)))
    return computed;
  Stmt *rounding =
      lifter.emit(stmt_define(make_unary(lifter.nest, STMT_OPAQUE, computed), new_symbol(lifter, value)));
  rounding->site = lifter.add_site(nullptr, value);
  as_opaque(rounding)->flags = OPAQUE_FENCED | OPAQUE_SCALAR;
  return rounding->result->expr;
}
