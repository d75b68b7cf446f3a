/* Lifts what comes from outside the nest, with what GCC knows of it. */
#include "plugin/lift/arrays.h"
#include "plugin/lift/lifter.h"
#include "plugin/report/report.h"

namespace {

/* How far to look at what feeds the nest. */
enum { OUTSIDE_DEPTH = 6, ENTRY_TESTS = 12, TRACED_NAMES = 256 };

void assume(Lifter &lifter, const Expr *condition) {
  if (condition && !expr_as_number(condition))
    insert_before(lifter.first_code, make_unary(lifter.nest, STMT_ASSUME, condition));
}

Stmt *new_param(Lifter &lifter, tree value) {
  Symbol *symbol = new_symbol(lifter, value);
  Stmt *param =
      insert_before(lifter.first_code, stmt_define(stmt_new(lifter.nest, STMT_PARAM, 0, 0), symbol));
  param->site = lifter.add_site(nullptr, value);
  param->source_text = name_of_value(nest_arena(lifter.nest), value);
  return param;
}

tree find_mention(tree *node, int *, void *object) { return *node == object ? *node : NULL_TREE; }

bool is_mentioned_in(basic_block block, tree object) {
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
    for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++)
      if (walk_tree(gimple_phi_arg_def_ptr(at.phi(), i), find_mention, object, nullptr)) return true;
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
    for (unsigned i = 0; i < gimple_num_ops(gsi_stmt(at)) && !gimple_clobber_p(gsi_stmt(at)); i++)
      if (walk_tree(gimple_op_ptr(gsi_stmt(at), i), find_mention, object, nullptr)) return true;
  return false;
}

bool is_mentioned_outside(const Lifter &lifter, tree object) {
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    if (!lifter.origin.contains(block) && is_mentioned_in(block, object)) return true;
  return false;
}

/* True if a variable without a value can reach the name, or if that is too hard to tell. */
bool may_be_unset(tree value) {
  if (TREE_CODE(value) != SSA_NAME || !is_index_type(TREE_TYPE(value))) return false;
  std::vector<tree> names = {value};
  for (size_t i = 0; i < names.size(); i++) {
    if (i == TRACED_NAMES || ssa_undefined_value_p(names[i])) return true;
    gimple *definition = SSA_NAME_DEF_STMT(names[i]);
    if (gimple_code(definition) != GIMPLE_PHI && (!is_gimple_assign(definition) || gimple_vuse(definition)))
      continue;
    for (tree input : names_read_by(definition))
      if (std::find(names.begin(), names.end(), input) == names.end()) names.push_back(input);
  }
  return false;
}

/* Another loop may be replaced too, and then keeps only the values that were already used after it.
   Assumptions may name others, since they are never computed. */
bool stays_in_place(const Lifter &lifter, basic_block block) {
  return block && flow_loop_nested_p(block->loop_father, lifter.origin.root);
}

/* Sums and products drop the promise that a value fits its type, but a product's width depends on it. */
void assume_product_fits(Lifter &lifter, const Expr *value) {
  const Atom *promise = expr_as_op(value, OP_EXACT);
  if (!promise || expr_bare(value)->terms->degree < 2) return;
  Range range = type_range(lifter.pool(), promise->type);
  assume(lifter, expr_binary(OP_LE, expr_number(lifter.pool(), range.low), expr_bare(value)));
  assume(lifter, expr_binary(OP_LE, expr_bare(value), expr_number(lifter.pool(), range.high)));
}

void assume_bounds(Lifter &lifter, tree name, const Expr *value) {
  wide_int low;
  wide_int high;
  if (!INTEGRAL_TYPE_P(TREE_TYPE(name)) || !is_index_type(TREE_TYPE(name)) ||
      !recorded_bounds(name, &low, &high))
    return;
  assume(lifter, expr_binary(OP_LE, number(lifter, low, TYPE_SIGN(TREE_TYPE(name))), value));
  assume(lifter, expr_binary(OP_LE, value, number(lifter, high, TYPE_SIGN(TREE_TYPE(name)))));
}

} // namespace

/* Arithmetic just before the nest is looked into: `width * height` there relates to `width` here. */
const Expr *outside_value(Lifter &lifter, tree value, int depth) {
  auto known = lifter.params.find(value);
  if (known != lifter.params.end()) return known->second;
  bool is_name = TREE_CODE(value) == SSA_NAME;
  if (is_name && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value))
    lifter.refuse("it uses a value that lives across 'setjmp' or a computed 'goto'");
  gimple *definition = is_name ? SSA_NAME_DEF_STMT(value) : nullptr;
  bool unset = may_be_unset(value);
  const Expr *e = nullptr;
  if (definition && !unset && stays_in_place(lifter, gimple_bb(definition)) && depth < OUTSIDE_DEPTH &&
      is_index_operation(definition) && !stmt_divides(definition) && !lifter.sides.count(value) &&
      gimple_assign_rhs_code(definition) != EXACT_DIV_EXPR)
    e = operation_value(lifter, as_a<gassign *>(definition), depth + 1);
  if (e) {
    assume_product_fits(lifter, e);
  } else {
    Stmt *param = new_param(lifter, value);
    lifter.origin.sites[param->site].may_be_unset = unset;
    e = param->result->expr;
  }
  if (is_name && !unset) assume_bounds(lifter, value, e);
  return lifter.params[value] = e;
}

const Expr *base_param(Lifter &lifter, tree object) {
  if (lifter.params.count(object)) return lifter.params[object];
  Stmt *param = new_param(lifter, object);
  if (is_local_array(object) && DECL_NAME(object)) {
    as_param(param)->name = IDENTIFIER_POINTER(DECL_NAME(object));
    as_param(param)->bytes =
        std::min<HOST_WIDE_INT>(std::max<HOST_WIDE_INT>(int_size_in_bytes(TREE_TYPE(object)), 0), INT_MAX);
    as_param(param)->local = !loop_outer(lifter.origin.root);
    as_param(param)->is_private = !is_mentioned_outside(lifter, object);
  }
  return lifter.params[object] = param->result->expr;
}

void assume_entry_conditions(Lifter &lifter) {
  edge way = lifter.origin.entry;
  std::vector<edge> &tests = lifter.entry_tests;
  for (int steps = 0; way && steps < 4 * ENTRY_TESTS && tests.size() < ENTRY_TESTS; steps++) {
    if (way->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)) tests.push_back(way);
    basic_block block = way->src;
    while (block && !single_pred_p(block) && steps++ < 4 * ENTRY_TESTS)
      block = get_immediate_dominator(CDI_DOMINATORS, block);
    way = block && single_pred_p(block) ? single_pred_edge(block) : nullptr;
  }
  for (size_t i = tests.size(); i--;) {
    gcond *test = as_a<gcond *>(last_real_stmt(tests[i]->src));
    if (!INTEGRAL_TYPE_P(TREE_TYPE(gimple_cond_lhs(test))) || may_be_unset(gimple_cond_lhs(test)) ||
        may_be_unset(gimple_cond_rhs(test)))
      continue;
    const Expr *holds =
        comparison_value(lifter, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
    if (holds) assume(lifter, tests[i]->flags & EDGE_TRUE_VALUE ? holds : expr_not(holds));
  }
}
