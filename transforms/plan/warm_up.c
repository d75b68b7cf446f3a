/* Runs the first iterations of a loop that may leave early as they are, so a short search pays no set-up.

     for %i = 0 to %n { body }
       =>    for %i = 0 to min(%n, 60) warm_up { body }; for %i = 60 to %n { body } */
#include "transforms/plan/planner.h"

static bool warm_up(Nest *nest, Stmt *loop, long count) {
  const Expr *end = expr_plus(loop_low(loop), count);
  if (!prove_fits(facts_at(loop), end, nest_index_type()) || !budget_allows(nest, stmt_size(loop)))
    return false;
  Region added = {0};
  Stmt *first =
      append_loop_like(nest, loop, &added, loop_low(loop),
                       loop_is_counted(loop) ? expr_binary(OP_MIN, loop_high(loop), end) : end, ROLE_SHORT);
  as_loop(insert_before(loop, first))->is.planned = true;
  as_loop(first)->trips = as_loop(loop)->trips;
  append_iteration(nest, loop, loop_body(first), first->result->expr);
  stmt_set_operand(loop, 0, end);
  /* An inner loop's guards are better shared by all its runs. */
  if (!enclosing_loop(loop)) {
    as_loop(first)->is.warm_up = true;
    as_version(make_version(nest, loop, loop))->sealed = true;
  }
  if (loop_is_counted(loop))
    wrap_in_if(nest, enclosing_loop(loop) ? loop : stmt_parent(loop), at_least(loop_trips(loop), 1));
  return true;
}

static bool run(Nest *nest) { return build_step(nest, &(Builder){"warm_up", .build = warm_up}); }

const Pass warm_up_pass = {"warm-up", "put off the set-up of a loop that may leave early", .run = run,
                           .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED, .invalidates = PROPERTY_UNSPLIT};
