/* What GCC's passes may still do to a product and its uses, between the rewrite and the fusing. Each answer
   errs towards "may". */
#include "plugin/lift/fusion/fusion.h"

namespace fusion {

static bool counts_iterations(tree value, class loop *loop, int depth) {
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
  if (loop->inner || !(loop->force_vectorize || vectorizes_any_loop())) return false;
  for (gimple *stmt : statements_in(loop))
    if (VECTORS_LACK_DIVISION && stmt_uses_divider(stmt)) return false;
  return true;
}

/* By unswitching it, by turning tests into selections, or by splitting it or threading jumps at a test of its
   index. */
bool may_lose_branch(class loop *loop) {
  for (gimple *test : loop_outer(loop) ? statements_in(loop) : std::vector<gimple *>()) {
    if ((gimple_code(test) != GIMPLE_COND && gimple_code(test) != GIMPLE_SWITCH) || loop_at(test) != loop ||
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

static bool may_be_same(tree a, tree b, int depth) {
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

static bool is_same_on_some_way(tree a, tree b, int depth) {
  if (operand_equal_p(a, b)) return true;
  gimple *join = definition_of(a);
  for (unsigned i = 0; depth && is_join(join) && i < gimple_phi_num_args(join); i++)
    if (is_same_on_some_way(gimple_phi_arg_def(join, i), b, depth - 1)) return true;
  return false;
}

/* As `k * v` is `k * a` where `v` is still `a`. GCC then makes it in the arms, and reuses the other in one.
 */
static bool repeats_on_some_way(gimple *product, gimple *other) {
  for (int i = 0; i < 2; i++)
    if (is_same_on_some_way(factor_of(product, 0), factor_of(other, i), JOIN_DEPTH) &&
        is_same_on_some_way(factor_of(product, 1), factor_of(other, !i), JOIN_DEPTH))
      return true;
  return false;
}

bool has_partial_twin(gimple *product, const std::vector<gimple *> &products) {
  for (gimple *other : products)
    if (other != product && (repeats_on_some_way(product, other) || repeats_on_some_way(other, product)))
      return true;
  return false;
}

/* The constants that the value is on some way to it. A value that only follows from one counts as any. */
static std::vector<tree> constants_of(tree value, int depth) {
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

/* Unswitching takes the others. */
static bool follows_varying_test(basic_block block) {
  class loop *loop = block->loop_father;
  while (block != loop->header) {
    block = get_immediate_dominator(CDI_DOMINATORS, block);
    gimple *test = last_real_stmt(block);
    if (!test || gimple_code(test) != GIMPLE_COND || loop_exits_from_bb_p(loop, block)) continue;
    for (tree name : names_read_by(test))
      if (!flag_unswitch_loops || !expr_invariant_in_loop_p(loop, name)) return true;
  }
  return false;
}

static bool runs_every_iteration(gimple *stmt) {
  return dominated_by_p(CDI_DOMINATORS, loop_at(stmt)->latch, gimple_bb(stmt));
}

bool may_sink(gimple *stmt) {
  class loop *loop = loop_at(stmt);
  return loop_outer(loop) && !loop->inner && loop->latch && runs_every_iteration(stmt) &&
         follows_varying_test(loop->latch) && !stays_in_block(stmt, 2 * TRACE_DEPTH);
}

bool may_end_in_branch(gimple *stmt) {
  if (!loop_outer(loop_at(stmt)) || !loop_at(stmt)->latch) return false;
  return runs_every_iteration(stmt) ? may_sink(stmt) : follows_varying_test(gimple_bb(stmt));
}

bool may_be_if_converted(gimple *stmt) {
  tree type = TREE_TYPE(gimple_get_lhs(stmt));
  return SCALAR_FLOAT_TYPE_P(type) && may_end_in_branch(stmt) && may_be_vectorized(loop_at(stmt)) &&
         (!flag_trapping_math || vectorized_internal_fn_supported_p(IFN_COND_MUL, type));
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
static bool repeats_with_loop(tree value, class loop *loop, int depth) {
  gimple *definition = definition_of(value);
  if (!definition || !gimple_bb(definition) || !loop_outer(loop_at(definition))) return true;
  if (gimple_code(definition) == GIMPLE_PHI) return loop_at(definition) == loop;
  for (tree input : depth ? names_read_by(definition) : std::vector<tree>())
    if (!repeats_with_loop(input, loop, depth - 1)) return false;
  return true;
}

static bool is_invariant_on_some_way(tree value, class loop *loop, int depth) {
  if (expr_invariant_in_loop_p(loop, value)) return true;
  gimple *definition = definition_of(value);
  if (!depth || !definition) return false;
  auto holds = [&](tree input) { return is_invariant_on_some_way(input, loop, depth - 1); };
  for (unsigned i = 0; is_join(definition) && i < gimple_phi_num_args(definition); i++)
    if (holds(gimple_phi_arg_def(definition, i))) return true;
  std::vector<tree> inputs = names_read_by(definition);
  return is_gimple_assign(definition) && std::all_of(inputs.begin(), inputs.end(), holds);
}

/* As an invariant once a branch has gone, or once its own loop is vectorized and unrolled. */
bool may_leave_loop(gimple *product) {
  class loop *loop = loop_at(product);
  bool is_invariant = may_lose_branch(loop);
  bool repeats = loop_depth(loop) > 1 && may_be_unrolled(loop, MOST_LANES);
  for (int i = 0; i < 2; i++) {
    is_invariant = is_invariant && is_invariant_on_some_way(factor_of(product, i), loop, TRACE_DEPTH);
    repeats = repeats && repeats_with_loop(factor_of(product, i), loop, TRACE_DEPTH);
  }
  return is_invariant || repeats;
}

static bool has_neighbouring_input(gimple *stmt, int depth) {
  if (gimple_assign_load_p(stmt)) return has_neighbour(stmt);
  if (!depth || !is_gimple_assign(stmt)) return false;
  for (tree input : names_read_by(stmt))
    if (gimple_bb(definition_of(input)) == gimple_bb(stmt) &&
        has_neighbouring_input(definition_of(input), depth - 1))
      return true;
  return false;
}

/* The steps from the statement to a store of its block that has a neighbour, or 0 if none is near. */
static int steps_to_neighbours(gimple *stmt) {
  std::set<gimple *> reached = {stmt};
  for (int steps = 1; steps <= 2 * TRACE_DEPTH; steps++)
    for (gimple *source : std::exchange(reached, {}))
      for (gimple *user : final_users(gimple_assign_lhs(source))) {
        if (!is_gimple_assign(user) || gimple_bb(user) != gimple_bb(stmt)) continue;
        if (!gimple_store_p(user))
          reached.insert(user);
        else if (has_neighbour(user))
          return steps;
      }
  return 0;
}

/* GCC puts the work for neighbouring stores into vectors. It leaves out a product whose factors it must
   gather, and has instructions of their own, fused or not, for sums that alternate with differences. */
bool vectors_may_fuse_otherwise(gimple *product, gimple *sum) {
  int steps = flag_tree_slp_vectorize ? steps_to_neighbours(sum) : 0;
  if (!steps) return false;
  for (gimple_stmt_iterator at = gsi_start_bb(gimple_bb(sum)); !gsi_end_p(at); gsi_next(&at)) {
    gimple *other = gsi_stmt(at);
    if (is_sum(other) && code_of(other) != code_of(sum) &&
        FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(other))) && steps_to_neighbours(other) == steps)
      return true;
  }
  return !has_neighbouring_input(product, TRACE_DEPTH);
}

bool may_be_peeled(class loop *loop) {
  return loop_outer(loop) && ((flag_peel_loops && has_profile(loop)) || may_be_unrolled(loop, 1));
}

/* Predictive commoning passes a product of two loads on to an iteration that would make it again. Peeled
   iterations share any such product. */
bool may_be_passed_on(gimple *product) {
  int recurring = 0;
  for (int i = 0; i < 2; i++) recurring += recurs_in_other_iteration(definition_of(factor_of(product, i)));
  return recurring == 2 || (recurring && may_be_peeled(loop_at(product)));
}

bool is_access(const gimple *stmt) {
  return gimple_assign_single_p(stmt) && gimple_vuse(stmt) && !gimple_clobber_p(stmt);
}
static tree array_of(gimple *access) { return root_of(gimple_op(access, !gimple_store_p(access))); }
static bool may_lose_loop(gimple *stmt) {
  return loop_outer(loop_at(stmt)) && may_be_unrolled(loop_at(stmt), 1);
}

/* GCC leaves such a load where it has moved the location into a register for an inner loop. */
static bool is_loaded_again(gimple *store) {
  for (gimple *load : statements_in(loop_at(store)))
    if (is_access(load) && operand_equal_p(gimple_assign_rhs1(load), gimple_assign_lhs(store)) &&
        gimple_vuse(load) != gimple_vuse(store))
      return true;
  return false;
}

/* True if another store overwrites it, once a branch or a short inner loop has gone. */
static bool may_die(gimple *store) {
  class loop *loop = loop_at(store);
  bool may_merge = may_lose_branch(loop);
  for (class loop *inner = loop->inner; inner; inner = inner->next) may_merge |= may_be_unrolled(inner, 1);
  if (!may_merge || !loop_outer(loop)) return false;
  for (gimple *other : statements_in(loop))
    if (gimple_bb(other) != gimple_bb(store) && is_access(other) && gimple_store_p(other) &&
        array_of(other) == array_of(store))
      return true;
  return false;
}

/* True if a use that keeps the product apart may go, or turn into an addition. */
bool may_lose_other_use(const Product &product) {
  for (gimple *other : product.others)
    if (is_access(other) ? may_die(other) && (!product.sums.empty() || is_loaded_again(other))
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

} // namespace fusion
