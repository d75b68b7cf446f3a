/* Writes expressions of the IR as C. Its integers never overflow, and `u32(e)` wraps one into a type. */
#ifndef LOOPSPLIT_EXPRESSIONS_H
#define LOOPSPLIT_EXPRESSIONS_H

#include "transforms/shown.h"

typedef struct Speller {
  Arena *arena;
  Code (*symbol)(struct Speller *speller, const Symbol *symbol);
  /* For a pointer plus an offset. */
  Code (*pointer)(struct Speller *speller, const Expr *address);
  Map names;       /* Of some atoms. */
  bool is_obscure; /* It has written what would mean little in a message. */
} Speller;

/* The same value, without the atoms that are only there for the passes. */
const Expr *expr_plain(const Expr *e);
/* These take plain expressions. */
Code spell(Speller *speller, const Expr *e);
Code spell_test(Speller *speller, const Expr *test);

/* `value >= number` for OP_LE, and else as OP_EQ or OP_NE says. Casts are left out. */
typedef struct {
  Operator op;
  const Expr *value; /* Null if the test has no such form. */
  long number;
} Comparison;

Comparison comparison_in(const Expr *test);
/* Null unless no cast had to be left out. */
Comparison exact_comparison_in(const Expr *test);
bool comparison_implies(Comparison known, Comparison test);
Code spell_comparison(Speller *speller, Comparison test);
/* Null unless the test is an OP_AND or OP_OR of two others. */
const Atom *as_connective(const Expr *test, Operator op);

#endif
