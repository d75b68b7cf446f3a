/* The `tile` and `tail` clauses: full tiles of a fixed size, then the rest.

     for %i = 0 to %n { body(%i) }    =>    for %t = 0 to %n div 8 { for %r = 0 to 8 { body(8 * %t + %r) } }
                                            for %r = 0 to %n mod 8 { body(%n - %n mod 8 + %r) } */
#include "transforms/clauses/clauses.h"
#include "transforms/passes.h"

static void tile_with_overlap(Nest *nest, Stmt *loop, long size, const Expr *repeatable) {
  Stmt *branch = wrap_in_if(nest, loop, expr_and(repeatable, at_least(loop_trips(loop), size)));
  append_overlapped_tiles(nest, loop, branch->regions, size);
  region_append(&branch->regions[1], loop);
  demote(loop, ROLE_EDGE);
}

static void tile_loop(Nest *nest, Stmt *loop, long size, TailPolicy tail) {
  ensure_entered(nest, loop);
  const Expr *length = expr_long(&nest->pool, size);
  const Expr *rest = expr_fold(facts_at(loop), expr_binary(OP_FLOORMOD, loop_trips(loop), length));
  as_loop(loop)->clauses.tile = 0;
  as_loop(loop)->clauses.tail = TAIL_AUTO;
  if (tail == TAIL_OVERLAP && !expr_is(rest, 0)) {
    const Expr *repeatable = loop_dependence(nest, loop).repeatable;
    if (repeatable) {
      tile_with_overlap(nest, loop, size, repeatable);
      return;
    }
    nest_remark(nest, REMARK_DROPPED, loop->site,
                "'tail(overlap)' needs an innermost loop that can repeat iterations, but this one carries a "
                "value, has other effects, or may read what it stores; using 'tail(loop)'");
  }
  Tiles tiles = strip_mine(nest, loop, size);
  fill_tiles(nest, loop, tiles, size);
  if (!expr_is(rest, 0)) {
    rest = expr_sub(loop_high(loop), tiles.rest);
    Stmt *last = append_span(nest, loop, tiles.loop->region, tiles.rest, tail == TAIL_GUARD ? length : rest,
                             ROLE_EDGE);
    if (tail == TAIL_GUARD) {
      wrap_in_if(nest, loop_body(last)->first, expr_binary(OP_LT, last->result->expr, rest));
      wrap_in_if(nest, last, at_least(rest, 1));
    }
  }
  stmt_remove(loop);
}

static bool apply_clauses(Nest *nest, Stmt *loop) {
  Clauses clauses = as_loop(loop)->clauses;
  const char *name = clauses.tile ? "tile" : "tail";
  if (!clauses.tile && !clauses.tail) return false;
  if (!clause_has_trips(nest, loop, name) || !clause_fits(nest, loop, name, 2)) return false;
  long size = clauses.tile ? clauses.tile : loop_lanes(nest, loop);
  nest_rewrote(nest, loop->site, "tiled by %ld", size);
  tile_loop(nest, loop, size, clauses.tail);
  return true;
}

const Pass tile_pass = {"tile",
                        "apply the `tile` and `tail` clauses",
                        .each_loop = apply_clauses,
                        INNER_FIRST,
                        .needs = PROPERTY_COUNTED,
                        .invalidates = SPOILED_BY_SCHEDULES};
