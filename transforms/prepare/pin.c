/* Holds divisors, bounds, pointers and counters in registers although stores might overwrite them.

   The pass first takes such locations to be untouched, which lets it count the loops and bound the
   stores. It then guards that no store reaches them. Up to the first store that would, the loop runs
   as assumed, so the guard sees that store. If there is no such guard, the nest is put back. */
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

enum { MAX_OVERLAP_TESTS = 48, MAX_ATTEMPTS = 3, LONGEST_CHAIN = 4 };

/* A pinned load must see no store after it but those forwarded to it; a sunk store must meet nothing in its
   region. With a `scope`, only its accesses count. */
static bool guard_location(Guards *guards, Stmt *fixed, const Stmt *scope, const Map *forwarded) {
  Nest *nest = guards->nest;
  Arena *arena = nest_arena(nest);
  bool is_load = fixed->kind == STMT_LOAD;
  List threats = {0};
  for (Stmt *stmt = is_load ? fixed->next : fixed->region->first; stmt; stmt = stmt->next) {
    List accesses = accesses_in(nest, stmt);
    if (!is_load && stmt_is_access(stmt) && stmt->operands[0] == fixed->operands[0]) continue;
    EACH_ITEM (Stmt, other, accesses)
      if ((other->kind == STMT_STORE || !is_load) && (!scope || stmt_contains(scope, other)) &&
          map_get(forwarded, other) != fixed && !location_is_spared(facts_at(fixed), fixed, other, is_load))
        list_add(arena, &threats, other);
  }
  List alone = list_of(arena, fixed);
  EACH_OF (List, alike, accesses_by_class(nest, &threats))
    if (!need_apart(guards, fixed->region->last, &alone, alike, NULL)) return false;
  return guards->added.count <= MAX_OVERLAP_TESTS;
}

static bool could_pin(Nest *nest, Stmt *loop) {
  if (!loop_has_work(loop) || region_effects(loop_body(loop)) & OPAQUE_WRITES) return false;
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, fixed, accesses) {
    if (!expr_is_invariant(fixed->operands[0], loop)) continue;
    Facts facts = facts_at(loop);
    EACH_ITEM (Stmt, other, accesses)
      if (other->kind == STMT_STORE && !location_is_spared(facts, fixed, other, true)) return true;
  }
  return false;
}

static void pin_loads(Guards *guards, Stmt *outer, Pins *pins) {
  bool changed = false;
  List loops = active_loops(guards->nest);
  for (int i = loops.count; i--;)
    if (stmt_contains(outer, loops.items[i])) changed |= hoist_each(guards, loops.items[i], pin_load, pins);
  if (!changed) return;
  simplify_nest(guards->nest);
  pin_loads(guards, outer, pins);
}

static bool guard_locations(Guards *guards, const Pins *pins, Stmt *scope) {
  EACH_ITEM (Stmt, fixed, pins->accesses)
    if (region_contains(&guards->nest->body, fixed) &&
        !guard_location(guards, fixed, scope, &pins->forwarded))
      return false;
  return true;
}

static bool has_fixed_load(const Stmt *loop) {
  EACH_STMT (load, loop_body(loop))
    if (load->kind == STMT_LOAD && operands_are_invariant(load, loop)) return true;
  return false;
}

/* A pointer that is read after a store leads to the bound, so the stores cannot be bounded without following
   it. That is safe once those of the first iteration are known to spare it. */
static bool guard_first_iteration(Guards *guards, Stmt *loop, const Pins *pins) {
  Nest *nest = guards->nest;
  /* What an inner loop has pinned is guarded only before that loop. */
  EACH_ITEM (Stmt, fixed, pins->accesses)
    if (stmt_contains(loop, fixed)) return false;
  if (unwrap_indices(guards, loop) | need_quotients_bounded(guards, loop)) simplify_nest(nest);
  if (!region_contains(&nest->body, loop)) return false;
  Stmt *first = insert_before(loop, make_block(nest));
  append_iteration(nest, loop, first->regions, loop_low(loop));
  List changed = {0};
  EACH_OF (Stmt, part, stmt_subtree(nest, first)) {
    if (part->kind == STMT_SET) list_add(nest_arena(nest), &changed, part->target);
    if (part->kind == STMT_GET && !list_has(&changed, part->target) &&
        enclosing_loop(part) == enclosing_loop(first) && !stmt_contains(first, part->target->definition))
      insert_before(first, part);
  }
  bool guarded = guard_locations(guards, pins, first);
  stmt_remove(first);
  return guarded;
}

static bool pin_loop(Nest *nest, Stmt *loop) {
  Guards guards = {.nest = nest, .provisional = true};
  Pins pins = {.forwarded = map_new(nest_arena(nest))};
  find_sure_work(nest, loop, &pins);
  pin_loads(&guards, loop, &pins);
  if (region_contains(&nest->body, loop) && forward_stores(nest, loop, &pins)) {
    simplify_nest(nest);
    pin_loads(&guards, loop, &pins);
  }
  rewrite_inductions(&guards);
  if (!region_contains(&nest->body, loop)) return false;
  for (int level = 1; level < LONGEST_CHAIN && !loop_is_counted(loop) && has_fixed_load(loop); level++) {
    if (!guard_first_iteration(&guards, loop, &pins)) return false;
    find_sure_work(nest, loop, &pins);
    pin_loads(&guards, loop, &pins);
    rewrite_inductions(&guards);
    if (!region_contains(&nest->body, loop)) return false;
  }
  if (promote_loop(nest, loop, &pins)) {
    simplify_nest(nest);
    rewrite_inductions(&guards);
  }
  if (region_contains(&nest->body, loop) && rewrite_cyclic_counters(nest, loop)) simplify_nest(nest);
  if (!region_contains(&nest->body, loop)) return false;
  if (bound_tallies(nest, loop) | unwrap_indices(&guards, loop) | need_quotients_bounded(&guards, loop))
    simplify_nest(nest);
  return guard_locations(&guards, &pins, NULL) && pins.accesses.count > 0;
}

bool pin_in_run(Nest *nest, Stmt *loop, Stmt *test, bool outcome) {
  Guards guards = {.nest = nest, .provisional = true};
  Pins pins = {.forwarded = map_new(nest_arena(nest))};
  find_sure_work(nest, loop, &pins);
  hoist_each(&guards, loop, pin_load, &pins);
  if (test && operands_are_invariant(test, loop)) {
    stmt_set_operand(test, 0, expr_long(&nest->pool, outcome));
    simplify_region(nest, loop_body(loop), facts_in_loop(loop));
    hoist_each(&guards, loop, pin_load, &pins);
  }
  return pins.accesses.count && guard_locations(&guards, &pins, NULL);
}

static bool try_pin(Nest *nest, Stmt *loop) {
  Region backup = {0};
  Map values = map_new(nest_arena(nest));
  region_clone(nest, &nest->body, &backup, NULL, &values);
  int remarks = nest->remarks.count;
  bool rewritten = nest->rewritten;
  if (pin_loop(nest, loop)) return true;
  nest->body = (Region){0};
  region_splice(&nest->body, NULL, backup.first);
  nest->remarks.count = remarks;
  nest->rewritten = rewritten;
  return false;
}

static bool run(Nest *nest) {
  bool changed = false;
  for (int i = 0; i < active_loops(nest).count; i++)
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      List loops = active_loops(nest);
      if (i >= loops.count || !could_pin(nest, loops.items[i]) || !try_pin(nest, loops.items[i])) break;
      changed = true;
    }
  return changed;
}

const Pass pin_pass = {"pin", "hold memory that stores might overwrite in registers, under an overlap test",
                       .run = run, .needs = NEEDS_OF_SOURCE_LOOPS, .cost = COST_PROOFS};
