/* The simplification rules that need facts. Each side condition stands beside its rule. */
#include "analysis/proof/facts.h"

typedef struct {
  const Expr *quotient, *remainder;
} Parts;

static bool is_remainder(Facts facts, const Expr *r, const Expr *d) {
  return prove_briefly(facts, r) && prove_briefly(facts, expr_plus(expr_sub(d, r), -1));
}

/* Writes x as quotient * d + remainder by algebra alone. */
static Parts peel_multiples(const Expr *x, const Expr *d) {
  Parts parts;
  parts.quotient = expr_divide(x, d, &parts.remainder);
  if (!expr_as_number(d)) return parts;
  const Expr *whole = expr_binary(OP_FLOORDIV, expr_constant_term(parts.remainder), d);
  return (Parts){expr_add(parts.quotient, whole), expr_sub(parts.remainder, expr_mul(whole, d))};
}

/* (q*d + r) floordiv d = q where 0 <= r < d. */
static bool find_parts(Facts facts, const Expr *x, const Expr *d, Parts *found) {
  Parts parts = peel_multiples(x, d);
  bool is_nonnegative = prove_briefly(facts, parts.remainder);
  bool is_below = prove_briefly(facts, expr_plus(expr_sub(d, parts.remainder), -1));
  /* It may be off by one group, on the side that is not known. */
  long shift = is_nonnegative - is_below;
  const Expr *remainder = expr_add(parts.remainder, expr_times(d, -shift));
  if (shift ? !is_remainder(facts, remainder, d) : !is_below) return false;
  *found = (Parts){expr_plus(parts.quotient, shift), remainder};
  return true;
}

static const Expr *fold_floor(Facts facts, bool quotient, const Expr *x, const Expr *d);

/* (q*g + r) floordiv (g*h) = q floordiv h where 0 <= r < g and h > 0. */
static const Expr *cancel_factor(Facts facts, bool quotient, const Expr *x, const Expr *d, const Expr *g) {
  const Expr *rest;
  const Expr *h = expr_divide(d, g, &rest);
  Parts parts;
  if (rest->count || expr_is(g, 1) || expr_is(h, 1) || expr_as_number(peel_multiples(x, g).quotient) ||
      !prove_positive(facts, g) || !find_parts(facts, x, g, &parts))
    return NULL;
  const Expr *inner = fold_floor(facts, quotient, parts.quotient, h); /* g*h > 0 and g > 0, so h > 0. */
  return quotient ? inner : expr_add(expr_mul(g, inner), parts.remainder);
}

static const Expr *cancel_any_factor(Facts facts, bool quotient, const Expr *x, const Expr *d) {
  Pool *pool = x->pool;
  const Term *lead = expr_bare(d)->terms;
  const Expr *folded = NULL;
  for (int i = 0; i < lead->degree && !folded; i++)
    folded = cancel_factor(facts, quotient, x, d, lead->factors[i]->alone);
  x = expr_bare(x);
  for (int i = 0; i < x->count && x->terms[i].degree && !folded; i++) {
    Number common = number_apply(pool, mpz_gcd, x->terms[i].coefficient, lead->coefficient);
    folded = cancel_factor(facts, quotient, x, d, expr_number(pool, common));
  }
  return folded;
}

/* Floor division or its remainder, for d > 0. */
static const Expr *fold_floor(Facts facts, bool quotient, const Expr *x, const Expr *d) {
  Parts parts;
  if (find_parts(facts, x, d, &parts)) return quotient ? parts.quotient : parts.remainder;
  const Expr *cancelled = d->count ? cancel_any_factor(facts, quotient, x, d) : NULL;
  if (cancelled) return cancelled;
  bool shifts = expr_is_power_of_two(d);
  const Expr *whole = expr_long(x->pool, 0);
  parts = peel_multiples(x, d);
  if (!expr_as_number(parts.quotient) && (shifts || prove_nonnegative(facts, parts.remainder))) {
    whole = parts.quotient;
    x = parts.remainder;
  }
  bool truncates = !shifts && prove_nonnegative(facts, x);
  if (!quotient) return expr_binary(truncates ? OP_MOD : OP_FLOORMOD, x, d);
  return expr_add(whole, expr_binary(truncates ? OP_DIV : OP_FLOORDIV, x, d));
}

/* 2^k floordiv pow2(s) = pow2(k - s) where 0 <= s <= k. */
static const Expr *fold_moving_bit(Facts facts, const Expr *x, const Expr *d) {
  const Atom *power = expr_as_op(expr_bare(d), OP_POW2);
  int top = expr_as_number(x) ? number_log2(expr_as_number(x)) : -1;
  if (!power || top < 0 || top >= power->type.bits) return NULL;
  const Expr *place = expr_sub(expr_long(x->pool, top), power->args[0]);
  return prove_briefly(facts, place) && prove_briefly(facts, power->args[0])
             ? expr_unary(OP_POW2, power->type, place)
             : NULL;
}

static const Expr *fold_division(Facts facts, const Atom *atom) {
  const Expr *x = atom->args[0];
  const Expr *d = atom->args[1];
  bool quotient = operator_is_quotient(atom->op);
  if (!prove_positive(facts, d)) return atom->alone;
  const Expr *bit = quotient ? fold_moving_bit(facts, x, d) : NULL;
  if (bit) return bit;
  if (operator_floors(atom->op) || prove_nonnegative(facts, x)) return fold_floor(facts, quotient, x, d);
  /* Truncation is odd in the dividend. */
  Parts parts;
  const Expr *negated = expr_times(x, -1);
  if (prove_nonnegative(facts, negated) && find_parts(facts, negated, d, &parts))
    return expr_times(quotient ? parts.quotient : parts.remainder, -1);
  return atom->alone;
}

/* A wrap that changes nothing, or shifts by a known amount, becomes a promise. */
static const Expr *fold_wrap(Facts facts, const Atom *atom) {
  const Expr *size = expr_pow2(atom->alone->pool, atom->type.bits);
  const Expr *e = atom->args[0];
  if (!prove_fits(facts, e, atom->type)) {
    if (atom->type.kind == TYPE_SIGNED || !prove_positive(facts, expr_times(e, -1))) return atom->alone;
    e = expr_add(e, size);
    if (!prove_nonnegative(facts, e)) return atom->alone;
  }
  return expr_unary(OP_EXACT, atom->type, e);
}

/* The sign of an exclusive or is the exclusive or of the signs. */
static const Expr *expand_sign_test(const Atom *test) {
  for (int side = 0; side < 2 && (test->op == OP_LT || test->op == OP_LE); side++) {
    const Atom *mixed = expr_as_op(expr_bare(test->args[side]), OP_XOR);
    long threshold = (test->op == OP_LT) == (side == 0) ? 0 : -1;
    if (!mixed || !expr_is(test->args[1 - side], threshold)) continue;
    const Expr *zero = expr_long(test->alone->pool, 0);
    return expr_binary(side ? OP_EQ : OP_NE, expr_binary(OP_LT, mixed->args[0], zero),
                       expr_binary(OP_LT, mixed->args[1], zero));
  }
  return NULL;
}

static const Expr *known_low_bits(Facts facts, const Expr *x, int bits) {
  Parts parts;
  return find_parts(facts, x, expr_pow2(x->pool, bits), &parts) ? parts.remainder : NULL;
}

/* x & -2^k = x - (x floormod 2^k), and x & 2^k is set where the bits up to that one reach 2^k. */
static const Expr *fold_mask(Facts facts, const Atom *mask) {
  const Expr *x = mask->args[0];
  Number bits = expr_as_number(mask->args[1]);
  if (!bits || expr_is_boolean(x)) return mask->alone;
  int lowest = (int)mpz_scan1(bits, 0);
  const Expr *unit = expr_pow2(x->pool, lowest);
  const Expr *low = mask->args[1] == unit ? known_low_bits(facts, x, lowest + 1) : NULL;
  if (low && lowest > 0) return expr_mul(unit, expr_fold(facts, expr_binary(OP_LE, unit, low)));
  const Expr *above = expr_add(mask->args[1], unit);
  bool keeps_rest = !above->count || (expr_is_power_of_two(above) && is_remainder(facts, x, above));
  low = keeps_rest && lowest > 0 ? known_low_bits(facts, x, lowest) : NULL;
  return low ? expr_sub(x, low) : mask->alone;
}

/* The greatest power of two that is plainly a factor of `e`. */
static const Expr *power_in(const Expr *e) {
  const Expr *power = expr_pow2(e->pool, (int)mpz_scan1(expr_as_number(common_factor(e)), 0));
  for (int i = 0; i < e->terms->degree; i++) {
    const Expr *factor = e->terms->factors[i]->alone;
    if (expr_as_op(factor, OP_POW2) && expr_exact_quotient(e, factor)) return factor;
  }
  return power;
}

/* k * 2^s | r = k * 2^s + r where 0 <= r < 2^s. */
static const Expr *fold_fields(Facts facts, const Atom *either) {
  for (int i = 0; i < 2; i++) {
    const Expr *high = expr_bare(either->args[i]);
    const Expr *unit = expr_as_number(high) ? NULL : power_in(high);
    if (unit && !expr_is(unit, 1) && is_remainder(facts, either->args[1 - i], unit))
      return expr_add(either->args[0], either->args[1]);
  }
  return either->alone;
}

/* select(x == c, f(x), b) = select(x == c, f(c), b), unless f divides. */
static const Expr *fold_case(Facts facts, const Atom *choice) {
  const Atom *test = expr_as_op(choice->args[0], OP_EQ);
  const Atom *x = test && expr_as_number(test->args[1]) ? expr_as_op(test->args[0], OP_SYMBOL) : NULL;
  if (!x || !expr_mentions(choice->args[1], x->symbol)) return choice->alone;
  EACH_OF (const Atom, atom, expr_atoms(choice->args[1]))
    if (operator_divides(atom->op)) return choice->alone;
  const Expr *known = expr_speculate(expr_replace(choice->args[1], x, test->args[1]));
  return expr_select(choice->args[0], expr_fold(facts, known), choice->args[2]);
}

static const Expr *fold_atom(void *context, const Atom *original, const Expr *const *args) {
  Facts facts = *(const Facts *)context;
  const Expr *rebuilt = atom_rebuild(original, args);
  const Atom *atom = expr_as_atom(rebuilt);
  if (!atom) return rebuilt;
  if (operator_divides(atom->op)) return fold_division(facts, atom);
  if (atom->op == OP_WRAP) return fold_wrap(facts, atom);
  if (atom->op == OP_SELECT) return fold_case(facts, atom);
  if (atom->op == OP_AND) return fold_mask(facts, atom);
  if (atom->op == OP_OR) return fold_fields(facts, atom);
  if (operator_compares(atom->op)) {
    const Expr *expanded = expand_sign_test(atom);
    if (expanded) return expr_fold(facts, expanded);
    Answer answer = decide(facts, rebuilt);
    return answer == ANSWER_UNKNOWN ? rebuilt : expr_long(rebuilt->pool, answer == ANSWER_YES);
  }
  if (atom->op == OP_MIN || atom->op == OP_MAX)
    for (int i = 0; i < 2; i++)
      if (prove_briefly(facts, expr_sub(atom->args[1 - i], atom->args[i])))
        return atom->args[atom->op == OP_MIN ? i : 1 - i];
  return rebuilt;
}

static bool has_operator(const Expr *e) {
  EACH_FACTOR (atom, e)
    if (!atom->symbol) return true;
  return false;
}

const Expr *expr_fold(Facts facts, const Expr *e) {
  if (!has_operator(e)) return e;
  const Expr *known = map_get2(&e->pool->folds, e, facts.list);
  if (known) return known;
  known = expr_rewrite(e, fold_atom, &facts);
  map_put2(&e->pool->folds, e, facts.list, known);
  return known;
}
