/* The obstacles to SIMD that lie in what a loop carries from one iteration to the next, and in its addresses.
 */
#include "plugin/lift/lifter.h"
#include "plugin/report/report.h"

namespace {

/* Of iterations: a dependence at this distance leaves room for the vectors of most types. */
enum { SAFE_DISTANCE = 8, TRACE_DEPTH = 12 };

bool is_inside(const gimple *stmt, class loop *loop) {
  return gimple_bb(stmt) && flow_bb_inside_loop_p(loop, gimple_bb(stmt));
}

bool is_counter(tree name, class loop *loop) {
  affine_iv steps;
  return simple_iv(loop, loop, name, &steps, true);
}

/* The operation that a statement merges into a total. NOP_EXPR passes it on, and ERROR_MARK is no merge. */
tree_code merge_in(gimple *stmt, tree total) {
  if (gimple_code(stmt) == GIMPLE_PHI) return NOP_EXPR;
  if (gimple_code(stmt) == GIMPLE_COND) return COND_EXPR;
  if (gimple_call_internal_p(stmt, IFN_COND_ADD) || gimple_call_internal_p(stmt, IFN_COND_SUB))
    return PLUS_EXPR;
  if (gimple_call_internal_p(stmt, IFN_FMA) && gimple_call_arg(stmt, 2) == total) return PLUS_EXPR;
  if (!is_gimple_assign(stmt) || gimple_vuse(stmt)) return ERROR_MARK;
  tree_code code = gimple_assign_rhs_code(stmt);
  tree test = gimple_assign_rhs1(stmt);
  bool tests_total = code == COND_EXPR && COMPARISON_CLASS_P(test) &&
                     (TREE_OPERAND(test, 0) == total || TREE_OPERAND(test, 1) == total);
  if (tests_total || TREE_CODE(TREE_TYPE(gimple_assign_lhs(stmt))) == BOOLEAN_TYPE) return COND_EXPR;
  if (CONVERT_EXPR_CODE_P(code) || code == SSA_NAME || code == PAREN_EXPR || code == COND_EXPR)
    return NOP_EXPR;
  return code == MINUS_EXPR ? PLUS_EXPR : associative_tree_code(code) ? code : ERROR_MARK;
}

void check_carried_value(gphi *phi, class loop *loop, const char **found) {
  tree value = gimple_phi_result(phi);
  if (is_counter(value, loop)) return;
  std::set<tree_code> merges;
  std::set<gimple *> seen;
  for (std::vector<tree> pending = {value}; !pending.empty();) {
    tree name = pending.back();
    pending.pop_back();
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, name) {
      gimple *user = USE_STMT(use);
      if (is_gimple_debug(user) || !is_inside(user, loop) || !seen.insert(user).second) continue;
      merges.insert(merge_in(user, name));
      tree result = gimple_code(user) == GIMPLE_PHI ? gimple_phi_result(user) : gimple_get_lhs(user);
      if (user != phi && result && TREE_CODE(result) == SSA_NAME) pending.push_back(result);
    }
  }
  merges.erase(NOP_EXPR);
  if (merges.empty()) return;
  tree_code merge = merges.size() == 1 && seen.count(phi) ? *merges.begin() : ERROR_MARK;
  bool is_float = FLOAT_TYPE_P(TREE_TYPE(value));
  if (merge == ERROR_MARK || (merge == COND_EXPR && !is_float))
    found[OBSTACLE_RECURRENCE] = "";
  else if (is_float && (merge == COND_EXPR || !flag_associative_math))
    found[OBSTACLE_FLOAT_ORDER] = merge == PLUS_EXPR ? "sum" : merge == MULT_EXPR ? "product" : "extreme";
}

/* True if it would move by constant steps, were no type too narrow. */
bool is_linear(tree value, class loop *loop, int depth) {
  gimple *definition = SSA_NAME_DEF_STMT(value);
  if (!is_inside(definition, loop) || is_counter(value, loop)) return true;
  if (!depth || !is_gimple_assign(definition)) return false;
  tree_code code = gimple_assign_rhs_code(definition);
  if (!CONVERT_EXPR_CODE_P(code) && code != PLUS_EXPR && code != MINUS_EXPR && code != POINTER_PLUS_EXPR &&
      (code != MULT_EXPR || (!expr_invariant_in_loop_p(loop, gimple_assign_rhs1(definition)) &&
                             !expr_invariant_in_loop_p(loop, gimple_assign_rhs2(definition)))))
    return false;
  std::vector<tree> inputs = names_read_by(definition);
  return std::all_of(inputs.begin(), inputs.end(),
                     [&](tree input) { return is_linear(input, loop, depth - 1); });
}

/* True if it, or a value in the loop that leads to it, is narrower than a pointer. */
bool has_narrow_step(tree value, class loop *loop, int depth) {
  gimple *definition = SSA_NAME_DEF_STMT(value);
  if (!depth || !is_inside(definition, loop)) return false;
  if (INTEGRAL_TYPE_P(TREE_TYPE(value)) && TYPE_PRECISION(TREE_TYPE(value)) < TYPE_PRECISION(sizetype))
    return true;
  std::vector<tree> inputs = is_gimple_assign(definition) ? names_read_by(definition) : std::vector<tree>();
  return std::any_of(inputs.begin(), inputs.end(),
                     [&](tree input) { return has_narrow_step(input, loop, depth - 1); });
}

/* True if it needs only invariants, and what lies at invariant addresses. */
bool stands_still(tree value, class loop *loop, int depth) {
  gimple *definition = SSA_NAME_DEF_STMT(value);
  if (!is_inside(definition, loop)) return true;
  if (!depth || !is_gimple_assign(definition) || gimple_has_volatile_ops(definition)) return false;
  std::vector<tree> inputs = names_read_by(definition);
  return std::all_of(inputs.begin(), inputs.end(),
                     [&](tree input) { return stands_still(input, loop, depth - 1); });
}

void check_address(data_reference *access, class loop *loop, const char **found) {
  tree size = TYPE_SIZE_UNIT(TREE_TYPE(DR_REF(access)));
  tree step = DR_STEP(access);
  std::vector<tree> names;
  walk_tree(&DR_REF(access), collect_name, &names, nullptr);
  if (TREE_CODE(DR_REF(access)) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(DR_REF(access), 1)))
    found[OBSTACLE_WIDE] = "a bit field";
  else if (!step &&
           std::all_of(names.begin(), names.end(),
                       [&](tree name) { return is_linear(name, loop, TRACE_DEPTH); }) &&
           std::any_of(names.begin(), names.end(),
                       [&](tree name) { return has_narrow_step(name, loop, TRACE_DEPTH); }))
    found[OBSTACLE_WRAP] = "";
  else if (!step)
    found[DR_IS_WRITE(access) ? OBSTACLE_SCATTER : OBSTACLE_GATHER] = "";
  else if (!tree_fits_shwi_p(step))
    found[OBSTACLE_OPEN_STRIDE] = "";
  else if (!size || !tree_fits_shwi_p(size) || absu_hwi(tree_to_shwi(step)) > tree_to_uhwi(size))
    found[OBSTACLE_STRIDE] = "";
}

bool is_near(data_dependence_relation *relation) {
  for (unsigned i = 0; i < DDR_NUM_DIST_VECTS(relation) && !DDR_REVERSED_P(relation); i++)
    if (DDR_DIST_VECT(relation, i)[0] && absu_hwi(DDR_DIST_VECT(relation, i)[0]) < SAFE_DISTANCE) return true;
  return false;
}

/* GCC tests at run time what it cannot prove of arrays that move by steps, up to a limit. */
void check_pairs(const vec<ddr_p> &relations, Part *part) {
  const char **found = part->obstacles;
  std::set<std::pair<tree, tree>> tests;
  bool tests_mix_arrays = false;
  for (ddr_p relation : relations) {
    data_reference *a = DDR_A(relation);
    data_reference *b = DDR_B(relation);
    if (!a || DDR_ARE_DEPENDENT(relation) == chrec_known || (DR_IS_READ(a) && DR_IS_READ(b))) continue;
    bool moves_by_steps = DR_STEP(a) && DR_STEP(b);
    bool mixes_arrays = !operand_equal_p(root_of(DR_REF(a)), root_of(DR_REF(b)), 0);
    if (moves_by_steps && integer_zerop(DR_STEP(a)) && operand_equal_p(DR_REF(a), DR_REF(b), 0) &&
        DR_IS_READ(a))
      found[OBSTACLE_MEMORY_TOTAL] = "";
    else if (!DDR_ARE_DEPENDENT(relation) && is_near(relation))
      found[OBSTACLE_DEPENDENCE] = "";
    else if (!moves_by_steps)
      found[OBSTACLE_OVERLAP] = "", part->mixes_arrays |= mixes_arrays;
    else if (DDR_ARE_DEPENDENT(relation))
      tests.emplace(DR_BASE_ADDRESS(a), DR_BASE_ADDRESS(b)), tests_mix_arrays |= mixes_arrays;
  }
  part->tests_overlap = !tests.empty();
  if (tests.size() > static_cast<size_t>(param_vect_max_version_for_alias_checks))
    found[OBSTACLE_OVERLAP] = "", part->mixes_arrays |= tests_mix_arrays;
}

} // namespace

bool is_reloaded(tree value, class loop *loop) {
  return TREE_CODE(value) == SSA_NAME && is_inside(SSA_NAME_DEF_STMT(value), loop) &&
         stands_still(value, loop, TRACE_DEPTH);
}

void find_dependences(class loop *loop, Part *part) {
  const char **found = part->obstacles;
  for (gphi_iterator at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
       gsi_next_nonvirtual_phi(&at))
    check_carried_value(at.phi(), loop, found);
  vec<data_reference_p> accesses = data_references_in(loop);
  for (data_reference *access : accesses) check_address(access, loop, found);
  vec<ddr_p> relations = vNULL;
  auto_vec<loop_p> nest;
  nest.safe_push(loop);
  if (loop->safelen < 2) compute_all_dependences(accesses, &relations, nest, false);
  check_pairs(relations, part);
  free_dependence_relations(relations);
  free_data_refs(accesses);
}
