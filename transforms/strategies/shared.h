/* What one strategy foresees or uses of another. */
#ifndef LOOPSPLIT_SHARED_H
#define LOOPSPLIT_SHARED_H

#include "transforms/plan/strategy.h"

/* cut.c: true if the quotient steps once at most, so that a cut serves the division. */
bool has_two_quotients(Nest *nest, Stmt *loop, const Division *division);

/* interchange.c: true if the loop is to be split, so that its groups can then be moved inward. */
bool awaits_interchange(Nest *nest, Stmt *loop);

/* remember.c: gives those that it can a reciprocal, which is made when it is first needed. */
bool remember_divisors(Nest *nest, Stmt *loop, List divisions);

/* tiles.c */
enum { NARROWEST_TILE = 4 };
double tiled_cycles(const Subject *subject, const Cycles *cycles, long trips, long width);

#endif
