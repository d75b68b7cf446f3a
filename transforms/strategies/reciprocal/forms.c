#include "transforms/strategies/reciprocal/reciprocal.h"

static Type unsigned_type(int bits) { return type_of(TYPE_UNSIGNED, bits); }

/* Words of 16 bits gain only beside elements that are as narrow. */
static int narrowest_word(Nest *nest, Stmt *loop) {
  long vector = nest->settings.vector_bits;
  int bits = vector && loop_looks_vectorizable(loop) && loop_lanes(nest, loop) * 16 >= vector ? 16 : 32;
  return 2L * bits <= nest->settings.widest_bits ? bits : (int)nest->settings.widest_bits / 2;
}

static bool fits_either(Facts facts, const Expr *e, int bits) {
  return prove_fits(facts, e, type_of(TYPE_SIGNED, bits)) || prove_fits(facts, e, unsigned_type(bits));
}

static FormKind form_in_word(const Stmt *let, int bits) {
  const Atom *division = source_division(let);
  const Expr *x = division->args[0];
  Facts facts = facts_at(let);
  if (prove_fits(facts, x, unsigned_type(bits))) {
    if (prove_fits(facts, x, unsigned_type(bits / 2))) return FORM_TINY;
    if (bits <= 32 && prove_fits(facts, x, unsigned_type(bits - 1))) return FORM_SMALL;
    if (!quotient_is_wanted(let)) return FORM_REMAINDER;
    return prove_fits(facts, x, unsigned_type(bits - 1)) ? FORM_SMALL : FORM_UNSIGNED;
  }
  if (!prove_fits(facts, x, type_of(TYPE_SIGNED, bits))) return FORM_NONE;
  return operator_floors(division->op) ? FORM_SMALL : FORM_SIGNED;
}

static FormKind form_in_half_word(const Stmt *let, int half) {
  const Atom *division = source_division(let);
  Facts facts = facts_at(let);
  if (prove_fits(facts, division->args[0], unsigned_type(half)))
    return quotient_is_wanted(let) ? FORM_TINY : FORM_TINY_REMAINDER;
  if (!prove_fits(facts, division->args[0], type_of(TYPE_SIGNED, half))) return FORM_NONE;
  if (operator_floors(division->op)) return FORM_TINY;
  return prove_fits(facts_at(enclosing_loop(let)), expr_speculate(division->args[1]),
                    type_of(TYPE_SIGNED, half))
             ? FORM_TINY_SIGNED
             : FORM_NONE;
}

Form reciprocal_form(Nest *nest, const Stmt *let, bool in_lanes) {
  Stmt *loop = enclosing_loop(let);
  const Atom *division = source_division(let);
  int word = (int)nest->settings.widest_bits / 2;
  if (!fits_either(facts_at(loop), expr_speculate(division->args[1]), word)) return (Form){0};
  FormKind kind = in_lanes ? FORM_NONE : form_in_half_word(let, word / 2);
  if (kind) return (Form){kind, word};
  for (int bits = narrowest_word(nest, loop); bits <= word; bits *= 2)
    if ((kind = form_in_word(let, bits))) return (Form){kind, bits};
  if (operator_floors(division->op) || !fits_either(facts_at(let), division->args[0], 2 * word))
    return (Form){0};
  return (Form){quotient_is_wanted(let) ? FORM_DOUBLE : FORM_DOUBLE_REMAINDER, word};
}

Form learned_form(const Nest *nest, const Division *division) {
  Facts facts = facts_at(division->let);
  int word = (int)nest->settings.widest_bits / 2;
  if (!fits_either(facts, division->divisor, word) || !fits_either(facts, division->dividend, word))
    return (Form){0};
  return (Form){fits_either(facts, division->dividend, word / 2) ? FORM_TINY : FORM_REMAINDER, word};
}

Method form_method(const Nest *nest, const Division *division, Form form) {
  /* The products on the way to the result, and the other steps. A remainder may follow from a quotient. */
  static const struct {
    int operations, products, steps;
    bool gives_remainder;
  } costs[] = {[FORM_TINY] = {3, 1, 2},
               [FORM_TINY_REMAINDER] = {3, 2, 1, true},
               [FORM_TINY_SIGNED] = {6, 1, 5},
               [FORM_SMALL] = {4, 1, 3},
               [FORM_UNSIGNED] = {6, 1, 5},
               [FORM_REMAINDER] = {6, 2, 4, true},
               [FORM_SIGNED] = {8, 1, 11},
               [FORM_DOUBLE] = {20, 2, 12, true},
               [FORM_DOUBLE_REMAINDER] = {22, 2, 12, true}};
  int more = !operator_is_quotient(division->op) && !costs[form.kind].gives_remainder;
  return (Method){
      NULL,
      costs[form.kind].operations + 2 * more,
      2,
      (double)(nest->settings.multiply * (costs[form.kind].products + more) + costs[form.kind].steps + more),
      .bits = form.bits,
      .reads_dividend = true,
      .has_vector_form = form.bits <= 32};
}

static bool has_signed_data(const Expr *e, const Stmt *loop) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (symbol != loop->result && stmt_contains(loop, symbol->definition) &&
        !prove_nonnegative(facts_at(loop_body(loop)->last), symbol->expr))
      return true;
  return false;
}

static Shortcut narrower_word(const Stmt *let, int bits) {
  const Stmt *loop = enclosing_loop(let);
  const Expr *x = source_division(let)->args[0];
  Type type = type_of(has_signed_data(x, loop) ? TYPE_SIGNED : TYPE_UNSIGNED, bits);
  Range range = type_range(x->pool, type);
  const Expr *low = expr_bound(facts_at(let), x, LOWER, loop);
  const Expr *high = low ? expr_bound(facts_at(let), x, UPPER, loop) : NULL;
  if (!high) return (Shortcut){0};
  const Expr *fits =
      expr_fold(facts_at(loop), expr_and(expr_binary(OP_LE, expr_number(x->pool, range.low), low),
                                         expr_binary(OP_LE, high, expr_number(x->pool, range.high))));
  return expr_as_number(fits) ? (Shortcut){0} : (Shortcut){fits, .type = type};
}

static Shortcut fixed_factor(const Stmt *let, int bits) {
  const Stmt *loop = enclosing_loop(let);
  const Atom *division = source_division(let);
  const Expr *x = expr_bare(division->args[0]);
  if (division->op != OP_MOD || x->count != 1) return (Shortcut){0};
  for (int i = 0; i < x->terms->degree; i++) {
    const Expr *moving = x->terms->factors[i]->alone;
    const Expr *factor = expr_speculate(expr_exact_quotient(x, moving));
    const Expr *d = expr_speculate(division->args[1]);
    if (expr_is_invariant(factor, loop) && expr_is_total(facts_at(loop), factor) &&
        prove_fits(facts_at(loop), factor, unsigned_type(bits)) &&
        prove_fits(facts_at(let), moving, unsigned_type(bits)))
      return (Shortcut){expr_and(at_least(d, 1), expr_binary(OP_LE, d, expr_pow2(x->pool, bits - 1))),
                        unsigned_type(bits), .factor = factor};
  }
  return (Shortcut){0};
}

/* As the largest power of ten in a word does, by which long numbers are printed. */
static Shortcut full_divisor(const Stmt *let, int bits) {
  const Expr *d = expr_speculate(source_division(let)->args[1]);
  const Expr *is_full =
      expr_fold(facts_at(enclosing_loop(let)), expr_binary(OP_LE, expr_pow2(d->pool, bits - 1), d));
  return expr_as_number(is_full) ? (Shortcut){0}
                                 : (Shortcut){is_full, unsigned_type(bits), .fills_word = true};
}

Shortcut find_shortcut(Nest *nest, const Stmt *let) {
  Stmt *loop = enclosing_loop(let);
  Form form = reciprocal_form(nest, let, true);
  if (form.kind == FORM_DOUBLE) return full_divisor(let, form.bits);
  if (form.kind == FORM_DOUBLE_REMAINDER) return fixed_factor(let, form.bits);
  bool may_narrow =
      nest->settings.vector_bits && loop_looks_vectorizable(loop) && form.bits > narrowest_word(nest, loop);
  return may_narrow ? narrower_word(let, form.bits / 2) : (Shortcut){0};
}
