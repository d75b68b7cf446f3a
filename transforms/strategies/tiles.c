/* Runs a loop whose iterations may be repeated as tiles of exactly one vector, the last shifted back to end
   with the run. GCC then needs no prologue and no scalar tail.

     if %d >= 8 { for %t = 0 to (%d - 1) div 8 { tile(8 * %t) }; tile(%d - 8) }
     else if %d >= 4 { tile4(0); tile4(%d - 4) } else { the loop } */
#include "transforms/strategies/shared.h"

#include <math.h>

/* Cycles on Zen 3: for each run beside its tiles, and from the gate to a loop that is not in a group. */
enum { TILED_RUN = 2, WAY_IN = 100 };
enum { COPIED_LOOP_BYTES = 120 };

extern const Strategy tiles_strategy;

/* True if every access that moves covers its array without gaps. */
static bool loop_is_dense(Nest *nest, Stmt *loop) {
  EACH_OF (Stmt, access, accesses_in(nest, loop))
    if (!access_stride(access, loop, &(long){0}) || access_leaves_holes(nest, access, loop)) return false;
  return true;
}

/* The condition under which tiles can take the place of a tail, or null. */
static const Expr *repeat_condition(Nest *nest, Stmt *loop) {
  long trips;
  if (nest->settings.masked || !loop_is(loop, TRAIT_PART) || !as_loop(loop)->is.rewritten ||
      !loop_looks_vectorizable(loop) ||
      (!loop_is(loop, TRAIT_STEPWISE) && region_has_kind(loop_body(loop), STMT_IF)) ||
      (expr_as_long(loop_trips(loop), &trips) && trips % loop_lanes(nest, loop) == 0) ||
      !loop_is_dense(nest, loop))
    return NULL;
  return loop_dependence(nest, loop).repeatable;
}

/* The loop that reads a table is as long as a row, so its tail is a small part of it. */
static bool applies(Nest *nest, Stmt *loop) { return !enclosing_table(loop) && repeat_condition(nest, loop); }

double tiled_cycles(const Subject *subject, const Cycles *cycles, long trips, long width) {
  long count = (trips + width - 1) / width;
  return TILED_RUN + (double)(count * (subject->lanes + width)) / 2 * cycles->simd;
}

static long width_of(const Candidate *tiles) { return plan_get(tiles->plan, "width"); }

/* They are built from the widest down. */
static void propose(Subject *subject) {
  Stmt *loop = subject->loop;
  Candidate *plain = candidate_like(subject, &subject->start, &tiles_strategy, NULL, RANK_REFINEMENT);
  subject->unchanged = plain;
  plain->cycles = subject->as_is;
  plain->is_kept = true;
  if (!loop_is_group(loop)) plain->entry = WAY_IN / subject->entries + VECTOR_RUN;
  /* The model cannot see every loop that GCC vectorizes. */
  if (plain->cycles.simd <= 0) {
    plain->cycles.simd = plain->cycles.scalar / (double)subject->lanes;
    plain->cycles.vector_bytes = 2 * plain->cycles.scalar_bytes;
  }
  /* A test that leaves the loop around copies the edges too. */
  const Stmt *outer = enclosing_loop(loop);
  bool copies =
      outer && operands_are_invariant(loop, outer) && (enclosing_loop(outer) || !loop_is(outer, TRAIT_OUTER));
  plain->size = 2 * stmt_size(loop);
  plain->bytes = VERSION_BYTES + 2 * plain->cycles.vector_bytes +
                 (copies ? COPIED_LOOP_BYTES + loop_bytes(&plain->cycles) : 0);
  long narrowest = subject->lanes / (loop_is(loop, TRAIT_STEPWISE) ? 4 : 2);
  Candidate *tiles = NULL;
  for (long width = subject->lanes; width >= narrowest && width >= (tiles ? NARROWEST_TILE : 2); width /= 2) {
    Candidate *wider = subject->trips > 0 && subject->trips < 2 * width ? NULL : tiles;
    tiles = candidate_like(subject, plain, &tiles_strategy,
                           arena_format(nest_arena(subject->nest), "tiles of %ld", width), RANK_REFINEMENT);
    tiles->parent = wider;
    add_step(subject, tiles, "width", width);
    list_add(nest_arena(subject->nest), &subject->candidates, tiles);
  }
}

static double pace(const Subject *subject, const Candidate *tiles, Workload workload) {
  long width = width_of(tiles);
  long trips = workload.trips;
  if (!trips) return tiles->cycles.simd;
  if (!width) return vector_loop_cycles(subject, &tiles->cycles, trips) / (double)trips;
  bool suits = trips >= width && (width == subject->lanes || trips < 2 * width);
  return suits ? tiled_cycles(subject, &tiles->cycles, trips, width) / (double)trips : INFINITY;
}

/* The step is the narrowest width. */
static void write_width(const Subject *subject, const Candidate *tiles) {
  set_planned(subject->loop, "width", 0);
  set_planned(subject->loop, "tiles", width_of(tiles));
}

/* For runs shorter than two tiles. */
static void append_tile_pair(Nest *nest, const Stmt *loop, Region *into, long width) {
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

static bool build(Nest *nest, Stmt *loop, long narrowest) {
  const Expr *repeatable = repeat_condition(nest, loop);
  long lanes = loop_lanes(nest, loop);
  bool is_main = !as_loop(loop)->version_name;
  for (long width = lanes; repeatable && width >= narrowest && width >= (width == lanes ? 2 : NARROWEST_TILE);
       width /= 2) {
    if (!budget_allows(nest, 2 * stmt_size(loop))) break;
    Branch branch =
        branch_off(nest, loop, expr_and(repeatable, at_least(loop_trips(loop), width)), PURPOSE_USUAL);
    if (!branch.copy) continue;
    if (branch.path && width < lanes) keep_edges_scalar(branch.path, loop->site);
    if (branch.path && expr_is(repeatable, 1) && loop_trips(loop) == group_length(loop))
      keep_edges_scalar(&branch.path->owner->regions[1], loop->site);
    Stmt *scope = insert_after(branch.copy, make_block(nest));
    (width == lanes ? append_overlapped_tiles : append_tile_pair)(nest, branch.copy, scope->regions, width);
    if (stmt_remove(branch.copy) == loop) break;
    as_loop(loop)->version_name = is_main ? arena_format(nest_arena(nest), "lengths under %ld", width) : "";
    if (width == NARROWEST_TILE && expr_is(repeatable, 1)) as_loop(loop)->is.scalar = true;
  }
  return repeatable != NULL;
}

const Strategy tiles_strategy = {"tiles",
                                 "give runs overlapping tiles of one vector in place of a tail",
                                 ROUND_VECTORS,
                                 propose,
                                 {{"tiles", AT_VECTORS, .build = build, .multiplies = true}},
                                 .applies = applies,
                                 .pace = pace,
                                 .write = write_width};
