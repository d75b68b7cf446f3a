/* Chooses first what each loop gains most by, and then further versions by their gain for each byte. */
#include <math.h>

#include "transforms/plan/planner.h"

/* The first kilobyte must take 3% off the mean time, and the demand rises by as much with each SOFT_BYTES.
   The kernels of `make bench` then add 3 KB each. With 2 KB for SOFT_BYTES they add 4% less, and run 4%
   slower. */
static const double LEAST_GAIN_PER_BYTE = 0.03 / 1024;
enum { SOFT_BYTES = 3072, STATEMENT_BYTES = 16 };
static const double LEAST_SPEED_UP = 1.05, LEAST_AUTOMATIC_SPEED_UP = 1.15, LEAST_SHARE_OF_SPEED = 0.8;
/* The model errs by up to a third on cheap scalar code, and on latencies: for Horner's rule in 64 bits it
   gives a reciprocal 1.36, and the measured figure on Zen 5 is 1.0. The short chains of an inner loop
   overlap, and gain 1.4. */
static const double LEAST_SCALAR_SPEED_UP = 1.4, LEAST_NESTED_SPEED_UP = 1.3;
/* Once the first versions alone overdraw the file's budget. In QuEST, those below it took a third of the
   added code, for gains within the model's error. */
static const double LEAST_SPEED_UP_OVER_BUDGET = 1.7;
/* For `x[i] * (i % 7)` it gives 1.5 times GCC's own vector loop, and the measured figure is 0.74. */
static const double LEAST_SPEED_UP_OVER_SIMD = 2.5;

Candidate *chosen_of_rank(const Subject *subject, Rank rank, const Candidate *except) {
  EACH_ITEM (Candidate, candidate, subject->candidates)
    if (candidate->chosen && candidate->rank == rank && candidate != except) return candidate;
  return NULL;
}

static int slow_divisions_left(const Subject *subject, const Candidate *candidate) {
  int count = 0;
  EACH_ITEM (Division, division, subject->all_divisions)
    count += division_is_slow(division) && !(candidate && method_for(candidate, division));
  return count;
}

/* Several divisions before an inner loop are digits of an index, and that loop is often a small window. A
   nest whose mere copy overdraws the file's budget cannot count on that. */
static bool is_sliver(const Subject *subject, double pace) {
  double inner = subject->as_is.long_inner;
  if (inner > 0 && room_left(subject->nest) < 0 && !loop_is_innermost(subject->loop))
    return loop_is(subject->loop, TRAIT_WHOLE);
  return loop_is(subject->loop, TRAIT_WHOLE) && subject->all_divisions.count == 1 &&
         subject->baseline + inner < LEAST_SPEED_UP * (pace + inner);
}

bool promises_enough(const Subject *subject, const Candidate *candidate) {
  bool saves_divider = !subject->divisions.count ||
                       slow_divisions_left(subject, candidate) < slow_divisions_left(subject, NULL);
  double least = subject->nest->settings.cautious ? LEAST_AUTOMATIC_SPEED_UP : LEAST_SPEED_UP;
  if (candidate->is_in_place) least = LEAST_SPEED_UP; /* It risks neither set-up nor a gate. */
  bool shares_set_up = enclosing_loop(subject->loop) && candidate->entry <= subject->start.entry;
  least = fmax(least, candidate->least_speed_up);
  if (subject->nest->settings.cautious && !subject->nest->settings.room && !candidate->is_in_place)
    least = LEAST_SPEED_UP_OVER_BUDGET;
  if (candidate->cycles.waits) least = shares_set_up ? LEAST_NESTED_SPEED_UP : LEAST_SCALAR_SPEED_UP;
  if (!saves_divider) least = LEAST_SCALAR_SPEED_UP;
  /* A short, cheap loop inside another loses a sixth to its gate. Unasked, only SIMD is worth that risk. */
  bool gate_repeats = subject->nest->settings.cautious && subject->nest->settings.nested &&
                      !enclosing_loop(subject->loop) && subject->trips <= 0;
  if (!saves_divider && gate_repeats && candidate->cycles.simd <= 0) return false;
  if (subject->is_vectorized) least = LEAST_SPEED_UP_OVER_SIMD;
  double pace = usual_pace(subject, candidate);
  return subject->baseline >= least * pace && !is_sliver(subject, pace);
}

double gain_of(const Subject *subject, Candidate *candidate) {
  bool was_chosen = candidate->chosen;
  candidate->chosen = false;
  double without = expected_cost(subject);
  candidate->chosen = true;
  double gain = without - expected_cost(subject);
  candidate->chosen = was_chosen;
  return gain * subject->share;
}

/* What short calls gain by having no set-up must not cost the long ones a fifth of their speed. */
static bool is_outpaced(const Subject *subject, const Candidate *base) {
  EACH_ITEM (Candidate, other, (base->is_in_place ? subject->candidates : (List){0}))
    if (other->rank == RANK_BASE &&
        usual_pace(subject, other) < LEAST_SHARE_OF_SPEED * usual_pace(subject, base))
      return true;
  return false;
}

/* Where the user's word wins, the base is the one that leaves the fewest divisions. */
static void choose_base(const Subject *subject) {
  Candidate *best = NULL;
  double best_gain = 0;
  EACH_ITEM (Candidate, candidate, subject->candidates) {
    if (candidate->rank != RANK_BASE || is_outpaced(subject, candidate) ||
        (!subject->forced && !promises_enough(subject, candidate)))
      continue;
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

/* What the strategies make of it beside their own candidates. Zero if it cannot be taken now. */
static double weight_of(const Subject *subject, Candidate *candidate) {
  if (candidate->chosen || candidate->rank == RANK_BASE || as_loop(subject->loop)->is.second) return 0;
  if (candidate->rank == RANK_REFINEMENT ? candidate->parent && !candidate->parent->chosen
                                         : !subject->forced && !promises_enough(subject, candidate))
    return 0;
  double weight = 1;
  EACH_ITEM (Candidate, other, subject->candidates)
    if (other->strategy && other->strategy->weigh)
      weight *= other->strategy->weigh(subject, other, candidate);
  return weight;
}

/* The parent that an extension would bring along, or null. */
static Candidate *brought_along(const Candidate *candidate) {
  return candidate->rank == RANK_EXTENSION && !candidate->parent->chosen ? candidate->parent : NULL;
}

static long added_size(const Candidate *candidate) {
  return candidate->size + (brought_along(candidate) ? candidate->parent->size : 0);
}

static double yield_of(const Subject *subject, Candidate *candidate) {
  Candidate *parent = brought_along(candidate);
  double gain = parent ? gain_of(subject, parent) : 0;
  if (parent) parent->chosen = true;
  gain += gain_of(subject, candidate);
  if (parent) parent->chosen = false;
  /* Half of a backup is built in any case, as its plain form. */
  double bytes = (double)candidate->bytes;
  EACH_ITEM (Candidate, other, subject->candidates)
    if (other->chosen && other->backup == candidate) bytes /= 2;
  return gain / (bytes + (double)(1 + (parent ? parent->bytes : 0)));
}

static long take(Candidate *candidate) {
  long size = added_size(candidate);
  if (brought_along(candidate)) candidate->parent->chosen = true;
  candidate->chosen = true;
  return size;
}

static bool has_rewrite(const Subject *subject) {
  return chosen_of_rank(subject, RANK_BASE, NULL) || chosen_of_rank(subject, RANK_VERSION, NULL);
}

static bool is_demanded(const Subject *subject, const Candidate *candidate) {
  if (as_loop(subject->loop)->is.second) return false;
  return candidate->demand == DEMAND_IF_ALONE ? !has_rewrite(subject)
                                              : candidate->demand && !brought_along(candidate);
}

static long chosen_bytes(const List *subjects) {
  long bytes = 0;
  EACH_ITEM (Subject, subject, *subjects)
    EACH_ITEM (Candidate, candidate, subject->candidates) bytes += candidate->chosen * candidate->bytes;
  return bytes;
}

/* Tests want every version. */
static double least_yield(const Nest *nest, const List *subjects) {
  long bytes = STATEMENT_BYTES * (nest_size(nest) - nest->source_size) + chosen_bytes(subjects);
  return nest->settings.eager ? 0 : LEAST_GAIN_PER_BYTE * (1 + (double)bytes / SOFT_BYTES);
}

static bool has_room(const Subject *subject, long bytes, long room) {
  if (bytes > room)
    nest_remark(subject->nest, REMARK_LIMITED, subject->loop->site,
                "the file's budget for code leaves the loop fewer versions; 'max-code' sets another");
  return bytes <= room;
}

bool version_pays(const Subject *subject, const char *name, double gain, long bytes, bool is_extra) {
  bool pays =
      (subject->forced || gain * subject->share / (double)bytes >= least_yield(subject->nest, &(List){0})) &&
      (!is_extra || has_room(subject, bytes, room_left(subject->nest)));
  nest_remark(subject->nest, REMARK_PLAN, subject->loop->site,
              "%%%s: %s: saves %.0f%% on average, %ld bytes%s", subject->loop->result->name, name,
              100 - 100 * exp(-gain * subject->share), bytes, pays ? "; chosen" : "");
  return pays;
}

/* It need not earn its bytes. The first version that may be SIMD counts as one, and so does that which a main
   run needs for its constant divisor, as the first round has priced it. */
static bool is_first_rewrite(const Subject *subject, const Candidate *candidate) {
  bool is_first = !chosen_of_rank(subject, RANK_VERSION, NULL);
  const Candidate *base = chosen_of_rank(subject, RANK_BASE, NULL);
  bool may_be_simd = base && base->is_in_place ? candidate->cycles.simd > 0 : candidate->may_be_simd;
  if (loop_is(subject->loop, TRAIT_WHOLE))
    return may_be_simd && candidate->may_be_simd ? is_first : !has_rewrite(subject);
  return is_first && subject->period && candidate->cycles.simd > 0 && loop_is(subject->loop, TRAIT_MAIN) &&
         !as_loop(subject->loop)->version_name;
}

/* A constant period is all that its split runs. */
static bool completes(const Subject *subject, const Candidate *candidate) {
  return subject->period && candidate->rank == RANK_EXTENSION && loop_is(subject->loop, TRAIT_MAIN);
}

/* False if none is worth its bytes. `reserve` is not for rare versions or minor loops. */
static bool take_best_version(const Nest *nest, const List *subjects, long *budget, long reserve) {
  double least = least_yield(nest, subjects);
  long room = room_left(nest) - chosen_bytes(subjects);
  Candidate *best = NULL;
  double best_worth = 0;
  EACH_ITEM (Subject, subject, *subjects)
    EACH_ITEM (Candidate, candidate, subject->candidates) {
      bool is_extra = candidate->is_rare || !loop_is(subject->loop, TRAIT_MAIN);
      double weight =
          added_size(candidate) <= *budget - reserve * is_extra ? weight_of(subject, candidate) : 0;
      double yield = weight > 0 ? yield_of(subject, candidate) : 0;
      if (weight * yield <= best_worth) continue;
      if (!is_first_rewrite(subject, candidate) &&
          (yield < least || !(completes(subject, candidate) || has_room(subject, candidate->bytes, room))))
        continue;
      best = candidate;
      best_worth = weight * yield;
    }
  if (best) *budget -= take(best);
  return best != NULL;
}

static bool is_needed(const Subject *subject, const Candidate *version) {
  bool has_general = false;
  if (version->backup && version->backup->is_backup) return true;
  EACH_ITEM (Candidate, other, subject->candidates) {
    if (other->chosen && other->parent == version) return true;
    has_general |= other->chosen && other->is_general;
  }
  return version->rank == RANK_BASE ? !has_general || subject->forced || !subject->falls_back
                                    : version->is_kept;
}

/* A later version can leave little for one that was chosen before it, and a full nest keeps no base beside
 * it. */
static void drop_idle_versions(const Subject *subject, const List *subjects) {
  double least = subject->nest->settings.eager ? 0 : LEAST_GAIN_PER_BYTE;
  bool is_full = room_left(subject->nest) < chosen_bytes(subjects);
  int versions = 0;
  EACH_ITEM (Candidate, version, subject->candidates) versions += version->chosen;
  for (int i = subject->candidates.count; i-- && versions > 1;) {
    Candidate *version = subject->candidates.items[i];
    if (!version->chosen || is_needed(subject, version) ||
        (yield_of(subject, version) >= least && !(is_full && version->rank == RANK_BASE)))
      continue;
    version->chosen = false;
    versions--;
  }
}

static void add_backups(const Subject *subject, long room) {
  EACH_ITEM (Candidate, version, subject->candidates) {
    Candidate *backup = version->chosen ? version->backup : NULL;
    if (backup && !backup->chosen && promises_enough(subject, backup) &&
        has_room(subject, backup->bytes / 2, room))
      backup->chosen = backup->is_backup = true;
  }
}

void choose_candidates(Nest *nest, const List *subjects) {
  long budget = budget_left(nest);
  long reserve = budget - spare_budget(nest);
  EACH_ITEM (Subject, subject, *subjects) {
    choose_base(subject);
    EACH_ITEM (Candidate, candidate, subject->candidates)
      if (is_demanded(subject, candidate) && added_size(candidate) <= budget) budget -= take(candidate);
  }
  while (take_best_version(nest, subjects, &budget, reserve)) continue;
  EACH_ITEM (Subject, subject, *subjects) {
    add_backups(subject, room_left(nest) - chosen_bytes(subjects));
    drop_idle_versions(subject, subjects);
  }
}
