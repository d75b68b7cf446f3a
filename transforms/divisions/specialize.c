/* Unrolls groups that are shorter than a vector, so that GCC vectorizes across them. A run-time
   period gets a version for each short length.

     for %q { for %r = 0 to %d { body } }    =>    if %d == 2 { for %q { body(0); body(1) } } else ... */
#include "analysis/cost/cost.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

/* The likeliest first, since the budget may run out. */
static const long short_periods[] = {2, 1, 4, 3, 8};

static Stmt *find_run(const Stmt *groups) {
  EACH_NESTED (stmt, loop_body(groups))
    if (stmt->kind == STMT_FOR && stmt->role == ROLE_RUN) return stmt;
  return NULL;
}

static void unroll_period(Nest *nest, Stmt *groups, long period) {
  List all = stmt_subtree(nest, groups);
  for (int i = all.count; --i;) {
    Stmt *run = all.items[i];
    if (run->kind != STMT_FOR) continue;
    if (run->role == ROLE_RUN) groups->clauses = run->clauses;
    if (prove_nonnegative(facts_at(run), loop_low(run)) &&
        prove_le(facts_at(run), loop_high(run), expr_long(&nest->pool, period)))
      unroll_fully(nest, run, 0, period);
  }
  groups->role = ROLE_PERIODS;
  groups->operand_count = 2;
}

static bool suits(Nest *nest, const Stmt *groups, Stmt *run, long period) {
  return period_is_short(nest, run, period) && loop_looks_vectorizable(run) && !run->clauses.tile &&
         !run->clauses.unroll && !run->clauses.rotate && budget_allows(nest, period * stmt_size(groups));
}

static void add_version(Nest *nest, Stmt *groups, long length) {
  const Expr *period = groups->operands[2];
  const Expr *matches = expr_binary(OP_EQ, period, expr_long(&nest->pool, length));
  if (decide(facts_at(groups), matches) == ANSWER_NO ||
      (expr_is_power_of_two(period) && length & (length - 1)))
    return;
  Stmt *branch = insert_before(groups, make_if(nest, matches));
  branch->chance = 20;
  Stmt *copy = region_append(branch->regions, stmt_copy(nest, groups));
  region_append(&branch->regions[1], groups);
  assume_constant(nest, copy, period, length);
  unroll_period(nest, copy, length);
  nest_rewrote(nest, groups->site, "specialized for divisors smaller than a vector");
}

/* A run that is to be cut into groups of its own waits, since those have the better claim to the budget. */
static bool splits_further(Nest *nest, const Stmt *run) {
  List divisions = loop_divisions(nest, run);
  EACH_ITEM (Division, division, divisions)
    if (division_is_slow(division) && set_up_is_shared(run, division)) return true;
  return false;
}

static bool specialize_groups(Nest *nest, Stmt *groups) {
  Stmt *run = find_run(groups);
  long period;
  if (!run) return false;
  if (expr_as_long(groups->operands[2], &period)) {
    if (!suits(nest, groups, run, period)) return false;
    unroll_period(nest, groups, period);
    return true;
  }
  if (splits_further(nest, run)) return false;
  for (size_t i = 0; i < sizeof short_periods / sizeof *short_periods; i++)
    if (suits(nest, groups, run, short_periods[i])) add_version(nest, groups, short_periods[i]);
  groups->operand_count = 2;
  return true;
}

/* Constant periods go first: they are sure to run. */
static bool run(Nest *nest) {
  bool changed = false;
  for (int constant = 1; constant >= 0; constant--) {
    List loops = active_loops(nest);
    EACH_ITEM (Stmt, loop, loops)
      if (loop->operand_count == 3 && (expr_as_number(loop->operands[2]) != NULL) == constant &&
          region_contains(&nest->body, loop))
        changed |= specialize_groups(nest, loop);
  }
  return changed;
}

const Pass specialize_pass = {"specialize", "unroll groups shorter than a vector", run,
                              .needs = PROPERTY_COUNTED,
                              .invalidates = PROPERTY_UNSPLIT | PROPERTIES_OF_EXPRESSIONS};
