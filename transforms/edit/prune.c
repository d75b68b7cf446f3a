/* Removes the statements of a region that nothing outside it depends on. */
#include "analysis/loops/effects.h"
#include "transforms/edit/simplify.h"

typedef struct {
  Arena *arena;
  Region *region;
  Map live;
  Map users; /* The sets of a variable, the breaks of a label. */
  List pending;
} Pruner;

static void mark(Pruner *pruner, const Stmt *stmt) {
  if (!stmt || map_get(&pruner->live, stmt) || !region_contains(pruner->region, stmt)) return;
  map_put(&pruner->live, stmt, stmt);
  list_add(pruner->arena, &pruner->pending, stmt);
}

static void mark_needs(Pruner *pruner, const Stmt *stmt) {
  mark(pruner, stmt_parent(stmt));
  if (stmt->target) mark(pruner, stmt->target->definition);
  for (int i = 0; i < stmt->operand_count; i++)
    EACH_ITEM (Symbol, symbol, stmt->operands[i]->symbols) mark(pruner, symbol->definition);
  const List *users = stmt->result ? map_get(&pruner->users, stmt->result) : NULL;
  if (users)
    EACH_ITEM (Stmt, user, *users) mark(pruner, user);
}

static bool is_root(const Pruner *pruner, const Stmt *stmt) {
  switch (stmt->kind) {
  case STMT_SET:
  case STMT_BREAK: return !region_contains(pruner->region, stmt->target->definition);
  case STMT_OPAQUE: return stmt->flags & (FLAG_WRITES | FLAG_LEAVES | FLAG_ERRNO);
  case STMT_FOR: return !loop_is_counted(stmt);
  case STMT_PARAM:
  case STMT_STORE:
  case STMT_GUARD:
  case STMT_CUT:
  case STMT_EXIT: return true;
  default: return false;
  }
}

/* Annotations stay for as long as all that they mention does. */
static bool survives(const Pruner *pruner, const Stmt *stmt) {
  if (map_get(&pruner->live, stmt)) return true;
  if (!stmt_is_annotation(stmt) || stmt->kind == STMT_VAR) return false;
  EACH_ITEM (Symbol, symbol, stmt->operands[0]->symbols)
    if (!map_get(&pruner->live, symbol->definition) && map_get2(&pruner->live, symbol, pruner)) return false;
  return true;
}

static void sweep(const Pruner *pruner, Region *region) {
  EACH_STMT (stmt, region) {
    if (!survives(pruner, stmt)) stmt_remove(stmt);
    for (int i = 0; i < stmt->region_count && stmt->region; i++) sweep(pruner, &stmt->regions[i]);
  }
}

void prune_region(Region *region) {
  Arena *arena = &(Arena){0};
  Pruner pruner = {.arena = arena, .region = region, .live = map_new(arena), .users = map_new(arena)};
  EACH_NESTED (stmt, region) {
    if (is_root(&pruner, stmt)) mark(&pruner, stmt);
    if (stmt->result) map_put2(&pruner.live, stmt->result, &pruner, stmt); /* It is defined in the region. */
    if (stmt->kind != STMT_SET && stmt->kind != STMT_BREAK) continue;
    if (!map_get(&pruner.users, stmt->target))
      map_put(&pruner.users, stmt->target, arena_take(arena, sizeof(List)));
    list_add(arena, map_get(&pruner.users, stmt->target), stmt);
  }
  while (pruner.pending.count) mark_needs(&pruner, pruner.pending.items[--pruner.pending.count]);
  sweep(&pruner, region);
  arena_release(arena);
}
