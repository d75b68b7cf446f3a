#include "analysis/loops/loops.h"

bool loop_is_simple(const Stmt *loop) {
  return loop_is_counted(loop) && loop_is_innermost(loop) &&
         !(region_effects(loop_body(loop)) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES));
}

bool loop_is_plain(const Stmt *loop) { return loop_is_simple(loop) && !region_has_exit(loop_body(loop)); }

bool region_is_fallback(const Region *region) {
  return region && region->owner && region->owner->kind == STMT_VERSION && region != region->owner->regions;
}

bool stmt_is_frozen(const Stmt *stmt) {
  for (; stmt; stmt = stmt_parent(stmt))
    if (region_is_fallback(stmt->region) || (stmt->kind == STMT_FOR && as_loop(stmt)->is.off)) return true;
  return false;
}

bool stmt_is_original(const Stmt *stmt) {
  for (; stmt; stmt = stmt_parent(stmt))
    if (region_is_fallback(stmt->region) && as_version(stmt_parent(stmt))->original) return true;
  return false;
}

static bool is_active(const Stmt *stmt) {
  return stmt->kind == STMT_FOR && !as_loop(stmt)->is.host && !stmt_is_frozen(stmt);
}
List active_loops(Nest *nest) { return stmts_where(nest, is_active); }

bool expr_is_invariant(const Expr *e, const Stmt *scope) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (stmt_contains(scope, symbol->definition)) return false;
  return true;
}

bool operands_are_invariant(const Stmt *stmt, const Stmt *scope) {
  for (int i = 0; i < stmt->operand_count; i++)
    if (!expr_is_invariant(stmt->operands[i], scope)) return false;
  return true;
}

bool runs_every_iteration(const Stmt *stmt, const Stmt *loop) {
  for (; stmt != loop; stmt = stmt_parent(stmt)) {
    const Stmt *parent = stmt_parent(stmt);
    if (parent != loop && parent->kind != STMT_BLOCK) return false;
    for (const Stmt *earlier = stmt->prev; earlier; earlier = earlier->prev)
      if (stmt_may_leave(earlier)) return false;
  }
  return true;
}

bool runs_at_most(const Stmt *loop, long trips) {
  return prove_nonnegative(facts_at(loop), expr_plus(expr_sub(loop_low(loop), loop_high(loop)), trips));
}

bool loop_carries_values(const Stmt *loop) {
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->kind == STMT_SET && !stmt_contains(loop, stmt->target->definition)) return true;
  return false;
}

const Expr *expr_at(const Expr *e, const Stmt *loop, const Expr *index) {
  return expr_replace(e, expr_as_atom(loop->result->expr), index);
}

Stmt *only_set_after(const Stmt *get) {
  const Stmt *loop = stmt_parent(get);
  Stmt *set = get->next;
  while (set && set->target != get->target) set = set->next;
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->target == get->target && stmt != get && stmt != set) return NULL;
  return set && set->kind == STMT_SET && !stmt_contains(loop, get->target->definition) ? set : NULL;
}

List sets_reaching(const Stmt *get) {
  const Stmt *declared = get->target->definition;
  List sets = {0};
  if (enclosing_loop(get) != enclosing_loop(declared)) return sets;
  for (Stmt *stmt = declared->next; stmt != get; stmt = stmt_following(stmt, declared->region)) {
    if (stmt->kind != STMT_SET || stmt->target != get->target) continue;
    if (enclosing_loop(stmt) != enclosing_loop(declared)) return (List){0};
    list_add(&get->result->expr->pool->arena, &sets, stmt);
  }
  return sets;
}

bool loop_is_scheduled(const Stmt *loop) {
  EACH_NESTED (inner, loop_body(loop))
    if (inner->kind == STMT_FOR && clauses_schedule(&as_loop(inner)->clauses)) return true;
  while (loop && !clauses_schedule(&as_loop(loop)->clauses)) loop = enclosing_loop(loop);
  return loop != NULL;
}

static bool has_new_operand(const Stmt *stmt, const Stmt *inner, int depth) {
  if (stmt->kind == STMT_GET)
    EACH_NESTED (set, loop_body(inner))
      if (set->kind == STMT_SET && set->target == stmt->target && depth &&
          has_new_operand(set, inner, depth - 1))
        return true;
  for (int i = 0; i < stmt->operand_count && stmt != inner; i++)
    EACH_ITEM (Symbol, symbol, stmt->operands[i]->symbols) {
      const Stmt *source = symbol->definition;
      if (stmt_contains(inner, source) ? depth && has_new_operand(source, inner, depth - 1)
                                       : stmt_contains(enclosing_loop(inner), source))
        return true;
    }
  return false;
}

bool repeats_in_outer_loop(const Stmt *stmt) {
  enum { TRACED_STEPS = 8 };
  const Stmt *inner = enclosing_loop(stmt);
  return inner && enclosing_loop(inner) && !has_new_operand(stmt, inner, TRACED_STEPS);
}

bool loop_is_beside_table(const Nest *nest, const Stmt *loop) {
  EACH_NESTED (other, &nest->body)
    if (other->kind == STMT_FOR && other->site == loop->site && enclosing_table(other))
      return !enclosing_table(loop);
  return false;
}
