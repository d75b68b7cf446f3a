/* How a loop suits vectors. */
#ifndef LOOPSPLIT_SIMD_H
#define LOOPSPLIT_SIMD_H

#include "analysis/ir/ir.h"

enum { NARROWEST_BLOCK = 4 };

bool loop_looks_vectorizable(const Stmt *loop);
/* How many iterations fill a vector of the loop's narrowest element. */
long loop_lanes(Nest *nest, Stmt *loop);
/* True if a group of this length is better unrolled, and vectorized across groups. */
bool period_is_short(Nest *nest, Stmt *loop, long period);

/* The condition under which overlapping blocks can take the place of a tail, or null. */
const Expr *blocks_condition(Nest *nest, Stmt *loop);

#endif
