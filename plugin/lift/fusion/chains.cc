/* For some processors, such as Zen, GCC does not fuse a sum that runs across iterations. */
#include "plugin/lift/fusion/fusion.h"

namespace fusion {

/* How an addend comes from the loop's last iteration, which gave `result`. */
enum class Carry { none, directly, perhaps };

static Carry carry_of(tree addend, tree result) {
  gimple *source = definition_of(addend);
  if (!source || !gimple_bb(source) || !loop_outer(loop_at(source))) return Carry::none;
  class loop *loop = loop_at(source);
  if (gimple_code(source) == GIMPLE_PHI) {
    for (tree input : names_read_by(source))
      if (uncopied(input) == result) return Carry::directly;
    return is_header(gimple_bb(source)) && may_lose_branch(loop) ? Carry::perhaps : Carry::none;
  }
  /* GCC keeps in a register what the next iteration loads again. */
  for (gimple *store : gimple_assign_load_p(source) ? final_users(result) : std::vector<gimple *>()) {
    if (!gimple_store_p(store) || !is_gimple_assign(store) || loop_at(store) != loop) continue;
    tree from = gimple_assign_rhs1(source);
    if (!operand_equal_p(from, gimple_assign_lhs(store)))
      return root_of(from) == root_of(gimple_assign_lhs(store)) ? Carry::perhaps : Carry::none;
    for (tree name : names_read_by(source))
      if (!expr_invariant_in_loop_p(loop, name)) return Carry::none;
    for (gimple *other : statements_in(loop))
      if (other != store && gimple_vdef(other)) return Carry::perhaps;
    return dominated_by_p(CDI_DOMINATORS, loop->latch, gimple_bb(store)) ? Carry::directly : Carry::perhaps;
  }
  return Carry::none;
}

bool is_spared_in_chains(const gimple *product) {
  return compare_tree_int(TYPE_SIZE(TREE_TYPE(gimple_get_lhs(product))), param_avoid_fma_max_bits) <= 0;
}

/* Distribution may give a total a loop of its own, in which its fusions are then the only ones. */
static bool may_become_chain(const std::vector<Product> &fused) {
  class loop *loop = loop_at(fused[0].stmt);
  std::vector<gimple *> statements = statements_in(loop);
  if (!flag_tree_loop_distribution || loop->inner) return false;
  for (const Product &product : fused)
    if (is_spared_in_chains(product.stmt) && adds_to_total(product.sums[0].second.operands[2], TRACE_DEPTH))
      return std::any_of(statements.begin(), statements.end(), gimple_store_p);
  return false;
}

/* For some processors GCC leaves a block alone whose only fusions would form one sum across iterations. */
Outcome outcome_of_chain(basic_block block, const std::vector<Product> &chain) {
  tree last = NULL_TREE;
  for (const Product &product : chain) {
    if (product.sums.size() > 1 || !is_spared_in_chains(product.stmt) ||
        (last && uncopied(product.sums[0].second.operands[2]) != last))
      return may_become_chain(chain) ? Outcome::unsure : Outcome::fused;
    last = gimple_assign_lhs(product.sums[0].first);
  }
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (is_gimple_call(gsi_stmt(at)) && gimple_call_combined_fn(gsi_stmt(at)) == CFN_LAST)
      return Outcome::fused;
  Carry carry = carry_of(chain[0].sums[0].second.operands[2], last);
  if (carry == Carry::none) return Outcome::fused;
  class loop *loop = block->loop_father;
  bool may_merge = may_lose_branch(loop) || may_be_peeled(loop) ||
                   (block != loop->header && (flag_split_paths || flag_tracer));
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    may_merge |= may_be_unrolled(inner, MOST_LANES);
  return carry == Carry::directly && !may_merge ? Outcome::apart : Outcome::unsure;
}

} // namespace fusion
