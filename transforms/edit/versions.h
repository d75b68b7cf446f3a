/* Copies of code, of which one is picked at run time. */
#ifndef LOOPSPLIT_VERSIONS_H
#define LOOPSPLIT_VERSIONS_H

#include "analysis/ir/ir.h"

/* Wraps the statements from `first` to `last` in a version whose fallback is a copy of them. */
Stmt *make_version(Nest *nest, Stmt *first, Stmt *last);
typedef struct {
  Stmt *copy;   /* Of the statement. Null if the condition never holds, and the statement itself if it always
                   does. */
  Region *path; /* All that runs under the test, or null if nothing was copied. */
  Stmt *known;  /* With a path: the condition holds from this statement to the end of its region. */
} Branch;

/* A guess, in percent, at how often the test of such a version holds. */
long purpose_chance(Purpose purpose);
/* Gives the statement a copy that runs where the condition holds. The test goes outside the outermost loop
   that leaves it alone, so far as the loops around are small enough to copy too. */
Branch branch_off(Nest *nest, Stmt *stmt, const Expr *condition, Purpose purpose);
/* Gives the loop a copy, which it returns, to run if a guard fails that the loop gets from now on. The loops
   around are copied as for `branch_off`, so far as they lie inside `within`. */
Stmt *give_second_try(Nest *nest, Stmt *loop, const Stmt *within);
typedef struct {
  Stmt *copy, *version;
} Attempted;

/* The reverse: the copy runs if `pays` holds and its guards pass. It includes the loops around up to `scope`,
   or more. Both are null if it never pays. */
Attempted give_first_try(Nest *nest, Stmt *loop, Stmt *scope, const Expr *pays);
/* Tells the report that the loops in the statement are not the main version. A version of such a version has
 * no name. */
void name_version(Nest *nest, Stmt *stmt, const char *name);
bool is_cheap_to_copy(Nest *nest, const Stmt *outer, const Stmt *loop);
/* A version for guards that are tested in each run. Its fallback has no division either, and stays scalar. */
Stmt *make_graceful_version(Nest *nest, Stmt *loop);

#endif
