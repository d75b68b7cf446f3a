/* Chooses among the candidates: first what each loop gains most by, then further versions by gain for each
 * statement. */
#include "analysis/cost/size.h"
#include "transforms/divisions/strategies.h"
#include "transforms/plan/planner.h"

/* GroupNorm's version for groups of 3, its least useful, gains 0.001 for each statement. */
static const double LEAST_GAIN_PER_STATEMENT = 0.0002;
static const double LEAST_SPEED_UP = 1.05, LEAST_AUTOMATIC_SPEED_UP = 1.15;
/* The model errs by up to a third on cheap scalar code, and on latencies: for long division by a word it
   gives a reciprocal 1.15, and the measured figure is 0.79. */
static const double LEAST_SCALAR_SPEED_UP = 1.4;
/* For `x[i] * (i % 7)` it gives 1.5 times GCC's own vector loop, and the measured figure is 0.74. */
static const double LEAST_SPEED_UP_OVER_SIMD = 2.5;
enum { MINOR_SHARE = 10 };

Candidate *chosen_of_kind(const Subject *subject, CandidateKind kind) {
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->chosen && candidate->kind == kind) return candidate;
  return NULL;
}

static int slow_divisions_left(const Subject *subject, const Candidate *candidate) {
  int count = 0;
  EACH_ITEM (Division, division, subject->divisions)
    count += division_is_slow(division) && !(candidate && map_get(&candidate->methods, division->let));
  return count;
}

bool promises_enough(const Subject *subject, const Candidate *candidate) {
  bool saves_divider = !subject->divisions.count ||
                       slow_divisions_left(subject, candidate) < slow_divisions_left(subject, NULL);
  double least = subject->nest->settings.cautious ? LEAST_AUTOMATIC_SPEED_UP : LEAST_SPEED_UP;
  if (!saves_divider || candidate->cycles.waits) least = LEAST_SCALAR_SPEED_UP;
  /* A cheap loop that runs once in each round of another loses a sixth to its gate, so only SIMD is worth
   * that risk. */
  bool gate_repeats = subject->nest->settings.nested && !enclosing_loop(subject->loop) && subject->trips <= 0;
  if (!saves_divider && gate_repeats && candidate->cycles.simd <= 0) return false;
  if (subject->is_vectorized) least = LEAST_SPEED_UP_OVER_SIMD;
  return subject->baseline >= least * usual_pace(subject, candidate);
}

static double gain_of(const Subject *subject, Candidate *candidate) {
  bool was_chosen = candidate->chosen;
  candidate->chosen = false;
  double without = expected_cost(subject);
  candidate->chosen = true;
  double gain = without - expected_cost(subject);
  candidate->chosen = was_chosen;
  return loop_is(subject->loop, TRAIT_MAIN) ? gain : gain / MINOR_SHARE;
}

/* Where the user's word wins, the base is the one that leaves the fewest divisions. */
static void choose_base(const Subject *subject) {
  Candidate *best = NULL;
  double best_gain = 0;
  EACH_ITEM (Candidate, candidate, subject->candidates) {
    if (candidate->kind != KIND_BASE || (!subject->forced && !promises_enough(subject, candidate))) continue;
    double gain = gain_of(subject, candidate);
    int lead =
        subject->forced ? slow_divisions_left(subject, best) - slow_divisions_left(subject, candidate) : 0;
    if (lead > 0 || (lead == 0 && (gain > best_gain || (subject->forced && !best)))) {
      best = candidate;
      best_gain = gain;
    }
  }
  if (best) best->chosen = true;
}

static bool is_open(const Subject *subject, const Candidate *candidate) {
  const Candidate *base = chosen_of_kind(subject, KIND_BASE);
  if (candidate->chosen) return false;
  switch (candidate->kind) {
  case KIND_BASE: return false;
  case KIND_SHORTCUT:
  case KIND_FRACTION: return base && base->steps == candidate->steps;
  case KIND_SPLIT:
  case KIND_PERIOD: return subject->forced || promises_enough(subject, candidate);
  case KIND_BLOCKS: break;
  }
  /* Blocks are built from the widest down. */
  const Candidate *wider = NULL;
  EACH_ITEM (Candidate, other, subject->candidates)
    if (other->length == 2 * candidate->length) wider = other;
  return !wider || wider->chosen || (subject->trips > 0 && subject->trips < wider->length);
}

static Candidate *split_of(const Subject *subject) {
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->kind == KIND_SPLIT) return candidate;
  return NULL;
}

/* A period brings its split along. */
static long added_size(const Subject *subject, const Candidate *candidate) {
  return candidate->size +
         (candidate->kind == KIND_PERIOD && !split_of(subject)->chosen ? split_of(subject)->size : 0);
}

static long take(const Subject *subject, Candidate *candidate) {
  long size = added_size(subject, candidate);
  candidate->chosen = true;
  if (candidate->kind == KIND_PERIOD) split_of(subject)->chosen = true;
  return size;
}

static bool has_rewrite(const Subject *subject) {
  return chosen_of_kind(subject, KIND_BASE) || chosen_of_kind(subject, KIND_SPLIT);
}

/* Clauses apply to the groups, and a loop that must be rewritten may have no other way. */
static bool insists_on_split(const Subject *subject) {
  return subject->forced && split_of(subject) && (!subject->falls_back || !has_rewrite(subject));
}

/* True for a version that only some divisors or a minor part of the loop would run. */
static bool is_extra(const Subject *subject, const Candidate *candidate) {
  return candidate->kind == KIND_FRACTION || (candidate->kind == KIND_PERIOD && !subject->period) ||
         !loop_is(subject->loop, TRAIT_MAIN);
}

static long take_best_version(const List *subjects, long budget, long reserve) {
  const Subject *owner = NULL;
  Candidate *best = NULL;
  double best_yield = 0;
  EACH_ITEM (Subject, subject, *subjects)
    EACH_ITEM (Candidate, candidate, subject->candidates) {
      long size = added_size(subject, candidate);
      if (!is_open(subject, candidate) || size > budget - reserve * is_extra(subject, candidate)) continue;
      double yield = gain_of(subject, candidate) / (double)size;
      bool is_first = loop_is(subject->loop, TRAIT_WHOLE) && !has_rewrite(subject);
      if (yield <= best_yield || (!is_first && yield < LEAST_GAIN_PER_STATEMENT)) continue;
      owner = subject;
      best = candidate;
      best_yield = yield;
    }
  return best ? take(owner, best) : 0;
}

/* A split can leave nothing for the versions that were chosen before it. */
static void drop_idle_versions(const Subject *subject) {
  for (CandidateKind kind = KIND_FRACTION; chosen_of_kind(subject, KIND_SPLIT); kind = KIND_BASE) {
    Candidate *version = chosen_of_kind(subject, kind);
    bool is_needed =
        kind == KIND_BASE && (subject->forced || !subject->falls_back || split_step(subject->split) > 1 ||
                              chosen_of_kind(subject, KIND_FRACTION));
    if (version && !is_needed &&
        gain_of(subject, version) < LEAST_GAIN_PER_STATEMENT * (double)stmt_size(subject->loop))
      version->chosen = false;
    if (kind == KIND_BASE) return;
  }
}

void choose_candidates(Nest *nest, const List *subjects) {
  long budget = budget_left(nest);
  long reserve = budget - spare_budget(nest);
  EACH_ITEM (Subject, subject, *subjects) {
    choose_base(subject);
    if (insists_on_split(subject) && split_of(subject)->size <= budget)
      budget -= take(subject, split_of(subject));
  }
  for (long size; (size = take_best_version(subjects, budget, reserve));) budget -= size;
  EACH_ITEM (Subject, subject, *subjects) drop_idle_versions(subject);
}
