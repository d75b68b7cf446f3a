/* The current function's loops, as the core sees them. */
#ifndef LOOPSPLIT_OUTLINE_H
#define LOOPSPLIT_OUTLINE_H

#include "plugin/queries.h"

/* A place in the text of one function. `scope` is that of its inlined call, or null. */
struct Frame {
  tree scope, function;
  location_t location;
};
using Frames = std::vector<Frame>;

struct Home {
  Frames frames;
  bool is_borrowed; /* The loop itself is in the C++ library. */
};

struct Outline : SourceFunction {
  ScopedArena memory;
  std::map<int, SourceLoop> loops; /* By number. */
  std::map<int, Home> homes;

  Outline();
  SourceLoop *find(const class loop *loop) { return &loops.at(loop->num); }
};

inline class loop *gcc_loop(const SourceLoop *loop) { return get_loop(cfun, loop->number); }
/* For the code that runs the loop: the statement where a pragma found it, or else a test that ends it. */
location_t loop_location(const SourceLoop *loop);

#endif
