/* The remainder of a sum of products, term by term, so that no value is wider than a word.

   Each term is an invariant weight times one or two words. A product of two is first taken as its upper and
   its lower word. The divisor lies between 1 and 2^(n - 1), so that twice it fits. */
#include "transforms/strategies/reciprocal/words.h"

enum { MOST_PRODUCTS = 4 };

/* Shoup: with w below D, high(x, floor(w * 2^n / D)) is the quotient of x * w or one less. */
static const Expr *times_residue(const Words *words, const Expr *x, const Expr *w) {
  const Expr *ratio = once(words, expr_binary(OP_DIV, expr_mul(w, unit(words, 0)), words->size));
  const Expr *q = each(words, high(words, x, ratio));
  return reduced_once(words, expr_sub(expr_mul(x, w), expr_mul(q, words->size)), words->size);
}

static const Expr *residue_of(const Words *words, const Expr *invariant) {
  Type type = type_of(TYPE_UNSIGNED, 2 * words->word.bits);
  if (prove_nonnegative(facts_at(words->loop), invariant) &&
      prove_le(facts_at(words->loop), expr_plus(invariant, 1), words->size))
    return once(words, invariant);
  if (prove_fits(facts_at(words->loop), invariant, words->word)) type = words->word;
  return once(words, expr_binary(OP_MOD, once_as(words, type, invariant), words->size));
}

/* For a weight that is not negative. */
static const Expr *weighted(const Words *words, const Expr *x, const Expr *weight) {
  return expr_is(weight, 1) ? unsigned_remainder(words, x)
                            : times_residue(words, x, residue_of(words, weight));
}

static const Expr *add_residues(const Words *words, const Expr *a, const Expr *b, bool subtracts) {
  if (!subtracts) return a->count ? reduced_once(words, expr_add(a, b), words->size) : b;
  const Expr *difference = each(words, expr_sub(a, b));
  return each(words, expr_binary(OP_MIN, difference, each(words, expr_add(difference, words->size))));
}

typedef struct {
  const Expr *weight; /* Its magnitude. */
  bool subtracts;
  const Expr *moving[2];
} Product;

/* Its weight is null if it has no such form. */
static Product product_of(const Term *term, const Division *division, Type word) {
  const Stmt *loop = enclosing_loop(division->let);
  Pool *pool = division->dividend->pool;
  Product product = {expr_number(pool, term->coefficient), mpz_sgn(term->coefficient) < 0, {0}};
  if (product.subtracts) product.weight = expr_times(product.weight, -1);
  int count = 0;
  for (int i = 0; i < term->degree; i++) {
    const Expr *factor = term->factors[i]->alone;
    if (expr_is_invariant(factor, loop))
      product.weight = expr_mul(product.weight, expr_speculate(factor));
    else if (count < 2 && prove_fits(facts_at(division->let), factor, word))
      product.moving[count++] = factor;
    else
      return (Product){0};
  }
  bool is_usable = expr_is_total(facts_at(loop), product.weight) &&
                   prove_fits(facts_at(loop), product.weight, type_of(TYPE_UNSIGNED, 2 * word.bits));
  return is_usable ? product : (Product){0};
}

static const Expr *product_residue(const Words *words, const Division *division, Product product) {
  Facts facts = facts_at(division->let);
  if (!product.moving[0]) return residue_of(words, product.weight);
  const Expr *first = each(words, product.moving[0]);
  if (!product.moving[1]) {
    bool is_residue =
        expr_is(product.weight, 1) && prove_le(facts, expr_plus(product.moving[0], 1), division->divisor);
    return is_residue ? first : weighted(words, first, product.weight);
  }
  const Expr *second = each(words, product.moving[1]);
  const Expr *lower = weighted(words, each(words, expr_mul(first, second)), product.weight);
  if (prove_fits(facts, expr_mul(product.moving[0], product.moving[1]), words->word)) return lower;
  const Expr *carry = residue_of(words, expr_mul(residue_of(words, product.weight), unit(words, 0)));
  return add_residues(words, lower, times_residue(words, each(words, high(words, first, second)), carry),
                      false);
}

const Expr *reduce_by_terms(Nest *nest, const Division *division, int bits) {
  Facts facts = facts_at(division->let);
  const Expr *sum = expr_bare(expr_fold(facts, division->dividend));
  const Expr *d = division->divisor;
  const Expr *unused;
  bool is_natural = prove_nonnegative(facts, sum);
  if (division_truncates(division) && !is_natural)
    return prove_positive(facts, expr_add(sum, d)) && prove_positive(facts, expr_sub(d, sum)) ? sum : NULL;
  Words words = open_words(nest, division, bits, &unused);
  words.size = once(&words, expr_binary(OP_MAX, once(&words, words.size), number(&words, 1)));
  if (is_natural && prove_positive(facts, expr_sub(expr_times(d, 2), sum)))
    return reduced_once(&words, sum, words.size);
  expr_divide(sum, division->divisor, &sum);
  Product products[MOST_PRODUCTS];
  int count = 0;
  EACH_TERM (term, sum)
    if (count == MOST_PRODUCTS ||
        !(products[count++] = product_of(term, division, type_of(TYPE_UNSIGNED, bits))).weight)
      return NULL;
  const Expr *residue = number(&words, 0);
  for (int subtracts = 0; subtracts < 2; subtracts++)
    for (int i = 0; i < count; i++)
      if (products[i].subtracts == subtracts)
        residue = add_residues(&words, residue, product_residue(&words, division, products[i]), subtracts);
  return residue;
}

const Expr *multiply_by_ratio(Nest *nest, const Division *division, const Expr *factor, int bits) {
  const Expr *unused;
  Words words = open_words(nest, division, bits, &unused);
  const Expr *x = each(&words, expr_divide(expr_speculate(expr_bare(division->dividend)), factor, &unused));
  return times_residue(&words, x, residue_of(&words, factor));
}
