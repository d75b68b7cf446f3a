/* The variables that `registers` and `inline` may name. */
#ifndef LOOPSPLIT_LIFT_ARRAYS_H
#define LOOPSPLIT_LIFT_ARRAYS_H

#include "plugin/glue.h"

/* An array, or a struct that holds nothing else, as `std::array` does. */
inline bool is_array_like(tree type) {
  if (TREE_CODE(type) != RECORD_TYPE) return TREE_CODE(type) == ARRAY_TYPE;
  tree only = NULL_TREE;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL) continue;
    if (only) return false;
    only = field;
  }
  return only && is_array_like(TREE_TYPE(only));
}

inline bool is_local_array(tree node) {
  return VAR_P(node) && !is_global_var(node) && is_array_like(TREE_TYPE(node));
}

#endif
