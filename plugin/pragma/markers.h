/* Markers carry pragmas from the front end to the rewrite, as comments in volatile asm statements. */
#ifndef LOOPSPLIT_MARKERS_H
#define LOOPSPLIT_MARKERS_H

#include "plugin/outline.h"

enum class MarkerKind : char {
  none,
  before = 'b', /* Just before the loop. */
  end = 'e',    /* On each way out of it. */
  /* The front end starts a pragma's code with one of these. */
  inside = 'i', /* At the top of the body. */
  once = 'o',   /* Before a `do { } while (0)` or the like. */
  /* Anchoring replaces it with one of these. */
  dividing = 'd',  /* The source of the loop divides or calls. */
  idle = 'n',      /* It does not. */
  suspended = 's', /* The loop repeats only when its coroutine is resumed. */
  wrapper = 'w',   /* The statement never repeats, but has loops. */
  empty = 'm',     /* It has none, unless a call brings them. */
  cut = 'c'
};

/* markers.cc */
/* The front end's statement for a marker. All markers of a pragma have one `id`. */
tree build_marker(MarkerKind kind, int id, const char *clauses, location_t location);
/* Another marker of the same pragma. */
gimple *sibling_marker(const gimple *marker, MarkerKind kind);
MarkerKind marker_kind(const gimple *stmt);
std::string marker_clauses(const gimple *marker);
/* True for a marker of the same pragma. */
bool is_sibling(const gimple *stmt, const gimple *marker);
bool markers_may_exist();
std::vector<gimple *> find_markers();
unsigned sweep_markers();

/* extents.cc */
unsigned anchor_markers();
unsigned hold_required_loops();
/* Gives the loops their pragmas, reports those that have no loop, and removes all markers but cuts. */
void take_pragmas(Outline &outline, const std::vector<gimple *> &markers);

/* pragma.cc */
void register_pragma(void *, void *);
void bind_pragmas(void *function, void *);
void finish_pragmas(void *function, void *);
/* True if this compilation read a precompiled header, whose functions may hold pragmas. */
bool headers_are_precompiled();

#endif
