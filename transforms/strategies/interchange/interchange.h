/* The parts of the interchange. All work on a copy of the loop, which is dropped if one of them fails. */
#ifndef LOOPSPLIT_INTERCHANGE_H
#define LOOPSPLIT_INTERCHANGE_H

#include "transforms/edit/edit.h"

/* varying.c: a statement varies if the iterations of a strip cannot share it. */
typedef struct {
  Nest *nest;
  Stmt *loop;
  Map marks;              /* Statements, values and variables. */
  const Expr *is_reached; /* Unless it holds, some inner loop that now runs would have been skipped. */
} Varying;

static inline bool varies(const Varying *varying, const void *thing) {
  return map_get(&varying->marks, thing);
}
bool expr_varies(const Varying *varying, const Expr *e);
/* Rearranges the body until no inner loop varies. It may then use values out of their scope. */
bool share_inner_loops(Varying *varying);

/* segments.c: a segment is a row of statements that vary, and becomes a loop over the strip. */
typedef struct {
  Varying varying;
  List segments;
  List columns; /* The variables that pass a value from one segment to another. */
  Liveness liveness;
  long bytes; /* Of all columns, for one iteration. */
} Segments;

bool find_segments(Segments *found);

typedef struct {
  const Expr *start, *end;
  long most;
  const Stmt *table; /* Null without columns. */
  long first_class;
} Strip;

/* Moves the body to the end of `into`, with a loop over the strip for each segment. */
void append_segments(Segments *segments, Region *into, const Strip *strip);

/* blocks.c: puts before `work`, which holds the segments of `source`, versions of it that end by
   leaving `done`. */
void insert_blocks(const Segments *found, Stmt *source, Stmt *work, const Strip *strip, Symbol *done);

/* memory.c: no iteration of a strip may touch what another stores. */
/* The condition under which that holds for the arrays that are stored to, or null. */
const Expr *stores_keep_apart(const Varying *varying, const Expr *length);

typedef struct {
  List stores, others; /* Of two arrays that may overlap. */
} Rivals;

List find_rivals(Nest *nest, Stmt *loop);
/* Tests them outside as many loops as it can, or else before `anchor`, and returns the outcome. Null if their
   extents are unknown. */
const Expr *test_overlap(Guards *guards, Stmt *loop, Stmt *anchor, const List *rivals);
/* True if an extent rests on what the loop loads, which may make it far too large. */
bool extents_are_loose(const Stmt *loop, const List *rivals);
/* Appends a dry run of the strip, which leaves `block` before it would load what the strip stores. */
bool append_dry_run(Nest *nest, Region *into, Stmt *strip, const List *rivals, const List *segments,
                    Stmt *block);

#endif
