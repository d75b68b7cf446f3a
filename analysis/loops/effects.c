#include "analysis/loops/loops.h"

bool stmt_is_annotation(const Stmt *stmt) {
  StmtKind kind = stmt->kind;
  return kind == STMT_PARAM || kind == STMT_VAR || kind == STMT_ASSUME || kind == STMT_APART ||
         kind == STMT_NOTE || kind == STMT_CUT;
}

bool stmt_is_preamble(const Stmt *stmt, const Region *scope) {
  switch (stmt->kind) {
  case STMT_STORE:
  case STMT_FOR:
  case STMT_VERSION:
  case STMT_TABLE:
  case STMT_EXIT: return false;
  case STMT_SET:
  case STMT_BREAK: return region_contains(scope, stmt->target->definition);
  case STMT_OPAQUE:
    if (stmt_effects(stmt) & (OPAQUE_WRITES | OPAQUE_LEAVES | OPAQUE_ERRNO)) return false;
    break;
  default: break;
  }
  EACH_INNER (inner, stmt)
    if (!stmt_is_preamble(inner, scope)) return false;
  return true;
}

static bool leaves(const Stmt *stmt, const Stmt *scope) {
  if (stmt->kind == STMT_BREAK) return !stmt_contains(scope, stmt->target->definition);
  return stmt->kind == STMT_EXIT || (stmt->kind == STMT_OPAQUE && stmt_effects(stmt) & OPAQUE_LEAVES);
}

bool stmt_may_leave(const Stmt *stmt) {
  if (leaves(stmt, stmt) || (stmt->kind == STMT_FOR && !loop_is_counted(stmt))) return true;
  for (int i = 0; i < stmt->region_count; i++)
    EACH_NESTED (inner, &stmt->regions[i])
      if (leaves(inner, stmt) ||
          (inner->kind == STMT_FOR && !loop_is_counted(inner) && !stmt_is_frozen(inner)))
        return true;
  return false;
}

bool region_falls_through(const Region *region) {
  const Stmt *last = region->last;
  if (!last) return true;
  if (last->kind == STMT_IF || last->kind == STMT_VERSION)
    return region_falls_through(&last->regions[0]) || region_falls_through(&last->regions[1]);
  return last->kind != STMT_BREAK && last->kind != STMT_EXIT &&
         (last->kind != STMT_FOR || loop_is_counted(last));
}

unsigned region_effects(const Region *region) {
  unsigned effects = 0;
  EACH_NESTED (stmt, region) effects |= stmt_effects(stmt);
  return effects;
}

bool stmt_touches_errno(const Stmt *stmt) {
  return stmt_is_access(stmt) ? as_access(stmt)->maybe_errno : stmt_effects(stmt) & OPAQUE_ERRNO;
}

bool effects_may_change(unsigned effects, const Stmt *access) {
  return effects & OPAQUE_WRITES || (effects & OPAQUE_ERRNO && as_access(access)->maybe_errno);
}

bool errno_has_one_value(const Region *region) {
  EACH_NESTED (stmt, region)
    if (stmt_effects(stmt) & OPAQUE_READS ||
        (stmt_touches_errno(stmt) && !(stmt_effects(stmt) & OPAQUE_EDOM)))
      return false;
  return true;
}

bool region_has_exit(const Region *region) {
  EACH_NESTED (stmt, region)
    if (stmt->kind == STMT_EXIT ||
        (stmt->kind == STMT_BREAK && !region_contains(region, stmt->target->definition)))
      return true;
  return false;
}

bool region_uses(const Region *region, StmtKind kind, const Symbol *target) {
  EACH_NESTED (stmt, region)
    if (stmt->kind == kind && stmt->target == target) return true;
  return false;
}

bool stmt_uses(const Stmt *stmt, StmtKind kind, const Symbol *target) {
  for (int i = 0; i < stmt->region_count; i++)
    if (region_uses(&stmt->regions[i], kind, target)) return true;
  return stmt->kind == kind && stmt->target == target;
}

bool tree_uses(const Stmt *stmt, const Symbol *symbol) {
  for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++)
    if (expr_mentions(stmt->operands[i], symbol)) return true;
  EACH_INNER (inner, stmt)
    if (tree_uses(inner, symbol)) return true;
  return false;
}

bool variable_is_read_after(const Symbol *variable, const Stmt *loop) {
  for (const Stmt *at = loop; at; at = stmt_parent(at)) {
    if (at != loop && at->kind == STMT_FOR && stmt_uses(at, STMT_GET, variable)) return true;
    for (const Stmt *later = at->next; later; later = later->next)
      if (stmt_uses(later, STMT_GET, variable)) return true;
    if (at->region == variable->definition->region) break;
  }
  return false;
}
