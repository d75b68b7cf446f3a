#include "transforms/edit/walk.h"

#include "analysis/loops/loops.h"

bool rewrite_loops(Nest *nest, LoopOrder order, bool (*rewrite)(Nest *, Stmt *)) {
  bool changed = false;
  List loops = active_loops(nest);
  for (int i = 0; i < loops.count; i++)
    changed |= rewrite(nest, loops.items[order == OUTER_FIRST ? i : loops.count - 1 - i]);
  return changed;
}

Stmt *last_loop_where(Nest *nest, bool (*test)(const Stmt *)) {
  Stmt *found = NULL;
  EACH_NESTED (stmt, &nest->body)
    if (stmt->kind == STMT_FOR && test(stmt) && !stmt_is_frozen(stmt)) found = stmt;
  return found;
}

static Stmt *next_with_step(Nest *nest, LoopOrder order, PlanStep step) {
  Stmt *found = NULL;
  EACH_NESTED (stmt, &nest->body)
    if (stmt->kind == STMT_FOR && as_loop(stmt)->plan.steps[step] && !stmt_is_frozen(stmt) &&
        (!found || order == INNER_FIRST))
      found = stmt;
  return found;
}

bool build_step(Nest *nest, LoopOrder order, PlanStep step, bool (*build)(Nest *, Stmt *, long)) {
  List loops = nest->planned ? (List){0} : active_loops(nest);
  EACH_ITEM (Stmt, loop, loops) as_loop(loop)->plan.steps[step] = 1;
  bool changed = false;
  for (Stmt *loop; (loop = next_with_step(nest, order, step));) {
    long value = as_loop(loop)->plan.steps[step];
    as_loop(loop)->plan.steps[step] = 0;
    changed |= build(nest, loop, value);
  }
  return changed;
}

void rewrite_operands(Region *region, AtomRewriter *rewriter, void *context) {
  EACH_NESTED (stmt, region)
    for (int i = 0; i < stmt->operand_count; i++)
      stmt_set_operand(stmt, i, expr_rewrite(stmt->operands[i], rewriter, context));
}

/* k * e + rest becomes k * value + rest. */
static const Expr *put_constant(const Expr *target, const Expr *e, const Expr *value) {
  const Expr *rest;
  const Expr *multiple = expr_divide(target, e, &rest);
  return multiple->count ? expr_add(expr_mul(multiple, value), rest) : target;
}

static const Expr *put_constant_in_atom(void *context, const Atom *atom, const Expr *const *args) {
  const Expr **known = context;
  const Expr *replaced[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) replaced[i] = put_constant(args[i], known[0], known[1]);
  return atom->alone == known[0] ? known[1] : atom_rebuild(atom, replaced);
}

void assume_constant(Nest *nest, Stmt *first, const Expr *e, long value) {
  const Expr *known[] = {expr_bare(e), expr_long(&nest->pool, value)};
  for (Stmt *inner = first; inner; inner = stmt_following(inner, first->region))
    for (int i = 0; i < inner->operand_count; i++)
      stmt_set_operand(
          inner, i,
          put_constant(expr_rewrite(inner->operands[i], put_constant_in_atom, known), known[0], known[1]));
}

void visit_with_facts(Nest *nest, Region *region, Facts facts, void (*visit)(Nest *, Stmt *, Facts)) {
  EACH_STMT (stmt, region) {
    Facts after = facts_after(facts, stmt);
    Facts inside[stmt->region_count + 1];
    int count = stmt->region_count - stmt_has_original(stmt);
    for (int i = 0; i < count; i++) inside[i] = facts_inside(facts, &stmt->regions[i]);
    if (!stmt_is_annotation(stmt)) visit(nest, stmt, facts);
    for (int i = 0; i < count; i++) visit_with_facts(nest, &stmt->regions[i], inside[i], visit);
    facts = after;
  }
}

Stmt *replace_with_let(Nest *nest, Stmt *stmt, const Expr *value) {
  Stmt *let = insert_before(stmt, stmt_define(make_unary(nest, STMT_LET, value), stmt->result));
  stmt_remove(stmt);
  return let;
}

bool rewrite_loops_and_copies(Nest *nest, bool (*rewrite)(Nest *, Stmt *)) {
  List loops = active_loops(nest);
  EACH_ITEM (Stmt, loop, loops) as_loop(loop)->pending = true;
  for (bool changed = false;;) {
    Stmt *loop = nest->body.first;
    while (loop && (loop->kind != STMT_FOR || !as_loop(loop)->pending || stmt_is_frozen(loop)))
      loop = stmt_following(loop, &nest->body);
    if (!loop) return changed;
    as_loop(loop)->pending = false;
    changed |= rewrite(nest, loop);
  }
}
