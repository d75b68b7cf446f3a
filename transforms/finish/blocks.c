/* Prepares innermost loops for GCC's vectorizer.

   A loop whose iterations are independent says so, which saves an overlap test in every run. If
   iterations may also be repeated, the loop becomes blocks of exactly one vector, the last shifted
   back to end with the run. GCC then needs no prologue and no scalar tail:

     if %d >= 8 { for %t = 0 to (%d - 1) div 8 { block(8 * %t) }; block(%d - 8) }
     else if %d >= 4 { block4(0); block4(%d - 4) } else { the loop } */
#include "analysis/cost/cost.h"
#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/spans.h"
#include "transforms/passes.h"

#include <limits.h>

/* The loop over groups where it can take the choice of blocks out of every group, or else the loop. */
static Stmt *choice_point(Stmt *loop, const Expr *condition) {
  Stmt *outer = enclosing_loop(loop);
  if (!outer || outer->role != ROLE_GROUPS || !expr_is_invariant(condition, outer) ||
      !expr_is_total(facts_at(outer), condition))
    return loop;
  EACH_NESTED (stmt, loop_body(outer))
    if (stmt->kind == STMT_FOR && stmt != loop) return loop;
  return outer;
}

/* Returns a copy of the loop that runs where the condition holds; the loop itself runs elsewhere. */
static Stmt *branch_off(Nest *nest, Stmt *loop, const Expr *condition) {
  Stmt *point = choice_point(loop, condition);
  Stmt *branch = insert_before(point, make_if(nest, expr_speculate(condition)));
  branch->chance = 80;
  Map values = map_new(nest_arena(nest));
  region_append(branch->regions, stmt_clone(nest, point, &values));
  region_append(&branch->regions[1], point);
  return expr_as_atom(map_get(&values, loop->result))->symbol->definition;
}

/* For runs shorter than two blocks. */
static void append_block_pair(Nest *nest, const Stmt *loop, Region *into, long width) {
  const Expr *length = expr_long(&nest->pool, width);
  append_span(nest, loop, into, loop_low(loop), length, ROLE_TILE);
  Stmt *second = region_append(into, make_if(nest, at_least(loop_trips(loop), width + 1)));
  append_span(nest, loop, second->regions, expr_sub(loop_high(loop), length), length, ROLE_TILE);
}

static void make_blocks(Nest *nest, Stmt *loop, const Expr *repeatable) {
  long lanes = loop_lanes(nest, loop);
  long narrowest = loop->role == ROLE_RUN ? lanes / 4 : lanes / 2;
  for (long width = lanes; width >= narrowest && width >= (width == lanes ? 2 : NARROWEST_BLOCK);
       width /= 2) {
    const Expr *suits = expr_and(repeatable, at_least(loop_trips(loop), width));
    suits = expr_fold(facts_at(loop), suits);
    if (expr_is(suits, 0)) continue;
    if (!budget_allows(nest, 2 * stmt_size(loop))) return;
    Stmt *copy = expr_is(suits, 1) ? loop : branch_off(nest, loop, suits);
    Stmt *scope = insert_after(copy, make_block(nest));
    (width == lanes ? append_overlapped_tiles : append_block_pair)(nest, copy, scope->regions, width);
    stmt_remove(copy);
    if (copy == loop) return;
  }
}

static bool wants_blocks(Nest *nest, Stmt *loop) {
  long trips;
  if (nest->settings.masked || !(loop->flags & FLAG_REWRITTEN) || !loop_is_dense(nest, loop)) return false;
  if (region_has_kind(loop_body(loop), STMT_IF) && loop->role == ROLE_PERIODS) return false;
  return !expr_as_long(loop_trips(loop), &trips) || trips % loop_lanes(nest, loop);
}

static bool run(Nest *nest) {
  List loops = active_loops(nest);
  List candidates = {0};
  Map repeatable = map_new(nest_arena(nest));
  EACH_ITEM (Stmt, loop, loops) {
    if (!loop_is_innermost(loop)) {
      if (loop->role != ROLE_SOURCE) loop->flags |= FLAG_SCALAR;
      continue;
    }
    if (loop->role != ROLE_SHORT) loop->flags |= FLAG_VECTORIZE;
    if (!loop_looks_vectorizable(loop)) continue;
    Dependence dependence = loop_dependence(nest, loop);
    if (dependence.independent) loop->safelen = INT_MAX;
    map_put(&repeatable, loop, dependence.repeatable);
    if (dependence.repeatable && wants_blocks(nest, loop)) list_add(nest_arena(nest), &candidates, loop);
  }
  static const Role by_priority[] = {ROLE_RUN, ROLE_PERIODS};
  for (int i = 0; i < 2; i++)
    EACH_ITEM (Stmt, loop, candidates)
      if (loop->role == by_priority[i]) make_blocks(nest, loop, map_get(&repeatable, loop));
  return candidates.count > 0;
}

const Pass blocks_pass = {"blocks",
                          "mark independent loops, and cut runs into overlapping vector blocks",
                          run,
                          .needs = PROPERTY_COUNTED,
                          .invalidates = PROPERTY_UNSPLIT | PROPERTY_UNSCHEDULED | PROPERTIES_OF_EXPRESSIONS,
                          .alias = "vectorize"};
