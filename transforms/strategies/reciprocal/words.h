/* Arithmetic in words of n bits. What is computed `once` goes before the loop, and `each` before `at`. */
#ifndef LOOPSPLIT_WORDS_H
#define LOOPSPLIT_WORDS_H

#include "transforms/strategies/reciprocal/reciprocal.h"

typedef struct {
  Nest *nest;
  Stmt *loop, *at;
  Type word;
  const Expr *size; /* The divisor's magnitude. */
  bool is_full;     /* Its top bit is known to be set. */
} Words;

static inline const Expr *number(const Words *words, long value) {
  return expr_long(&words->nest->pool, value);
}
static inline const Expr *unit(const Words *words, int less) {
  return expr_pow2(&words->nest->pool, words->word.bits - less);
}
static inline const Expr *power(const Words *words, const Expr *shift) {
  return expr_unary(OP_POW2, words->word, shift);
}
static inline Type signed_word(const Words *words) { return type_of(TYPE_SIGNED, words->word.bits); }

static inline const Expr *once_as(const Words *words, Type type, const Expr *e) {
  return keep_before(words->nest, words->loop, "part", type, expr_unary(OP_WRAP, type, e));
}
static inline const Expr *each_as(const Words *words, Type type, const Expr *e) {
  return keep_before(words->nest, words->at, "part", type, expr_unary(OP_WRAP, type, e));
}
static inline const Expr *once(const Words *words, const Expr *e) { return once_as(words, words->word, e); }
static inline const Expr *each(const Words *words, const Expr *e) { return each_as(words, words->word, e); }

static inline const Expr *high(const Words *words, const Expr *a, const Expr *b) {
  return expr_binary(OP_FLOORDIV, expr_mul(a, b), unit(words, 0));
}

static inline const Expr *shifted(const Words *words, const Expr *e, const Expr *shift) {
  return expr_binary(OP_FLOORDIV, e, power(words, shift));
}

/* 0 or -1. */
static inline const Expr *sign_of(Facts facts, const Expr *e, int bits) {
  if (prove_nonnegative(facts, e)) return expr_long(e->pool, 0);
  return expr_binary(OP_FLOORDIV, expr_unary(OP_WRAP, type_of(TYPE_SIGNED, bits), e),
                     expr_pow2(e->pool, bits - 1));
}

static inline const Expr *apply_sign(const Expr *e, const Expr *sign) {
  return expr_sub(expr_binary(OP_XOR, e, sign), sign);
}

/* For a word below 2 * d. Where d does not go, the difference wraps to more. Vectors gain by that minimum,
   where a scalar waits a cycle less for a choice. */
static inline const Expr *reduced_once(const Words *words, const Expr *e, const Expr *d) {
  e = each(words, e);
  const Expr *less = each(words, expr_sub(e, d));
  return each(words, words->word.bits > 32 ? expr_select(expr_binary(OP_LE, d, e), less, e)
                                           : expr_binary(OP_MIN, e, less));
}

/* multipliers.c: for a divisor that is not zero. Gives its sign too. */
Words open_words(Nest *nest, const Division *division, int bits, const Expr **sign);
/* Of a word. */
const Expr *unsigned_remainder(const Words *words, const Expr *x);

#endif
