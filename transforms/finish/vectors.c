/* Prepares innermost loops for GCC's vectorizer. A loop whose iterations are independent says so, which saves
   an overlap test in every run. */
#include "transforms/core.h"
#include "transforms/plan/planner.h"

#include <limits.h>

enum { WIDE_VECTOR = 512 };

/* GCC gives a vector loop one narrower form for its tail. With 512 bits, the rest that stays scalar is often
   a whole group: 16 pairs of nibbles took three times as long as with 256 bits. So the tail gets a loop of
   its own. */
static bool part_wide_vectors(Nest *nest, Stmt *loop) {
  const Stmt *groups = enclosing_loop(loop);
  if (nest->settings.vector_bits < WIDE_VECTOR || nest->settings.masked) return false;
  long lanes = loop_lanes(nest, loop);
  if (!groups || as_loop(groups)->role != ROLE_GROUPS || !loop_is(loop, TRAIT_MAIN) ||
      loop_is(loop, TRAIT_SCHEDULED) || loop_is_scheduled(loop) || as_loop(loop)->is.scalar ||
      !loop_looks_vectorizable(loop) || enclosing_table(loop) || awaits_copies(loop) || lanes < 16 ||
      expr_as_number(loop_trips(loop)) ||
      prove_le(facts_at(loop), loop_trips(loop), expr_long(&nest->pool, lanes - 1)) ||
      iteration_cycles(nest, loop, NULL).simd <= 0 || !budget_allows(nest, stmt_size(loop)))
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

/* A sum in order would add every lane of a masked vector, which took four times as long. A loop of an
   untested shape is still open to the vectorizer in the original. */
bool gains_by_masks(const Nest *nest) {
  bool has_tail = false;
  EACH_NESTED (stmt, &nest->body) {
    if (stmt->kind == STMT_GET && stmt->result->type.kind == TYPE_DATA && !nest->settings.reorders &&
        enclosing_loop(stmt) && !stmt_contains(enclosing_loop(stmt), stmt->target->definition))
      return false;
    if (stmt->kind == STMT_FOR && as_loop(stmt)->untested && loop_is_innermost(stmt)) return false;
    has_tail |= stmt->kind == STMT_FOR && as_loop(stmt)->role == ROLE_TILE && loop_length_varies(stmt);
  }
  return has_tail && nest->settings.vector_bits == WIDE_VECTOR;
}

/* GCC's own model takes vectors for loops over a few members of a struct, which then ran at a quarter of
 * their speed. */
static void keep_scalar_if_slower(Nest *nest, Stmt *loop) {
  bool has_holes = false;
  EACH_OF (Stmt, access, accesses_in(nest, loop)) has_holes |= access_leaves_holes(nest, access, loop);
  if (!has_holes || !as_loop(loop)->is.rewritten || nest->settings.eager || as_loop(loop)->clauses.require ||
      !iteration_cycles(nest, loop, NULL).loses_by_vectors)
    return;
  as_loop(loop)->is.scalar = true;
  as_loop(loop)->scalar_cause = "its accesses skip so much memory that vectors would be slower";
}

static bool run(Nest *nest) {
  bool changed = rewrite_loops(nest, INNER_FIRST, part_wide_vectors);
  EACH_OF (Stmt, loop, active_loops(nest)) {
    if (!loop_is_innermost(loop)) continue;
    keep_scalar_if_slower(nest, loop);
    if (!loop_is(loop, TRAIT_BRIEF)) as_loop(loop)->is.vectorize = true;
    if (loop_looks_vectorizable(loop) && loop_dependence(nest, loop).independent)
      as_loop(loop)->safelen = INT_MAX;
  }
  return changed;
}

const Pass vectors_pass = {"vectors", "offer loops to the vectorizer, and mark the independent ones",
                           .run = run, .needs = PROPERTY_COUNTED, .invalidates = SPOILED_BY_SCHEDULES};
