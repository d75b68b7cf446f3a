/* Finds the index arithmetic of a loop that is linear over a run of iterations: up to the next carry of any
   digit, quotients stand still and remainders step. Such a slice may hold branches and whole loops. */
#ifndef LOOPSPLIT_SLICE_H
#define LOOPSPLIT_SLICE_H

#include "analysis/evolution/evolution.h"
#include "transforms/edit/guards.h"

typedef struct {
  Evolution evolution;
  List trees;     /* The statements of the body that belong to the slice, in order. */
  List parts;     /* Those, and all in them. */
  List divisions; /* The lets that end runs. */
  Stmt *scratch;  /* A store of digits into the only array that the slice writes, or null. */
  Course stored;  /* Of what it stores there. */
  List updates;   /* The stores into that array that may follow a load from it. */
  bool has_rows;  /* It is linear across equal runs too, in which quotients move. */
} Slice;

/* It has no trees if there is none. The divisions of `excluded` stay out. */
Slice find_slice(Nest *nest, Stmt *loop, const List *excluded, bool has_rows);
static inline Slope slope_in(const Slice *slice, const Expr *e) {
  return course_of(&slice->evolution, e).slope;
}
/* True if the division is taken to pass a moving dividend on when its divisor is 1, as a last stride is. */
bool passes_ones(const Slice *slice, const Stmt *let);
bool touches_scratch(const Slice *slice, const Stmt *stmt);
/* The regions that count. Of a version, that is the one that is right without a guard. */
bool region_is_live(const Region *region);

/* runs.c */
/* Fills the slice, and leaves the guards that it needs. The divisions of `excluded` are left to another
 * strategy. */
bool can_walk(Guards *guards, Stmt *loop, const List *excluded, Slice *slice);
void split_into_runs(Nest *nest, const Slice *slice);

#endif
