/* A round of planning. It writes what it chooses on each loop and division, and changes no code.

     for %c plan(payback=9 split=1 period=2) { ... %c div %d plan(split=1) ... } */
#include "transforms/plan/planner.h"

#include <math.h>

/* Of the time of the best candidate. Constants that the model put a tenth ahead ran at 0.41 to 0.8 of its
   speed, in the benchmarks `resample_linear` and `hash_buckets`, since few rewrites take up a constant
   divisor. */
static const double SHARE_OF_CONSTANTS = 0.8;
/* Of one that has been timed. At 0.7 by the model, constants ran at 0.57 of its speed in `hash_buckets`. */
static const double SHARE_OF_MEASURED = 0.5;

static bool has_varying_divisor(const Stmt *loop) {
  return loop_is(loop, TRAIT_WHOLE) && loop_has_varying_divisor(loop);
}

bool loop_divides_slowly(Nest *nest, Stmt *loop) {
  EACH_OF (Division, division,
           (as_loop(loop)->is.walked ? loop_divisions(nest, loop) : all_divisions(nest, loop)))
    if (division_is_slow(division)) return true;
  return false;
}

static bool is_asked(const Strategy *strategy, Round round) {
  return strategy->round == round || (round == ROUND_PARTITION && strategy->round == ROUND_REPLACE);
}

/* The canonical form may have removed its divisions. It then needs only the gate. */
static bool has_gained(const Nest *nest, const Stmt *loop) {
  return as_loop(loop)->baseline && source_loop_divided(nest, loop) && !has_varying_divisor(loop);
}

/* Null if there is no candidate. With `only`, no other strategy is asked, and the loop counts as forced. */
static Subject *ask_strategies(Nest *nest, Stmt *loop, Round round, const Strategy *only) {
  bool divides = loop_divisions(nest, loop).count || has_varying_divisor(loop);
  /* Unasked, the parts of a loop with calls would be code for little gain, as none gets vectors. */
  bool is_kept_whole =
      nest->settings.cautious && region_effects(loop_body(loop)) & (OPAQUE_WRITES | OPAQUE_LEAVES);
  Subject *subject =
      round <= ROUND_PARTITION && !only && has_gained(nest, loop) ? describe_loop(nest, loop) : NULL;
  if (subject && !subject->divisions.count)
    offer(subject, candidate_like(subject, &subject->start, NULL, "hoist", RANK_BASE));
  for (const Strategy *const *each = strategies; *each; each++) {
    const Strategy *strategy = *each;
    if ((only ? strategy != only : !is_asked(strategy, round)) ||
        (subject && subject->is_claimed && strategy->round == round) ||
        (strategy->round != ROUND_REPLACE && is_kept_whole) ||
        !(strategy->applies ? strategy->applies(nest, loop) : divides))
      continue;
    if (!subject) subject = describe_loop(nest, loop);
    subject->forced |= only != NULL;
    subject->falls_back &= !only;
    if (strategy->applies || subject->divisions.count || has_varying_divisor(loop))
      strategy->propose(subject);
  }
  return subject && subject->candidates.count ? subject : NULL;
}

/* The planner passes over some periods, as they are rare. A copy with the constant gets that one unrolled. */
static bool period_pays(Nest *nest, Subject *subject, long period) {
  const Candidate *unrolled = NULL;
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (period && candidate->period == period) unrolled = candidate;
  if (!unrolled) return false;
  List subjects = list_of(nest_arena(nest), subject);
  choose_candidates(nest, &subjects);
  double best = INFINITY;
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->chosen) best = fmin(best, profiled_pace(subject, candidate, period));
  return isfinite(best) && profiled_pace(subject, unrolled, period) < SHARE_OF_CONSTANTS * best;
}

/* Where no candidate pays, GCC uses the constants itself. */
bool constants_pay(Nest *nest, Stmt *loop, const Map *methods, long period) {
  Subject *subject = ask_strategies(nest, loop, ROUND_PARTITION, NULL);
  double best = INFINITY;
  EACH_ITEM (Candidate, candidate, (subject ? subject->candidates : (List){0}))
    if (promises_enough(subject, candidate))
      best = fmin(best, profiled_pace(subject, candidate, period ? period : LONG_GROUP));
  Cycles constants = iteration_cycles(nest, loop, methods);
  nest_remark(nest, REMARK_PLAN, loop->site,
              "%%%s: with the divisors of the profile: %.2f cycles an iteration, else %.2f",
              loop->result->name, body_pace(&constants), best);
  double share = nest->settings.measured ? SHARE_OF_MEASURED : SHARE_OF_CONSTANTS;
  return isfinite(best) && (body_pace(&constants) < share * best || period_pays(nest, subject, period));
}

static Reason why_it_stays(const Subject *subject, const Division *division) {
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if ((subject->trips > 0 || subject->most_trips) && method_for(candidate, division) &&
        promises_enough(subject, candidate))
      return REASON_ENOUGH_TRIPS;
  if (!division_is_slow(division)) return subject->is_vectorized ? REASON_SCALAR_SOURCE : REASON_COSTLY;
  if (subject->as_is.long_inner > 0 && loop_is_innermost(subject->loop)) return REASON_SHORT_CALLS;
  return subject->as_is.waits ? REASON_NO_RECURRENCE : REASON_EXPOSED;
}

/* A division that some candidate could remove, and no chosen one does, says why. */
static void mark_declined(const Subject *subject) {
  EACH_ITEM (Division, division, subject->all_divisions) {
    bool could = false;
    bool does = false;
    EACH_ITEM (Candidate, candidate, subject->candidates) {
      bool removes = method_for(candidate, division) != NULL;
      could |= removes;
      does |= removes && candidate->chosen;
    }
    as_let(division->let)->stays_for = could && !does ? why_it_stays(subject, division) : REASON_UNKNOWN;
  }
}

static void explain(const Subject *subject) {
  Nest *nest = subject->nest;
  const Stmt *loop = subject->loop;
  const char *name = loop->result->name;
  nest_remark(nest, REMARK_PLAN, loop->site, "%%%s: as it is: %.2f cycles an iteration", name,
              subject->baseline);
  EACH_ITEM (Candidate, candidate, subject->candidates)
    nest_remark(nest, REMARK_PLAN, loop->site,
                "%%%s: %s: %.2f cycles an iteration, set-up %.0f + %.0f once, %ld statements, %ld bytes%s",
                name, candidate->name, usual_pace(subject, candidate), candidate->entry,
                shared_set_up(subject, candidate), candidate->size, candidate->bytes,
                candidate->chosen ? "; chosen" : "");
  const char *plan = plan_text(nest, as_loop(loop)->plan);
  nest_remark(nest, REMARK_PLAN, loop->site, "%%%s:%s", name, *plan ? plan : " left as it is");
}

static bool is_part_of_rewrite(const Stmt *loop) {
  while (loop && loop_is(loop, TRAIT_WHOLE)) loop = enclosing_loop(loop);
  return loop != NULL;
}

/* The first round's prices foresee the later ones. */
static void estimate(const Subject *subject) {
  Estimate estimate = {.site = subject->loop->site};
  EACH_ITEM (Candidate, candidate, subject->candidates)
    estimate.bytes += candidate->chosen * candidate->bytes;
  bool has_choice = chosen_of_rank(subject, RANK_BASE, NULL) || chosen_of_rank(subject, RANK_VERSION, NULL);
  if (has_choice && loop_is(subject->loop, TRAIT_WHOLE)) estimate.gain = expected_speed_up(subject);
  if (estimate.gain > 0 && subject->nest->settings.profiled && !is_part_of_rewrite(subject->loop)) {
    double cycles;
    double gain = profiled_speed_up(subject, &cycles);
    nest_remark(subject->nest, REMARK_PLAN, subject->loop->site,
                "%%%s: by the profile: %.0f cycles, and %.2f times as fast", subject->loop->result->name,
                cycles, gain);
  }
  Arena *arena = nest_arena(subject->nest);
  LIST_ADD_COPY(arena, &subject->nest->estimates, estimate);
}

/* The first that does so takes all the loops in it off the list. */
static void postpone(Nest *nest, List *loops) {
  for (int i = 0; i < loops->count; i++)
    for (const Strategy *const *each = strategies; *each; each++) {
      Stmt *outer = loops->items[i];
      if (!(*each)->postpones || !(*each)->postpones(nest, outer)) continue;
      EACH_NESTED (inner, loop_body(outer))
        if (list_has(loops, inner)) list_remove(loops, inner);
    }
}

/* A loop's divisions are planned once. The rounds that only give it another form look at it again. */
static bool plan_round(Nest *nest, Round round) {
  List loops = active_loops(nest);
  List subjects = {0};
  bool removes = round == ROUND_PARTITION || round == ROUND_REPLACE;
  nest->planned = true;
  if (round == ROUND_PARTITION) postpone(nest, &loops);
  EACH_ITEM (Stmt, loop, loops) {
    Subject *subject =
        !removes || !as_loop(loop)->is.planned ? ask_strategies(nest, loop, round, NULL) : NULL;
    as_loop(loop)->is.planned |= removes;
    if (subject) list_add(nest_arena(nest), &subjects, subject);
  }
  choose_candidates(nest, &subjects);
  EACH_ITEM (Subject, subject, subjects) {
    if (round != ROUND_ORDER || chosen_of_rank(subject, RANK_BASE, NULL)) write_plan(subject);
    explain(subject);
    estimate(subject);
    if (removes) mark_declined(subject);
  }
  return false;
}

bool apply_strategy(Nest *nest, const Strategy *strategy) {
  List loops = nest->planned ? (List){0} : active_loops(nest);
  EACH_ITEM (Stmt, loop, loops) {
    Subject *subject = ask_strategies(nest, loop, strategy->round, strategy);
    if (!subject) continue;
    EACH_ITEM (Candidate, candidate, subject->candidates)
      candidate->chosen = candidate == subject->candidates.items[0] || candidate->demand ||
                          candidate->rank == RANK_REFINEMENT;
    write_plan(subject);
  }
  bool changed = false;
  for (int i = 0; i < MOST_BUILDERS && strategy->builders[i].step; i++) {
    if (changed) simplify_nest(nest);
    changed |= build_step(nest, &strategy->builders[i]);
  }
  return changed;
}

static bool plan_partitions(Nest *nest) { return plan_round(nest, ROUND_PARTITION); }
static bool plan_replacements(Nest *nest) { return plan_round(nest, ROUND_REPLACE); }
static bool plan_order(Nest *nest) { return plan_round(nest, ROUND_ORDER); }
static bool plan_vectors(Nest *nest) { return plan_round(nest, ROUND_VECTORS); }

const Pass plan_pass = {"plan", "price the ways to remove each loop's divisions, and choose",
                        .run = plan_partitions, .needs = NEEDS_OF_STRATEGIES,
                        .invalidates = PROPERTY_UNSPLIT};
const Pass plan_rest_pass = {"plan-rest", "plan for the divisions that are left, with no partition on offer",
                             .run = plan_replacements, .needs = NEEDS_OF_STRATEGIES,
                             .invalidates = PROPERTY_UNSPLIT};
const Pass plan_order_pass = {"plan-order", "plan the order of the loops", .run = plan_order,
                              .needs = NEEDS_OF_STRATEGIES};
const Pass plan_vectors_pass = {"plan-vectors", "plan the form of the vector loops", .run = plan_vectors,
                                .needs = PROPERTY_COUNTED};
