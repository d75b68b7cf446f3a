/* The `expect` clause: a copy of the loop for each listed divisor, in which the divisor is constant. */
#include "analysis/cost/cost.h"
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

static bool expect_divisors(Nest *nest, Stmt *loop) {
  Clauses clauses = loop->clauses;
  const Division *division = clauses.expected_count ? first_run_time_division(nest, loop) : NULL;
  if (!division || has_dividing_inner_loop(nest, loop)) return false;
  if (!clause_fits(nest, loop, "expect", clauses.expected_count)) return false;
  /* Each copy keeps a version of its own, for the guards that only it needs. */
  Stmt *anchor = make_version(nest, loop, loop);
  long size = stmt_size(loop);
  loop->clauses.expected_count = 0;
  for (int i = 0; i < clauses.expected_count; i++) {
    const Expr *matches = expr_binary(OP_EQ, division->divisor, expr_long(&nest->pool, clauses.expected[i]));
    Stmt *branch = insert_before(anchor, make_if(nest, expr_speculate(matches)));
    Stmt *copy = region_append(branch->regions, stmt_copy(nest, anchor));
    region_append(&branch->regions[1], anchor);
    assume_constant(nest, copy, division->divisor, clauses.expected[i]);
    nest->source_size += size;
    nest_rewrote(nest, loop->site, "added a version of '%s' for the divisor %ld", division->let->source_text,
                 clauses.expected[i]);
  }
  return true;
}

static bool run(Nest *nest) { return rewrite_loops(nest, INNER_FIRST, expect_divisors); }

const Pass expect_pass = {"expect", "add versions for the divisors that an `expect` clause lists", run,
                          .needs = PROPERTY_VERSIONED | PROPERTY_UNSPLIT,
                          .invalidates = PROPERTIES_OF_EXPRESSIONS};
