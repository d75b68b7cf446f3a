/* Walks from one carry of any digit to the next, where no one divisor gives the groups: a loop over
   dimensions, a long chain of remainders, or several cursors in a ring. walk/runs.c shows the result. */
#include "transforms/strategies/walk/walk.h"
#include "transforms/strategies/shared.h"

#include <stdlib.h>

/* Cycles for a run's tests, as for a split's. The last axis of a tensor is 400 long in the median benchmark.
 */
enum { RUN_TESTS = 10, USUAL_RUN = 256 };
/* The rank for which the dimensions of the benchmarks' tensors are declared, as those of ggml are. */
enum { USUAL_RANK = 4 };

/* A run of `i += step` costs as much as so many iterations with a counter, on Zen 5. */
enum { SHORTEST_RUN = 16 };

enum { LARGEST_SLICED_LOOP = 400, SPLIT_DIVISORS = 2, LARGEST_WRAPPING_STEP = 16 };

extern const Strategy walk_strategy;

static bool are_cursors(const Stmt *loop, const Atom *a, const Atom *b) {
  Affine forms[] = {affine_in(a->args[0], loop), affine_in(b->args[0], loop)};
  for (int i = 0; i < 2; i++)
    if (!forms[i].slope || !expr_as_number(forms[i].slope)) return false;
  return a->args[1] == b->args[1] && expr_bare(a->args[0]) != expr_bare(b->args[0]) &&
         !(expr_as_number(forms[0].offset) && expr_as_number(forms[1].offset));
}

/* As in `i += step`: the test that groups are long enough for runs, or null for other divisions. A ratio, as
   in `i * a / b`, is seldom small enough. */
static const Expr *loose_step_is_small(Nest *nest, Stmt *loop, const Atom *division) {
  const Expr *step = affine_in(division->args[0], loop).slope;
  if (!step || expr_as_number(step) || !loop_is_innermost(loop)) return NULL;
  EACH_OF (Stmt, access, accesses_in(nest, loop)) {
    const Expr *slope = affine_in(access->operands[0], loop).slope;
    if (slope && slope->count && expr_exact_quotient(slope, step)) {
      const Expr *size = expr_speculate(expr_binary(OP_MAX, step, expr_times(step, -1)));
      const Expr *is_small =
          expr_binary(OP_LE, expr_times(size, SHORTEST_RUN), expr_speculate(division->args[1]));
      return expr_is_total(facts_at(loop), is_small) && expr_is_computable(nest, facts_at(loop), is_small)
                 ? is_small
                 : NULL;
    }
  }
  return NULL;
}

static bool has_loose_step(const Slice *slice, const Atom *division) {
  const Expr *is_small = loose_step_is_small(slice->nest, slice->loop, division);
  return is_small && decide(facts_at(slice->loop), is_small) != ANSWER_NO;
}

/* No guard has ruled it out, since it is likely or has come to pass. */
static bool dividend_wraps(const Slice *slice, const Atom *division) {
  const Atom *wrap = expr_as_op(expr_bare(division->args[0]), OP_WRAP);
  const Expr *step = wrap ? affine_in(wrap->args[0], slice->loop).slope : NULL;
  long size;
  return step && expr_as_long(step, &size) && labs(size) <= LARGEST_WRAPPING_STEP &&
         loop_is_innermost(slice->loop);
}

typedef enum { INDEX_PLAIN, INDEX_LINE, INDEX_TENSOR } IndexKind;

/* A plain slice is better served by a split. Only a tensor has rows. */
static IndexKind index_kind(const Slice *slice) {
  IndexKind kind = INDEX_PLAIN;
  List divisors = {0};
  EACH_ITEM (Stmt, let, slice->divisions) {
    const Atom *division = source_division(let);
    if (enclosing_loop(let) != slice->loop || !expr_is_invariant(division->args[1], slice->loop))
      return INDEX_TENSOR;
    if (dividend_wraps(slice, division)) kind = INDEX_LINE;
    if (stmt_parent(let) != slice->loop) continue;
    if (has_loose_step(slice, division)) kind = INDEX_LINE;
    list_add_once(nest_arena(slice->nest), &divisors, expr_bare(division->args[1]));
    EACH_ITEM (Stmt, other, slice->divisions)
      if (stmt_parent(other) == slice->loop && are_cursors(slice->loop, division, source_division(other)))
        kind = INDEX_LINE;
  }
  return divisors.count > SPLIT_DIVISORS ? INDEX_TENSOR : kind;
}

/* Fills the slice, and leaves the guards that it needs. The divisions of `excluded` stay out. */
static bool can_walk(Guards *guards, Stmt *loop, const List *excluded, Slice *slice) {
  if (!loop_is(loop, TRAIT_WHOLE) || loop_is_scheduled(loop) || stmt_size(loop) > LARGEST_SLICED_LOOP)
    return false;
  int kept = guards->added.count;
  EACH_OF (Division, division, loop_divisions(guards->nest, loop))
    if (division_is_slow(division) && !runs_every_iteration(division->let, loop))
      need_divisor(guards, loop, division->divisor);
  *slice = find_slice(guards->nest, loop, BREAKS_AT_CARRY, excluded, false);
  IndexKind kind = index_kind(slice);
  if (kind == INDEX_TENSOR && !(loop_is_counted(loop) && runs_at_most(loop, SHORTEST_RUN))) {
    Slice with_rows = find_slice(guards->nest, loop, BREAKS_AT_CARRY, excluded, true);
    if (with_rows.divisions.count >= slice->divisions.count && need_own_memory(guards, &with_rows)) {
      *slice = with_rows;
      return true;
    }
  }
  return (kind != INDEX_PLAIN && need_own_memory(guards, slice)) || guards_undo(guards, kept);
}

/* Each run waits for its divisions in turn, since its length decides where the next one starts. */
static void propose(Subject *subject) {
  Guards guards = {.nest = subject->nest};
  List taken = {0};
  EACH_ITEM (Division, division, subject->divisions)
    if (method_for(&subject->start, division)) list_add(nest_arena(subject->nest), &taken, division);
  Slice slice;
  if (awaits_interchange(subject->nest, subject->loop) || !can_walk(&guards, subject->loop, &taken, &slice))
    return;
  Candidate *walk = candidate_like(subject, &subject->start, &walk_strategy, "walk", RANK_BASE);
  add_overlap_tests(subject, walk, &guards);
  guards_undo(&guards, 0);
  add_step(subject, walk, "walk", 1);
  double each_run = RUN_TESTS;
  long size = stmt_size(subject->loop);
  EACH_ITEM (Stmt, part, slice.body)
    if (is_member(&slice, part) && enclosing_loop(part) == subject->loop &&
        (!part->region_count || part->kind == STMT_FOR))
      size -= stmt_size(part);
  EACH_ITEM (Stmt, let, slice.divisions) {
    bool is_inner = enclosing_loop(let) != subject->loop;
    double wait = divider_latency(subject->nest, let->result->type.bits) * (is_inner ? USUAL_RANK / 2.0 : 1);
    each_run += wait;
    if (is_inner) subject->baseline += wait;
    if (is_inner) subject->as_is.long_inner = 0;
    set_method(subject, walk, let, METHOD_OF_GROUPS);
  }
  walk->entry += each_run;
  long lanes = region_effects(loop_body(subject->loop)) & OPAQUE_SCALAR ? 1 : subject->lanes;
  walk->cycles.scalar = (double)size / ISSUE_WIDTH / (double)lanes + each_run / USUAL_RUN;
  list_add(nest_arena(subject->nest), &subject->candidates, walk);
  subject->is_claimed = true;
}

/* Steps that leave hardly a run stay with the loop, for the next round to plan. Returns the loop to walk. */
static Stmt *part_large_steps(Nest *nest, Stmt *loop) {
  EACH_OF (Division, division, loop_divisions(nest, loop)) {
    const Expr *is_small =
        division_is_slow(division) ? loose_step_is_small(nest, loop, source_division(division->let)) : NULL;
    Stmt *copy = is_small && budget_allows(nest, stmt_size(loop))
                     ? branch_off(nest, loop, is_small, PURPOSE_MODE).copy
                     : NULL;
    if (!copy || copy == loop) continue;
    name_version(nest, loop, "steps near the divisor or above");
    as_loop(loop)->is.planned = false;
    as_loop(loop)->plan = NULL;
    return copy;
  }
  return loop;
}

static bool build(Nest *nest, Stmt *loop, long value) {
  (void)value;
  Slice slice;
  if (!can_walk(&(Guards){.nest = nest}, loop, &(List){0}, &slice)) return false;
  Stmt *walked = part_large_steps(nest, loop);
  if (walked != loop && !can_walk(&(Guards){.nest = nest}, loop = walked, &(List){0}, &slice)) return true;
  nest_rewrote(nest, loop->site, "split into runs at each carry of '%s'%s",
               ((Stmt *)slice.divisions.items[0])->source_text,
               slice.divisions.count > 1 ? " and the divisions with it" : "");
  split_into_runs(nest, &slice);
  return true;
}

bool walk_turns(Nest *nest, Stmt *run) {
  if (stmt_size(run) > LARGEST_SLICED_LOOP || !budget_allows_copies(nest, run, 3) || as_loop(run)->is.walked)
    return false;
  Slice slice = find_slice(nest, run, BREAKS_AT_TURN, &(List){0}, false);
  if (!need_own_memory(&(Guards){.nest = nest}, &slice)) return false;
  split_into_runs(nest, &slice);
  return true;
}

/* The divisions of a loop over dimensions will run only once for each run. */
static bool postpones(Nest *nest, Stmt *loop) {
  if (as_loop(loop)->is.planned || loop_is_innermost(loop) || !loop_has_varying_divisor(loop)) return false;
  Guards guards = {.nest = nest};
  Slice slice;
  bool takes_inner = false;
  if (can_walk(&guards, loop, &(List){0}, &slice))
    EACH_ITEM (Stmt, let, slice.divisions)
      takes_inner |= !expr_is_invariant(source_division(let)->args[1], enclosing_loop(let));
  guards_undo(&guards, 0);
  return takes_inner;
}

const Strategy walk_strategy = {"walk",
                                "find each carry of any digit at run time, and the digits once for each run",
                                ROUND_PARTITION,
                                propose,
                                .builders = {{"walk", AT_PARTITION, .build = build, .outer_first = true}},
                                .postpones = postpones};
