/* What the planner asks of each strategy. A test that passes leaves the guards that the strategy needs. */
#ifndef LOOPSPLIT_STRATEGIES_H
#define LOOPSPLIT_STRATEGIES_H

#include "analysis/loops/slice.h"
#include "transforms/edit/guards.h"

enum { LONGEST_PEEL = 8 };

/* two_quotients.c: gives the lesser quotient. */
bool can_compare(Guards *guards, Stmt *loop, const Division *division, long *quotient);

/* split_choice.c */
bool can_split(Guards *guards, Stmt *loop, const Division *by);
/* True if the division floors, so that its quotient changes and its remainder repeats at regular steps. */
bool can_be_digit(Guards *guards, Stmt *loop, const Division *division);
/* The best of the divisions to split the loop on, or null. */
const Division *pick_split(Guards *guards, Stmt *loop, const List *divisions);
/* The same for the divisions that its plan leaves to the split. It adds no guard. */
const Division *planned_split(Nest *nest, Stmt *loop);
/* True if a split on `by` removes the other division too. */
bool split_resolves(const Division *by, const Division *other);
/* How far the dividend moves in an iteration. */
long split_step(const Division *by);
/* True if all that the split must compute can leave the loop around. */
bool split_is_shared(const Stmt *loop, const Division *by);
/* True if partial groups get loops of their own, so that the others can be unrolled or cut into blocks. */
bool split_peels(const Stmt *loop, const Division *by);
const Expr *step_divides(const Division *by);
/* True if a divisor that the step does not divide gets uneven runs. */
bool split_may_be_uneven(const Stmt *loop, const Division *by);
/* True if every divisor does. */
bool split_is_uneven(const Stmt *loop, const Division *by);
/* The condition under which the plan's split runs, but for its trip count. */
const Expr *split_serves(const Stmt *loop, const Division *by);

/* split.c: splits at any cost, and gives partial groups loops of their own. */
bool split_into_full_groups(Nest *nest, Stmt *loop, const Division *by);

/* Splits on any division that allows it, with one body and no remark. Returns the run, or null. */
Stmt *split_plainly(Nest *nest, Stmt *loop);

/* runs.c: fills the slice. The divisions of `excluded` are left to another strategy. */
bool can_find_runs(Guards *guards, Stmt *loop, const List *excluded, Slice *slice);

/* uneven.c */
void split_unevenly(Nest *nest, Stmt *loop, const Division *by);

/* specialize.c: the run-time periods that may be unrolled, the likeliest first. */
extern const long short_periods[MOST_PERIODS];

/* count.c: those of the divisions that get a counter. Of several that agree, it lists the first. */
List countable_divisions(Guards *guards, Stmt *loop, const List *divisions);

/* reciprocal.c */
bool can_multiply(Guards *guards, Stmt *loop, const Division *division);

#endif
