/* What the planner needs to know of a loop. */
#include "transforms/plan/planner.h"

#include <limits.h>

/* Cycles to get into a fast path. Among 60 nests called in turn, it is in no cache or predictor, and a split
   broke even at 28 iterations on Zen 3. A nest that its own function repeats pays only for its guards. */
enum { COLD_START = 72, WARM_START = 8, USUAL_ENTRIES = 16 };
enum { SMALL_TRIPS = 128 }; /* Any set-up is repaid by then. */

/* The share of the work that an edge is credited with. It does 0.23 in the kernels of `make bench`, but few
   of its iterations fill a vector. */
static const double MINOR_SHARE = 0.1;

static long known_trips(const Stmt *loop) {
  long trips = 0;
  if (loop_is_counted(loop) && !region_has_exit(loop_body(loop))) expr_as_long(loop_trips(loop), &trips);
  return trips;
}

static long small_bound(const Stmt *loop) {
  long bound = SMALL_TRIPS;
  if (!loop_is(loop, TRAIT_WHOLE) || !loop_is_counted(loop) || !runs_at_most(loop, bound)) return 0;
  for (long step = bound / 2; step; step /= 2)
    if (runs_at_most(loop, bound - step)) bound -= step;
  return bound;
}

double likely_entries(const Stmt *loop) {
  double entries = 1;
  while ((loop = enclosing_loop(loop)))
    entries *= (double)(known_trips(loop) > 0 ? known_trips(loop) : USUAL_ENTRIES);
  return entries;
}

SetUp price_guards(Nest *nest, const List *statements, const Stmt *loop) {
  SetUp set_up = {0};
  Map seen = map_new(nest_arena(nest));
  if (enclosing_loop(loop) && loop_is_counted(loop)) expr_cycles(nest, loop_trips(loop), &seen);
  EACH_ITEM (Stmt, guard, *statements)
    if (guard->kind == STMT_GUARD)
      *(enclosing_loop(guard) ? &set_up.entry : &set_up.shared) +=
          expr_cycles(nest, guard->operands[0], &seen);
  return set_up;
}

static void add_guards(Subject *subject) {
  List prologues = {0};
  for (const Stmt *at = subject->loop; at; at = stmt_parent(at))
    if (enclosing_loop(at) == enclosing_loop(subject->loop) || !enclosing_loop(at))
      for (const Stmt *earlier = at->prev; earlier; earlier = earlier->prev)
        list_add(nest_arena(subject->nest), &prologues, earlier);
  SetUp set_up = price_guards(subject->nest, &prologues, subject->loop);
  subject->start.entry = set_up.entry;
  subject->nest_guards = set_up.shared;
  subject->nest_set_up = (subject->nest->settings.nested ? WARM_START : COLD_START) + set_up.shared;
}

/* Exceptions are rare. A test of the index is no search that may end at any moment. Nor is one of a group, in
   a loop that is there for its stores. */
static bool leaves_early(Nest *nest, Stmt *loop) {
  if (!loop_is_counted(loop)) return true;
  bool stores = region_has_kind(loop_body(loop), STMT_STORE) || loop_carries_values(loop);
  Method by_groups = METHOD_OF_GROUPS;
  Map grouped = map_new(nest_arena(nest));
  EACH_OF (Division, division, (region_has_exit(loop_body(loop)) ? loop_divisions(nest, loop) : (List){0}))
    if (division->slope) map_put(&grouped, division->let, &by_groups);
  EACH_NESTED (jump, loop_body(loop)) {
    if (!jump_leaves(jump, loop)) continue;
    const Stmt *choice = stmt_parent(jump);
    while (choice->kind == STMT_BLOCK) choice = stmt_parent(choice);
    if (choice->kind == STMT_OPAQUE && choice->region_count == 1) continue;
    Iteration iteration = iteration_of(nest, loop, &grouped);
    if (choice->kind != STMT_IF || course_is_wild(course_in(&iteration, choice->operands[0])) ||
        (!stores && !expr_of_index(choice->operands[0], loop)))
      return true;
  }
  return false;
}

static bool holds_loop_of(const Region *region, int site) {
  EACH_NESTED (loop, region)
    if (loop->kind == STMT_FOR && loop->site == site && !stmt_is_frozen(loop) && loop_is(loop, TRAIT_MAIN) &&
        (loop_has_work(loop) || !loop_is(loop, TRAIT_WHOLE)))
      return true;
  return false;
}

/* The modes of a loop share its calls. One that never divided takes little of the time. */
static double likely_share(const Stmt *loop) {
  double share = loop_is(loop, TRAIT_MAIN) ? 1 : MINOR_SHARE;
  for (const Stmt *at = loop, *test; (test = stmt_parent(at)); at = test) {
    Purpose purpose = test->kind == STMT_IF ? as_if(test)->purpose : PURPOSE_WORK;
    bool is_first = at->region == test->regions;
    double chance = purpose ? (double)as_if(test)->chance / 100 : 1;
    bool has_rival = purpose > PURPOSE_CHECK && holds_loop_of(&test->regions[is_first], loop->site);
    if ((purpose == PURPOSE_SPECIAL && is_first) || (purpose == PURPOSE_MODE && has_rival))
      share *= is_first ? chance : 1 - chance;
    if (purpose == PURPOSE_USUAL && !is_first && has_rival && !loop_is(loop, TRAIT_WHOLE))
      share *= 1 - chance;
  }
  return share;
}

bool loop_is_group(const Stmt *loop) {
  const Stmt *outer = enclosing_loop(loop);
  return !loop_is(loop, TRAIT_WHOLE) && !loop_is(loop, TRAIT_OUTER) && !enclosing_table(loop) && outer &&
         loop_is(outer, TRAIT_OUTER);
}

Subject *describe_loop(Nest *nest, Stmt *loop) {
  Subject *subject = arena_take(nest_arena(nest), sizeof *subject);
  bool scheduled = clauses_schedule(&as_loop(loop)->clauses);
  *subject = (Subject){.nest = nest,
                       .loop = loop,
                       .forced = as_loop(loop)->clauses.require || scheduled || nest->settings.eager,
                       .falls_back = loop_is(loop, TRAIT_WHOLE) && !scheduled && !nest->settings.eager &&
                                     !as_loop(loop)->is.second,
                       .leaves_early = leaves_early(nest, loop),
                       .share = likely_share(loop),
                       .is_bypassed = loop_is_beside_table(nest, loop),
                       .entries = likely_entries(loop),
                       .lanes = loop_lanes(nest, loop),
                       .trips = known_trips(loop),
                       .most_trips = small_bound(loop)};
  EACH_OF (Division, division, all_divisions(nest, loop)) {
    bool matters = !division->varies && division_matters(nest, division, loop);
    if (matters) list_add(nest_arena(nest), &subject->divisions, division);
    if (matters || division_is_slow(division)) list_add(nest_arena(nest), &subject->all_divisions, division);
  }
  subject->start.methods = map_new(nest_arena(nest));
  subject->as_is = iteration_cycles(nest, loop, NULL);
  subject->moves_inward = foresee_interchange(nest, loop) != NULL;
  /* Its inner loops then gain as much as it does, however long they are. */
  if (subject->moves_inward) subject->as_is.long_inner = 0;
  bool is_source = loop_is(loop, TRAIT_WHOLE);
  if (is_source) add_guards(subject);
  subject->baseline = is_source && as_loop(loop)->baseline ? (double)as_loop(loop)->baseline / 100
                                                           : body_pace(&subject->as_is);
  /* The source's figure is a mean, which a cut or a mode may have taken the cheap iterations out of. */
  if (subject->as_is.simd <= 0 && subject->baseline < subject->as_is.scalar)
    subject->baseline = subject->as_is.scalar;
  subject->is_vectorized =
      subject->as_is.simd > 0 && subject->baseline < (subject->as_is.simd + subject->as_is.scalar) / 2;
  return subject;
}

/* Notes what each innermost loop costs as GCC would compile it, before any pass has changed it. */
static bool note_baseline(Nest *nest, Stmt *loop) {
  if (!loop_is_innermost(loop) || !loop_has_work(loop)) return false;
  Cycles cycles = iteration_cycles(nest, loop, NULL);
  double hundredths = 100 * (nest->settings.vectorizes && cycles.simd > 0 ? cycles.simd : cycles.scalar);
  as_loop(loop)->baseline = hundredths < INT_MAX ? (long)hundredths + 1 : INT_MAX;
  return false;
}

const Pass baseline_pass = {"baseline", "estimate what the loops cost as they are",
                            .each_loop = note_baseline, .needs = PROPERTY_COUNTED | PROPERTY_UNSPLIT};
