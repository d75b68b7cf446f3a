#include "plugin/pragma/cxx-compat.h"

#include "plugin/pragma/return_slot.h"

bool keep_out_of_return_slot(tree variable) {
  if (!c_dialect_cxx() || !cfun || !cp_function_chain || current_function_return_value != variable)
    return true;
  if (TREE_ADDRESSABLE(TREE_TYPE(variable))) return false;
  current_function_return_value = NULL_TREE;
  return true;
}
