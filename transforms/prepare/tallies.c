/* Bounds a tally: a counter that steps only in some iterations, as where a filter writes. What it indexes can
   then be tested for overlap.

     for %i { %k = get $k; if %c { store [%out + %k]; set $k = %k + 1 } }
       =>    %first = get $k; for %i { %k = get $k; assume %first <= %k <= %first + %i; ... } */
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

enum { LONGEST_STEP = 256, MOST_JOINS = 8 };

typedef struct {
  const Stmt *loop, *get;
  int joins; /* That are left to look through. */
} Tally;

static long most_step(Tally *tally, const Expr *e);

static long most_step_in(Tally *tally, const Symbol *variable) {
  long most = 0;
  EACH_NESTED (set, loop_body(tally->loop)) {
    if (set->kind != STMT_SET || set->target != variable) continue;
    long own = most_step(tally, set->operands[0]);
    if (own < 0) return own;
    if (own > most) most = own;
  }
  return most;
}

static bool is_tally_type(const Tally *tally, Type type) {
  Type own = tally->get->result->type;
  return type.bits == own.bits && (type.kind == TYPE_SIGNED) == (own.kind == TYPE_SIGNED);
}

/* How far `e` may lie above the value that the iteration started with. Negative if that is not known. */
static long most_step(Tally *tally, const Expr *e) {
  const Atom *wrap = expr_as_op(expr_bare(e), OP_WRAP);
  e = expr_bare(wrap && is_tally_type(tally, wrap->type) ? wrap->args[0] : e);
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *get = symbol->definition;
    if (get->kind != STMT_GET || !stmt_contains(tally->loop, get)) continue;
    Range step = expr_range(expr_sub(e, symbol->expr));
    if (mpz_sgn(step.low) < 0 || mpz_cmp_si(step.high, LONGEST_STEP) > 0) continue;
    bool is_join = stmt_contains(tally->loop, get->target->definition) && tally->joins-- > 0;
    long before = get == tally->get ? 0 : is_join ? most_step_in(tally, get->target) : -1;
    return before < 0 ? before : before + mpz_get_si(step.high);
  }
  return -1;
}

static bool places_store(Nest *nest, Stmt *loop, const Symbol *symbol) {
  EACH_OF (Stmt, store, accesses_in(nest, loop))
    if (store->kind == STMT_STORE && expr_mentions(store->operands[0], symbol)) return true;
  return false;
}

static bool bound_tally(Nest *nest, Stmt *loop, Stmt *get) {
  bool is_bounded =
      get->next && get->next->kind == STMT_ASSUME && expr_mentions(get->next->operands[0], get->result);
  if (is_bounded || get->result->type.kind == TYPE_DATA || !only_set_after(get) ||
      !places_store(nest, loop, get->result))
    return false;
  long step = most_step_in(&(Tally){loop, get, MOST_JOINS}, get->target);
  if (step <= 0) return false;
  Stmt *start = insert_before(loop, make_get(nest, get->target));
  const Expr *first = start->result->expr;
  const Expr *top = expr_number(&nest->pool, type_range(&nest->pool, get->result->type).high);
  const Expr *room =
      expr_sub(expr_sub(top, expr_unary(OP_ADDRESS, (Type){0}, first)), expr_times(loop_trips(loop), step));
  if (!need_nonnegative(&(Guards){.nest = nest}, loop, room, REASON_NO_WRAP)) return !stmt_remove(start);
  const Expr *most = expr_add(first, expr_times(expr_sub(loop->result->expr, loop_low(loop)), step));
  insert_after(get, make_unary(nest, STMT_ASSUME,
                               expr_and(expr_binary(OP_LE, first, get->result->expr),
                                        expr_binary(OP_LE, get->result->expr, most))));
  return true;
}

bool bound_tallies(Nest *nest, Stmt *loop) {
  bool changed = false;
  if (!loop_is_simple(loop) || !loop_has_work(loop)) return false;
  EACH_STMT (get, loop_body(loop)) changed |= get->kind == STMT_GET && bound_tally(nest, loop, get);
  return changed;
}

const Pass tallies_pass = {"tallies", "bound the counters that step only in some iterations",
                           .each_loop = bound_tallies, .needs = NEEDS_OF_SOURCE_LOOPS, .cost = COST_PROOFS};
