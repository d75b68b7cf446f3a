#include "plugin/pragma/cxx-compat.h"

#include "plugin/pragma/front_end.h"

namespace {

tree find_call(tree *node, int *, void *) {
  return TREE_CODE(*node) == CALL_EXPR || TREE_CODE(*node) == AGGR_INIT_EXPR ? *node : NULL_TREE;
}

tree find_code_at_return(tree *node, int *, void *) {
  tree_code code = TREE_CODE(*node);
  if (code == RETURN_EXPR)
    return cp_walk_tree_without_duplicates(&TREE_OPERAND(*node, 0), find_call, nullptr);
  bool cleans =
      code == CLEANUP_STMT || code == TRY_FINALLY_EXPR || (code == TARGET_EXPR && TARGET_EXPR_CLEANUP(*node));
  return cleans ? *node : NULL_TREE;
}

} // namespace

/* The copy may run a constructor, and a destructor may still write to the variable after it. */
bool keep_out_of_return_slot(tree function, tree variable) {
  if (!c_dialect_cxx() || !cfun || !cp_function_chain || current_function_return_value != variable)
    return true;
  tree type = TREE_TYPE(variable);
  if (TREE_ADDRESSABLE(type) || !CP_AGGREGATE_TYPE_P(type) || TYPE_HAS_USER_CONSTRUCTOR(type) ||
      cp_walk_tree_without_duplicates(&DECL_SAVED_TREE(function), find_code_at_return, nullptr))
    return false;
  current_function_return_value = NULL_TREE;
  return true;
}
