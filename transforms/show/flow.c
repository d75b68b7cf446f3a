/* Turns guards, blocks and breaks into the branches that one would write.

     block ^done { if a { version { guard b; X; break ^done } else { } }; Y }
       =>    if a && b { X } else { Y } */
#include "transforms/show/show.h"

#include <string.h>

/* A test that moves up is written with the definitions that it passes, up to so many. */
enum { MOST_PASSED_DEFINITIONS = 12 };

static const void *landing_at(const Stmt *next, const Region *region) {
  if (next) return next->kind == STMT_BREAK ? landing_after(next->target->definition) : next;
  return landing_at_end(region);
}

const void *landing_after(const Stmt *stmt) { return landing_at(stmt->next, stmt->region); }

const void *landing_at_end(const Region *region) {
  return !region->owner || region->owner->kind == STMT_FOR ? region : landing_after(region->owner);
}

static void set_test(Shower *shower, Stmt *stmt, const Test *test) {
  map_put(&shower->branches, stmt, arena_copy(shower->arena, &(Branch){.test = test}, sizeof(Branch)));
}

Stmt *make_branch(Shower *shower, const Test *test) {
  Stmt *branch = stmt_new(shower->nest, STMT_IF, 0, 2);
  set_test(shower, branch, test);
  return branch;
}

void swap_arms(Shower *shower, Stmt *branch) {
  Region held = {0};
  region_splice(&held, NULL, branch->regions[0].first);
  region_splice(&branch->regions[0], NULL, branch->regions[1].first);
  region_splice(&branch->regions[1], NULL, held.first);
  branch_of(shower, branch)->test = test_not(shower, branch_of(shower, branch)->test);
}

bool is_pure(const Stmt *stmt) {
  if (stmt->kind != STMT_OPAQUE)
    return stmt->kind == STMT_LET || stmt->kind == STMT_LOAD || stmt->kind == STMT_GET;
  return stmt->result && !stmt->region_count && stmt_floats(stmt) < FLOATS_STATUS &&
         !(stmt_effects(stmt) & (OPAQUE_WRITES | OPAQUE_LEAVES | OPAQUE_ERRNO));
}

/* Counts them off `room`. */
static bool needs_few_definitions(const Expr *e, const Region *region, int *room) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *definition = symbol->definition;
    if (definition->region != region) continue;
    if (--*room < 0) return false;
    for (int i = 0; i < definition->operand_count; i++)
      if (!needs_few_definitions(definition->operands[i], region, room)) return false;
  }
  return true;
}

bool test_may_move_up(Shower *shower, const Stmt *branch) {
  if (!branch || branch->kind != STMT_IF || branch->next) return false;
  for (const Stmt *earlier = branch->prev; earlier; earlier = earlier->prev)
    if (!is_pure(earlier)) return false;
  EACH_OF (const Test, leaf, test_leaves(shower, branch_of(shower, branch)->test))
    if (!needs_few_definitions(leaf->expr, branch->region, &(int){MOST_PASSED_DEFINITIONS})) return false;
  return true;
}

static void open_version(Shower *shower, Stmt *version, const Stmt *whole) {
  Nest *nest = shower->nest;
  bool may_fail = version_has_guards(version);
  Stmt *done = insert_before(version, make_block(nest));
  Stmt *attempt = region_append(done->regions, make_block(nest));
  region_splice(attempt->regions, NULL, version->regions[0].first);
  if (region_falls_through(attempt->regions)) region_append(attempt->regions, make_break(nest, done->result));
  EACH_STMT (guard, attempt->regions) {
    if (guard->kind != STMT_GUARD) continue;
    Stmt *branch = insert_before(
        guard, make_branch(shower, test_of(shower, guard->operands[0], as_guard(guard)->claim)));
    region_append(&branch->regions[1], make_break(nest, attempt->result));
    stmt_remove(guard);
  }
  if (may_fail && as_version(version)->original) {
    region_append(done->regions, stmt_new(nest, STMT_CUT, 0, 0));
    region_append(done->regions, make_break(nest, whole->result));
  } else if (may_fail) {
    region_splice(done->regions, NULL, version->regions[1].first);
  }
  stmt_remove(version);
}

/* It stands for that text of the code around the nest. */
static Symbol *outer_symbol(Shower *shower, const char *name) {
  EACH_ITEM (Symbol, result, shower->outer_symbols)
    if (!strcmp(result->name, name)) return result;
  Symbol *result = symbol_new(&shower->nest->pool, name, nest_index_type());
  stmt_define(stmt_new(shower->nest, STMT_VAR, 0, 0), result);
  list_add(shower->arena, &shower->outer_symbols, result);
  return result;
}

/* The last exit is the usual one, and just ends the text. */
static void open_exits(Shower *shower, const Stmt *whole) {
  List exits = {0};
  EACH_NESTED (stmt, whole->regions)
    if (stmt->kind == STMT_EXIT) list_add(shower->arena, &exits, stmt);
  EACH_ITEM (Stmt, exit, exits) {
    const Spelling *spelling = spelling_of(shower, exit);
    EACH_ITEM (const Result, result, spelling->results) {
      if (result->value && !strcmp(result->name, result->value)) continue;
      const Expr *value =
          result->value ? outer_symbol(shower, result->value)->expr : exit->operands[result->operand];
      insert_before(exit, make_set(shower->nest, outer_symbol(shower, result->name), value));
    }
    exit->operand_count = 0;
    if (spelling->destination != spelling_of(shower, exits.items[exits.count - 1])->destination) continue;
    insert_before(exit, make_break(shower->nest, whole->result));
    stmt_remove(exit);
  }
}

static bool is_any(const Stmt *stmt) { return stmt; }

/* Leaves only plain statements, loops, tables, branches, blocks and breaks. */
static void open_all(Shower *shower) {
  Nest *nest = shower->nest;
  List all = stmts_where(nest, is_any);
  Stmt *whole = make_block(nest);
  EACH_STMT (stmt, &nest->body)
    if (stmt->kind != STMT_PARAM) region_append(whole->regions, stmt);
  region_append(&nest->body, whole);
  EACH_ITEM (Stmt, stmt, all) {
    if (stmt_is_annotation(stmt) && stmt->kind != STMT_PARAM && stmt->kind != STMT_VAR) stmt_remove(stmt);
    if (stmt_floats(stmt) == FLOATS_AWAIT) stmt_remove(stmt);
    if (stmt->kind != STMT_IF) continue;
    set_test(shower, stmt, test_of(shower, stmt->operands[0], REASON_UNKNOWN));
    stmt->operand_count = 0;
  }
  EACH_ITEM (Stmt, stmt, all)
    if (stmt->kind == STMT_VERSION) open_version(shower, stmt, whole);
  open_exits(shower, whole);
}

static bool breaks_within_loop(const Region *arm) {
  EACH_NESTED (jump, arm)
    if (jump->kind == STMT_BREAK && !region_contains(arm, jump->target->definition) &&
        enclosing_loop(jump->target->definition) == enclosing_loop(arm->owner))
      return true;
  return false;
}

/* What follows a jump to later code is its `else`. What follows a jump out of the loop needs none. */
static bool arrange_arms(Stmt *branch) {
  bool falls[2] = {region_falls_through(&branch->regions[0]), region_falls_through(&branch->regions[1])};
  if (falls[0] == falls[1]) return false;
  Region *open = &branch->regions[falls[1]];
  bool nests = breaks_within_loop(&branch->regions[falls[0]]);
  Stmt *moved = nests ? branch->next : open->first;
  if (moved) region_splice(nests ? open : branch->region, nests ? NULL : branch->next, moved);
  return moved;
}

static bool only_jumps(const Region *arm) { return !arm->first || arm->first->kind == STMT_BREAK; }

/* Two tests in a row that fail to the same place are one. */
static bool merge_tests(Shower *shower, Stmt *outer) {
  for (int way = 0; way < 4; way++) {
    Region *off = &outer->regions[way / 2];
    Stmt *inner = outer->regions[!(way / 2)].last;
    if (!only_jumps(off) || !inner || inner->kind != STMT_IF) continue;
    Region *inner_off = &inner->regions[way % 2];
    if (!only_jumps(inner_off) || landing_at(off->first, off) != landing_at(inner_off->first, inner_off) ||
        !test_may_move_up(shower, inner))
      continue;
    if (off == outer->regions) swap_arms(shower, outer);
    if (inner_off == inner->regions) swap_arms(shower, inner);
    Branch *merged = branch_of(shower, outer);
    merged->test = test_both(shower, merged->test, branch_of(shower, inner)->test);
    stmt_dissolve(inner, inner->regions);
    return true;
  }
  return false;
}

static bool tidy_stmt(Shower *shower, Stmt *stmt) {
  if (stmt->kind == STMT_BREAK && stmt->next) return stmt_remove(stmt->next);
  if (stmt->kind == STMT_BREAK && landing_at(stmt, stmt->region) == landing_at_end(stmt->region))
    return stmt_remove(stmt);
  if (stmt->kind == STMT_BLOCK && !region_uses(stmt->regions, STMT_BREAK, stmt->result))
    return stmt_dissolve(stmt, stmt->regions), true;
  if (stmt->kind != STMT_IF) return false;
  if (!stmt->regions[0].first && !stmt->regions[1].first) return stmt_remove(stmt);
  if (!stmt->regions[0].first) swap_arms(shower, stmt);
  return merge_tests(shower, stmt) || arrange_arms(stmt);
}

/* From the end, so that the tests of a row of guards meet one by one. */
static bool tidy_region(Shower *shower, Region *region) {
  bool changes = false;
  for (Stmt *stmt = region->last, *earlier; stmt; stmt = earlier) {
    earlier = stmt->prev;
    for (int i = stmt->region_count; i--;) changes |= tidy_region(shower, &stmt->regions[i]);
    while (stmt->region == region && tidy_stmt(shower, stmt)) changes = true;
  }
  return changes;
}

void structure(Shower *shower) {
  open_all(shower);
  while (tidy_region(shower, &shower->nest->body)) {
  }
}
