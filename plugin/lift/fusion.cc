/* Finds the products that plain GCC fuses with an addition, under -ffp-contract=fast.

   GCC fuses last of all, and only a product whose every use is an addition in its own block. Until then other
   passes move products and merge blocks. Where one of them might change the outcome, the nest is refused. */
#include "plugin/lift/lifter.h"

namespace {

/* How far to follow a value, the most floats in a vector, and the most iterations that GCC peels unasked. */
enum { TRACE_DEPTH = 6, MOST_LANES = 16, FEW_ITERATIONS = 16 };

const char UNSURE[] =
    "GCC may or may not fuse a multiplication and an addition in it, and a rewrite could then "
    "change the last bit; write 'fma', or use -ffp-contract=off";

tree_code code_of(const gimple *stmt) {
  return is_gimple_assign(stmt) ? gimple_assign_rhs_code(stmt) : ERROR_MARK;
}
bool is_sum(const gimple *stmt) { return code_of(stmt) == PLUS_EXPR || code_of(stmt) == MINUS_EXPR; }
class loop *loop_at(const gimple *stmt) {
  return gimple_bb(stmt)->loop_father;
}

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

/* GCC cuts a vector that the target lacks into parts, and may fuse those. */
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

/* A product, its additions, and its other uses. */
struct Product {
  gimple *stmt;
  std::vector<std::pair<gimple *, Fusion>> sums;
  std::vector<gimple *> others;
};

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

bool counts_iterations(tree value, class loop *loop, int depth) {
  gimple *definition = definition_of(value);
  if (!definition || !gimple_bb(definition) || !INTEGRAL_TYPE_P(TREE_TYPE(value))) return false;
  if (gimple_code(definition) == GIMPLE_PHI) return gimple_bb(definition) == loop->header;
  if (!depth || !is_gimple_assign(definition) || gimple_vuse(definition) || stmt_divides(definition))
    return false;
  for (tree input : names_read_by(definition))
    if (counts_iterations(input, loop, depth - 1)) return true;
  return false;
}

bool may_be_vectorized(class loop *loop) {
  for (gimple *stmt : statements_in(loop))
    if (VECTORS_LACK_DIVISION && stmt_uses_divider(stmt)) return false;
  return !loop->inner && (loop->force_vectorize || vectorizes_any_loop());
}

/* By unswitching it, by turning tests into selections, or by splitting it or threading jumps at a test of its
   index. */
bool may_lose_branch(class loop *loop) {
  for (gimple *test : loop->inner ? std::vector<gimple *>() : statements_in(loop)) {
    if ((gimple_code(test) != GIMPLE_COND && gimple_code(test) != GIMPLE_SWITCH) ||
        loop_exits_from_bb_p(loop, gimple_bb(test)))
      continue;
    bool is_invariant = true;
    bool follows_index = false;
    for (tree name : names_read_by(test)) {
      is_invariant &= expr_invariant_in_loop_p(loop, name);
      follows_index |= counts_iterations(name, loop, TRACE_DEPTH);
    }
    if ((is_invariant && flag_unswitch_loops) || follows_index || may_be_vectorized(loop)) return true;
  }
  return false;
}

/* True if it may become one block, with so many iterations to a vector. */
bool may_be_unrolled(class loop *loop, int lanes) {
  HOST_WIDE_INT most = get_max_loop_iterations_int(loop);
  bool is_fixed = most <= FEW_ITERATIONS;
  for (edge way : get_loop_exit_edges(loop)) {
    gcond *test = safe_dyn_cast<gcond *>(last_real_stmt(way->src));
    is_fixed |=
        test && (CONSTANT_CLASS_P(gimple_cond_rhs(test)) || POINTER_TYPE_P(TREE_TYPE(gimple_cond_rhs(test))));
  }
  return is_fixed && most >= 0 &&
         most / lanes <= std::max<HOST_WIDE_INT>(param_max_completely_peel_times, loop->unroll);
}

/* True if the product is made once for a loop that stays. */
bool is_made_before_loop(const Product &product, gimple *sum) {
  for (class loop *loop = loop_at(sum); !flow_bb_inside_loop_p(loop, gimple_bb(product.stmt));
       loop = loop_outer(loop))
    if (!may_be_unrolled(loop, 1)) return true;
  return false;
}

bool may_be_same(tree a, tree b, int depth) {
  if (operand_equal_p(a, b)) return true;
  gimple *one = definition_of(a);
  gimple *other = definition_of(b);
  if (!one || !other || code_of(one) == ERROR_MARK || code_of(one) != code_of(other)) return false;
  std::vector<tree> inputs[] = {names_read_by(one), names_read_by(other)};
  if (inputs[0].size() != inputs[1].size()) return false;
  for (tree input : depth ? inputs[0] : std::vector<tree>())
    if (std::none_of(inputs[1].begin(), inputs[1].end(),
                     [&](tree twin) { return may_be_same(input, twin, depth - 1); }))
      return false;
  return true;
}

/* GCC makes a product once that two arms share. */
bool has_twin(gimple *product, const std::vector<gimple *> &products) {
  for (gimple *other : products)
    for (int i = 0; i < 2 && gimple_bb(other) != gimple_bb(product) && loop_at(other) == loop_at(product);
         i++)
      if (may_be_same(factor_of(product, 0), factor_of(other, i), TRACE_DEPTH) &&
          may_be_same(factor_of(product, 1), factor_of(other, !i), TRACE_DEPTH))
        return true;
  return false;
}

/* The constants that the value is on some way to it. A value that only follows from one counts as any. */
std::vector<tree> constants_of(tree value, int depth) {
  gimple *definition = definition_of(value);
  std::vector<tree> found;
  if (CONSTANT_CLASS_P(value)) found.push_back(value);
  for (unsigned i = 0; depth && is_join(definition) && i < gimple_phi_num_args(definition); i++)
    for (tree constant : constants_of(gimple_phi_arg_def(definition, i), depth - 1))
      found.push_back(constant);
  if (!depth || !definition || !is_gimple_assign(definition) || gimple_vuse(definition)) return found;
  for (tree input : names_read_by(definition))
    if (constants_of(input, depth - 1).empty()) return found;
  return {value};
}

/* GCC moves an operation into the arms before it, if it need not run in one of them. */
bool is_free_in_one_arm(tree a, tree b, bool multiplies) {
  std::vector<tree> constants[] = {constants_of(a, TRACE_DEPTH), constants_of(b, TRACE_DEPTH)};
  auto is_neutral = [&](tree value) {
    return !CONSTANT_CLASS_P(value) || (multiplies ? real_onep(value) : real_zerop(value));
  };
  return (!constants[0].empty() && !constants[1].empty()) ||
         (multiplies && (std::any_of(constants[0].begin(), constants[0].end(), is_neutral) ||
                         std::any_of(constants[1].begin(), constants[1].end(), is_neutral)));
}

/* GCC sinks what only one arm needs, and what only the last iteration stores for good. */
bool stays_in_block(gimple *stmt, int depth) {
  if (!is_gimple_assign(stmt) || !depth) return true;
  if (gimple_vdef(stmt)) return !recurs_in_other_iteration(stmt);
  for (gimple *user : final_users(gimple_assign_lhs(stmt))) {
    basic_block block = gimple_bb(user);
    bool always_runs = loop_at(user) == loop_at(stmt) && loop_at(stmt)->latch &&
                       dominated_by_p(CDI_DOMINATORS, loop_at(stmt)->latch, block) && !is_join(user);
    if ((block == gimple_bb(stmt) || always_runs) && stays_in_block(user, depth - 1)) return true;
  }
  return false;
}

/* True if an addition takes the value from a join, and may be copied into the arms before it. */
bool may_meet_sum_past(gimple *join, int depth) {
  for (gimple *user :
       is_join(join) && depth ? final_users(gimple_phi_result(join)) : std::vector<gimple *>()) {
    if (may_meet_sum_past(user, depth - 1)) return true;
    if (is_sum(user) && loop_at(user) == loop_at(join) &&
        (flag_split_paths || flag_tracer || may_lose_branch(loop_at(join)) ||
         is_free_in_one_arm(gimple_assign_rhs1(user), gimple_assign_rhs2(user), false)))
      return true;
  }
  return false;
}

/* True if the value needs no variable of a loop but this one's. */
bool repeats_with_loop(tree value, class loop *loop, int depth) {
  gimple *definition = definition_of(value);
  if (!definition || !gimple_bb(definition) || !loop_outer(loop_at(definition))) return true;
  if (gimple_code(definition) == GIMPLE_PHI) return loop_at(definition) == loop;
  for (tree input : depth ? names_read_by(definition) : std::vector<tree>())
    if (!repeats_with_loop(input, loop, depth - 1)) return false;
  return true;
}

/* As an invariant once a branch has gone, or once its own loop is vectorized and unrolled. */
bool may_leave_loop(gimple *product) {
  class loop *loop = loop_at(product);
  bool is_invariant = may_lose_branch(loop);
  bool repeats = loop_depth(loop) > 1 && may_be_unrolled(loop, MOST_LANES);
  for (int i = 0; i < 2; i++) {
    is_invariant = is_invariant && expr_invariant_in_loop_p(loop, factor_of(product, i));
    repeats = repeats && repeats_with_loop(factor_of(product, i), loop, TRACE_DEPTH);
  }
  return is_invariant || repeats;
}

bool has_neighbouring_input(gimple *stmt, int depth) {
  if (gimple_assign_load_p(stmt)) return has_neighbour(stmt);
  for (tree input : depth &&is_gimple_assign(stmt) ? names_read_by(stmt) : std::vector<tree>())
    if (gimple_bb(definition_of(input)) == gimple_bb(stmt) &&
        has_neighbouring_input(definition_of(input), depth - 1))
      return true;
  return false;
}

/* The steps from the statement to a store that has a neighbour, or more than `most`. */
int steps_to_neighbours(gimple *stmt, int most) {
  if (!is_gimple_assign(stmt) || most < 0) return most + 1;
  if (gimple_store_p(stmt)) return has_neighbour(stmt) ? 0 : most + 1;
  int fewest = most + 1;
  for (gimple *user : final_users(gimple_assign_lhs(stmt)))
    if (gimple_bb(user) == gimple_bb(stmt))
      fewest = std::min(fewest, 1 + steps_to_neighbours(user, most - 1));
  return fewest;
}

/* GCC puts the work for neighbouring stores into vectors. It leaves out a product whose factors it must
   gather, and has instructions of their own, fused or not, for sums that alternate with differences. */
bool vectors_may_fuse_otherwise(gimple *product, gimple *sum) {
  const int most = 2 * TRACE_DEPTH;
  int steps = flag_tree_slp_vectorize ? steps_to_neighbours(sum, most) : most + 1;
  if (steps > most) return false;
  for (gimple_stmt_iterator at = gsi_start_bb(gimple_bb(sum)); !gsi_end_p(at); gsi_next(&at)) {
    gimple *other = gsi_stmt(at);
    if (is_sum(other) && code_of(other) != code_of(sum) &&
        FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(other))) && steps_to_neighbours(other, most) == steps)
      return true;
  }
  return !has_neighbouring_input(product, TRACE_DEPTH);
}

/* Predictive commoning passes a product on to an iteration that would make it again. */
bool may_be_passed_on(gimple *product) {
  return recurs_in_other_iteration(definition_of(factor_of(product, 0))) &&
         recurs_in_other_iteration(definition_of(factor_of(product, 1)));
}

bool feeds_sum(tree value) {
  std::vector<gimple *> users = TREE_CODE(value) == SSA_NAME ? final_users(value) : std::vector<gimple *>();
  return std::any_of(users.begin(), users.end(),
                     [](gimple *user) { return is_sum(user) || code_of(user) == NEGATE_EXPR; });
}

bool is_access(const gimple *stmt) {
  return gimple_assign_single_p(stmt) && gimple_vuse(stmt) && !gimple_clobber_p(stmt);
}
tree array_of(gimple *access) { return root_of(gimple_op(access, !gimple_store_p(access))); }
bool may_lose_loop(gimple *stmt) { return loop_outer(loop_at(stmt)) && may_be_unrolled(loop_at(stmt), 1); }

/* GCC leaves such a load where it has moved the location into a register for an inner loop. */
bool is_loaded_again(gimple *store) {
  for (gimple_stmt_iterator at = gsi_for_stmt(store); !gsi_end_p(at); gsi_next(&at))
    if (is_access(gsi_stmt(at)) &&
        operand_equal_p(gimple_assign_rhs1(gsi_stmt(at)), gimple_assign_lhs(store)))
      return true;
  return false;
}

/* True if another store overwrites it, once a branch or a short inner loop has gone. */
bool may_die(gimple *store) {
  class loop *loop = loop_at(store);
  bool may_merge = loop_outer(loop) && may_lose_branch(loop);
  for (class loop *inner = loop->inner; inner; inner = inner->next) may_merge |= may_be_unrolled(inner, 1);
  for (gimple *other : may_merge &&loop_outer(loop) ? statements_in(loop) : std::vector<gimple *>())
    if (gimple_bb(other) != gimple_bb(store) && is_access(other) && gimple_store_p(other) &&
        array_of(other) == array_of(store))
      return true;
  return false;
}

/* True if a use that keeps the product apart may go, or turn into an addition. */
bool may_lose_other_use(const Product &product) {
  for (gimple *other : product.others)
    if (is_access(other) ? (!product.sums.empty() || is_loaded_again(other)) && may_die(other)
                         : gimple_code(other) == GIMPLE_PHI && is_header(gimple_bb(other)) &&
                               may_lose_loop(other) && feeds_sum(gimple_phi_result(other)))
      return true;
  return false;
}

/* A local array that only short loops use may vanish with them, and hand its products to their sums. */
bool may_hand_on_product(gimple *access) {
  tree array = array_of(access);
  if (!auto_var_in_fn_p(array, current_function_decl) || !may_lose_loop(access)) return false;
  bool holds_product = false;
  bool holds_term = false;
  for (gimple *other : statements_where(is_access)) {
    if (array_of(other) != array_of(access)) continue;
    gimple *source = definition_of(gimple_assign_rhs1(other));
    holds_product |= source && is_fusable(source);
    holds_term |= feeds_sum(gimple_assign_lhs(other));
  }
  return holds_product && holds_term;
}

enum class Outcome { apart, fused, unsure };

Outcome outcome_in_one_block(const Product &product, const std::vector<gimple *> &products) {
  gimple *stmt = product.stmt;
  bool may_part = has_twin(stmt, products) || may_leave_loop(stmt) || may_be_passed_on(stmt) ||
                  !target_fuses(TREE_TYPE(gimple_get_lhs(stmt))) ||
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

Outcome outcome_of(const Product &product, const std::vector<gimple *> &products) {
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

/* How an addend comes from the loop's last iteration, which gave `result`. */
enum class Carry { none, directly, perhaps };

Carry carry_of(tree addend, tree result) {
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

bool adds_to_total(tree addend, int depth) {
  gimple *source = definition_of(addend);
  if (source && gimple_code(source) == GIMPLE_PHI && is_header(gimple_bb(source))) return true;
  for (tree input :
       source &&depth && (is_sum(source) || is_join(source)) ? names_read_by(source) : std::vector<tree>())
    if (adds_to_total(input, depth - 1)) return true;
  return false;
}

bool is_spared_in_chains(const gimple *product) {
  return compare_tree_int(TYPE_SIZE(TREE_TYPE(gimple_get_lhs(product))), param_avoid_fma_max_bits) <= 0;
}

/* Distribution may give a total a loop of its own, in which its fusions are then the only ones. */
bool may_become_chain(const std::vector<Product> &fused) {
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
  bool may_merge = may_lose_branch(loop) || (block != loop->header && (flag_split_paths || flag_tracer));
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    may_merge |= may_be_unrolled(inner, MOST_LANES);
  return carry == Carry::directly && !may_merge ? Outcome::apart : Outcome::unsure;
}

/* The vector form of a sum in order adds lane by lane, so only the loop's tail fuses. */
bool depends_on_vectorizer(const Product &product) {
  for (auto &sum : product.sums)
    if (adds_to_total(sum.second.operands[2], TRACE_DEPTH) && may_be_vectorized(loop_at(sum.first)))
      return true;
  return false;
}

bool has_division(class loop *loop) {
  std::vector<gimple *> statements = statements_in(loop);
  return std::any_of(statements.begin(), statements.end(), stmt_divides);
}

/* Returns false if it is unsure. Of two products in one addition, the first is fused. */
bool forecast_block(Lifter &lifter, basic_block block, const std::vector<gimple *> &products) {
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

bool forecast(Lifter &lifter) {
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

} // namespace

void find_fusions(Lifter &lifter) {
  if (fusion_is_pinned() && !forecast(lifter)) lifter.refuse(UNSURE);
}
