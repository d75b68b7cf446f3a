
#include "transforms/plan/planner.h"

Stmt *make_version(Nest *nest, Stmt *first, Stmt *last) {
  Stmt *version = insert_before(first, stmt_new(nest, STMT_VERSION, 0, 2));
  while (last->region != version->regions) region_append(version->regions, version->next);
  Map values = map_new(nest_arena(nest));
  region_clone(nest, version->regions, &version->regions[1], NULL, &values);
  return version;
}

/* A test in a loop with so many other statements costs it under 3%. */
enum { MOST_COPIED_STATEMENTS = 40 };

/* Two loops with choices of their own would multiply each other's versions. */
static bool has_other_choices(const Stmt *outer, const Stmt *loop) {
  EACH_NESTED (other, loop_body(outer)) {
    if (other->kind != STMT_FOR || other->site == loop->site || stmt_contains(other, loop) ||
        stmt_is_frozen(other))
      continue;
    if (awaits_copies(other) && !(loop->kind == STMT_FOR && loop_is_counted(loop) && loop_is_counted(other) &&
                                  loop_trips(other) == loop_trips(loop)))
      return true;
  }
  return false;
}

/* So would the parts of a group that has been cut, each with its own tiles. */
static bool has_other_parts(const Stmt *groups, const Stmt *loop) {
  EACH_NESTED (other, loop_body(groups))
    if (other->kind == STMT_FOR && !stmt_contains(other, loop) && as_loop(other)->role == ROLE_TILE)
      return true;
  return false;
}

bool is_cheap_to_copy(Nest *nest, const Stmt *outer, const Stmt *loop) {
  return stmt_size(outer) <= 3 * stmt_size(loop) + MOST_COPIED_STATEMENTS &&
         budget_allows(nest, 2 * stmt_size(outer));
}

/* All versions of a loop share the loop that they fall back to. */
static bool would_copy_fallback(const Stmt *place, const Stmt *outer) {
  for (const Stmt *at = stmt_parent(place); at != outer; at = stmt_parent(at))
    if (at->kind == STMT_BLOCK && at->next && at->regions->first->kind == STMT_VERSION &&
        as_version(at->regions->first)->graceful)
      return true;
  return false;
}

/* The loops of a table hold its fills, which one copy serves. */
static Stmt *outermost_place(Nest *nest, Stmt *stmt, const Expr *condition) {
  Stmt *place = stmt;
  if (enclosing_table(stmt)) return stmt;
  long most = 3 * stmt_size(stmt) + MOST_COPIED_STATEMENTS;
  for (Stmt *outer; (outer = enclosing_loop(place)) && !as_loop(outer)->is.host; place = outer) {
    if (!expr_is_invariant(condition, outer) || !expr_is_total(facts_at(outer), condition)) break;
    if (would_copy_fallback(place, outer)) break;
    if (outer->site == stmt->site) {
      if (has_other_parts(outer, stmt)) break;
      most = 3 * stmt_size(outer) + MOST_COPIED_STATEMENTS;
    } else if (stmt_size(outer) > most || !extra_fits(nest, outer, 2) || has_other_choices(outer, stmt)) {
      break;
    }
  }
  return place;
}

static const Expr *settled(const Stmt *at, const Expr *condition) {
  Facts facts = facts_at(at);
  condition = expr_fold(facts, expr_speculate(condition));
  if (decide(facts, condition) == ANSWER_YES) return expr_long(condition->pool, 1);
  return decide(facts, expr_not(condition)) == ANSWER_YES ? expr_long(condition->pool, 0) : condition;
}

Stmt *copy_of_part(Nest *nest, Stmt *whole, Stmt *copy, const Stmt *part) {
  List originals = stmt_subtree(nest, whole);
  int index = 0;
  while (originals.items[index] != part) index++;
  return stmt_subtree(nest, copy).items[index];
}

static Stmt *try_first(Nest *nest, Stmt *first, Stmt *second) {
  Stmt *done = insert_before(second, make_block(nest));
  Stmt *rest = region_append(done->regions, make_block(nest));
  Stmt *version = region_append(rest->regions, stmt_new(nest, STMT_VERSION, 0, 2));
  *as_version(version) = (VersionData){.sealed = true, .graceful = true};
  region_append(version->regions, first);
  region_append(&version->regions[1], make_break(nest, rest->result));
  region_append(rest->regions, make_break(nest, done->result));
  region_append(done->regions, second);
  return version;
}

Attempted give_first_try(Nest *nest, Stmt *loop, Stmt *scope, const Expr *pays) {
  pays = settled(scope, pays);
  if (expr_is(pays, 0)) return (Attempted){0};
  Stmt *place = outermost_place(nest, scope, expr_speculate(pays));
  Stmt *whole = stmt_copy(nest, place);
  Stmt *copy = copy_of_part(nest, place, whole, loop);
  bool has_version = stmt_parent(place) && stmt_parent(place)->kind == STMT_VERSION;
  Stmt *version = try_first(nest, whole, place);
  if (has_version && place == loop) make_version(nest, loop, loop);
  as_guard(insert_before(whole, make_unary(nest, STMT_GUARD, expr_speculate(pays))))->optional = true;
  return (Attempted){copy, version};
}

SecondTry give_second_try(Nest *nest, Stmt *loop, const Stmt *within) {
  Stmt *place = loop;
  const Stmt *outermost = outermost_place(nest, loop, expr_long(&nest->pool, 1));
  while (place != outermost && stmt_contains(within, enclosing_loop(place))) place = enclosing_loop(place);
  Stmt *whole = insert_after(place, stmt_copy(nest, place));
  Stmt *copy = copy_of_part(nest, place, whole, loop);
  try_first(nest, place, whole);
  return (SecondTry){copy, whole};
}

long purpose_chance(Purpose purpose) {
  return purpose == PURPOSE_USUAL ? 70 : purpose == PURPOSE_MODE ? 50 : purpose == PURPOSE_SPECIAL ? 20 : 30;
}

Branch branch_off(Nest *nest, Stmt *stmt, const Expr *condition, Purpose purpose) {
  const Expr *folded = settled(stmt, condition);
  if (expr_as_number(folded)) return (Branch){.copy = expr_is(folded, 0) ? NULL : stmt};
  Stmt *place = outermost_place(nest, stmt, expr_speculate(folded));
  /* The test may stand for the condition only by what is known at the statement. */
  bool is_equivalent = settled(place, condition) == folded;
  Stmt *test = insert_before(place, make_if(nest, expr_speculate(folded)));
  *as_if(test) = (IfData){purpose, purpose_chance(purpose)};
  Stmt *whole = region_append(test->regions, stmt_copy(nest, place));
  region_append(&test->regions[1], place);
  Stmt *copy = copy_of_part(nest, place, whole, stmt);
  return (Branch){copy, test->regions, is_equivalent ? whole : copy};
}

void name_version(Nest *nest, Stmt *stmt, const char *name) {
  EACH_OF (Stmt, loop, stmt_subtree(nest, stmt)) {
    if (loop->kind != STMT_FOR) continue;
    LoopData *data = as_loop(loop);
    data->version_name = data->version_name ? "" : name;
    data->version_names =
        data->version_names ? arena_format(nest_arena(nest), "%s, %s", data->version_names, name) : name;
  }
}

const Expr *take_over_guards(Nest *nest, Stmt *loop) {
  const Expr *all = expr_long(&nest->pool, 1);
  Facts facts = facts_at(loop);
  EACH_OF (Stmt, guard, stmt_subtree(nest, loop)) {
    if (guard->kind != STMT_GUARD || stmt_is_frozen(guard)) continue;
    const Expr *test = guard->operands[0];
    const Atom *order = expr_as_op(test, OP_LE);
    const Expr *least = order ? expr_tight_bound(facts_at(guard), comparison_gap(order), LOWER, loop) : NULL;
    const Expr *shared = least ? at_least(least, 0) : expr_speculate(test);
    if (!expr_is_invariant(shared, loop) || !expr_is_total(facts, shared) ||
        !expr_is_computable(nest, facts, shared) || all->weight + shared->weight > MAX_WEIGHT / 8)
      continue;
    all = expr_and(all, shared);
    if (!stmt_is_gate(guard)) insert_before(guard, make_unary(nest, STMT_ASSUME, test));
    stmt_remove(guard);
  }
  return all;
}

void drop_versions(Nest *nest, Region *region) {
  EACH_STMT (stmt, region) {
    Region *kept = stmt->kind == STMT_VERSION ? &stmt->regions[version_has_guards(stmt)] : NULL;
    for (int i = 0; i < stmt->region_count; i++)
      if (!kept || kept == &stmt->regions[i]) drop_versions(nest, &stmt->regions[i]);
    if (!kept) continue;
    /* An `apart` ends with its region, and so does a `break`. */
    EACH_STMT (part, kept)
      if (part->kind == STMT_APART) stmt_remove(part);
    region_splice(insert_before(stmt, make_block(nest))->regions, NULL, kept->first);
    stmt_remove(stmt);
  }
}

Stmt *make_graceful_version(Nest *nest, Stmt *loop) {
  Stmt *version = make_version(nest, loop, loop);
  *as_version(version) = (VersionData){.sealed = true, .graceful = true};
  EACH_NESTED (copy, &version->regions[1])
    if (copy->kind == STMT_FOR) as_loop(copy)->is.scalar = true;
  return version;
}
