/* Steps that move work out of a loop. */
#ifndef LOOPSPLIT_MOTION_H
#define LOOPSPLIT_MOTION_H

#include "transforms/edit/guards.h"

/* hoist.c and promote.c. With `pinned`, memory is taken to be apart; the accesses that this moves out
   of the loop are listed there, for the caller to guard. */
bool hoist_loop(Guards *guards, Stmt *loop, List *pinned);
bool hoist_stale_loads(Guards *guards, Stmt *loop, List *pinned);
bool promote_loop(Nest *nest, Stmt *loop, List *pinned);

#endif
