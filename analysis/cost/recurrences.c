/* Finds the chains of work that lead from one iteration into the next. */
#include "analysis/cost/cost.h"

/* Latencies that Zen 3, Ice Lake and Neoverse N1 all reach or exceed. */
enum { DATA_LATENCY = 3, LOAD_LATENCY = 4, MOST_CHAINS = 16 };

typedef struct {
  const Iteration *iteration;
  Map depths;     /* For what the chain reaches: one more than its latency from the start. */
  Map divided;    /* What it reaches through a division. */
  int operations; /* Other than merges. */
  bool merges;
  bool escapes; /* Into an address, or another store. */
} Chain;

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
  if (source_division(stmt)) return division_method(iteration, stmt).latency;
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

/* The chain starts at a `get`, or a load of what `store` stored. Only an unread sum has a vector form. */
static void follow(const Iteration *iteration, const Stmt *start, Stmt *store, bool may_reduce,
                   Recurrences *found) {
  Map empty = map_new(nest_arena(iteration->nest));
  Chain chain = {iteration, empty, empty, 0, false, false};
  bool in_memory = store && !runs_by_group(iteration, store);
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
    chain.operations += stmt->kind == STMT_OPAQUE && !stmt_merge(stmt);
    chain.merges |= stmt_merge(stmt) != MERGE_NONE;
    const Symbol *reached = stmt->kind == STMT_SET ? stmt->target : stmt->result;
    if (reached) map_put(&chain.depths, reached, as_key(depth));
    if (reached && divided) map_put(&chain.divided, reached, stmt);
  }
  bool reorders = start->result->type.kind != TYPE_DATA || iteration->nest->settings.reorders ||
                  (chain.merges && !chain.operations);
  if (closes)
    found->blocks_simd |=
        !may_reduce || !reorders || chain.escapes || chain.operations + chain.merges > 1 || any_divided;
}

/* True if it moves only with quotients of the index, however those are computed. */
static bool lingers(const Expr *address, const Stmt *loop) {
  EACH_ITEM (Symbol, symbol, address->symbols) {
    const Atom *division = source_division(symbol->definition);
    const Expr *slope = division ? affine_in(division->args[0], loop).slope : NULL;
    if (stmt_contains(loop, symbol->definition) &&
        (!slope || !operator_is_quotient(division->op) || !expr_is_invariant(division->args[1], loop) ||
         !expr_as_number(slope)))
      return false;
  }
  return true;
}

/* How many iterations later the load reads what the store stored, or zero. */
static long carried_distance(const Iteration *iteration, const Stmt *store, const Stmt *load) {
  long stride;
  long gap;
  if (!expr_as_long(expr_sub(store->operands[0], load->operands[0]), &gap)) return 0;
  if (course_stands(course_in(iteration, store->operands[0]))) return !gap;
  /* Without a split, a sum in order waits for its own store: 7 times as long on Zen 5. Others get tables or
     lanes. */
  if (!gap && lingers(store->operands[0], iteration->loop) &&
      !update_stored_by((Stmt *)store, iteration->loop).merge)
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
        !iteration->has_only_counters && ++chains)
      follow(iteration, stmt, NULL, true, &found);
    EACH_ITEM (Stmt, store, (stmt->kind == STMT_LOAD ? iteration->stores : (List){0})) {
      long distance = carried_distance(iteration, store, stmt);
      bool is_sum = runs_by_group(iteration, store);
      if (distance == 1 && ++chains) follow(iteration, stmt, store, is_sum, &found);
      found.blocks_simd |= distance > 1 && distance < lanes / 2;
    }
  }
  return found;
}
