/* Gives the test of one bit of a word of data a single form, where the index picks the bit:
   `word >> k & 1`, `word & 0x80 >> k` and `word << k & 0x80` all come down to `and(word, pow2(...))`. */
#include "plugin/lift/lifter.h"

namespace {

/* The statement of the same loop that computes the operand, or null. */
gassign *source_of(Lifter &lifter, tree operand) {
  if (!lifter.origin.defines(operand) || loop_of(operand) != lifter.block->loop_father) return nullptr;
  return dyn_cast<gassign *>(SSA_NAME_DEF_STMT(operand));
}

bool keeps_low_bits(tree from, tree to, unsigned bits) {
  bool keeps_value = TYPE_PRECISION(to) > TYPE_PRECISION(from) && (TYPE_UNSIGNED(from) || !TYPE_UNSIGNED(to));
  return keeps_value || std::min<unsigned>(TYPE_PRECISION(from), TYPE_PRECISION(to)) >= bits;
}

/* The operand of integer conversions that keep so many low bits, or else the value itself. */
tree before_conversions(Lifter &lifter, tree value, unsigned bits) {
  gassign *cast = source_of(lifter, value);
  tree from =
      cast && CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(cast)) ? gimple_assign_rhs1(cast) : NULL_TREE;
  bool keeps = from && TREE_CODE(TREE_TYPE(from)) == INTEGER_TYPE && is_index_type(TREE_TYPE(from)) &&
               keeps_low_bits(TREE_TYPE(from), TREE_TYPE(value), bits);
  return keeps ? before_conversions(lifter, from, bits) : value;
}

bool follows_index(Lifter &lifter, tree count) {
  return source_of(lifter, count) && lifter.arithmetic.count(count);
}

/* A shift of data by a count that follows from the index, of which the low `bits` are wanted. Or null. */
gassign *shift_of_data(Lifter &lifter, tree value, tree_code code, unsigned bits) {
  gassign *shift = source_of(lifter, before_conversions(lifter, value, bits));
  bool is_such =
      shift && gimple_assign_rhs_code(shift) == code && follows_index(lifter, gimple_assign_rhs2(shift)) &&
      TREE_CODE(gimple_assign_rhs1(shift)) == SSA_NAME && !lifter.arithmetic.count(gimple_assign_lhs(shift));
  unsigned width = is_such ? TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(shift))) : 0;
  return pow2p_hwi(width) && bits <= width && width <= 64 ? shift : nullptr;
}

/* Its bits, in the width of `type`. */
const Expr *word_value(Lifter &lifter, tree word, tree type) {
  int bits = TYPE_PRECISION(type);
  return expr_unary(OP_WRAP, type_of(::TYPE_UNSIGNED, bits),
                    value_of(lifter, before_conversions(lifter, word, bits)));
}

const Expr *power_for(Lifter &lifter, gassign *shift) {
  int bits = TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(shift)));
  return expr_unary(OP_POW2, type_of(::TYPE_UNSIGNED, bits), value_of(lifter, gimple_assign_rhs2(shift)));
}

const Expr *has_bit(Lifter &lifter, gassign *shift, const Expr *bit) {
  const Expr *word = word_value(lifter, gimple_assign_rhs1(shift), TREE_TYPE(gimple_assign_lhs(shift)));
  return expr_binary(OP_NE, expr_binary(OP_AND, word, bit), expr_long(lifter.pool(), 0));
}

const Expr *lowest_bit(Lifter &lifter, tree value) {
  gassign *shift = shift_of_data(lifter, value, RSHIFT_EXPR, 1);
  return shift ? has_bit(lifter, shift, power_for(lifter, shift)) : nullptr;
}

/* Whether that bit is set in a word that is shifted left, or null. */
const Expr *shifted_bit(Lifter &lifter, tree value, int place) {
  gassign *shift = shift_of_data(lifter, value, LSHIFT_EXPR, place + 1);
  return shift ? has_bit(lifter, shift,
                         expr_binary(OP_FLOORDIV, expr_pow2(lifter.pool(), place), power_for(lifter, shift)))
               : nullptr;
}

const Expr *fixed_bit(Lifter &lifter, tree value, tree mask) {
  if (integer_onep(mask)) return lowest_bit(lifter, value);
  const Expr *is_set = integer_pow2p(mask) && tree_int_cst_sgn(mask) > 0
                           ? shifted_bit(lifter, value, tree_log2(mask))
                           : nullptr;
  return is_set ? expr_mul(number(lifter, mask), is_set) : nullptr;
}

/* True for `1 << k` and `0x80 >> k`. */
bool is_moving_bit(Lifter &lifter, tree mask) {
  gassign *shift =
      follows_index(lifter, mask) ? source_of(lifter, before_conversions(lifter, mask, 1)) : nullptr;
  tree_code code = shift ? gimple_assign_rhs_code(shift) : ERROR_MARK;
  return (code == LSHIFT_EXPR || code == RSHIFT_EXPR) && integer_pow2p(gimple_assign_rhs1(shift)) &&
         follows_index(lifter, gimple_assign_rhs2(shift));
}

/* The comparison of such a bit with zero, where that is a value and no branch. */
const Expr *tested_bit(Lifter &lifter, tree_code code, tree value, tree zero) {
  gassign *source = integer_zerop(zero) ? source_of(lifter, value) : nullptr;
  bool is_bit = source && gimple_assign_rhs_code(source) == BIT_AND_EXPR && !lifter.arithmetic.count(value) &&
                is_index_operation(source) && bit_value(lifter, source);
  return is_bit ? comparison_value(lifter, code, value, zero) : nullptr;
}

} // namespace

const Expr *bit_value(Lifter &lifter, gassign *assign) {
  tree type = TREE_TYPE(gimple_assign_lhs(assign));
  tree first = gimple_assign_rhs1(assign);
  tree_code code = gimple_assign_rhs_code(assign);
  if (POINTER_TYPE_P(type) || TYPE_PRECISION(type) > 64) return nullptr;
  if (CONVERT_EXPR_CODE_P(code))
    return TYPE_PRECISION(type) == 1 && TYPE_UNSIGNED(type) ? lowest_bit(lifter, first) : nullptr;
  if (code == EQ_EXPR || code == NE_EXPR) return tested_bit(lifter, code, first, gimple_assign_rhs2(assign));
  if (code != BIT_AND_EXPR) return nullptr;
  tree second = gimple_assign_rhs2(assign);
  if (TREE_CODE(second) == INTEGER_CST) return fixed_bit(lifter, first, second);
  if (is_moving_bit(lifter, first)) std::swap(first, second);
  if (!is_moving_bit(lifter, second)) return nullptr;
  const Expr *bit =
      expr_unary(OP_WRAP, type_of(::TYPE_UNSIGNED, TYPE_PRECISION(type)), value_of(lifter, second));
  return expr_unary(OP_WRAP, ir_type(lifter, type),
                    expr_binary(OP_AND, word_value(lifter, first, type), bit));
}

const Expr *sign_bit_test(Lifter &lifter, tree_code code, tree left, tree right) {
  tree type = TREE_TYPE(left);
  bool tests_sign = (code == LT_EXPR || code == GE_EXPR) && integer_zerop(right) &&
                    TREE_CODE(type) == INTEGER_TYPE && !TYPE_UNSIGNED(type);
  const Expr *is_set = tests_sign ? shifted_bit(lifter, left, TYPE_PRECISION(type) - 1) : nullptr;
  return is_set && code == GE_EXPR ? expr_not(is_set) : is_set;
}
