/* Keeps a local array that a copy uses out of the stack slots of other variables.

   GCC takes a variable to live from where a statement names it to the end of its scope. A copy reaches it
   through a pointer, which GCC may compute once for an outer loop that enters the scope again and again. So
   each block that uses such a pointer names the variable, in a statement that gives no code. */
#include "plugin/lower/lower.h"

namespace {

bool ends_addressed_local(const gimple *stmt) {
  return gimple_clobber_p(stmt) && VAR_P(gimple_assign_lhs(stmt)) &&
         TREE_ADDRESSABLE(gimple_assign_lhs(stmt));
}

/* What has escaped and come back is GCC's concern, as it is without a rewrite. */
bool may_be_derived_from(tree pointer, tree local) {
  ptr_info_def *info = TREE_CODE(pointer) == SSA_NAME ? SSA_NAME_PTR_INFO(pointer) : nullptr;
  if (!info) return TREE_CODE(pointer) != ADDR_EXPR;
  return info->pt.anything || (info->pt.vars && bitmap_bit_p(info->pt.vars, DECL_PT_UID(local)));
}

/* Those of its accesses, and those that it gives to a masked move, a gather, `memcpy` or the like. */
std::vector<tree> pointers_used_by(gimple *stmt) {
  std::vector<tree> pointers;
  for (unsigned i = 0; gimple_vuse(stmt) && i < gimple_num_ops(stmt); i++) {
    tree operand = gimple_op(stmt, i);
    if (!operand || TREE_CODE(operand) == TREE_LIST) continue;
    tree base = TREE_CODE(operand) == ADDR_EXPR ? TREE_OPERAND(operand, 0) : operand;
    while (handled_component_p(base)) base = TREE_OPERAND(base, 0);
    if (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == TARGET_MEM_REF)
      pointers.push_back(TREE_OPERAND(base, 0));
    else if (is_gimple_call(stmt) && TREE_CODE(base) == SSA_NAME && POINTER_TYPE_P(TREE_TYPE(base)))
      pointers.push_back(base);
  }
  return pointers;
}

} // namespace

void name_locals_in_use() {
  std::vector<tree> locals;
  std::set<tree> seen;
  for (gimple *end : statements_where(ends_addressed_local))
    if (seen.insert(gimple_assign_lhs(end)).second) locals.push_back(gimple_assign_lhs(end));
  std::set<std::pair<basic_block, tree>> named;
  for (gimple *copy : copied_statements())
    for (tree pointer : pointers_used_by(copy))
      for (tree local : locals) {
        if (!may_be_derived_from(pointer, local) || !named.emplace(gimple_bb(copy), local).second) continue;
        tree address = build_fold_addr_expr(local);
        gimple_stmt_iterator at = gsi_for_stmt(copy);
        gsi_insert_before(&at, gimple_build_assign(make_ssa_name(TREE_TYPE(address)), address),
                          GSI_SAME_STMT);
      }
}
