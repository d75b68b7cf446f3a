/* What the parts of the forecast of fusions share. */
#ifndef LOOPSPLIT_FUSION_H
#define LOOPSPLIT_FUSION_H

#include "plugin/lift/lifter.h"

namespace fusion {

/* How far to follow a value, the most floats in a vector, and the most iterations that GCC peels unasked. */
enum { TRACE_DEPTH = 6, JOIN_DEPTH = 3, MOST_LANES = 16, FEW_ITERATIONS = 16 };

/* A product, its additions, and its other uses. */
struct Product {
  gimple *stmt;
  std::vector<std::pair<gimple *, Fusion>> sums;
  std::vector<gimple *> others;
};

enum class Outcome { apart, fused, unsure };

inline tree_code code_of(const gimple *stmt) {
  return is_gimple_assign(stmt) ? gimple_assign_rhs_code(stmt) : ERROR_MARK;
}
inline bool is_sum(const gimple *stmt) { return code_of(stmt) == PLUS_EXPR || code_of(stmt) == MINUS_EXPR; }
inline class loop *loop_at(const gimple *stmt) { return gimple_bb(stmt)->loop_father; }

/* products.cc */
tree uncopied(tree value);
gimple *definition_of(tree value);
std::vector<gimple *> final_users(tree name);
bool is_join(gimple *stmt);
bool target_fuses(tree type);
bool is_fusable(gimple *stmt);
tree factor_of(gimple *product, int index);
Product product_at(gimple *stmt);
bool feeds_sum(tree value);
bool adds_to_total(tree addend, int depth);

/* late_passes.cc */
bool may_be_vectorized(class loop *loop);
/* True if the statement runs in every iteration, but GCC may move it into the one arm that needs it. */
bool may_sink(gimple *stmt);
/* The same, or it is under a test that GCC cannot take out of the loop. */
bool may_end_in_branch(gimple *stmt);
/* True if plain GCC may take this floating-point arithmetic out of its branch, to vectorize the loop. */
bool may_be_if_converted(gimple *stmt);
bool may_lose_branch(class loop *loop);
bool may_be_unrolled(class loop *loop, int lanes);
bool is_made_before_loop(const Product &product, gimple *sum);
bool has_twin(gimple *product, const std::vector<gimple *> &products);
bool has_partial_twin(gimple *product, const std::vector<gimple *> &products);
bool is_free_in_one_arm(tree a, tree b, bool multiplies);
bool stays_in_block(gimple *stmt, int depth);
bool may_meet_sum_past(gimple *join, int depth);
bool may_leave_loop(gimple *product);
bool vectors_may_fuse_otherwise(gimple *product, gimple *sum);
bool may_be_peeled(class loop *loop);
bool may_be_passed_on(gimple *product);
bool is_access(const gimple *stmt);
bool may_lose_other_use(const Product &product);
bool may_hand_on_product(gimple *access);

/* chains.cc */
bool is_spared_in_chains(const gimple *product);
Outcome outcome_of_chain(basic_block block, const std::vector<Product> &chain);

/* neighbours.cc: for a load or a store. */
bool has_neighbour(gimple *access);
/* True if a neighbour touches the same place in another iteration. It takes any statement, or null. */
bool recurs_in_other_iteration(gimple *access);

} // namespace fusion

#endif
