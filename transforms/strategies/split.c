/* Splits a loop into groups of equal quotient, as split/groups.c shows. It offers the split, loops of their
   own for its partial groups, and a version for each short period, which is unrolled so that GCC vectorizes
   across the groups. Cycles are the crossing points of the sweeps of trip counts and divisors, on Zen 3. */
#include "transforms/strategies/split/split.h"

#include <math.h>

#include "transforms/strategies/shared.h"

enum {
  SPLIT_ENTRY = 10,  /* The tests of its versions and edges. */
  SPLIT_MISSES = 24, /* Those tests mispredict, unless an outer loop repeats them. */
  SCALAR_RUN = 3,    /* For each group, beside its work. */
  GROUPS_BYTES = 120 /* Of x86 code for the loop over groups. */
};
/* For each run, from sums in groups of 10 to 16 and peaks of 8 channels on Zen 5. */
enum { JOIN_CYCLES = 4, FORWARDING_CYCLES = 12 };
enum { EAGER_SPLIT = 6 };
/* A run that finds its own bounds takes so many more. */
static const double CLAMP_CYCLES = 1.5;
/* With it, no divisor of the sweep in `make bench` loses. */
static const double LEAST_GROUP_GAIN = 1.2;
static const double LOOP_CYCLES = 0.5; /* The step and the test, which an unrolled period runs once. */
/* The run-time periods that may be unrolled, the likeliest first. */
static const long short_periods[] = {2, 1, 4, 3, 8, 0};

extern const Strategy split_strategy;

typedef struct {
  double totals;   /* Cycles for each run. */
  bool has_tiles;  /* The runs are likely to get them. */
  bool are_single; /* A cut will leave one iteration of each. */
} Runs;

/* Foresees what the next round of planning will make of the divisions that the split leaves. A constant
   divisor takes a body for each residue. Returns the divisions that a second split may yet remove. */
static List foresee_second_round(const Subject *subject, Candidate *split, bool *has_residues) {
  Iteration iteration = iteration_of(subject->nest, subject->loop, &split->methods);
  List again = {0};
  EACH_OF (Division, division, divisions_left(subject, split)) {
    if (!course_steps(course_in(&iteration, division->dividend))) continue;
    if (!expr_as_number(division->divisor)) {
      list_add(nest_arena(subject->nest), &again, division);
      continue;
    }
    set_method(subject, split, division->let, METHOD_OF_GROUPS);
    split->cycles.each_group += SPLIT_ENTRY / 2.0;
    *has_residues = true;
  }
  foresee_divisions_left(subject, split, &iteration);
  return again;
}

/* Repeating an iteration is harmless unless it carries a value or updates memory. */
static bool looks_repeatable(const Subject *subject) {
  List accesses = accesses_in(subject->nest, subject->loop);
  EACH_ITEM (Stmt, store, accesses)
    EACH_ITEM (Stmt, load, accesses)
      if (store->kind == STMT_STORE && load->kind == STMT_LOAD &&
          as_access(store)->alias_class == as_access(load)->alias_class)
        return false;
  return !subject->nest->settings.masked && !loop_carries_values(subject->loop);
}

/* A total for each group is joined from its lanes. Totals for each place wait for the run before. */
static double total_cycles(const Subject *subject, const Candidate *split) {
  Iteration iteration = iteration_of(subject->nest, subject->loop, &split->methods);
  double joins = 0;
  bool waits = false;
  EACH_ITEM (Stmt, store, iteration.stores) {
    if (!update_stored_by(store, subject->loop).merge) continue;
    Course address = course_in(&iteration, store->operands[0]);
    joins += course_is_grouped(address);
    waits |= course_steps(address) && !expr_mentions(store->operands[0], subject->loop->result);
  }
  return split->cycles.simd > 0 ? joins * JOIN_CYCLES + waits * FORWARDING_CYCLES : 0;
}

static Candidate *add_extension(Subject *subject, Candidate *split, const char *name, long copies) {
  Candidate *extension = candidate_like(subject, split, &split_strategy, name, RANK_EXTENSION);
  extension->parent = split;
  extension->demand = DEMAND_NONE;
  extension->is_kept = extension->is_general = extension->may_be_simd = false;
  extension->size = copies * stmt_size(subject->loop);
  list_add(nest_arena(subject->nest), &subject->candidates, extension);
  return extension;
}

/* Clauses apply to full groups, and so does a split that was asked for by name. */
static void propose_edges(Subject *subject, Candidate *split) {
  long count = expr_is(first_dividend(subject, subject->by), 0) ? 1 : 2;
  Candidate *edges = add_extension(subject, split, "split with edges", count);
  edges->bytes = count * (VERSION_BYTES + loop_bytes(&split->cycles));
  if (loop_is_scheduled(subject->loop) || !subject->nest->planned) edges->demand = DEMAND_ALWAYS;
  add_step(subject, edges, "edges", 1);
}

/* True if the quotient is itself divided, as the digits of an index are. */
static bool splits_again(const Subject *subject) {
  EACH_ITEM (Division, quotient, subject->divisions)
    EACH_ITEM (Division, digit, subject->divisions)
      if (divisions_agree(quotient, subject->by) && operator_is_quotient(quotient->op) &&
          expr_bare(digit->dividend) == quotient->let->result->expr)
        return true;
  return false;
}

/* A second split leaves the higher digits to groups of its own. */
static Cycles with_long_groups(Cycles cycles) {
  cycles.groups_divide = false;
  cycles.each_group = fmin(cycles.each_group, 1);
  return cycles;
}

/* `alone` is the loop for a divisor of 1, once its other divisions are gone too. */
static void propose_periods(Subject *subject, Candidate *split, Cycles alone, bool has_edges) {
  const Clauses *clauses = &as_loop(subject->loop)->clauses;
  bool skips_axis =
      !loop_is_innermost(subject->loop) && split->cycles.groups_divide && !loop_is_scheduled(subject->loop);
  if (clauses->tile || clauses->unroll || clauses->rotate ||
      !(skips_axis || loop_may_get_vectors(subject->loop)) || loop_tests_bits(subject->loop, NULL))
    return;
  for (const long *length = subject->period ? (long[]){subject->period, 0} : short_periods; *length;
       length++) {
    if (!has_edges &&
        (*length > 1 || subject->period || subject->by->op == OP_AND || split_step(subject->by) > 1))
      continue;
    bool is_one_vector =
        subject->has_fields && !subject->period && *length == subject->lanes && split->cycles.simd > 0;
    bool gets_shifts = subject->period && split->cycles.unrolled_simd > split->cycles.simd;
    if (*length > LONGEST_UNROLLED_PERIOD || !period_is_possible(subject, *length) ||
        (*length >= subject->lanes && !is_one_vector && !gets_shifts))
      continue;
    long copies = is_one_vector ? 1 : *length;
    Candidate *period =
        add_extension(subject, split, arena_format(nest_arena(subject->nest), "period %ld", *length),
                      copies + !subject->period);
    period->period = *length;
    period->is_kept = subject->period;
    period->is_rare = !subject->period;
    if (*length == 1) period->cycles = alone;
    if (period->cycles.groups_divide && splits_again(subject))
      period->cycles = with_long_groups(period->cycles);
    period->cycles.simd = period->cycles.unrolled_simd;
    period->bytes =
        copies * loop_bytes(&split->cycles) + (subject->period ? 0 : VERSION_BYTES + GROUPS_BYTES);
    add_step(subject, period, "period", *length);
    if (is_one_vector) add_step(subject, period, "vector", *length);
  }
}

static void add_bounds_set_up(const Subject *subject, Candidate *split) {
  const Division *by = subject->by;
  if (subject->period && expr_as_number(loop_trips(subject->loop)) && expr_as_number(by->offset)) return;
  double ends =
      expr_is(first_dividend(subject, by), 0) ? 1 : 1.5; /* A partial first group costs half more. */
  double bounds = set_up_division(subject, by) * ends;
  *(split_is_shared(subject->loop, by) || !enclosing_loop(subject->loop) ? &split->shared : &split->entry) +=
      bounds + SPLIT_MISSES;
  split->entry += SPLIT_ENTRY * ends;
}

/* Null if no division allows it. With a test of overlap comes the plain split. */
static Candidate *draft_split(Subject *subject, bool *tests_overlap) {
  Guards guards = {.nest = subject->nest};
  List left = divisions_left(subject, &subject->start);
  const Division *by = subject->by = pick_split(&guards, subject->loop, &left);
  if (!by) return NULL;
  subject->has_fields = counts_fields(subject->loop, by->divisor);
  Candidate *split = candidate_like(subject, &subject->start, &split_strategy, "split", RANK_VERSION);
  *tests_overlap = add_overlap_tests(subject, split, &guards);
  guards_undo(&guards, 0);
  if (expr_as_long(by->divisor, &subject->period)) subject->period /= split_step(by);
  EACH_ITEM (Division, division, subject->divisions) {
    Method method = METHOD_OF_GROUPS;
    if (division->let == by->let) method.step = "split";
    if (split_resolves(by, division)) set_method(subject, split, division->let, method);
  }
  add_step(subject, split, "split", 1);
  split->is_kept = true;
  split->is_general = split_step(by) == 1;
  split->may_be_simd = loop_looks_vectorizable(subject->loop);
  /* Clauses apply to the groups, and a loop that must be rewritten may have no other way. */
  if (subject->forced) split->demand = subject->falls_back ? DEMAND_IF_ALONE : DEMAND_ALWAYS;
  return split;
}

static void foresee_moving_inward(const Subject *subject, Candidate *split) {
  const Interchange *inward = foresee_interchange(subject->nest, subject->loop);
  if (!inward) return;
  split->cycles.scalar *= inward->after / inward->before;
  split->may_be_simd = true;
}

/* One of them divides the place in the group, and not the index. */
static bool divides_place(const List *divisions) {
  EACH_ITEM (Division, division, *divisions)
    if (division_is_slow(division) && !division->slope) return true;
  return false;
}

/* All work is under a test that the remainder is zero, as in a transposed convolution. */
static bool works_once_a_group(const Subject *subject) {
  EACH_ITEM (Division, place, subject->divisions) {
    bool is_single = !operator_is_quotient(place->op) && divisions_agree(place, subject->by);
    EACH_NESTED (work, loop_body(subject->loop))
      if (is_single && (stmt_is_access(work) || work->kind == STMT_OPAQUE))
        is_single = decide(facts_at(work), expr_not(place->let->result->expr)) == ANSWER_YES;
    if (is_single) return true;
  }
  return false;
}

static void propose(Subject *subject) {
  bool tests_overlap;
  bool has_residues = false;
  Candidate *split = draft_split(subject, &tests_overlap);
  if (!split) return;
  List again = foresee_second_round(subject, split, &has_residues);
  offer(subject, split);
  split->may_be_simd |= split->cycles.simd > 0;
  bool has_edges = split_has_edges(subject->loop, subject->by);
  Runs runs = {total_cycles(subject, split),
               has_edges && looks_repeatable(subject) && !loop_tests_bits(subject->loop, NULL),
               works_once_a_group(subject)};
  split->own = arena_copy(nest_arena(subject->nest), &runs, sizeof runs);
  if (has_residues) split->cycles.vector_bytes *= 2;
  Cycles alone = split->cycles;
  if (again.count && split->may_be_simd) {
    /* Whether the second split runs depends on both divisors. */
    EACH_ITEM (Division, division, again) set_method(subject, split, division->let, METHOD_OF_GROUPS);
    alone = iteration_cycles(subject->nest, subject->loop, &split->methods);
    split->cycles.scalar = (split->cycles.scalar + body_pace(&alone)) / 2;
  }
  add_bounds_set_up(subject, split);
  foresee_moving_inward(subject, split);
  bool holds_groups = has_edges && !subject->period && divides_place(&again);
  split->size = stmt_size(subject->loop) * (has_edges && (subject->period || holds_groups) ? 3 : 1);
  split->bytes += GROUPS_BYTES + (tests_overlap ? GROUPS_BYTES + loop_bytes(&split->cycles) : 0);
  /* A group of groups is not short, and only full ones share the set-up of their own split. */
  if (holds_groups) return add_step(subject, split, "edges", 1);
  if (has_edges && !subject->period) propose_edges(subject, split);
  if (has_edges || loop_is_group(subject->loop) || loop_is(subject->loop, TRAIT_WHOLE))
    propose_periods(subject, split, alone, has_edges);
}

/* GCC starts a counter for each address of the inner loops, which takes about a cycle for each statement. */
static double run_cycles(const Subject *subject, const Candidate *split, long length) {
  const Cycles *cycles = &split->cycles;
  if (((Runs *)split->own)->are_single) return 1;
  double entry = loop_is_innermost(subject->loop) ? SCALAR_RUN : (double)stmt_size(subject->loop);
  if (cycles->simd <= 0) return entry + (double)length * cycles->scalar;
  for (long width = subject->lanes;
       ((Runs *)split->own)->has_tiles && width >= NARROWEST_TILE && 4 * width >= subject->lanes; width /= 2)
    if (length >= width) return tiled_cycles(subject, cycles, length, width);
  return vector_loop_cycles(subject, cycles, length);
}

static double unrolled_pace(const Subject *subject, const Cycles *cycles, long period) {
  double each_group = cycles->each_group / (double)period;
  if (period == subject->lanes && !subject->period) return cycles->simd + each_group;
  if (period == 1)
    return body_pace(cycles) + each_group / (double)(cycles->groups_divide ? 4 : subject->lanes);
  /* With a division for each group, or with interleaved masks, the loop over groups stays scalar. */
  if (cycles->simd <= 0 || cycles->groups_divide || cycles->is_masked)
    return fmax(cycles->scalar - LOOP_CYCLES, 0.5) + LOOP_CYCLES / (double)period + each_group;
  /* Shuffles double a vector's cost, and triple it for an odd period. A mere pattern needs none. */
  double shuffles = period & (period - 1) ? 3 : cycles->each_group > 0 ? 2 : 1;
  return shuffles * (cycles->simd + each_group / (double)subject->lanes);
}

static double pace(const Subject *subject, const Candidate *candidate, Workload workload) {
  if (candidate->period)
    return candidate->period == workload.period ? unrolled_pace(subject, &candidate->cycles, workload.period)
                                                : INFINITY;
  long length = workload.trips && workload.trips < workload.period ? workload.trips : workload.period;
  double clamps = candidate->rank == RANK_VERSION && !subject->period ? CLAMP_CYCLES : 0;
  return (candidate->cycles.each_group + clamps + ((Runs *)candidate->own)->totals +
          run_cycles(subject, candidate, length)) /
         (double)length;
}

/* Sets the shortest group that the split serves, and returns its pace at the worst of those. To be served, a
   group must beat the version below, and gain half as much over the source as a long one. With none below, a
   smaller gain will do. */
static double bound_groups(const Subject *subject, const Candidate *split, const Candidate *base) {
  if (subject->period) return version_pace(subject, split, subject->period);
  double worst = version_pace(subject, split, LONG_GROUP);
  double limit =
      fmax(worst, base ? fmin(candidate_pace(subject, base, 1), (subject->baseline + worst) / 2)
                       : fmax((subject->baseline + worst) / 2, subject->baseline / LEAST_GROUP_GAIN));
  long least = 0;
  for (long period = LONG_GROUP / 2; period > 0; period--) {
    if (!period_is_possible(subject, period)) continue;
    bool is_unrolled = plan_has(*plan_of(subject->loop), "period", period);
    if (!is_unrolled && !least && version_pace(subject, split, period) > limit) least = period + 1;
    if (is_unrolled || !least) worst = fmax(worst, version_pace(subject, split, period));
  }
  set_planned(subject->loop, "group", least);
  return worst;
}

static void write_thresholds(const Subject *subject, const Candidate *split) {
  if (split->rank != RANK_VERSION) return;
  Stmt *loop = subject->loop;
  const Candidate *base = chosen_of_rank(subject, RANK_BASE, NULL);
  set_planned(loop, "split_from", 1);
  set_planned(loop, "plain", split->is_backup);
  set_planned(loop, "has_base", base || planned(loop, "cut"));
  double usual = version_pace(subject, split, subject->period ? subject->period : USUAL_GROUP);
  double best = version_pace(subject, split, subject->period ? subject->period : LONG_GROUP / 2);
  bool is_bare = !base && subject->forced && (!subject->falls_back || best >= subject->baseline);
  if (is_bare || clauses_schedule(&as_loop(loop)->clauses)) return;
  /* Under `eager`, tests must reach the split. */
  if (subject->nest->settings.eager) return set_planned(loop, "split_from", EAGER_SPLIT);
  double worst = bound_groups(subject, split, base);
  set_planned(loop, "gate_group",
              planned(loop, "group") && !planned(loop, "has_base") &&
                  !chosen_of_rank(subject, RANK_VERSION, split));
  if (!base && subject->falls_back) return write_entry(subject, split, worst);
  set_planned(loop, "split_from", crossing(subject, split, fmin(usual, worst), worst));
  Subject repeated = *subject;
  repeated.falls_back = false;
  long least = crossing(&repeated, split, fmin(usual, worst), worst);
  if (enclosing_loop(loop) && least < planned(loop, "split_from")) set_planned(loop, "shared_from", least);
}

const Strategy split_strategy = {"split",
                                 "split loops into groups of equal quotient",
                                 ROUND_PARTITION,
                                 propose,
                                 {{"gate_group", AT_GATE, .build = gate_groups},
                                  {"split_from", AT_BRANCH, .build = branch_split},
                                  {"split", AT_PARTITION, .build = build_split, .multiplies = true},
                                  {"unroll", AT_UNROLLING, .build = unroll_groups, .multiplies = true}},
                                 .pace = pace,
                                 .write = write_thresholds};
