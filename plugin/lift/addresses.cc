/* Turns memory references into index expressions. */
#include "plugin/lift/lifter.h"

namespace {

const Expr *element_offset(Lifter &lifter, tree reference) {
  tree low = array_ref_low_bound(reference);
  tree type = TREE_TYPE(reference);
  tree size = TREE_OPERAND(reference, 3) ? TREE_OPERAND(reference, 3) : TYPE_SIZE_UNIT(type);
  if (!size || (TREE_CODE(size) != INTEGER_CST && TREE_CODE(size) != SSA_NAME) || !is_gimple_val(low) ||
      !is_index_type(TREE_TYPE(TREE_OPERAND(reference, 1))))
    return nullptr;
  const Expr *index = value_of(lifter, TREE_OPERAND(reference, 1));
  index = expr_sub(index, value_of(lifter, low));
  return product(index,
                 expr_times(value_of(lifter, size), TREE_OPERAND(reference, 3) ? TYPE_ALIGN_UNIT(type) : 1));
}

const Expr *component_offset(Lifter &lifter, tree reference) {
  switch (TREE_CODE(reference)) {
  case ARRAY_REF: return element_offset(lifter, reference);
  case COMPONENT_REF: {
    tree field = TREE_OPERAND(reference, 1);
    bool plain = !DECL_BIT_FIELD_TYPE(field) && !DECL_BIT_FIELD(field) &&
                 TREE_CODE(DECL_FIELD_OFFSET(field)) == INTEGER_CST;
    return plain ? number(lifter, byte_position(field)) : nullptr;
  }
  case IMAGPART_EXPR: return number(lifter, TYPE_SIZE_UNIT(TREE_TYPE(reference)));
  case REALPART_EXPR:
  case VIEW_CONVERT_EXPR: return expr_long(lifter.pool(), 0);
  default: return nullptr;
  }
}

} // namespace

const Expr *address_of(Lifter &lifter, tree reference) {
  if (reverse_storage_order_for_component_p(reference) ||
      !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(reference))))
    return nullptr;
  if (handled_component_p(reference)) {
    const Expr *base =
        storage_order_barrier_p(reference) ? nullptr : address_of(lifter, TREE_OPERAND(reference, 0));
    const Expr *offset = base ? component_offset(lifter, reference) : nullptr;
    return offset ? expr_add(base, offset) : nullptr;
  }
  if (TREE_CODE(reference) == MEM_REF) {
    tree offset = TREE_OPERAND(reference, 1);
    if (!is_index_type(TREE_TYPE(TREE_OPERAND(reference, 0))) || TREE_CODE(offset) != INTEGER_CST)
      return nullptr;
    return expr_add(value_of(lifter, TREE_OPERAND(reference, 0)),
                    number(lifter, wi::to_wide(offset), SIGNED));
  }
  bool in_memory = (VAR_P(reference) && !DECL_HARD_REGISTER(reference)) ||
                   TREE_CODE(reference) == PARM_DECL || TREE_CODE(reference) == STRING_CST;
  return in_memory ? base_param(lifter, reference) : nullptr;
}

void assume_narrow_sum(Lifter &lifter, gimple *widening) {
  if (!gimple_assign_cast_p(widening) || !lifter.data_integers.count(gimple_assign_rhs1(widening))) return;
  const Expr *sum = value_of(lifter, gimple_assign_rhs1(widening));
  const Atom *promise = expr_as_op(sum, OP_EXACT);
  if (promise && type_equal(promise->type, narrow_index_type()))
    lifter.emit(make_unary(lifter.nest, STMT_ASSUME, index_is_narrow(sum)));
}

/* An element of `table[y][x]` lies within the table. */
void assume_narrow_offset(Lifter &lifter, tree reference, const Expr *address) {
  int indices = 0;
  bool takes_data = false;
  for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0)) {
    if (TREE_CODE(reference) != ARRAY_REF || TREE_CODE(TREE_OPERAND(reference, 1)) != SSA_NAME) continue;
    indices++;
    takes_data |= lifter.data_integers.count(TREE_OPERAND(reference, 1));
  }
  if (indices < 2 || !takes_data) return;
  reference = get_base_address(reference);
  if (!reference || !VAR_P(reference) || TREE_CODE(TREE_TYPE(reference)) != ARRAY_TYPE) return;
  HOST_WIDE_INT bytes = int_size_in_bytes(TREE_TYPE(reference));
  if (0 < bytes && bytes <= INT32_MAX)
    lifter.emit(make_unary(lifter.nest, STMT_ASSUME,
                           index_is_narrow(expr_sub(address, base_param(lifter, reference)))));
}
