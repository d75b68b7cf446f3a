/* Runs the first iterations of a loop that may leave early as they are, so a short search pays no set-up.

     for %i = 0 { body }
       =>    block ^done {
               block ^warm { for %i = 0 { body; if 59 <= %i { break ^warm } }; break ^done }
               for %i = 60 { body }
             } */
#include "analysis/cost/size.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

static bool warm_up(Nest *nest, Stmt *loop, long count) {
  long low;
  if (!expr_as_long(loop_low(loop), &low) || !budget_allows(nest, stmt_size(loop))) return false;
  Stmt *done = insert_before(loop, make_block(nest));
  Stmt *warm = region_append(done->regions, make_block(nest));
  Stmt *first = append_loop_like(nest, loop, warm->regions, loop_low(loop),
                                 loop_is_counted(loop) ? loop_high(loop) : NULL, ROLE_SHORT);
  first->flags |= FLAG_PLANNED;
  first->trips = loop->trips;
  append_iteration(nest, loop, loop_body(first), first->result->expr);
  Stmt *test = region_append(loop_body(first), make_if(nest, at_least(first->result->expr, low + count - 1)));
  test->chance = 2;
  region_append(test->regions, make_break(nest, warm->result));
  region_append(warm->regions, make_break(nest, done->result));
  stmt_set_operand(region_append(done->regions, loop), 0, expr_long(&nest->pool, low + count));
  /* An inner loop's guards are better shared by all its runs. */
  if (!enclosing_loop(loop)) make_version(nest, loop, loop)->flags |= FLAG_SEALED;
  return true;
}

static bool run(Nest *nest) { return nest->planned && build_step(nest, INNER_FIRST, PLAN_WARM_UP, warm_up); }

const Pass warm_up_pass = {"warm-up", "put off the set-up of a loop that may leave early", run,
                           .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED,
                           .invalidates = PROPERTY_UNSPLIT | PROPERTIES_OF_EXPRESSIONS};
