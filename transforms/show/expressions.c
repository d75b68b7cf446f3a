#include "transforms/show/expressions.h"
#include "analysis/ir/ir.h"

#include <stdlib.h>

enum { LEAST_HEXADECIMAL_BITS = 16, LARGEST_PLAIN_BITS = 30, LARGEST_DECIMAL_BITS = 31 };

static bool is_address(const Expr *e) {
  int pointers = 0;
  EACH_FACTOR (atom, e) pointers += atom->type.kind == TYPE_POINTER;
  return pointers == 1 && pointer_in(e);
}

static const Expr *plain_atom(void *context, const Atom *atom, const Expr *const *args) {
  (void)context;
  bool wraps_address =
      atom->op == OP_WRAP && is_address(args[0]) && pointer_in(args[0])->type.bits == atom->type.bits;
  bool is_needless = atom->op == OP_ADDRESS || (atom->op == OP_EXACT && atom->type.bits > 1) || wraps_address;
  return is_needless ? args[0] : atom_rebuild(atom, args);
}

const Expr *expr_plain(const Expr *e) { return expr_rewrite(e, plain_atom, NULL); }

/* Without its sign. Huge numbers, large powers of two and their masks are hexadecimal. */
static Code spell_number(Speller *speller, Number number) {
  mpz_t size;
  mpz_roinit_n(size, mpz_limbs_read(number), (mp_size_t)mpz_size(number));
  size_t bits = mpz_sizeinbase(size, 2);
  bool is_round = bits > LARGEST_DECIMAL_BITS ||
                  (bits >= LEAST_HEXADECIMAL_BITS && (mpz_popcount(size) == 1 || mpz_popcount(size) == bits));
  speller->is_obscure |= bits > LARGEST_PLAIN_BITS;
  const char *digits = mpz_get_str(arena_take(speller->arena, bits + 2), is_round ? 16 : 10, size);
  return (Code){is_round ? arena_format(speller->arena, "0x%s", digits) : digits, BINDS_SUFFIX};
}

static Code spell_call(Speller *speller, const char *function, const Atom *atom) {
  const char *first = spell(speller, atom->args[0]).text;
  const char *text = operator_arity(atom->op) == 1 ? arena_format(speller->arena, "%s(%s)", function, first)
                                                   : arena_format(speller->arena, "%s(%s, %s)", function,
                                                                  first, spell(speller, atom->args[1]).text);
  return (Code){text, BINDS_SUFFIX};
}

static Code spell_binary(Speller *speller, const Expr *left, const char *sign, const Expr *right) {
  return code_binary(speller->arena, spell(speller, left), sign, spell(speller, right));
}

/* Null unless the expression is a power of two. */
static const Expr *exponent_of(const Expr *e) {
  if (expr_as_op(e, OP_POW2)) return expr_as_atom(e)->args[0];
  int exponent = expr_as_number(e) ? number_log2(expr_as_number(e)) : -1;
  return exponent < 0 ? NULL : expr_long(e->pool, exponent);
}

static Code spell_flooring(Speller *speller, const Atom *atom) {
  const Expr *exponent = exponent_of(atom->args[1]);
  if (!exponent) return spell_call(speller, atom->op == OP_FLOORDIV ? "floordiv" : "floormod", atom);
  return atom->op == OP_FLOORDIV ? spell_binary(speller, atom->args[0], ">>", exponent)
                                 : spell_binary(speller, atom->args[0], "&", expr_plus(atom->args[1], -1));
}

static Code spell_atom(Speller *speller, const Atom *atom) {
  static const char *const signs[] = {
      [OP_DIV] = "/", [OP_MOD] = "%", [OP_AND] = "&", [OP_OR] = "|", [OP_XOR] = "^"};
  Arena *arena = speller->arena;
  Operator op = atom->op;
  if (map_get(&speller->names, atom)) return (Code){map_get(&speller->names, atom), BINDS_SUFFIX};
  if (atom->symbol) {
    Code name = speller->symbol(speller, atom->symbol);
    if (atom->type.kind != TYPE_POINTER) return name;
    return (Code){arena_format(arena, "u%d(%s)", atom->type.bits, name.text), BINDS_SUFFIX};
  }
  speller->is_obscure |= op > OP_MAX && op != OP_AND && op != OP_POW2;
  if (operator_compares(op) || as_connective(atom->alone, OP_AND) || as_connective(atom->alone, OP_OR))
    return spell_test(speller, atom->alone);
  if (operator_floors(op)) return spell_flooring(speller, atom);
  switch (op) {
  case OP_MAX:
    if (atom->args[0] != expr_times(atom->args[1], -1)) return spell_call(speller, "max", atom);
    return (Code){
        arena_format(arena, "abs(%s)",
                     spell(speller, atom->args[mpz_sgn(atom->args[0]->terms->coefficient) < 0]).text),
        BINDS_SUFFIX};
  case OP_MIN: return spell_call(speller, "min", atom);
  case OP_BITLENGTH: return spell_call(speller, "bit_length", atom);
  case OP_POW2: return spell_binary(speller, expr_long(atom->alone->pool, 1), "<<", atom->args[0]);
  case OP_SELECT:
    return code_choice(arena, spell_test(speller, atom->args[0]), spell(speller, atom->args[1]),
                       spell(speller, atom->args[2]));
  case OP_ADDRESS:
  case OP_EXACT: return spell(speller, atom->args[0]);
  case OP_WRAP:
    return spell_call(
        speller, arena_format(arena, "%c%d", atom->type.kind == TYPE_SIGNED ? 'i' : 'u', atom->type.bits),
        atom);
  default: return spell_binary(speller, atom->args[0], signs[op], atom->args[1]);
  }
}

/* What is defined first comes first, and a constant last. */
static int compare_factors(const void *a, const void *b) {
  return atom_rank(*(const Atom *const *)a) - atom_rank(*(const Atom *const *)b);
}

static int term_rank(const Term *term) {
  int rank = term->degree ? 0 : INT32_MAX;
  for (int i = 0; i < term->degree; i++)
    if (atom_rank(term->factors[i]) > rank) rank = atom_rank(term->factors[i]);
  return rank;
}

static int compare_terms(const void *a, const void *b) {
  const Term *first = *(const Term *const *)a;
  const Term *second = *(const Term *const *)b;
  int signs = mpz_sgn(second->coefficient) - mpz_sgn(first->coefficient);
  return signs                                   ? signs
         : term_rank(first) != term_rank(second) ? term_rank(first) - term_rank(second)
                                                 : (int)(first - second);
}

/* Without its sign. */
static Code spell_term(Speller *speller, Term term) {
  qsort(term.factors, term.degree, sizeof *term.factors, compare_factors);
  bool has_number = !term.degree || mpz_cmpabs_ui(term.coefficient, 1);
  Code product = has_number ? spell_number(speller, term.coefficient) : spell_atom(speller, term.factors[0]);
  for (int i = !has_number; i < term.degree; i++)
    product = code_binary(speller->arena, product, "*", spell_atom(speller, term.factors[i]));
  return product;
}

Code spell(Speller *speller, const Expr *e) {
  if (!e->count) return (Code){"0", BINDS_SUFFIX};
  if (is_address(e)) return speller->pointer(speller, e);
  const Term **terms = arena_take(speller->arena, e->count * sizeof *terms);
  for (int i = 0; i < e->count; i++) terms[i] = &e->terms[i];
  qsort(terms, e->count, sizeof *terms, compare_terms);
  Code sum = spell_term(speller, *terms[0]);
  if (mpz_sgn(terms[0]->coefficient) < 0)
    sum = (Code){arena_format(speller->arena, "-%s", code_within(speller->arena, sum, BINDS_PRODUCT)),
                 sum.binding == BINDS_PRODUCT ? BINDS_PRODUCT : BINDS_PREFIX};
  for (int i = 1; i < e->count; i++)
    sum = code_binary(speller->arena, sum, mpz_sgn(terms[i]->coefficient) < 0 ? "-" : "+",
                      spell_term(speller, *terms[i]));
  return sum;
}

static bool has_negative_term(const Expr *e) {
  EACH_TERM (term, e)
    if (mpz_sgn(term->coefficient) < 0) return true;
  return false;
}

/* As in the test of a range, `x - 1u < 7`, which says more than it would without the wrap. */
static bool relies_on_wrap(const Expr *e) {
  const Atom *wrap = expr_as_op(e, OP_WRAP);
  return wrap && wrap->type.kind == TYPE_UNSIGNED && has_negative_term(wrap->args[0]);
}

Comparison comparison_in(const Expr *test) {
  const Atom *atom = expr_as_atom(test);
  if (!atom || !operator_compares(atom->op)) return (Comparison){OP_NE, expr_without_casts(test), 0};
  bool orders = atom->op == OP_LT || atom->op == OP_LE;
  const Expr *gap =
      expr_without_casts(orders ? comparison_gap(atom) : expr_sub(atom->args[0], atom->args[1]));
  if (!orders && gap->count && mpz_sgn(gap->terms->coefficient) < 0) gap = expr_times(gap, -1);
  const Expr *value = expr_sub(gap, expr_constant_term(gap));
  long constant;
  long factor;
  if (!value->count || (orders && relies_on_wrap(atom->args[0])) ||
      !expr_as_long(expr_times(expr_constant_term(gap), -1), &constant) ||
      !expr_as_long(common_factor(value), &factor))
    return (Comparison){0};
  if (!orders && constant % factor) factor = 1;
  return (Comparison){orders ? OP_LE : atom->op, expr_exact_quotient(value, expr_long(test->pool, factor)),
                      constant / factor + (constant % factor > 0)};
}

Comparison exact_comparison_in(const Expr *test) {
  const Atom *atom = expr_as_atom(test);
  if (!atom || !operator_compares(atom->op)) return (Comparison){0};
  const Expr *gap = comparison_gap(atom);
  return expr_without_casts(gap) == gap && !relies_on_wrap(atom->args[0]) ? comparison_in(test)
                                                                          : (Comparison){0};
}

bool comparison_implies(Comparison known, Comparison test) {
  if (!known.value || known.value != test.value) return false;
  if (test.op == OP_LE) return known.op != OP_NE && known.number >= test.number;
  if (known.op == test.op) return known.number == test.number;
  return test.op == OP_NE && (known.op == OP_EQ ? known.number != test.number : known.number > test.number);
}

/* `gap >= 0` for OP_LE, with each term on the side where it is added. */
static Code spell_gap(Speller *speller, const Expr *gap, Operator op) {
  const Expr *constant = expr_constant_term(gap);
  const Expr *left = expr_long(gap->pool, 0);
  EACH_TERM (term, gap)
    if (term->degree && mpz_sgn(term->coefficient) > 0)
      left = expr_add(left, expr_from_terms(gap->pool, term, 1));
  const Expr *right = expr_sub(left, gap);
  if (op != OP_LE) return spell_binary(speller, left, op == OP_EQ ? "==" : "!=", right);
  bool has_two_sides = expr_add(right, constant)->count;
  if (!left->count || (has_two_sides && constant->count && !has_negative_term(constant)))
    return spell_binary(speller, expr_add(right, constant), "<=", expr_add(left, constant));
  return has_two_sides && expr_is(constant, -1) ? spell_binary(speller, left, ">", expr_plus(right, -1))
                                                : spell_binary(speller, left, ">=", right);
}

Code spell_comparison(Speller *speller, Comparison test) {
  return spell_gap(speller, expr_plus(test.value, -test.number), test.op);
}

const Atom *as_connective(const Expr *test, Operator op) {
  const Atom *atom = expr_as_op(test, op);
  return atom && expr_is_boolean(atom->args[0]) && expr_is_boolean(atom->args[1]) ? atom : NULL;
}

/* A comparison keeps its sides unless one subtracts. A constant goes to the right. */
Code spell_test(Speller *speller, const Expr *test) {
  static const char *const signs[][2] = {
      [OP_LT] = {"<", ">"}, [OP_LE] = {"<=", ">="}, [OP_EQ] = {"==", "=="}, [OP_NE] = {"!=", "!="}};
  const Atom *atom = expr_as_atom(test);
  if (as_connective(test, OP_AND) || as_connective(test, OP_OR))
    return code_binary(speller->arena, spell_test(speller, atom->args[0]), atom->op == OP_AND ? "&&" : "||",
                       spell_test(speller, atom->args[1]));
  if (!atom || !operator_compares(atom->op)) return spell(speller, test);
  const Expr *const *sides = atom->args;
  if (atom->op == OP_EQ && expr_is_boolean(sides[0]) && expr_is(sides[1], 0))
    return code_prefix(speller->arena, "!", spell_test(speller, sides[0]));
  bool subtracts = (has_negative_term(sides[0]) && sides[0]->symbols.count) ||
                   (has_negative_term(sides[1]) && sides[1]->symbols.count);
  if (subtracts && exact_comparison_in(test).value)
    return spell_comparison(speller, exact_comparison_in(test));
  if (subtracts && atom->op <= OP_LE) return spell_gap(speller, comparison_gap(atom), OP_LE);
  bool turns = expr_as_number(sides[0]);
  return spell_binary(speller, sides[turns], signs[atom->op][turns], sides[!turns]);
}
