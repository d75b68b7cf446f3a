/* The `expect` clause: a copy of the loop for each listed divisor, in which the divisor is constant. */
#include "analysis/cost/size.h"
#include "analysis/loops/divisions.h"
#include "analysis/loops/loops.h"
#include "transforms/clauses/limits.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

static const Division *first_run_time_division(Nest *nest, const Stmt *loop) {
  List divisions = loop_divisions(nest, loop);
  EACH_ITEM (Division, division, divisions)
    if (!expr_as_number(division->divisor)) return division;
  return NULL;
}

static bool has_dividing_inner_loop(Nest *nest, const Stmt *loop) {
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->kind == STMT_FOR && first_run_time_division(nest, stmt)) return true;
  return false;
}

static bool expects(const Stmt *loop) { return loop->clauses.expected_count; }

static bool expect_divisors(Nest *nest, Stmt *loop) {
  Clauses clauses = loop->clauses;
  loop->clauses.expected_count = 0;
  const Division *division = first_run_time_division(nest, loop);
  if (!division || !clause_fits(nest, loop, "expect", clauses.expected_count)) return false;
  /* Each copy keeps a version of its own, for the guards that only it needs. */
  Stmt *anchor = make_version(nest, loop, loop);
  long size = stmt_size(loop);
  for (int i = 0; i < clauses.expected_count; i++) {
    nest->source_size += size;
    Branch branch = branch_off(
        nest, anchor, expr_binary(OP_EQ, division->divisor, expr_long(&nest->pool, clauses.expected[i])),
        USUAL_CHANCE);
    if (branch.path) assume_constant(nest, branch.known, division->divisor, clauses.expected[i]);
    nest_rewrote(nest, loop->site, "added a version of '%s' for the divisor %ld", division->let->source_text,
                 clauses.expected[i]);
  }
  return true;
}

static bool run(Nest *nest) {
  EACH_NESTED (loop, &nest->body)
    if (loop->kind == STMT_FOR && loop->clauses.expected_count && !stmt_is_frozen(loop) &&
        has_dividing_inner_loop(nest, loop))
      loop->clauses.expected_count = 0;
  bool changed = false;
  for (Stmt *loop; (loop = last_loop_where(nest, expects));) changed |= expect_divisors(nest, loop);
  return changed;
}

const Pass expect_pass = {"expect", "add versions for the divisors that an `expect` clause lists", run,
                          .needs = PROPERTY_VERSIONED | PROPERTY_UNSPLIT,
                          .invalidates = PROPERTIES_OF_EXPRESSIONS};
