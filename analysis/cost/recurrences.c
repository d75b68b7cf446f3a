/* Finds the chains of work that lead from one iteration into the next. */
#include "analysis/cost/motion.h"
#include "analysis/cost/reciprocals.h"
#include "analysis/cost/simd.h"
#include "analysis/loops/accesses.h"
#include "analysis/loops/folds.h"
#include "analysis/loops/loops.h"

/* Latencies that Zen 3, Ice Lake and Neoverse N1 all reach or exceed. */
enum { DATA_LATENCY = 3, LOAD_LATENCY = 4, MOST_CHAINS = 16 };

typedef struct {
  const Iteration *iteration;
  Map depths;     /* For what the chain reaches: one more than its latency from the start. */
  Map divided;    /* What it reaches through a division. */
  int operations; /* Other than folds. */
  bool folds;
  bool escapes; /* Into an address, or another store. */
} Chain;

double division_latency(const Iteration *iteration, const Stmt *let) {
  const Atom *division = source_division(let);
  long multiply = iteration->nest->settings.multiply;
  long remainder = operator_is_quotient(division->op) ? 0 : multiply + 1;
  long sign = let->result->type.kind == TYPE_SIGNED;
  switch (method_of(iteration, let)) {
  case METHOD_SHORTCUT:
  case METHOD_RECIPROCAL: {
    bool is_ratio =
        method_of(iteration, let) == METHOD_SHORTCUT && find_shortcut(iteration->nest, let).factor;
    bool is_double = !is_ratio && reciprocal_form(iteration->nest, let).kind == FORM_DOUBLE;
    return (double)((multiply + 5 + 6 * sign + remainder) * (1 + is_double));
  }
  case METHOD_AS_IS:
    if (let_uses_divider(let)) return divider_latency(iteration->nest, let->result->type.bits);
    return division->op == OP_AND || expr_is_power_of_two(division->args[1])
               ? 1
               : (double)(multiply + 2 + sign + remainder);
  default: return 0;
  }
}

static size_t depth_of(const Chain *chain, const Expr *e, bool *divided) {
  size_t depth = 0;
  EACH_ITEM (Symbol, symbol, e->symbols) {
    size_t own = (size_t)map_get(&chain->depths, symbol);
    *divided |= map_get(&chain->divided, symbol) != NULL;
    if (own > depth) depth = own;
  }
  const Atom *atom = expr_as_atom(expr_bare(e));
  const Expr *sum = atom && !atom->symbol ? expr_bare(atom->args[0]) : expr_bare(e);
  return depth ? depth + (sum->count > 1) + (sum->weight > 4) : 0;
}

static double latency_of(const Iteration *iteration, const Stmt *stmt) {
  if (source_division(stmt)) return division_latency(iteration, stmt);
  if (stmt->kind == STMT_LOAD) return LOAD_LATENCY;
  if (stmt->kind != STMT_OPAQUE) return 0;
  return stmt_weight(stmt)                                      ? (double)stmt_weight(stmt)
         : stmt->result && stmt->result->type.kind == TYPE_DATA ? DATA_LATENCY
                                                                : 1;
}

static bool ends_chain(const Stmt *stmt, const Stmt *start, const Stmt *store) {
  return store ? stmt == store : stmt->kind == STMT_SET && stmt->target == start->target;
}

/* Returns the chain's depth after the statement, or zero if it does not get there. */
static size_t extend(Chain *chain, const Stmt *stmt, bool *divided) {
  size_t depth = stmt->kind == STMT_GET ? depth_of(chain, stmt->target->expr, divided) : 0;
  for (int i = 0; i < stmt->operand_count; i++) {
    size_t own = depth_of(chain, stmt->operands[i], divided);
    if (own > depth) depth = own;
  }
  if (!depth) return 0;
  *divided |= source_division(stmt) != NULL;
  return depth + (size_t)latency_of(chain->iteration, stmt);
}

/* The chain starts at a `get`, or at a load of what `store` stored. Only a sum that nothing else reads has a
 * vector form. */
static void follow(const Iteration *iteration, const Stmt *start, const Stmt *store, bool may_reduce,
                   Recurrences *found) {
  Map empty = map_new(nest_arena(iteration->nest));
  Chain chain = {iteration, empty, empty, 0, false, false};
  bool in_memory = store && stmt_motion(iteration, store) != MOTION_BY_GROUP;
  map_put(&chain.depths, start->result, as_key(in_memory ? 1 + LOAD_LATENCY : 1));
  bool closes = false;
  bool any_divided = false;
  for (const Stmt *stmt = start; (stmt = stmt_following(stmt, loop_body(iteration->loop)));) {
    bool divided = false;
    size_t depth = stmt_is_annotation(stmt) || stmt_is_frozen(stmt) ? 0 : extend(&chain, stmt, &divided);
    if (!depth) continue;
    any_divided |= divided;
    if (ends_chain(stmt, start, store)) {
      closes = true;
      if ((double)depth - 1 > found->latency)
        *found = (Recurrences){(double)depth - 1, divided, found->blocks_simd};
      continue;
    }
    chain.escapes |= stmt_is_access(stmt);
    chain.operations += stmt->kind == STMT_OPAQUE && !stmt_fold(stmt);
    chain.folds |= stmt_fold(stmt) != FOLD_NONE;
    const Symbol *reached = stmt->kind == STMT_SET ? stmt->target : stmt->result;
    if (reached) map_put(&chain.depths, reached, as_key(depth));
    if (reached && divided) map_put(&chain.divided, reached, stmt);
  }
  bool reorders = start->result->type.kind != TYPE_DATA || iteration->nest->settings.reorders ||
                  (chain.folds && !chain.operations);
  if (closes)
    found->blocks_simd |=
        !may_reduce || !reorders || chain.escapes || chain.operations + chain.folds > 1 || any_divided;
}

/* True if it moves only with quotients of the index, however those are computed. */
static bool lingers(const Expr *address, const Stmt *loop) {
  const Expr *slope;
  const Expr *offset;
  EACH_ITEM (Symbol, symbol, address->symbols) {
    const Atom *division = source_division(symbol->definition);
    if (stmt_contains(loop, symbol->definition) &&
        (!division || !operator_is_quotient(division->op) || !expr_is_invariant(division->args[1], loop) ||
         !expr_is_affine(division->args[0], loop, &slope, &offset) || !expr_as_number(slope)))
      return false;
  }
  return true;
}

/* How many iterations later the load reads what the store stored, or zero. */
static long carried_distance(const Iteration *iteration, const Stmt *store, const Stmt *load) {
  long stride;
  long gap;
  if (!expr_as_long(expr_sub(store->operands[0], load->operands[0]), &gap)) return 0;
  if (expr_motion(iteration, store->operands[0]) <= MOTION_BY_GROUP) return !gap;
  /* Without a split, a sum in order waits for its own store: 7 times as long on Zen 5. Others get tables or
   * lanes. */
  if (!gap && lingers(store->operands[0], iteration->loop) &&
      !update_stored_by((Stmt *)store, iteration->loop).fold)
    return 1;
  return access_stride(store, iteration->loop, &stride) && stride && gap / stride > 0 ? gap / stride : 0;
}

Recurrences find_recurrences(const Iteration *iteration) {
  Recurrences found = {0};
  int chains = 0;
  long lanes = loop_lanes(iteration->nest, iteration->loop);
  EACH_NESTED (stmt, loop_body(iteration->loop)) {
    if (chains >= MOST_CHAINS) break;
    if (enclosing_loop(stmt) != iteration->loop) continue;
    if (stmt->kind == STMT_GET && !stmt_contains(iteration->loop, stmt->target->definition) &&
        expr_motion(iteration, stmt->result->expr) == MOTION_ANY && ++chains)
      follow(iteration, stmt, NULL, true, &found);
    EACH_ITEM (Stmt, store, (stmt->kind == STMT_LOAD ? iteration->stores : (List){0})) {
      long distance = carried_distance(iteration, store, stmt);
      bool is_sum = stmt_motion(iteration, store) == MOTION_BY_GROUP;
      if (distance == 1 && ++chains) follow(iteration, stmt, store, is_sum, &found);
      found.blocks_simd |= distance > 1 && distance < lanes / 2;
    }
  }
  return found;
}
