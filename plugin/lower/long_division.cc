/* Spells out the divisions of two words that a rewrite adds, where GCC may not call its library.

   It is long division in half words. Each digit is guessed from the divisor's upper half, and is then at most
   two too large. A divisor of two words gives a quotient of one, which its upper word finds but for 1. */
#include "plugin/lower/lower.h"

namespace {

/* Appends statements. A result has the type of its first operand. */
struct Steps {
  gimple_seq all = nullptr;
  tree word = build_nonstandard_integer_type(BITS_PER_WORD, true);
  tree pair = build_nonstandard_integer_type(2 * BITS_PER_WORD, true);

  tree as(tree type, tree a) { return gimple_convert(&all, type, a); }
  tree of(tree_code code, tree a, tree b) { return gimple_build(&all, code, TREE_TYPE(a), a, b); }
  tree of(tree_code code, tree a, int b) { return of(code, a, build_int_cst(TREE_TYPE(a), b)); }
  tree upper(tree a) { return as(word, of(RSHIFT_EXPR, a, BITS_PER_WORD)); }
  tree test(tree_code code, tree a, tree b) { return gimple_build(&all, code, boolean_type_node, a, b); }
  tree pick(tree holds, tree a, tree b) { return gimple_build(&all, COND_EXPR, TREE_TYPE(a), holds, a, b); }
  /* All ones if the top bit is set, or else zero. */
  tree sign(tree a) {
    tree type = TREE_TYPE(a);
    return as(type, of(RSHIFT_EXPR, as(signed_type_for(type), a), TYPE_PRECISION(type) - 1));
  }
  tree negated_by(tree sign, tree a) { return of(MINUS_EXPR, of(BIT_XOR_EXPR, a, sign), sign); }
  /* Zero counts as one. */
  tree leading_zeros(tree a) {
    gcall *call = gimple_build_call(builtin_decl_explicit(BUILT_IN_CLZLL), 1,
                                    as(long_long_unsigned_type_node, of(BIT_IOR_EXPR, a, 1)));
    gimple_call_set_lhs(call, make_ssa_name(integer_type_node));
    gimple_seq_add_stmt(&all, call);
    return of(MINUS_EXPR, gimple_call_lhs(call),
              TYPE_PRECISION(long_long_unsigned_type_node) - BITS_PER_WORD);
  }
};

/* The divisor is a word whose top bit is set, and exceeds the dividend's upper word. */
tree divide_by_word(Steps &steps, tree dividend, tree divisor) {
  const int half = BITS_PER_WORD / 2;
  tree quotient = build_zero_cst(steps.word);
  for (int place : {half, 0}) {
    tree top = steps.as(steps.word, steps.of(RSHIFT_EXPR, dividend, place + half));
    tree digit = steps.of(TRUNC_DIV_EXPR, top, steps.of(RSHIFT_EXPR, divisor, half));
    tree unit = steps.of(LSHIFT_EXPR, steps.as(steps.pair, divisor), place);
    dividend = steps.of(MINUS_EXPR, dividend, steps.of(MULT_EXPR, steps.as(steps.pair, digit), unit));
    /* What is left must be below the unit. If the digit is too large, it has wrapped around to more. */
    for (int i = 0; i < 2; i++) {
      tree over = steps.test(GE_EXPR, dividend, unit);
      digit = steps.of(MINUS_EXPR, digit, steps.as(steps.word, over));
      dividend = steps.pick(over, steps.of(PLUS_EXPR, dividend, unit), dividend);
    }
    quotient = steps.of(PLUS_EXPR, quotient, steps.of(LSHIFT_EXPR, digit, place));
  }
  return quotient;
}

tree divide(Steps &steps, tree a, tree b) {
  tree zero = build_zero_cst(steps.word);
  tree is_word = steps.test(EQ_EXPR, steps.upper(b), zero);
  tree leading = steps.pick(is_word, steps.as(steps.word, b), steps.upper(b));
  tree shift = steps.leading_zeros(leading);
  tree scaled = steps.of(LSHIFT_EXPR, b, shift);
  tree first = steps.as(steps.pair, steps.of(TRUNC_DIV_EXPR, steps.upper(a), leading));
  first = steps.of(LSHIFT_EXPR, first, BITS_PER_WORD);
  tree rest = steps.of(LSHIFT_EXPR, steps.of(MINUS_EXPR, a, steps.of(MULT_EXPR, first, b)), shift);
  tree second = divide_by_word(steps, steps.pick(is_word, rest, steps.of(RSHIFT_EXPR, a, 1)),
                               steps.pick(is_word, steps.as(steps.word, scaled), steps.upper(scaled)));

  tree guess = steps.of(RSHIFT_EXPR, second, steps.of(BIT_XOR_EXPR, shift, BITS_PER_WORD - 1));
  guess = steps.as(steps.pair, steps.of(MINUS_EXPR, steps.of(MAX_EXPR, guess, 1), 1));
  tree is_short = steps.test(GE_EXPR, steps.of(MINUS_EXPR, a, steps.of(MULT_EXPR, guess, b)), b);
  return steps.pick(is_word, steps.of(PLUS_EXPR, first, steps.as(steps.pair, second)),
                    steps.of(PLUS_EXPR, guess, steps.as(steps.pair, is_short)));
}

void spell_out(gimple *division) {
  Steps steps;
  tree type = TREE_TYPE(gimple_assign_lhs(division));
  tree operands[] = {steps.as(steps.pair, gimple_assign_rhs1(division)),
                     steps.as(steps.pair, gimple_assign_rhs2(division))};
  tree signs[2];
  for (int i = 0; i < 2; i++)
    signs[i] = TYPE_UNSIGNED(type) ? build_zero_cst(steps.pair) : steps.sign(operands[i]);
  tree dividend = steps.negated_by(signs[0], operands[0]);
  tree result = divide(steps, dividend, steps.negated_by(signs[1], operands[1]));
  result = steps.negated_by(steps.of(BIT_XOR_EXPR, signs[0], signs[1]), result);
  if (gimple_assign_rhs_code(division) == TRUNC_MOD_EXPR)
    result = steps.of(MINUS_EXPR, operands[0], steps.of(MULT_EXPR, result, operands[1]));
  gimple_stmt_iterator at = gsi_for_stmt(division);
  gsi_insert_seq_before(&at, steps.all, GSI_SAME_STMT);
  gimple_assign_set_rhs_with_ops(&at, NOP_EXPR, result);
  update_stmt(gsi_stmt(at));
}

bool is_long_division(const gimple *stmt) {
  tree_code code = stmt_divides(stmt) ? gimple_assign_rhs_code(stmt) : ERROR_MARK;
  return (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR) &&
         TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(stmt))) == 2 * BITS_PER_WORD &&
         !integer_pow2p(gimple_assign_rhs2(stmt)) && lookup_stmt_eh_lp(stmt) <= 0;
}

/* True if the source's division needs whatever routine the copy does. */
bool needs_same_routine(const gimple *source, const gimple *copy) {
  return !is_copy(source) && gimple_assign_rhs_code(source) == gimple_assign_rhs_code(copy) &&
         types_compatible_p(TREE_TYPE(gimple_assign_lhs(source)), TREE_TYPE(gimple_assign_lhs(copy))) &&
         (stmt_uses_divider(source) || operand_equal_p(gimple_assign_rhs2(source), gimple_assign_rhs2(copy)));
}

} // namespace

void spell_out_long_divisions() {
  if (!is_freestanding()) return;
  std::vector<gimple *> all = statements_where(is_long_division);
  std::vector<gimple *> added;
  for (gimple *copy : all)
    if (is_copy(copy) && std::none_of(all.begin(), all.end(),
                                      [&](gimple *source) { return needs_same_routine(source, copy); }))
      added.push_back(copy);
  for (gimple *division : added) spell_out(division);
}
