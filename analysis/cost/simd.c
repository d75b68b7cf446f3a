#include "analysis/cost/simd.h"

#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"

#include <stdlib.h>

bool loop_looks_vectorizable(const Stmt *loop) {
  return loop_is_plain(loop) && !(region_effects(loop_body(loop)) & OPAQUE_SCALAR);
}

long loop_lanes(Nest *nest, Stmt *loop) {
  long narrowest = 0;
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, access, accesses)
    if (!expr_is_invariant(access->operands[0], loop) && (!narrowest || access_type(access).bits < narrowest))
      narrowest = access_type(access).bits;
  long lanes = nest->settings.vector_bits / (narrowest ? narrowest : 32);
  return lanes ? lanes : 1;
}

/* The bytes of one stride that accesses like this one cover. */
static long covered_bytes(Nest *nest, const List *accesses, const Stmt *access, long stride) {
  List lanes = {0};
  EACH_ITEM (Stmt, other, *accesses) {
    long gap;
    if (other->kind == access->kind && expr_as_long(expr_sub(other->operands[0], access->operands[0]), &gap))
      list_add_once(nest_arena(nest), &lanes, expr_long(&nest->pool, (gap % stride + stride) % stride));
  }
  return lanes.count * access_bytes(access);
}

/* True if every access that moves covers its array without gaps. */
static bool loop_is_dense(Nest *nest, Stmt *loop) {
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, access, accesses) {
    long stride;
    if (!access_stride(access, loop, &stride)) return false;
    if (stride && covered_bytes(nest, &accesses, access, labs(stride)) < labs(stride)) return false;
  }
  return true;
}

bool period_is_short(Nest *nest, Stmt *loop, long period) {
  return period <= LONGEST_UNROLLED_PERIOD && period < loop_lanes(nest, loop);
}

const Expr *blocks_condition(Nest *nest, Stmt *loop) {
  long trips;
  if (nest->settings.masked || !loop_is(loop, TRAIT_PART) || !as_loop(loop)->is.rewritten ||
      !loop_looks_vectorizable(loop) ||
      (!loop_is(loop, TRAIT_STEPWISE) && region_has_kind(loop_body(loop), STMT_IF)) ||
      (expr_as_long(loop_trips(loop), &trips) && trips % loop_lanes(nest, loop) == 0) ||
      !loop_is_dense(nest, loop))
    return NULL;
  return loop_dependence(nest, loop).repeatable;
}
