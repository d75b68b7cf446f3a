/* What clauses need of a loop. */
#ifndef LOOPSPLIT_LIMITS_H
#define LOOPSPLIT_LIMITS_H

#include "analysis/ir/ir.h"

/* Each says that the clause is dropped when it returns false. */
bool clause_has_trips(Nest *nest, const Stmt *loop, const char *clause);
bool clause_fits(Nest *nest, const Stmt *loop, const char *clause, long copies);

/* Takes the clause that multiplies the code most off the outermost loop that has it, and says so. False if
 * there is none. */
bool drop_largest_clause(Nest *nest);

#endif
