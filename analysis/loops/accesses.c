#include "analysis/loops/loops.h"

#include <stdlib.h>

enum { MAX_PAIRED_ACCESSES = 96 };

bool version_has_guards(const Stmt *version) {
  EACH_STMT (stmt, version->regions)
    if (stmt->kind == STMT_GUARD) return true;
  return false;
}

static void collect_accesses(Nest *nest, Stmt *stmt, List *found) {
  if (stmt_is_access(stmt)) list_add(nest_arena(nest), found, stmt);
  int live = stmt->kind == STMT_VERSION && !version_has_guards(stmt) ? 1 : stmt->region_count;
  for (int i = 0; i < live; i++)
    EACH_STMT (inner, &stmt->regions[i]) collect_accesses(nest, inner, found);
}

List accesses_in(Nest *nest, Stmt *stmt) {
  List found = {0};
  collect_accesses(nest, stmt, &found);
  return found;
}

bool accesses_agree(const Stmt *a, const Stmt *b) {
  return a->operands[0] == b->operands[0] && type_equal(access_type(a), access_type(b)) &&
         as_access(a)->alias_class == as_access(b)->alias_class &&
         as_access(a)->alias_type == as_access(b)->alias_type;
}

const Stmt *find_apart(Facts facts, const Stmt *a, const Stmt *b) {
  const Stmt *best = NULL;
  for (const Fact *fact = facts.list; fact; fact = fact->older)
    for (int i = 0; i < 2 && fact->apart; i++) {
      const Stmt *apart = fact->apart;
      if (as_apart(apart)->classes[i] != as_access(a)->alias_class ||
          as_apart(apart)->classes[1 - i] != as_access(b)->alias_class)
        continue;
      if (!as_apart(apart)->typed && expr_is(apart->operands[0], 1)) return apart;
      if (!best || as_apart(best)->typed) best = apart;
    }
  return best;
}

static bool lies_above(Facts facts, const Stmt *upper, const Stmt *lower) {
  const Expr *gap = expr_sub(upper->operands[0], lower->operands[0]);
  return prove_nonnegative(facts, expr_plus(gap, -access_bytes(lower))) &&
         prove_le(facts, gap, expr_pow2(gap->pool, access_base(lower)->type.bits - 1));
}

bool location_is_spared(Facts facts, const Stmt *fixed, const Stmt *other, bool trust_types) {
  const Stmt *apart = find_apart(facts, fixed, other);
  if (apart && expr_is(apart->operands[0], 1) && (trust_types || !as_apart(apart)->typed)) return true;
  if (!access_base(fixed) || access_base(fixed) != access_base(other)) return false;
  Facts there = facts_at(other);
  return lies_above(there, fixed, other) || lies_above(there, other, fixed);
}

bool load_is_safe(const Stmt *stmt, const Stmt *loop) {
  const Expr *offset = readable_offset(stmt);
  if (!offset || !expr_is_invariant(offset, loop) || offset != expr_unpromised(offset)) return false;
  Facts facts = facts_at(loop);
  return expr_is_total(facts, offset) && prove_nonnegative(facts, offset) &&
         prove_le(facts, offset, expr_long(offset->pool, as_access(stmt)->readable - access_bytes(stmt)));
}

bool access_stride(const Stmt *access, const Stmt *loop, long *stride) {
  const Expr *slope = affine_in(access->operands[0], loop).slope;
  return slope && expr_as_long(slope, stride);
}

long access_step(const Stmt *access, const Stmt *loop) {
  long stride;
  return access_stride(access, loop, &stride) ? stride : 0;
}

bool access_leaves_holes(Nest *nest, const Stmt *access, Stmt *loop) {
  long step = labs(access_step(access, loop));
  if (step <= access_bytes(access)) return false;
  List lanes = {0};
  EACH_OF (Stmt, other, accesses_in(nest, loop)) {
    long gap;
    if (other->kind == access->kind && access_bytes(other) == access_bytes(access) &&
        expr_as_long(expr_sub(other->operands[0], access->operands[0]), &gap))
      list_add_once(nest_arena(nest), &lanes, expr_long(&nest->pool, (gap % step + step) % step));
  }
  return lanes.count * access_bytes(access) < step;
}

typedef enum { MEET_ANYWHERE, MEET_IN_PLACE, MEET_NEVER } Meeting;

/* `gap` is the other access's address less the store's. */
static Meeting meeting_at_gap(const Stmt *loop, const Stmt *store, const Stmt *other, const Expr *gap) {
  long stride;
  long distance;
  if (!access_stride(store, loop, &stride) || !expr_as_long(gap, &distance)) return MEET_ANYWHERE;
  stride = labs(stride);
  if (stride < access_bytes(store)) return MEET_ANYWHERE;
  if (!distance && access_bytes(store) == access_bytes(other)) return MEET_IN_PLACE;
  long lane = (distance % stride + stride) % stride;
  return lane >= access_bytes(store) && lane + access_bytes(other) <= stride ? MEET_NEVER : MEET_ANYWHERE;
}

/* Two classes that are apart unless their pointers are equal. */
static Meeting meeting_when_equal(const Stmt *loop, const Stmt *store, const Stmt *other,
                                  const Expr *unequal) {
  const Atom *test = expr_as_op(unequal, OP_NE);
  if (!test) return MEET_ANYWHERE;
  const Expr *zero = expr_sub(test->args[0], test->args[1]);
  const Expr *gap = expr_sub(other->operands[0], store->operands[0]);
  return meeting_at_gap(loop, store, other,
                        expr_as_number(expr_add(gap, zero)) ? expr_add(gap, zero) : expr_sub(gap, zero));
}

const Expr *room_between(const Stmt *loop, const Stmt *lower, const Stmt *upper) {
  const Expr *gap = expr_speculate(expr_sub(upper->operands[0], lower->operands[0]));
  long step = labs(access_step(lower, loop));
  if (!access_base(lower) || access_base(lower) != access_base(upper) || step < access_bytes(lower) ||
      step < access_bytes(upper) || expr_as_number(gap) || !expr_is_invariant(gap, loop) ||
      !expr_is_total(facts_at(loop), gap))
    return NULL;
  gap = expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, access_base(lower)->type.bits), gap);
  return expr_sub(gap, expr_times(loop_trips(loop), step));
}

static bool has_room(Facts facts, const Stmt *loop, const Stmt *lower, const Stmt *upper) {
  const Expr *room = room_between(loop, lower, upper);
  return room && (prove_nonnegative(facts, room) || prove_nonnegative(facts, expr_fold(facts, room)));
}

static void add_pair(Dependence *result, Facts facts, const Stmt *loop, const Stmt *store,
                     const Stmt *other) {
  if (has_room(facts, loop, store, other) && has_room(facts, loop, other, store)) return;
  Meeting meeting = meeting_at_gap(loop, store, other, expr_sub(other->operands[0], store->operands[0]));
  if (meeting != MEET_ANYWHERE) {
    if (meeting == MEET_IN_PLACE && other->kind == STMT_LOAD) result->repeatable = NULL;
    return;
  }
  const Stmt *apart = find_apart(facts, store, other);
  const Expr *when = apart ? apart->operands[0] : NULL;
  if (!when || (!expr_is(when, 1) && meeting_when_equal(loop, store, other, when) == MEET_ANYWHERE))
    *result = (Dependence){0};
  else if (as_apart(apart)->typed) /* A store may give another type to what an earlier iteration read. */
    *result = (Dependence){.independent = other->kind == STMT_LOAD && stmt_precedes(other, store)};
  else if (result->repeatable)
    result->repeatable = expr_binary(OP_AND, result->repeatable, when);
}

Dependence loop_dependence(Nest *nest, Stmt *loop) {
  List accesses = accesses_in(nest, loop);
  if (accesses.count > MAX_PAIRED_ACCESSES || !loop_is_plain(loop) ||
      region_effects(loop_body(loop)) & OPAQUE_ERRNO)
    return (Dependence){0};
  Dependence result = {true, loop_carries_values(loop) ? NULL : expr_long(&nest->pool, 1)};
  Facts facts = facts_at(loop);
  EACH_ITEM (Stmt, store, accesses)
    EACH_ITEM (Stmt, other, accesses)
      if (store->kind == STMT_STORE && result.independent) add_pair(&result, facts, loop, store, other);
  return result;
}

bool load_sees_old_memory(Nest *nest, const Stmt *load, Stmt *loop) {
  Facts facts = facts_at(loop);
  EACH_OF (Stmt, store, accesses_in(nest, loop)) {
    const Stmt *apart = store->kind == STMT_STORE ? find_apart(facts, store, load) : NULL;
    if (store->kind != STMT_STORE || (apart && expr_is(apart->operands[0], 1))) continue;
    Dependence pair = {true, expr_long(&nest->pool, 1)};
    add_pair(&pair, facts, loop, store, load);
    if (!pair.independent ||
        !(stmt_precedes(load, store) || (pair.repeatable && expr_is(pair.repeatable, 1))))
      return false;
  }
  return !effects_may_change(region_effects(loop_body(loop)), load);
}

List accesses_of_class(Nest *nest, const List *accesses, long class_id) {
  List found = {0};
  EACH_ITEM (Stmt, access, *accesses)
    if (as_access(access)->alias_class == class_id) list_add(nest_arena(nest), &found, access);
  return found;
}

List accesses_by_class(Nest *nest, const List *accesses) {
  List classes = {0};
  EACH_ITEM (Stmt, access, *accesses) {
    List alike = accesses_of_class(nest, accesses, as_access(access)->alias_class);
    if (alike.items[0] == access) LIST_ADD_COPY(nest_arena(nest), &classes, alike);
  }
  return classes;
}

bool accesses_overlap(const Stmt *store, const Stmt *other, long gap) {
  return -access_bytes(other) < gap && gap < access_bytes(store);
}

bool constant_gap(const Stmt *store, const Stmt *other, long *gap) {
  return expr_as_long(expr_sub(other->operands[0], store->operands[0]), gap);
}
