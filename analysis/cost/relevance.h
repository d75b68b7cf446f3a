/* A first look at a division, before any costs are worked out. */
#ifndef LOOPSPLIT_RELEVANCE_H
#define LOOPSPLIT_RELEVANCE_H

#include "analysis/loops/divisions.h"

/* True if removing the division could show in the loop's time. */
bool division_matters(Nest *nest, const Division *division, Stmt *loop);
/* What kind of thing it is that only a pragma would have rewritten, or null. */
const char *why_automatic_mode_leaves(const Nest *nest, const Stmt *let, const Stmt *loop);

#endif
