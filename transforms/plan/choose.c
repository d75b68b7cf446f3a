/* Chooses among the candidates: first what each loop gains most by, then further versions by gain for each
 * byte. */
#include "analysis/cost/simd.h"
#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "transforms/divisions/strategies.h"
#include "transforms/plan/planner.h"

/* The first kilobyte must take 3% off the mean time, and the demand rises by as much with each SOFT_BYTES.
   The kernels of `make bench` then add 3 KB each. With 2 KB for SOFT_BYTES they add 4% less, and run 4%
   slower. */
static const double LEAST_GAIN_PER_BYTE = 0.03 / 1024;
enum { SOFT_BYTES = 3072, STATEMENT_BYTES = 16, TABLE_PRIORITY = 4 };
static const double LEAST_SPEED_UP = 1.05, LEAST_AUTOMATIC_SPEED_UP = 1.15;
/* The model errs by up to a third on cheap scalar code, and on latencies: for long division by a word it
   gives a reciprocal 1.15, and the measured figure is 0.79. */
static const double LEAST_SCALAR_SPEED_UP = 1.4;
/* For `x[i] * (i % 7)` it gives 1.5 times GCC's own vector loop, and the measured figure is 0.74. */
static const double LEAST_SPEED_UP_OVER_SIMD = 2.5;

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

/* Several divisions before an inner loop are the digits of an index, and such a loop is often a small window.
 */
static bool is_sliver(const Subject *subject, double pace) {
  double inner = subject->as_is.long_inner;
  return loop_is(subject->loop, TRAIT_WHOLE) && subject->divisions.count == 1 &&
         subject->baseline + inner < LEAST_SPEED_UP * (pace + inner);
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
  double pace = usual_pace(subject, candidate);
  return subject->baseline >= least * pace && !is_sliver(subject, pace);
}

static double gain_of(const Subject *subject, Candidate *candidate) {
  bool was_chosen = candidate->chosen;
  candidate->chosen = false;
  double without = expected_cost(subject);
  candidate->chosen = true;
  double gain = without - expected_cost(subject);
  candidate->chosen = was_chosen;
  return gain * subject->share;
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

/* Of a constant period and a table only one would run, so the faster one is built. */
static bool has_better_rival(const Subject *subject, Candidate *candidate) {
  EACH_ITEM (Candidate, rival, subject->candidates)
    if (rival != candidate && (rival->kind == KIND_TABLE || rival->kind == KIND_PERIOD) &&
        (rival->chosen || (candidate->kind == KIND_TABLE && promises_enough(subject, rival) &&
                           gain_of(subject, rival) >= gain_of(subject, candidate))))
      return true;
  return false;
}

/* A table runs a short period as fast as unrolled code does. */
static bool is_repeated_in_table(const Subject *subject, const Candidate *period) {
  const Candidate *table = chosen_of_kind(subject, KIND_TABLE);
  return period->length > 1 && table && !table->fill.each_entry &&
         (!table->fill.has_second_period || operator_is_quotient(subject->split->op)) &&
         !subject->nest->settings.eager;
}

static bool is_open(const Subject *subject, Candidate *candidate) {
  const Candidate *base = chosen_of_kind(subject, KIND_BASE);
  if (candidate->chosen) return false;
  switch (candidate->kind) {
  case KIND_BASE: return false;
  case KIND_SHORTCUT:
  case KIND_FRACTION: return base && base->steps == candidate->steps;
  case KIND_TABLE:
  case KIND_PERIOD:
    if (subject->period ? has_better_rival(subject, candidate) : is_repeated_in_table(subject, candidate))
      return false;
    return subject->forced || promises_enough(subject, candidate);
  case KIND_EDGES:
  case KIND_SPLIT: return subject->forced || promises_enough(subject, candidate);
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

/* The split that a period or the edges would bring along, or null. */
static Candidate *brought_along(const Subject *subject, const Candidate *candidate) {
  bool needs_split = candidate->kind == KIND_PERIOD || candidate->kind == KIND_EDGES;
  return needs_split && !split_of(subject)->chosen ? split_of(subject) : NULL;
}

static long added_size(const Subject *subject, const Candidate *candidate) {
  return candidate->size + (brought_along(subject, candidate) ? split_of(subject)->size : 0);
}

static double yield_of(const Subject *subject, Candidate *candidate) {
  Candidate *split = brought_along(subject, candidate);
  double gain = split ? gain_of(subject, split) : 0;
  if (split) split->chosen = true;
  gain += gain_of(subject, candidate);
  if (split) split->chosen = false;
  /* Beside a table, half of a split is built in any case, as its plain form. */
  bool is_upgrade = candidate->kind == KIND_SPLIT && chosen_of_kind(subject, KIND_TABLE);
  return gain / ((double)candidate->bytes / (1 + is_upgrade) + (double)(1 + (split ? split->bytes : 0)));
}

static long take(const Subject *subject, Candidate *candidate) {
  long size = added_size(subject, candidate);
  candidate->chosen = true;
  if (brought_along(subject, candidate)) split_of(subject)->chosen = true;
  return size;
}

static bool has_rewrite(const Subject *subject) {
  return chosen_of_kind(subject, KIND_BASE) || chosen_of_kind(subject, KIND_SPLIT) ||
         chosen_of_kind(subject, KIND_TABLE);
}

/* Clauses apply to the groups, and a loop that must be rewritten may have no other way. */
static bool insists_on_split(const Subject *subject) {
  return subject->forced && split_of(subject) && (!subject->falls_back || !has_rewrite(subject));
}

/* Clauses apply to full groups. */
static bool is_demanded(const Subject *subject, const Candidate *candidate) {
  if (candidate->kind == KIND_TABLE) return subject->nest->settings.eager && !subject->period;
  return candidate->kind == KIND_EDGES && loop_is_scheduled(subject->loop) && split_of(subject)->chosen;
}

/* True for a version that only some divisors or a minor part of the loop would run. */
static bool is_extra(const Subject *subject, const Candidate *candidate) {
  return candidate->kind == KIND_FRACTION || (candidate->kind == KIND_PERIOD && !subject->period) ||
         !loop_is(subject->loop, TRAIT_MAIN);
}

/* Tests want every version. */
static double least_yield(const Nest *nest, const List *subjects) {
  long bytes = STATEMENT_BYTES * (nest_size(nest) - nest->source_size);
  EACH_ITEM (Subject, subject, *subjects)
    EACH_ITEM (Candidate, candidate, subject->candidates) bytes += candidate->chosen * candidate->bytes;
  return nest->settings.eager ? 0 : LEAST_GAIN_PER_BYTE * (1 + (double)bytes / SOFT_BYTES);
}

/* It need not earn its bytes. A split that might be SIMD counts as one, since the model cannot see every loop
 * that GCC vectorizes. */
static bool is_first_rewrite(const Subject *subject, const Candidate *candidate) {
  bool might_be_simd = candidate->kind == KIND_SPLIT && !chosen_of_kind(subject, KIND_TABLE) &&
                       loop_looks_vectorizable(subject->loop);
  return loop_is(subject->loop, TRAIT_WHOLE) && (might_be_simd || !has_rewrite(subject));
}

static long take_best_version(const Nest *nest, const List *subjects, long budget, long reserve) {
  double least = least_yield(nest, subjects);
  const Subject *owner = NULL;
  Candidate *best = NULL;
  double best_yield = 0;
  EACH_ITEM (Subject, subject, *subjects)
    EACH_ITEM (Candidate, candidate, subject->candidates) {
      long size = added_size(subject, candidate);
      if (!is_open(subject, candidate) || size > budget - reserve * is_extra(subject, candidate)) continue;
      double yield = yield_of(subject, candidate);
      if (yield < least && !is_first_rewrite(subject, candidate)) continue;
      /* A table serves all short periods, and would gain too little once the commonest had versions. */
      if (candidate->kind == KIND_TABLE && chosen_of_kind(subject, KIND_SPLIT)) yield *= TABLE_PRIORITY;
      if (yield <= best_yield) continue;
      owner = subject;
      best = candidate;
      best_yield = yield;
    }
  return best ? take(owner, best) : 0;
}

static bool is_needed(const Subject *subject, const Candidate *version) {
  const Candidate *split = chosen_of_kind(subject, KIND_SPLIT);

  if (version->kind != KIND_BASE)
    return version->kind == KIND_SPLIT || version->kind == KIND_BLOCKS ||
           (subject->period && version->kind == KIND_PERIOD);
  return !split || subject->forced || !subject->falls_back || split_step(subject->split) > 1 ||
         chosen_of_kind(subject, KIND_FRACTION) || chosen_of_kind(subject, KIND_SHORTCUT);
}

/* A later version can leave little for one that was chosen before it. */
static void drop_idle_versions(const Subject *subject) {
  double least = subject->nest->settings.eager ? 0 : LEAST_GAIN_PER_BYTE;
  int versions = 0;
  EACH_ITEM (Candidate, version, subject->candidates) versions += version->chosen;
  for (int i = subject->candidates.count; i-- && versions > 1;) {
    Candidate *version = subject->candidates.items[i];
    if (!version->chosen || is_needed(subject, version) || yield_of(subject, version) >= least) continue;
    version->chosen = false;
    versions--;
  }
}

/* Arrays that overlap get no table, and are to be split all the same. */
static void back_up_table(const Subject *subject) {
  Candidate *split = split_of(subject);
  if (!split || split->chosen || !chosen_of_kind(subject, KIND_TABLE) || !promises_enough(subject, split))
    return;
  split->chosen = split->is_plain = true;
}

void choose_candidates(Nest *nest, const List *subjects) {
  long budget = budget_left(nest);
  long reserve = budget - spare_budget(nest);
  EACH_ITEM (Subject, subject, *subjects) {
    choose_base(subject);
    if (insists_on_split(subject) && split_of(subject)->size <= budget)
      budget -= take(subject, split_of(subject));
    EACH_ITEM (Candidate, candidate, subject->candidates)
      if (is_demanded(subject, candidate) && added_size(subject, candidate) <= budget)
        budget -= take(subject, candidate);
  }
  for (long size; (size = take_best_version(nest, subjects, budget, reserve));) budget -= size;
  EACH_ITEM (Subject, subject, *subjects) {
    back_up_table(subject);
    drop_idle_versions(subject);
  }
}
