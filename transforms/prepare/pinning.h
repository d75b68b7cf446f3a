/* Steps that take memory to be apart. They list what they move in `pinned`, for `pin` to guard. */
#ifndef LOOPSPLIT_PINNING_H
#define LOOPSPLIT_PINNING_H

#include "transforms/prepare/hoist.h"

/* pinned_loads.c. The context of both is `pinned`. */
/* Moves a load that runs before the stores that might reach it, and all that is then invariant. */
Hoisted pin_fresh_load(Hoister *hoister, Stmt *stmt, bool certain);
/* Moves a load that follows such a store. */
Hoisted pin_stale_load(Hoister *hoister, Stmt *stmt, bool certain);

/* pin.c: pins the loads that come before the stores, and guards them in the loop's own version. If it fails,
   only that version's fallback is left whole. */
bool pin_in_run(Nest *nest, Stmt *loop);

/* promote.c. With a null `pinned` it moves only what is proved apart. */
bool promote_loop(Nest *nest, Stmt *loop, List *pinned);

#endif
