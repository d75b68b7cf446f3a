/* The conditions in a loop that stand still, and its checks. */
#ifndef LOOPSPLIT_TESTS_H
#define LOOPSPLIT_TESTS_H

#include "analysis/ir/ir.h"

/* Adds the largest parts of the condition that are invariant in the loop, and safe to evaluate before it. */
void collect_fixed_tests(Nest *nest, const Stmt *loop, const Expr *condition, List *tests);
/* The condition for a place before its own. It compares true values, so that it says as much. */
const Expr *condition_moved(const Nest *nest, const Expr *condition);

/* True if the arm leaves the loop, and the source expects that never to happen, as for `abort()`. */
bool is_check(const Stmt *branch, const Stmt *loop);

#endif
