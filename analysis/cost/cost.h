/* The cost model: every threshold that decides whether a rewrite pays. */
#ifndef LOOPSPLIT_COST_H
#define LOOPSPLIT_COST_H

#include "analysis/loops/divisions.h"

enum {
  LEAST_TRIPS_TO_SPLIT = 12, /* Below these, set-up costs more than it saves. */
  LEAST_TRIPS_TO_SPLIT_AGAIN = 24,
  LEAST_DIVISOR_TO_SPLIT_AGAIN = 16,
  LEAST_TRIPS_FIXED_POINT = 24,
  LEAST_TRIPS_RECIPROCAL = 8,
  LONGEST_UNROLLED_PERIOD = 8,
  LONGEST_PEEL = 8,
  LARGEST_SPLIT_STEP = 16,
  LARGEST_COPIED_OUTER_LOOP = 40,
  LARGEST_PEELED_LOOP = 150, /* A larger one is split without copies. */
  MOST_COUNTERS = 4,         /* More would spill; the other divisions share a reciprocal. */
  MOST_SPLIT_ACCESSES = 256, /* GCC takes many seconds over a split of more. */
  NARROWEST_BLOCK = 4,
  TYPICAL_RUN = 32,
  STATEMENTS_PER_DIVISION = 100,  /* For a division to matter without a pragma. */
  MAX_AUTOMATIC_STATEMENTS = 700, /* What strategies may add, whatever the growth factor. */
  MAX_SCHEDULED_STATEMENTS = 6000 /* What clauses may make of a nest. */
};

long stmt_size(const Stmt *stmt);
long nest_size(const Nest *nest);
/* True if a strategy may add that many statements. */
bool budget_allows(const Nest *nest, long extra);
bool loop_looks_vectorizable(const Stmt *loop);
/* How many iterations fill a vector of the loop's narrowest element. */
long loop_lanes(Nest *nest, Stmt *loop);
/* True if every access that moves covers its array without gaps. */
bool loop_is_dense(Nest *nest, Stmt *loop);
/* True if a run of this length is better unrolled, and vectorized across periods. */
bool period_is_short(Nest *nest, Stmt *run, long period);
/* True if all that splitting the loop on this division must compute can leave the loop around it. */
bool set_up_is_shared(const Stmt *loop, const Division *division);
bool loop_is_too_short_for_reciprocal(const Stmt *loop);
/* True if removing the division is likely to show in the loop's time. */
bool division_matters(Nest *nest, const Division *division, Stmt *loop);

#endif
