/* Inert branch hints, which templates and constant evaluation accept, with a payload on their type. */
#ifndef LOOPSPLIT_HINTS_H
#define LOOPSPLIT_HINTS_H

#include "plugin/glue.h"

constexpr char UNBOUND[] = "loopsplit pragma";
constexpr char BOUND[] = "loopsplit marker";

inline tree make_hint(const char *state, tree payload, location_t location) {
  tree type = build_distinct_type_copy(integer_type_node);
  TYPE_ATTRIBUTES(type) = build_tree_list(get_identifier(state), payload);
  tree hint = build_predict_expr(PRED_CONTINUE, TAKEN);
  TREE_OPERAND(hint, 0) = build_int_cst(type, PRED_CONTINUE);
  SET_EXPR_LOCATION(hint, location);
  return hint;
}

inline tree hint_payload(tree node, const char *state) {
  tree attribute =
      TREE_CODE(node) == PREDICT_EXPR ? TYPE_ATTRIBUTES(TREE_TYPE(TREE_OPERAND(node, 0))) : NULL_TREE;
  return attribute && id_equal(TREE_PURPOSE(attribute), state) ? TREE_VALUE(attribute) : NULL_TREE;
}

#endif
