/* Spells floating-point work so that GCC changes neither its results nor its exceptions. */
#include "plugin/lower/lowerer.h"

namespace {

tree test(Lowerer &lowerer, tree_code code, tree left, tree right) {
  return operate(lowerer, code, boolean_type_node, left, right);
}

/* Finite, and not subnormal even in half precision. */
bool is_plain_constant(tree value) {
  return TREE_CODE(value) == REAL_CST && real_isfinite(TREE_REAL_CST_PTR(value)) &&
         real_exponent(TREE_REAL_CST_PTR(value)) > -14;
}

bool is_exact(built_in_function function) {
  switch (function) {
    CASE_FLT_FN(BUILT_IN_CEIL)
        : CASE_FLT_FN(BUILT_IN_FLOOR)
        : CASE_FLT_FN(BUILT_IN_ROUND)
        : CASE_FLT_FN(BUILT_IN_TRUNC)
        : CASE_FLT_FN(BUILT_IN_FMAX)
        : CASE_FLT_FN(BUILT_IN_FMIN)
        : CASE_FLT_FN(BUILT_IN_FMOD)
        : CASE_FLT_FN(BUILT_IN_FREXP)
        : CASE_FLT_FN(BUILT_IN_LDEXP) : CASE_FLT_FN(BUILT_IN_MODF) : return true;
  default: return false;
  }
}

void bracket(gimple *product) {
  if (stmt_ends_bb_p(product)) return;
  tree result = gimple_assign_lhs(product);
  gimple_assign_set_lhs(product, make_ssa_name(TREE_TYPE(result)));
  update_stmt(product);
  gimple_stmt_iterator at = gsi_for_stmt(product);
  gsi_insert_after(&at, gimple_build_assign(result, PAREN_EXPR, gimple_assign_lhs(product)), GSI_SAME_STMT);
}

bool converts_float_vector(const gimple *stmt) {
  return is_gimple_assign(stmt) && CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(stmt)) &&
         VECTOR_FLOAT_TYPE_P(TREE_TYPE(gimple_assign_rhs1(stmt)));
}

bool is_as_good_as_fma(internal_fn form, tree type) {
  return direct_internal_fn_supported_p(form, type, OPTIMIZE_FOR_SPEED) &&
         (vectorized_internal_fn_supported_p(form, type) ||
          !vectorized_internal_fn_supported_p(IFN_FMA, type));
}

bool is_placed_copy(const gimple *stmt) { return gimple_has_location(stmt) && is_copy(stmt); }

} // namespace

/* GCC knows nothing of a value that has been in volatile memory, and rounds it on the way. */
tree through_memory(Lowerer &lowerer, tree value) {
  tree cell = lowerer.stack.cell_for(TREE_TYPE(value));
  lowerer.emit(gimple_build_assign(cell, value));
  return as_name(lowerer, cell, TYPE_MAIN_VARIANT(TREE_TYPE(value)));
}

/* The same without the wait for memory, where the register is known. It took a quarter of the time of SoX's
 * flanger. */
tree hidden(Lowerer &lowerer, tree value) {
  tree type = TREE_TYPE(value);
  bool is_integer = fits_a_register(type);
  bool is_float = floats_are_in_sse() && (TYPE_MODE(type) == SFmode || TYPE_MODE(type) == DFmode);
  if (!is_integer && !is_float) return through_memory(lowerer, value);
  tree result = make_ssa_name(type);
  gasm *copy = build_hidden_copy(FENCE_TEXT, result, value, is_integer ? "=r" : "=x");
  gimple_asm_set_volatile(copy, true);
  lowerer.emit(copy);
  return result;
}

/* Zeros cost only a mask, and zero plus or times a finite number is exact. Divisors and arguments get 1. */
void idle_unless(Lowerer &lowerer, tree runs, gimple *stmt) {
  bool is_call = is_gimple_call(stmt);
  bool divides = !is_call && gimple_assign_rhs_code(stmt) == RDIV_EXPR;
  unsigned first = is_call ? 3 : is_gimple_assign(stmt);
  for (unsigned i = first; i < gimple_num_ops(stmt); i++) {
    tree value = gimple_op(stmt, i);
    if (!value || POINTER_TYPE_P(TREE_TYPE(value)) || (!is_call && !divides && is_plain_constant(value)))
      continue;
    tree type = TREE_TYPE(value);
    tree idle = is_call || (divides && i > first) ? build_one_cst(type) : build_zero_cst(type);
    gimple_set_op(stmt, i, operate(lowerer, COND_EXPR, type, runs, value, idle));
  }
}

/* GCC sinks a predicate into the arm that uses it, and then refuses SIMD if it may trap there. The twin
   raises nothing that the branch does not. */
tree trapless_twin(Lowerer &lowerer, gimple *comparison) {
  static const std::map<tree_code, tree_code> opposites = {
      {LT_EXPR, UNGE_EXPR}, {LE_EXPR, UNGT_EXPR}, {GT_EXPR, UNLE_EXPR}, {GE_EXPR, UNLT_EXPR}};
  auto opposite = opposites.find(gimple_assign_rhs_code(comparison));
  if (opposite == opposites.end() || !gimple_could_trap_p(comparison)) return NULL_TREE;
  tree fails =
      test(lowerer, opposite->second, gimple_assign_rhs1(comparison), gimple_assign_rhs2(comparison));
  return test(lowerer, EQ_EXPR, fails, boolean_false_node);
}

/* Brackets cost nothing, and hide the product from the vectorizer's patterns. */
tree unfusable(Lowerer &lowerer, tree value) {
  return products_get_brackets() && is_product(SSA_NAME_DEF_STMT(value))
             ? operate(lowerer, PAREN_EXPR, TREE_TYPE(value), value)
             : value;
}

/* Up to GCC 14, vector statements lose their brackets. A product that GCC has moved has lost its place. */
void keep_products_apart() {
  for (gimple *product : fusion_is_pinned() ? statements_where(is_product) : std::vector<gimple *>()) {
    std::vector<gimple *> users = users_of(gimple_assign_lhs(product));
    if (gimple_has_location(product) ? is_copy(product)
                                     : std::any_of(users.begin(), users.end(), is_placed_copy))
      bracket(product);
  }
}

/* Up to GCC 13, two conversions of a vector are folded into one even where the first rounds. */
unsigned keep_conversions_apart() {
  for (gimple *conversion : statements_where(converts_float_vector)) {
    tree operand = gimple_assign_rhs1(conversion);
    gassign *brackets = gimple_build_assign(make_ssa_name(TREE_TYPE(operand)), PAREN_EXPR, operand);
    gimple_stmt_iterator at = gsi_for_stmt(conversion);
    gsi_insert_before(&at, brackets, GSI_SAME_STMT);
    gimple_assign_set_rhs1(conversion, gimple_assign_lhs(brackets));
    update_stmt(conversion);
  }
  return 0;
}

/* GCC would fold a negation into the fusion that gives its operand, which changes the sign of a zero. */
gimple *build_fused(gimple_seq *before, Fusion fusion, tree result) {
  static const internal_fn forms[2][2] = {{IFN_FMA, IFN_FMS}, {IFN_FNMA, IFN_FNMS}};
  tree *operands = fusion.operands;
  tree type = TREE_TYPE(result);
  internal_fn form = forms[fusion.negates_product][fusion.negates_addend];
  if (!is_as_good_as_fma(form, type)) {
    form = IFN_FMA;
    for (int i : {0, 2})
      if (i ? fusion.negates_addend : fusion.negates_product)
        operands[i] =
            gimple_build(before, NEGATE_EXPR, type, gimple_build(before, PAREN_EXPR, type, operands[i]));
  }
  gcall *call = gimple_build_call_internal(form, 3, operands[0], operands[1], operands[2]);
  gimple_call_set_lhs(call, result);
  gimple_call_set_nothrow(call, true);
  return call;
}

/* So an element has the same bits in a short call as in a long one, even where the forecast has missed. A pin
   in a branch would cost the original its vectors. */
void pin_original(const Origin &origin) {
  std::vector<gimple *> statements;
  for (basic_block block : fusion_is_pinned() ? origin.blocks : std::vector<basic_block>())
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      statements.push_back(gsi_stmt(at));
  for (gimple *stmt : statements) {
    if (origin.converted.count(stmt)) continue;
    if (is_product(stmt) && !origin.free_products.count(stmt)) {
      mark_as_copy(stmt);
      bracket(stmt);
    }
    if (!origin.fusions.count(stmt)) continue;
    gimple_seq before = nullptr;
    gimple *fused = build_fused(&before, origin.fusions.at(stmt), gimple_assign_lhs(stmt));
    gimple_stmt_iterator at = gsi_for_stmt(stmt);
    gsi_insert_seq_before(&at, before, GSI_SAME_STMT);
    gsi_replace(&at, fused, true);
  }
}

/* What the target has an instruction for is rounded correctly, as GCC rounds it. */
bool is_library_math(gimple *stmt) {
  return !flag_unsafe_math_optimizations && gimple_call_builtin_p(stmt, BUILT_IN_NORMAL) &&
         FLOAT_TYPE_P(gimple_call_return_type(as_a<gcall *>(stmt))) && !is_square(stmt) &&
         !is_exact(DECL_FUNCTION_CODE(gimple_call_fndecl(stmt))) &&
         replacement_internal_fn(as_a<gcall *>(stmt)) == IFN_LAST;
}

/* The vector forms of `isless`, `isfinite` and their kin raise an exception for a NaN. So they get none. */
gimple *quieted(Lowerer &lowerer, gimple *stmt) {
  tree_code code = is_gimple_assign(stmt) ? gimple_assign_rhs_code(stmt) : ERROR_MARK;
  static const std::map<tree_code, tree_code> ordered = {{UNLT_EXPR, LT_EXPR},
                                                         {UNLE_EXPR, LE_EXPR},
                                                         {UNGT_EXPR, GT_EXPR},
                                                         {UNGE_EXPR, GE_EXPR},
                                                         {UNEQ_EXPR, EQ_EXPR}};
  if (!flag_trapping_math || !ordered.count(code) ||
      !SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_assign_rhs1(stmt))) || cfun->can_throw_non_call_exceptions)
    return stmt;
  tree operands[] = {gimple_assign_rhs1(stmt), gimple_assign_rhs2(stmt)};
  tree numbers = test(lowerer, ORDERED_EXPR, operands[0], operands[1]);
  for (tree &operand : operands)
    if (TREE_CODE(operand) == SSA_NAME)
      operand = operate(lowerer, COND_EXPR, TREE_TYPE(operand), numbers, operand,
                        build_zero_cst(TREE_TYPE(operand)));
  tree holds = test(lowerer, ordered.at(code), operands[0], operands[1]);
  tree either = test(lowerer, BIT_IOR_EXPR, holds, test(lowerer, EQ_EXPR, numbers, boolean_false_node));
  return gimple_build_assign(gimple_assign_lhs(stmt), NE_EXPR, either, boolean_false_node);
}
