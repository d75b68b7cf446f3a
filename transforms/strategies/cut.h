#ifndef LOOPSPLIT_CUT_H
#define LOOPSPLIT_CUT_H

#include "analysis/loops/loops.h"

/* True if the quotient steps once at most, so that a cut serves the division. */
bool has_two_quotients(Nest *nest, Stmt *loop, const Division *division);

#endif
