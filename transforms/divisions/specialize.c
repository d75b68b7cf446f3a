/* Unrolls groups that are shorter than a vector, so that GCC vectorizes across them. A run-time
   period gets a version for each short length.

     for %q { for %r = 0 to %d { body } }    =>    if %d == 2 { for %q { body(0); body(1) } } else ... */
#include "analysis/cost/simd.h"
#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

const long short_periods[MOST_PERIODS] = {2, 1, 4, 3, 8};

static void unroll_period(Nest *nest, Stmt *groups, long period) {
  List all = stmt_subtree(nest, groups);
  for (int i = all.count; --i;) {
    Stmt *run = all.items[i];
    if (run->kind != STMT_FOR || !prove_nonnegative(facts_at(run), loop_low(run)) ||
        !prove_le(facts_at(run), loop_high(run), expr_long(&nest->pool, period)))
      continue;
    absorb_run(groups, run);
    unroll_fully(nest, run, 0, period);
  }
}

static void add_version(Nest *nest, Stmt *groups, long length) {
  const Expr *period = groups->operands[2];
  if (!budget_allows(nest, length * stmt_size(groups))) return;
  Branch branch =
      branch_off(nest, groups, expr_binary(OP_EQ, period, expr_long(&nest->pool, length)), PURPOSE_SPECIAL);
  if (!branch.copy) return;
  if (branch.path) {
    name_version(nest, branch.copy, arena_format(nest_arena(nest), "groups of %ld", length));
    keep_edges_scalar(branch.path, groups->site);
    assume_constant(nest, branch.known, period, length);
    nest_rewrote(nest, groups->site, "specialized for divisors smaller than a vector");
  }
  unroll_period(nest, branch.copy, length);
}

static bool has_periods(const Stmt *loop) { return as_loop(loop)->plan.period_count; }

static void plan_every_period(Nest *nest, Stmt *groups) {
  long constant = 0;
  expr_as_long(groups->operands[2], &constant);
  as_loop(groups)->plan.period_count = 0;
  for (int i = 0; i < (constant ? 1 : MOST_PERIODS); i++) {
    long period = constant ? constant : short_periods[i];
    if (period > 0 && period_is_short(nest, groups, period))
      as_loop(groups)->plan.periods[as_loop(groups)->plan.period_count++] = period;
  }
}

static bool run(Nest *nest) {
  List loops = nest->planned ? (List){0} : active_loops(nest);
  EACH_ITEM (Stmt, loop, loops)
    if (loop->operand_count == 3) plan_every_period(nest, loop);
  bool changed = false;
  for (Stmt *groups; (groups = last_loop_where(nest, has_periods)); changed = true) {
    Plan plan = as_loop(groups)->plan;
    as_loop(groups)->plan.period_count = 0;
    for (int i = 0; i < plan.period_count && groups->operand_count == 3; i++)
      add_version(nest, groups, plan.periods[i]);
  }
  return changed;
}

const Pass specialize_pass = {"specialize",
                              "unroll groups shorter than a vector",
                              run,
                              .needs = PROPERTY_COUNTED,
                              .invalidates = PROPERTY_UNSPLIT | PROPERTIES_OF_EXPRESSIONS,
                              .cost = COST_VERSIONS};
