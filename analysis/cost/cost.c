#include "analysis/cost/cost.h"

#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"

#include <stdlib.h>

static long region_size(const Region *region) {
  long size = 0;
  EACH_STMT (stmt, region) size += stmt_size(stmt);
  return size;
}

long stmt_size(const Stmt *stmt) {
  if (stmt->kind == STMT_VERSION)
    return region_size(stmt->regions) + (version_has_guards(stmt) ? region_size(&stmt->regions[1]) : 0);
  StmtKind kind = stmt->kind;
  long size = !stmt_is_annotation(stmt) && kind != STMT_GET && kind != STMT_SET && kind != STMT_BLOCK &&
              kind != STMT_GUARD;
  for (int i = 0; i < stmt->region_count; i++) size += region_size(&stmt->regions[i]);
  return size;
}

long nest_size(const Nest *nest) { return region_size(&nest->body); }

bool budget_allows(const Nest *nest, long extra) {
  long size = nest_size(nest) + extra;
  return size <= nest->settings.growth * nest->source_size &&
         size <= 2 * nest->source_size + MAX_AUTOMATIC_STATEMENTS;
}

bool loop_looks_vectorizable(const Stmt *loop) {
  return loop_is_plain(loop) && !(region_effects(loop_body(loop)) & FLAG_SCALAR);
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

bool loop_is_dense(Nest *nest, Stmt *loop) {
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, access, accesses) {
    long stride;
    if (!access_stride(access, loop, &stride)) return false;
    if (stride && covered_bytes(nest, &accesses, access, labs(stride)) < labs(stride)) return false;
  }
  return true;
}

bool period_is_short(Nest *nest, Stmt *run, long period) {
  return period <= LONGEST_UNROLLED_PERIOD && period < loop_lanes(nest, run) && loop_is_innermost(run);
}

bool set_up_is_shared(const Stmt *loop, const Division *division) {
  const Stmt *outer = enclosing_loop(loop);
  return outer && division->slope && operands_are_invariant(loop, outer) &&
         expr_is_invariant(division->offset, outer) && expr_is_invariant(division->divisor, outer);
}

bool loop_is_too_short_for_reciprocal(const Stmt *loop) {
  return loop_is_counted(loop) && prove_le(facts_at(loop), loop_trips(loop),
                                           expr_long(loop_low(loop)->pool, LEAST_TRIPS_RECIPROCAL - 1));
}

/* Beside an inner loop of unknown length, one division is nothing. */
static bool inner_loops_dominate(const Stmt *loop) {
  int divisions = 0;
  bool long_inner = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    long trips;
    divisions += enclosing_loop(stmt) == loop && let_uses_divider(stmt);
    long_inner |= stmt->kind == STMT_FOR &&
                  (!loop_is_counted(stmt) || !expr_as_long(loop_trips(stmt), &trips) || trips > TYPICAL_RUN);
  }
  return long_inner && divisions < 2 && !(loop->flags & FLAG_REWRITTEN);
}

bool division_matters(Nest *nest, const Division *division, Stmt *loop) {
  if (nest->settings.cautious &&
      (region_effects(loop_body(loop)) & (FLAG_WRITES | FLAG_LEAVES) ||
       stmt_size(loop) > STATEMENTS_PER_DIVISION || !runs_every_iteration(division->let, loop) ||
       !loop_is_counted(loop) || inner_loops_dominate(loop)))
    return false;
  if (division_is_slow(division)) return true;
  /* Shifts, masks and constant divisors are cheap. They hurt only by blocking SIMD. */
  return loop_is_plain(loop) && (division_steers(nest, division, loop) ||
                                 (!expr_is_power_of_two(division->divisor) && division->op != OP_AND));
}
