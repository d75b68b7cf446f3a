/* A vector load of what a store has just written in part waits until that has reached the cache. Where there
   is no divider to save, that costs more than the vectors gain, so such calls run the original.

     for %i { store [%y + 4 * and(%i + %s, %m)] = ... load [%y + 4 * and(%i, %m)] }
       =>    guard 64 <= %m + 1 and not 0 < %s < 64, optional; ... */
#include "transforms/plan/planner.h"

/* On Zen 5, distances of 11 to 20 floats ran at 0.7 to 0.8 of the scalar loop's speed, and rings of 16 at
 * 0.85. */
enum { SAFE_VECTORS = 8 };

/* The address between two wraps. The rings that it lies in are added to the list. */
static const Expr *unwrapped_address(Nest *nest, const Stmt *access, const List *divisions, List *rings) {
  Map values = map_new(nest_arena(nest));
  EACH_ITEM (Division, ring, *divisions) {
    if (operator_is_quotient(ring->op) || !ring->slope ||
        !expr_mentions(access->operands[0], ring->let->result))
      continue;
    map_put(&values, ring->let->result, expr_without_casts(ring->dividend));
    list_add_once(nest_arena(nest), rings, ring->divisor);
  }
  return expr_substitute(expr_without_casts(access->operands[0]), &values);
}

static const Expr *is_far_apart(Nest *nest, Stmt *loop, const Stmt *store, const Stmt *load) {
  List divisions = loop_divisions(nest, loop);
  List rings = {0};
  const Expr *written = unwrapped_address(nest, store, &divisions, &rings);
  const Expr *gap = expr_sub(written, unwrapped_address(nest, load, &divisions, &rings));
  const Expr *slope = linear_in(written, loop->result).slope;
  long step;
  if (!gap->count || !expr_is_invariant(gap, loop) || !slope || !expr_as_long(slope, &step) || !step)
    return NULL;
  long vector = nest->settings.vector_bits / 8;
  gap = expr_unary(OP_WRAP, nest_index_type(), expr_times(gap, step > 0 ? 1 : -1));
  const Expr *is_whole = expr_not(expr_binary(OP_FLOORMOD, gap, expr_long(gap->pool, vector)));
  const Expr *is_near = expr_and(at_least(gap, 1), expr_not(at_least(gap, SAFE_VECTORS * vector)));
  const Expr *is_far = expr_binary(OP_OR, is_whole, expr_not(is_near));
  EACH_ITEM (const Expr, size, rings)
    is_far = expr_and(is_far, at_least(size, SAFE_VECTORS * loop_lanes(nest, loop)));
  return is_far;
}

void gate_distances(Nest *nest, Stmt *loop) {
  enum { MOST_TESTS = 4 };
  if (!nest->settings.vector_bits || !loop_is(loop, TRAIT_WHOLE) || source_loop_divided(nest, loop) ||
      !loop_looks_vectorizable(loop))
    return;
  List accesses = accesses_in(nest, loop);
  List tests = {0};
  EACH_ITEM (Stmt, store, accesses)
    EACH_ITEM (Stmt, load, (store->kind == STMT_STORE ? accesses : (List){0})) {
      const Expr *test =
          load->kind == STMT_LOAD && access_base(load) == access_base(store) && tests.count < MOST_TESTS
              ? is_far_apart(nest, loop, store, load)
              : NULL;
      if (test && !expr_as_number(test)) list_add_once(nest_arena(nest), &tests, test);
    }
  EACH_ITEM (const Expr, test, tests) add_to_gate(nest, loop, test, REASON_FAR_STORES);
}
