/* The current function's loops, as the core sees them. */
#ifndef LOOPSPLIT_OUTLINE_H
#define LOOPSPLIT_OUTLINE_H

#include "plugin/queries.h"

struct Outline : SourceFunction {
  ScopedArena memory;
  std::map<int, SourceLoop> loops; /* By number. */

  Outline();
  SourceLoop *find(const class loop *loop) { return &loops.at(loop->num); }
};

inline class loop *gcc_loop(const SourceLoop *loop) { return get_loop(cfun, loop->number); }
/* The loop statement where a pragma found it, or else the last test that ends the loop. */
location_t loop_location(const SourceLoop *loop);

#endif
