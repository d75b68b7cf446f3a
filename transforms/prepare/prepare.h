/* The steps that the passes of the canonical form share. */
#ifndef LOOPSPLIT_PREPARE_H
#define LOOPSPLIT_PREPARE_H

#include "transforms/edit/edit.h"

/* induction.c, top_test.c and trips.c */
/* For a statement directly in the body of a loop. */
bool is_exit_test(const Stmt *stmt);
bool move_test_to_end(Nest *nest, Stmt *loop);
bool count_trips(Guards *guards, Stmt *loop);
bool rewrite_inductions(Guards *guards);

/* carried.c, cyclic.c, tallies.c and no_wrap.c */
bool rewrite_carried_values(Guards *guards, Stmt *loop);
bool rewrite_cyclic_counters(Nest *nest, Stmt *loop);
bool bound_tallies(Nest *nest, Stmt *loop);
bool unwrap_indices(Guards *guards, Stmt *loop);

/* hoist.c: moves work out of a loop, step by step. */
typedef struct {
  Guards *guards;
  Stmt *loop;
  List accesses, moved;
  unsigned effects; /* Of the loop's body. */
  void *context;    /* The step's own. */
  List stale;       /* The results of loads that a store may yet change, which must not vouch for another. */
} Hoister;

typedef enum { HOIST_STAYS, HOIST_MOVED, HOIST_TEST_PASSES } Hoisted;
/* `certain` says that the first iteration runs the statement. */
typedef Hoisted HoistStep(Hoister *hoister, Stmt *stmt, bool certain);

/* Offers the step each statement of the loop, but for those of inner loops. True if any has moved. */
bool hoist_each(Guards *guards, Stmt *loop, HoistStep *step, void *context);
/* The step that moves all that is proved invariant. */
Hoisted hoist_proved(Hoister *hoister, Stmt *stmt, bool certain);
/* Moves an invariant statement that the first iteration runs, with all in it. */
bool hoist_certain(Hoister *hoister, Stmt *tree);
void move_out(Hoister *hoister, Stmt *stmt);
bool calls_spare_load(const Hoister *hoister, const Stmt *load);
List stores_that_may_reach(const Hoister *hoister, const Stmt *load);

/* pinned_loads.c. The context of both is `pinned`. */
/* Moves a load that runs before the stores that might reach it, and all that is then invariant. */
Hoisted pin_fresh_load(Hoister *hoister, Stmt *stmt, bool certain);
/* Moves a load that follows such a store. */
Hoisted pin_stale_load(Hoister *hoister, Stmt *stmt, bool certain);

/* pin.c: pins the loads that come before the stores, and guards them in the loop's own version. If it fails,
   only that version's fallback is left whole. A `test` of them, if given, has that outcome at first. */
bool pin_in_run(Nest *nest, Stmt *loop, Stmt *test, bool outcome);

/* promote.c. With a null `pinned` it moves only what is proved apart. */
bool promote_loop(Nest *nest, Stmt *loop, List *pinned);
/* In a loop with exits, the stores stay, and only the loads of what they stored go. `forwarded` gives
   each store the pinned load that it may overwrite. */
bool forward_stores(Nest *nest, Stmt *loop, List *pinned, Map *forwarded);

/* observe.c: the part of `observe` that `pin` needs for a divisor in memory. */
/* Guards that each divisor which a profile saw with one value has it, and uses that value. */
bool guard_observed_divisors(Guards *guards);

/* separate.c: the overlap tests, for the planner to price. */
/* Adds the guards, and the `apart` statements that rest on them. They can be taken back together. */
void separate_arrays(Guards *guards, Stmt *loop);

#endif
