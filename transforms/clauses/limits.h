/* What clauses need of a loop. Each check says that the clause is dropped when it returns false. */
#ifndef LOOPSPLIT_LIMITS_H
#define LOOPSPLIT_LIMITS_H

#include "analysis/ir/ir.h"

bool clause_has_trips(Nest *nest, const Stmt *loop, const char *clause);
bool clause_fits(Nest *nest, const Stmt *loop, const char *clause, long copies);

#endif
