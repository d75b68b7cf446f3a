/* A shape is listed only once the sweep in testsuite/loopsplit.shapes has run each pair of its features
   between guard pages, on every GCC that the plugin supports. The sweep fails for a pair that it lacks. */
#include "analysis/loops/loops.h"
#include "transforms/core.h"
#include "transforms/finish/finish.h"

#include <string.h>

#define WHOLE_LOADS                                                                                          \
  "invariant load", "dense load", "falling dense load", "interleaved load", "permuted load",                 \
      "masked dense load"
#define FALLING_GROUP_LOADS "falling interleaved load", "falling permuted load"
#define LOADS_WITH_HOLES                                                                                     \
  "spaced load", "falling spaced load", "gapped load", "strided load", "strided group load", "indexed load"
#define DENSE_STORES "dense store", "falling dense store", "masked dense store"
#define STORES_WITH_HOLES "spaced store", "falling spaced store", "strided store"
#define GROUPED_STORES                                                                                       \
  "interleaved store", "falling interleaved store", "permuted store", "falling permuted store"
#define FREE_VALUES "free total", "recurrence", "last value"
#define FEATURES(...) ((const char *const[]){__VA_ARGS__, NULL})

const Listing listings[] = {
    /* Each iteration is one lane. No listing has a falling gapped load, for which GCC 12 and 16 read above
       the first iteration. */
    {"lanes", false, false,
     FEATURES(WHOLE_LOADS, FALLING_GROUP_LOADS, LOADS_WITH_HOLES, DENSE_STORES, STORES_WITH_HOLES,
              FREE_VALUES, "ordered total", "masked invariant load", "masked falling dense load",
              "masked indexed load", "masked falling dense store", "indexed store")},
    /* GCC 12.2 crashes on such an index beside stores that are grouped or skip elements. */
    {"gathers", false, false,
     FEATURES(WHOLE_LOADS, DENSE_STORES, FREE_VALUES, "ordered total", "indexed load", "masked indexed load",
              "index used as data")},
    /* Each iteration is several lanes. GCC 12 adds too much if they form a total in order. */
    {"groups", true, false,
     FEATURES(WHOLE_LOADS, DENSE_STORES, GROUPED_STORES, FREE_VALUES, "chain of free steps")},
    /* For such lanes GCC 12 and 14 fill whole vectors, from iterations that the loop does not have. */
    {"groups with a margin", true, true,
     FEATURES(WHOLE_LOADS, FALLING_GROUP_LOADS, LOADS_WITH_HOLES, DENSE_STORES, STORES_WITH_HOLES,
              GROUPED_STORES, FREE_VALUES, "chain of free steps", "gapped store", "strided group store")},
    {0}};

static bool has_feature(const Listing *listing, const char *name) {
  for (const char *const *feature = listing->features; *feature; feature++)
    if (!strcmp(*feature, name)) return true;
  return false;
}

const Listing *find_listing(const List *shape) {
  for (const Listing *listing = listings; listing->name; listing++) {
    bool has_all = true;
    EACH_ITEM (const char, feature, *shape) has_all = has_all && has_feature(listing, feature);
    if (has_all) return listing;
  }
  return NULL;
}

const char *unlisted_features(Arena *arena, const List *shape) {
  for (int count = 1; count <= 2; count++)
    EACH_ITEM (char, one, *shape)
      EACH_ITEM (char, other, *shape)
        if (!find_listing(&(List){(void *[]){one, other}, count, count}))
          return count == 1 ? one : arena_format(arena, "%s with %s", one, other);
  return "this mix of accesses";
}

bool loop_is_offered(const Stmt *loop) {
  if (loop->kind != STMT_FOR || as_loop(loop)->is.scalar || stmt_is_original(loop)) return false;
  /* It takes no loop in which each iteration makes a call with effects. */
  EACH_STMT (stmt, loop_body(loop))
    if (stmt->kind == STMT_OPAQUE && stmt_effects(stmt) & OPAQUE_LEAVES) return false;
  return true;
}

/* Where one element feeds several lanes, GCC loads under the mask of those lanes, and so reads too many. */
bool masks_read_too_far(Nest *nest) {
  EACH_OF (Stmt, loop, stmts_where(nest, loop_is_offered)) {
    List shape = loop_shape(nest, loop);
    const Listing *listing = find_listing(&shape);
    if (!listing || listing->has_groups) return true;
  }
  return false;
}
