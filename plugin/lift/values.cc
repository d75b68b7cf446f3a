/* Turns GIMPLE operands and arithmetic into index expressions. */
#include "plugin/lift/lifter.h"

namespace {

/* How large one value may get before it stays opaque. */
enum { LARGEST_VALUE = 60, HIGHEST_DEGREE = 5 };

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
  return expr_degree(wrap ? wrap->args[0] : expr_bare(e));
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
    if (size == expr_pow2(size->pool, 32)) return expr_unary(OP_WRAP, type_of(::TYPE_UNSIGNED, 32), a);
    const Atom *shifted = expr_as_op(size, OP_POW2);
    if (expr_is_power_of_two(size) && (!shifted || shifted->type.bits <= type.bits))
      return expr_binary(OP_FLOORMOD, a, size);
  }
  return expr_binary(OP_AND, a, b);
}

/* GCC tells objects apart by the pointer that an address starts from, so `p + (end - p)` is not `end`. */
const Expr *as_number(const Expr *e) { return expr_unary(OP_ADDRESS, {}, e); }

const Expr *integer_value(tree_code code, const Expr *a, const Expr *b, Type type) {
  switch (code) {
  case PLUS_EXPR:
  case POINTER_PLUS_EXPR: return expr_add(a, b);
  case MINUS_EXPR: return expr_sub(a, b);
  case POINTER_DIFF_EXPR: return expr_sub(as_number(a), as_number(b));
  case MULT_EXPR: return product(a, b);
  case NEGATE_EXPR: return expr_times(a, -1);
  case ABS_EXPR:
  case ABSU_EXPR: return expr_binary(OP_MAX, a, expr_times(a, -1));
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
                     as_number(a), as_number(b));
}

/* GCC makes one of a branch that it moves out of a loop. Before GCC 13, it may hold its own comparison. */
const Expr *selection_value(Lifter &lifter, gassign *assign, int depth) {
  tree test = gimple_assign_rhs1(assign);
  bool compares = COMPARISON_CLASS_P(test);
  const Expr *left = operand_value(lifter, compares ? TREE_OPERAND(test, 0) : test, depth);
  const Expr *right =
      compares ? operand_value(lifter, TREE_OPERAND(test, 1), depth) : expr_long(lifter.pool(), 0);
  const Expr *chosen = operand_value(lifter, gimple_assign_rhs2(assign), depth);
  const Expr *e = expr_select(compare(compares ? TREE_CODE(test) : NE_EXPR, left, right), chosen,
                              operand_value(lifter, gimple_assign_rhs3(assign), depth));
  return e->weight > LARGEST_VALUE ? nullptr : e;
}

} // namespace

const Expr *number(Lifter &lifter, const wide_int &value, signop sign) {
  wi::to_mpz(value, lifter.pool()->scratch, sign);
  return expr_number(lifter.pool(), number_of(lifter.pool(), lifter.pool()->scratch));
}

const Expr *number(Lifter &lifter, tree constant) {
  return number(lifter, wi::to_wide(constant), TYPE_SIGN(TREE_TYPE(constant)));
}

const Expr *product(const Expr *a, const Expr *b) {
  return b && degree_of(a) + degree_of(b) <= HIGHEST_DEGREE && a->weight * b->weight <= 4 * LARGEST_VALUE
             ? expr_mul(a, b)
             : nullptr;
}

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
  if (code == COND_EXPR) return selection_value(lifter, assign, depth);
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
