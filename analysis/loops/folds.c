#include "analysis/loops/folds.h"

#include "analysis/loops/loops.h"

static Stmt *definition_of(const Expr *e) {
  const Atom *atom = expr_as_op(e, OP_SYMBOL);
  return atom ? atom->symbol->definition : NULL;
}

static int count_uses(const Stmt *loop, const Symbol *symbol) {
  int uses = 0;
  EACH_NESTED (stmt, loop_body(loop))
    for (int i = 0; i < stmt->operand_count && stmt->kind != STMT_NOTE; i++)
      uses += expr_mentions(stmt->operands[i], symbol);
  return uses;
}

Stmt *update_stored_by(const Stmt *store, Stmt **load) {
  const Stmt *loop = stmt_parent(store);
  Stmt *update = definition_of(store->operands[1]);
  if (!update || !update->fold || stmt_parent(update) != loop || count_uses(loop, update->result) != 1)
    return NULL;
  for (int i = 0; i < (update->fold == FOLD_SUBTRACT ? 1 : 2); i++) {
    *load = definition_of(update->operands[i]);
    if (!*load || (*load)->kind != STMT_LOAD || stmt_parent(*load) != loop ||
        (*load)->operands[0] != store->operands[0] || !type_equal((*load)->result->type, store->type) ||
        (*load)->classes[0] != store->classes[0] || count_uses(loop, (*load)->result) != 1)
      continue;
    /* Another store between the two would be lost if it went to the same place. */
    for (const Stmt *between = *load; between != store; between = between->next)
      if (between->kind == STMT_STORE && between->classes[0] == store->classes[0] &&
          !expr_as_number(expr_sub(between->operands[0], store->operands[0])))
        return NULL;
    return update;
  }
  return NULL;
}

/* The symbols and variables that hold the running total. */
typedef struct {
  const Stmt *loop;
  Map holders;
  Fold fold;
} Flow;

static bool holds_total(const Flow *flow, const Expr *e) {
  const Atom *atom = expr_as_op(e, OP_SYMBOL);
  return atom && map_get(&flow->holders, atom->symbol);
}

/* A value from before the loop lacks what the loop has added. */
static int total_operands(const Flow *flow, const Stmt *stmt) {
  int count = 0;
  for (int i = 0; i < stmt->operand_count; i++)
    EACH_ITEM (Symbol, symbol, stmt->operands[i]->symbols) {
      if (!map_get(&flow->holders, symbol)) continue;
      bool is_stale = stmt_precedes(symbol->definition, flow->loop) && stmt_precedes(flow->loop, stmt);
      count += holds_total(flow, stmt->operands[i]) && !is_stale ? 1 : 2;
    }
  return count;
}

static bool passes_total_on(Flow *flow, const Stmt *stmt) {
  int totals = total_operands(flow, stmt);
  if (stmt->kind == STMT_GET && map_get(&flow->holders, stmt->target))
    map_put(&flow->holders, stmt->result, stmt);
  if (stmt->kind == STMT_SET && map_get(&flow->holders, stmt->target)) return totals == 1;
  if (!totals || stmt->kind == STMT_NOTE) return true;
  if (totals > 1) return false;
  if (stmt->kind == STMT_SET) {
    const Stmt *variable = stmt->target->definition;
    map_put(&flow->holders, stmt->target, stmt);
    return stmt_parent(variable) && enclosing_loop(variable) == enclosing_loop(stmt) &&
           !region_contains(variable->region, flow->loop);
  }
  if (!stmt->fold || stmt->flags & FLAG_PREDICATED ||
      (flow->fold && fold_combiner(stmt->fold) != flow->fold) ||
      (stmt->fold == FOLD_SUBTRACT && !holds_total(flow, stmt->operands[0])))
    return false;
  flow->fold = fold_combiner(stmt->fold);
  map_put(&flow->holders, stmt->result, stmt);
  return true;
}

/* The second round sees the sets of a variable that come before the one that makes it a holder. */
Fold fold_into(Nest *nest, const Symbol *variable, const Stmt *scope, const Stmt *loop, List *updates) {
  Flow flow = {loop, map_new(nest_arena(nest)), FOLD_NONE};
  if (stmt_contains(scope, variable->definition)) return FOLD_NONE;
  map_put(&flow.holders, variable, variable);
  for (int round = 0; round < 2; round++)
    EACH_NESTED (stmt, loop_body(scope)) {
      if (!passes_total_on(&flow, stmt)) return FOLD_NONE;
      if (round && updates && stmt->fold && map_get(&flow.holders, stmt->result))
        list_add(nest_arena(nest), updates, stmt);
    }
  return flow.fold;
}
