/* Copies of code, of which one is picked at run time. */
#ifndef LOOPSPLIT_VERSIONS_H
#define LOOPSPLIT_VERSIONS_H

#include "analysis/ir/ir.h"

/* Wraps the statements from `first` to `last` in a version whose fallback is a copy of them. */
Stmt *make_version(Nest *nest, Stmt *first, Stmt *last);
/* Runs the loop where the condition holds, and returns a copy that runs elsewhere. */
Stmt *fork_loop(Nest *nest, Stmt *loop, const Expr *condition, Role role);

#endif
