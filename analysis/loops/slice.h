/* Finds the index arithmetic of a loop that is linear over a run of iterations: up to the next carry of any
   digit, quotients stand still and remainders step. Such a slice may hold branches and whole loops. */
#ifndef LOOPSPLIT_SLICE_H
#define LOOPSPLIT_SLICE_H

#include "analysis/ir/ir.h"

/* How a value moves within a run. One that wraps is linear only modulo the width of its type. */
typedef enum { DRIFT_NONE, DRIFT_LINEAR, DRIFT_WRAPS, DRIFT_WILD } Drift;

typedef struct {
  Nest *nest;
  Stmt *loop;
  Map drifts;     /* Of values and variables. */
  List trees;     /* The statements of the body that belong to the slice, in order. */
  List parts;     /* Those, and all in them. */
  List divisions; /* The lets that end runs. */
  Stmt *scratch;  /* A store of digits into the only array that the slice writes, or null. */
  Drift stored;   /* Of what it stores there. */
  List updates;   /* The stores into that array that may follow a load from it. */
  bool has_rows;  /* It is linear across equal runs too, in which quotients move. */
  bool unsettled;
} Slice;

/* It has no trees if there is none. The divisions of `excluded` stay out. */
Slice find_slice(Nest *nest, Stmt *loop, const List *excluded, bool has_rows);
Drift drift_of(const Slice *slice, const Expr *e);
/* True if the division is taken to pass a moving dividend on when its divisor is 1, as a last stride is. */
bool passes_ones(const Slice *slice, const Stmt *let);
bool touches_scratch(const Slice *slice, const Stmt *stmt);
/* The regions that count. Of a version, that is the one that is right without a guard. */
bool region_is_live(const Region *region);

#endif
