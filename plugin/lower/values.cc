/* Computes index expressions in GIMPLE.

   Sums and products are done modulo the width that the user needs, in unsigned arithmetic, so they
   never overflow. The core's operation_type() gives the type for everything else. */
#include "plugin/lower/lowerer.h"
#include "plugin/profile.h"

namespace {

tree modulo(Lowerer &lowerer, const Expr *e, tree type);

tree word_type(unsigned bits, bool is_unsigned) {
  unsigned rounded = BITS_PER_UNIT;
  while (rounded < bits) rounded *= 2;
  return build_nonstandard_integer_type(rounded, is_unsigned);
}

tree converted(Lowerer &lowerer, tree value, tree type) {
  if (useless_type_conversion_p(type, TREE_TYPE(value))) return value;
  if (TREE_CODE(value) == INTEGER_CST) return wide_int_to_tree(type, wi::to_widest(value));
  if (POINTER_TYPE_P(TREE_TYPE(value)) != POINTER_TYPE_P(type) &&
      TYPE_PRECISION(TREE_TYPE(value)) != TYPE_PRECISION(type))
    value = operate(lowerer, NOP_EXPR, sizetype, value);
  return operate(lowerer, NOP_EXPR, type, value);
}

tree constant(Number number, tree type) {
  mpz_t reduced;
  mpz_init(reduced);
  type_wrap(reduced, number,
            type_of(TYPE_UNSIGNED(type) ? ::TYPE_UNSIGNED : TYPE_SIGNED, TYPE_PRECISION(type)));
  tree value = wide_int_to_tree(type, wi::from_mpz(type, reduced, true));
  mpz_clear(reduced);
  return value;
}

tree bits_of(Lowerer &lowerer, tree data, int bits) {
  tree type = word_type(bits, true);
  return as_name(lowerer, build1(VIEW_CONVERT_EXPR, type, as_name(lowerer, data, TREE_TYPE(data))), type);
}

/* A param may stand for an object, whose address it is. */
tree symbol_value(Lowerer &lowerer, const Symbol *symbol) {
  tree value = lowerer.values.at(symbol);
  if (symbol->type.kind == TYPE_DATA) return bits_of(lowerer, value, symbol->type.bits);
  if (!DECL_P(value) && TREE_CODE(value) != STRING_CST) return unshare_expr(value);
  if (!lowerer.for_debugger) mark_addressable(value);
  return build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(value)), value);
}

/* Between the hidden copies of a divisor and its plain values. */
void swap_divisors(Lowerer &lowerer) {
  for (auto &entry : lowerer.other_divisors) std::swap(entry.second, lowerer.values.at(entry.first));
}

tree narrow_counter(Lowerer &lowerer, Counter &counter, tree type) {
  tree &name = counter.by_width[TYPE_PRECISION(type)];
  if (name) return name;
  gphi *phi = create_phi_node(make_ssa_name(type), counter.entry->dest);
  basic_block resume = lowerer.block;
  lowerer.block = counter.entry->src;
  /* A hidden copy is made inside the loop, so the start cannot use it. */
  swap_divisors(lowerer);
  auto hidden = lowerer.other_divisors;
  lowerer.other_divisors.clear();
  add_phi_arg(phi, modulo(lowerer, loop_low(counter.loop), type), counter.entry, UNKNOWN_LOCATION);
  lowerer.other_divisors = hidden;
  swap_divisors(lowerer);
  /* With a statement in the latch, GCC would peel the first iteration, and a run would fill no whole vectors.
   */
  lowerer.block = counter.entry->dest;
  tree next = operate(lowerer, PLUS_EXPR, type, gimple_phi_result(phi), build_one_cst(type));
  gimple_stmt_iterator step = gsi_for_stmt(SSA_NAME_DEF_STMT(next));
  gimple_stmt_iterator top = gsi_after_labels(lowerer.block);
  if (gsi_stmt(step) != gsi_stmt(top)) gsi_move_before(&step, &top);
  add_phi_arg(phi, next, counter.back, UNKNOWN_LOCATION);
  lowerer.block = resume;
  return name = gimple_phi_result(phi);
}

tree operand_type(const Atom *atom) {
  Type type = operation_type(atom);
  return word_type(type.bits, type.kind != TYPE_SIGNED);
}

tree shift_count(Lowerer &lowerer, const Expr *power) {
  if (Number number = expr_as_number(power)) return build_int_cst(unsigned_type_node, number_log2(number));
  const Atom *atom = expr_as_atom(expr_bare(power));
  return operate(lowerer, BIT_AND_EXPR, unsigned_type_node,
                 modulo(lowerer, atom->args[0], unsigned_type_node),
                 build_int_cst(unsigned_type_node, atom->type.bits - 1));
}

tree binary(Lowerer &lowerer, tree_code code, const Atom *atom, tree type) {
  tree left = lower_expr(lowerer, atom->args[0], type);
  return operate(lowerer, code, type, left, lower_expr(lowerer, atom->args[1], type));
}

tree truth(Lowerer &lowerer, const Expr *condition) {
  const Atom *atom = expr_as_atom(condition);
  if (atom && atom->op >= OP_AND && atom->op <= OP_XOR && expr_is_boolean(atom->args[0]) &&
      expr_is_boolean(atom->args[1])) {
    tree left = truth(lowerer, atom->args[0]);
    tree_code code = atom->op == OP_AND ? BIT_AND_EXPR : atom->op == OP_OR ? BIT_IOR_EXPR : BIT_XOR_EXPR;
    return operate(lowerer, code, boolean_type_node, left, truth(lowerer, atom->args[1]));
  }
  Comparison test = lower_condition(lowerer, condition);
  tree value = operate(lowerer, test.code, boolean_type_node, test.left, test.right);
  return test.inverted ? operate(lowerer, EQ_EXPR, boolean_type_node, value, boolean_false_node) : value;
}

tree count_bits(Lowerer &lowerer, built_in_function function, tree value) {
  gcall *call = gimple_build_call(builtin_decl_explicit(function), 1, value);
  gimple_call_set_lhs(call, make_ssa_name(integer_type_node));
  lowerer.emit(call);
  return gimple_call_lhs(call);
}

/* That of `x & -x` is the place of the lowest bit that is set. */
tree bit_length(Lowerer &lowerer, const Expr *e) {
  tree type = long_long_unsigned_type_node;
  const Atom *lowest = expr_as_op(expr_bare(e), OP_AND);
  if (lowest &&
      !expr_unary(OP_WRAP, type_of(::TYPE_UNSIGNED, 64), expr_add(lowest->args[0], lowest->args[1]))->count)
    return count_bits(lowerer, BUILT_IN_FFSLL,
                      lower_expr(lowerer, lowest->args[0], long_long_integer_type_node));
  tree value = modulo(lowerer, e, type);
  tree zeros =
      count_bits(lowerer, BUILT_IN_CLZLL, operate(lowerer, BIT_IOR_EXPR, type, value, build_one_cst(type)));
  tree length = operate(lowerer, MINUS_EXPR, integer_type_node,
                        build_int_cst(integer_type_node, TYPE_PRECISION(type)), zeros);
  return operate(lowerer, COND_EXPR, integer_type_node,
                 operate(lowerer, NE_EXPR, boolean_type_node, value, build_zero_cst(type)), length,
                 integer_zero_node);
}

/* The result is in any type whose conversion to `type` gives the atom's value modulo that width. */
tree atom_value(Lowerer &lowerer, const Atom *atom, tree type) {
  const Expr *const *args = atom->args;
  switch (atom->op) {
  case OP_SYMBOL: {
    auto counter = lowerer.counters.find(atom->symbol);
    bool narrow = counter != lowerer.counters.end() &&
                  TYPE_PRECISION(type) < loop_counter_type(counter->second.loop).bits &&
                  !lowerer.for_debugger;
    return narrow ? narrow_counter(lowerer, counter->second, type) : symbol_value(lowerer, atom->symbol);
  }
  case OP_DIV: return binary(lowerer, TRUNC_DIV_EXPR, atom, operand_type(atom));
  case OP_MOD: return binary(lowerer, TRUNC_MOD_EXPR, atom, operand_type(atom));
  case OP_FLOORDIV: {
    if (!expr_is_power_of_two(args[1])) return binary(lowerer, FLOOR_DIV_EXPR, atom, operand_type(atom));
    if (tree high = high_product(lowerer, atom)) return high;
    tree value = lower_expr(lowerer, args[0], operand_type(atom));
    return operate(lowerer, RSHIFT_EXPR, operand_type(atom), value, shift_count(lowerer, args[1]));
  }
  case OP_FLOORMOD: {
    if (!expr_is_power_of_two(args[1])) return binary(lowerer, FLOOR_MOD_EXPR, atom, operand_type(atom));
    tree word = word_type(std::max(std::min<unsigned>(TYPE_PRECISION(type), 32),
                                   static_cast<unsigned>(operation_type(atom).bits)),
                          true);
    tree value = modulo(lowerer, args[0], word);
    return operate(lowerer, BIT_AND_EXPR, word, value, modulo(lowerer, expr_plus(args[1], -1), word));
  }
  case OP_MIN: return binary(lowerer, MIN_EXPR, atom, operand_type(atom));
  case OP_MAX: return binary(lowerer, MAX_EXPR, atom, operand_type(atom));
  case OP_SELECT: {
    tree test = truth(lowerer, args[0]);
    tree chosen = modulo(lowerer, args[1], type);
    return operate(lowerer, COND_EXPR, type, test, chosen, modulo(lowerer, args[2], type));
  }
  case OP_AND:
  case OP_OR:
  case OP_XOR: {
    if (expr_is_boolean(args[0]) && expr_is_boolean(args[1])) return truth(lowerer, atom->alone);
    Type both = common_type(args[0], args[1]);
    tree word = both.bits < TYPE_PRECISION(type) ? word_type(both.bits, both.kind != TYPE_SIGNED) : type;
    return binary(lowerer,
                  atom->op == OP_AND  ? BIT_AND_EXPR
                  : atom->op == OP_OR ? BIT_IOR_EXPR
                                      : BIT_XOR_EXPR,
                  atom, word);
  }
  case OP_BITLENGTH: return bit_length(lowerer, args[0]);
  case OP_POW2: {
    tree word = word_type(atom->type.bits, true);
    return operate(lowerer, LSHIFT_EXPR, word, build_one_cst(word), shift_count(lowerer, atom->alone));
  }
  case OP_WRAP:
    if (atom->type.bits < TYPE_PRECISION(type))
      return lower_expr(lowerer, args[0], gimple_type(lowerer, atom->type));
    return modulo(lowerer, args[0], type);
  case OP_ADDRESS:
  case OP_EXACT: return modulo(lowerer, args[0], type);
  default: return truth(lowerer, atom->alone);
  }
}

/* `type` is an unsigned word. What is defined last is added last, so the rest can leave the loop. */
tree modulo(Lowerer &lowerer, const Expr *e, tree type) {
  if (Number number = expr_as_number(e)) return constant(number, type);
  const Atom *atom = latest_atom(e);
  if (atom->alone == e) return converted(lowerer, atom_value(lowerer, atom, type), type);
  const Expr *rest;
  const Expr *factor = expr_divide(e, atom->alone, &rest);
  bool subtracts = rest->count && expr_as_number(factor) && mpz_sgn(expr_as_number(factor)) < 0;
  if (subtracts) factor = expr_times(factor, -1);
  tree term = modulo(lowerer, atom->alone, type);
  if (!expr_is(factor, 1)) term = operate(lowerer, MULT_EXPR, type, term, modulo(lowerer, factor, type));
  if (!rest->count) return term;
  tree earlier = modulo(lowerer, rest, type);
  return subtracts ? operate(lowerer, MINUS_EXPR, type, earlier, term)
                   : operate(lowerer, PLUS_EXPR, type, term, earlier);
}

/* The constant is added last, so that the vectorizer sees neighbouring accesses share the rest. */
tree offset_value(Lowerer &lowerer, const Expr *e) {
  const Expr *fixed = expr_constant_term(e);
  if (fixed == e || !fixed->count) return modulo(lowerer, e, sizetype);
  tree varying = modulo(lowerer, expr_sub(e, fixed), sizetype);
  return operate(lowerer, PLUS_EXPR, sizetype, varying, modulo(lowerer, fixed, sizetype));
}

/* An offset from a pointer keeps what GCC knows of that pointer. */
tree pointer_value(Lowerer &lowerer, const Expr *e, tree type) {
  const Atom *outer = expr_as_atom(e);
  if (outer && (outer->op == OP_EXACT || (outer->op == OP_WRAP && outer->type.bits >= TYPE_PRECISION(type))))
    e = outer->args[0];
  const Symbol *base = pointer_in(e);
  if (!base) return converted(lowerer, modulo(lowerer, e, sizetype), type);
  tree pointer = symbol_value(lowerer, base);
  if (e != base->expr)
    pointer = operate(lowerer, POINTER_PLUS_EXPR, TREE_TYPE(pointer), pointer,
                      offset_value(lowerer, expr_sub(e, base->expr)));
  return converted(lowerer, pointer, type);
}

} // namespace

tree operate(Lowerer &lowerer, tree_code code, tree type, tree a, tree b, tree c) {
  if (lowerer.for_debugger)
    return c ? build3(code, type, a, b, c) : b ? build2(code, type, a, b) : build1(code, type, a);
  tree result = make_ssa_name(type);
  lowerer.emit(c   ? gimple_build_assign(result, code, a, b, c)
               : b ? gimple_build_assign(result, code, a, b)
                   : gimple_build_assign(result, code, a));
  return result;
}

tree gimple_type(const Lowerer &lowerer, Type type) {
  if (type.kind == TYPE_DATA) return lowerer.origin.data_types[type.tag];
  return type.kind == TYPE_POINTER ? ptr_type_node
                                   : build_nonstandard_integer_type(type.bits, type.kind != TYPE_SIGNED);
}

tree lower_expr(Lowerer &lowerer, const Expr *e, tree type) {
  const Atom *symbol = expr_as_op(e, OP_SYMBOL);
  if (symbol && symbol->type.kind == TYPE_DATA && !is_index_type(type))
    return unshare_expr(lowerer.values.at(symbol->symbol));
  if (!is_index_type(type) && expr_is(e, 0)) return build_zero_cst(type);
  if (const Atom *choice =
          is_index_type(type) && !POINTER_TYPE_P(type) ? nullptr : expr_as_op(e, OP_SELECT)) {
    tree test = truth(lowerer, choice->args[0]);
    tree chosen = lower_expr(lowerer, choice->args[1], type);
    return operate(lowerer, COND_EXPR, type, test, chosen, lower_expr(lowerer, choice->args[2], type));
  }
  if (symbol && !lowerer.counters.count(symbol->symbol))
    return converted(lowerer, symbol_value(lowerer, symbol->symbol), type);
  if (POINTER_TYPE_P(type)) return pointer_value(lowerer, e, type);
  return converted(lowerer, modulo(lowerer, e, word_type(TYPE_PRECISION(type), true)), type);
}

/* A division that is still the source's own is done in the source's type. */
static tree let_value(Lowerer &lowerer, const Stmt *let) {
  tree type = gimple_type(lowerer, let->result->type);
  const Atom *atom = expr_as_atom(let->operands[0]);
  bool unchanged = let->site != NO_SITE && atom && (atom->op == OP_DIV || atom->op == OP_MOD) &&
                   operation_type(atom).bits > let->result->type.bits &&
                   expr_fits(atom->args[0], let->result->type) && expr_fits(atom->args[1], let->result->type);
  return unchanged ? binary(lowerer, atom->op == OP_DIV ? TRUNC_DIV_EXPR : TRUNC_MOD_EXPR, atom, type)
                   : lower_expr(lowerer, let->operands[0], type);
}

/* From the guards that failed, GCC might learn that a divisor is 0 or -1, and drop a division that must trap.
   A quotient and its remainder share the hidden copy, and so one instruction. */
tree lower_let(Lowerer &lowerer, const Stmt *let) {
  if (!let_uses_divider(let)) return let_value(lowerer, let);
  EACH_ITEM (Symbol, symbol, (stmt_is_frozen(let) ? source_division(let)->args[1]->symbols : List{})) {
    tree value = lowerer.values.at(symbol);
    if (TREE_CODE(value) != SSA_NAME || !fits_a_register(TREE_TYPE(value))) continue;
    tree &copy = lowerer.hidden_divisors[{value, lowerer.block}];
    if (!copy) lowerer.emit(build_hidden_copy("", copy = make_ssa_name(TREE_TYPE(value)), value, "=r"));
    lowerer.other_divisors[symbol] = copy;
  }
  swap_divisors(lowerer);
  tree result = let_value(lowerer, let);
  swap_divisors(lowerer);
  lowerer.other_divisors.clear();
  if (let->site != NO_SITE && lowerer.site(let).stmt) pass_profile_on(lowerer.site(let).stmt, result);
  return result;
}

Comparison lower_condition(Lowerer &lowerer, const Expr *condition) {
  const Atom *atom = expr_as_atom(condition);
  if (atom && atom->op == OP_EQ && expr_is(atom->args[1], 0) && expr_is_boolean(atom->args[0])) {
    Comparison test = lower_condition(lowerer, atom->args[0]);
    test.inverted = !test.inverted;
    return test;
  }
  if (atom && operator_compares(atom->op)) {
    static const tree_code codes[] = {LT_EXPR, LE_EXPR, EQ_EXPR, NE_EXPR};
    tree left = lower_expr(lowerer, atom->args[0], operand_type(atom));
    return {codes[atom->op - OP_LT], left, lower_expr(lowerer, atom->args[1], operand_type(atom)), false};
  }
  tree value = atom && atom->symbol ? symbol_value(lowerer, atom->symbol)
                                    : converted(lowerer,
                                                atom ? atom_value(lowerer, atom, unsigned_type_node)
                                                     : modulo(lowerer, condition, unsigned_type_node),
                                                boolean_type_node);
  /* A comparison of data goes back into its branch, where GCC looks for minimum and maximum. */
  bool is_test = atom && atom->symbol && atom->symbol->definition->kind == STMT_OPAQUE &&
                 gimple_code(lowerer.site(atom->symbol->definition).stmt) == GIMPLE_COND;
  gimple *test = is_test ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (test)
    return {gimple_assign_rhs_code(test), unshare_expr(gimple_assign_rhs1(test)),
            unshare_expr(gimple_assign_rhs2(test)), false};
  return {NE_EXPR, value, build_zero_cst(TREE_TYPE(value)), false};
}

/* Tests that have a name are used by that name, and not made again. */
tree lower_truth(Lowerer &lowerer, const Expr *condition) {
  const Atom *atom = expr_as_atom(condition);
  if (atom && lowerer.trapless_tests.count(atom->symbol)) return lowerer.trapless_tests.at(atom->symbol);
  if (atom && atom->symbol) return converted(lowerer, symbol_value(lowerer, atom->symbol), boolean_type_node);
  if (atom && atom->op == OP_EQ && expr_is(atom->args[1], 0) && expr_is_boolean(atom->args[0]))
    return operate(lowerer, BIT_NOT_EXPR, boolean_type_node, lower_truth(lowerer, atom->args[0]));
  if (!atom || atom->op != OP_AND) return truth(lowerer, condition);
  tree left = lower_truth(lowerer, atom->args[0]);
  return operate(lowerer, BIT_AND_EXPR, boolean_type_node, left, lower_truth(lowerer, atom->args[1]));
}

tree as_name(Lowerer &lowerer, tree value, tree type) {
  tree name = make_ssa_name(type);
  lowerer.emit(gimple_build_assign(name, value));
  return name;
}
