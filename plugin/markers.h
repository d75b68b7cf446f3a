/* Markers carry pragmas from the front end to the rewrite, as comments in volatile asm statements. */
#ifndef LOOPSPLIT_MARKERS_H
#define LOOPSPLIT_MARKERS_H

#include "plugin/core.h"

enum class MarkerKind : char {
  none,
  before = 'b',   /* Just before the loop, until the loop is found. */
  inside = 'i',   /* At the top of its body, likewise. */
  dividing = 'd', /* Tied to a loop in which the source divides or calls. */
  idle = 'n',     /* Tied to any other loop. */
  cut = 'c'
};

struct Pragma {
  std::string clauses;
  location_t location;
  bool source_divides;
  bool implied; /* The user did not write it, so it draws no warning. */
};

using Pragmas = std::map<int, Pragma>; /* By loop number. */

/* The front end's statement for a marker. `id` pairs `before` with `inside`. */
tree build_marker(MarkerKind kind, int id, const char *clauses, location_t location);
/* A list of one input or output, for an `asm`. */
vec<tree, va_gc> *asm_operand(const char *constraint, tree value);
MarkerKind marker_kind(const gimple *stmt);
bool markers_may_exist();
unsigned anchor_markers();
/* Removes all markers but cuts, and returns the pragmas whose loops still exist. */
Pragmas take_pragmas();
unsigned sweep_markers();
/* True for integer division, remainder, right shift and mask. */
bool stmt_divides(const gimple *stmt);

#endif
