/* Takes a load of one place out of a run although it stands under a condition. The run is scalar until an
   iteration has done the load, which shows that it is safe.

     for %r = 0 to %d { if %c { load [%s] ... } }
       =>    for %r = 0 to %d { if %c { load [%s] ...; stop after this iteration } }
             if it stopped { load [%s]; for %r = from there to %d { if %c { ... } } } */
#include "transforms/passes.h"

enum { MOST_PROBES = 4 };

static bool is_fixed_with(const Expr *e, const Stmt *loop, const List *loads) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (stmt_contains(loop, symbol->definition) && !list_has(loads, symbol->definition)) return false;
  return true;
}

/* The loads of one place that no store changes. The address of one may come from another. With `guards`, a
   test of overlap may show that. */
static List fixed_loads(Nest *nest, Stmt *loop, Guards *guards) {
  List accesses = accesses_in(nest, loop);
  List loads = {0};
  Facts facts = facts_at(loop);
  EACH_ITEM (Stmt, load, accesses) {
    if (load->kind != STMT_LOAD || !is_fixed_with(load->operands[0], loop, &loads)) continue;
    bool is_fixed = true;
    EACH_ITEM (Stmt, store, accesses)
      is_fixed = is_fixed && (store->kind != STMT_STORE || location_is_spared(facts, load, store, true));
    if (is_fixed || (guards && need_unchanged_in(guards, loop, load, true)))
      list_add(nest_arena(nest), &loads, load);
  }
  return loads;
}

/* Adds the scalar loop before `loop`. Returns where it stopped, or the bound if a load is unseen. */
static const Expr *insert_search(Nest *nest, Stmt *loop, const List *loads) {
  Symbol *stop = insert_var(nest, loop, "stop", nest_index_type(), loop_high(loop));
  Stmt *found = insert_before(loop, make_block(nest));
  Stmt *search = append_loop_like(nest, loop, found->regions, loop_low(loop), loop_high(loop), ROLE_SHORT);
  as_loop(search)->is.scalar = as_loop(search)->is.off = as_loop(search)->is.serves = true;
  as_loop(search)->safelen = 0;
  Map values = substitution(loop->result, search->result->expr);
  region_clone(nest, loop_body(loop), loop_body(search), NULL, &values);
  const Expr *all_seen = expr_long(&nest->pool, 1);
  EACH_ITEM (Stmt, load, *loads) {
    Symbol *seen = insert_var(nest, search, "seen", type_of(TYPE_UNSIGNED, 1), expr_long(&nest->pool, 0));
    insert_after(expr_as_atom(map_get(&values, load->result))->symbol->definition,
                 make_set(nest, seen, expr_long(&nest->pool, 1)));
    all_seen = expr_and(all_seen, append_get(nest, loop_body(search), seen));
  }
  Stmt *done = region_append(loop_body(search), make_if(nest, all_seen));
  as_if(done)->chance = 30;
  append_set(nest, done->regions, stop, search->result->expr);
  region_append(done->regions, make_break(nest, found->result));
  return insert_before(loop, make_get(nest, stop))->result->expr;
}

/* Moves the loads out, and returns the index of the iteration that has shown them to be safe. */
static const Expr *search_for(Nest *nest, Stmt *loop, const List *loads) {
  const Expr *stop = insert_search(nest, loop, loads);
  as_if(wrap_in_if(nest, loop, expr_binary(OP_LT, stop, loop_high(loop))))->chance = 90;
  insert_before(loop, make_unary(nest, STMT_ASSUME, expr_binary(OP_LE, loop_low(loop), stop)));
  EACH_ITEM (Stmt, load, *loads) insert_before(loop, load);
  return stop;
}

static bool can_probe(const Nest *nest, const Stmt *loop) {
  return loop_is_simple(loop) && !(region_effects(loop_body(loop)) & OPAQUE_ERRNO) &&
         !loop_is_scheduled(loop) && budget_allows_copies(nest, loop, 1);
}

static bool probe_run(Nest *nest, Stmt *loop) {
  if (!loop_merits_versions(nest, loop) || as_loop(loop)->is.scalar || !loop_looks_vectorizable(loop) ||
      !can_probe(nest, loop))
    return false;
  List loads = fixed_loads(nest, loop, NULL);
  if (!loads.count || loads.count > MOST_PROBES) return false;
  /* Starting over keeps the vectors aligned as the run is. */
  const Expr *repeatable = loop_dependence(nest, loop).repeatable;
  const Expr *next = expr_plus(search_for(nest, loop, &loads), 1);
  stmt_set_operand(loop, 0, repeatable ? expr_select(repeatable, loop_low(loop), next) : next);
  return true;
}

const Pass probe_pass = {"probe",
                         "take a conditional load out of a run, once an iteration has done it",
                         .each_loop = probe_run,
                         .needs = PROPERTY_COUNTED,
                         .invalidates = PROPERTY_UNSPLIT,
                         .cost = COST_VERSIONS};

static const Stmt *division_by_load(const Stmt *loop, const List *loads) {
  EACH_NESTED (let, loop_body(loop)) {
    const Expr *divisor = let_uses_divider(let) ? source_division(let)->args[1] : NULL;
    if (divisor && !expr_is_invariant(divisor, loop) && is_fixed_with(divisor, loop, loads)) return let;
  }
  return NULL;
}

/* A cut or a mode serves a test of the index and of fixed places. */
static bool is_under_data_test(const Stmt *stmt, const Stmt *loop, const List *fixed) {
  EACH_NESTED (branch, loop_body(loop)) {
    if (branch->kind != STMT_IF ||
        (!arm_skips(&branch->regions[0], stmt) && !arm_skips(&branch->regions[1], stmt)))
      continue;
    EACH_USE (symbol, branch)
      if (symbol != loop->result && !is_fixed_with(symbol->expr, loop, fixed)) return true;
  }
  return false;
}

static const Stmt *twin_among(const List *known, const Stmt *load) {
  EACH_ITEM (Stmt, twin, *known)
    if (twin->operands[0] == load->operands[0] && type_equal(access_type(twin), access_type(load)) &&
        as_access(twin)->alias_type == as_access(load)->alias_type)
      return twin;
  return NULL;
}

/* Other arms often read the same places. */
static void reuse_loads(Nest *nest, Stmt *loop, const List *fixed, const List *known) {
  Map values = map_new(nest_arena(nest));
  EACH_ITEM (Stmt, load, *fixed) {
    if (!stmt_contains(loop, load)) continue;
    stmt_set_operand(load, 0, expr_substitute(load->operands[0], &values));
    const Stmt *twin = twin_among(known, load);
    if (!twin) continue;
    map_put(&values, load->result, twin->result->expr);
    replace_with_let(nest, load, twin->result->expr);
  }
}

/* Up to the first division, the source is as fast as any. The search waits only for that arm's loads. */
static bool probe_divisor(Nest *nest, Stmt *loop) {
  if (!can_probe(nest, loop) || !loop_has_varying_divisor(loop)) return false;
  Guards guards = {.nest = nest};
  List all = fixed_loads(nest, loop, &guards);
  const Stmt *division = division_by_load(loop, &all);
  if (!division || !is_under_data_test(division, loop, &all)) return guards_undo(&guards, 0);
  List loads = {0};
  EACH_ITEM (Stmt, load, all)
    if (region_contains(load->region, division) && is_fixed_with(load->operands[0], loop, &loads))
      list_add(nest_arena(nest), &loads, load);
  if (!is_fixed_with(source_division(division)->args[1], loop, &loads)) return guards_undo(&guards, 0);
  stmt_set_operand(loop, 0, expr_plus(search_for(nest, loop, &loads), 1));
  reuse_loads(nest, loop, &all, &loads);
  ensure_entered(nest, loop);
  as_version(make_version(nest, loop, loop))->sealed = true;
  return true;
}

const Pass probe_divisors_pass = {
    "probe-divisors", "take a divisor that is read under a condition out of its loop",
    .each_loop = probe_divisor, .needs = NEEDS_OF_SOURCE_LOOPS, .cost = COST_VERSIONS};
