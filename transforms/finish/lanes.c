/* Gives a total a partial one for each lane, where its order is free. The lanes last through all the groups,
   and are joined once. GCC would join them after each run, and would keep a sum under `omp simd` scalar.

     for %q { for %r = 0 to %d { $sum += f(%q, %r) } }
       =>    table %lanes {
               clear %lanes
               for %q { for each tile { for %j = 0 to 32 { %lanes[%j] += f(...) } }; the rest goes to $sum }
               $sum += %lanes[0] + ... + %lanes[31]
             } */
#include "transforms/passes.h"

/* Four vectors hide the latency of an addition. More than eight in all would spill. */
enum { MOST_VECTORS = 4, MOST_WIDTHS = 3, LAST_LANES = 4 };

/* GCC clears more bytes at once with `rep stos`, which takes 30 cycles. */
enum { LARGEST_CLEARING = 64 };

typedef struct {
  Symbol *variable;
  Merge merge;
} Total;

typedef struct {
  Nest *nest;
  Stmt *loop, *scope;
  List totals;
  long widths[MOST_WIDTHS]; /* Of the tiles, each half the one before. Each has lanes of its own. */
  int width_count;
  const Symbol *memory;
  long first_class;
} Lanes;

static const Expr *number(const Lanes *lanes, long value) { return expr_long(&lanes->nest->pool, value); }
static const Total *total_at(const Lanes *lanes, int total) { return lanes->totals.items[total]; }

static long bytes_before(const Lanes *lanes, int total) {
  long bytes = 0;
  for (int i = 0; i < total; i++) bytes += 2 * lanes->widths[0] * total_at(lanes, i)->variable->type.bits / 8;
  return bytes;
}

/* The lanes of a tile of width w are numbered from w to 2 * w. */
static Entries lanes_of(const Lanes *lanes, int total) {
  return (Entries){expr_plus(lanes->memory->expr, bytes_before(lanes, total)),
                   total_at(lanes, total)->variable->type, lanes->first_class + total};
}

static Stmt *append_lane_loop(const Lanes *lanes, Region *into, long low, long high) {
  return append_entry_loop(lanes->nest, into, lanes->loop, number(lanes, low), number(lanes, high), false);
}

static void append_start(const Lanes *lanes, Region *into, int total) {
  const Total *own = total_at(lanes, total);
  const Expr *first = merge_starts_at_zero(own->merge) ? append_zero(lanes->nest, into, own->variable->type)
                                                       : append_get(lanes->nest, into, own->variable);
  long end = 2 * lanes->widths[0];
  long most = 8 * LARGEST_CLEARING / own->variable->type.bits;
  for (long lane = lanes->widths[lanes->width_count - 1]; lane < end; lane += most) {
    Stmt *loop = append_lane_loop(lanes, into, lane, lane + most < end ? lane + most : end);
    append_entry_store(lanes->nest, loop_body(loop), lanes_of(lanes, total), loop->result->expr, first);
  }
}

/* Each step merges the two halves of one width into the next. */
static void append_join(const Lanes *lanes, Region *into, int total) {
  Nest *nest = lanes->nest;
  Entries own = lanes_of(lanes, total);
  Merge merge = total_at(lanes, total)->merge;
  long width = lanes->widths[0];
  long narrowest = lanes->widths[lanes->width_count - 1];
  for (; width > LAST_LANES || width > narrowest; width /= 2) {
    Stmt *loop = append_lane_loop(lanes, into, width / 2, width);
    Region *body = loop_body(loop);
    const Expr *lane = loop->result->expr;
    const Expr *lower = append_entry_load(nest, body, own, expr_plus(lane, width / 2));
    const Expr *both = append_merge(nest, body, merge, own.type, lower,
                                    append_entry_load(nest, body, own, expr_plus(lane, width)));
    if (width > narrowest)
      both = append_merge(nest, body, merge, own.type, both, append_entry_load(nest, body, own, lane));
    append_entry_store(nest, body, own, lane, both);
  }
  Symbol *variable = total_at(lanes, total)->variable;
  const Expr *sum = append_get(nest, into, variable);
  for (long lane = width; lane < 2 * width; lane++)
    sum = append_merge(nest, into, merge, own.type, append_entry_load(nest, into, own, number(lanes, lane)),
                       sum);
  append_set(nest, into, variable, sum);
}

static void append_tile(const Lanes *lanes, Region *into, const Expr *start, long width) {
  Nest *nest = lanes->nest;
  Stmt *tile = append_loop_like(nest, lanes->loop, into, number(lanes, 0), number(lanes, width), ROLE_TILE);
  Region *body = loop_body(tile);
  const Expr *lane = expr_plus(tile->result->expr, width);
  Map values = substitution(lanes->loop->result, expr_add(start, tile->result->expr));
  for (int i = 0; i < lanes->totals.count; i++) {
    Symbol *variable = total_at(lanes, i)->variable;
    Symbol *own = append_var(nest, body, variable->name, variable->type, NULL);
    append_set(nest, body, own, append_entry_load(lanes->nest, body, lanes_of(lanes, i), lane));
    map_put(&values, variable, own->expr);
  }
  region_clone(nest, loop_body(lanes->loop), region_append(body, make_block(nest))->regions, NULL, &values);
  for (int i = 0; i < lanes->totals.count; i++) {
    const Expr *own = map_get(&values, total_at(lanes, i)->variable);
    append_entry_store(lanes->nest, body, lanes_of(lanes, i), lane,
                       append_get(lanes->nest, body, expr_as_atom(own)->symbol));
  }
}

static void cut_into_tiles(const Lanes *lanes) {
  Nest *nest = lanes->nest;
  Stmt *loop = lanes->loop;
  Tiles tiles = strip_mine(nest, loop, lanes->widths[0]);
  as_loop(tiles.loop)->is.scalar = true;
  append_tile(lanes, loop_body(tiles.loop), tiles.first, lanes->widths[0]);
  Region *rest = tiles.loop->region;
  const Expr *trips = expr_unary(OP_EXACT, nest_index_type(), loop_trips(loop));
  const Expr *left = expr_binary(OP_FLOORMOD, trips, number(lanes, lanes->widths[0]));
  for (int i = 1; i < lanes->width_count; i++) {
    Stmt *fits = region_append(rest, make_if(nest, at_least(left, lanes->widths[i])));
    append_tile(lanes, fits->regions, expr_sub(loop_high(loop), left), lanes->widths[i]);
    left = expr_binary(OP_FLOORMOD, trips, number(lanes, lanes->widths[i]));
  }
  as_loop(append_span(nest, loop, rest, expr_sub(loop_high(loop), left), left, ROLE_EDGE))->is.scalar = true;
  stmt_remove(loop);
}

static bool all_merge_in(const Lanes *lanes, const Stmt *scope) {
  if (!loop_is_counted(scope) || region_has_exit(loop_body(scope)) ||
      region_effects(loop_body(scope)) & OPAQUE_LEAVES)
    return false;
  EACH_ITEM (Total, total, lanes->totals)
    if (merge_into(lanes->nest, total->variable, scope, lanes->loop, NULL) != total->merge) return false;
  return true;
}

/* Every value that the loop carries must be a total. One that it only leaves behind is no obstacle. */
static bool find_totals(Lanes *lanes) {
  Arena *arena = nest_arena(lanes->nest);
  List seen = {0};
  EACH_NESTED (set, loop_body(lanes->loop)) {
    Symbol *variable = set->kind == STMT_SET ? set->target : NULL;
    if (!variable || stmt_contains(lanes->loop, variable->definition) || list_has(&seen, variable) ||
        !stmt_uses(lanes->loop, STMT_GET, variable))
      continue;
    list_add(arena, &seen, variable);
    Total total = {variable, merge_into(lanes->nest, variable, lanes->loop, lanes->loop, NULL)};
    if (!total.merge || variable->type.bits > 64) return false;
    LIST_ADD_COPY(arena, &lanes->totals, total);
  }
  return lanes->totals.count > 0 && lanes->totals.count <= MOST_VECTORS;
}

/* False if the stack has no room for two lanes. */
static bool choose_widths(Lanes *lanes) {
  long vector = lanes->nest->settings.vector_bits;
  long natural = loop_lanes(lanes->nest, lanes->loop);
  long bits = 0;
  EACH_ITEM (Total, total, lanes->totals) bits += total->variable->type.bits;
  long width = natural;
  bool is_main = loop_is(lanes->loop, TRAIT_MAIN);
  while (is_main && 2 * width * bits <= MOST_VECTORS * vector) width *= 2;
  while (2 * width * bits > 8 * lanes->nest->settings.lanes) width /= 2;
  if (width < 2) return false;
  do {
    lanes->widths[lanes->width_count++] = width;
    width /= 2;
  } while (is_main && lanes->width_count < MOST_WIDTHS && 2 * width >= natural &&
           width * bits >= vector * lanes->totals.count);
  return true;
}

/* GCC does as well in a long run, and better where it can sum products of narrow integers in pairs. */
static bool lanes_pay(const Lanes *lanes) {
  bool widens = false;
  EACH_ITEM (Total, total, lanes->totals) {
    if (total->variable->type.kind == TYPE_DATA && !lanes->nest->settings.reorders) return true;
    widens |=
        total->variable->type.kind != TYPE_DATA &&
        total->variable->type.bits * loop_lanes(lanes->nest, lanes->loop) > lanes->nest->settings.vector_bits;
  }
  return !widens && lanes->scope != lanes->loop && loop_is(lanes->loop, TRAIT_MAIN) &&
         !enclosing_table(lanes->loop);
}

/* A partial total may overflow where the whole does not, so its merge must not be the source's statement. */
static void detach_merge(Stmt *update) {
  update->site = NO_SITE;
  as_opaque(update)->flags = 0;
}

static bool may_have_lanes(Lanes *lanes) {
  Stmt *loop = lanes->loop;
  return loop_is_touched(loop) && !loop_is(loop, TRAIT_BRIEF) && !loop_is(loop, TRAIT_SCHEDULED) &&
         !as_loop(loop)->is.scalar && loop_looks_vectorizable(loop) && loop_lanes(lanes->nest, loop) >= 2 &&
         find_totals(lanes);
}

/* The stack has room for the lanes of one loop at a time. */
static bool has_rival(const Lanes *lanes, const Stmt *scope) {
  EACH_NESTED (other, loop_body(scope)) {
    if (other->kind != STMT_FOR || other == lanes->loop || stmt_is_frozen(other)) continue;
    if (as_loop(other)->role == ROLE_TILE && enclosing_table(other) &&
        stmt_contains(scope, enclosing_table(other)))
      return true;
    if (may_have_lanes(&(Lanes){.nest = lanes->nest, .loop = other})) return true;
  }
  return false;
}

static bool give_lanes(Nest *nest, Stmt *loop) {
  Lanes lanes = {.nest = nest, .loop = loop, .scope = loop};
  if (!may_have_lanes(&lanes)) return false;
  for (Stmt *outer; (outer = enclosing_loop(lanes.scope)) && !as_loop(outer)->is.host &&
                    all_merge_in(&lanes, outer) && !has_rival(&lanes, outer);)
    lanes.scope = outer;
  if (!lanes_pay(&lanes) || iteration_cycles(nest, loop, NULL).simd <= 0 || !choose_widths(&lanes) ||
      !budget_allows(nest, lanes.width_count * stmt_size(loop)))
    return false;
  List updates = {0};
  EACH_ITEM (Total, total, lanes.totals) merge_into(nest, total->variable, lanes.scope, loop, &updates);
  EACH_ITEM (Stmt, update, updates)
    if (!stmt_is_original(update)) detach_merge(update);
  Stmt *table = insert_table(nest, lanes.scope, bytes_before(&lanes, lanes.totals.count), lanes.totals.count,
                             &lanes.first_class);
  lanes.memory = table->result;
  for (int i = 0; i < lanes.totals.count; i++) append_start(&lanes, table->regions, i);
  region_append(table->regions, lanes.scope);
  for (int i = 0; i < lanes.totals.count; i++) append_join(&lanes, table->regions, i);
  cut_into_tiles(&lanes);
  if (loop_is(loop, TRAIT_MAIN)) nest_rewrote(nest, loop->site, "kept a partial total for each lane");
  return true;
}

const Pass lanes_pass = {"lanes", "keep a partial total for each lane, where the order is free",
                         .each_loop = give_lanes, .needs = PROPERTY_COUNTED,
                         .invalidates = SPOILED_BY_SCHEDULES};
