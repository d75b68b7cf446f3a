/* The parts of the reciprocal. */
#ifndef LOOPSPLIT_RECIPROCAL_H
#define LOOPSPLIT_RECIPROCAL_H

#include "analysis/loops/loops.h"

/* forms.c: the narrowest word and the shortest form that the operands of a division allow. */
/* By the dividend, for a word of n bits. */
typedef enum {
  FORM_NONE,
  FORM_TINY,      /* Below 2^(n / 2). */
  FORM_SMALL,     /* Below 2^(n - 1). A floor division flips a negative one into that range. */
  FORM_UNSIGNED,  /* Below 2^n. */
  FORM_REMAINDER, /* The same, where no quotient is wanted. */
  FORM_SIGNED,
  FORM_DOUBLE /* Two words. */
} FormKind;

typedef struct {
  FormKind kind;
  int bits;
} Form;

Form reciprocal_form(Nest *nest, const Stmt *let);
/* Without those that make a remainder of the quotient. */
int form_operations(Form form);

/* A condition on invariants under which a shorter form will do. */
typedef struct {
  const Expr *condition; /* Null if there is none. */
  Type type;             /* That of the dividend then, unless there is a factor. */
  const Expr *factor;    /* The invariant one in the remainder of a product of two words. */
} Shortcut;

Shortcut find_shortcut(Nest *nest, const Stmt *let);

/* multipliers.c: the arithmetic. Set-up goes before the division's loop, and the rest before its let. */
/* The value of the division, for a divisor that is neither 0 nor -1. */
const Expr *multiply_instead(Nest *nest, const Division *division, Form form);
/* The same for the remainder of a product with the invariant `factor`, by 1 to 2^(bits - 1). */
const Expr *multiply_by_ratio(Nest *nest, const Division *division, const Expr *factor, int bits);

#endif
