/* Picks the obstacle that keeps a loop scalar, and the cures that the source and the flags still lack. */
#include "transforms/report/report.h"

#include <string.h>

/* A '@' stands for the name that the glue gives. */
static const char *const causes[OBSTACLE_COUNT] = {
    [OBSTACLE_TURNED_OFF] = "the vectorizer is turned off",
    [OBSTACLE_NO_VECTORS] = "the target has no vectors; -march may name one that has",
    [OBSTACLE_FORBIDDEN] = "a pragma or a directive forbids it",
    [OBSTACLE_COLD] = "GCC takes it to be cold, and optimizes it for size",
    [OBSTACLE_VECTORS] = "it already works on vector types",
    [OBSTACLE_COMPLEX] = "complex @ calls the library to handle infinities; use -fcx-limited-range",
    [OBSTACLE_ERRNO] = "its call of '@' may set errno; use -fno-math-errno",
    [OBSTACLE_CALL] = "it has a call of '@'; let GCC inline it",
    [OBSTACLE_LIBRARY_CALL] = "it has a call @",
    [OBSTACLE_ROUNDING] = "its call of '@' might trap",
    [OBSTACLE_MATH] = "its call of '@' has no vector form here",
    [OBSTACLE_VOLATILE] = "it has a volatile or atomic access, or an 'asm'",
    [OBSTACLE_EXIT] = "it can stop early",
    [OBSTACLE_RELOADED_END] = "its stores may overlap what decides its end; read that into a local variable",
    [OBSTACLE_UNCOUNTED] = "its length is not known when it starts",
    [OBSTACLE_DIVISION] = "it keeps an integer division, which has no vector form",
    [OBSTACLE_WIDE] = "it needs @, for which the target has no vector instruction",
    [OBSTACLE_DEPENDENCE] = "it has a dependence: an iteration uses what an earlier one stored",
    [OBSTACLE_MEMORY_TOTAL] =
        "it has a dependence: each iteration updates one place in memory; use a local variable",
    [OBSTACLE_TRAPPING_BRANCH] = "floating-point work under a condition might trap",
    [OBSTACLE_MASKED_ACCESS] =
        "it @ under a condition, which the target cannot mask; do that in every iteration",
    [OBSTACLE_BRANCH] = "it has a branch that GCC cannot turn into a selection",
    [OBSTACLE_RECURRENCE] = "it has a dependence: each iteration needs a value of the one before",
    [OBSTACLE_FLOAT_ORDER] = "it forms a floating-point @ in order",
    [OBSTACLE_WRAP] = "a narrow or unsigned index may wrap around; use one as wide as a pointer",
    [OBSTACLE_SCATTER] = "it has a scatter: it stores at computed places",
    [OBSTACLE_OVERLAP] = "it may have a dependence",
    [OBSTACLE_OPERATION] = "the target has no vector instruction for @; a newer -march may have one",
    [OBSTACLE_UNTESTED] = "its shape (@) is not one that GCC's vectorizer has been tested on",
    [OBSTACLE_SHORT] = "it has too few iterations",
    [OBSTACLE_GATHER] = "it has a gather: it loads from computed places",
    [OBSTACLE_OPEN_STRIDE] = "its accesses skip elements by a stride that is known only at run time",
    [OBSTACLE_STRIDE] = "its accesses skip elements, so vectors would cost more than they save",
    [OBSTACLE_LEVEL] = "at -O2 GCC takes only loops that need no test and no tail; use -O3",
};

static const char UNEXPLAINED[] =
    "nothing in its form prevents it, so GCC found vectors too costly or lacks an "
    "instruction; -fopt-info-vec-missed has the details";

/* A counter looks like any recurrence. Whole words are what a scalar loop gets, and not why it is one. A
   rewrite that keeps a loop scalar forbids it to GCC. */
static bool is_cause(const Part *part, Obstacle obstacle, const Givens *givens) {
  if (obstacle == OBSTACLE_COUNTER) return part->scalar_cause;
  if (obstacle == OBSTACLE_FORBIDDEN && !part->scalar_cause && !givens->forbids_vectors) return false;
  return part->obstacles[obstacle] && !(obstacle == OBSTACLE_RECURRENCE && part->scalar_cause) &&
         !(obstacle == OBSTACLE_WIDE && part->has_widened);
}

Obstacle main_obstacle(const Part *part, const Givens *givens) {
  for (Obstacle obstacle = 0; obstacle < OBSTACLE_COUNT; obstacle++)
    if (is_cause(part, obstacle, givens))
      return obstacle == OBSTACLE_FORBIDDEN && part->scalar_cause ? OBSTACLE_COUNTER : obstacle;
  return part->obstacles[OBSTACLE_WIDE] ? OBSTACLE_WIDE : OBSTACLE_COUNT;
}

/* Null if the usual words are true. */
static const char *truer_cause(const Part *part, Obstacle obstacle, const Givens *givens) {
  if (obstacle == OBSTACLE_COUNTER) return part->scalar_cause;
  if (obstacle == OBSTACLE_COUNT)
    return part->obstacles[OBSTACLE_FORBIDDEN] ? "the rewrite keeps it scalar" : UNEXPLAINED;
  if (obstacle == OBSTACLE_EXIT && !givens->stops_early)
    return "the rewritten loop has a run-time test that can leave it";
  if (obstacle == OBSTACLE_DIVISION && part->divides_rarely)
    return "it keeps an integer division on a rare path, and that has no vector form";
  if (obstacle == OBSTACLE_LEVEL && givens->level_3)
    return "GCC's very cheap cost model takes only loops that need no test and no tail; use "
           "-fvect-cost-model=dynamic";
  return NULL;
}

static const char *cure_of_order(Arena *arena, const Givens *givens) {
  const char *directive =
      !givens->has_simd_reduction
          ? (givens->heeds_simd ? "an OpenMP SIMD reduction" : "an OpenMP SIMD reduction with -fopenmp-simd")
      : givens->heeds_simd ? ""
                           : "-fopenmp-simd";
  const char *means =
      joined(arena, directive, givens->heeds_simd ? " or " : ", or ", givens->fast_math ? "" : "-ffast-math");
  return *means ? arena_format(arena, "%s frees the order", means) : "";
}

/* `restrict` says nothing of two accesses through one pointer. */
static const char *cure_of_overlap(const Part *part, const Givens *givens) {
  bool restrict_helps = part->mixes_arrays && !givens->has_restrict && !givens->is_fortran;
  if (givens->has_ivdep) return restrict_helps ? "C's 'restrict' rules that out" : "";
  return restrict_helps ? "the 'ivdep' directive, or C's 'restrict', rules that out"
                        : "the 'ivdep' directive rules that out";
}

static const char *cure_of(Arena *arena, const Part *part, Obstacle obstacle, const Givens *givens) {
  switch (obstacle) {
  case OBSTACLE_ROUNDING:
    return givens->lacks_sse4 ? "use -fno-trapping-math, and on x86 SSE4.1 or later"
                              : "use -fno-trapping-math";
  case OBSTACLE_MATH: return givens->fast_math ? "" : "-ffast-math may give it one";
  case OBSTACLE_TRAPPING_BRANCH: return givens->no_trapping_math ? "" : "use -fno-trapping-math";
  case OBSTACLE_FLOAT_ORDER: return cure_of_order(arena, givens);
  case OBSTACLE_OVERLAP: return cure_of_overlap(part, givens);
  default: return "";
  }
}

const char *cause_of(Arena *arena, const Part *part, const Givens *givens) {
  Obstacle obstacle = main_obstacle(part, givens);
  const char *cause = truer_cause(part, obstacle, givens);
  if (cause) return cause;
  cause = causes[obstacle];
  const char *gap = strchr(cause, '@');
  if (gap)
    cause = arena_format(arena, "%.*s%s%s", (int)(gap - cause), cause, part->obstacles[obstacle], gap + 1);
  return joined(arena, cause, "; ", cure_of(arena, part, obstacle, givens));
}
