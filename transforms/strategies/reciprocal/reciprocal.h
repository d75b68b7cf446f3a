/* The parts of the reciprocal. */
#ifndef LOOPSPLIT_RECIPROCAL_H
#define LOOPSPLIT_RECIPROCAL_H

#include "transforms/edit/edit.h"

/* forms.c: the narrowest word and the shortest form that the operands of a division allow. */
/* By the dividend, for a word of n bits. */
typedef enum {
  FORM_NONE,
  FORM_TINY,           /* Below 2^(n / 2). A floor division flips a negative one into that range. */
  FORM_TINY_REMAINDER, /* The same, where no quotient is wanted. */
  FORM_TINY_SIGNED,    /* Half a word with a sign, and so is the divisor. */
  FORM_SMALL,          /* Below 2^(n - 1), or flipped. */
  FORM_UNSIGNED,       /* Below 2^n. */
  FORM_REMAINDER,
  FORM_SIGNED,
  FORM_DOUBLE, /* Two words. */
  FORM_DOUBLE_REMAINDER
} FormKind;

typedef struct {
  FormKind kind;
  int bits;
} Form;

/* Lanes are best as narrow as can be. A scalar gains by a whole word, of which the dividend fills half. */
Form reciprocal_form(Nest *nest, const Stmt *let, bool in_lanes);
/* For a divisor that has only `floor((2^n - 1) / d)` beside it. */
Form learned_form(const Nest *nest, const Division *division);
Method form_method(const Nest *nest, const Division *division, Form form);

/* A condition on invariants under which a shorter form will do. */
typedef struct {
  const Expr *condition; /* Null if there is none. */
  Type type;             /* That of the dividend then, unless there is a factor. */
  const Expr *factor;    /* The invariant one in the remainder of a product of two words. */
  bool fills_word;       /* The divisor's top bit is set, so a long division needs no shifts. */
} Shortcut;

Shortcut find_shortcut(Nest *nest, const Stmt *let);

/* multipliers.c: the arithmetic. Set-up goes before the division's loop, and the rest before its let. */
/* Replaces the divisions, none of whose divisors may be 0 or -1. */
void multiply_all(Nest *nest, const List *divisions, bool in_lanes);
/* The results, before `at`, for the positive divisor `d` and its learned multiplier. */
Parts multiply_by_learned(Nest *nest, Stmt *at, const Division *division, Form form, const Expr *d,
                          const Expr *multiplier);

/* terms.c: remainders by 1 to 2^(bits - 1), in words of so many bits. */
/* Null unless the dividend is a short sum of products of such words. */
const Expr *reduce_by_terms(Nest *nest, const Division *division, int bits);
/* For the product of a word with the invariant `factor`. */
const Expr *multiply_by_ratio(Nest *nest, const Division *division, const Expr *factor, int bits);

#endif
