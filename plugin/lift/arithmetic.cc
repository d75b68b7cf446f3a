/* Chooses the statements that become index expressions. The rest stay as GCC has them, in the types
   and patterns that its vectorizer knows. */
#include "plugin/lift/lifter.h"

namespace {

enum { TRACED_STEPS = 4 };
/* Those of `(x + 2) * (y + 2)`, which a test of `x` still relates to. */
enum { MOST_DIVISOR_TERMS = 4 };

bool is_outside(tree operand, class loop *loop) {
  return TREE_CODE(operand) != SSA_NAME || !loop_of(operand) || flow_loop_nested_p(loop_of(operand), loop) ||
         (loop_of(operand) != loop && !flow_loop_nested_p(loop, loop_of(operand)));
}

bool reads_only(gimple *stmt, const std::set<tree> &names) {
  class loop *loop = gimple_bb(stmt)->loop_father;
  for (tree name : names_read_by(stmt))
    if (!names.count(name) && !is_outside(name, loop)) return false;
  return true;
}

std::vector<gimple *> statements_of(const Origin &origin) {
  std::vector<gimple *> all;
  for (basic_block block : origin.blocks) {
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) all.push_back(at.phi());
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
      all.push_back(gsi_stmt(at));
  }
  return all;
}

tree integer_result(gimple *stmt) {
  tree result = gimple_code(stmt) == GIMPLE_PHI ? gimple_phi_result(stmt)
                : is_gimple_assign(stmt)        ? gimple_assign_lhs(stmt)
                                                : NULL_TREE;
  return result && TREE_CODE(result) == SSA_NAME && is_index_type(TREE_TYPE(result)) ? result : NULL_TREE;
}

/* What follows from counters, invariants and loads of fixed addresses alone. */
std::set<tree> index_like(const std::vector<gimple *> &statements) {
  std::set<tree> settled;
  std::set<tree> names;
  for (gimple *stmt : statements) {
    tree result = integer_result(stmt);
    bool is_phi = gimple_code(stmt) == GIMPLE_PHI;
    if (result && !is_phi && (gimple_assign_load_p(stmt) || is_index_operation(stmt)) &&
        reads_only(stmt, settled))
      settled.insert(result);
    if (result && (is_phi || is_index_operation(stmt) || settled.count(result))) names.insert(result);
  }
  for (size_t before = 0; before != names.size();) {
    before = names.size();
    for (gimple *stmt : statements)
      if (integer_result(stmt) && !reads_only(stmt, names)) names.erase(integer_result(stmt));
  }
  return names;
}

/* What a value that a loop carries is at first, or null. */
tree start_of_counter(tree name) {
  gphi *join = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(name));
  if (!join || !is_header(gimple_bb(join)) || gimple_phi_num_args(join) != 2) return NULL_TREE;
  return gimple_phi_arg_def(join, is_back_edge(gimple_phi_arg_edge(join, 0)));
}

void add_with_inputs(Lifter &lifter, std::vector<tree> pending, std::set<tree> *seen) {
  while (!pending.empty()) {
    tree name = pending.back();
    pending.pop_back();
    if (!lifter.origin.defines(name) || !seen->insert(name).second) continue;
    if (tree start = start_of_counter(name)) pending.push_back(start);
    if (!is_index_operation(SSA_NAME_DEF_STMT(name))) continue;
    lifter.arithmetic.insert(name);
    for (tree input : names_read_by(SSA_NAME_DEF_STMT(name))) pending.push_back(input);
  }
}

/* Such a value often is a cursor or a running total, which the next iteration divides again. */
bool converts_remainder(gimple *stmt) {
  tree value = gimple_assign_cast_p(stmt) ? gimple_assign_rhs1(stmt) : NULL_TREE;
  gimple *source = value && TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  return source && stmt_uses_divider(source) && gimple_assign_rhs_code(source) == TRUNC_MOD_EXPR;
}

/* Addresses, divisions by a variable, and tests that end a loop need their inputs understood. */
std::vector<tree> roots_in(gimple *stmt) {
  std::vector<tree> roots;
  basic_block block = gimple_bb(stmt);
  if (gimple_code(stmt) == GIMPLE_COND && loop_exits_from_bb_p(block->loop_father, block))
    return names_read_by(stmt);
  if (!is_gimple_assign(stmt)) return roots;
  if (stmt_uses_divider(stmt) || converts_remainder(stmt)) roots.push_back(gimple_assign_lhs(stmt));
  if (gimple_store_p(stmt)) walk_tree(gimple_assign_lhs_ptr(stmt), collect_name, &roots, nullptr);
  if (gimple_assign_load_p(stmt)) walk_tree(gimple_assign_rhs1_ptr(stmt), collect_name, &roots, nullptr);
  return roots;
}

/* An inner loop that divides what it carries, and those beside it, may work out an address digit by digit. */
std::set<class loop *> loops_over_dimensions(const Origin &origin, const std::vector<gimple *> &statements) {
  std::set<class loop *> found;
  for (gimple *stmt : statements) {
    class loop *loop = gimple_bb(stmt)->loop_father;
    if (loop != origin.root && divides_carried_value(stmt))
      for (loop = loop_outer(loop)->inner; loop; loop = loop->next) found.insert(loop);
  }
  return found;
}

/* True if index arithmetic leads to the name from one of the loops. */
bool comes_from(tree name, const std::set<class loop *> &loops, int steps) {
  if (!steps || loops.empty() || !is_index_operation(SSA_NAME_DEF_STMT(name))) return false;
  for (tree input : names_read_by(SSA_NAME_DEF_STMT(name)))
    if (loops.count(loop_of(input)) || comes_from(input, loops, steps - 1)) return true;
  return false;
}

tree_code operation_behind(tree *value) {
  while (TREE_CODE(*value) == SSA_NAME && gimple_assign_cast_p(SSA_NAME_DEF_STMT(*value)))
    *value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(*value));
  gimple *definition = TREE_CODE(*value) == SSA_NAME ? SSA_NAME_DEF_STMT(*value) : nullptr;
  return definition && is_index_operation(definition) ? gimple_assign_rhs_code(definition) : ERROR_MARK;
}

/* How many terms the value has once it is multiplied out. Notes the sums among its factors. */
long count_terms(tree value, int steps, std::vector<tree> *sums) {
  tree_code code = operation_behind(&value);
  if (!steps || (code != MULT_EXPR && code != PLUS_EXPR && code != MINUS_EXPR)) return 1;
  if (code != MULT_EXPR && sums) sums->push_back(value);
  gimple *definition = SSA_NAME_DEF_STMT(value);
  long left = count_terms(gimple_assign_rhs1(definition), steps - 1, code == MULT_EXPR ? sums : nullptr);
  long right = count_terms(gimple_assign_rhs2(definition), steps - 1, code == MULT_EXPR ? sums : nullptr);
  return std::min<long>(code == MULT_EXPR ? left * right : left + right, INT16_MAX);
}

void find_sides(Lifter &lifter, gimple *division) {
  std::vector<tree> sums;
  if (count_terms(gimple_assign_rhs2(division), TRACED_STEPS, &sums) > MOST_DIVISOR_TERMS)
    lifter.sides.insert(sums.begin(), sums.end());
}

} // namespace

bool divides_carried_value(gimple *stmt) {
  if (!stmt_uses_divider(stmt)) return false;
  tree dividend = gimple_assign_rhs1(stmt);
  while (TREE_CODE(dividend) == SSA_NAME && gimple_assign_cast_p(SSA_NAME_DEF_STMT(dividend)))
    dividend = gimple_assign_rhs1(SSA_NAME_DEF_STMT(dividend));
  class loop *loop = gimple_bb(stmt)->loop_father;
  return loop_depth(loop) > 1 && TREE_CODE(dividend) == SSA_NAME &&
         !is_outside(gimple_assign_rhs2(stmt), loop) &&
         (gimple_code(SSA_NAME_DEF_STMT(dividend)) == GIMPLE_PHI || is_outside(dividend, loop));
}

bool is_index_operation(gimple *stmt) {
  if (!is_gimple_assign(stmt) || !integer_result(stmt) || gimple_vuse(stmt) || stmt_could_throw_p(cfun, stmt))
    return false;
  tree type = TREE_TYPE(gimple_assign_lhs(stmt));
  tree first = gimple_assign_rhs1(stmt);
  tree input = TREE_TYPE(COMPARISON_CLASS_P(first) ? TREE_OPERAND(first, 0) : first);
  tree_code code = gimple_assign_rhs_code(stmt);
  if (!is_index_type(input) || (INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_TRAPS(type))) return false;
  switch (code) {
  CASE_CONVERT: /* A cast between pointers and integers changes what a pointer may point to. */
    return POINTER_TYPE_P(type) == POINTER_TYPE_P(input);
  case COND_EXPR:
  case MIN_EXPR:
  case MAX_EXPR:
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR: return !POINTER_TYPE_P(type);
  case SSA_NAME:
  case INTEGER_CST:
  case ADDR_EXPR:
  case PLUS_EXPR:
  case MINUS_EXPR:
  case MULT_EXPR:
  case NEGATE_EXPR:
  case BIT_NOT_EXPR:
  case ABS_EXPR:
  case ABSU_EXPR:
  case POINTER_PLUS_EXPR:
  case POINTER_DIFF_EXPR:
  case LSHIFT_EXPR:
  case EXACT_DIV_EXPR: return true;
  default: return stmt_divides(stmt) || TREE_CODE_CLASS(code) == tcc_comparison;
  }
}

void find_arithmetic(Lifter &lifter) {
  std::vector<gimple *> statements = statements_of(lifter.origin);
  std::set<tree> indices = lifter.arithmetic = index_like(statements);
  std::set<tree> seen;
  std::set<class loop *> over_dimensions = loops_over_dimensions(lifter.origin, statements);
  lifter.takes_digits = !over_dimensions.empty();
  for (gimple *stmt : statements) {
    add_with_inputs(lifter, roots_in(stmt), &seen);
    if (stmt_uses_divider(stmt)) find_sides(lifter, stmt);
    if (over_dimensions.count(gimple_bb(stmt)->loop_father) && is_index_operation(stmt))
      add_with_inputs(lifter, {gimple_assign_lhs(stmt)}, &seen);
    if (gimple_code(stmt) == GIMPLE_COND)
      for (tree name : names_read_by(stmt))
        if (comes_from(name, over_dimensions, TRACED_STEPS)) add_with_inputs(lifter, {name}, &seen);
  }
  for (gimple *stmt : statements) {
    find_bit_updates(lifter, stmt);
    if (integer_result(stmt) && !indices.count(integer_result(stmt)) && !gimple_bb(stmt)->loop_father->inner)
      lifter.data_integers.insert(integer_result(stmt));
  }
}
