/* Removes the statements of a region that nothing outside it depends on. */
#include "transforms/edit/edit.h"

typedef struct {
  Arena *arena;
  Region *region;
  Map users; /* The sets of a variable, the breaks of a label. */
  List pending;
} Pruner;

static void mark(Pruner *pruner, Stmt *stmt) {
  if (!stmt || !stmt->unneeded) return;
  stmt->unneeded = false;
  list_add(pruner->arena, &pruner->pending, stmt);
}

static void mark_needs(Pruner *pruner, const Stmt *stmt) {
  mark(pruner, stmt_parent(stmt));
  if (stmt->target) mark(pruner, stmt->target->definition);
  EACH_USE (symbol, stmt) mark(pruner, symbol->definition);
  const List *users = stmt->result ? map_get(&pruner->users, stmt->result) : NULL;
  if (users)
    EACH_ITEM (Stmt, user, *users) mark(pruner, user);
}

static bool is_root(const Pruner *pruner, const Stmt *stmt) {
  switch (stmt->kind) {
  case STMT_SET:
  case STMT_BREAK: return !region_contains(pruner->region, stmt->target->definition);
  case STMT_OPAQUE:
    return stmt_effects(stmt) & (OPAQUE_WRITES | OPAQUE_LEAVES | OPAQUE_ERRNO) ||
           stmt_floats(stmt) >= FLOATS_AWAIT;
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
static bool stays_as_annotation(const Stmt *stmt) {
  if (!stmt_is_annotation(stmt) || stmt->kind == STMT_VAR) return false;
  EACH_ITEM (Symbol, symbol, stmt->operands[0]->symbols)
    if (symbol->definition->unneeded) return false;
  return true;
}

static void sweep(Region *region) {
  EACH_STMT (stmt, region) {
    if (stmt->unneeded && stays_as_annotation(stmt)) stmt->unneeded = false;
    if (stmt->unneeded) stmt_remove(stmt);
    for (int i = 0; i < stmt->region_count && stmt->region; i++) sweep(&stmt->regions[i]);
  }
}

void prune_region(Region *region) {
  Arena *arena = &(Arena){0};
  Pruner pruner = {.arena = arena, .region = region, .users = map_new(arena)};
  EACH_NESTED (stmt, region) {
    stmt->unneeded = true;
    if (is_root(&pruner, stmt)) mark(&pruner, stmt);
    if (stmt->kind != STMT_SET && stmt->kind != STMT_BREAK) continue;
    if (!map_get(&pruner.users, stmt->target))
      map_put(&pruner.users, stmt->target, arena_take(arena, sizeof(List)));
    list_add(arena, map_get(&pruner.users, stmt->target), stmt);
  }
  while (pruner.pending.count) mark_needs(&pruner, pruner.pending.items[--pruner.pending.count]);
  sweep(region);
  arena_release(arena);
}
