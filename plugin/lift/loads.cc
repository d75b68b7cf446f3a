/* What is known of a load beside its address: that it cannot fault, and what a constant table holds. */
#include "plugin/lift/lifter.h"

namespace {

/* The directions of a lattice have up to 27 entries, each of three. */
enum { LARGEST_TABLE = 128 };

/* The pointer and the end, in bits, of a member that lies at a fixed place behind that pointer. */
tree member_of(tree reference, HOST_WIDE_INT *end) {
  HOST_WIDE_INT offset;
  HOST_WIDE_INT size;
  bool reversed;
  tree base = TREE_CODE(reference) == COMPONENT_REF
                  ? get_ref_base_and_extent_hwi(reference, &offset, &size, &reversed)
                  : NULL_TREE;
  if (!base || TREE_CODE(base) != MEM_REF || !integer_zerop(TREE_OPERAND(base, 1)) || offset < 0)
    return NULL_TREE;
  *end = offset + size;
  return base;
}

tree memory_at_entry(const Origin &origin) {
  gphi *memory = get_virtual_phi(origin.entry->dest);
  return memory ? PHI_ARG_DEF_FROM_EDGE(memory, origin.entry) : NULL_TREE;
}

/* An object may be shorter than its type, but it reaches as far as any member that has just been read. */
HOST_WIDE_INT end_of_read_members(const Origin &origin, tree object) {
  tree memory = memory_at_entry(origin);
  HOST_WIDE_INT end = 0;
  if (!memory) return end;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, memory) {
    gimple *read = USE_STMT(use);
    HOST_WIDE_INT reached;
    tree other = gimple_assign_load_p(read) ? member_of(gimple_assign_rhs1(read), &reached) : NULL_TREE;
    if (other && TREE_OPERAND(other, 0) == TREE_OPERAND(object, 0) && TREE_TYPE(other) == TREE_TYPE(object) &&
        dominated_by_p(CDI_DOMINATORS, origin.entry->src, gimple_bb(read)))
      end = std::max(end, reached / BITS_PER_UNIT);
  }
  return end;
}

bool has_calls(const Origin &origin) {
  for (basic_block block : origin.blocks)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (gimple_vdef(gsi_stmt(at)) && !is_gimple_assign(gsi_stmt(at))) return true;
  return false;
}

bool is_param(const Lifter &lifter, tree pointer) {
  auto known = lifter.params.find(pointer);
  return known != lifter.params.end() && expr_as_op(known->second, OP_SYMBOL);
}

/* False unless every element is a constant of that type. Those that are left out are zero. */
bool widen_to_elements(tree value, tree type, widest_int *bounds, int *count) {
  if (TREE_CODE(value) != CONSTRUCTOR) {
    if (TREE_CODE(value) != INTEGER_CST || !types_compatible_p(TREE_TYPE(value), type)) return false;
    bounds[0] = wi::smin(bounds[0], wi::to_widest(value));
    bounds[1] = wi::smax(bounds[1], wi::to_widest(value));
    return ++*count <= LARGEST_TABLE;
  }
  unsigned number;
  tree element;
  FOR_EACH_CONSTRUCTOR_VALUE(CONSTRUCTOR_ELTS(value), number, element)
  if (!widen_to_elements(element, type, bounds, count)) return false;
  return true;
}

} // namespace

long readable_bytes(const Lifter &lifter, tree reference) {
  tree object = is_index_type(TREE_TYPE(reference)) ? get_base_address(reference) : NULL_TREE;
  HOST_WIDE_INT bytes = 0;
  if (object && VAR_P(object) && !DECL_THREAD_LOCAL_P(object) && !tree_could_trap_p(object) &&
      DECL_SIZE_UNIT(object) && tree_fits_shwi_p(DECL_SIZE_UNIT(object)) && is_param(lifter, object))
    bytes = tree_to_shwi(DECL_SIZE_UNIT(object));
  else if (object && object != reference && TREE_CODE(object) == MEM_REF &&
           integer_zerop(TREE_OPERAND(object, 1)) && is_param(lifter, TREE_OPERAND(object, 0)) &&
           !has_calls(lifter.origin))
    bytes = end_of_read_members(lifter.origin, object);
  return std::min<HOST_WIDE_INT>(bytes, INT_MAX);
}

void assume_table_range(Lifter &lifter, tree reference, const Symbol *element) {
  tree table = TREE_CODE(reference) == ARRAY_REF ? get_base_address(reference) : NULL_TREE;
  tree type = TREE_TYPE(reference);
  bool is_element = table && VAR_P(table) && TREE_CODE(TREE_TYPE(table)) == ARRAY_TYPE &&
                    types_compatible_p(strip_array_types(TREE_TYPE(table)), type) &&
                    get_object_alignment(reference) >= TYPE_PRECISION(type) &&
                    TREE_CODE(type) == INTEGER_TYPE && element->type.bits == TYPE_PRECISION(type) &&
                    element->type.kind != TYPE_DATA;
  tree values = is_element ? ctor_for_folding(table) : NULL_TREE;
  widest_int bounds[2] = {0, 0};
  int count = 0;
  if (!values || TREE_CODE(values) != CONSTRUCTOR || !widen_to_elements(values, type, bounds, &count)) return;
  const Expr *ends[2];
  for (int i = 0; i < 2; i++)
    ends[i] = number(lifter, wide_int::from(bounds[i], TYPE_PRECISION(type), SIGNED), TYPE_SIGN(type));
  lifter.emit(make_unary(
      lifter.nest, STMT_ASSUME,
      expr_and(expr_binary(OP_LE, ends[0], element->expr), expr_binary(OP_LE, element->expr, ends[1]))));
}
