/* What is known at a point of a nest, and what follows from it. */
#ifndef LOOPSPLIT_FACTS_H
#define LOOPSPLIT_FACTS_H

#include "analysis/ir/ir.h"

/* One of the three is set. Lists are uniqued, which lets proofs be remembered. */
typedef struct Fact {
  const struct Fact *older;
  const Expr *nonnegative, *nonzero;
  const Stmt *apart;
  bool tested; /* An `if` says so. */
} Fact;

typedef struct {
  const Fact *list;
  int rank;
  bool testing; /* What is being added comes from an `if`. */
} Facts;

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

/* An endless loop's index stays below 2^62, and guards keep other quantities there. */
enum { SAFE_BITS = 62 };

/* facts.c */
Facts facts_with_nonnegative(Facts facts, const Expr *e);
Facts facts_with(Facts facts, const Expr *condition);
/* Both start from the facts before the statement. */
Facts facts_inside(Facts facts, const Region *region);
Facts facts_after(Facts facts, const Stmt *stmt);
/* The facts just before the statement. */
Facts facts_at(const Stmt *stmt);
/* The facts at the start of the loop's body. */
Facts facts_in_loop(const Stmt *loop);

/* prove.c: false means that no proof was found. */
bool prove_nonnegative(Facts facts, const Expr *e);
bool prove_briefly(Facts facts, const Expr *e); /* The same with less effort, for what is seldom true. */
bool prove_positive(Facts facts, const Expr *e);
bool prove_le(Facts facts, const Expr *a, const Expr *b);
bool prove_fits(Facts facts, const Expr *e, Type type);
Answer decide(Facts facts, const Expr *condition);

/* fold.c: an expression that equals `e` wherever the facts hold. */
const Expr *expr_fold(Facts facts, const Expr *e);

/* bounds.c */
typedef enum { LOWER = -1, UPPER = 1 } Side;
/* Bounds `e` by an expression that is safe to evaluate just before `outside`, or returns null. The
   bound holds wherever `facts` do. */
const Expr *expr_bound(Facts facts, const Expr *e, Side side, const Stmt *outside);
/* The same for an offset in memory, where a short that a pitch scales is a coordinate, and far from its ends.
 */
const Expr *expr_offset_bound(Facts facts, const Expr *e, Side side, const Stmt *outside);
/* The same, but it takes no value to span its whole type. */
const Expr *expr_tight_bound(Facts facts, const Expr *e, Side side, const Stmt *outside);
bool expr_is_visible(const Expr *e, const Stmt *at);
/* True if no division in `e` can trap. */
bool expr_is_total(Facts facts, const Expr *e);

/* widths.c: the machine widths that divisions and comparisons need. */
/* Adds the promises that the facts prove, where they allow a narrower type. */
const Expr *expr_narrowed(const Nest *nest, Facts facts, const Expr *e);
bool expr_fits_machine(const Nest *nest, const Expr *e);
/* True if it fits the machine, at least once it is narrowed. */
bool expr_is_computable(const Nest *nest, Facts facts, const Expr *e);

#endif
