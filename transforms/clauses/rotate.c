/* The `rotate` clause. Effects keep their order.

     for %i = 0 to %n { a(%i); cut; b(%i) }
       =>    a(0); for %i = 0 to %n { b(%i); if %i + 1 < %n { a(%i + 1) } } */
#include "transforms/clauses/clauses.h"
#include "transforms/passes.h"

static Stmt *find_cut(const Stmt *loop) {
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->kind == STMT_CUT && enclosing_loop(stmt) == loop) return stmt;
  return NULL;
}

/* Lifts the cut out of blocks that nothing before it breaks from. */
static bool raise_cut(Stmt *loop, Stmt *cut) {
  for (Stmt *block; (block = stmt_parent(cut)) != loop;) {
    if (block->kind != STMT_BLOCK) return false;
    for (const Stmt *earlier = cut->prev; earlier; earlier = earlier->prev)
      for (int i = 0; i < earlier->region_count; i++)
        if (region_uses(&earlier->regions[i], STMT_BREAK, block->result)) return false;
    while (stmt_parent(cut) == block) insert_before(block, block->regions->first);
  }
  return true;
}

/* Each value that crosses the cut travels in a variable. */
static void carry_across(Nest *nest, Stmt *loop, Stmt *cut, Region *front) {
  Map values = map_new(nest_arena(nest));
  Region *body = loop_body(loop);
  EACH_STMT (stmt, front) {
    if (stmt->kind == STMT_VAR) insert_before(loop, stmt);
    if (!stmt->result || stmt->kind == STMT_VAR || stmt->kind == STMT_FOR || stmt->kind == STMT_BLOCK ||
        map_get(&values, stmt->result))
      continue;
    Symbol *variable = insert_var(nest, loop, stmt->result->name, stmt->result->type, NULL);
    append_set(nest, front, variable, stmt->result->expr);
    map_put(&values, stmt->result, insert_before(cut, make_get(nest, variable))->result->expr);
  }
  EACH_NESTED (stmt, body)
    for (int i = 0; i < stmt->operand_count; i++)
      stmt_set_operand(stmt, i, expr_substitute(stmt->operands[i], &values));
}

static void rotate_loop(Nest *nest, Stmt *loop, Stmt *cut) {
  ensure_entered(nest, loop);
  Stmt *front = make_for(nest, "front", loop_low(loop), NULL);
  front->result = loop->result;
  while (cut->prev) region_append(loop_body(front), loop_body(loop)->first);
  carry_across(nest, loop, cut, loop_body(front));
  stmt_remove(cut);
  append_iteration(nest, front, insert_before(loop, make_block(nest))->regions, loop_low(loop));
  const Expr *next = expr_plus(loop->result->expr, 1);
  const Expr *more =
      loop_is_counted(loop) ? expr_binary(OP_LT, next, loop_high(loop)) : expr_long(&nest->pool, 1);
  Stmt *guard = region_append(loop_body(loop), make_if(nest, more));
  as_if(guard)->chance = 95;
  append_iteration(nest, front, guard->regions, next);
  as_loop(loop)->clauses.rotate = false;
  as_loop(loop)->safelen = 0;
  as_loop(loop)->role = ROLE_TILE;
}

static bool apply_clause(Nest *nest, Stmt *loop) {
  if (!as_loop(loop)->clauses.rotate || !clause_fits(nest, loop, "rotate", 1)) return false;
  Stmt *cut = find_cut(loop);
  if (!cut || !raise_cut(loop, cut) || !region_falls_through(loop_body(loop))) {
    nest_remark(nest, REMARK_DROPPED, loop->site,
                "'rotate' needs a '#pragma loopsplit cut' that every iteration reaches");
    return false;
  }
  nest_rewrote(nest, loop->site, "rotated at the cut");
  rotate_loop(nest, loop, cut);
  return true;
}

const Pass rotate_pass = {"rotate",    "apply the `rotate` clause", .each_loop = apply_clause,
                          INNER_FIRST, .needs = PROPERTY_COUNTED,   .invalidates = SPOILED_BY_SCHEDULES};
