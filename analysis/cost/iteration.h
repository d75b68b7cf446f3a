/* An iteration as the cost model sees it, once its divisions are rewritten. */
#ifndef LOOPSPLIT_ITERATION_H
#define LOOPSPLIT_ITERATION_H

#include "analysis/cost/cycles.h"
#include "analysis/evolution/evolution.h"

typedef struct {
  Evolution evolution; /* In which only what can leave the iterations of a group is grouped. */
  const Map *methods;
  List stores;
  bool has_only_counters;
} Iteration;

Iteration iteration_of(Nest *nest, Stmt *loop, const Map *methods);
static inline Course course_in(const Iteration *iteration, const Expr *e) {
  return course_of(&iteration->evolution, e);
}
/* True if a split runs the statement once for each group. */
bool runs_by_group(const Iteration *iteration, Stmt *stmt);
/* The one that it is given, or else how GCC divides. */
Method division_method(const Iteration *iteration, const Stmt *let);

/* recurrences.c */
typedef struct {
  double latency; /* Of the longest chain from one iteration into the next. */
  bool divides;   /* That chain has a division. */
  bool blocks_simd;
} Recurrences;

Recurrences find_recurrences(const Iteration *iteration);

#endif
