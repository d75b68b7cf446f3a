/* Guesses which values stay the same although nothing proves it, as a member does beside calls. */
#include "analysis/loops/loops.h"

enum { MOST_TRACED = 32 };

typedef struct {
  const Stmt *scope, *inner;
  List variables; /* Those whose sets are being looked at. */
  int traced;
} Trace;

static bool seems_fixed(Trace *trace, const Expr *e);

static const Stmt *copied_get(const Stmt *set) {
  const Atom *copy = expr_as_op(expr_bare(set->operands[0]), OP_SYMBOL);
  return copy && copy->symbol->definition->kind == STMT_GET ? copy->symbol->definition : NULL;
}

static bool is_carried(const Stmt *get) {
  return !stmt_contains(enclosing_loop(get), get->target->definition);
}

/* True if the value may be the one that an earlier iteration had. */
static bool may_persist(const Stmt *get) {
  EACH_NESTED (set, loop_body(enclosing_loop(get)))
    if (set->kind == STMT_SET && set->target == get->target && copied_get(set) &&
        stmt_contains(enclosing_loop(get), copied_get(set)) && is_carried(copied_get(set)))
      return true;
  return is_carried(get);
}

/* As a power that starts anew in each round, and goes through the same values in each. */
static bool is_restarted(const Trace *trace, const Symbol *variable) {
  EACH_NESTED (set, loop_body(trace->scope))
    if (trace->inner && set->kind == STMT_SET && set->target == variable && stmt_precedes(set, trace->inner))
      return true;
  return false;
}

/* GCC keeps a member in a variable, and loads it again after a call. A size may grow in a rare arm. */
static bool variable_seems_fixed(Trace *trace, const Stmt *get) {
  if (list_has(&trace->variables, get->target)) return is_restarted(trace, get->target);
  list_add(&get->result->expr->pool->arena, &trace->variables, get->target);
  EACH_NESTED (set, loop_body(trace->scope)) {
    if (set->kind != STMT_SET || set->target != get->target) continue;
    bool goes_round = copied_get(set) && list_has(&trace->variables, copied_get(set)->target);
    bool is_rare = stmt_parent(set)->kind == STMT_IF && !is_restarted(trace, get->target) && may_persist(get);
    if (!goes_round && !is_rare && !seems_fixed(trace, set->operands[0])) return false;
  }
  list_remove(&trace->variables, get->target);
  return true;
}

static bool is_always_stored(const Stmt *load, const Stmt *scope) {
  EACH_NESTED (store, loop_body(scope))
    if (store->kind == STMT_STORE && accesses_agree(store, load) &&
        runs_every_iteration(store, enclosing_loop(store)))
      return true;
  return false;
}

static bool seems_fixed(Trace *trace, const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *stmt = symbol->definition;
    if (stmt == trace->inner || !stmt_contains(trace->scope, stmt)) continue;
    if (++trace->traced > MOST_TRACED || stmt->kind == STMT_FOR || stmt_effects(stmt) & OPAQUE_WRITES ||
        (stmt->kind == STMT_GET && !variable_seems_fixed(trace, stmt)) ||
        (stmt->kind == STMT_LOAD && is_always_stored(stmt, trace->scope)))
      return false;
    for (int i = 0; i < stmt->operand_count; i++)
      if (!seems_fixed(trace, stmt->operands[i])) return false;
  }
  return true;
}

bool seldom_changes(const Expr *e, const Stmt *scope, const Stmt *inner) {
  return seems_fixed(&(Trace){.scope = scope, .inner = inner}, e);
}
