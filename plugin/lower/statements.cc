/* Emits params, loads, stores and copies of opaque statements. */
#include "plugin/lower/lowerer.h"

namespace {

tree drop_clique(tree *node, int *descend, void *origin) {
  *descend = !TYPE_P(*node);
  if (TREE_CODE(*node) == MEM_REF &&
      !static_cast<const Origin *>(origin)->trusts_clique(MR_DEPENDENCE_CLIQUE(*node)))
    MR_DEPENDENCE_CLIQUE(*node) = MR_DEPENDENCE_BASE(*node) = 0;
  return NULL_TREE;
}

tree rename(tree *node, int *descend, void *data) {
  const auto &replacements = *static_cast<std::map<tree, tree> *>(data);
  *descend = !TYPE_P(*node);
  if (TREE_CODE(*node) == SSA_NAME) *node = replacements.at(*node);
  return NULL_TREE;
}

/* A constant offset in a named object needs no pointer, so GCC can still put the object in registers.
   Any other offset is added in full: GCC takes a reference's own pointer to lie within its object. */
tree build_reference(Lowerer &lowerer, const Stmt *access, tree type) {
  tree original = access->site == NO_SITE ? integer_zero_node : lowerer.site(access).value;
  tree alias_type = as_access(access)->alias_type
                        ? lowerer.origin.alias_types[as_access(access)->alias_type - 1]
                        : build_pointer_type_for_mode(char_type_node, ptr_mode, true);
  const Symbol *base = access_base(access);
  tree object = base ? lowerer.values.at(base) : NULL_TREE;
  long offset = 0;
  bool direct = object && DECL_P(object) && expr_as_long(expr_sub(access->operands[0], base->expr), &offset);
  tree pointer = direct ? build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(object)), object)
                        : as_name(lowerer, lower_expr(lowerer, access->operands[0], ptr_type_node),
                                  build_pointer_type(type));
  auto alignment = static_cast<unsigned>(std::max(as_access(access)->alignment, 1L) * BITS_PER_UNIT);
  if (alignment < TYPE_ALIGN(type)) type = build_aligned_type(type, alignment);
  tree reference = build2(MEM_REF, type, pointer, build_int_cst(alias_type, offset));
  while (handled_component_p(original)) original = TREE_OPERAND(original, 0);
  if (TREE_CODE(original) == MEM_REF && lowerer.origin.trusts_clique(MR_DEPENDENCE_CLIQUE(original))) {
    MR_DEPENDENCE_CLIQUE(reference) = MR_DEPENDENCE_CLIQUE(original);
    MR_DEPENDENCE_BASE(reference) = MR_DEPENDENCE_BASE(original);
  }
  return reference;
}

void claim_at_most(tree reference, long alignment) {
  auto bits = static_cast<unsigned>(alignment * BITS_PER_UNIT);
  if (get_object_alignment(reference) <= bits) return;
  while (handled_component_p(reference)) reference = TREE_OPERAND(reference, 0);
  if (TREE_CODE(reference) == MEM_REF) TREE_TYPE(reference) = build_aligned_type(TREE_TYPE(reference), bits);
}

/* GCC writes a test of the lowest bit as a conversion to `bool`, of which its vectorizer can make no mask. */
gimple *as_comparison(Lowerer &lowerer, gimple *stmt) {
  if (!is_gimple_assign(stmt) || !CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(stmt))) return stmt;
  tree result = gimple_assign_lhs(stmt);
  tree type = TREE_TYPE(gimple_assign_rhs1(stmt));
  if (!useless_type_conversion_p(boolean_type_node, TREE_TYPE(result)) || TREE_CODE(type) != INTEGER_TYPE ||
      TYPE_PRECISION(type) == 1)
    return stmt;
  tree bit = operate(lowerer, BIT_AND_EXPR, type, gimple_assign_rhs1(stmt), build_one_cst(type));
  return gimple_build_assign(result, NE_EXPR, bit, build_zero_cst(type));
}

std::map<tree, tree> lower_operands(Lowerer &lowerer, const Stmt *opaque) {
  const Site &site = lowerer.site(opaque);
  std::map<tree, tree> operands;
  for (size_t i = 0; i < site.names.size(); i++) {
    tree type = TREE_TYPE(site.names[i]);
    tree value = as_name(lowerer, lower_expr(lowerer, opaque->operands[i], type), type);
    if (stmt_effects(opaque) & OPAQUE_FENCED || (is_library_math(site.stmt) && !POINTER_TYPE_P(type)))
      value = hidden(lowerer, value);
    operands[site.names[i]] = value;
  }
  return operands;
}

gimple *copy_with(Lowerer &lowerer, gimple *stmt, std::map<tree, tree> &replacements) {
  auto fused = lowerer.origin.fusions.find(stmt);
  if (fused != lowerer.origin.fusions.end()) {
    Fusion fusion = fused->second;
    for (tree &operand : fusion.operands) walk_tree(&operand, rename, &replacements, nullptr);
    gimple_seq negations = nullptr;
    gimple *call = build_fused(&negations, fusion, replacements.at(gimple_assign_lhs(stmt)));
    gimple_stmt_iterator end = gsi_last_bb(lowerer.block);
    gsi_insert_seq_after(&end, negations, GSI_NEW_STMT);
    return call;
  }
  gimple *copy = gimple_copy(stmt);
  for (unsigned i = 0; i < gimple_num_ops(copy); i++) {
    walk_tree(gimple_op_ptr(copy, i), rename, &replacements, nullptr);
    walk_tree(gimple_op_ptr(copy, i), drop_clique, const_cast<Origin *>(&lowerer.origin), nullptr);
  }
  return copy;
}

/* The zero that changes no other when it is added. */
tree empty_sum(tree type) {
  bool is_negative = HONOR_SIGNED_ZEROS(type) && !HONOR_SIGN_DEPENDENT_ROUNDING(type);
  return is_negative ? build_real(type, real_value_negate(&dconst0)) : build_zero_cst(type);
}

/* A sum of integers wraps. Of two floats that are not in order, a maximum or minimum is the second. */
void lower_merge(Lowerer &lowerer, const Stmt *merge) {
  tree type = gimple_type(lowerer, merge->result->type);
  if (!merge->operand_count) return lowerer.define(merge->result, empty_sum(type));
  tree working =
      INTEGRAL_TYPE_P(type) && stmt_merge(merge) <= MERGE_SUBTRACT ? unsigned_type_for(type) : type;
  tree left = lower_expr(lowerer, merge->operands[0], working);
  tree right = lower_expr(lowerer, merge->operands[1], working);
  bool picks = stmt_merge(merge) > MERGE_SUBTRACT && (HONOR_NANS(type) || HONOR_SIGNED_ZEROS(type));
  tree test = picks ? operate(lowerer, stmt_merge(merge) == MERGE_MAX ? GT_EXPR : LT_EXPR, boolean_type_node,
                              left, right)
                    : NULL_TREE;
  tree total = picks ? operate(lowerer, COND_EXPR, type, test, left, right)
                     : operate(lowerer, MERGE_CODES[stmt_merge(merge)], working, left, right);
  lowerer.define(merge->result, working == type ? total : operate(lowerer, NOP_EXPR, type, total));
}

} // namespace

/* GCC may give an unset value another meaning at each use, so a guard would not protect the division
   behind it. An empty `asm` fixes one value. */
void lower_param(Lowerer &lowerer, const Stmt *param) {
  tree value = lowerer.site(param).value;
  if (!lowerer.site(param).may_be_unset) return lowerer.define(param->result, value);
  tree type = TREE_TYPE(value);
  tree whole =
      POINTER_TYPE_P(type) ? type : build_nonstandard_integer_type(tree_to_shwi(TYPE_SIZE(type)), true);
  tree fixed = make_ssa_name(whole);
  lowerer.emit(build_hidden_copy("", fixed, value, "=r"));
  lowerer.define(param->result, as_name(lowerer, fold_convert(type, fixed), type));
}

void lower_access(Lowerer &lowerer, const Stmt *access) {
  const Site *site = access->site == NO_SITE ? nullptr : &lowerer.site(access);
  bool is_typed = site && is_gimple_reg_type(TREE_TYPE(site->value));
  tree type =
      is_typed ? TYPE_MAIN_VARIANT(TREE_TYPE(site->value)) : gimple_type(lowerer, access_type(access));
  tree reference = build_reference(lowerer, access, type);
  tree value = access->result ? make_ssa_name(type) : lower_expr(lowerer, access->operands[1], type);
  gassign *move =
      access->result ? gimple_build_assign(value, reference) : gimple_build_assign(reference, value);
  lowerer.emit(move);

  if (!access->result) return;
  lowerer.define(access->result, value);
  if (is_typed && site->value == gimple_assign_rhs1(site->stmt))
    bind_variables(lowerer, gimple_assign_lhs(site->stmt), value);
}

gimple *lower_opaque(Lowerer &lowerer, const Stmt *opaque) {
  if (opaque->site == NO_SITE) {
    (stmt_floats(opaque) ? lower_floats : lower_merge)(lowerer, opaque);
    return nullptr;
  }
  const Site &site = lowerer.site(opaque);
  if (!site.stmt) {
    lowerer.define(opaque->result,
                   through_memory(lowerer, lower_expr(lowerer, opaque->operands[0], TREE_TYPE(site.value))));
    return nullptr;
  }
  std::map<tree, tree> replacements = lower_operands(lowerer, opaque);
  tree defined = SINGLE_SSA_TREE_OPERAND(site.stmt, SSA_OP_DEF);
  tree result = defined ? replacements[defined] = copy_ssa_name(defined) : NULL_TREE;
  gimple *copy = copy_with(lowerer, site.stmt, replacements);
  if (stmt_effects(opaque) & OPAQUE_PREDICATED)
    idle_unless(lowerer, lower_truth(lowerer, opaque->operands[opaque->operand_count - 1]), copy);
  if (as_opaque(opaque)->alignment) claim_at_most(gimple_assign_rhs1(copy), as_opaque(opaque)->alignment);
  if (gcond *test = dyn_cast<gcond *>(copy)) {
    result = make_ssa_name(boolean_type_node);
    copy = gimple_build_assign(result, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
  } else if (gimple_has_mem_ops(copy)) {
    gimple_set_vuse(copy, NULL_TREE);
    gimple_set_vdef(copy, NULL_TREE);
  }
  const Stmt *loop = enclosing_loop(opaque);
  if (loop && as_loop(loop)->is.vectorize) copy = as_comparison(lowerer, copy);
  if (loop && as_loop(loop)->is.quiet) copy = quieted(lowerer, copy);
  if (result) SSA_NAME_DEF_STMT(result) = copy;
  lowerer.emit(copy);
  if (lookup_stmt_eh_lp(site.stmt) < 0) add_stmt_to_eh_lp(copy, lookup_stmt_eh_lp(site.stmt));
  /* Without the mark of a copy, a product is GCC's to fuse. A statement with a handler ends its block. */
  bool is_free = lowerer.origin.free_products.count(site.stmt);
  if (is_free) gimple_set_location(copy, gimple_location(site.stmt));
  if (result)
    lowerer.define(opaque->result, is_free || opaque->region_count ? result : unfusable(lowerer, result));
  if (gimple_code(site.stmt) == GIMPLE_COND)
    if (tree twin = trapless_twin(lowerer, copy)) lowerer.trapless_tests[opaque->result] = twin;
  if (defined && !opaque->region_count) bind_variables(lowerer, defined, result);
  return copy;
}
