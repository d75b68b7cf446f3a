/* Turns the chosen candidates into a plan, with the trip count from which it pays. */
#include <math.h>

#include "transforms/plan/planner.h"

enum { HIGHEST_THRESHOLD = 4096, GATE_CYCLES = 1 };
/* Guards that take no longer than one division are repaid by the first iteration or two. */
enum { UNGATED_CYCLES = 12 };

/* A loop that leaves just after its set-up loses this share of its time at most. */
static const double EARLY_LOSS = 0.12;

long iterations_repaying(double cycles, double gain) {
  return cycles <= 0 ? 0 : lround(fmin(cycles / fmax(gain, 0.01), HIGHEST_THRESHOLD));
}

long crossing(const Subject *subject, const Candidate *version, double pace, double worst_pace) {
  const Candidate *base = chosen_of_rank(subject, RANK_BASE, NULL);
  double over_source = version->entry + (subject->falls_back ? version->shared + subject->nest_set_up : 0);
  long trips =
      worst_pace < subject->baseline ? iterations_repaying(over_source, subject->baseline - worst_pace) : 0;
  if (base) {
    double extra = version->entry - base->entry + (version->shared - base->shared) / subject->entries;
    long beats = iterations_repaying(extra, candidate_pace(subject, base, 1) - pace);
    if (beats > trips) trips = beats;
  }
  return subject->trips > 0 && trips > subject->trips ? subject->trips : trips > 1 ? trips : 1;
}

/* Below `from` iterations the source runs. `payback` more, over all runs, repay the nest's set-up. */
void write_entry(const Subject *subject, const Candidate *first, double pace) {
  Stmt *loop = subject->loop;
  double gain = subject->baseline - pace;
  double once = shared_set_up(subject, first);
  if (!subject->falls_back || gain <= 0 || (first->is_in_place && first->entry + once <= UNGATED_CYCLES))
    return;
  long warm_up = subject->leaves_early && loop_is_innermost(loop)
                     ? iterations_repaying(first->entry + (enclosing_loop(loop) ? 0 : once),
                                           EARLY_LOSS * subject->baseline)
                     : 0;
  /* The warm-up serves short calls too, and the jump to it would cost a search of two steps a seventh. */
  if (warm_up > 1 && !enclosing_loop(loop) && subject->nest_guards <= GATE_CYCLES)
    return set_planned(loop, "warm_up", warm_up);
  long from = 1 + (warm_up > 1 ? warm_up : iterations_repaying(first->entry, gain));
  /* A run that is too short for vectors does not pay for them, and may gain as scalar code. */
  if (first->rank == RANK_BASE && first->draft && first->cycles.simd > 0 && !first->draft->entry &&
      first->cycles.scalar < subject->baseline && enclosing_loop(loop))
    from = 1;
  long payback = 1 + iterations_repaying(once, gain);
  long most = subject->trips > 0 ? subject->trips : subject->most_trips;
  if (most > 0 && (double)(most - from + 1) * subject->entries < (double)payback) return;
  set_planned(loop, "from", from);
  set_planned(loop, "payback", payback);
  set_planned(loop, "warm_up", warm_up > 1 ? warm_up : 0);
}

/* A division gets the steps that are to remove it, so that no builder picks again. */
static void add_steps(const Subject *subject, const Candidate *candidate) {
  const Step **plan = plan_of(subject->loop);
  for (const Step *step = candidate->plan; step; step = step->next)
    *plan = plan_with(nest_arena(subject->nest), *plan, step->name, step->value);
  EACH_ITEM (Division, division, subject->all_divisions) {
    const Method *method = method_for(candidate, division);
    if (method && method->step && plan_get(candidate->plan, method->step))
      set_planned(division->let, method->step, 1);
  }
}

void write_plan(const Subject *subject) {
  *plan_of(subject->loop) = NULL;
  const Candidate *base = chosen_of_rank(subject, RANK_BASE, NULL);
  if (base) write_entry(subject, base, candidate_pace(subject, base, 1));
  EACH_OF (Division, division, all_divisions(subject->nest, subject->loop)) *plan_of(division->let) = NULL;
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->chosen) add_steps(subject, candidate);
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->chosen && candidate->strategy && candidate->strategy->write)
      candidate->strategy->write(subject, candidate);
}
