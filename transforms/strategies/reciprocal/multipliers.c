/* Each form is exact for every operand in its range. A word has n bits, and high(a, b) is a * b >> n. The
   divisor's magnitude D is capped just past the largest dividend, which changes no quotient. */
#include "transforms/strategies/reciprocal/words.h"

static const Expr *capped(const Words *words, const Expr *most) {
  const Expr *size = expr_binary(OP_MIN, words->size, most);
  return once_as(words, common_type(size, size), size);
}

/* ceil(log2 d) */
static const Expr *bits_below(const Words *words, const Expr *d) {
  return once(words, expr_unary(OP_BITLENGTH, words->word, once(words, expr_plus(d, -1))));
}

static const Expr *whole_multiples(const Words *words) {
  return once(words, expr_binary(OP_DIV, expr_plus(unit(words, 0), -1), words->size));
}

/* floor((2^(n + s) - 1) / D) is short of the true ratio by at most 1, which x + 1 makes up for while
   (x + 1) * D <= 2^(n + s). For half a word, s is 0. */
static const Expr *tiny_quotient(const Words *words, const Expr *x, const Expr *multiples) {
  return each(words, high(words, each(words, expr_plus(x, 1)), multiples));
}

static const Expr *small_quotient(const Words *words, const Expr *x) {
  const Expr *d = capped(words, unit(words, 1));
  const Expr *shift = once(words, expr_plus(expr_unary(OP_BITLENGTH, words->word, d), -1));
  const Expr *scale = expr_plus(expr_mul(power(words, shift), unit(words, 0)), -1);
  return each(words,
              shifted(words, tiny_quotient(words, x, once(words, expr_binary(OP_DIV, scale, d))), shift));
}

/* Lemire: the lower word of x * ceil(2^n / D) is the fraction of x / D, to within 1 / D. */
static const Expr *tiny_remainder(const Words *words, const Expr *x) {
  const Expr *d = once(words, capped(words, unit(words, words->word.bits / 2)));
  const Expr *ratio = once(words, expr_plus(expr_binary(OP_DIV, expr_plus(unit(words, 0), -1), d), 1));
  return each(words, high(words, each(words, expr_mul(each(words, x), ratio)), d));
}

/* The multiplier has the divisor's sign, and is too large by less than any operand of half a word shows. The
   product floors, so a negative one gets 1 back. */
static const Expr *tiny_signed_quotient(const Words *words, const Expr *x, const Expr *sign) {
  Type word = signed_word(words);
  const Expr *size = once(words, expr_plus(expr_binary(OP_DIV, unit(words, 2), words->size), 1));
  const Expr *multiplier = once_as(words, word, apply_sign(size, sign));
  const Expr *floor = each_as(words, word, high(words, each_as(words, word, expr_times(x, 4)), multiplier));
  return each_as(words, word, expr_sub(floor, sign_of((Facts){0}, floor, word.bits)));
}

/* Granlund and Montgomery: with l = ceil(log2 D), 2^(n + l) / D rounds up to 2^n + m. The quotient is
   (x + high(x, m)) >> l, summed in two steps so that it fits a word. */
static const Expr *unsigned_quotient(const Words *words, const Expr *x) {
  const Expr *d = capped(words, unit(words, 0));
  const Expr *log = bits_below(words, d);
  const Expr *first = once(words, expr_binary(OP_MIN, log, number(words, 1)));
  const Expr *second = once(words, expr_sub(log, first));
  const Expr *excess = once(words, expr_sub(expr_mul(power(words, first), power(words, second)), d));
  const Expr *multiplier =
      once(words, expr_plus(expr_binary(OP_DIV, expr_mul(excess, unit(words, 0)), d), 1));
  const Expr *part = each(words, high(words, x, multiplier));
  const Expr *half = shifted(words, each(words, expr_sub(x, part)), first);
  return each(words, shifted(words, each(words, expr_add(half, part)), second));
}

/* The same method with one bit less, so that m is negative. The shift floors, so a negative x gets 1 back. */
static const Expr *signed_quotient(const Words *words, const Expr *x) {
  Type word = signed_word(words);
  const Expr *d = capped(words, expr_plus(unit(words, 1), 1));
  const Expr *shift = once(words, expr_plus(expr_binary(OP_MAX, bits_below(words, d), number(words, 1)), -1));
  const Expr *scale = expr_mul(power(words, shift), unit(words, 0));
  const Expr *multiplier = once_as(words, word, expr_plus(expr_binary(OP_DIV, scale, d), 1));
  const Expr *sum = each_as(words, word, expr_add(x, each_as(words, word, high(words, x, multiplier))));
  return each_as(words, word, expr_sub(shifted(words, sum, shift), sign_of((Facts){0}, x, word.bits)));
}

/* Barrett: high(x, floor((2^n - 1) / D)) is the quotient or one less. */
static Parts estimate_and_mend(const Words *words, const Expr *x, const Expr *d, const Expr *multiples) {
  const Expr *q = each(words, high(words, x, multiples));
  const Expr *r = each(words, expr_sub(x, expr_mul(q, d)));
  return (Parts){each(words, expr_add(q, expr_binary(OP_LE, d, r))), reduced_once(words, r, d)};
}

const Expr *unsigned_remainder(const Words *words, const Expr *x) {
  return estimate_and_mend(words, x, once(words, capped(words, unit(words, 0))), whole_multiples(words))
      .remainder;
}

static const Expr *content(const Words *words, Symbol *variable) {
  return insert_before(words->at, make_get(words->nest, variable))->result->expr;
}

/* Moeller and Granlund's division of two words by one, for an upper word below D. All is first shifted so
   that the divisor's top bit is set. The estimate is often one too large, and seldom one too small. */
static Parts long_division(const Words *words, const Expr *upper, const Expr *lower) {
  const Expr *last = number(words, words->word.bits - 1);
  const Expr *rest =
      words->is_full ? last : once(words, expr_plus(expr_unary(OP_BITLENGTH, words->word, words->size), -1));
  const Expr *shift = once(words, expr_sub(last, rest));
  const Expr *d = once(
      words, expr_binary(OP_MAX, once(words, expr_mul(words->size, power(words, shift))), unit(words, 1)));
  const Expr *inverse =
      once(words, expr_binary(OP_DIV, expr_plus(expr_mul(unit(words, 0), unit(words, 0)), -1), d));
  const Expr *carried = shifted(words, each(words, expr_binary(OP_FLOORDIV, lower, number(words, 2))), rest);
  upper = each(words, expr_add(expr_mul(upper, power(words, shift)), carried));
  lower = each(words, expr_mul(lower, power(words, shift)));
  const Expr *fraction = each(words, expr_add(expr_mul(inverse, upper), lower));
  const Expr *carry = expr_binary(OP_LT, fraction, lower);
  const Expr *q = each(words, expr_add(expr_add(high(words, inverse, upper), upper), expr_plus(carry, 1)));
  const Expr *r = each(words, expr_sub(lower, expr_mul(q, d)));
  const Expr *is_over = expr_binary(OP_LT, fraction, r);
  q = each(words, expr_sub(q, is_over));
  r = each(words, expr_select(is_over, each(words, expr_add(r, d)), r));
  Symbol *quotient = insert_var(words->nest, words->at, "quotient", words->word, q);
  Symbol *remainder = insert_var(words->nest, words->at, "remainder", words->word, r);
  Stmt *is_short = insert_before(words->at, make_if(words->nest, expr_binary(OP_LE, d, r)));
  as_if(is_short)->chance = 1;
  append_set(words->nest, is_short->regions, quotient, expr_unary(OP_WRAP, words->word, expr_plus(q, 1)));
  append_set(words->nest, is_short->regions, remainder, expr_unary(OP_WRAP, words->word, expr_sub(r, d)));
  return (Parts){content(words, quotient), each(words, shifted(words, content(words, remainder), shift))};
}

/* The same in the arm, before a statement that is to set the variable. */
static Words words_in(const Words *words, Region *arm, Symbol *variable) {
  Words inner = *words;
  inner.at = region_append(arm, make_set(words->nest, variable, number(words, 0)));
  return inner;
}

/* A product of two residues has an upper word below D, so the first step is behind a test. */
static Parts double_division(const Words *words, const Expr *upper, const Expr *lower) {
  Symbol *top = insert_var(words->nest, words->at, "top", words->word, number(words, 0));
  Stmt *test = insert_before(words->at, make_if(words->nest, expr_binary(OP_LE, words->size, upper)));
  as_if(test)->chance = 10;
  Words arm = words_in(words, test->regions, top);
  stmt_set_operand(arm.at, 0, words->is_full ? number(words, 1) : unsigned_quotient(&arm, upper));
  const Expr *q = content(words, top);
  Parts parts = long_division(words, each(words, expr_sub(upper, expr_mul(q, words->size))), lower);
  return (Parts){expr_add(expr_mul(q, unit(words, 0)), parts.quotient), parts.remainder};
}

/* Residues of half a word have a product of one, for which the divider beats the long division. A larger
   divisor skips the test, which would often be mispredicted. */
static const Expr *double_remainder(const Words *words, const Expr *upper, const Expr *lower) {
  Symbol *rest = insert_var(words->nest, words->at, "rest", words->word, number(words, 0));
  const Expr *limit = once(words, expr_binary(OP_LE, words->size, unit(words, words->word.bits / 2)));
  Stmt *test = insert_before(words->at, make_if(words->nest, expr_binary(OP_LT, upper, limit)));
  Words arms[] = {words_in(words, test->regions, rest), words_in(words, &test->regions[1], rest)};
  stmt_set_operand(arms[0].at, 0, unsigned_remainder(arms, lower));
  stmt_set_operand(arms[1].at, 0, double_division(&arms[1], upper, lower).remainder);
  return content(words, rest);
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

Words open_words(Nest *nest, const Division *division, int bits, const Expr **sign) {
  Words words = {nest, enclosing_loop(division->let), division->let, .word = type_of(TYPE_UNSIGNED, bits)};
  Type whole = type_of(TYPE_UNSIGNED, divisor_bits(nest, division));
  *sign = once_as(&words, type_of(TYPE_SIGNED, 16),
                  sign_of(facts_at(words.loop), divisor_of(division), whole.bits));
  /* The maximum changes nothing past the guard, and lets the set-up leave outer loops. */
  const Expr *size = expr_unary(OP_WRAP, whole, apply_sign(divisor_of(division), *sign));
  words.size = once_as(&words, whole, expr_binary(OP_MAX, size, number(&words, 1)));
  words.is_full = prove_le(facts_at(words.loop), unit(&words, 1), divisor_of(division));
  return words;
}

static Parts divide_double(const Words *words, const Division *division, const Expr *divisor_sign,
                           bool wants_quotient) {
  Type both = type_of(TYPE_UNSIGNED, 2 * words->word.bits);
  const Expr *x = division->dividend;
  const Expr *sign = each_as(words, signed_word(words), sign_of(facts_at(words->at), x, both.bits));
  const Expr *size = sign->count ? each_as(words, both, apply_sign(x, sign)) : x;
  const Expr *upper = each(words, expr_binary(OP_FLOORDIV, size, unit(words, 0)));
  const Expr *lower = each(words, size);
  if (!wants_quotient) return (Parts){NULL, apply_sign(double_remainder(words, upper, lower), sign)};
  Parts parts = double_division(words, upper, lower);
  return (Parts){apply_sign(each_as(words, both, parts.quotient), expr_binary(OP_XOR, sign, divisor_sign)),
                 apply_sign(parts.remainder, sign)};
}

/* By the divisor's magnitude. floor(x / D) is ~(~x / D) for a negative x. */
static const Expr *quotient_in_word(const Words *words, const Expr *x, FormKind kind) {
  if (kind == FORM_SIGNED) return signed_quotient(words, each_as(words, signed_word(words), x));
  if (kind == FORM_UNSIGNED) return unsigned_quotient(words, each(words, x));
  const Expr *sign = each_as(words, signed_word(words), sign_of(facts_at(words->at), x, words->word.bits));
  const Expr *size = each(words, expr_binary(OP_XOR, x, sign));
  const Expr *q =
      kind == FORM_TINY ? tiny_quotient(words, size, whole_multiples(words)) : small_quotient(words, size);
  return sign->count ? each_as(words, signed_word(words), expr_binary(OP_XOR, q, sign)) : q;
}

/* A form for remainders gives no quotient. */
static Parts multiply_instead(Nest *nest, const Division *division, Form form) {
  const Expr *sign;
  Words words = open_words(nest, division, form.bits, &sign);
  const Expr *x = division->dividend;
  Type signed_type = signed_word(&words);
  switch (form.kind) {
  case FORM_DOUBLE:
  case FORM_DOUBLE_REMAINDER: return divide_double(&words, division, sign, form.kind == FORM_DOUBLE);
  case FORM_REMAINDER: return (Parts){NULL, unsigned_remainder(&words, each(&words, x))};
  case FORM_TINY_REMAINDER: return (Parts){NULL, tiny_remainder(&words, x)};
  case FORM_TINY_SIGNED: {
    const Expr *q = tiny_signed_quotient(&words, x, sign);
    return (Parts){q, each_as(&words, signed_type, expr_sub(x, expr_mul(q, divisor_of(division))))};
  }
  default: break;
  }
  const Expr *q = quotient_in_word(&words, x, form.kind);
  const Expr *r = expr_sub(x, expr_mul(q, words.size));
  if (form.kind == FORM_SIGNED)
    return (Parts){each_as(&words, signed_type, apply_sign(q, sign)), each_as(&words, signed_type, r)};
  return (Parts){apply_sign(q, sign), division_truncates(division) ? each(&words, r) : r};
}

Parts multiply_by_learned(Nest *nest, Stmt *at, const Division *division, Form form, const Expr *d,
                          const Expr *multiplier) {
  Words words = {nest, NULL, at, type_of(TYPE_UNSIGNED, form.bits), .size = d};
  const Expr *x = division->dividend;
  const Expr *sign = each_as(&words, signed_word(&words), sign_of(facts_at(at), x, form.bits));
  const Expr *size =
      each(&words, division_truncates(division) ? apply_sign(x, sign) : expr_binary(OP_XOR, x, sign));
  const Expr *q = form.kind == FORM_TINY ? tiny_quotient(&words, size, multiplier) : NULL;
  Parts parts = q ? (Parts){q, each(&words, expr_sub(size, expr_mul(q, d)))}
                  : estimate_and_mend(&words, size, d, multiplier);
  if (division_truncates(division))
    return (Parts){apply_sign(parts.quotient, sign), apply_sign(parts.remainder, sign)};
  return (Parts){expr_binary(OP_XOR, parts.quotient, sign),
                 expr_add(expr_binary(OP_XOR, parts.remainder, sign), expr_binary(OP_AND, d, sign))};
}

void multiply_all(Nest *nest, const List *divisions, bool in_lanes) {
  Map values = map_new(nest_arena(nest));
  /* Each form is chosen first, while the lets still show what they compute. */
  EACH_ITEM (Division, division, *divisions) {
    if (map_get(&values, division)) continue;
    Parts parts = multiply_instead(nest, division, reciprocal_form(nest, division->let, in_lanes));
    EACH_OF (Division, twin, twins_among(nest, divisions, division))
      if (!map_get(&values, twin)) map_put(&values, twin, part_for(twin, parts));
  }
  EACH_ITEM (Division, division, *divisions) stmt_set_operand(division->let, 0, map_get(&values, division));
}
