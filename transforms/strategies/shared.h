/* What one strategy foresees of another. */
#ifndef LOOPSPLIT_SHARED_H
#define LOOPSPLIT_SHARED_H

#include "transforms/plan/strategy.h"

/* cut.c: true if the quotient steps once at most, so that a cut serves the division. */
bool has_two_quotients(Nest *nest, Stmt *loop, const Division *division);

/* interchange.c: true if the loop is to be split, so that its groups can then be moved inward. */
bool awaits_interchange(Nest *nest, Stmt *loop);

/* tiles.c */
enum { NARROWEST_TILE = 4 };
double tiled_cycles(const Subject *subject, const Cycles *cycles, long trips, long width);

#endif
