/* What a loop takes with a set of candidates, over the trip counts and divisors that it is likely to see. */
#include "analysis/cost/simd.h"
#include "transforms/plan/planner.h"

#include <math.h>

/* Cycles for each group beside its work, from the sweep of divisors on Zen 3: of a scalar loop, of GCC's
   vector loop with its tails, and of blocks. */
enum { SCALAR_RUN = 3, VECTOR_RUN = 6, BLOCK_RUN = 2 };

static const double LOOP_CYCLES = 0.5; /* The step and the test, which an unrolled period runs once. */
enum { LONG_GROUP = 256 };

static const long likely_trips[] = {4, 8, 16, 32, 64, 256, 1024, 4096};
/* A guess, in percent. Powers of two are the commonest, and subsampling by 2 most of all. */
static const struct {
  long period, weight;
} likely_periods[] = {{1, 8},  {2, 16}, {3, 7},   {4, 12}, {5, 3},   {6, 3},  {7, 2},
                      {8, 10}, {12, 4}, {16, 10}, {30, 5}, {64, 12}, {256, 8}};

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

bool period_is_possible(const Subject *subject, long period) {
  const Division *by = subject->split;
  if (subject->period) return period == subject->period;
  return !by || (by->op != OP_AND && !expr_is_power_of_two(by->divisor)) || !(period & (period - 1));
}

static double vector_loop(const Subject *subject, const Cycles *cycles, long trips) {
  long half = subject->lanes > 2 ? subject->lanes / 2 : subject->lanes;
  long vectors = trips / subject->lanes + trips % subject->lanes / half;
  return VECTOR_RUN + (double)(vectors * subject->lanes) * cycles->simd +
         (double)(trips % half) * cycles->scalar;
}

static double blocks(const Subject *subject, const Cycles *cycles, long trips, long width) {
  long count = (trips + width - 1) / width;
  return BLOCK_RUN + (double)(count * (subject->lanes + width)) / 2 * cycles->simd;
}

static double run_cycles(const Subject *subject, const Candidate *split, long length) {
  const Cycles *cycles = &split->cycles;
  if (cycles->simd <= 0) return SCALAR_RUN + (double)length * cycles->scalar;
  for (long width = subject->lanes;
       split->overlaps && width >= NARROWEST_BLOCK && 4 * width >= subject->lanes; width /= 2)
    if (length >= width) return blocks(subject, cycles, length, width);
  return vector_loop(subject, cycles, length);
}

double candidate_pace(const Subject *subject, const Candidate *candidate, long period) {
  const Cycles *cycles = &candidate->cycles;
  double each_group = cycles->each_group / (double)period;
  if (candidate->kind == KIND_SPLIT)
    return each_group + run_cycles(subject, candidate, period) / (double)period;
  if (candidate->kind != KIND_PERIOD) return cycles->simd > 0 ? cycles->simd : cycles->scalar;
  /* With a division for each group, the loop over groups stays scalar. */
  bool is_simd = cycles->simd > 0 && !cycles->groups_divide;
  /* Shuffles about double the cost of a vector, and triple it for an odd period. */
  double shuffles = period & (period - 1) ? 3 : 2;
  return is_simd ? shuffles * (cycles->simd + each_group / (double)subject->lanes)
                 : fmax(cycles->scalar - LOOP_CYCLES, 0.5) + LOOP_CYCLES / (double)period + each_group;
}

double usual_pace(const Subject *subject, const Candidate *candidate) {
  return candidate_pace(subject, candidate,
                        candidate->length ? candidate->length
                        : subject->period ? subject->period
                                          : LONG_GROUP);
}

static double candidate_cycles(const Subject *subject, const Candidate *candidate, long trips, long period) {
  if (candidate->kind == KIND_PERIOD && candidate->length != period) return INFINITY;
  if (candidate->kind == KIND_BLOCKS) {
    bool suits =
        trips >= candidate->length && (candidate->length == subject->lanes || trips < 2 * candidate->length);
    return suits ? blocks(subject, &candidate->cycles, trips, candidate->length) : INFINITY;
  }
  if (candidate->kind == KIND_SPLIT && period > trips) period = trips;
  return candidate->entry + (candidate->shared + subject->nest_set_up) / subject->entries +
         (double)trips * candidate_pace(subject, candidate, period);
}

static double best_cycles(const Subject *subject, long trips, long period) {
  bool has_source = subject->falls_back || !chosen_of_kind(subject, KIND_BASE);
  bool is_blocks = ((const Candidate *)subject->candidates.items[0])->kind == KIND_BLOCKS;
  double best = is_blocks    ? vector_loop(subject, &subject->as_is, trips)
                : has_source ? (double)trips * subject->baseline
                             : INFINITY;
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->chosen) best = fmin(best, candidate_cycles(subject, candidate, trips, period));
  return best;
}

static double cost_at(const Subject *subject, long trips) {
  if (subject->most_trips && trips > subject->most_trips) trips = subject->most_trips;
  if (subject->period || !subject->split)
    return log(best_cycles(subject, trips, subject->period ? subject->period : 1));
  double sum = 0;
  double weights = 0;
  for (int i = 0; i < COUNT_OF(likely_periods); i++) {
    if (!period_is_possible(subject, likely_periods[i].period)) continue;
    sum += (double)likely_periods[i].weight * log(best_cycles(subject, trips, likely_periods[i].period));
    weights += (double)likely_periods[i].weight;
  }
  return sum / weights;
}

double expected_cost(const Subject *subject) {
  if (subject->trips > 0) return cost_at(subject, subject->trips);
  double sum = 0;
  /* A part of a split is as long as a group. */
  bool is_group = !loop_is(subject->loop, TRAIT_WHOLE) && !loop_is(subject->loop, TRAIT_OUTER) &&
                  enclosing_loop(subject->loop) && loop_is(enclosing_loop(subject->loop), TRAIT_OUTER);
  for (int i = 0; i < COUNT_OF(likely_periods) && is_group; i++)
    sum += (double)likely_periods[i].weight / 100 * cost_at(subject, likely_periods[i].period);
  for (int i = 0; i < COUNT_OF(likely_trips) && !is_group; i++)
    sum += cost_at(subject, likely_trips[i]) / COUNT_OF(likely_trips);
  return sum;
}
