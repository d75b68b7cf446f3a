/* Plans every loop that has no plan yet. The nest's code does not change.

     for %c = 0 to %n { ... %c div %d ... }
       =>    for %c = 0 to %n plan(payback=9 split=1 count=1 period=2) { ... }

   A split makes new loops, so the pipeline plans again after each one. The last round offers blocks, and no
   split. */
#include "analysis/cost/simd.h"
#include "analysis/loops/loops.h"
#include "transforms/passes.h"
#include "transforms/plan/planner.h"

static bool has_lost_division(const Nest *nest, const Stmt *loop) {
  return as_loop(loop)->baseline && source_loop_divided(nest, loop);
}

/* Such divisions may still be those of a slice. */
static bool has_varying_divisor(const Stmt *loop) {
  EACH_NESTED (let, loop_body(loop))
    if (let_uses_divider(let) && !expr_is_invariant(source_division(let)->args[1], loop))
      return loop_is(loop, TRAIT_WHOLE);
  return false;
}

static Reason why_it_stays(const Subject *subject, const Division *division) {
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if ((subject->trips > 0 || subject->most_trips) && map_get(&candidate->methods, division->let) &&
        promises_enough(subject, candidate))
      return REASON_ENOUGH_TRIPS;
  if (!division_is_slow(division)) return subject->is_vectorized ? REASON_SCALAR_SOURCE : REASON_COSTLY;
  return subject->as_is.waits ? REASON_NO_RECURRENCE : REASON_EXPOSED;
}

/* A division that some candidate could remove, and no chosen one does, says why. */
static void mark_declined(const Subject *subject) {
  EACH_ITEM (Division, division, subject->divisions) {
    bool could = false;
    bool does = false;
    EACH_ITEM (Candidate, candidate, subject->candidates) {
      bool removes = map_get(&candidate->methods, division->let) != NULL;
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
                candidate->shared + subject->nest_set_up, candidate->size, candidate->bytes,
                candidate->chosen ? "; chosen" : "");
  const char *plan = plan_text(nest, &as_loop(loop)->plan);
  nest_remark(nest, REMARK_PLAN, loop->site, "%%%s:%s", name, *plan ? plan : " left as it is");
}

/* The first round's prices foresee the later ones. */
static void estimate(const Subject *subject) {
  Estimate estimate = {.site = subject->loop->site};
  bool has_choice = false;
  EACH_ITEM (Candidate, candidate, subject->candidates) {
    estimate.bytes += candidate->chosen * candidate->bytes;
    has_choice |= candidate->chosen && candidate->kind != KIND_BLOCKS;
  }
  if (has_choice && loop_is(subject->loop, TRAIT_WHOLE)) estimate.gain = expected_speed_up(subject);
  Arena *arena = nest_arena(subject->nest);
  list_add(arena, &subject->nest->estimates, arena_copy(arena, &estimate, sizeof estimate));
}

static void decide_on(Nest *nest, const List *subjects) {
  choose_candidates(nest, subjects);
  EACH_ITEM (Subject, subject, *subjects) {
    write_plan(subject);
    explain(subject);
    estimate(subject);
  }
}

static void plan_divisions(Nest *nest, bool may_split) {
  List loops = active_loops(nest);
  List subjects = {0};
  nest->planned = true;
  EACH_ITEM (Stmt, loop, loops) {
    if (as_loop(loop)->is.planned) continue;
    as_loop(loop)->is.planned = true;
    bool has_digits = may_split && has_varying_divisor(loop);
    if (!loop_divisions(nest, loop).count && !has_lost_division(nest, loop) && !has_digits) continue;
    Subject *subject = describe_loop(nest, loop);
    subject->has_lost_division = has_lost_division(nest, loop) && !has_digits;
    if (subject->divisions.count || subject->has_lost_division || has_digits)
      list_candidates(subject, may_split);
    if (subject->candidates.count) list_add(nest_arena(nest), &subjects, subject);
  }
  decide_on(nest, &subjects);
  EACH_ITEM (Subject, subject, subjects) mark_declined(subject);
}

static bool run_round(Nest *nest) {
  plan_divisions(nest, true);
  return false;
}

static bool run_last_round(Nest *nest) {
  plan_divisions(nest, false);
  List loops = active_loops(nest);
  List subjects = {0};
  EACH_ITEM (Stmt, loop, loops) {
    /* The loop that reads a table is as long as a row, so its tail is a small part of it. */
    if (enclosing_table(loop) || !blocks_condition(nest, loop) || as_loop(loop)->clauses.tile ||
        as_loop(loop)->clauses.tail || as_loop(loop)->clauses.unroll || as_loop(loop)->clauses.rotate)
      continue;
    Subject *subject = describe_loop(nest, loop);
    list_blocks(subject);
    if (subject->candidates.count) list_add(nest_arena(nest), &subjects, subject);
  }
  decide_on(nest, &subjects);
  return false;
}

const Pass plan_pass = {"plan", "cost the ways to remove each loop's divisions, and choose", run_round,
                        .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED | PROPERTY_UNSCHEDULED};
const Pass plan_last_pass = {"plan-last", "the same without a split, and choose blocks", run_last_round,
                             .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED | PROPERTY_UNSCHEDULED};
