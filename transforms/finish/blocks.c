/* Prepares innermost loops for GCC's vectorizer.

   A loop whose iterations are independent says so, which saves an overlap test in every run. If
   iterations may also be repeated, the loop becomes blocks of exactly one vector, the last shifted
   back to end with the run. GCC then needs no prologue and no scalar tail:

     if %d >= 8 { for %t = 0 to (%d - 1) div 8 { block(8 * %t) }; block(%d - 8) }
     else if %d >= 4 { block4(0); block4(%d - 4) } else { the loop } */
#include "analysis/cost/cycles.h"
#include "analysis/cost/simd.h"
#include "analysis/cost/size.h"
#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"
#include "transforms/core.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

#include <limits.h>

enum { WIDE_VECTOR = 512 };

/* For runs shorter than two blocks. */
static void append_block_pair(Nest *nest, const Stmt *loop, Region *into, long width) {
  const Expr *length = expr_long(&nest->pool, width);
  append_span(nest, loop, into, loop_low(loop), length, ROLE_TILE);
  Stmt *second = region_append(into, make_if(nest, at_least(loop_trips(loop), width + 1)));
  append_span(nest, loop, second->regions, expr_sub(loop_high(loop), length), length, ROLE_TILE);
}

/* Null unless the loop runs a full group, which no edge is longer than. */
static const Expr *group_length(const Stmt *loop) {
  const Stmt *groups = enclosing_loop(loop);
  return groups && groups->operand_count == 3 ? groups->operands[2] : NULL;
}

static bool make_blocks(Nest *nest, Stmt *loop, long narrowest) {
  const Expr *repeatable = blocks_condition(nest, loop);
  long lanes = loop_lanes(nest, loop);
  bool is_main = !as_loop(loop)->version_name;
  for (long width = lanes;
       repeatable && width >= narrowest && width >= (width == lanes ? 2 : NARROWEST_BLOCK); width /= 2) {
    if (!budget_allows(nest, 2 * stmt_size(loop))) break;
    Branch branch =
        branch_off(nest, loop, expr_and(repeatable, at_least(loop_trips(loop), width)), PURPOSE_USUAL);
    if (!branch.copy) continue;
    if (branch.path && width < lanes) keep_edges_scalar(branch.path, loop->site);
    if (branch.path && expr_is(repeatable, 1) && loop_trips(loop) == group_length(loop))
      keep_edges_scalar(&branch.path->owner->regions[1], loop->site);
    Stmt *scope = insert_after(branch.copy, make_block(nest));
    (width == lanes ? append_overlapped_tiles : append_block_pair)(nest, branch.copy, scope->regions, width);
    if (stmt_remove(branch.copy) == loop) break;
    as_loop(loop)->version_name = is_main ? arena_format(nest_arena(nest), "lengths under %ld", width) : "";
    if (width == NARROWEST_BLOCK && expr_is(repeatable, 1)) as_loop(loop)->is.scalar = true;
  }
  return repeatable != NULL;
}

/* GCC gives a vector loop one narrower form for its tail. With 512 bits, the rest that stays scalar is often
   a whole group: 16 pairs of nibbles took three times as long as with 256 bits. So the tail gets a loop of
   its own. */
static bool part_wide_vectors(Nest *nest, Stmt *loop) {
  const Stmt *groups = enclosing_loop(loop);
  Map unchanged = map_new(nest_arena(nest));
  if (nest->settings.vector_bits < WIDE_VECTOR || nest->settings.masked) return false;
  long lanes = loop_lanes(nest, loop);
  if (!groups || as_loop(groups)->role != ROLE_GROUPS || !loop_is(loop, TRAIT_MAIN) ||
      loop_is(loop, TRAIT_SCHEDULED) || loop_is_scheduled(loop) || as_loop(loop)->is.scalar ||
      !loop_looks_vectorizable(loop) || enclosing_table(loop) || as_loop(loop)->plan.steps[PLAN_BLOCKS] ||
      lanes < 16 || expr_as_number(loop_trips(loop)) ||
      prove_le(facts_at(loop), loop_trips(loop), expr_long(&nest->pool, lanes - 1)) ||
      iteration_cycles(nest, loop, &unchanged).simd <= 0 || !budget_allows(nest, stmt_size(loop)))
    return false;
  ensure_entered(nest, loop);
  const Expr *trips = expr_unary(OP_EXACT, nest_index_type(), loop_trips(loop));
  const Expr *size = expr_long(&nest->pool, lanes);
  const Expr *rest = expr_binary(OP_FLOORMOD, trips, size);
  Region *parts = insert_after(loop, make_block(nest))->regions;
  append_span(nest, loop, parts, loop_low(loop), expr_mul(expr_binary(OP_FLOORDIV, trips, size), size),
              ROLE_TILE);
  append_span(nest, loop, parts, expr_sub(loop_high(loop), rest), rest, ROLE_TILE);
  stmt_remove(loop);
  return true;
}

/* A sum in order would add every lane of a masked vector, which took four times as long. */
bool gains_by_masks(const Nest *nest) {
  bool has_tail = false;
  EACH_NESTED (stmt, &nest->body) {
    if (stmt->kind == STMT_GET && stmt->result->type.kind == TYPE_DATA && !nest->settings.reorders &&
        enclosing_loop(stmt) && !stmt_contains(enclosing_loop(stmt), stmt->target->definition))
      return false;
    has_tail |= stmt->kind == STMT_FOR && as_loop(stmt)->role == ROLE_TILE && loop_length_varies(stmt);
  }
  return has_tail && nest->settings.vector_bits == WIDE_VECTOR;
}

static bool run(Nest *nest) {
  bool changed = rewrite_loops(nest, INNER_FIRST, part_wide_vectors);
  List loops = active_loops(nest);
  EACH_ITEM (Stmt, loop, loops) {
    if (!loop_is_innermost(loop)) continue;
    if (!loop_is(loop, TRAIT_BRIEF)) as_loop(loop)->is.vectorize = true;
    if (loop_looks_vectorizable(loop) && loop_dependence(nest, loop).independent)
      as_loop(loop)->safelen = INT_MAX;
  }
  return build_step(nest, INNER_FIRST, PLAN_BLOCKS, make_blocks) || changed;
}

const Pass blocks_pass = {"blocks", "mark independent loops, and cut runs into overlapping vector blocks",
                          run, .needs = PROPERTY_COUNTED,
                          .invalidates = PROPERTY_UNSPLIT | PROPERTY_UNSCHEDULED | PROPERTIES_OF_EXPRESSIONS};
