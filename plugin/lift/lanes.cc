/* Lifts `omp simd` loops, in which GCC gives each lane its own element of an array for a private variable.

   The copy runs in lane 0 alone, as GCC's own loop does if it stays scalar. What the user allowed, to regroup
   a reduction, travels as merges. */
#include "plugin/lift/lifter.h"

namespace {

enum { LONGEST_CHAIN = 8 };

tree array_of(tree reference) {
  tree base = TREE_CODE(reference) == ARRAY_REF ? get_base_address(reference) : NULL_TREE;
  bool is_element = base && VAR_P(base) && lookup_attribute("omp simd array", DECL_ATTRIBUTES(base)) &&
                    types_compatible_p(TREE_TYPE(reference), TREE_TYPE(TREE_TYPE(base)));
  poly_int64 offset;
  return is_element && get_addr_base_and_unit_offset(TREE_OPERAND(reference, 0), &offset) &&
                 known_eq(offset, 0)
             ? base
             : NULL_TREE;
}

/* The array, if the reference is to the element of the lane that runs. */
tree own_element_of(tree reference) {
  tree array = array_of(reference);
  tree index = array ? TREE_OPERAND(reference, 1) : NULL_TREE;
  return index && TREE_CODE(index) == SSA_NAME &&
                 gimple_call_internal_p(SSA_NAME_DEF_STMT(index), IFN_GOMP_SIMD_LANE)
             ? array
             : NULL_TREE;
}

bool is_loaded_from(tree value, tree array) {
  gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  return definition && gimple_assign_load_p(definition) &&
         own_element_of(gimple_assign_rhs1(definition)) == array;
}

bool passes_total_on(gimple *stmt) {
  return gimple_code(stmt) == GIMPLE_PHI ||
         (is_gimple_assign(stmt) &&
          (gimple_assign_rhs_code(stmt) == PLUS_EXPR || gimple_assign_rhs_code(stmt) == MINUS_EXPR));
}

bool comes_from(tree value, tree array, int depth) {
  if (is_loaded_from(value, array)) return true;
  if (!depth || TREE_CODE(value) != SSA_NAME || !passes_total_on(SSA_NAME_DEF_STMT(value))) return false;
  for (tree input : names_read_by(SSA_NAME_DEF_STMT(value)))
    if (comes_from(input, array, depth - 1)) return true;
  return false;
}

/* The array that the value ends up in, by way of sums and joins. */
tree destination_of(tree value, int depth) {
  use_operand_p use;
  imm_use_iterator uses;
  tree array = NULL_TREE;
  FOR_EACH_IMM_USE_FAST (use, uses, value) {
    gimple *user = USE_STMT(use);
    if (!array && gimple_store_p(user) && is_gimple_assign(user))
      array = own_element_of(gimple_assign_lhs(user));
    if (!array && depth && passes_total_on(user))
      array = destination_of(is_gimple_assign(user) ? gimple_assign_lhs(user) : gimple_phi_result(user),
                             depth - 1);
  }
  return array;
}

bool is_same_value(tree a, tree b, tree array) {
  return a == b || (is_loaded_from(a, array) && is_loaded_from(b, array) &&
                    gimple_vuse(SSA_NAME_DEF_STMT(a)) == gimple_vuse(SSA_NAME_DEF_STMT(b)));
}

/* A touch in every iteration lets `promote` hold an element in a variable, even if its uses are conditional.
 */
void touch_elements(Lifter &lifter, tree lane) {
  use_operand_p use;
  imm_use_iterator uses;
  FOR_EACH_IMM_USE_FAST (use, uses, lane) {
    gimple *user = USE_STMT(use);
    if (gimple_store_p(user) && is_gimple_assign(user) && own_element_of(gimple_assign_lhs(user)) &&
        is_gimple_reg_type(TREE_TYPE(gimple_assign_lhs(user))) && gimple_bb(user) != lifter.block)
      lift_touch(lifter, user);
  }
}

bool may_be_extreme(const gimple *stmt, tree result) {
  return gimple_bb(stmt)->loop_father->simduid && SCALAR_FLOAT_TYPE_P(TREE_TYPE(result)) &&
         !scalars_are_computed_wide() && !cfun->can_throw_non_call_exceptions;
}

/* For `result = sides[0] CODE sides[1] ? picks[0] : picks[1]`. */
const Expr *extreme_of(Lifter &lifter, tree result, tree_code code, const tree (&sides)[2],
                       const tree (&picks)[2]) {
  tree array = destination_of(result, 0);
  if (!array || (code != GT_EXPR && code != LT_EXPR) ||
      (!is_loaded_from(sides[0], array) && !is_loaded_from(sides[1], array)))
    return nullptr;
  for (int first = 0; first < 2; first++) {
    if (!is_same_value(picks[0], sides[first], array) || !is_same_value(picks[1], sides[!first], array))
      continue;
    Stmt *merge = stmt_define(stmt_new(lifter.nest, STMT_OPAQUE, 2, 0), new_symbol(lifter, result));
    as_opaque(merge)->merge = (code == GT_EXPR) == (first == 0) ? MERGE_MAX : MERGE_MIN;
    merge->operands[0] = value_of(lifter, sides[first]);
    merge->operands[1] = value_of(lifter, sides[!first]);
    return lifter.emit(merge)->result->expr;
  }
  return nullptr;
}

bool is_count_of_lanes(const gimple *stmt) { return gimple_call_internal_p(stmt, IFN_GOMP_SIMD_VF); }

/* The loops that set the lanes up and that join them must agree on their number. */
bool all_counts_are_inside(const Lifter &lifter, const gimple *count) {
  for (gimple *other : statements_where(is_count_of_lanes))
    if (gimple_call_arg(other, 0) == gimple_call_arg(count, 0) && !lifter.origin.contains(gimple_bb(other)))
      return false;
  return true;
}

} // namespace

tree plain_element(tree reference) {
  tree array = array_of(reference);
  return array ? build4(ARRAY_REF, TREE_TYPE(reference), array, TREE_OPERAND(reference, 1), NULL_TREE,
                        NULL_TREE)
               : reference;
}

bool lift_lane_call(Lifter &lifter, gimple *stmt) {
  if (!is_gimple_call(stmt) || !gimple_call_internal_p(stmt) ||
      strncmp(internal_fn_name(gimple_call_internal_fn(stmt)), "GO", 2) != 0)
    return false;
  tree result = gimple_call_lhs(stmt);
  const Expr *value = nullptr;
  if (gimple_call_internal_p(stmt, IFN_GOMP_SIMD_LAST_LANE))
    value = value_of(lifter, gimple_call_arg(stmt, 1));
  else if (is_count_of_lanes(stmt) && all_counts_are_inside(lifter, stmt))
    value = expr_long(lifter.pool(), 1);
  else if (gimple_call_internal_p(stmt, IFN_GOMP_SIMD_LANE) && gimple_call_num_args(stmt) == 2 &&
           integer_zerop(gimple_call_arg(stmt, 1)))
    value = expr_long(lifter.pool(), 0);
  if (!value)
    lifter.refuse("it is an OpenMP SIMD loop with 'scan', 'ordered' or 'if', or has code for an accelerator");
  if (result) lifter.values[result] = value;
  if (result && gimple_call_internal_p(stmt, IFN_GOMP_SIMD_LANE)) touch_elements(lifter, result);
  return true;
}

bool updates_lane(gimple *stmt) {
  tree result = gimple_assign_lhs(stmt);
  tree array = gimple_bb(stmt)->loop_father->simduid && passes_total_on(stmt)
                   ? destination_of(result, LONGEST_CHAIN)
                   : NULL_TREE;
  return array && comes_from(result, array, LONGEST_CHAIN);
}

const Expr *lift_extreme(Lifter &lifter, gphi *join) {
  basic_block block = gimple_bb(join);
  tree result = gimple_phi_result(join);
  if (is_header(block) || gimple_phi_num_args(join) != 2 || !may_be_extreme(join, result)) return nullptr;
  basic_block fork = get_immediate_dominator(CDI_DOMINATORS, block);
  gcond *test = safe_dyn_cast<gcond *>(last_real_stmt(fork));
  edge ways[2];
  if (!test || !extract_true_false_controlled_edges(fork, block, &ways[0], &ways[1])) return nullptr;
  return extreme_of(lifter, result, gimple_cond_code(test), {gimple_cond_lhs(test), gimple_cond_rhs(test)},
                    {PHI_ARG_DEF_FROM_EDGE(join, ways[0]), PHI_ARG_DEF_FROM_EDGE(join, ways[1])});
}

bool lift_selected_extreme(Lifter &lifter, gimple *stmt) {
  if (!is_gimple_assign(stmt) || gimple_assign_rhs_code(stmt) != COND_EXPR ||
      TREE_CODE(gimple_assign_rhs1(stmt)) != SSA_NAME)
    return false;
  tree result = gimple_assign_lhs(stmt);
  gimple *test = SSA_NAME_DEF_STMT(gimple_assign_rhs1(stmt));
  if (!is_gimple_assign(test) || !may_be_extreme(stmt, result)) return false;
  const Expr *extreme = extreme_of(lifter, result, gimple_assign_rhs_code(test),
                                   {gimple_assign_rhs1(test), gimple_assign_rhs2(test)},
                                   {gimple_assign_rhs2(stmt), gimple_assign_rhs3(stmt)});
  if (extreme) lifter.values[result] = extreme;
  return extreme;
}
