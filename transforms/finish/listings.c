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
    {"lanes", false,
     FEATURES(WHOLE_LOADS, FALLING_GROUP_LOADS, LOADS_WITH_HOLES, DENSE_STORES, STORES_WITH_HOLES,
              FREE_VALUES, "ordered total", "masked invariant load", "masked falling dense load",
              "masked indexed load", "masked falling dense store", "indexed store")},
    /* GCC 12.2 crashes on such an index beside stores that are grouped or skip elements. */
    {"gathers", false,
     FEATURES(WHOLE_LOADS, DENSE_STORES, FREE_VALUES, "ordered total", "indexed load", "masked indexed load",
              "index used as data")},
    /* Each iteration is several lanes. GCC 12 adds too much if they form a total in order. */
    {"groups", false,
     FEATURES(WHOLE_LOADS, DENSE_STORES, GROUPED_STORES, FREE_VALUES, "chain of free steps")},
    /* For such lanes GCC 12 and 14 fill whole vectors, from iterations that the loop does not have. */
    {"groups with a margin", true,
     FEATURES(WHOLE_LOADS, FALLING_GROUP_LOADS, LOADS_WITH_HOLES, DENSE_STORES, STORES_WITH_HOLES,
              GROUPED_STORES, FREE_VALUES, "chain of free steps", "gapped store", "strided group store")},
    {0}};

/* Under a mask of iterations, GCC 16 reads the hole after the last element of a spaced load. For an element
   that serves several lanes, it reads as many elements as there are lanes. */
static const Listing under_masks = {"masks", false,
                                    FEATURES(WHOLE_LOADS, DENSE_STORES, STORES_WITH_HOLES, FREE_VALUES,
                                             "ordered total", "strided load", "indexed load",
                                             "masked indexed load", "index used as data")};

static bool has_feature(const Listing *listing, const char *name) {
  for (const char *const *feature = listing->features; *feature; feature++)
    if (!strcmp(*feature, name)) return true;
  return false;
}

static bool has_shape(const Listing *listing, const List *shape) {
  EACH_ITEM (const char, feature, *shape)
    if (!has_feature(listing, feature)) return false;
  return true;
}

const Listing *find_listing(const List *shape) {
  for (const Listing *listing = listings; listing->name; listing++)
    if (has_shape(listing, shape)) return listing;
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

static unsigned permits_of_shape(const List *shape, const Stmt *loop) {
  unsigned permits = has_shape(&under_masks, shape) ? PERMIT_MASKS : 0;
  for (int i = 0; listings[i].name; i++)
    if (has_shape(&listings[i], shape) && (!loop || listing_admits(&listings[i], loop)))
      permits |= PERMIT_FIRST_LISTING << i;
  return permits;
}

unsigned permits_of_loop(Nest *nest, Stmt *loop) {
  List shape = loop_is_offered(loop) ? loop_shape(nest, loop) : (List){0};
  return permits_of_shape(&shape, loop);
}

unsigned permits_of_feature(const char *feature) {
  return permits_of_shape(&(List){(void *[]){(void *)feature}, 1, 1}, NULL);
}
