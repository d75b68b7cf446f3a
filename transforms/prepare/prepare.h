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

/* doubts.c */
typedef struct {
  List accesses; /* They have left their loop, and are yet to be guarded. */
  Map sure;      /* The statements that may run ahead of that guard, for each loop around them. */
  Map forwarded; /* For a store that stays, the pinned load that it may overwrite. */
} Pins;

void find_sure_work(Nest *nest, Stmt *outer, Pins *pins);
/* Always true without `pins`. */
bool may_run_early(const Pins *pins, const Stmt *stmt, const Stmt *loop);

/* hoist.c: moves work out of a loop, step by step. */
typedef struct {
  Guards *guards;
  Stmt *loop;
  List accesses;
  bool has_moved;
  unsigned effects; /* Of the loop's body. */
  Pins *pins;       /* Null if all is proved. */
} Hoister;

typedef enum { HOIST_STAYS, HOIST_MOVED, HOIST_TEST_PASSES } Hoisted;
/* `certain` says that the first iteration runs the statement. */
typedef Hoisted HoistStep(Hoister *hoister, Stmt *stmt, bool certain);

/* Offers the step each statement of the loop, but for those of inner loops. True if any has moved. */
bool hoist_each(Guards *guards, Stmt *loop, HoistStep *step, Pins *pins);
/* The step that moves all that is proved invariant. */
Hoisted hoist_proved(Hoister *hoister, Stmt *stmt, bool certain);
void move_out(Hoister *hoister, Stmt *stmt);
bool calls_spare_load(const Hoister *hoister, const Stmt *load);
List stores_that_may_reach(const Hoister *hoister, const Stmt *load);

/* pinned_loads.c: the step that also moves a load which stores might reach. */
Hoisted pin_load(Hoister *hoister, Stmt *stmt, bool certain);

/* pin.c: pins its loads, and guards them in the loop's own version. If it fails,
   only that version's fallback is left whole. A `test` of them, if given, has that outcome at first. */
bool pin_in_run(Nest *nest, Stmt *loop, Stmt *test, bool outcome);

/* promote.c. Without `pins` it moves only what is proved apart. */
bool promote_loop(Nest *nest, Stmt *loop, Pins *pins);
/* In a loop with exits, the stores stay, and only the loads of what they stored go. */
bool forward_stores(Nest *nest, Stmt *loop, Pins *pins);

/* separate.c: the overlap tests, for the planner to price. */
/* Adds the guards, and the `apart` statements that rest on them. They can be taken back together. */
void separate_arrays(Guards *guards, Stmt *loop);

#endif
