/* Tidying, which the manager does after each pass that changes a nest. */
#ifndef LOOPSPLIT_SIMPLIFY_H
#define LOOPSPLIT_SIMPLIFY_H

#include "analysis/proof/facts.h"

void simplify_region(Nest *nest, Region *region, Facts facts);
void simplify_nest(Nest *nest);
void prune_region(Region *region);

#endif
