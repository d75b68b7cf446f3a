/* How a loop suits vectors. */
#ifndef LOOPSPLIT_SIMD_H
#define LOOPSPLIT_SIMD_H

#include "analysis/ir/ir.h"

bool loop_looks_vectorizable(const Stmt *loop);
/* How many iterations fill a vector of the loop's narrowest element. */
long loop_lanes(Nest *nest, Stmt *loop);

#endif
