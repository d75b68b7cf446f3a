/* Lists the ways to rewrite a loop, each with the cost of an iteration, its set-up and its size.

   Set-up is in cycles. The figures are the crossing points of the sweep of trip counts, on Zen 3. */
#include "analysis/cost/motion.h"
#include "analysis/cost/reciprocals.h"
#include "analysis/cost/simd.h"
#include "analysis/cost/size.h"
#include "analysis/loops/accesses.h"
#include "analysis/loops/folds.h"
#include "analysis/loops/loops.h"
#include "transforms/divisions/strategies.h"
#include "transforms/plan/planner.h"
#include "transforms/prepare/separate.h"

enum {
  COMPARE_ENTRY = 10,    /* The cuts of a loop. */
  FRACTION_ENTRY = 4,    /* The test that the fraction is exact. */
  RECIPROCAL_SET_UP = 8, /* Beside the division for the multiplier. */
  SPLIT_ENTRY = 10,      /* The tests of its versions and edges. */
  SPLIT_MISSES = 24,     /* Those tests mispredict, unless an outer loop repeats them. */
  VECTOR_ENTRY = 4
};
/* For each run, from sums in groups of 10 to 16 and peaks of 8 channels on Zen 5. */
enum { JOIN_CYCLES = 4, FORWARDING_CYCLES = 12 };
/* Of x86 code: the test of a version, the loop over groups, and a test of overlap. */
enum { VERSION_BYTES = 60, GROUPS_BYTES = 120, OVERLAP_BYTES_PER_CYCLE = 16 };
/* Guesses: the dimensions of a tensor, and the length of its last one. */
enum { USUAL_RANK = 4, USUAL_RUN = 64 };

/* The divisions that each strategy can remove. */
typedef struct {
  Subject *subject;
  List compared, counted, multiplied;
  SetUp overlap_tests;
  Slice slice; /* It has no trees unless runs apply. */
} Means;

static Candidate *add_candidate(Subject *subject, CandidateKind kind, const char *name) {
  Arena *arena = nest_arena(subject->nest);
  Candidate *candidate =
      arena_copy(arena, &(Candidate){kind, name, .entry = subject->own_guards, .methods = map_new(arena)},
                 sizeof *candidate);
  list_add(arena, &subject->candidates, candidate);
  return candidate;
}

static Method method_for(const Candidate *candidate, const Division *division) {
  return (Method)(size_t)map_get(&candidate->methods, division->let);
}

static void set_method(Candidate *candidate, const Division *division, Method method) {
  map_put(&candidate->methods, division->let, as_key(method));
}

static void add_set_up(const Subject *subject, Candidate *candidate, const Expr *input,
                       const Division *division, double cycles) {
  const Stmt *outer = enclosing_loop(subject->loop);
  bool is_shared = !outer || (expr_is_invariant(input, outer) && expr_is_invariant(division->divisor, outer));
  *(is_shared ? &candidate->shared : &candidate->entry) += cycles;
}

/* Other work overlaps about a third of its latency. */
static double set_up_division(const Subject *subject, const Division *division) {
  return division_is_slow(division) ? divider_latency(subject->nest, division->let->result->type.bits) * 2 / 3
                                    : 2;
}

static const Expr *first_dividend(const Subject *subject, const Division *division) {
  return expr_at(division->dividend, subject->loop, loop_low(subject->loop));
}

static void use_overlap_tests(const Means *means, Candidate *candidate) {
  candidate->entry += means->overlap_tests.entry;
  candidate->shared += means->overlap_tests.shared;
  candidate->bytes +=
      (long)(OVERLAP_BYTES_PER_CYCLE * (means->overlap_tests.entry + means->overlap_tests.shared));
}

static void use_comparisons(const Means *means, Candidate *candidate) {
  EACH_ITEM (Division, division, means->compared) set_method(candidate, division, METHOD_SPLIT);
  if (!means->compared.count) return;
  candidate->steps |= 1U << PLAN_COMPARE;
  candidate->entry += COMPARE_ENTRY;
  use_overlap_tests(means, candidate);
}

static void use_counters(const Means *means, Candidate *candidate, Method method) {
  const Subject *subject = means->subject;
  EACH_ITEM (Division, division, means->counted) {
    EACH_ITEM (Division, other, subject->divisions)
      if (divisions_agree(division, other)) set_method(candidate, other, method);
    const Expr *first = first_dividend(subject, division);
    double divide = set_up_division(subject, division) * (method == METHOD_FRACTION ? 2 : 1);
    add_set_up(subject, candidate, first, division, expr_is(first, 0) ? 0 : divide);
    add_set_up(subject, candidate, division->slope, division,
               expr_is(division->slope, 1) ? divide - set_up_division(subject, division) : divide);
    candidate->entry += method == METHOD_FRACTION ? FRACTION_ENTRY : 0.5;
  }
  candidate->steps |= 1U << PLAN_COUNT;
}

static void use_reciprocal(const Subject *subject, Candidate *candidate, const Division *division) {
  bool is_new = true;
  EACH_ITEM (Division, other, subject->divisions)
    is_new &= other->divisor != division->divisor || method_for(candidate, other) != METHOD_RECIPROCAL;
  set_method(candidate, division, METHOD_RECIPROCAL);
  Form form = reciprocal_form(subject->nest, division->let);
  double divide = divider_latency(subject->nest, 2 * form.bits) * (form.bits < 64             ? 1
                                                                   : form.kind == FORM_DOUBLE ? 3
                                                                                              : 1.5);
  if (is_new) candidate->bytes += VERSION_BYTES;
  if (is_new) add_set_up(subject, candidate, division->divisor, division, RECIPROCAL_SET_UP + divide);
}

static void use_reciprocals(const Means *means, Candidate *candidate) {
  EACH_ITEM (Division, division, means->multiplied)
    if (!method_for(candidate, division)) {
      use_reciprocal(means->subject, candidate, division);
      candidate->steps |= 1U << PLAN_RECIPROCAL;
    }
}

static void price(Subject *subject, Candidate *candidate) {
  candidate->cycles = iteration_cycles(subject->nest, subject->loop, &candidate->methods);
  const Cycles *cycles = &candidate->cycles;
  candidate->bytes += loop_bytes(cycles);
  for (const Stmt *copied = subject->loop; copied; copied = enclosing_loop(copied))
    candidate->bytes += VERSION_BYTES;
  /* A quarter of a vector is left to the scalar tail, on average. */
  if (cycles->simd > 0) candidate->entry += VECTOR_ENTRY + (double)subject->lanes / 4 * cycles->scalar / 2;
}

/* `multiplies` is for all that `counter` leaves. A candidate that it would not change is left out. */
static void add_base(const Means *means, const char *name, Method counter, bool multiplies) {
  Subject *subject = means->subject;
  if (counter && !means->counted.count) return;
  Candidate *candidate = add_candidate(subject, counter == METHOD_FRACTION ? KIND_FRACTION : KIND_BASE, name);
  use_comparisons(means, candidate);
  if (counter) use_counters(means, candidate, counter);
  if (multiplies) use_reciprocals(means, candidate);
  if (counter == METHOD_FRACTION) candidate->size = stmt_size(subject->loop);
  if (multiplies && !(candidate->steps >> PLAN_RECIPROCAL & 1))
    subject->candidates.count--;
  else
    price(subject, candidate);
}

static void add_shortcut(const Means *means) {
  Subject *subject = means->subject;
  Candidate *candidate = add_candidate(subject, KIND_SHORTCUT, "shorter reciprocal");
  use_comparisons(means, candidate);
  use_reciprocals(means, candidate);
  EACH_ITEM (Division, division, means->multiplied)
    if (method_for(candidate, division) == METHOD_RECIPROCAL &&
        find_shortcut(subject->nest, division->let).condition) {
      set_method(candidate, division, METHOD_SHORTCUT);
      candidate->size = stmt_size(subject->loop);
    }
  if (candidate->size)
    price(subject, candidate);
  else
    subject->candidates.count--;
}

static double best_pace(Cycles cycles) { return cycles.simd > 0 ? cycles.simd : cycles.scalar; }

/* Foresees what the next round of planning will make of the divisions that the split leaves. Returns those
   that a second split may yet remove. */
static List treat_leftovers(const Means *means, Candidate *split, double *each_group) {
  Subject *subject = means->subject;
  Iteration iteration = iteration_of(subject->nest, subject->loop, &split->methods);
  List again = {0};
  EACH_ITEM (Division, division, subject->divisions) {
    if (method_for(split, division)) continue;
    Motion motion = expr_motion(&iteration, division->dividend);
    bool is_constant = expr_as_number(division->divisor) != NULL;
    if (motion == MOTION_STEPS && !is_constant) list_add(nest_arena(subject->nest), &again, division);
    if (motion == MOTION_STEPS && is_constant) {
      set_method(split, division, METHOD_SPLIT);
      *each_group += SPLIT_ENTRY / 2.0;
      split->splits_again = true;
    } else if (division_is_slow(division) && motion != MOTION_ANY) {
      set_method(split, division, METHOD_COUNT);
      if (motion == MOTION_STEPS && division->slope) *each_group += set_up_division(subject, division);
    } else if (list_has(&means->multiplied, division)) {
      use_reciprocal(subject, split, division);
    }
  }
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

/* `alone` is the loop for a divisor of 1, once its other divisions are gone too. */
static void add_periods(Subject *subject, const Candidate *split, Cycles alone, bool peels) {
  const Clauses *clauses = &as_loop(subject->loop)->clauses;
  if (clauses->tile || clauses->unroll || clauses->rotate || !loop_looks_vectorizable(subject->loop)) return;
  for (int i = 0; i < (subject->period ? 1 : MOST_PERIODS); i++) {
    long length = subject->period ? subject->period : short_periods[i];
    if (!peels &&
        (length > 1 || subject->period || subject->split->op == OP_AND || split_step(subject->split) > 1))
      continue;
    if (!period_is_short(subject->nest, subject->loop, length) || !period_is_possible(subject, length))
      continue;
    Candidate *period = add_candidate(subject, KIND_PERIOD, NULL);
    *period = *split;
    period->kind = KIND_PERIOD;
    period->name = arena_format(nest_arena(subject->nest), "period %ld", length);
    period->length = length;
    if (length == 1) period->cycles = alone;
    period->size = (length + !subject->period) * stmt_size(subject->loop);
    period->bytes =
        length * loop_bytes(&split->cycles) + (subject->period ? 0 : VERSION_BYTES + GROUPS_BYTES);
  }
}

/* A constant divisor always gets them. */
static void add_edges(Subject *subject, Candidate *split) {
  long count = expr_is(first_dividend(subject, subject->split), 0) ? 1 : 2;
  if (subject->period) {
    split->size += 2 * stmt_size(subject->loop);
    return;
  }
  Candidate *edges = add_candidate(subject, KIND_EDGES, NULL);
  *edges = *split;
  edges->kind = KIND_EDGES;
  edges->name = "split with edges";
  edges->size = count * stmt_size(subject->loop);
  edges->bytes = count * (VERSION_BYTES + loop_bytes(&split->cycles));
}

/* A total for each group is joined from its lanes. Totals for each place wait for the stores of the run
 * before. */
static double total_cycles(const Subject *subject, const Candidate *split) {
  Iteration iteration = iteration_of(subject->nest, subject->loop, &split->methods);
  double joins = 0;
  bool waits = false;
  EACH_ITEM (Stmt, store, iteration.stores) {
    if (!update_stored_by(store, subject->loop).fold) continue;
    joins += expr_motion(&iteration, store->operands[0]) == MOTION_BY_GROUP;
    waits |= expr_motion(&iteration, store->operands[0]) == MOTION_STEPS &&
             !expr_mentions(store->operands[0], subject->loop->result);
  }
  return split->cycles.simd > 0 ? joins * JOIN_CYCLES + waits * FORWARDING_CYCLES : 0;
}

static void add_split(const Means *means) {
  Subject *subject = means->subject;
  const Division *by = subject->split;
  Candidate *split = add_candidate(subject, KIND_SPLIT, "split");
  use_comparisons(means, split);
  if (!means->compared.count) use_overlap_tests(means, split);
  EACH_ITEM (Division, division, subject->divisions)
    if (split_resolves(by, division)) set_method(split, division, METHOD_SPLIT);
  double each_group = 0;
  List again = treat_leftovers(means, split, &each_group);
  price(subject, split);
  split->cycles.each_group += each_group;
  split->each_run = total_cycles(subject, split);
  if (split->splits_again) split->cycles.vector_bytes *= 2;
  Cycles alone = split->cycles;
  if (again.count && loop_looks_vectorizable(subject->loop)) {
    /* Whether the second split runs depends on both divisors. */
    EACH_ITEM (Division, division, again) set_method(split, division, METHOD_SPLIT);
    alone = iteration_cycles(subject->nest, subject->loop, &split->methods);
    split->cycles.scalar = (split->cycles.scalar + best_pace(alone)) / 2;
  }
  bool peels = split_peels(subject->loop, by);
  bool repeats = split_is_shared(subject->loop, by);
  bool is_settled =
      subject->period && expr_as_number(loop_trips(subject->loop)) && expr_as_number(by->offset);
  double bounds = set_up_division(subject, by) * (expr_is(first_dividend(subject, by), 0) ? 1 : 1.5);
  if (!is_settled)
    *(repeats || !enclosing_loop(subject->loop) ? &split->shared : &split->entry) += bounds + SPLIT_MISSES;
  split->entry += is_settled ? 0 : SPLIT_ENTRY;
  split->overlaps = peels && looks_repeatable(subject);
  split->size = stmt_size(subject->loop);
  /* With a test of overlap comes the plain split. */
  split->bytes += GROUPS_BYTES + (means->overlap_tests.entry + means->overlap_tests.shared > 0
                                      ? GROUPS_BYTES + loop_bytes(&split->cycles)
                                      : 0);
  if (peels) add_edges(subject, split);
  if (peels || loop_is_group(subject->loop)) add_periods(subject, split, alone, peels);
}

static void add_table(const Means *means) {
  Subject *subject = means->subject;
  Guards guards = {.nest = subject->nest};
  const Table *table = find_table(&guards, subject->loop);
  guards_undo(&guards, 0);
  if (!table) return;
  Candidate *candidate = add_candidate(subject, KIND_TABLE, "table");
  describe_table(subject, table, candidate);
  use_comparisons(means, candidate);
  if (!means->compared.count) use_overlap_tests(means, candidate);
  use_reciprocals(means, candidate);
  price(subject, candidate);
}

/* Each run waits for its divisions in turn, since its length decides where the next one starts. */
static void add_runs(const Means *means) {
  Subject *subject = means->subject;
  const Slice *slice = &means->slice;
  Candidate *runs = add_candidate(subject, KIND_BASE, "runs");
  use_comparisons(means, runs);
  if (!means->compared.count) use_overlap_tests(means, runs);
  runs->steps |= 1U << PLAN_RUNS;
  double each_run = SPLIT_ENTRY;
  long size = stmt_size(subject->loop);
  EACH_ITEM (Stmt, tree, slice->trees) size -= stmt_size(tree);
  EACH_ITEM (Stmt, let, slice->divisions) {
    bool is_inner = enclosing_loop(let) != subject->loop;
    double wait = divider_latency(subject->nest, let->result->type.bits) * (is_inner ? USUAL_RANK / 2.0 : 1);
    each_run += wait;
    if (is_inner) subject->baseline += wait / 2;
    map_put(&runs->methods, let, as_key(METHOD_SPLIT));
  }
  runs->entry += each_run;
  long lanes = region_effects(loop_body(subject->loop)) & OPAQUE_SCALAR ? 1 : subject->lanes;
  runs->cycles.scalar = (double)size / ISSUE_WIDTH / (double)lanes + each_run / USUAL_RUN;
}

/* The probes take their guards back: only what is built has any. */
static Means find_means(Subject *subject, bool may_split) {
  Arena *arena = nest_arena(subject->nest);
  Guards guards = {.nest = subject->nest};
  Means means = {.subject = subject};
  List rest = {0};
  long quotient;
  EACH_ITEM (Division, division, subject->divisions)
    list_add(arena,
             may_split && can_compare(&guards, subject->loop, division, &quotient) ? &means.compared : &rest,
             division);
  if (!may_split || !can_find_runs(&guards, subject->loop, &means.compared, &means.slice))
    means.slice = (Slice){0};
  if (may_split && !means.slice.trees.count) subject->split = pick_split(&guards, subject->loop, &rest);
  means.counted = countable_divisions(&guards, subject->loop, &rest);
  EACH_ITEM (Division, division, rest)
    if (can_multiply(&guards, subject->loop, division)) list_add(arena, &means.multiplied, division);
  int kept = guards.added.count;
  if ((subject->split || means.compared.count || means.slice.trees.count) &&
      loop_is(subject->loop, TRAIT_WHOLE))
    separate_arrays(&guards, subject->loop);
  means.overlap_tests =
      price_guards(subject->nest, &(List){guards.added.items + kept, guards.added.count - kept, 0});
  guards_undo(&guards, 0);
  return means;
}

/* A copy of such a loop would copy all versions of the inner one. */
static bool holds_dividing_loop(const Subject *subject) {
  EACH_NESTED (inner, loop_body(subject->loop))
    if (inner->kind == STMT_FOR &&
        (as_loop(inner)->is.rewritten || loop_divisions(subject->nest, inner).count))
      return true;
  return false;
}

void list_candidates(Subject *subject, bool may_split) {
  Means means = find_means(subject, may_split);
  bool has_gained = !subject->divisions.count && subject->has_lost_division;
  if (means.slice.trees.count) add_runs(&means);
  if (means.compared.count || has_gained)
    add_base(&means, has_gained ? "hoist" : "compare", METHOD_AS_IS, false);
  add_base(&means, "count", METHOD_COUNT, false);
  add_base(&means, "count and reciprocal", METHOD_COUNT, true);
  add_base(&means, "reciprocal", METHOD_AS_IS, true);
  bool fills_table = enclosing_table(subject->loop) && !loop_is(subject->loop, TRAIT_MAIN);
  bool merits_versions = !fills_table && !holds_dividing_loop(subject);
  if (merits_versions) add_shortcut(&means);
  if (loop_is_counted(subject->loop) && !subject->leaves_early && merits_versions) {
    add_base(&means, "fraction", METHOD_FRACTION, false);
    add_base(&means, "fraction and reciprocal", METHOD_FRACTION, true);
  }
  /* What a table has declined, a second one for the same iterations would decline too. */
  bool was_declined = subject->has_table && !loop_is_group(subject->loop);
  if (may_split && !means.slice.trees.count && !was_declined) add_table(&means);
  if (!subject->split) return;
  if (expr_as_long(subject->split->divisor, &subject->period)) subject->period /= split_step(subject->split);
  add_split(&means);
}

void list_blocks(Subject *subject) {
  /* The model cannot see every loop that GCC vectorizes. */
  if (subject->as_is.simd <= 0) {
    subject->as_is.simd = subject->as_is.scalar / (double)subject->lanes;
    subject->as_is.vector_bytes = 2 * subject->as_is.scalar_bytes;
  }
  long narrowest = subject->lanes / (loop_is(subject->loop, TRAIT_STEPWISE) ? 4 : 2);
  for (long width = subject->lanes;
       width >= narrowest && width >= (width == subject->lanes ? 2 : NARROWEST_BLOCK); width /= 2) {
    Candidate *blocks =
        add_candidate(subject, KIND_BLOCKS, arena_format(nest_arena(subject->nest), "blocks of %ld", width));
    blocks->length = width;
    blocks->cycles = subject->as_is;
    blocks->size = 2 * stmt_size(subject->loop);
    /* A test that leaves the loop around copies the edges too. */
    const Stmt *outer = enclosing_loop(subject->loop);
    bool copies = outer && operands_are_invariant(subject->loop, outer) &&
                  (enclosing_loop(outer) || !loop_is(outer, TRAIT_OUTER));
    blocks->bytes = VERSION_BYTES + 2 * subject->as_is.vector_bytes +
                    (copies ? GROUPS_BYTES + loop_bytes(&subject->as_is) : 0);
  }
}
