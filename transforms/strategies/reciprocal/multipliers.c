/* Each form is exact for every operand in its range. A word has n bits, and high(a, b) is a * b >> n. The
   divisor's magnitude D is capped just past the largest dividend, which changes no quotient. */
#include "transforms/edit/edit.h"
#include "transforms/strategies/reciprocal/reciprocal.h"

typedef struct {
  Nest *nest;
  Stmt *loop, *at;
  Type word;
  const Expr *size; /* The divisor's magnitude. */
} Site;

typedef struct {
  const Expr *quotient, *remainder;
} Parts;

static const Expr *number(const Site *site, long value) { return expr_long(&site->nest->pool, value); }
static const Expr *unit(const Site *site, int less) {
  return expr_pow2(&site->nest->pool, site->word.bits - less);
}
static const Expr *power(const Site *site, const Expr *shift) {
  return expr_unary(OP_POW2, site->word, shift);
}
static Type signed_word(const Site *site) { return type_of(TYPE_SIGNED, site->word.bits); }

static const Expr *once_as(const Site *site, Type type, const Expr *e) {
  return keep_before(site->nest, site->loop, "part", type, expr_unary(OP_WRAP, type, e));
}
static const Expr *each_as(const Site *site, Type type, const Expr *e) {
  return keep_before(site->nest, site->at, "part", type, expr_unary(OP_WRAP, type, e));
}
static const Expr *once(const Site *site, const Expr *e) { return once_as(site, site->word, e); }
static const Expr *each(const Site *site, const Expr *e) { return each_as(site, site->word, e); }

static const Expr *high(const Site *site, const Expr *a, const Expr *b) {
  return expr_binary(OP_FLOORDIV, expr_mul(a, b), unit(site, 0));
}

static const Expr *shifted(const Site *site, const Expr *e, const Expr *shift) {
  return expr_binary(OP_FLOORDIV, e, power(site, shift));
}

/* 0 or -1. */
static const Expr *sign_of(Facts facts, const Expr *e, int bits) {
  if (prove_nonnegative(facts, e)) return expr_long(e->pool, 0);
  return expr_binary(OP_FLOORDIV, expr_unary(OP_WRAP, type_of(TYPE_SIGNED, bits), e),
                     expr_pow2(e->pool, bits - 1));
}

static const Expr *apply_sign(const Expr *e, const Expr *sign) {
  return expr_sub(expr_binary(OP_XOR, e, sign), sign);
}

static const Expr *capped(const Site *site, const Expr *most) {
  const Expr *size = expr_binary(OP_MIN, site->size, most);
  return once_as(site, common_type(size, size), size);
}

/* ceil(log2 d) */
static const Expr *bits_below(const Site *site, const Expr *d) {
  return once(site, expr_unary(OP_BITLENGTH, site->word, once(site, expr_plus(d, -1))));
}

static const Expr *whole_multiples(const Site *site) {
  return once(site, expr_binary(OP_DIV, expr_plus(unit(site, 0), -1), site->size));
}

/* floor((2^(n + s) - 1) / D) is short of the true ratio by at most 1, which x + 1 makes up for while
   (x + 1) * D <= 2^(n + s). */
static const Expr *small_quotient(const Site *site, const Expr *x, bool is_tiny) {
  const Expr *next = each(site, expr_plus(x, 1));
  if (is_tiny) return each(site, high(site, next, whole_multiples(site)));
  const Expr *d = capped(site, unit(site, 1));
  const Expr *shift = once(site, expr_plus(expr_unary(OP_BITLENGTH, site->word, d), -1));
  const Expr *scale = expr_plus(expr_mul(power(site, shift), unit(site, 0)), -1);
  const Expr *multiplier = once(site, expr_binary(OP_DIV, scale, d));
  return each(site, shifted(site, each(site, high(site, next, multiplier)), shift));
}

/* Granlund and Montgomery: with l = ceil(log2 D), 2^(n + l) / D rounds up to 2^n + m. The quotient is
   (x + high(x, m)) >> l, summed in two steps so that it fits a word. */
static const Expr *unsigned_quotient(const Site *site, const Expr *x) {
  const Expr *d = capped(site, unit(site, 0));
  const Expr *log = bits_below(site, d);
  const Expr *first = once(site, expr_binary(OP_MIN, log, number(site, 1)));
  const Expr *second = once(site, expr_sub(log, first));
  const Expr *excess = once(site, expr_sub(expr_mul(power(site, first), power(site, second)), d));
  const Expr *multiplier = once(site, expr_plus(expr_binary(OP_DIV, expr_mul(excess, unit(site, 0)), d), 1));
  const Expr *part = each(site, high(site, x, multiplier));
  const Expr *half = shifted(site, each(site, expr_sub(x, part)), first);
  return each(site, shifted(site, each(site, expr_add(half, part)), second));
}

/* The same method with one bit less, so that m is negative. The shift floors, so a negative x gets 1 back. */
static const Expr *signed_quotient(const Site *site, const Expr *x) {
  Type word = signed_word(site);
  const Expr *d = capped(site, expr_plus(unit(site, 1), 1));
  const Expr *shift = once(site, expr_plus(expr_binary(OP_MAX, bits_below(site, d), number(site, 1)), -1));
  const Expr *scale = expr_mul(power(site, shift), unit(site, 0));
  const Expr *multiplier = once_as(site, word, expr_plus(expr_binary(OP_DIV, scale, d), 1));
  const Expr *sum = each_as(site, word, expr_add(x, each_as(site, word, high(site, x, multiplier))));
  return each_as(site, word, expr_sub(shifted(site, sum, shift), sign_of((Facts){0}, x, word.bits)));
}

/* For a word below 2 * d. Where d does not go, the difference wraps to more. */
static const Expr *reduced_once(const Site *site, const Expr *e, const Expr *d) {
  e = each(site, e);
  return each(site, expr_binary(OP_MIN, e, each(site, expr_sub(e, d))));
}

/* Barrett: high(x, floor((2^n - 1) / D)) is the quotient or one less. */
static const Expr *unsigned_remainder(const Site *site, const Expr *x) {
  const Expr *d = once(site, capped(site, unit(site, 0)));
  return reduced_once(site, expr_sub(x, expr_mul(each(site, high(site, x, whole_multiples(site))), d)), d);
}

/* Moeller and Granlund's division of two words by one, for an upper word below D. All is first shifted so
   that the divisor's top bit is set. The estimate is off by one at most, either way. */
static Parts long_division(const Site *site, const Expr *upper, const Expr *lower) {
  const Expr *rest = once(site, expr_plus(expr_unary(OP_BITLENGTH, site->word, site->size), -1));
  const Expr *shift = once(site, expr_sub(number(site, site->word.bits - 1), rest));
  const Expr *d =
      once(site, expr_binary(OP_MAX, once(site, expr_mul(site->size, power(site, shift))), unit(site, 1)));
  const Expr *inverse =
      once(site, expr_binary(OP_DIV, expr_plus(expr_mul(unit(site, 0), unit(site, 0)), -1), d));
  const Expr *carried = shifted(site, each(site, expr_binary(OP_FLOORDIV, lower, number(site, 2))), rest);
  upper = each(site, expr_add(expr_mul(upper, power(site, shift)), carried));
  lower = each(site, expr_mul(lower, power(site, shift)));
  const Expr *fraction = each(site, expr_add(expr_mul(inverse, upper), lower));
  const Expr *carry = expr_binary(OP_LT, fraction, lower);
  const Expr *q = each(site, expr_add(expr_add(high(site, inverse, upper), upper), expr_plus(carry, 1)));
  const Expr *r = each(site, expr_sub(lower, expr_mul(q, d)));
  const Expr *is_over = expr_binary(OP_LT, fraction, r);
  r = each(site, expr_add(r, expr_binary(OP_AND, d, each(site, expr_times(is_over, -1)))));
  return (Parts){each(site, expr_add(expr_sub(q, is_over), expr_binary(OP_LE, d, r))),
                 each(site, shifted(site, reduced_once(site, r, d), shift))};
}

static const Expr *content(const Site *site, Symbol *variable) {
  return insert_before(site->at, make_get(site->nest, variable))->result->expr;
}

/* A site in the arm, before a statement that is to set the variable. */
static Site site_in(const Site *site, Region *arm, Symbol *variable) {
  Site inner = *site;
  inner.at = region_append(arm, make_set(site->nest, variable, number(site, 0)));
  return inner;
}

/* A product of two residues has an upper word below D, so the first step is behind a test. */
static Parts double_division(const Site *site, const Expr *upper, const Expr *lower) {
  Symbol *top = insert_var(site->nest, site->at, "top", site->word, number(site, 0));
  Stmt *test = insert_before(site->at, make_if(site->nest, expr_binary(OP_LE, site->size, upper)));
  as_if(test)->chance = 10;
  Site arm = site_in(site, test->regions, top);
  stmt_set_operand(arm.at, 0, unsigned_quotient(&arm, upper));
  const Expr *q = content(site, top);
  Parts parts = long_division(site, each(site, expr_sub(upper, expr_mul(q, site->size))), lower);
  return (Parts){expr_add(expr_mul(q, unit(site, 0)), parts.quotient), parts.remainder};
}

/* Residues of half a word have a product of one, for which the divider beats the long division. A larger
   divisor skips the test, which would often be mispredicted. */
static const Expr *double_remainder(const Site *site, const Expr *upper, const Expr *lower) {
  Symbol *rest = insert_var(site->nest, site->at, "rest", site->word, number(site, 0));
  const Expr *limit = once(site, expr_binary(OP_LE, site->size, unit(site, site->word.bits / 2)));
  Stmt *test = insert_before(site->at, make_if(site->nest, expr_binary(OP_LT, upper, limit)));
  Site arms[] = {site_in(site, test->regions, rest), site_in(site, &test->regions[1], rest)};
  stmt_set_operand(arms[0].at, 0, unsigned_remainder(arms, lower));
  stmt_set_operand(arms[1].at, 0, double_division(&arms[1], upper, lower).remainder);
  return content(site, rest);
}

static const Expr *divisor_of(const Division *division) {
  return expr_speculate(source_division(division->let)->args[1]);
}

static int divisor_bits(const Nest *nest, const Division *division) {
  Facts facts = facts_at(enclosing_loop(division->let));
  bool is_narrow = prove_fits(facts, divisor_of(division), type_of(TYPE_SIGNED, 32)) ||
                   prove_fits(facts, divisor_of(division), type_of(TYPE_UNSIGNED, 32));
  return is_narrow ? 32 : (int)nest->settings.widest_bits / 2;
}

/* Gives the divisor's sign too. */
static Site open_site(Nest *nest, const Division *division, int bits, const Expr **sign) {
  Site site = {nest, enclosing_loop(division->let), division->let, type_of(TYPE_UNSIGNED, bits), NULL};
  Type whole = type_of(TYPE_UNSIGNED, divisor_bits(nest, division));
  *sign = once_as(&site, type_of(TYPE_SIGNED, 16),
                  sign_of(facts_at(site.loop), divisor_of(division), whole.bits));
  /* The maximum changes nothing past the guard, and lets the set-up leave outer loops. */
  const Expr *size = expr_unary(OP_WRAP, whole, apply_sign(divisor_of(division), *sign));
  site.size = once_as(&site, whole, expr_binary(OP_MAX, size, number(&site, 1)));
  return site;
}

static const Expr *divide_double(const Site *site, const Division *division, const Expr *divisor_sign) {
  Type both = type_of(TYPE_UNSIGNED, 2 * site->word.bits);
  const Expr *x = division->dividend;
  const Expr *sign = each_as(site, signed_word(site), sign_of(facts_at(site->at), x, both.bits));
  const Expr *size = each_as(site, both, apply_sign(x, sign));
  const Expr *upper = each(site, expr_binary(OP_FLOORDIV, size, unit(site, 0)));
  const Expr *lower = each(site, size);
  if (!operator_is_quotient(division->op)) return apply_sign(double_remainder(site, upper, lower), sign);
  return apply_sign(each_as(site, both, double_division(site, upper, lower).quotient),
                    expr_binary(OP_XOR, sign, divisor_sign));
}

/* By the divisor's magnitude. floor(x / D) is ~(~x / D) for a negative x. */
static const Expr *quotient_in_word(const Site *site, const Expr *x, FormKind kind) {
  if (kind == FORM_SIGNED) return signed_quotient(site, each_as(site, signed_word(site), x));
  if (kind == FORM_UNSIGNED) return unsigned_quotient(site, each(site, x));
  if (kind == FORM_TINY) return small_quotient(site, x, true);
  const Expr *sign = each_as(site, signed_word(site), sign_of(facts_at(site->at), x, site->word.bits));
  const Expr *q = small_quotient(site, each(site, expr_binary(OP_XOR, x, sign)), false);
  return sign->count ? each_as(site, signed_word(site), expr_binary(OP_XOR, q, sign)) : q;
}

const Expr *multiply_instead(Nest *nest, const Division *division, Form form) {
  const Expr *sign;
  Site site = open_site(nest, division, form.bits, &sign);
  const Expr *x = division->dividend;
  if (form.kind == FORM_DOUBLE) return divide_double(&site, division, sign);
  if (form.kind == FORM_REMAINDER) return unsigned_remainder(&site, each(&site, x));
  const Expr *q = quotient_in_word(&site, x, form.kind);
  if (operator_is_quotient(division->op))
    return form.kind == FORM_SIGNED ? each_as(&site, signed_word(&site), apply_sign(q, sign))
                                    : apply_sign(q, sign);
  const Expr *remainder = expr_sub(x, expr_mul(q, site.size));
  if (form.kind == FORM_SMALL && !division_truncates(division)) return remainder;
  return each_as(&site, form.kind == FORM_SIGNED ? signed_word(&site) : site.word, remainder);
}

/* Shoup: with w = factor mod D, high(x, floor(w * 2^n / D)) is the quotient of x * w or one less. */
const Expr *multiply_by_ratio(Nest *nest, const Division *division, const Expr *factor, int bits) {
  const Expr *unused;
  Site site = open_site(nest, division, bits, &unused);
  const Expr *x = each(&site, expr_divide(expr_speculate(expr_bare(division->dividend)), factor, &unused));
  const Expr *w = once(&site, expr_binary(OP_MOD, once(&site, factor), site.size));
  const Expr *ratio = once(&site, expr_binary(OP_DIV, expr_mul(w, unit(&site, 0)), site.size));
  const Expr *q = each(&site, high(&site, x, ratio));
  return reduced_once(&site, expr_sub(expr_mul(x, w), expr_mul(q, site.size)), site.size);
}
