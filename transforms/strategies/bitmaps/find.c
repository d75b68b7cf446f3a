/* Finds the arrays that a loop may use as bitmaps: it takes the next word after as many iterations as a word
   has bits. */
#include "transforms/strategies/bitmaps/bitmaps.h"

/* The quotient that picks the access's word, or null. */
static const Division *word_index(const Stmt *access, const List *divisions, const Stmt *loop) {
  Type type = access_type(access);
  if (type.kind > TYPE_UNSIGNED || type.bits < 8 || type.bits > 64 || type.bits & (type.bits - 1))
    return NULL;
  EACH_ITEM (Division, division, *divisions) {
    Affine address = linear_in(access->operands[0], division->let->result);
    if (operator_is_quotient(division->op) && division->slope && expr_is(division->slope, 1) &&
        expr_is(division->divisor, type.bits) && address.slope && expr_is(address.slope, type.bits / 8) &&
        expr_is_invariant(address.offset, loop))
      return division;
  }
  return NULL;
}

static bool add_access(Bitmaps *all, Stmt *access, const Division *index) {
  Arena *arena = nest_arena(all->nest);
  const Expr *start = expr_speculate(linear_in(access->operands[0], index->let->result).offset);
  if ((all->offset && all->offset != index->offset) || !expr_is_total(facts_at(all->loop), start) ||
      !expr_is_total(facts_at(all->loop), index->offset))
    return false;
  all->offset = index->offset;
  Bitmap *bitmap = NULL;
  EACH_ITEM (Bitmap, known, all->bitmaps)
    if (known->start == start) bitmap = known;
  if (!bitmap) {
    bitmap = arena_copy(arena, &(Bitmap){.start = start, .bits = access_type(access).bits}, sizeof *bitmap);
    list_add(arena, &all->bitmaps, bitmap);
  }
  if (bitmap->bits > all->period) all->period = bitmap->bits;
  list_add(arena, &bitmap->accesses, access);
  Stmt **model = access->kind == STMT_LOAD ? &bitmap->load : &bitmap->store;
  if (!*model || as_access(access)->alignment < as_access(*model)->alignment) *model = access;
  const Stmt *first = bitmap->accesses.items[0];
  return type_equal(access_type(access), access_type(first)) &&
         as_access(access)->alias_class == as_access(first)->alias_class &&
         as_access(access)->alias_type == as_access(first)->alias_type;
}

const Expr *value_at_bit(const Bitmaps *all, const Expr *e, int bits, int bit) {
  const Expr *words = nest_symbol(all->nest, "word", type_of(TYPE_UNSIGNED, SAFE_BITS))->expr;
  const Expr *index = expr_sub(expr_plus(expr_times(words, bits), bit), all->offset);
  return expr_fold((Facts){0}, expr_at(e, all->loop, index));
}

/* `if (i % 8 == 0) words[i / 8] = 0`, ahead of the other accesses. It leaves their list. */
static Stmt *take_clearing(const Bitmaps *all, Bitmap *bitmap) {
  Stmt *store = bitmap->accesses.items[0];
  Stmt *test = stmt_parent(store);
  if (store->kind != STMT_STORE || !expr_is(store->operands[1], 0) || test->kind != STMT_IF ||
      stmt_parent(test) != all->loop || test->regions[1].first || !runs_every_iteration(test, all->loop))
    return NULL;
  EACH_STMT (stmt, test->regions)
    if (stmt != store && stmt->kind != STMT_LET && !stmt_is_annotation(stmt)) return NULL;
  const Expr *holds = expr_of_index(test->operands[0], all->loop);
  for (int bit = 0; bit < bitmap->bits; bit++)
    if (!holds || !expr_is(value_at_bit(all, holds, bitmap->bits, bit), bit == 0)) return NULL;
  list_remove(&bitmap->accesses, store);
  return test;
}

/* True if no iteration runs both. */
static bool excludes(const Stmt *earlier, const Stmt *later, const Stmt *loop) {
  for (const Stmt *at = earlier; stmt_parent(at) != loop; at = stmt_parent(at)) {
    if (stmt_parent(at)->kind != STMT_IF) continue;
    if (stmt_contains(stmt_parent(at), later)) return !region_contains(at->region, later);
    const Stmt *jump = at->region->last;
    bool jumps_sooner = false;
    for (const Stmt *stmt = at; stmt != jump; stmt = stmt->next) jumps_sooner |= stmt_may_leave(stmt);
    if (!jumps_sooner && jump->kind == STMT_BREAK && stmt_contains(jump->target->definition, later))
      return true;
  }
  return false;
}

/* Each load must find the bit as it was before the iteration. */
static bool loads_come_first(const Bitmap *bitmap, const Stmt *loop) {
  EACH_ITEM (Stmt, store, bitmap->accesses)
    EACH_ITEM (Stmt, load, bitmap->accesses)
      if (store->kind == STMT_STORE && load->kind == STMT_LOAD && stmt_precedes(store, load) &&
          !excludes(store, load, loop))
        return false;
  return bitmap->load;
}

/* True if each way through the region runs one of the bitmap's accesses of that kind. */
static bool always_runs(const Region *region, const Bitmap *bitmap, StmtKind kind) {
  EACH_STMT (stmt, region) {
    if (stmt->kind == kind && list_has(&bitmap->accesses, stmt)) return true;
    if (stmt->kind == STMT_IF && always_runs(&stmt->regions[0], bitmap, kind) &&
        always_runs(&stmt->regions[1], bitmap, kind))
      return true;
    if (stmt->kind == STMT_BLOCK && always_runs(stmt->regions, bitmap, kind)) return true;
    if (stmt_may_leave(stmt)) return false;
  }
  return false;
}

static bool need_alone(Guards *guards, Stmt *loop, const Bitmap *bitmap) {
  if (!bitmap->store) return need_unchanged_in(guards, loop, bitmap->load, false);
  List others = {0};
  EACH_OF (Stmt, access, accesses_in(guards->nest, loop))
    if (!list_has(&bitmap->accesses, access)) list_add(nest_arena(guards->nest), &others, access);
  return need_apart_from(guards, loop, bitmap->store, &others);
}

static bool may_have_bitmaps(const Stmt *loop) {
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->kind == STMT_CUT || stmt->kind == STMT_VERSION || stmt->kind == STMT_APART) return false;
  return loop_is(loop, TRAIT_STEPWISE) && loop_is_plain(loop) && !loop_is_scheduled(loop) &&
         !(region_effects(loop_body(loop)) & (OPAQUE_READS | OPAQUE_ERRNO));
}

/* Beside arrays of bytes, registers
   took 1.6 times as long as flags on Zen 5, since their lanes have 32 bits. */
static bool prefers_flags(const Bitmaps *all) {
  bool has_bytes = false;
  EACH_OF (Stmt, access, accesses_in(all->nest, all->loop))
    has_bytes |= access_bytes(access) == 1 && access_step(access, all->loop);
  return all->nest->settings.uniform_shifts || (has_bytes && flags_in_strip(all));
}

Bitmaps *find_bitmaps(Guards *guards, Stmt *loop) {
  Nest *nest = guards->nest;
  if (!may_have_bitmaps(loop)) return NULL;
  Bitmaps all = {.nest = nest, .loop = loop, .period = REGISTER_BITS};
  List divisions = loop_divisions(nest, loop);
  EACH_OF (Stmt, access, accesses_in(nest, loop)) {
    const Division *index = word_index(access, &divisions, loop);
    if (index && !add_access(&all, access, index)) return NULL;
  }
  if (!all.bitmaps.count || all.bitmaps.count > MOST_BITMAPS) return NULL;
  const Expr *position = expr_add(loop->result->expr, all.offset = expr_speculate(all.offset));
  const Stmt *first = loop_body(loop)->first;
  if (!need_nonnegative(guards, first, position, REASON_DIVIDEND_NONNEGATIVE) ||
      !need_moderate(guards, first, position) || !need_moderate(guards, loop, all.offset))
    return NULL;
  EACH_ITEM (Bitmap, bitmap, all.bitmaps) {
    if (!need_alone(guards, loop, bitmap)) return NULL;
    bitmap->clearing = take_clearing(&all, bitmap);
    if (!loads_come_first(bitmap, loop)) return NULL;
    bitmap->is_always_stored = bitmap->clearing || always_runs(loop_body(loop), bitmap, STMT_STORE);
    bitmap->is_always_touched = always_runs(loop_body(loop), bitmap, STMT_LOAD);
  }
  all.has_flags = prefers_flags(&all);
  return all.has_flags && !flags_in_strip(&all) ? NULL : arena_copy(nest_arena(nest), &all, sizeof all);
}

static bool updates_only(const Bitmap *bitmap, BitFunction one, BitFunction other) {
  return !bitmap->is_read && !bitmap->clearing && !(bitmap->updates & ~(1U << one | 1U << other));
}

Merge bitmap_merge(const Bitmap *bitmap) {
  return updates_only(bitmap, BIT_KEPT, BIT_SET)       ? MERGE_OR
         : updates_only(bitmap, BIT_KEPT, BIT_CLEARED) ? MERGE_AND
         : updates_only(bitmap, BIT_KEPT, BIT_FLIPPED) ? MERGE_XOR
                                                       : MERGE_NONE;
}

bool bitmap_is_loaded(const Bitmap *bitmap) {
  return !bitmap->clearing && !bitmap_merge(bitmap) && !updates_only(bitmap, BIT_SET, BIT_CLEARED);
}
