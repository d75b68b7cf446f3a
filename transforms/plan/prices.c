/* What a loop takes with a set of candidates, over the trip counts and divisors that it is likely to see. */
#include "analysis/cost/simd.h"
#include "analysis/loops/loops.h"
#include "transforms/plan/planner.h"

#include <math.h>

/* Cycles for each group beside its work, from the sweep of divisors on Zen 3: of a scalar loop, of GCC's
   vector loop with its tails, and of blocks. */
enum { SCALAR_RUN = 3, VECTOR_RUN = 4, BLOCK_RUN = 2 };
/* A run that finds its own bounds takes so many more. */
static const double CLAMP_CYCLES = 1.5;
/* Of x86 code, beside the bodies: a scalar loop, and a vector loop with the tests of its tails. */
enum { SCALAR_LOOP_BYTES = 20, VECTOR_LOOP_BYTES = 140 };

static const double LOOP_CYCLES = 0.5; /* The step and the test, which an unrolled period runs once. */
enum {
  LONG_GROUP = 256,
  LONG_LOOP = 1024,
  WAY_IN = 100 /* Cycles from the gate to a version that is not in a group. */
};

static const long likely_trips[] = {4, 8, 16, 32, 64, 256, 1024, 4096};
/* A guess, in percent. Powers of two are the commonest, and subsampling by 2 most of all. */
static const struct {
  long period, weight;
} likely_periods[] = {{1, 8},  {2, 16}, {3, 7},   {4, 12}, {5, 3},   {6, 3},   {7, 2},
                      {8, 10}, {12, 4}, {16, 10}, {30, 5}, {64, 10}, {256, 6}, {4096, 4}};

enum { TYPICAL_CASE = 3 }; /* Times its weight. */

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

long loop_bytes(const Cycles *cycles) {
  return cycles->scalar_bytes +
         (cycles->simd > 0 ? VECTOR_LOOP_BYTES + 2 * cycles->vector_bytes : SCALAR_LOOP_BYTES);
}

bool period_is_possible(const Subject *subject, long period) {
  const Division *by = subject->split;
  if (subject->period) return period == subject->period;
  return !by || (by->op != OP_AND && !expr_is_power_of_two(by->divisor)) || !(period & (period - 1));
}

static double vector_loop(const Subject *subject, const Cycles *cycles, long trips) {
  if (subject->nest->settings.masked)
    return VECTOR_RUN + ceil((double)trips / (double)subject->lanes) * (double)subject->lanes * cycles->simd;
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
  double clamps = candidate->kind == KIND_SPLIT && !subject->period ? CLAMP_CYCLES : 0;
  if (candidate->kind == KIND_SPLIT || candidate->kind == KIND_EDGES)
    return each_group +
           (clamps + candidate->each_run + run_cycles(subject, candidate, period)) / (double)period;
  double flat = cycles->simd > 0 ? cycles->simd : cycles->scalar;
  if (candidate->kind == KIND_TABLE) return flat + fill_pace(&candidate->fill, period);
  if (candidate->kind != KIND_PERIOD || period == 1)
    return flat + (candidate->kind == KIND_PERIOD
                       ? each_group / (double)(cycles->groups_divide ? 4 : subject->lanes)
                       : 0);
  /* With a division for each group, the loop over groups stays scalar. */
  bool is_simd = cycles->simd > 0 && !cycles->groups_divide;
  /* Shuffles about double the cost of a vector, and triple it for an odd period. A mere pattern needs none.
   */
  double shuffles = period & (period - 1) ? 3 : cycles->each_group > 0 ? 2 : 1;
  return is_simd ? shuffles * (cycles->simd + each_group / (double)subject->lanes)
                 : fmax(cycles->scalar - LOOP_CYCLES, 0.5) + LOOP_CYCLES / (double)period + each_group;
}

double usual_pace(const Subject *subject, const Candidate *candidate) {
  long longest = candidate->kind == KIND_TABLE ? candidate->fill.longest_period : 0;
  return candidate_pace(subject, candidate,
                        candidate->length                 ? candidate->length
                        : subject->period                 ? subject->period
                        : longest && longest < LONG_GROUP ? longest
                                                          : LONG_GROUP);
}

static double candidate_cycles(const Subject *subject, const Candidate *candidate, long trips, long period) {
  if (candidate->kind == KIND_PERIOD && candidate->length != period) return INFINITY;
  if (candidate->kind == KIND_BLOCKS) {
    bool suits =
        trips >= candidate->length && (candidate->length == subject->lanes || trips < 2 * candidate->length);
    return suits ? blocks(subject, &candidate->cycles, trips, candidate->length) : INFINITY;
  }
  double fill = candidate->kind == KIND_TABLE ? fill_set_up(&candidate->fill, trips, period) : 0;
  if (candidate->kind != KIND_PERIOD && period > trips) period = trips;
  return fill + candidate->entry + (candidate->shared + subject->nest_set_up) / subject->entries +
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
  return best + (is_blocks && !loop_is_group(subject->loop) ? WAY_IN / subject->entries + VECTOR_RUN : 0);
}

/* A shift is most often that of subsampling, and a second divisor that of broadcasting. */
static double period_weight(const Subject *subject, int entry) {
  bool halves = likely_periods[entry].period == 2 && subject->split->op != OP_AND &&
                expr_is_power_of_two(subject->split->divisor);
  bool broadcasts = likely_periods[entry].period == 1 && loop_is_group(subject->loop);
  return (double)likely_periods[entry].weight * (halves || broadcasts ? TYPICAL_CASE : 1);
}

static double cost_at(const Subject *subject, long trips) {
  if (subject->most_trips && trips > subject->most_trips) trips = subject->most_trips;
  if (subject->period || !subject->split)
    return log(best_cycles(subject, trips, subject->period ? subject->period : USUAL_GROUP));
  double sum = 0;
  double weights = 0;
  for (int i = 0; i < COUNT_OF(likely_periods); i++) {
    if (!period_is_possible(subject, likely_periods[i].period)) continue;
    sum += period_weight(subject, i) * log(best_cycles(subject, trips, likely_periods[i].period));
    weights += period_weight(subject, i);
  }
  return sum / weights;
}

static double cost_over_trips(const Subject *subject) {
  if (subject->trips > 0) return cost_at(subject, subject->trips);
  double sum = 0;
  bool is_part = loop_is_group(subject->loop);
  for (int i = 0; i < COUNT_OF(likely_periods) && is_part; i++)
    if (!subject->has_table || likely_periods[i].period >= subject->lanes)
      sum += (double)likely_periods[i].weight / 100 * cost_at(subject, likely_periods[i].period);
  for (int i = 0; i < COUNT_OF(likely_trips) && !is_part; i++)
    sum += cost_at(subject, likely_trips[i]) / COUNT_OF(likely_trips);
  return sum;
}

/* A shared table gains most from many rows, which are as likely as a few. */
static double cost_over_rows(const Subject *subject, Candidate *table) {
  if (!table || table->fill.rows <= 1 || subject->nest->settings.profiled) return cost_over_trips(subject);
  double usual = table->fill.rows;
  double cost = cost_over_trips(subject);
  table->fill.rows = 2 * usual * usual;
  cost = (cost + cost_over_trips(subject)) / 2;
  table->fill.rows = usual;
  return cost;
}

double expected_cost(const Subject *subject) {
  Candidate *table = chosen_of_kind(subject, KIND_TABLE);
  double cost = cost_over_rows(subject, table);
  if (!table || !table->fill.has_second_period) return cost;
  table->chosen = false;
  cost = (cost + cost_over_trips(subject)) / 2;
  table->chosen = true;
  return cost;
}

double expected_speed_up(const Subject *subject) {
  long trips = subject->trips > 0 ? subject->trips : subject->most_trips ? subject->most_trips : LONG_LOOP;
  double inner = subject->as_is.long_inner;
  return (subject->baseline + inner) / (exp(cost_at(subject, trips)) / (double)trips + inner);
}
