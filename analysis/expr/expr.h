/* Index expressions: polynomials over atoms, with values in the integers.

   Numbers, atoms and expressions are uniqued, so equal ones are the same pointer. */
#ifndef LOOPSPLIT_EXPR_H
#define LOOPSPLIT_EXPR_H

#include "analysis/base/arena.h"

#include <gmp.h>
#include <setjmp.h>

enum { MAX_DEGREE = 8, MAX_TERMS = 128, MAX_WEIGHT = 4000, MAX_NUMBER_BITS = 2048, MAX_TYPE_BITS = 1024 };

enum { SMALL_NUMBER = 16 };

typedef enum { TYPE_SIGNED, TYPE_UNSIGNED, TYPE_POINTER, TYPE_DATA } TypeKind;

/* Data is any value that passes only move around. Its tag tells apart kinds of one size. */
typedef struct {
  TypeKind kind;
  int bits, tag;
} Type;

typedef mpz_srcptr Number;
typedef struct {
  Number low, high;
} Range;

typedef struct Expr Expr;
typedef struct Stmt Stmt;

/* A value, a variable or a block's label. */
typedef struct Symbol {
  const char *name;
  Type type;
  Stmt *definition;
  const Expr *expr;
  int rank;       /* Grows along a path of definitions. Facts keep it up to date. */
  bool in_proofs; /* A remembered verdict may rest on its let's value. */
} Symbol;

typedef enum {
  OP_SYMBOL,
  OP_DIV, /* Truncating. */
  OP_MOD,
  OP_FLOORDIV,
  OP_FLOORMOD,
  OP_MIN,
  OP_MAX,
  OP_SELECT,
  OP_LT, /* Comparisons give 0 or 1. */
  OP_LE,
  OP_EQ,
  OP_NE,
  OP_AND, /* On two's complement. */
  OP_OR,
  OP_XOR,
  OP_BITLENGTH, /* Of the magnitude. */
  OP_ADDRESS,   /* A pointer as a plain number, which cannot stand in for another pointer. */
  OP_POW2,      /* 2 to the power of (argument floormod type.bits). */
  OP_WRAP,      /* Reduces its argument into the type's range. */
  OP_EXACT      /* Promises that its argument lies in that range. Never part of a sum or product. */
} Operator;

typedef struct Atom {
  Operator op;
  Type type;
  Symbol *symbol;
  const Expr *args[3];
  const Expr *alone; /* The atom as an expression. */
  Range range;
} Atom;

typedef struct {
  Number coefficient;
  int degree;
  const Atom *factors[MAX_DEGREE];
} Term;

/* Of an expression. A `break` does not leave the second. */
#define EACH_TERM(term, e) for (const Term *term = (e)->terms; term < (e)->terms + (e)->count; term++)
#define EACH_FACTOR(atom, e)                                                                                 \
  EACH_TERM (atom##_in, e)                                                                                   \
    for (const Atom *const *atom##_at = atom##_in->factors, *atom;                                           \
         atom##_at < atom##_in->factors + atom##_in->degree && (atom = *atom##_at); atom##_at++)

typedef enum { SUM, DIFFERENCE, PRODUCT, QUOTIENT, ARITHMETICS } Arithmetic;

typedef struct {
  const Expr *a, *b, *result, *rest;
} Recent;

typedef struct Pool {
  Arena arena;
  Map numbers, atoms, exprs;
  Map nonnegative_facts, tested_facts, nonzero_facts,
      apart_facts;     /* Each list of facts, by its newest and the rest. */
  Map verdicts, folds; /* What the prover and the folder made of an expression, under a list of facts. */
  Recent *recent[ARITHMETICS]; /* The prover repeats its arithmetic often, and soon. */
  const Expr *small[2 * SMALL_NUMBER + 1];
  mpz_t scratch;
  size_t byte_limit;
  jmp_buf *too_big; /* Where to go when a limit is passed. */
} Pool;

struct Expr {
  Pool *pool;
  int count, weight;
  const Term *terms; /* Highest degree first. */
  List symbols;
  Range range;
};

/* number.c */
void pool_init(Pool *pool);
void pool_release(Pool *pool);
__attribute__((noreturn)) void pool_give_up(Pool *pool);
Number number_of(Pool *pool, mpz_srcptr value);
Number number_long(Pool *pool, long value);
Number number_pow2(Pool *pool, int exponent);
Number number_apply(Pool *pool, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Number a, Number b);
/* The exponent of a power of two, or -1. */
int number_log2(Number value);
static inline Type type_of(TypeKind kind, int bits) {
  Type type = {kind, bits, 0};
  return type;
}
bool type_equal(Type a, Type b);
void type_wrap(mpz_ptr result, mpz_srcptr value, Type type);

/* range.c: what types alone say of a value. */
Range type_range(Pool *pool, Type type);
Range atom_range(Pool *pool, const Atom *atom);
Range expr_range(const Expr *e);
bool expr_fits(const Expr *e, Type type);
bool expr_is_boolean(const Expr *e);
/* The narrowest type of 8, 16, 32... bits that holds both. */
Type common_type(const Expr *a, const Expr *b);
/* The machine type that the operation must be done in. It has no bits if any width will do. */
Type operation_type(const Atom *atom);

/* polynomial.c */
const Expr *expr_number(Pool *pool, Number value);
const Expr *expr_long(Pool *pool, long value);
const Expr *expr_pow2(Pool *pool, int exponent);
const Expr *expr_from_terms(Pool *pool, const Term *terms, int count);
const Expr *expr_add(const Expr *a, const Expr *b);
const Expr *expr_sub(const Expr *a, const Expr *b);
const Expr *expr_mul(const Expr *a, const Expr *b);
const Expr *expr_plus(const Expr *e, long addend);
const Expr *expr_times(const Expr *e, long factor);
/* Returns the quotient; `*rest` gets the terms that the divisor does not divide. */
const Expr *expr_divide(const Expr *e, const Expr *divisor, const Expr **rest);
/* Null unless nothing is left. */
const Expr *expr_exact_quotient(const Expr *e, const Expr *divisor);
/* The greatest common divisor of its coefficients. */
const Expr *common_factor(const Expr *e);
/* Returns the constant, the only atom, or null. */
Number expr_as_number(const Expr *e);
const Atom *expr_as_atom(const Expr *e);
const Atom *expr_as_op(const Expr *e, Operator op);
bool expr_as_long(const Expr *e, long *value);
bool expr_is(const Expr *e, long value);
static inline int expr_degree(const Expr *e) { return e->count ? e->terms->degree : 0; }
const Expr *expr_constant_term(const Expr *e);
bool expr_mentions(const Expr *e, const Symbol *symbol);
/* `slope * symbol + offset`, where neither mentions the symbol. Both are null if there is no such form. */
typedef struct {
  const Expr *slope, *offset;
} Affine;
Affine linear_in(const Expr *e, const Symbol *symbol);
/* The right side less the left, and less 1 if `<`. An ordering holds where this is not negative. */
static inline const Expr *comparison_gap(const Atom *test) {
  return expr_plus(expr_sub(test->args[1], test->args[0]), test->op == OP_LT ? -1 : 0);
}
/* Drops an outer `exact`. */
const Expr *expr_bare(const Expr *e);

/* atom.c */
int operator_arity(Operator op);
bool operator_divides(Operator op);
bool operator_is_quotient(Operator op);
bool operator_floors(Operator op);
bool operator_compares(Operator op);
/* Returns false where the operation traps. */
bool operator_evaluate(mpz_ptr result, Operator op, Type type, const mpz_srcptr *args);
Symbol *symbol_new(Pool *pool, const char *name, Type type);
const Expr *expr_apply(Operator op, Type type, const Expr *const *args);
const Expr *expr_binary(Operator op, const Expr *a, const Expr *b);
const Expr *expr_unary(Operator op, Type type, const Expr *e);
const Expr *expr_select(const Expr *condition, const Expr *yes, const Expr *no);
const Expr *expr_not(const Expr *condition);
const Expr *expr_and(const Expr *a, const Expr *b);
const Expr *at_least(const Expr *e, long least);
int atom_rank(const Atom *atom);
int expr_rank(const Expr *e);
/* The factor of `e` that is defined last, or null. */
const Atom *latest_atom(const Expr *e);
/* True for a divisor that the machine handles with a shift or a mask. */
bool expr_is_power_of_two(const Expr *e);

/* rewrite.c */
/* Gives an atom's replacement. `args` are its arguments, already rewritten. */
typedef const Expr *AtomRewriter(void *context, const Atom *atom, const Expr *const *args);
const Expr *expr_rewrite(const Expr *e, AtomRewriter *rewriter, void *context);
const Expr *atom_rebuild(const Atom *atom, const Expr *const *args);
/* `values` maps symbols to expressions. */
const Expr *expr_substitute(const Expr *e, const Map *values);
Map substitution(const Symbol *symbol, const Expr *value);
const Expr *expr_replace(const Expr *e, const Atom *atom, const Expr *value);
/* Turns promises into wraps, for a place where they may not hold. */
const Expr *expr_speculate(const Expr *e);
/* The same value, without them. */
const Expr *expr_unpromised(const Expr *e);
/* What it would be if no sum or product wrapped. That is for guesses only. */
const Expr *expr_without_casts(const Expr *e);
/* Adds every atom of `e` to the list, inner ones first. */
void expr_collect_atoms(const Expr *e, List *atoms);
List expr_atoms(const Expr *e);

#endif
