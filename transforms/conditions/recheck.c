/* Serves a divisor in memory beside stores that go where the data says, which no guard can bound. Each
   iteration compares it with its first value, and the source's code takes over if it has changed.

     for %i = 0 to %n { %d = load [%p]; ... %i mod %d ... }
       =>    %first = load [%p]
             for %i = 0 to %n { if load [%p] != %first { stop here }; ... %i mod %first ... }
             for %i = from there to %n { as it was } */
#include "transforms/passes.h"

static bool moves_with_each_index(const Expr *address, const Stmt *loop) {
  EACH_ITEM (Symbol, symbol, address->symbols) {
    const Atom *division =
        stmt_contains(loop, symbol->definition) ? source_division(symbol->definition) : NULL;
    if (symbol == loop->result || (division && !operator_is_quotient(division->op))) return true;
  }
  return false;
}

/* A walk serves the places that a whole group shares. */
static bool scatters(Nest *nest, Stmt *loop) {
  EACH_OF (Stmt, store, accesses_in(nest, loop))
    EACH_ITEM (Symbol, symbol, (store->kind == STMT_STORE ? store->operands[0]->symbols : (List){0})) {
      const Stmt *load = symbol->definition;
      if (load->kind == STMT_LOAD && stmt_contains(loop, load) &&
          moves_with_each_index(load->operands[0], loop))
        return true;
    }
  return false;
}

static bool divides_index(Nest *nest, const Stmt *load, const Stmt *loop) {
  EACH_NESTED (let, loop_body(loop)) {
    const Atom *division = let_uses_divider(let) ? source_division(let) : NULL;
    const Expr *slope = division ? affine_in(division->args[0], loop).slope : NULL;
    if (slope && slope->count && division->args[1]->symbols.count == 1 &&
        expr_mentions(division->args[1], load->result) && !why_automatic_mode_leaves(nest, let, loop))
      return true;
  }
  return false;
}

/* It comes before all that an iteration may not do twice. */
static Stmt *opening_divisor(Nest *nest, const Stmt *loop) {
  EACH_STMT (stmt, loop_body(loop)) {
    if (stmt->kind == STMT_LOAD && operands_are_invariant(stmt, loop) && divides_index(nest, stmt, loop))
      return stmt;
    if (!stmt_is_preamble(stmt, loop_body(loop)) || stmt_may_leave(stmt)) break;
  }
  return NULL;
}

static bool recheck(Nest *nest, Stmt *loop) {
  Stmt *load = loop_is_simple(loop) && !loop_is_scheduled(loop) ? opening_divisor(nest, loop) : NULL;
  if (!load || !scatters(nest, loop) || !budget_allows_copies(nest, loop, 2)) return false;
  ensure_entered(nest, loop);
  Symbol *stop = insert_var(nest, loop, "stop", nest_index_type(), loop_high(loop));
  Stmt *changed = insert_before(loop, make_block(nest));
  Stmt *from = insert_after(loop, make_get(nest, stop));
  Stmt *rest = insert_after(
      from, append_loop_like(nest, loop, &(Region){0}, from->result->expr, loop_high(loop), ROLE_SHORT));
  as_loop(rest)->is.scalar = as_loop(rest)->is.off = true;
  append_iteration(nest, loop, loop_body(rest), rest->result->expr);
  Stmt *again = insert_before(load, stmt_copy(nest, load));
  Stmt *test =
      insert_before(load, make_if(nest, expr_binary(OP_NE, again->result->expr, load->result->expr)));
  as_if(test)->chance = 1;
  append_set(nest, test->regions, stop, loop->result->expr);
  region_append(test->regions, make_break(nest, changed->result));
  insert_before(changed, load);
  region_append(changed->regions, loop);
  as_version(make_version(nest, loop, loop))->sealed = true;
  return true;
}

const Pass recheck_pass = {
    "recheck", "compare a divisor in each iteration, where stores that follow the data may reach it",
    .each_loop = recheck, .needs = NEEDS_OF_SOURCE_LOOPS, .cost = COST_VERSIONS};
