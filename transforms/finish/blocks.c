/* Prepares innermost loops for GCC's vectorizer.

   A loop whose iterations are independent says so, which saves an overlap test in every run. If
   iterations may also be repeated, the loop becomes blocks of exactly one vector, the last shifted
   back to end with the run. GCC then needs no prologue and no scalar tail:

     if %d >= 8 { for %t = 0 to (%d - 1) div 8 { block(8 * %t) }; block(%d - 8) }
     else if %d >= 4 { block4(0); block4(%d - 4) } else { the loop } */
#include "analysis/cost/simd.h"
#include "analysis/cost/size.h"
#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

#include <limits.h>

/* For runs shorter than two blocks. */
static void append_block_pair(Nest *nest, const Stmt *loop, Region *into, long width) {
  const Expr *length = expr_long(&nest->pool, width);
  append_span(nest, loop, into, loop_low(loop), length, ROLE_TILE);
  Stmt *second = region_append(into, make_if(nest, at_least(loop_trips(loop), width + 1)));
  append_span(nest, loop, second->regions, expr_sub(loop_high(loop), length), length, ROLE_TILE);
}

static bool make_blocks(Nest *nest, Stmt *loop, long narrowest) {
  const Expr *repeatable = blocks_condition(nest, loop);
  long lanes = loop_lanes(nest, loop);
  for (long width = lanes;
       repeatable && width >= narrowest && width >= (width == lanes ? 2 : NARROWEST_BLOCK); width /= 2) {
    if (!budget_allows(nest, 2 * stmt_size(loop))) break;
    Branch branch =
        branch_off(nest, loop, expr_and(repeatable, at_least(loop_trips(loop), width)), USUAL_CHANCE);
    if (!branch.copy) continue;
    if (branch.path && width < lanes) keep_edges_scalar(branch.path, loop->site);
    Stmt *scope = insert_after(branch.copy, make_block(nest));
    (width == lanes ? append_overlapped_tiles : append_block_pair)(nest, branch.copy, scope->regions, width);
    if (stmt_remove(branch.copy) == loop) break;
  }
  return repeatable != NULL;
}

static bool run(Nest *nest) {
  List loops = active_loops(nest);
  EACH_ITEM (Stmt, loop, loops) {
    if (!loop_is_innermost(loop)) {
      if (!loop_is(loop, TRAIT_WHOLE)) loop->flags |= FLAG_SCALAR;
      continue;
    }
    if (!loop_is(loop, TRAIT_BRIEF)) loop->flags |= FLAG_VECTORIZE;
    if (loop_looks_vectorizable(loop) && loop_dependence(nest, loop).independent) loop->safelen = INT_MAX;
  }
  return build_step(nest, INNER_FIRST, PLAN_BLOCKS, make_blocks);
}

const Pass blocks_pass = {"blocks",
                          "mark independent loops, and cut runs into overlapping vector blocks",
                          run,
                          .needs = PROPERTY_COUNTED,
                          .invalidates = PROPERTY_UNSPLIT | PROPERTY_UNSCHEDULED | PROPERTIES_OF_EXPRESSIONS,
                          .alias = "vectorize"};
