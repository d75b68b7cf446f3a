/* Replaces each variable that moves by a fixed step with an expression in the loop's index.

     set $k = %a                           for %i = 0 {
     for %i = 0 {                            ... exact:i32(%a + 3 * %i) ...
       %k: i32 = get $k             =>     }
       ... %k ...
       set $k = exact:i32(%k + 3)
     } */
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

typedef struct {
  Stmt *get, *set;
  const Expr *step;
  Operator bounded_by; /* OP_WRAP or OP_EXACT */
} Induction;

static bool find_induction(Stmt *get, Induction *induction) {
  const Stmt *loop = stmt_parent(get);
  if (get->kind != STMT_GET || get->target->type.kind == TYPE_DATA ||
      stmt_contains(loop, get->target->definition))
    return false;
  *induction = (Induction){.get = get, .bounded_by = OP_EXACT};
  bool past_get = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    past_get |= stmt == get;
    if (stmt->target != get->target || stmt == get) continue;
    if (stmt->kind != STMT_SET || induction->set || !past_get || stmt_parent(stmt) != loop) return false;
    induction->set = stmt;
  }
  if (!induction->set || (!loop_is_counted(loop) && variable_is_read_after(get->target, loop))) return false;
  const Expr *next = induction->set->operands[0];
  const Atom *wrap = expr_as_op(next, OP_WRAP);
  Type type = get->target->type;
  if (wrap && wrap->type.bits == type.bits &&
      (wrap->type.kind == TYPE_SIGNED) == (type.kind == TYPE_SIGNED)) {
    induction->bounded_by = OP_WRAP;
    next = wrap->args[0];
  }
  induction->step = expr_sub(next, get->result->expr);
  return expr_is_invariant(induction->step, loop) && expr_is_total(facts_at(loop), induction->step);
}

static void rewrite_induction(Nest *nest, Stmt *loop, const Induction *induction) {
  Symbol *variable = induction->get->target;
  const Expr *start = insert_before(loop, make_get(nest, variable))->result->expr;
  const Expr *step = expr_speculate(induction->step);
  if (variable_is_read_after(variable, loop)) {
    const Expr *trips = expr_binary(OP_MAX, loop_trips(loop), expr_long(&nest->pool, 0));
    const Expr *last =
        expr_unary(induction->bounded_by, variable->type, expr_add(start, expr_mul(step, trips)));
    insert_after(loop, make_set(nest, variable, last));
    EACH_OF (Stmt, jump, stmt_subtree(nest, loop)) {
      if (jump->kind != STMT_BREAK || !jump_leaves(jump, loop)) continue;
      const Expr *steps =
          expr_plus(expr_sub(loop->result->expr, loop_low(loop)), stmt_precedes(induction->set, jump));
      insert_before(jump, make_set(nest, variable,
                                   expr_unary(induction->bounded_by, variable->type,
                                              expr_add(start, expr_mul(step, steps)))));
    }
  }
  const Expr *moved = expr_mul(step, expr_sub(loop->result->expr, loop_low(loop)));
  Stmt *let =
      make_unary(nest, STMT_LET, expr_unary(induction->bounded_by, variable->type, expr_add(start, moved)));
  insert_before(induction->get, stmt_define(let, induction->get->result));
  stmt_remove(induction->get);
  stmt_remove(induction->set);
}

static bool rewrite_loop_inductions(Nest *nest, Stmt *loop) {
  List found = {0};
  EACH_STMT (stmt, loop_body(loop)) {
    Induction induction;
    if (find_induction(stmt, &induction)) LIST_ADD_COPY(nest_arena(nest), &found, induction);
  }
  EACH_ITEM (Induction, induction, found) rewrite_induction(nest, loop, induction);
  return found.count > 0;
}

static bool is_lowered_loop(const Stmt *stmt) { return stmt->kind == STMT_FOR && !stmt_is_original(stmt); }

/* An inner loop's final value can make a counter of the loop around it, hence the rounds. */
bool rewrite_inductions(Guards *guards) {
  Nest *nest = guards->nest;
  for (bool changed = false;; changed = true) {
    bool progress = false;
    List loops = stmts_where(nest, is_lowered_loop);
    EACH_ITEM (Stmt, loop, loops) progress |= rewrite_loop_inductions(nest, loop);
    if (!progress)
      EACH_ITEM (Stmt, loop, loops)
        progress |= !loop_is_counted(loop) && (move_test_to_end(nest, loop) || count_trips(guards, loop));
    if (!progress)
      EACH_ITEM (Stmt, loop, loops) progress |= rewrite_carried_values(guards, loop);
    if (!progress) return changed;
    simplify_nest(nest);
  }
}

static bool run(Nest *nest) { return rewrite_inductions(&(Guards){.nest = nest}); }

const Pass induction_pass = {"induction", "express counters in the loop index, and find trip counts",
                             .run = run, .provides = PROPERTY_COUNTED};
