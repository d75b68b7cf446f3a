/* Copies of a loop's iterations. What appends puts them at the end of `into`. */
#ifndef LOOPSPLIT_SPANS_H
#define LOOPSPLIT_SPANS_H

#include "analysis/evolution/evolution.h"

/* Puts the statement under `if (condition)`, and returns the `if`. */
Stmt *wrap_in_if(Nest *nest, Stmt *stmt, const Expr *condition);
/* Makes sure that what is put before the loop runs only if the loop does. */
void ensure_entered(Nest *nest, Stmt *loop);
/* Returns the value as a number, or as a symbol of at most that type which stays where it is put. */
const Expr *keep_before(Nest *nest, Stmt *anchor, const char *stem, Type type, const Expr *value);
void append_iteration(Nest *nest, const Stmt *loop, Region *into, const Expr *index);
/* An empty loop that stands for part of `loop`. */
Stmt *append_loop_like(Nest *nest, const Stmt *loop, Region *into, const Expr *low, const Expr *high,
                       Role role);
Stmt *append_span(Nest *nest, const Stmt *loop, Region *into, const Expr *start, const Expr *count,
                  Role role);

typedef struct {
  Stmt *loop;
  const Expr *first, *rest; /* The source's index at the start of each tile, and past the last one. */
} Tiles;

/* Puts an empty loop over the full tiles after the loop, in a region that has room for the rest. */
Tiles strip_mine(Nest *nest, Stmt *loop, long size);
void fill_tiles(Nest *nest, const Stmt *loop, Tiles tiles, long size);
/* Needs at least `size` iterations, and that repeating them is harmless. */
void append_overlapped_tiles(Nest *nest, const Stmt *loop, Region *into, long size);
/* Replaces a loop whose index stays in [low, high) with a guarded copy for each value. */
void unroll_fully(Nest *nest, Stmt *loop, long low, long high);

/* A second try is seldom run, so it gets few versions. */
static inline Role role_of_runs(const Stmt *loop) { return planned(loop, "plain") ? ROLE_EDGE : ROLE_RUN; }
/* Makes a source's loop that has lost its division a part, with no plan. */
void become_run(Nest *nest, Stmt *loop);
/* Leaves the loop a minor part, and no clause but `require`. */
void demote(Stmt *loop, Role role);
/* For a version whose groups are shorter than a vector. */
void keep_edges_scalar(Region *region, int site);
/* Call before unrolling an inner loop. If that is the run of `groups`, these take its place. */
void absorb_run(Stmt *groups, const Stmt *run);
/* Gives the iterations before the turn to a copy, which it returns, and leaves the loop those past it. The
   one between, if any, stands alone. */
Stmt *cut_at_turn(Nest *nest, Stmt *loop, Turn turn);

#endif
