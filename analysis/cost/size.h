/* How large code is, and how large it may get. */
#ifndef LOOPSPLIT_SIZE_H
#define LOOPSPLIT_SIZE_H

#include "analysis/ir/ir.h"

enum {
  MAX_AUTOMATIC_STATEMENTS = 1100, /* What strategies may add, whatever the growth factor. */
  MAX_SCHEDULED_STATEMENTS = 6000  /* What clauses may make of a nest. */
};

long stmt_size(const Stmt *stmt);
long nest_size(const Nest *nest);
/* All statements, as the limit on the text counts them. */
long text_size(const Region *region);
/* How many statements strategies may still add. */
long budget_left(const Nest *nest);
/* The same for what only serves rare divisors or a minor loop. The main loop may still need the rest. */
long spare_budget(const Nest *nest);
bool budget_allows_copies(const Nest *nest, const Stmt *loop, long copies);
static inline bool budget_allows(const Nest *nest, long extra) { return extra <= budget_left(nest); }

#endif
