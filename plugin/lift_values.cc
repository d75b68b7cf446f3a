/* Turns GIMPLE operands, arithmetic and references into index expressions. */
#include "plugin/lifter.h"

namespace {

/* How far to look at what feeds the nest, and how large one value may get before it stays opaque. */
enum { OUTSIDE_DEPTH = 6, ENTRY_TESTS = 12, LARGEST_VALUE = 60, HIGHEST_DEGREE = 4 };

const Expr *number(Lifter &lifter, const wide_int &value, signop sign) {
  wi::to_mpz(value, lifter.pool()->scratch, sign);
  return expr_number(lifter.pool(), number_of(lifter.pool(), lifter.pool()->scratch));
}

const Expr *number(Lifter &lifter, tree constant) {
  return number(lifter, wi::to_wide(constant), TYPE_SIGN(TREE_TYPE(constant)));
}

void assume(Lifter &lifter, const Expr *condition) {
  if (condition && !expr_as_number(condition))
    insert_before(lifter.first_code, make_unary(lifter.nest, STMT_ASSUME, condition));
}

Stmt *new_param(Lifter &lifter, tree value) {
  Symbol *symbol = new_symbol(lifter, value);
  Stmt *param =
      insert_before(lifter.first_code, stmt_define(stmt_new(lifter.nest, STMT_PARAM, 0, 0), symbol));
  param->site = lifter.add_site(nullptr, value);
  return param;
}

const Expr *operand_value(Lifter &lifter, tree operand, int depth);

/* Arithmetic just before the nest is looked into: `width * height` there relates to `width` here. */
const Expr *outside_value(Lifter &lifter, tree value, int depth) {
  auto known = lifter.params.find(value);
  if (known != lifter.params.end()) return known->second;
  bool is_name = TREE_CODE(value) == SSA_NAME;
  if (is_name && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value))
    lifter.refuse("it uses a value that lives across 'setjmp' or a computed 'goto'");
  gimple *definition = is_name ? SSA_NAME_DEF_STMT(value) : nullptr;
  const Expr *e = nullptr;
  if (definition && depth < OUTSIDE_DEPTH && is_index_operation(definition) && !stmt_divides(definition) &&
      gimple_assign_rhs_code(definition) != EXACT_DIV_EXPR)
    e = operation_value(lifter, as_a<gassign *>(definition), depth + 1);
  if (!e) e = new_param(lifter, value)->result->expr;
  wide_int low;
  wide_int high;
  if (is_name && INTEGRAL_TYPE_P(TREE_TYPE(value)) && is_index_type(TREE_TYPE(value)) &&
      recorded_bounds(value, &low, &high)) {
    assume(lifter, expr_binary(OP_LE, number(lifter, low, TYPE_SIGN(TREE_TYPE(value))), e));
    assume(lifter, expr_binary(OP_LE, e, number(lifter, high, TYPE_SIGN(TREE_TYPE(value)))));
  }
  return lifter.params[value] = e;
}

const Expr *operand_value(Lifter &lifter, tree operand, int depth) {
  if (is_index_type(TREE_TYPE(operand))) {
    if (TREE_CODE(operand) == INTEGER_CST) return number(lifter, operand);
    const Expr *address =
        TREE_CODE(operand) == ADDR_EXPR ? address_of(lifter, TREE_OPERAND(operand, 0)) : nullptr;
    if (address) return expr_unary(OP_WRAP, ir_type(lifter, TREE_TYPE(operand)), address);
  }
  if (!lifter.origin.defines(operand)) return outside_value(lifter, operand, depth);
  if (flow_bb_inside_loop_p(gimple_bb(SSA_NAME_DEF_STMT(operand))->loop_father, lifter.block)) {
    auto thrown = lifter.thrown_results.find(operand);
    return thrown == lifter.thrown_results.end()
               ? lifter.values.at(operand)
               : lifter.emit(make_get(lifter.nest, thrown->second))->result->expr;
  }
  return lifter.emit(make_get(lifter.nest, lifter.escape_variables.at(operand)))->result->expr;
}

int degree_of(const Expr *e) {
  const Atom *wrap = expr_as_op(expr_bare(e), OP_WRAP);
  e = wrap ? wrap->args[0] : expr_bare(e);
  return e->count ? e->terms->degree : 0;
}

const Expr *product(const Expr *a, const Expr *b) {
  return b && degree_of(a) + degree_of(b) <= HIGHEST_DEGREE && a->weight * b->weight <= 4 * LARGEST_VALUE
             ? expr_mul(a, b)
             : nullptr;
}

const Expr *shift_factor(const Expr *count, Type type) {
  long constant;
  if (expr_as_long(count, &constant))
    return constant >= 0 && constant < type.bits ? expr_pow2(count->pool, static_cast<int>(constant))
                                                 : nullptr;
  return pow2p_hwi(type.bits) && type.bits <= 64 ? expr_unary(OP_POW2, type, count) : nullptr;
}

/* A mask of the low bits is a remainder, and a mask of the high bits is what that leaves. */
const Expr *mask_value(const Expr *a, const Expr *b, Type type) {
  for (int swapped = 0; swapped < 2 && type.bits > 1; swapped++, std::swap(a, b)) {
    const Atom *wrap = expr_as_op(expr_bare(b), OP_WRAP);
    const Expr *size = expr_plus(wrap && wrap->type.bits == type.bits ? wrap->args[0] : b, 1);
    const Atom *shifted = expr_as_op(size, OP_POW2);
    if (expr_is_power_of_two(size) && (!shifted || shifted->type.bits <= type.bits))
      return expr_binary(OP_FLOORMOD, a, size);
  }
  return expr_binary(OP_AND, a, b);
}

const Expr *integer_value(tree_code code, const Expr *a, const Expr *b, Type type) {
  switch (code) {
  case PLUS_EXPR:
  case POINTER_PLUS_EXPR: return expr_add(a, b);
  case MINUS_EXPR:
  case POINTER_DIFF_EXPR: return expr_sub(a, b);
  case MULT_EXPR: return product(a, b);
  case NEGATE_EXPR: return expr_times(a, -1);
  case ABS_EXPR: return expr_binary(OP_MAX, a, expr_times(a, -1));
  case BIT_NOT_EXPR:
    return type.bits == 1 && type.kind != TYPE_SIGNED ? expr_not(a) : expr_plus(expr_times(a, -1), -1);
  case LSHIFT_EXPR: return product(a, shift_factor(b, type));
  case RSHIFT_EXPR:
    return shift_factor(b, type) ? expr_binary(OP_FLOORDIV, a, shift_factor(b, type)) : nullptr;
  case BIT_AND_EXPR: return mask_value(a, b, type);
  case BIT_IOR_EXPR: return expr_binary(OP_OR, a, b);
  case BIT_XOR_EXPR: return expr_binary(OP_XOR, a, b);
  case MIN_EXPR: return expr_binary(OP_MIN, a, b);
  case MAX_EXPR: return expr_binary(OP_MAX, a, b);
  case TRUNC_DIV_EXPR: return expr_binary(OP_DIV, a, b);
  case TRUNC_MOD_EXPR: return expr_binary(OP_MOD, a, b);
  case EXACT_DIV_EXPR: return expr_is_power_of_two(b) ? expr_binary(OP_FLOORDIV, a, b) : nullptr;
  case FLOOR_DIV_EXPR: return expr_binary(OP_FLOORDIV, a, b);
  case FLOOR_MOD_EXPR: return expr_binary(OP_FLOORMOD, a, b);
  default: return a;
  }
}

const Expr *compare(tree_code code, const Expr *a, const Expr *b) {
  if (code == GT_EXPR || code == GE_EXPR) std::swap(a, b);
  return expr_binary(code == EQ_EXPR                      ? OP_EQ
                     : code == NE_EXPR                    ? OP_NE
                     : code == LT_EXPR || code == GT_EXPR ? OP_LT
                                                          : OP_LE,
                     a, b);
}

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

tree find_mention(tree *node, int *, void *object) { return *node == object ? *node : NULL_TREE; }

bool is_used_after(const Lifter &lifter, tree object) {
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block);
         !lifter.origin.contains(block) && !gsi_end_p(at); gsi_next_nondebug(&at))
      for (unsigned i = 0; i < gimple_num_ops(gsi_stmt(at)) && !gimple_clobber_p(gsi_stmt(at)); i++)
        if (walk_tree(gimple_op_ptr(gsi_stmt(at), i), find_mention, object, nullptr)) return true;
  return false;
}

} // namespace

Type ir_type(Lifter &lifter, tree type) {
  if (is_index_type(type))
    return type_of(POINTER_TYPE_P(type)  ? TYPE_POINTER
                   : TYPE_UNSIGNED(type) ? ::TYPE_UNSIGNED
                                         : TYPE_SIGNED,
                   TYPE_PRECISION(type));
  std::vector<tree> &known = lifter.origin.data_types;
  size_t tag = 0;
  while (tag < known.size() && !types_compatible_p(known[tag], type)) tag++;
  if (tag == known.size()) known.push_back(TYPE_MAIN_VARIANT(type));
  HOST_WIDE_INT bits = int_size_in_bytes(type) * BITS_PER_UNIT;
  return {TYPE_DATA, bits > 0 && bits <= MAX_TYPE_BITS ? static_cast<int>(bits) : 1, static_cast<int>(tag)};
}

Symbol *new_symbol(Lifter &lifter, tree name) {
  tree identifier = TREE_CODE(name) == SSA_NAME ? SSA_NAME_IDENTIFIER(name)
                    : DECL_P(name)              ? DECL_NAME(name)
                                                : NULL_TREE;
  char *stem =
      arena_format(nest_arena(lifter.nest), "%.40s", identifier ? IDENTIFIER_POINTER(identifier) : "t");
  for (char *at = stem; *at; at++)
    if (!ISALNUM(*at) && (*at != '.' || at == stem)) *at = '_';
  return nest_symbol(lifter.nest, stem,
                     DECL_P(name) || TREE_CODE(name) == STRING_CST ? ir_type(lifter, ptr_type_node)
                                                                   : ir_type(lifter, TREE_TYPE(name)));
}

const Expr *value_of(Lifter &lifter, tree operand) { return operand_value(lifter, operand, 0); }

const Expr *operation_value(Lifter &lifter, gassign *assign, int depth) {
  tree_code code = gimple_assign_rhs_code(assign);
  tree type = TREE_TYPE(gimple_assign_lhs(assign));
  tree first = gimple_assign_rhs1(assign);
  if (code == ADDR_EXPR && !address_of(lifter, TREE_OPERAND(first, 0))) return nullptr;
  const Expr *a = operand_value(lifter, first, depth);
  const Expr *b = gimple_num_ops(assign) > 2 ? operand_value(lifter, gimple_assign_rhs2(assign), depth) : a;
  bool compares = TREE_CODE_CLASS(code) == tcc_comparison;
  const Expr *e = compares ? compare(code, a, b) : integer_value(code, a, b, ir_type(lifter, type));
  if (!e || e->weight > LARGEST_VALUE) return nullptr;
  bool checked =
      code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == NEGATE_EXPR || code == ABS_EXPR;
  bool promised = stmt_divides(assign) || (checked && INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_UNDEFINED(type));
  return expr_unary(promised ? OP_EXACT : OP_WRAP, ir_type(lifter, type), e);
}

const Expr *comparison_value(Lifter &lifter, tree_code code, tree left, tree right) {
  if (!is_index_type(TREE_TYPE(left)) || !is_index_type(TREE_TYPE(right))) return nullptr;
  const Expr *a = value_of(lifter, left);
  return compare(code, a, value_of(lifter, right));
}

const Expr *base_param(Lifter &lifter, tree object) {
  if (lifter.params.count(object)) return lifter.params[object];
  Stmt *param = new_param(lifter, object);
  if (VAR_P(object) && DECL_NAME(object) && !is_global_var(object) &&
      TREE_CODE(TREE_TYPE(object)) == ARRAY_TYPE) {
    param->label = IDENTIFIER_POINTER(DECL_NAME(object));
    param->bytes =
        std::min<HOST_WIDE_INT>(std::max<HOST_WIDE_INT>(int_size_in_bytes(TREE_TYPE(object)), 0), INT_MAX);
    if (!loop_outer(lifter.origin.root))
      param->flags = is_used_after(lifter, object) ? FLAG_LOCAL : FLAG_LOCAL | FLAG_PRIVATE;
  }
  return lifter.params[object] = param->result->expr;
}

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
    if (!INTEGRAL_TYPE_P(TREE_TYPE(gimple_cond_lhs(test)))) continue;
    const Expr *holds =
        comparison_value(lifter, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
    if (holds) assume(lifter, tests[i]->flags & EDGE_TRUE_VALUE ? holds : expr_not(holds));
  }
}
