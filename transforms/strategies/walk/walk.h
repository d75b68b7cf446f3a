/* The parts of the walk. */
#ifndef LOOPSPLIT_WALK_H
#define LOOPSPLIT_WALK_H

#include "transforms/edit/edit.h"

/* slice.c: finds the index arithmetic of a loop that is linear over a run of iterations: up to the next carry
   of any digit, quotients stand still and remainders step. Such a slice may hold branches and whole loops. */
typedef struct {
  Evolution evolution;
  Nest *nest;
  Stmt *loop;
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
/* Fills the slice, and leaves the guards that it needs. The divisions of `excluded` stay out. */
bool can_walk(Guards *guards, Stmt *loop, const List *excluded, Slice *slice);
void split_into_runs(Nest *nest, const Slice *slice);

/* slopes.c: copies a slice so that it also finds how each value moves, and for how long: along a run, and
   across the rows that follow it, which are runs of the same length. */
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
