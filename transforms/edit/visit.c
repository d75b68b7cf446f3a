#include "transforms/edit/edit.h"

static bool rewrite_loops_and_copies(Nest *nest, bool (*rewrite)(Nest *, Stmt *)) {
  EACH_OF (Stmt, loop, active_loops(nest)) as_loop(loop)->pending = true;
  for (bool changed = false;;) {
    Stmt *loop = nest->body.first;
    while (loop && (loop->kind != STMT_FOR || !as_loop(loop)->pending || stmt_is_frozen(loop)))
      loop = stmt_following(loop, &nest->body);
    if (!loop) return changed;
    as_loop(loop)->pending = false;
    changed |= rewrite(nest, loop);
  }
}

bool rewrite_loops(Nest *nest, LoopOrder order, bool (*rewrite)(Nest *, Stmt *)) {
  if (order == WITH_COPIES) return rewrite_loops_and_copies(nest, rewrite);
  bool changed = false;
  List loops = active_loops(nest);
  for (int i = 0; i < loops.count; i++)
    changed |= rewrite(nest, loops.items[order == OUTER_FIRST ? i : loops.count - 1 - i]);
  return changed;
}

void rewrite_operands(Region *region, AtomRewriter *rewriter, void *context) {
  EACH_NESTED (stmt, region)
    for (int i = 0; i < stmt->operand_count; i++)
      stmt_set_operand(stmt, i, expr_rewrite(stmt->operands[i], rewriter, context));
}

void speculate_operands(Stmt *stmt) {
  for (int i = 0; i < stmt->operand_count; i++) stmt_set_operand(stmt, i, expr_speculate(stmt->operands[i]));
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
