/* The parts of the split. A test that passes leaves the guards that it needs. */
#ifndef LOOPSPLIT_SPLIT_H
#define LOOPSPLIT_SPLIT_H

#include "transforms/plan/strategy.h"

enum { LONGEST_UNROLLED_PERIOD = 12 };

/* choice.c */
bool can_split(Guards *guards, Stmt *loop, const Division *by);
/* True if the division floors, so that its quotient changes and its remainder repeats at regular steps. */
bool can_be_digit(Guards *guards, Stmt *loop, const Division *division);
/* The best of the divisions to split the loop on, or null. */
const Division *pick_split(Guards *guards, Stmt *loop, const List *divisions);
/* The one that its plan names, or null. It may still fail its guards. */
const Division *planned_split(Nest *nest, Stmt *loop);
/* True if a split on `by` removes the other division too. */
bool split_resolves(const Division *by, const Division *other);
/* How far the dividend moves in an iteration. */
long split_step(const Division *by);
/* True if all that the split must compute can leave the loop around. */
bool split_is_shared(const Stmt *loop, const Division *by);
/* True if partial groups get loops of their own, so that the others can be unrolled or get tiles. */
bool split_has_edges(const Stmt *loop, const Division *by);
const Expr *step_divides(const Division *by);
/* True if a divisor that the step does not divide gets uneven runs. */
bool split_may_be_uneven(const Stmt *loop, const Division *by);
/* True if every divisor does. */
bool split_is_uneven(const Stmt *loop, const Division *by);
/* The condition under which the plan's split runs, but for its trip count. */
const Expr *split_serves(const Stmt *loop, const Division *by);

/* groups.c */
bool build_split(Nest *nest, Stmt *loop, long value);
bool unroll_groups(Nest *nest, Stmt *groups, long period);
/* Splits at any cost, and gives partial groups loops of their own. */
bool split_into_full_groups(Nest *nest, Stmt *loop, const Division *by);

/* Splits on any division that allows it, with one body and no remark. Returns the run, or null. */
Stmt *split_plainly(Nest *nest, Stmt *loop);

/* uneven.c */
void split_unevenly(Nest *nest, Stmt *loop, const Division *by);

/* branch.c */
bool gate_groups(Nest *nest, Stmt *loop, long value);
bool branch_split(Nest *nest, Stmt *loop, long from);

#endif
