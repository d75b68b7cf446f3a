/* Copies a slice so that it also finds how each value moves, and for how long: along a run, and across the
   rows that follow it, which are runs of the same length. */
#ifndef LOOPSPLIT_SLOPES_H
#define LOOPSPLIT_SLOPES_H

#include "transforms/strategies/walk/slice.h"

typedef enum { ALONG, ACROSS, DIRECTIONS } Direction;

/* How a value changes in one step, modulo 2^64. */
typedef struct {
  const Expr *in[DIRECTIONS];
} Rates;

typedef struct {
  Nest *nest;
  const Slice *slice;
  const Expr *row;            /* A guess at the length. The rows hold only if it is right. */
  Map values, slopes;         /* For each symbol, its copy and its Rates. A variable's is in variables. */
  Map divided;                /* The region where each division has set its limits. */
  Symbol *steps[DIRECTIONS];  /* The length and the rows, which each carry lowers. */
  Symbol *span;               /* A limit on their product. */
  Symbol *cell[DIRECTIONS];   /* The offset of the one element of the scratch array that moves, */
  Symbol *change[DIRECTIONS]; /* and its slope, or zero. */
  Symbol *filled_from, *filled_to; /* Offsets between which this iteration has filled that array. */
} Slopes;

/* `first` is the run's first index, and `most` its greatest length. A `row` of zero asks for no rows. */
Slopes append_slice(const Slice *slice, Region *into, const Expr *first, const Expr *most, const Expr *row);
/* Moves the scratch array on by `count` - 1 steps, as the last of them would have left it. */
void append_last_digit(const Slopes *slopes, Region *into, Direction way, const Expr *count);

#endif
