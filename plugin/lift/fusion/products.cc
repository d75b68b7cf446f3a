/* Finds a floating-point product's factors, its additions and its other uses. */
#include "plugin/lift/fusion/fusion.h"

namespace fusion {

/* Where GCC has moved a location into a register, it leaves copies for later passes to remove. */
tree uncopied(tree value) {
  while (TREE_CODE(value) == SSA_NAME && gimple_assign_ssa_name_copy_p(SSA_NAME_DEF_STMT(value)))
    value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
  return value;
}

gimple *definition_of(tree value) {
  return TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(uncopied(value)) : nullptr;
}

std::vector<gimple *> final_users(tree name) {
  std::vector<gimple *> found;
  for (gimple *user : users_of(name))
    for (gimple *each : gimple_assign_ssa_name_copy_p(user) ? final_users(gimple_assign_lhs(user))
                                                            : std::vector<gimple *>{user})
      found.push_back(each);
  return found;
}

bool is_join(gimple *stmt) { return stmt && gimple_code(stmt) == GIMPLE_PHI && !is_header(gimple_bb(stmt)); }

bool target_fuses(tree type) { return direct_internal_fn_supported_p(IFN_FMA, type, OPTIMIZE_FOR_SPEED); }

/* GCC breaks a vector that the target lacks into parts, and may fuse those. */
bool is_fusable(gimple *stmt) {
  tree result = gimple_get_lhs(stmt);
  if (!result || TREE_CODE(result) != SSA_NAME || (code_of(stmt) != MULT_EXPR && !is_square(stmt)))
    return false;
  tree type = TREE_TYPE(result);
  return FLOAT_TYPE_P(type) && (target_fuses(type) || (VECTOR_TYPE_P(type) && target_fuses(TREE_TYPE(type))));
}

tree factor_of(gimple *product, int index) {
  return is_gimple_call(product) ? gimple_call_arg(product, 0) : gimple_op(product, 1 + index);
}

Product product_at(gimple *stmt) {
  Product product = {stmt, {}, {}};
  for (gimple *user : final_users(gimple_get_lhs(stmt))) {
    tree term = gimple_get_lhs(stmt);
    bool negated = code_of(user) == NEGATE_EXPR && final_users(gimple_assign_lhs(user)).size() == 1;
    if (negated) user = final_users(term = gimple_assign_lhs(user))[0];
    if (!is_sum(user) || uncopied(gimple_assign_rhs1(user)) == uncopied(gimple_assign_rhs2(user))) {
      product.others.push_back(user);
      continue;
    }
    bool is_second = uncopied(gimple_assign_rhs2(user)) == term;
    bool subtracts = code_of(user) == MINUS_EXPR;
    Fusion fusion = {{factor_of(stmt, 0), factor_of(stmt, 1), gimple_op(user, is_second ? 1 : 2)},
                     negated != (subtracts && is_second),
                     subtracts && !is_second};
    product.sums.emplace_back(user, fusion);
  }
  return product;
}

bool feeds_sum(tree value) {
  std::vector<gimple *> users = TREE_CODE(value) == SSA_NAME ? final_users(value) : std::vector<gimple *>();
  return std::any_of(users.begin(), users.end(),
                     [](gimple *user) { return is_sum(user) || code_of(user) == NEGATE_EXPR; });
}

bool adds_to_total(tree addend, int depth) {
  gimple *source = definition_of(addend);
  if (source && gimple_code(source) == GIMPLE_PHI && is_header(gimple_bb(source))) return true;
  if (!source || !depth || (!is_sum(source) && !is_join(source))) return false;
  for (tree input : names_read_by(source))
    if (adds_to_total(input, depth - 1)) return true;
  return false;
}

} // namespace fusion
