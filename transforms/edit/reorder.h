/* When accesses may change places over all the rounds of a loop. */
#ifndef LOOPSPLIT_REORDER_H
#define LOOPSPLIT_REORDER_H

#include "transforms/edit/guards.h"

/* No store in the scope changes what the load reads, in any iteration. Types show that only for a load that
 * moves ahead. */
bool need_unchanged_in(Guards *guards, Stmt *scope, const Stmt *load, bool trust_types);
/* None of the others touches a byte of the store's class while the scope runs. */
bool need_apart_from(Guards *guards, Stmt *scope, const Stmt *store, const List *others);
/* The condition under which the scope may run once for each stretch of the inner loop's iterations, or null.
   The versions between the two have no guard then, and must get none. The `exempt` accesses are free to move.
 */
const Expr *reordering_condition(Nest *nest, Stmt *scope, Stmt *inner, const List *exempt);

#endif
