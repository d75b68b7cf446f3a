#include "transforms/strategies/walk/walk.h"

enum { MOST_WATCHED_PAIRS = 12 };

/* Types let a load move up, but not a store, which may retype what the run has yet to read. */
static bool must_be_apart(const Slice *slice, const Stmt *own, const Stmt *other) {
  if ((own->kind != STMT_STORE && other->kind != STMT_STORE) ||
      (touches_scratch(slice, own) && touches_scratch(slice, other)))
    return false;
  const Stmt *apart = find_apart(facts_at(slice->loop), own, other);
  return !apart || !expr_is(apart->operands[0], 1) || (as_apart(apart)->typed && own->kind == STMT_STORE);
}

static List accesses_where(const Slice *slice, bool are_members) {
  List accesses = {0};
  EACH_ITEM (Stmt, access, slice->body)
    if (stmt_is_access(access) && is_member(slice, access) == are_members)
      list_add(nest_arena(slice->nest), &accesses, access);
  return accesses;
}

static List threats_to(const Slice *slice, const Stmt *own) {
  List threats = {0};
  EACH_ITEM (Stmt, other, slice->body)
    if (stmt_is_access(other) && (!is_member(slice, other) || other->kind == STMT_STORE) &&
        must_be_apart(slice, own, other))
      list_add(nest_arena(slice->nest), &threats, other);
  return threats;
}

static bool guard_all(Guards *guards, const Slice *slice) {
  EACH_OF (Stmt, access, accesses_where(slice, true)) {
    List threats = threats_to(slice, access);
    List alone = list_of(nest_arena(slice->nest), access);
    EACH_OF (List, alike, accesses_by_class(slice->nest, &threats))
      if (!need_apart(guards, slice->loop, &alone, alike, NULL)) return false;
  }
  return true;
}

/* What the slice loads ahead of its turn is stale until the test, so nothing that may trap can follow. */
static bool trusts_stale_value(const Slice *slice, const Stmt *store) {
  bool is_stale = false;
  EACH_ITEM (Stmt, part, slice->body) {
    if (!is_member(slice, part)) continue;
    bool may_trap = part->kind == STMT_LOAD || part->kind == STMT_OPAQUE || part->kind == STMT_FOR ||
                    let_uses_divider(part);
    if (is_stale && may_trap) return true;
    is_stale |= list_has(&slice->watched, part) && stmt_precedes(store, part);
    /* The rest of an inner loop follows it too. */
    if (is_stale && enclosing_loop(part) != slice->loop) return true;
  }
  return false;
}

/* A store's address may need more loads, which are then watched too. */
static bool watch_all(Slice *slice) {
  Arena *arena = nest_arena(slice->nest);
  if (slice->has_rows || slice->scratch) return false;
  for (int known = -1; known < slice->watched.count;) {
    known = slice->watched.count;
    EACH_OF (Stmt, load, accesses_where(slice, true))
      EACH_OF (Stmt, store, threats_to(slice, load)) {
        const Expr *address = expr_speculate(store->operands[0]);
        if (!can_follow(slice, store, address) || !expr_is_total((Facts){0}, address) ||
            !take_value(slice, address))
          return false;
        list_add_once(arena, &slice->watched, load);
        list_add_once(arena, &slice->threats, store);
      }
  }
  EACH_ITEM (Stmt, store, slice->threats)
    if (trusts_stale_value(slice, store)) return false;
  return slice->watched.count * slice->threats.count <= MOST_WATCHED_PAIRS;
}

bool need_own_memory(Guards *guards, Slice *slice) {
  int kept = guards->added.count;
  if (!guard_all(guards, slice) && !guards_undo(guards, kept) && !watch_all(slice)) return false;
  EACH_OF (Stmt, access, accesses_where(slice, true))
    if (effects_may_change(region_effects(loop_body(slice->loop)), access)) return guards_undo(guards, kept);
  return true;
}

/* Of a load, the least address and the greatest. Of a store, the address and its slope. */
typedef struct {
  Symbol *first, *second;
} Place;

void watch_access(Slopes *slopes, Region *into, const Stmt *access) {
  Nest *nest = slopes->nest;
  bool is_load = access->kind == STMT_LOAD;
  Type type = type_of(TYPE_UNSIGNED, (int)nest->settings.pointer_bits);
  const Expr *zero = expr_long(&nest->pool, 0);
  Place place = {
      declare_result(slopes, "place", type,
                     is_load ? expr_number(&nest->pool, type_range(&nest->pool, type).high) : zero),
      declare_result(slopes, is_load ? "place" : "slope", is_load ? type : nest_index_type(), zero)};
  const Expr *address = expr_speculate(access->operands[0]);
  const Expr *at =
      expr_unary(OP_WRAP, type, expr_unary(OP_ADDRESS, (Type){0}, expr_substitute(address, &slopes->values)));
  append_set(nest, into, place.first,
             is_load ? expr_binary(OP_MIN, append_get(nest, into, place.first), at) : at);
  append_set(nest, into, place.second,
             is_load ? expr_binary(OP_MAX, append_get(nest, into, place.second), at)
                     : as_word(slope_of(slopes, into, address, type.bits).in[ALONG]));
  map_put(&slopes->places, access, arena_copy(nest_arena(nest), &place, sizeof place));
}

/* The length is below 2^31. */
const Expr *append_watch_test(const Slopes *slopes, Region *into, const Expr *length) {
  Nest *nest = slopes->nest;
  const Expr *zero = expr_long(&nest->pool, 0);
  const Expr *apart = expr_long(&nest->pool, 1);
  EACH_ITEM (Stmt, store, slopes->slice->threats) {
    const Place *stored = map_get(&slopes->places, store);
    const Expr *slope = append_get(nest, into, stored->second);
    const Expr *step = expr_unary(OP_WRAP, type_of(TYPE_SIGNED, 32), slope);
    const Expr *travel = as_word(expr_mul(step, expr_plus(length, -1)));
    const Expr *back = expr_binary(OP_MIN, travel, zero);
    Extent written = {expr_add(append_get(nest, into, stored->first), back),
                      as_word(expr_plus(expr_sub(travel, expr_times(back, 2)), access_bytes(store)))};
    if (nest->settings.pointer_bits > 32) apart = expr_and(apart, expr_binary(OP_EQ, step, slope));
    EACH_ITEM (Stmt, load, slopes->slice->watched) {
      const Place *loaded = map_get(&slopes->places, load);
      const Expr *least = append_get(nest, into, loaded->first);
      const Expr *width = as_word(expr_sub(append_get(nest, into, loaded->second), least));
      apart =
          expr_and(apart, extents_are_apart(nest, written,
                                            (Extent){least, as_bits(expr_plus(width, access_bytes(load)))}));
    }
  }
  return apart;
}
