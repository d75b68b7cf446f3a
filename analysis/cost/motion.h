/* How the values of an iteration change from one to the next, once its divisions are rewritten. */
#ifndef LOOPSPLIT_MOTION_H
#define LOOPSPLIT_MOTION_H

#include "analysis/cost/cycles.h"

typedef enum { MOTION_NONE, MOTION_BY_GROUP, MOTION_STEPS, MOTION_ANY } Motion;

typedef struct {
  Nest *nest;
  Stmt *loop;
  const Map *methods;
  List stores;
  Map motions; /* Of the symbols that the loop defines. */
} Iteration;

Iteration iteration_of(Nest *nest, Stmt *loop, const Map *methods);
static inline Method method_of(const Iteration *iteration, const Stmt *let) {
  return (Method)(size_t)map_get(iteration->methods, let);
}
Motion expr_motion(const Iteration *iteration, const Expr *e);
/* Of what it computes, or MOTION_ANY if it must run in every iteration. */
Motion stmt_motion(const Iteration *iteration, const Stmt *stmt);

/* recurrences.c */
typedef struct {
  double latency; /* Of the longest chain from one iteration into the next. */
  bool divides;   /* That chain has a division. */
  bool blocks_simd;
} Recurrences;

Recurrences find_recurrences(const Iteration *iteration);
double division_latency(const Iteration *iteration, const Stmt *let);

#endif
