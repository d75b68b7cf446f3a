/* Rebuilds source-like text for a division, for remarks. */
#include "plugin/lift/lift.h"

namespace {

enum { DEEPEST = 4 };

std::string operation_text(gimple *stmt, int depth);

std::string operand_text(tree operand, int depth, bool bracketed);

gimple *operation_behind(tree value, tree_code code) {
  gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  return definition && is_gimple_assign(definition) && gimple_assign_rhs_code(definition) == code ? definition
                                                                                                  : nullptr;
}

/* `p[i]` for what GIMPLE spells `*(p + i * size)`, or else nothing. */
std::string element_text(tree reference, int depth) {
  gimple *sum = operation_behind(TREE_OPERAND(reference, 0), POINTER_PLUS_EXPR);
  if (!sum || !integer_zerop(TREE_OPERAND(reference, 1))) return "";
  gimple *scaled = operation_behind(gimple_assign_rhs2(sum), MULT_EXPR);
  bool bytes = integer_onep(TYPE_SIZE_UNIT(TREE_TYPE(reference)) ? TYPE_SIZE_UNIT(TREE_TYPE(reference))
                                                                 : size_zero_node);
  if (!scaled && !bytes) return "";
  return operand_text(gimple_assign_rhs1(sum), depth, true) + "[" +
         operand_text(bytes ? gimple_assign_rhs2(sum) : gimple_assign_rhs1(scaled), depth, false) + "]";
}

std::string user_name(tree identifier) {
  std::string name = identifier ? IDENTIFIER_POINTER(identifier) : "";
  name = name.substr(0, std::min(name.find('.'), name.find("_lsm")));
  /* GCC names the register that stands for `p->field` p__field_lsm. */
  size_t arrow =
      identifier && strstr(IDENTIFIER_POINTER(identifier), "_lsm") ? name.find("__") : std::string::npos;
  return arrow == std::string::npos ? name : name.replace(arrow, 2, "->");
}

std::string operand_text(tree operand, int depth, bool bracketed) {
  if (TREE_CODE(operand) == INTEGER_CST && TYPE_PRECISION(TREE_TYPE(operand)) <= HOST_BITS_PER_WIDE_INT)
    return std::to_string(wi::to_wide(operand).to_shwi());
  if (DECL_P(operand)) return DECL_NAME(operand) ? user_name(DECL_NAME(operand)) : "...";
  if (TREE_CODE(operand) == MEM_REF) {
    std::string element = element_text(operand, depth);
    return element.empty() ? "*" + operand_text(TREE_OPERAND(operand, 0), depth, true) : element;
  }
  if (TREE_CODE(operand) == ARRAY_REF)
    return operand_text(TREE_OPERAND(operand, 0), depth, true) + "[" +
           operand_text(TREE_OPERAND(operand, 1), depth, false) + "]";
  if (TREE_CODE(operand) == COMPONENT_REF) {
    std::string object = operand_text(TREE_OPERAND(operand, 0), depth, true);
    return (object[0] == '*' ? object.substr(1) + "->" : object + ".") +
           operand_text(TREE_OPERAND(operand, 1), depth, false);
  }
  if (TREE_CODE(operand) != SSA_NAME) return "...";
  gimple *definition = SSA_NAME_DEF_STMT(operand);
  bool named = SSA_NAME_VAR(operand) && !DECL_ARTIFICIAL(SSA_NAME_VAR(operand));
  if (named || !is_gimple_assign(definition) || depth == DEEPEST) {
    std::string name = user_name(SSA_NAME_IDENTIFIER(operand));
    return name.empty() ? "..." : name;
  }
  if (gimple_assign_single_p(definition) || gimple_assign_cast_p(definition))
    return operand_text(gimple_assign_rhs1(definition), depth + !gimple_assign_cast_p(definition), bracketed);
  return bracketed ? "(" + operation_text(definition, depth + 1) + ")"
                   : operation_text(definition, depth + 1);
}

std::string operation_text(gimple *stmt, int depth) {
  if (gimple_num_ops(stmt) != 3) return "...";
  tree_code code = gimple_assign_rhs_code(stmt);
  std::string left = operand_text(gimple_assign_rhs1(stmt), depth, true);
  std::string right = operand_text(gimple_assign_rhs2(stmt), depth, true);
  if (code == PLUS_EXPR && right[0] == '-') return left + " - " + right.substr(1);
  return left + " " + op_symbol_code(code) + " " + right;
}

} // namespace

const char *describe(Arena *arena, gimple *stmt) {
  return arena_format(arena, "%.120s", operation_text(stmt, 0).c_str());
}
