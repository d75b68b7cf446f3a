/* The cost model: what an iteration takes, as it is or once its divisions are rewritten. Costs are cycles. */
#ifndef LOOPSPLIT_CYCLES_H
#define LOOPSPLIT_CYCLES_H

#include "analysis/loops/divisions.h"

/* Operations that start in a cycle. A counted GroupNorm of 13 takes 3.4 cycles on Zen 3. */
enum { ISSUE_WIDTH = 4 };

/* How a rewritten iteration gets the value of a division, or of another statement. */
typedef struct {
  const char *step;       /* The one of the plan that builds it, if any. */
  double operations;      /* In each iteration. */
  double twin_operations; /* For a second result of the same division. */
  double latency;
  double pace;         /* The iterations can follow each other no faster. */
  int bits;            /* That it computes in. Zero is the width of its result. */
  bool reads_dividend; /* It computes from the dividend. GCC then gives it vectors only if that is data. */
  bool has_vector_form;
  bool follows_groups; /* In each group the quotient stands still, and the remainder steps. */
  bool is_elsewhere;   /* It is worked out before the loop, where `operations` only fetch it. */
} Method;

#define METHOD_OF_GROUPS ((Method){.has_vector_form = true, .follows_groups = true})

typedef struct {
  double scalar;
  double simd;                     /* Zero if it would stay scalar. */
  double each_group;               /* What a split takes out of the iterations. */
  double long_inner;               /* What its inner loops take beside that, unless they are short. */
  bool groups_divide;              /* That includes a division. */
  bool waits;                      /* A recurrence through a division sets the pace. */
  long scalar_bytes, vector_bytes; /* Of the body's code. */
} Cycles;

/* `methods` maps the lets of divisions, and what a table replaces, to a Method. Null leaves all as they are.
 */
Cycles iteration_cycles(Nest *nest, Stmt *loop, const Map *methods);
double divider_latency(const Nest *nest, int bits);
bool divider_is_fast(const Nest *nest);
/* What it takes to evaluate the expression once. `seen` has the parts that are already computed. */
double expr_cycles(const Nest *nest, const Expr *e, Map *seen);
/* How often an iteration of the loop runs the statement. A null loop stands for the nest. */
double share_of_iterations(const Stmt *stmt, const Stmt *loop);

#endif
