/* Walks from one carry of any digit to the next, where no one divisor gives the groups: a loop over
   dimensions, a long chain of remainders, or several cursors in a ring. walk/runs.c shows the result. */
#include "transforms/strategies/walk/walk.h"
#include "transforms/plan/strategy.h"

/* Cycles for a run's tests, as for a split's. Guesses: a tensor's rank, and the length of its last axis. */
enum { RUN_TESTS = 10, USUAL_RANK = 4, USUAL_RUN = 64 };

extern const Strategy walk_strategy;

/* Each run waits for its divisions in turn, since its length decides where the next one starts. */
static void propose(Subject *subject) {
  Guards guards = {.nest = subject->nest};
  List taken = {0};
  EACH_ITEM (Division, division, subject->divisions)
    if (method_for(&subject->start, division)) list_add(nest_arena(subject->nest), &taken, division);
  Slice slice;
  if (!can_walk(&guards, subject->loop, &taken, &slice)) return;
  Candidate *walk = candidate_like(subject, &subject->start, &walk_strategy, "walk", RANK_BASE);
  add_overlap_tests(subject, walk, &guards);
  guards_undo(&guards, 0);
  add_step(subject, walk, "walk", 1);
  double each_run = RUN_TESTS;
  long size = stmt_size(subject->loop);
  EACH_ITEM (Stmt, tree, slice.trees) size -= stmt_size(tree);
  EACH_ITEM (Stmt, let, slice.divisions) {
    bool is_inner = enclosing_loop(let) != subject->loop;
    double wait = divider_latency(subject->nest, let->result->type.bits) * (is_inner ? USUAL_RANK / 2.0 : 1);
    each_run += wait;
    if (is_inner) subject->baseline += wait / 2;
    set_method(subject, walk, let, METHOD_OF_GROUPS);
  }
  walk->entry += each_run;
  long lanes = region_effects(loop_body(subject->loop)) & OPAQUE_SCALAR ? 1 : subject->lanes;
  walk->cycles.scalar = (double)size / ISSUE_WIDTH / (double)lanes + each_run / USUAL_RUN;
  list_add(nest_arena(subject->nest), &subject->candidates, walk);
  subject->is_claimed = true;
}

static bool build(Nest *nest, Stmt *loop, long value) {
  (void)value;
  Slice slice;
  if (!can_walk(&(Guards){.nest = nest}, loop, &(List){0}, &slice)) return false;
  nest_rewrote(nest, loop->site, "split into runs at each carry of '%s'%s",
               ((Stmt *)slice.divisions.items[0])->source_text,
               slice.divisions.count > 1 ? " and the divisions with it" : "");
  split_into_runs(nest, &slice);
  return true;
}

const Strategy walk_strategy = {
    "walk", "find each carry of any digit at run time, and the digits once for each run", ROUND_PARTITION,
    propose, .builders = {{"walk", AT_PARTITION, .build = build, .outer_first = true}}};
