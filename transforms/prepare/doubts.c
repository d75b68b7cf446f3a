/* Finds what a loop's first iteration does whatever its stores overwrite. Only that may run ahead of the
   guard that they overwrite nothing that is pinned.

     store @0[%a + 4 * %i] = 5
     %m = load @1[%p]            sure to run, but its value is in doubt
     %q = let %k div %m          in doubt, and so is all that follows an exit on %m

   It reads the loop before anything is pinned, since two reads of one place then fold into one. */
#include "transforms/prepare/prepare.h"

typedef struct {
  Pins *pins;
  const Stmt *loop;
  List stores;       /* Those so far. */
  Map doubted;       /* Values, variables and stores. */
  const Stmt *scope; /* All that is left of it is in doubt. */
} Doubts;

static bool uses_doubted(const Doubts *doubts, const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (map_get(&doubts->doubted, symbol)) return true;
  return false;
}

static bool is_overtaken(const Doubts *doubts, const Stmt *load) {
  EACH_ITEM (Stmt, store, doubts->stores)
    if (accesses_agree(store, load) ? map_get(&doubts->doubted, store) != NULL
                                    : !location_is_spared(facts_at(doubts->loop), load, store, true))
      return true;
  return false;
}

/* The statement of which this one decides, or promises, what the rest will do. */
static const Stmt *scope_of(const Doubts *doubts, const Stmt *stmt) {
  if (stmt->kind == STMT_GUARD || stmt->kind == STMT_ASSUME) return stmt_parent(stmt);
  if (doubts->scope && jump_leaves(stmt, doubts->loop)) return doubts->loop;
  return stmt->kind == STMT_BREAK ? stmt->target->definition : stmt;
}

static void doubt_effects(Doubts *doubts, const Stmt *stmt) {
  const void *made = stmt->kind == STMT_SET ? stmt->target : stmt->result;
  map_put(&doubts->doubted, made ? made : stmt, stmt);
  const Stmt *scope = scope_of(doubts, stmt);
  if (!doubts->scope || stmt_contains(scope, doubts->scope)) doubts->scope = scope;
}

static void follow(Doubts *doubts, Nest *nest, Stmt *stmt) {
  bool is_doubted = doubts->scope || (stmt->kind == STMT_GET && map_get(&doubts->doubted, stmt->target));
  bool is_store = stmt->kind == STMT_STORE;
  /* A store reaches its place whatever its value. */
  for (int i = 0; i < stmt->operand_count - is_store; i++)
    is_doubted |= uses_doubted(doubts, stmt->operands[i]);
  if (!is_doubted) map_put2(&doubts->pins->sure, stmt, doubts->loop, stmt);
  if (is_doubted || (is_store ? uses_doubted(doubts, stmt->operands[1])
                              : stmt->kind == STMT_LOAD && is_overtaken(doubts, stmt)))
    doubt_effects(doubts, stmt);
  if (is_store) list_add(nest_arena(nest), &doubts->stores, stmt);
  EACH_INNER (inner, stmt) follow(doubts, nest, inner);
  /* The later iterations of an inner loop follow all its stores. */
  if (stmt->kind == STMT_FOR)
    EACH_OF (Stmt, part, stmt_subtree(nest, stmt)) doubt_effects(doubts, part);
  if (doubts->scope == stmt) doubts->scope = NULL;
}

void find_sure_work(Nest *nest, Stmt *outer, Pins *pins) {
  pins->sure = map_new(nest_arena(nest));
  EACH_OF (Stmt, loop, stmt_subtree(nest, outer)) {
    if (loop->kind != STMT_FOR || stmt_is_frozen(loop)) continue;
    Doubts doubts = {pins, loop, .doubted = map_new(nest_arena(nest))};
    EACH_STMT (stmt, loop_body(loop)) follow(&doubts, nest, stmt);
  }
}

bool may_run_early(const Pins *pins, const Stmt *stmt, const Stmt *loop) {
  return !pins || map_get2(&pins->sure, stmt, loop);
}
