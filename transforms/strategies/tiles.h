/* What a split foresees of the tiles that its runs will get. */
#ifndef LOOPSPLIT_TILES_H
#define LOOPSPLIT_TILES_H

#include "transforms/plan/strategy.h"

enum { NARROWEST_TILE = 4 };

double tiled_cycles(const Subject *subject, const Cycles *cycles, long trips, long width);

#endif
