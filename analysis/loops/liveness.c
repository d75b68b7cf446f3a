#include "analysis/loops/loops.h"

typedef struct {
  Liveness *liveness;
  const Region *region;
  VariableSet outside; /* Live wherever the region is left. */
} Walk;

VariableSet only_variable(const Liveness *liveness, const Symbol *variable) {
  for (int i = 0; i < liveness->variables.count; i++)
    if (liveness->variables.items[i] == variable) return (VariableSet)1 << i;
  return 0;
}

static VariableSet recalled(const Map *sets, const Stmt *stmt) {
  const VariableSet *set = map_get(sets, stmt);
  return set ? *set : 0;
}

static VariableSet noted(Map *sets, const Stmt *stmt, VariableSet set) {
  if (set != recalled(sets, stmt)) map_put(sets, stmt, arena_copy(sets->arena, &set, sizeof set));
  return set;
}

VariableSet live_before(const Liveness *liveness, const Stmt *stmt) {
  return recalled(&liveness->before, stmt);
}
VariableSet live_after(const Liveness *liveness, const Stmt *stmt) {
  return recalled(&liveness->after, stmt);
}

static VariableSet walk_back(const Walk *walk, const Region *region, VariableSet live);

static VariableSet live_at_jump(const Walk *walk, const Stmt *jump) {
  const Stmt *scope = jump->kind == STMT_GUARD   ? stmt_parent(jump)
                      : jump->kind == STMT_BREAK ? jump->target->definition
                                                 : NULL;
  if (!scope || !region_contains(walk->region, scope)) return walk->outside;
  const Stmt *fallback = jump->kind == STMT_GUARD ? scope->regions[1].first : NULL;
  return fallback ? live_before(walk->liveness, fallback) : live_after(walk->liveness, scope);
}

static VariableSet step_back(const Walk *walk, const Stmt *stmt, VariableSet live) {
  const Liveness *liveness = walk->liveness;
  switch (stmt->kind) {
  case STMT_GET: return live | only_variable(liveness, stmt->target);
  case STMT_SET: return live & ~only_variable(liveness, stmt->target);
  case STMT_VAR: return live & ~only_variable(liveness, stmt->result);
  case STMT_BREAK:
  case STMT_EXIT: return live_at_jump(walk, stmt);
  case STMT_GUARD: return live | live_at_jump(walk, stmt);
  case STMT_FOR:
    /* The first walk finds what an iteration reads, which the one before then keeps alive. */
    live |= walk_back(walk, loop_body(stmt), live | live_before(liveness, stmt));
    if (live != live_before(liveness, stmt)) walk_back(walk, loop_body(stmt), live);
    return live;
  default: break;
  }
  VariableSet before = stmt->kind == STMT_OPAQUE || !stmt->region_count ? live : 0;
  for (int i = stmt->region_count; i--;) before |= walk_back(walk, &stmt->regions[i], live);
  return before;
}

static VariableSet walk_back(const Walk *walk, const Region *region, VariableSet live) {
  for (const Stmt *stmt = region->last; stmt; stmt = stmt->prev) {
    noted(&walk->liveness->after, stmt, live);
    live = noted(&walk->liveness->before, stmt, step_back(walk, stmt, live));
  }
  return live;
}

Liveness find_liveness(Nest *nest, const Region *region, List variables) {
  assert(variables.count <= MOST_TRACKED_VARIABLES);
  Liveness liveness = {variables, map_new(nest_arena(nest)), map_new(nest_arena(nest))};
  Walk walk = {&liveness, region, 0};
  EACH_ITEM (Symbol, variable, variables)
    if (!region_contains(region, variable->definition)) walk.outside |= only_variable(&liveness, variable);
  walk_back(&walk, region, walk.outside);
  return liveness;
}
