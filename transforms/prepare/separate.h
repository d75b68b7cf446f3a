/* The overlap tests, for the planner to price. */
#ifndef LOOPSPLIT_SEPARATE_H
#define LOOPSPLIT_SEPARATE_H

#include "transforms/edit/guards.h"

/* Adds the guards, and the `apart` statements that rest on them. They can be taken back together. */
void separate_arrays(Guards *guards, Stmt *loop);

#endif
