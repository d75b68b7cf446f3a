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

/* True if the update alone reads what the load finds in the store's place. */
static bool loads_total(const Stmt *load, const Stmt *store, const Stmt *parent, const Stmt *loop) {
  if (!load || load->kind != STMT_LOAD || stmt_parent(load) != parent ||
      load->operands[0] != store->operands[0] || !type_equal(load->result->type, as_access(store)->type) ||
      as_access(load)->alias_class != as_access(store)->alias_class || count_uses(loop, load->result) != 1)
    return false;
  /* Another store between the two would be lost if it went to the same place. */
  long gap;
  for (const Stmt *between = load; between != store; between = stmt_following(between, loop_body(loop)))
    if (between->kind == STMT_STORE && as_access(between)->alias_class == as_access(store)->alias_class &&
        (!constant_gap(store, between, &gap) || accesses_overlap(store, between, gap)))
      return false;
  return true;
}

static Update extreme_stored_by(Stmt *store, const Stmt *loop) {
  Stmt *test = stmt_parent(store);
  const Atom *order =
      test->kind == STMT_IF && stmt_parent(test) == loop ? expr_as_atom(test->operands[0]) : NULL;
  const Expr *term = store->operands[1];
  if (!order || (order->op != OP_LT && order->op != OP_LE) || test->regions->first != store || store->next ||
      test->regions[1].first || as_access(store)->type.kind > TYPE_UNSIGNED || !expr_as_op(term, OP_SYMBOL) ||
      !expr_fits(term, as_access(store)->type))
    return (Update){0};
  for (int i = 0; i < 2; i++)
    if (order->args[1 - i] == term && loads_total(definition_of(order->args[i]), store, loop, loop))
      return (Update){i ? MERGE_MIN : MERGE_MAX, definition_of(order->args[i]), store, test, term};
  return (Update){0};
}

static Update merge_stored_by(Stmt *store, const Stmt *loop) {
  Stmt *step = definition_of(store->operands[1]);
  if (!step || !stmt_merge(step) || !step->operand_count || step->region != store->region ||
      count_uses(loop, step->result) != 1)
    return (Update){0};
  for (int i = 0; i < (stmt_merge(step) == MERGE_SUBTRACT ? 1 : 2); i++)
    if (loads_total(definition_of(step->operands[i]), store, stmt_parent(store), loop))
      return (Update){stmt_merge(step), definition_of(step->operands[i]), store, step, step->operands[1 - i]};
  return (Update){0};
}

Update update_stored_by(Stmt *store, const Stmt *loop) {
  return stmt_parent(store) == loop ? merge_stored_by(store, loop) : extreme_stored_by(store, loop);
}

Update count_stored_by(Stmt *store, const Stmt *loop) {
  Update update = as_access(store)->type.kind <= TYPE_UNSIGNED ? merge_stored_by(store, loop) : (Update){0};
  return joining_merge(update.merge) == MERGE_ADD ? update : (Update){0};
}

bool is_only_counted(const Stmt *access, const List *accesses, const Stmt *loop) {
  int loads = 0;
  EACH_ITEM (Stmt, twin, *accesses) {
    if (!accesses_agree(twin, access)) continue;
    if (twin->kind == STMT_STORE && !count_stored_by(twin, loop).merge) return false;
    loads += twin->kind == STMT_LOAD ? 1 : -1;
  }
  return !loads;
}

/* The symbols and variables that hold the running total. */
typedef struct {
  const Stmt *loop;
  Map holders;
  Merge merge;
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
  if (!stmt_merge(stmt) || stmt_effects(stmt) & OPAQUE_PREDICATED ||
      (flow->merge && joining_merge(stmt_merge(stmt)) != flow->merge) ||
      (stmt_merge(stmt) == MERGE_SUBTRACT && !holds_total(flow, stmt->operands[0])))
    return false;
  flow->merge = joining_merge(stmt_merge(stmt));
  map_put(&flow->holders, stmt->result, stmt);
  return true;
}

/* The second round sees the sets of a variable that come before the one that makes it a holder. */
Merge merge_into(Nest *nest, const Symbol *variable, const Stmt *scope, const Stmt *loop, List *updates) {
  Flow flow = {loop, map_new(nest_arena(nest)), MERGE_NONE};
  if (stmt_contains(scope, variable->definition)) return MERGE_NONE;
  map_put(&flow.holders, variable, variable);
  for (int round = 0; round < 2; round++)
    EACH_NESTED (stmt, loop_body(scope)) {
      if (!passes_total_on(&flow, stmt)) return MERGE_NONE;
      if (round && updates && stmt_merge(stmt) && map_get(&flow.holders, stmt->result))
        list_add(nest_arena(nest), updates, stmt);
    }
  return flow.merge;
}
