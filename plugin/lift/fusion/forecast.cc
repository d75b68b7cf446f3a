/* Finds the products that plain GCC fuses with an addition, under -ffp-contract=fast.

   GCC fuses last of all, and only a product whose every use is an addition in its own block. Until then other
   passes move products and merge blocks. Where one of them might change the outcome, the nest is refused. */
#include "plugin/lift/fusion/fusion.h"

namespace fusion {

const char UNSURE[] =
    "GCC may or may not fuse a multiplication and an addition in it, and a rewrite could then "
    "change the last bit; write 'fma', or use -ffp-contract=off";

static Outcome outcome_in_one_block(const Product &product, const std::vector<gimple *> &products) {
  gimple *stmt = product.stmt;
  bool may_part = has_twin(stmt, products) || has_partial_twin(stmt, products) || may_leave_loop(stmt) ||
                  may_be_passed_on(stmt) || !target_fuses(TREE_TYPE(gimple_get_lhs(stmt))) ||
                  is_free_in_one_arm(factor_of(stmt, 0), factor_of(stmt, 1), true);
  /* What sinks into an arm may leave another use behind, or pass another product. */
  for (auto &sum : product.sums) {
    gimple *rival = definition_of(sum.second.operands[2]);
    may_part |= stmt_ends_bb_p(sum.first) || vectors_may_fuse_otherwise(stmt, sum.first);
    may_part |= (product.sums.size() > 1 || (rival && is_fusable(rival))) &&
                !stays_in_block(sum.first, 2 * TRACE_DEPTH);
  }
  return may_part ? Outcome::unsure : Outcome::fused;
}

static Outcome outcome_of(const Product &product, const std::vector<gimple *> &products) {
  basic_block home = gimple_bb(product.stmt);
  class loop *loop = home->loop_father;
  if (may_lose_other_use(product)) return Outcome::unsure;
  for (gimple *other : product.others)
    if (gimple_bb(other) == home) return Outcome::apart;
  for (auto &sum : product.sums)
    if (is_made_before_loop(product, sum.first)) return Outcome::apart;
  for (gimple *other : product.others)
    if (may_meet_sum_past(other, TRACE_DEPTH)) return Outcome::unsure;
  if (product.sums.empty()) return Outcome::apart;
  if (!product.others.empty()) return may_lose_branch(loop) ? Outcome::unsure : Outcome::apart;
  bool is_one_block = true;
  bool is_past_branch = !may_lose_branch(loop) && loop->latch;
  for (auto &sum : product.sums) {
    is_one_block &= gimple_bb(sum.first) == home;
    is_past_branch = is_past_branch && loop_at(sum.first) == loop && stays_in_block(sum.first, TRACE_DEPTH) &&
                     dominated_by_p(CDI_DOMINATORS, loop->latch, gimple_bb(sum.first));
  }
  return is_one_block     ? outcome_in_one_block(product, products)
         : is_past_branch ? Outcome::apart
                          : Outcome::unsure;
}

/* The vector form of a sum in order adds lane by lane, so only the loop's tail fuses. */
static bool depends_on_vectorizer(const Product &product) {
  for (auto &sum : product.sums)
    if (adds_to_total(sum.second.operands[2], TRACE_DEPTH) && may_be_vectorized(loop_at(sum.first)))
      return true;
  return false;
}

static bool has_division(class loop *loop) {
  std::vector<gimple *> statements = statements_in(loop);
  return std::any_of(statements.begin(), statements.end(), stmt_divides);
}

/* Returns false if it is unsure. Of two products in one addition, the first is fused. */
static bool forecast_block(Lifter &lifter, basic_block block, const std::vector<gimple *> &products) {
  std::vector<Product> fused;
  std::set<gimple *> taken;
  /* GCC starts a chain at an addition before it has seen that the product has another use. */
  bool has_false_start = false;
  for (gimple *stmt : products) {
    if (gimple_bb(stmt) != block) continue;
    Product product = product_at(stmt);
    bool is_taken = false;
    for (auto &sum : product.sums) is_taken |= taken.count(sum.first) != 0;
    Outcome outcome = is_taken ? Outcome::apart : outcome_of(product, products);
    if (outcome == Outcome::unsure) return false;
    for (auto &sum : product.sums)
      has_false_start |= outcome == Outcome::apart && (!is_taken || product.sums.size() > 1) &&
                         gimple_bb(sum.first) == block && is_spared_in_chains(stmt);
    if (outcome == Outcome::apart) continue;
    for (auto &sum : product.sums) taken.insert(sum.first);
    fused.push_back(product);
  }
  if (has_false_start && !fused.empty()) return false;
  Outcome outcome = fused.empty() ? Outcome::apart : outcome_of_chain(block, fused);
  for (const Product &product : fused) {
    /* Its user has freed the order of the total, or no rewrite will touch its loop. */
    bool is_vectorized = depends_on_vectorizer(product);
    bool is_free = (product.sums.size() == 1 && updates_lane(product.sums[0].first)) ||
                   (is_vectorized && !has_division(block->loop_father));
    if (is_vectorized && !is_free) return false;
    if (is_free)
      lifter.origin.free_products.insert(product.stmt);
    else if (outcome == Outcome::fused)
      lifter.origin.fusions.insert(product.sums.begin(), product.sums.end());
  }
  return outcome != Outcome::unsure;
}

static bool forecast(Lifter &lifter) {
  std::vector<gimple *> products;
  for (basic_block block : lifter.origin.blocks)
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at)) {
      gimple *stmt = gsi_stmt(at);
      if (is_fusable(stmt)) products.push_back(stmt);
      if (is_access(stmt) && may_hand_on_product(stmt)) return false;
      for (tree term : is_sum(stmt) ? names_read_by(stmt) : std::vector<tree>())
        if (!lifter.origin.defines(term) && is_fusable(definition_of(term)) &&
            outcome_of(product_at(definition_of(term)), {}) != Outcome::apart)
          return false;
    }
  return std::all_of(lifter.origin.blocks.begin(), lifter.origin.blocks.end(),
                     [&](basic_block block) { return forecast_block(lifter, block, products); });
}

} // namespace fusion

void find_fusions(Lifter &lifter) {
  if (fusion_is_pinned() && !fusion::forecast(lifter)) lifter.refuse(fusion::UNSURE);
  for (basic_block block : lifter.origin.blocks)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *stmt = gsi_stmt(at);
      if (!is_gimple_assign(stmt) || !FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt)))) continue;
      if (fusion::may_sink(stmt)) lifter.origin.sinking.insert(stmt);
      if (lifter.origin.pins(stmt) && fusion::may_be_if_converted(stmt)) lifter.origin.converted.insert(stmt);
    }
}

bool has_fragile_vectors(class loop *loop) {
  if (!loop_outer(loop) || !fusion::may_be_vectorized(loop)) return false;
  for (gimple *stmt : statements_in(loop))
    if (computes_with_floats(stmt) && fusion::may_end_in_branch(stmt)) return true;
  return false;
}
