/* What the last passes share with the tools. */
#ifndef LOOPSPLIT_FINISH_H
#define LOOPSPLIT_FINISH_H

#include "analysis/ir/ir.h"

/* audit.c: what `audit` needs to know of the input. */
/* Call before any pass. */
void record_slow_divisions(Nest *nest);

/* listings.c: the shapes of loop that GCC's vectorizer may get. */
/* Any of these features may meet in one loop. */
typedef struct {
  const char *name;
  bool needs_margin; /* The loop must stop early, since its vectors may read further than it does. */
  const char *const *features; /* Null-terminated. */
} Listing;

/* Ends with one that has no name. */
extern const Listing listings[];

/* The first listing that has the whole shape, or null. */
const Listing *find_listing(const List *shape);
static inline bool listing_admits(const Listing *listing, const Stmt *loop) {
  return listing && (!listing->needs_margin || as_loop(loop)->margin);
}
/* For a shape that has none, names a feature that no listing has, or two that none has together. */
const char *unlisted_features(Arena *arena, const List *shape);
/* True if the vectorizer will be let at the loop. */
bool loop_is_offered(const Stmt *loop);

#endif
