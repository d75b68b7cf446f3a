/* What `modes` and `unswitch` share. */
#ifndef LOOPSPLIT_UNSWITCH_H
#define LOOPSPLIT_UNSWITCH_H

#include "analysis/ir/ir.h"

/* Puts the outcome of an invariant test into the conditions of the loop. */
void settle_test(Stmt *loop, const Expr *test, bool holds);
/* Makes each invariant `switch` before the loop, and leaves tests of its outcome. */
bool hoist_switches(Nest *nest, Stmt *loop);

#endif
