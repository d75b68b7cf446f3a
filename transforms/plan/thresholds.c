/* Turns the chosen candidates into a plan: from which trip count and which divisor each version runs. */
#include "analysis/loops/loops.h"
#include "transforms/plan/planner.h"

#include <limits.h>
#include <math.h>

enum {
  LONGEST_CHECKED_GROUP = 128,
  HIGHEST_THRESHOLD = 4096,
  EAGER_SPLIT = 6,
  EAGER_TABLE = 12,
  EAGER_TABLE_GROUP = 9,
  SHORT_GROUP = 5,
  USUAL_TRIPS = 2048,
  GATE_CYCLES = 1
};
/* A loop that leaves just after its set-up loses this share of its time at most. */
static const double EARLY_LOSS = 0.12;

/* How many iterations gain that many cycles. */
static long repaying(double cycles, double gain) {
  return cycles <= 0 ? 0 : lround(fmin(cycles / fmax(gain, 0.01), HIGHEST_THRESHOLD));
}

static bool is_unrolled(const Plan *plan, long period) {
  for (int i = 0; i < plan->period_count; i++)
    if (plan->periods[i] == period) return true;
  return false;
}

static double split_pace(const Subject *subject, long period) {
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->chosen && candidate->kind == KIND_PERIOD && candidate->length == period)
      return candidate_pace(subject, candidate, period);
  const Candidate *edges = chosen_of_kind(subject, KIND_EDGES);
  return candidate_pace(subject, edges ? edges : chosen_of_kind(subject, KIND_SPLIT), period);
}

/* Sets the shortest group that the split serves, and returns its pace at the worst of those. To be served, a
   group must beat the version below, and gain half as much over the source as a long one. */
static double bound_groups(const Subject *subject, double lower_pace, Plan *plan) {
  if (subject->period) return split_pace(subject, subject->period);
  double worst = split_pace(subject, 2L * LONGEST_CHECKED_GROUP);
  double limit = fmax(worst, fmin(lower_pace, (subject->baseline + worst) / 2));
  for (long period = LONGEST_CHECKED_GROUP; period > 0; period--) {
    if (!period_is_possible(subject, period)) continue;
    bool is_listed = is_unrolled(plan, period);
    if (!is_listed && !plan->steps[PLAN_GROUP] && split_pace(subject, period) > limit)
      plan->steps[PLAN_GROUP] = period + 1;
    if (is_listed || !plan->steps[PLAN_GROUP]) worst = fmax(worst, split_pace(subject, period));
  }
  return worst;
}

/* The trip count from which a version beats the one below it, and repays the whole set-up in one run. */
static long crossing(const Subject *subject, const Candidate *upper, double pace, double worst_pace,
                     const Candidate *lower) {
  double over_source = upper->entry + (subject->falls_back ? upper->shared + subject->nest_set_up : 0);
  long trips = worst_pace < subject->baseline ? repaying(over_source, subject->baseline - worst_pace) : 0;
  if (lower) {
    double extra = upper->entry - lower->entry + (upper->shared - lower->shared) / subject->entries;
    long beats = repaying(extra, candidate_pace(subject, lower, 1) - pace);
    if (beats > trips) trips = beats;
  }
  return subject->trips > 0 && trips > subject->trips ? subject->trips : trips > 1 ? trips : 1;
}

/* The first version of a loop takes over from the source's code. */
static void write_entry(const Subject *subject, const Candidate *first, double pace, Plan *plan) {
  double gain = subject->baseline - pace;
  if (!subject->falls_back || gain <= 0) return;
  double once = first->shared + subject->nest_set_up;
  if (subject->leaves_early && loop_is_innermost(subject->loop)) {
    long warm_up =
        repaying(first->entry + (enclosing_loop(subject->loop) ? 0 : once), EARLY_LOSS * subject->baseline);
    plan->steps[PLAN_WARM_UP] = warm_up > 1 ? warm_up : 0;
    /* The warm-up serves short calls too, and the jump to it would cost a search of two steps a seventh. */
    if (warm_up > 1 && !enclosing_loop(subject->loop) && subject->nest_guards <= GATE_CYCLES) return;
  }
  plan->steps[PLAN_FROM] =
      1 + (plan->steps[PLAN_WARM_UP] ? plan->steps[PLAN_WARM_UP] : repaying(first->entry, gain));
  plan->steps[PLAN_PAYBACK] = 1 + repaying(once, gain);
  long most = subject->trips > 0 ? subject->trips : subject->most_trips;
  bool never_runs = most > 0 && (double)(most - plan->steps[PLAN_FROM] + 1) * subject->entries <
                                    (double)plan->steps[PLAN_PAYBACK];
  if (never_runs) plan->steps[PLAN_FROM] = plan->steps[PLAN_PAYBACK] = plan->steps[PLAN_WARM_UP] = 0;
}

static void write_split(const Subject *subject, const Candidate *split, const Candidate *lower, Plan *plan) {
  plan->steps[PLAN_COMPARE] = split->steps >> PLAN_COMPARE & 1;
  plan->steps[PLAN_SPLIT] = plan->steps[PLAN_SPLIT_FROM] = 1;
  plan->steps[PLAN_PLAIN] = split->is_plain;
  plan->steps[PLAN_EDGES] = chosen_of_kind(subject, KIND_EDGES) != NULL;
  double pace = split_pace(subject, subject->period ? subject->period : USUAL_GROUP);
  bool is_bare =
      !lower && subject->forced &&
      (!subject->falls_back ||
       split_pace(subject, subject->period ? subject->period : LONGEST_CHECKED_GROUP) >= subject->baseline);
  if (is_bare || clauses_schedule(&as_loop(subject->loop)->clauses)) return;
  double lower_pace = lower ? candidate_pace(subject, lower, 1) : subject->baseline;
  /* Under `eager`, tests must reach the split. */
  if (subject->nest->settings.eager) {
    plan->steps[PLAN_SPLIT_FROM] = EAGER_SPLIT;
    return;
  }
  double worst = bound_groups(subject, lower_pace, plan);
  if (!lower && subject->falls_back) {
    write_entry(subject, split, worst, plan);
    return;
  }
  plan->steps[PLAN_SPLIT_FROM] = crossing(subject, split, fmin(pace, worst), worst, lower);
  Subject repeated = *subject;
  repeated.falls_back = false;
  long least = crossing(&repeated, split, fmin(pace, worst), worst, lower);
  if (enclosing_loop(subject->loop) && least < plan->steps[PLAN_SPLIT_FROM])
    plan->steps[PLAN_SHARED_FROM] = least;
}

/* The bound at which the table gains most over the split. Lengths are taken to be as likely
   as their inverse, and multiples of 8 four times that. */
static long longest_tabulated(const Subject *subject, Candidate table, bool is_shared, const Plan *plan) {
  table.fill.rows = is_shared && table.fill.rows > 1 ? 2 * MANY_ROWS : 1;
  double gain = 0;
  double most = 0;
  long best = 1;
  for (long period = 1; period <= 2L * LONGEST_CHECKED_GROUP; period++) {
    if (!period_is_possible(subject, period) ||
        (is_unrolled(plan, period) && !table.fill.has_second_period) ||
        (!is_shared && period % subject->lanes == 0))
      continue;
    long trips =
        USUAL_TRIPS + (is_shared && table.fill.longest_period ? 4 * period * (period + MANY_PERIODS) : 0);
    gain += log(split_pace(subject, period) / (candidate_pace(subject, &table, period) +
                                               fill_set_up(&table.fill, trips, period) / (double)trips)) /
            (double)period * (period % 8 ? 1 : 4);
    if (gain <= most) continue;
    most = gain;
    best = period;
  }
  return best < 2L * LONGEST_CHECKED_GROUP - 1 ? best : INT_MAX;
}

static void write_table(const Subject *subject, const Candidate *table, const Candidate *base, Plan *plan) {
  bool is_eager = subject->nest->settings.eager;
  bool has_split = plan->steps[PLAN_SPLIT];
  long period = subject->period ? subject->period : has_split ? SHORT_GROUP : USUAL_GROUP;
  double pace = candidate_pace(subject, table, period);
  double other = base ? candidate_pace(subject, base, 1) : subject->baseline;
  if (has_split) other = fmin(other, split_pace(subject, period));
  if (!base && !has_split) write_entry(subject, table, pace, plan);
  double set_up = table->entry + table->shared +
                  fill_set_up(&table->fill, table->fill.block / 2, period) * table->fill.rows;
  /* Against GCC's own vector loop, the measured crossing was at twice the model's. */
  if (subject->is_vectorized) set_up *= 2;
  plan->steps[PLAN_TABLE] = is_eager ? EAGER_TABLE : 1 + repaying(set_up, other - pace);
  if (!has_split || subject->period || plan->steps[PLAN_PLAIN]) return;
  plan->steps[PLAN_TABLE_GROUP] =
      is_eager ? EAGER_TABLE_GROUP : longest_tabulated(subject, *table, false, plan);
  if (!is_eager && (table->fill.rows > 1 || !table->fill.each_entry))
    plan->steps[PLAN_TABLE_SHARED] = longest_tabulated(subject, *table, true, plan);
}

void write_plan(const Subject *subject) {
  Plan *plan = &as_loop(subject->loop)->plan;
  if (chosen_of_kind(subject, KIND_PERIOD)) plan->period_count = 0;
  EACH_ITEM (Candidate, candidate, subject->candidates) {
    if (candidate->chosen && candidate->kind == KIND_PERIOD)
      plan->periods[plan->period_count++] = candidate->length;
    if (candidate->chosen && candidate->kind == KIND_BLOCKS) plan->steps[PLAN_BLOCKS] = candidate->length;
  }
  const Candidate *base = chosen_of_kind(subject, KIND_BASE);
  const Candidate *fraction = chosen_of_kind(subject, KIND_FRACTION);
  const Candidate *split = chosen_of_kind(subject, KIND_SPLIT);
  for (PlanStep step = 0; base && step < PLAN_STEPS; step++) plan->steps[step] |= base->steps >> step & 1;
  if (base) write_entry(subject, base, candidate_pace(subject, base, 1), plan);
  double pace = fraction ? candidate_pace(subject, fraction, 1) : 0;
  if (fraction) plan->steps[PLAN_FRACTION] = crossing(subject, fraction, pace, pace, base);
  plan->steps[PLAN_SHORTCUT] = base && chosen_of_kind(subject, KIND_SHORTCUT);
  if (split) write_split(subject, split, base, plan);
  if (chosen_of_kind(subject, KIND_TABLE))
    write_table(subject, chosen_of_kind(subject, KIND_TABLE), base, plan);
}
