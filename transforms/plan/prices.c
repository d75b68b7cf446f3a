/* What a loop takes with a set of candidates, over the trip counts and divisors that it is likely to see. */
#include "transforms/plan/planner.h"
#include <math.h>
#include <stdlib.h>

/* Of x86 code, beside the bodies: a scalar loop, and a vector loop with the tests of its tails. */
enum { SCALAR_LOOP_BYTES = 20, VECTOR_LOOP_BYTES = 140 };

enum { LONG_LOOP = 1024 };

static const long likely_trips[] = {4, 8, 16, 32, 64, 256, 1024, 4096};
/* In percent. No clock can measure what callers pass: `make bench` lists its kernels' divisors, of which 14%
   are under 8. Short ones weigh more here, since only they need versions of their own. */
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
  const Division *by = subject->by;
  if (subject->period) return period == subject->period;
  const Atom *signed_shift = by ? expr_as_op(by->divisor, OP_WRAP) : NULL;
  return !by ||
         (by->op != OP_AND && !expr_is_power_of_two(signed_shift ? signed_shift->args[0] : by->divisor)) ||
         !(period & (period - 1));
}

double vector_loop_cycles(const Subject *subject, const Cycles *cycles, long trips) {
  if (subject->nest->settings.masked)
    return VECTOR_RUN + ceil((double)trips / (double)subject->lanes) * (double)subject->lanes * cycles->simd;
  long half = subject->lanes > 2 ? subject->lanes / 2 : subject->lanes;
  long vectors = trips / subject->lanes + trips % subject->lanes / half;
  return VECTOR_RUN + (double)(vectors * subject->lanes) * cycles->simd +
         (double)(trips % half) * cycles->scalar;
}

static double pace_under(const Subject *subject, const Candidate *candidate, Workload workload) {
  const Strategy *strategy = candidate->strategy;
  return strategy && strategy->pace ? strategy->pace(subject, candidate, workload)
                                    : body_pace(&candidate->cycles);
}

double candidate_pace(const Subject *subject, const Candidate *candidate, long period) {
  return pace_under(subject, candidate, (Workload){.period = period});
}

double version_pace(const Subject *subject, const Candidate *version, long period) {
  double pace = candidate_pace(subject, version, period);
  EACH_ITEM (Candidate, extension, subject->candidates)
    if (extension->chosen && extension->parent == version &&
        isfinite(candidate_pace(subject, extension, period)))
      pace = candidate_pace(subject, extension, period);
  return pace;
}

double usual_pace(const Subject *subject, const Candidate *candidate) {
  return candidate_pace(subject, candidate,
                        subject->period     ? subject->period
                        : candidate->period ? candidate->period
                                            : LONG_GROUP);
}

static double candidate_cycles(const Subject *subject, const Candidate *candidate, Workload workload) {
  return candidate->entry + shared_set_up(subject, candidate) / subject->entries +
         (double)workload.trips * pace_under(subject, candidate, workload);
}

static long long_run(const Subject *subject) {
  return subject->trips > 0 ? subject->trips : subject->most_trips ? subject->most_trips : LONG_LOOP;
}

/* A measurement gives divisors, and leaves the trip counts GCC's guesses. */
double profiled_pace(const Subject *subject, const Candidate *candidate, long period) {
  long seen = subject->nest->settings.measured ? 0 : as_loop(subject->loop)->trips;
  long trips = seen > 0 ? seen : long_run(subject);
  return candidate_cycles(subject, candidate, (Workload){trips, period, true}) / (double)trips;
}

/* A call of the loop, and whether the guards of the unsure candidates pass in it. */
typedef struct {
  Workload workload;
  bool is_lucky;
} Call;

static double best_cycles(const Subject *subject, Call call, long period) {
  call.workload.period = period;
  bool has_source = subject->falls_back || !chosen_of_rank(subject, RANK_BASE, NULL);
  double best = subject->unchanged ? candidate_cycles(subject, subject->unchanged, call.workload)
                : has_source       ? (double)call.workload.trips * subject->baseline
                                   : INFINITY;
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->chosen && (call.is_lucky || !candidate->is_unsure))
      best = fmin(best, candidate_cycles(subject, candidate, call.workload));
  return best;
}

static bool is_row_of_tensor(const Subject *subject) {
  return !loop_is_innermost(subject->loop) && subject->divisions.count > 2 && !subject->moves_inward;
}

/* A shift is most often that of subsampling. A second divisor, and an axis between others, is often 1.
   Packed fields are most often eight to a word. */
static double period_weight(const Subject *subject, int entry) {
  bool halves = likely_periods[entry].period == 2 && subject->by->op != OP_AND &&
                expr_is_power_of_two(subject->by->divisor);
  bool broadcasts =
      likely_periods[entry].period == 1 && (loop_is_group(subject->loop) || is_row_of_tensor(subject));
  if (subject->has_fields && likely_periods[entry].period > 64) return 0;
  bool are_nibbles = likely_periods[entry].period == 8 && subject->has_fields;
  return (double)likely_periods[entry].weight * (halves || broadcasts || are_nibbles ? TYPICAL_CASE : 1);
}

static double cost_at(const Subject *subject, Call call, long trips) {
  call.workload.trips = subject->most_trips && trips > subject->most_trips ? subject->most_trips : trips;
  if (subject->period || !subject->by)
    return log(best_cycles(subject, call, subject->period ? subject->period : USUAL_GROUP));
  double sum = 0;
  double weights = 0;
  for (int i = 0; i < COUNT_OF(likely_periods); i++) {
    if (!period_is_possible(subject, likely_periods[i].period)) continue;
    sum += period_weight(subject, i) * log(best_cycles(subject, call, likely_periods[i].period));
    weights += period_weight(subject, i);
  }
  return sum / weights;
}

static double cost_over_trips(const Subject *subject, Call call) {
  if (subject->trips > 0) return cost_at(subject, call, subject->trips);
  double sum = 0;
  bool is_part = loop_is_group(subject->loop);
  for (int i = 0; i < COUNT_OF(likely_periods) && is_part; i++)
    if (!subject->is_bypassed || likely_periods[i].period >= subject->lanes)
      sum += (double)likely_periods[i].weight / 100 * cost_at(subject, call, likely_periods[i].period);
  for (int i = 0; i < COUNT_OF(likely_trips) && !is_part; i++)
    sum += cost_at(subject, call, likely_trips[i]) / COUNT_OF(likely_trips);
  return sum;
}

/* What rows share gains most from many of them, which are as likely as a few. */
double expected_cost(const Subject *subject) {
  bool is_shared = false;
  bool is_unsure = false;
  EACH_ITEM (Candidate, candidate, subject->candidates) {
    is_shared |= candidate->chosen && candidate->rows > 1;
    is_unsure |= candidate->chosen && candidate->is_unsure;
  }
  double cost = cost_over_trips(subject, (Call){.is_lucky = true});
  if (is_shared) cost = (cost + cost_over_trips(subject, (Call){{.has_many_rows = true}, true})) / 2;
  return is_unsure ? (cost + cost_over_trips(subject, (Call){0})) / 2 : cost;
}

double expected_speed_up(const Subject *subject) {
  long trips = long_run(subject);
  double inner = subject->as_is.long_inner;
  return (subject->baseline + inner) /
         (exp(cost_at(subject, (Call){.is_lucky = true}, trips)) / (double)trips + inner);
}

double profiled_speed_up(const Subject *subject, double *cycles) {
  Subject seen = *subject;
  seen.entries = 1;
  for (const Stmt *outer = subject->loop; (outer = enclosing_loop(outer));)
    seen.entries *= fmax((double)as_loop(outer)->trips, 1);
  long trips = as_loop(subject->loop)->trips > 0 ? as_loop(subject->loop)->trips : long_run(subject);
  long step = 1;
  if (subject->by) expr_as_long(subject->by->slope, &step);
  long usual = subject->by ? as_let(subject->by->let)->usual / labs(step) : 0;
  long period = subject->period ? subject->period : usual ? usual : LONG_GROUP;
  double before = subject->baseline * (double)trips;
  *cycles = before * seen.entries * subject->share;
  return before / best_cycles(&seen, (Call){{trips, period, seen.entries > USUAL_GROUP}, true}, period);
}
