/* Tells which opaque statements compute the same function, as those of a body that GCC has unrolled do. */
#include "plugin/lift/lifter.h"

namespace {

enum { MOST_OPERATIONS = 256 };

/* Names are equal if they have the same place among their statements' operands. */
struct Comparer {
  const std::vector<tree> &first, &second;

  bool same(tree a, tree b) const {
    if (!a || !b) return a == b;
    if (TREE_CODE(a) != TREE_CODE(b) || !types_compatible_p(TREE_TYPE(a), TREE_TYPE(b))) return false;
    if (TREE_CODE(a) == SSA_NAME)
      return std::find(first.begin(), first.end(), a) - first.begin() ==
             std::find(second.begin(), second.end(), b) - second.begin();
    if (!COMPARISON_CLASS_P(a)) return is_gimple_min_invariant(a) && operand_equal_p(a, b, 0);
    return same(TREE_OPERAND(a, 0), TREE_OPERAND(b, 0)) && same(TREE_OPERAND(a, 1), TREE_OPERAND(b, 1));
  }
};

bool have_same_code(gimple *a, gimple *b) {
  if (gimple_code(a) != gimple_code(b) || gimple_num_ops(a) != gimple_num_ops(b)) return false;
  if (is_gimple_assign(a)) return gimple_assign_rhs_code(a) == gimple_assign_rhs_code(b);
  return is_gimple_call(a) ? gimple_call_same_target_p(a, b) : gimple_cond_code(a) == gimple_cond_code(b);
}

bool compute_the_same(const Origin &origin, const Site &a, const Site &b) {
  Comparer comparer = {a.names, b.names};
  if (!have_same_code(a.stmt, b.stmt) || origin.fusions.count(a.stmt) != origin.fusions.count(b.stmt) ||
      origin.free_products.count(a.stmt) != origin.free_products.count(b.stmt))
    return false;
  if (origin.fusions.count(a.stmt)) {
    const Fusion &first = origin.fusions.at(a.stmt);
    const Fusion &second = origin.fusions.at(b.stmt);
    for (int i = 0; i < 3; i++)
      if (!comparer.same(first.operands[i], second.operands[i])) return false;
    return first.negates_product == second.negates_product && first.negates_addend == second.negates_addend;
  }
  for (unsigned i = 0; i < gimple_num_ops(a.stmt); i++)
    if (!comparer.same(gimple_op(a.stmt, i), gimple_op(b.stmt, i))) return false;
  return true;
}

bool commutes(const Origin &origin, const Site &site) {
  auto fused = origin.fusions.find(site.stmt);
  if (fused != origin.fusions.end())
    return site.names.size() >= 2 && fused->second.operands[0] == site.names[0] &&
           fused->second.operands[1] == site.names[1] && fused->second.operands[2] != site.names[0] &&
           fused->second.operands[2] != site.names[1];
  tree_code code = is_gimple_assign(site.stmt) ? gimple_assign_rhs_code(site.stmt) : ERROR_MARK;
  return site.names.size() == 2 && (code == PLUS_EXPR || code == MULT_EXPR || code == BIT_AND_EXPR ||
                                    code == BIT_IOR_EXPR || code == BIT_XOR_EXPR);
}

} // namespace

void number_operation(Lifter &lifter, Stmt *opaque, gimple *stmt) {
  const std::vector<Site> &sites = lifter.origin.sites;
  const Site &site = sites[opaque->site];
  if (gimple_code(stmt) == GIMPLE_ASM || opaque->region_count ||
      stmt_effects(opaque) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES) ||
      opaque->operand_count != static_cast<int>(site.names.size()))
    return;
  std::vector<int> &known = lifter.operations;
  size_t number = 0;
  while (number < known.size() && !compute_the_same(lifter.origin, sites[known[number]], site)) number++;
  if (number == MOST_OPERATIONS) return;
  if (number == known.size()) known.push_back(opaque->site);
  as_opaque(opaque)->operation = static_cast<long>(number) + 1;
  as_opaque(opaque)->commutes = commutes(lifter.origin, site);
}
