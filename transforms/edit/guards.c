#include "transforms/edit/edit.h"

/* The places where a guard for `at` can go, the outermost first. Each ends a version's prologue. */
static List guard_places(Nest *nest, const Stmt *at) {
  if (!stmt_parent(at) || stmt_is_frozen(at)) return (List){0};
  bool is_sealed = stmt_parent(at)->kind == STMT_VERSION && as_version(stmt_parent(at))->sealed;
  List places = is_sealed ? (List){0} : guard_places(nest, stmt_parent(at));
  if (stmt_parent(at)->kind == STMT_VERSION) {
    const Stmt *place = at->region->first;
    while (place != at && stmt_is_preamble(place, at->region)) place = place->next;
    list_add(nest_arena(nest), &places, place);
  }
  return places;
}

Stmt *insert_for_now(Guards *guards, Stmt *anchor, Stmt *stmt) {
  list_add(nest_arena(guards->nest), &guards->added, stmt);
  return insert_before(anchor, stmt);
}

/* False if the guard could never pass. */
static bool add_guard(Guards *guards, Stmt *place, const Expr *condition, Reason why) {
  condition = expr_fold(facts_at(place), condition);
  if (expr_as_number(condition)) return !expr_is(condition, 0);
  as_guard(insert_for_now(guards, place, make_unary(guards->nest, STMT_GUARD, condition)))->claim = why;
  return true;
}

bool guards_undo(Guards *guards, int kept) {
  while (guards->added.count > kept) stmt_remove(guards->added.items[--guards->added.count]);
  return false;
}

static bool guard_nonnegative(Guards *guards, const Stmt *at, const Expr *e, Reason why) {
  if (prove_nonnegative(facts_at(at), e)) return true;
  List places = guard_places(guards->nest, at);
  /* An exact test further in is better than one that fails for values which never come. */
  for (int loose = 0; loose < 2; loose++)
    EACH_ITEM (Stmt, place, places) {
      const Expr *least = (loose ? expr_bound : expr_tight_bound)(facts_at(at), e, LOWER, place);
      if (least && add_guard(guards, place, at_least(least, 0), why)) return true;
    }
  return false;
}

/* A digit has tight bounds only once its divisor is positive, and its dividend not negative. */
static void bound_digits(Guards *guards, const Expr *e, List *seen) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *let = symbol->definition;
    const Atom *division = source_division(let);
    const Stmt *loop = enclosing_loop(let);
    if (!division || division->op == OP_AND || !loop || !expr_is_invariant(division->args[1], loop) ||
        list_has(seen, let))
      continue;
    list_add(nest_arena(guards->nest), seen, let);
    bound_digits(guards, division->args[0], seen);
    if (guard_nonnegative(guards, loop, expr_plus(division->args[1], -1), REASON_DIVISOR_POSITIVE) &&
        !operator_floors(division->op))
      guard_nonnegative(guards, let, division->args[0], REASON_DIVIDEND_NONNEGATIVE);
  }
}

bool need_nonnegative(Guards *guards, const Stmt *at, const Expr *e, Reason why) {
  if (guard_nonnegative(guards, at, e, why)) return true;
  int kept = guards->added.count;
  if (guards->for_digits) bound_digits(guards, e, &(List){0});
  return (guards->added.count > kept && guard_nonnegative(guards, at, e, why)) || guards_undo(guards, kept);
}

bool need_fits(Guards *guards, const Stmt *at, const Expr *e, Type type, Reason why) {
  Pool *pool = e->pool;
  Range range = type_range(pool, type);
  int kept = guards->added.count;
  return expr_fits(e, type) ||
         (need_nonnegative(guards, at, expr_sub(e, expr_number(pool, range.low)), why) &&
          need_nonnegative(guards, at, expr_sub(expr_number(pool, range.high), e), why)) ||
         guards_undo(guards, kept);
}

bool need_moderate(Guards *guards, const Stmt *at, const Expr *e) {
  return need_fits(guards, at, e, type_of(TYPE_SIGNED, SAFE_BITS), REASON_MODERATE_SIZES);
}

bool need_condition(Guards *guards, const Stmt *at, const Expr *condition, Reason why) {
  Answer answer = decide(facts_at(at), condition);
  if (answer != ANSWER_UNKNOWN) return answer == ANSWER_YES;
  EACH_OF (Stmt, place, guard_places(guards->nest, at))
    if (expr_is_visible(condition, place) && expr_is_total(facts_at(place), condition))
      return add_guard(guards, place, expr_speculate(condition), why);
  return false;
}

bool need_divisor(Guards *guards, const Stmt *at, const Expr *divisor) {
  return need_nonnegative(guards, at, expr_plus(divisor, -1), REASON_DIVISOR_POSITIVE);
}

bool need_floor(Guards *guards, const Division *division) {
  return need_divisor(guards, enclosing_loop(division->let), division->divisor) &&
         (!division_truncates(division) ||
          need_nonnegative(guards, division->let, division->dividend, REASON_DIVIDEND_NONNEGATIVE));
}

/* As in `table[hash % size]`, whatever the hash. */
static bool picks_bucket(const Division *division) {
  return !operator_is_quotient(division->op) && mpz_sgn(expr_range(division->dividend).low) >= 0 &&
         mpz_sgn(expr_range(division->divisor).low) >= 0;
}

static bool guard_steering_divisions(Guards *guards, Stmt *outer, bool with_signs) {
  List all = stmt_subtree(guards->nest, outer);
  int before = guards->added.count;
  EACH_ITEM (Stmt, loop, all) {
    List divisions = loop->kind == STMT_FOR ? loop_divisions(guards->nest, loop) : (List){0};
    EACH_ITEM (Division, division, divisions)
      if ((expr_of_index(division->dividend, loop) || picks_bucket(division)) && division->op != OP_AND &&
          division_steers(guards->nest, division, loop, true))
        with_signs ? need_floor(guards, division) : need_divisor(guards, loop, division->divisor);
  }
  return guards->added.count > before;
}

bool need_quotients_bounded(Guards *guards, Stmt *outer) {
  return guard_steering_divisions(guards, outer, false);
}
bool need_quotients_floored(Guards *guards, Stmt *outer) {
  return guard_steering_divisions(guards, outer, true);
}

/* `base` stands for the pointer `picked` in their addresses. */
static bool find_extent_from(const List *accesses, const Stmt *place, const Symbol *picked,
                             const Symbol *base, Extent *extent) {
  const Expr *low = NULL;
  const Expr *high = NULL;
  EACH_ITEM (Stmt, access, *accesses) {
    const Expr *offset = expr_sub(access->operands[0], picked->expr);
    const Expr *first = expr_offset_bound(facts_at(access), offset, LOWER, place);
    const Expr *end =
        first ? expr_offset_bound(facts_at(access), expr_plus(offset, access_bytes(access)), UPPER, place)
              : NULL;
    if (!end || (low && low->weight + high->weight > MAX_WEIGHT / 16)) return false;
    low = low ? expr_fold(facts_at(place), expr_binary(OP_MIN, low, first)) : first;
    high = high ? expr_fold(facts_at(place), expr_binary(OP_MAX, high, end)) : end;
  }
  *extent = (Extent){expr_add(base->expr, low), expr_sub(high, low)};
  return true;
}

bool find_extent(const List *accesses, const Stmt *place, Extent *extent) {
  const Symbol *base = access_base(accesses->items[0]);
  /* A pointer that a tally moves starts from another. */
  const Expr *least = base ? expr_tight_bound(facts_at(accesses->items[0]), base->expr, LOWER, place) : NULL;
  return least && (base = pointer_in(least)) && find_extent_from(accesses, place, base, base, extent);
}

/* A pointer that a test picks has one for each choice. Empty if any is unknown. */
static List find_extents(const List *accesses, const Stmt *place) {
  const Symbol *picked = access_base(accesses->items[0]);
  Arena *arena = &((const Stmt *)accesses->items[0])->operands[0]->pool->arena;
  List extents = {0};
  Extent extent;
  if (find_extent(accesses, place, &extent)) LIST_ADD_COPY(arena, &extents, extent);
  if (extents.count || !picked || picked->definition->kind != STMT_GET) return extents;
  EACH_OF (Stmt, set, sets_reaching(picked->definition)) {
    const Atom *choice = expr_as_op(set->operands[0], OP_SYMBOL);
    if (!choice || !expr_is_visible(choice->alone, place) ||
        !find_extent_from(accesses, place, picked, choice->symbol, &extent))
      return (List){0};
    LIST_ADD_COPY(arena, &extents, extent);
  }
  return extents;
}

/* Addresses wrap, so distances are taken around the address space. */
static const Expr *ends_before(const Nest *nest, Extent a, Extent b) {
  Type address = type_of(TYPE_UNSIGNED, (int)nest->settings.pointer_bits);
  return expr_binary(OP_LE, a.length, expr_unary(OP_WRAP, address, expr_sub(b.start, a.start)));
}

const Expr *extents_are_apart(const Nest *nest, Extent a, Extent b) {
  return expr_and(ends_before(nest, a, b), ends_before(nest, b, a));
}

const Expr *apart_condition(const Nest *nest, const Stmt *place, const List *first, const List *second) {
  List firsts = find_extents(first, place);
  const Expr *apart = NULL;
  EACH_OF (Extent, b, (firsts.count ? find_extents(second, place) : (List){0}))
    EACH_ITEM (Extent, a, firsts)
      apart = apart ? expr_and(apart, extents_are_apart(nest, *a, *b)) : extents_are_apart(nest, *a, *b);
  return apart;
}

bool need_apart(Guards *guards, const Stmt *at, const List *first, const List *second, const Expr *excuse) {
  EACH_OF (Stmt, place, guard_places(guards->nest, at)) {
    const Expr *apart = excuse && !expr_is_visible(excuse, place)
                            ? NULL
                            : apart_condition(guards->nest, place, first, second);
    if (apart && add_guard(guards, place, excuse ? expr_binary(OP_OR, apart, excuse) : apart, REASON_APART))
      return true;
  }
  return false;
}
