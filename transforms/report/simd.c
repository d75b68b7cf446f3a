/* Says whether a loop is SIMD once GCC's vectorizer is through, and if not, why. */
#include "analysis/ir/reasons.h"
#include "transforms/rows.h"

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
    [OBSTACLE_ROUNDING] = "its call of '@' might trap; use -fno-trapping-math, and on x86 SSE4.1 or later",
    [OBSTACLE_MATH] = "its call of '@' has no vector form here; -ffast-math may give it one",
    [OBSTACLE_VOLATILE] = "it has a volatile or atomic access, or an 'asm'",
    [OBSTACLE_EXIT] = "it can stop early",
    [OBSTACLE_UNCOUNTED] = "its length is not known when it starts",
    [OBSTACLE_DIVISION] = "it keeps an integer division, which has no vector form",
    [OBSTACLE_WIDE] = "it needs @, for which the target has no vector instruction",
    [OBSTACLE_DEPENDENCE] = "it has a dependence: an iteration uses what an earlier one stored",
    [OBSTACLE_MEMORY_TOTAL] =
        "it has a dependence: each iteration updates one place in memory; use a local variable",
    [OBSTACLE_TRAPPING_BRANCH] = "floating-point work under a condition might trap; use -fno-trapping-math",
    [OBSTACLE_MASKED_ACCESS] =
        "it @ under a condition, which the target cannot mask; do that in every iteration",
    [OBSTACLE_BRANCH] = "it has a branch that GCC cannot turn into a selection",
    [OBSTACLE_RECURRENCE] = "it has a dependence: each iteration needs a value of the one before",
    [OBSTACLE_FLOAT_ORDER] =
        "it forms a floating-point @ in order; an OpenMP SIMD reduction or -ffast-math frees the order",
    [OBSTACLE_WRAP] = "a narrow or unsigned index may wrap around; use one as wide as a pointer",
    [OBSTACLE_SCATTER] = "it has a scatter: it stores at computed places",
    [OBSTACLE_OVERLAP] = "it may have a dependence; the 'ivdep' directive, or C's 'restrict', rules that out",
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

/* A counter looks like any recurrence. Whole words are what a scalar loop gets, and not why it is one. */
static bool is_cause(const Part *part, Obstacle obstacle) {
  if (obstacle == OBSTACLE_COUNTER) return part->scalar_cause;
  return part->obstacles[obstacle] && !(obstacle == OBSTACLE_RECURRENCE && part->scalar_cause) &&
         !(obstacle == OBSTACLE_WIDE && part->has_widened);
}

/* A rewrite that keeps a loop scalar forbids it to GCC. */
static Obstacle main_obstacle(const Part *part) {
  for (Obstacle obstacle = 0; obstacle < OBSTACLE_COUNT; obstacle++)
    if (is_cause(part, obstacle))
      return obstacle == OBSTACLE_FORBIDDEN && part->scalar_cause ? OBSTACLE_COUNTER : obstacle;
  return part->obstacles[OBSTACLE_WIDE] ? OBSTACLE_WIDE : OBSTACLE_COUNT;
}

static const char *cause_of(Arena *arena, const Part *part) {
  Obstacle obstacle = main_obstacle(part);
  if (obstacle == OBSTACLE_COUNT) return UNEXPLAINED;
  if (obstacle == OBSTACLE_COUNTER) return part->scalar_cause;
  const char *cause = causes[obstacle];
  const char *gap = strchr(cause, '@');
  return gap ? arena_format(arena, "%.*s%s%s", (int)(gap - cause), cause, part->obstacles[obstacle], gap + 1)
             : cause;
}

/* What became of the loops of one version. */
typedef struct {
  const Part *vectorized, *scalar, *library;
} Tally;

static bool is_in(const Part *part, const char *version) {
  return part->version && version ? !strcmp(part->version, version) : part->version == version;
}

/* A piece of a few iterations does not count against the others, nor does GCC's own copy for other strides.
 */
static bool is_minor(const Part *loop, const Part *part) {
  return loop->obstacles[OBSTACLE_SHORT] || (part->twin && main_obstacle(loop) == OBSTACLE_OPEN_STRIDE);
}

static Tally tally_of(const Row *row, const char *version) {
  Tally tally = {0};
  const Part *minor = NULL;
  EACH_ITEM (Part, part, row->parts)
    for (const Part *loop = part; loop && is_in(part, version); loop = loop->twin) {
      if (loop->fate == FATE_VECTORIZED) tally.vectorized = loop;
      if (loop->fate == FATE_LIBRARY) tally.library = loop;
      if (loop->fate == FATE_SCALAR) *(is_minor(loop, part) ? &minor : &tally.scalar) = loop;
    }
  if (!tally.scalar && !tally.vectorized && !tally.library) tally.scalar = minor;
  return tally;
}

static Simd simd_of(Tally tally) {
  return tally.scalar ? SIMD_NO : tally.vectorized || tally.library ? SIMD_YES : SIMD_UNKNOWN;
}

static const char *verdict_of(Arena *arena, Tally tally) {
  if (tally.scalar)
    return arena_format(arena, "not vectorized%s: %s", tally.vectorized ? " in one of its parts" : "",
                        cause_of(arena, tally.scalar));
  if (tally.vectorized) return "vectorized";
  if (tally.library) return arena_format(arena, "GCC made it a call of '%s'", tally.library->routine);
  return "not vectorized: it was unrolled or removed before the vectorizer ran";
}

static const char *versions_that_are(Arena *arena, const Row *row, Simd simd) {
  const char *names = row->simd == simd ? "main" : "";
  for (int i = 0; i < row->parts.count; i++) {
    const char *version = ((const Part *)row->parts.items[i])->version;
    int first = 0;
    while (!is_in(row->parts.items[first], version)) first++;
    if (version && *version && first == i && simd_of(tally_of(row, version)) == simd)
      names = arena_format(arena, "%s%s%s", names, *names ? ", " : "", version);
  }
  return names;
}

const char *conclude_row(Arena *arena, Row *row) {
  row->verdict = "";
  if (!row->parts.count) return NULL;
  Tally main = tally_of(row, NULL);
  row->simd = simd_of(main) == SIMD_YES ? SIMD_YES : SIMD_NO;
  const char *verdict = verdict_of(arena, main);
  if (row->status == STATUS_REWRITTEN) {
    const char *simd = versions_that_are(arena, row, SIMD_YES);
    const char *scalar = versions_that_are(arena, row, SIMD_NO);
    if (!*simd && tally_of(row, "").vectorized) simd = "only special cases of the others";
    if (*simd && *scalar)
      row->note = arena_format(arena, "%s; SIMD versions: %s; others: %s", row->note, simd, scalar);
    row->note = arena_format(arena, "%s; %s", row->note, row->verdict = verdict);
  }
  /* The planner could only foresee that. */
  if (row->note && row->status == STATUS_STAYS && row->simd == SIMD_NO &&
      strstr(row->note, reason_failure(REASON_SCALAR_SOURCE)))
    row->note = row->action =
        arena_format(arena, "%s, by the cost model; in fact it is %s", row->action, verdict);
  return row->requires_simd && row->simd != SIMD_YES
             ? arena_format(arena, "'require(simd)' is not met, as the loop is %s", verdict)
             : NULL;
}
