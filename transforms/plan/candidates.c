/* What strategies make their candidates of. */
#include "transforms/plan/planner.h"
#include "transforms/prepare/prepare.h"

/* In cycles, from the sweep of trip counts on Zen 3, and in bytes of x86 code. */
enum { VECTOR_ENTRY = 4, OVERLAP_BYTES_PER_CYCLE = 16 };

Candidate *candidate_like(const Subject *subject, const Candidate *model, const Strategy *strategy,
                          const char *name, Rank rank) {
  Candidate *candidate = arena_copy(nest_arena(subject->nest), model, sizeof *model);
  candidate->strategy = strategy;
  candidate->name = name;
  candidate->rank = rank;
  candidate->methods = map_copy(&model->methods);
  return candidate;
}

void offer(Subject *subject, Candidate *candidate) {
  candidate->draft = arena_copy(nest_arena(subject->nest), candidate, sizeof *candidate);
  double foreseen = candidate->cycles.each_group;
  Cycles cycles = candidate->cycles = iteration_cycles(subject->nest, subject->loop, &candidate->methods);
  candidate->cycles.each_group += foreseen;
  candidate->bytes += loop_bytes(&cycles);
  for (const Stmt *copied = subject->loop; copied; copied = enclosing_loop(copied))
    candidate->bytes += VERSION_BYTES;
  /* A quarter of a vector is left to the scalar tail, on average. */
  if (cycles.simd > 0) candidate->entry += VECTOR_ENTRY + (double)subject->lanes / 4 * cycles.scalar / 2;
  list_add(nest_arena(subject->nest), &subject->candidates, candidate);
}

void add_step(const Subject *subject, Candidate *candidate, const char *step, long value) {
  candidate->plan = plan_with(nest_arena(subject->nest), candidate->plan, step, value);
}

void set_method(const Subject *subject, Candidate *candidate, const Stmt *stmt, Method method) {
  map_put(&candidate->methods, stmt, arena_copy(nest_arena(subject->nest), &method, sizeof method));
}

List divisions_left(const Subject *subject, const Candidate *candidate) {
  List left = {0};
  EACH_ITEM (Division, division, subject->divisions)
    if (!method_for(candidate, division)) list_add(nest_arena(subject->nest), &left, division);
  return left;
}

static Candidate *extended(const Subject *subject, const Candidate *model, const Strategy *strategy,
                           Taker *take) {
  const char *name = model->name
                         ? arena_format(nest_arena(subject->nest), "%s and %s", model->name, strategy->name)
                         : strategy->name;
  Candidate *candidate =
      candidate_like(subject, model, model->strategy ? model->strategy : strategy, name, model->rank);
  bool has_taken = false;
  EACH_ITEM (Division, division, subject->all_divisions)
    if (!method_for(model, division)) has_taken |= take(subject, candidate, division);
  candidate->is_partial = true;
  candidate->is_in_place = !model->plan && !candidate->shared && candidate->entry == model->entry;
  return has_taken ? candidate : NULL;
}

/* A refinement of a candidate becomes one of the extended candidate. */
Candidate *offer_extensions(Subject *subject, const Strategy *strategy, Taker *take) {
  List earlier = subject->candidates;
  Map extensions = map_new(nest_arena(subject->nest));
  EACH_ITEM (Candidate, partial, earlier) {
    Candidate *candidate = partial->is_partial ? extended(subject, partial->draft, strategy, take) : NULL;
    if (!candidate || (partial->parent && !map_get(&extensions, partial->parent))) continue;
    map_put(&extensions, partial, candidate);
    candidate->parent = map_get(&extensions, partial->parent);
    offer(subject, candidate);
  }
  Candidate *alone = extended(subject, &subject->start, strategy, take);
  if (alone) offer(subject, alone);
  return alone;
}

double shared_set_up(const Subject *subject, const Candidate *candidate) {
  return candidate->is_in_place ? subject->nest_guards : candidate->shared + subject->nest_set_up;
}

void foresee_divisions_left(const Subject *subject, Candidate *candidate, const Iteration *iteration) {
  EACH_OF (Division, division, divisions_left(subject, candidate))
    for (const Strategy *const *strategy = strategies; *strategy; strategy++)
      if ((*strategy)->foresee &&
          (*strategy)->foresee(subject, candidate, division, course_in(iteration, division->dividend)))
        break;
}

void add_set_up(const Subject *subject, Candidate *candidate, const Expr *input, const Division *division,
                double cycles) {
  const Stmt *outer = enclosing_loop(subject->loop);
  bool is_shared = !outer || (expr_is_invariant(input, outer) && expr_is_invariant(division->divisor, outer));
  *(is_shared ? &candidate->shared : &candidate->entry) += cycles;
}

/* Other work overlaps about a third of its latency. */
double set_up_division(const Subject *subject, const Division *division) {
  return division_is_slow(division) ? divider_latency(subject->nest, division->let->result->type.bits) * 2 / 3
                                    : 2;
}

const Expr *first_dividend(const Subject *subject, const Division *division) {
  return expr_at(division->dividend, subject->loop, loop_low(subject->loop));
}

bool add_overlap_tests(Subject *subject, Candidate *candidate, Guards *guards) {
  if (!loop_is(subject->loop, TRAIT_WHOLE)) return false;
  if (!subject->overlap_tests) {
    int kept = guards->added.count;
    separate_arrays(guards, subject->loop);
    List added = {0};
    EACH_ITEM (Stmt, guard, guards->added)
      if (guard->kind == STMT_GUARD && as_guard(guard)->claim == REASON_APART)
        list_add(nest_arena(subject->nest), &added, guard);
    SetUp tests = price_guards(subject->nest, &added, subject->loop);
    subject->overlap_tests = arena_copy(nest_arena(subject->nest), &tests, sizeof tests);
    guards_undo(guards, kept);
  }
  SetUp tests = *subject->overlap_tests;
  if (!plan_get(candidate->plan, "separate")) {
    candidate->entry += tests.entry;
    candidate->shared += tests.shared;
    candidate->bytes += (long)(OVERLAP_BYTES_PER_CYCLE * (tests.entry + tests.shared));
  }
  add_step(subject, candidate, "separate", 1);
  return tests.entry + tests.shared > 0;
}

bool merits_refinement(const Subject *subject) {
  EACH_NESTED (inner, loop_body(subject->loop))
    if (inner->kind == STMT_FOR &&
        (as_loop(inner)->is.rewritten || loop_divisions(subject->nest, inner).count))
      return false;
  return !enclosing_table(subject->loop) || loop_is(subject->loop, TRAIT_MAIN);
}
