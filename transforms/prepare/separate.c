/* Tests once, outside the nest, that the arrays of an innermost loop do not overlap. Later passes can
   then hoist loads, keep sums in registers, and spare GCC its own test in every run.

   Two arrays that are read and then written in step may also be the very same. */
#include "transforms/plan/strategy.h"
#include "transforms/prepare/prepare.h"

enum { MAX_CLASS_PAIRS = 24 };
enum { MOST_TESTS_OF_GCC = 10 };    /* Its 'vect-max-version-for-alias-checks'. */
enum { MOST_PLANE_TESTS = 2 * 27 }; /* Two for each direction of a lattice. */
/* On Zen 5, sums of 5 to 11 products ran up to 1.5 times as fast without a test, and sums of 16 no faster. */
enum { LEAST_SCALAR_GROUP = 12 };

/* The condition under which `loads` and `stores` are one array, updated in place. Or null. */
static const Expr *in_place_condition(Stmt *loop, const List *accesses, const List *stores,
                                      const List *loads) {
  Stmt *store = stores->items[0];
  Stmt *load = loads->items[0];
  bool stored = false;
  if (!access_step(store, loop)) return NULL;
  EACH_ITEM (Stmt, access, *accesses) {
    const Stmt *model = list_has(stores, access) ? store : list_has(loads, access) ? load : NULL;
    if (!model) continue;
    if (access->operands[0] != model->operands[0] || access_bytes(access) != access_bytes(store) ||
        (model == load && (stored || access->kind != STMT_LOAD)))
      return NULL;
    stored |= access->kind == STMT_STORE;
  }
  const Expr *load_base = access_base(load)->expr;
  const Expr *store_base = access_base(store)->expr;
  bool in_step = expr_sub(load->operands[0], load_base) == expr_sub(store->operands[0], store_base);
  return in_step && expr_is_invariant(expr_add(load_base, store_base), loop)
             ? expr_binary(OP_EQ, load_base, store_base)
             : NULL;
}

static bool has_store(const List *accesses) {
  EACH_ITEM (Stmt, access, *accesses)
    if (access->kind == STMT_STORE) return true;
  return false;
}

static bool separate_pair(Guards *guards, Stmt *loop, const List *accesses, const List *stores,
                          const List *others) {
  const Stmt *store = stores->items[0];
  const Stmt *other = others->items[0];
  const Stmt *known = find_apart(facts_at(loop), store, other);
  if ((known && !as_apart(known)->typed) || !access_base(store) || !access_base(other) ||
      access_base(store) == access_base(other))
    return false;
  /* Types suffice for what is loaded once per group. They do not let a store pass a later load. */
  long stride;
  if (known && !has_store(others) && !access_stride(other, loop, &stride) &&
      stmt_precedes(others->items[others->count - 1], store))
    return false;
  const Expr *same = in_place_condition(loop, accesses, stores, others);
  if (!need_apart(guards, loop, stores, others, same)) return false;
  Stmt *apart = insert_before(
      loop, make_unary(guards->nest, STMT_APART, same ? expr_not(same) : expr_long(&guards->nest->pool, 1)));
  as_apart(apart)->classes[0] = as_access(store)->alias_class;
  as_apart(apart)->classes[1] = as_access(other)->alias_class;
  list_add(nest_arena(guards->nest), &guards->added, apart);
  return true;
}

/* A loop with exits gains only what can then leave it. */
static bool can_separate(const Stmt *loop) {
  if (!stmt_parent(loop) || stmt_parent(loop)->kind != STMT_VERSION || as_loop(loop)->is.second) return false;
  if (loop_is_plain(loop)) return true;
  EACH_NESTED (load, loop_body(loop))
    if (load->kind == STMT_LOAD && stays_for_groups(load->operands[0], loop))
      return loop_is_simple(loop) && !loop_is_scheduled(loop);
  return false;
}

static bool gains_from_separation(Nest *nest, Stmt *loop) {
  if (!can_separate(loop) || planned(loop, "plain")) return false;
  if (as_loop(loop)->clauses.tail == TAIL_OVERLAP) return true;
  if (nest->planned) return !loop_is(loop, TRAIT_BRIEF) && planned(loop, "separate");
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (division->slope && expr_as_number(division->slope) && division_matters(nest, division, loop))
      return true;
  return false;
}

static bool has_fixed_access(const List *accesses, const Stmt *loop) {
  EACH_ITEM (Stmt, access, *accesses)
    if (expr_is_invariant(access->operands[0], loop)) return true;
  return false;
}

/* GCC's own test for arrays that move is finer than ours: it lets one trail the other. */
static bool is_held_back(const Stmt *loop, const List *stores, const List *others) {
  return has_fixed_access(stores, loop) ||
         (has_fixed_access(others, loop) && !find_apart(facts_at(loop), stores->items[0], others->items[0]));
}

static bool separate_classes(Guards *guards, Stmt *loop, bool only_fixed) {
  Nest *nest = guards->nest;
  /* `apart` holds to the end of the region. */
  List accesses = {0};
  for (Stmt *stmt = loop; stmt; stmt = stmt->next)
    EACH_OF (Stmt, access, accesses_in(nest, stmt)) list_add(nest_arena(nest), &accesses, access);
  List classes = accesses_by_class(nest, &accesses);
  int pairs = 0;
  EACH_ITEM (List, stores, classes)
    EACH_ITEM (List, others, classes)
      if (pairs < MAX_CLASS_PAIRS && stores != others && has_store(stores) &&
          (!only_fixed || is_held_back(loop, stores, others)))
        pairs += separate_pair(guards, loop, &accesses, stores, others);
  return pairs > 0;
}

void separate_arrays(Guards *guards, Stmt *loop) {
  if (!can_separate(loop)) return;
  need_quotients_floored(guards, loop);
  separate_classes(guards, loop, false);
}

static bool separate_loop(Nest *nest, Stmt *loop) {
  bool gains = gains_from_separation(nest, loop);
  set_planned(loop, "separate", 0);
  return gains && separate_classes(&(Guards){.nest = nest}, loop, false);
}

static bool bound_quotients(Nest *nest, Stmt *loop) {
  return gains_from_separation(nest, loop) && need_quotients_floored(&(Guards){.nest = nest}, loop);
}

static bool has_second_try(const Stmt *stmt) {
  while (stmt && !(stmt->kind == STMT_VERSION && as_version(stmt)->graceful)) stmt = stmt_parent(stmt);
  return stmt && stmt->regions[1].first && stmt->regions[1].first->kind == STMT_BREAK;
}

/* A failed test of overlap or sign then leads to a plain split, and not to the divider. */
static bool add_plain_split(Nest *nest, Stmt *loop) {
  if (!nest->planned || planned(loop, "plain") || loop_is_scheduled(loop) || !extra_fits(nest, loop, 2))
    return false;
  Guards guards = {.nest = nest};
  bool separates = gains_from_separation(nest, loop);
  if (separates) separate_arrays(&guards, loop);
  bool is_split = planned(loop, "split") && loop_is(loop, TRAIT_WHOLE) && loop_is_innermost(loop);
  EACH_OF (Division, division, (is_split ? planned_divisions(nest, loop, "split") : (List){0}))
    if (division_truncates(division)) need_floor(&guards, division);
  const Stmt *innermost = NULL;
  EACH_ITEM (Stmt, guard, guards.added)
    if (guard->kind == STMT_GUARD && as_guard(guard)->claim != REASON_DIVISOR_POSITIVE &&
        (!innermost || stmt_contains(innermost, guard)))
      innermost = stmt_parent(guard);
  guards_undo(&guards, 0);
  if (!innermost || has_second_try(loop)) return false;
  Stmt *second = give_second_try(nest, loop, innermost).loop;
  name_version(nest, second, separates ? "overlapping arrays" : "negative dividends");
  set_planned(second, "plain", 1);
  return true;
}

static bool run(Nest *nest) {
  bool copied = rewrite_loops(nest, OUTER_FIRST, add_plain_split);
  bool bounded = rewrite_loops(nest, OUTER_FIRST, bound_quotients);
  if (bounded) simplify_nest(nest);
  return rewrite_loops(nest, OUTER_FIRST, separate_loop) || bounded || copied;
}

const Pass separate_pass = {"separate", "guard that the arrays of a dividing loop do not overlap", .run = run,
                            .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED, .cost = COST_VERSIONS};

static bool has_exposed_access(const List *accesses, const Stmt *loop) {
  Facts facts = facts_at(loop);
  EACH_ITEM (Stmt, fixed, *accesses)
    EACH_ITEM (Stmt, other, (expr_is_invariant(fixed->operands[0], loop) ? *accesses : (List){0}))
      if ((fixed->kind == STMT_STORE || other->kind == STMT_STORE) &&
          access_base(fixed) != access_base(other) &&
          !location_is_spared(facts, fixed, other, fixed->kind == STMT_LOAD))
        return true;
  return false;
}

/* A group that stays scalar gains only its loads, which is less than a short one's tests take. */
static void spare_short_groups(Nest *nest, Stmt *loop, Stmt *version) {
  if (!region_contains(version->regions, loop) || !loop_is_group(loop) || nest->settings.eager) return;
  if (rewritten_cycles(nest, loop).simd > 0) return;
  const Expr *is_long = expr_speculate(at_least(loop_trips(loop), LEAST_SCALAR_GROUP));
  if (expr_is_visible(is_long, version) && decide(facts_at(version), is_long) == ANSWER_UNKNOWN)
    *as_guard(insert_before(version->regions->first, make_unary(nest, STMT_GUARD, is_long))) =
        (GuardData){.optional = true};
}

static void separate_in_version(Nest *nest, Stmt *loop, Stmt *test, bool outcome) {
  LoopFlags flags = as_loop(loop)->is;
  Stmt *version = make_graceful_version(nest, loop);
  /* A store has no bounds yet if its address comes from the very load. */
  if ((!test && separate_classes(&(Guards){.nest = nest}, loop, true)) ||
      pin_in_run(nest, loop, test, outcome))
    return spare_short_groups(nest, loop, version);
  as_loop(version->regions[1].first)->is = flags;
  stmt_dissolve(version, &version->regions[1]);
}

static bool uses_load_from(const Expr *e, const Stmt *scope) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (symbol->definition->kind == STMT_LOAD && stmt_contains(scope, symbol->definition) &&
        operands_are_invariant(symbol->definition, scope))
      return true;
  return false;
}

/* The test that a body starts with, after loads of fixed places, if a pointer is read and stored through only
   past it. Or null. */
static Stmt *test_before_pointer(Nest *nest, Stmt *loop) {
  Stmt *test = loop_body(loop)->first;
  while (test &&
         (stmt_is_annotation(test) || (test->kind == STMT_LOAD && operands_are_invariant(test, loop))))
    test = test->next;
  if (!test || test->kind != STMT_IF || operands_are_invariant(test, loop) ||
      expr_mentions(test->operands[0], loop->result))
    return NULL;
  EACH_OF (Stmt, store, accesses_in(nest, test))
    if (store->kind == STMT_STORE && uses_load_from(store->operands[0], test)) return test;
  return NULL;
}

/* Makes the test for the first iteration, and gives each outcome a loop in which it holds throughout. */
static void separate_by_outcome(Nest *nest, Stmt *loop, Stmt *test) {
  Map values = map_new(nest_arena(nest));
  for (const Stmt *load = loop_body(loop)->first; load != test; load = load->next)
    if (load->kind == STMT_LOAD) insert_before(loop, stmt_clone(nest, load, &values));
  Stmt *branch = wrap_in_if(nest, loop, expr_substitute(test->operands[0], &values));
  as_if(branch)->chance = as_if(test)->chance;
  Stmt *copy = region_append(&branch->regions[1], stmt_copy(nest, loop));
  separate_in_version(nest, copy, copy_of_part(nest, loop, copy, test), false);
  separate_in_version(nest, loop, test, true);
}

/* As the components of a field are, which lie a number of cells apart. */
static bool separate_planes(Nest *nest, Stmt *loop, const List *accesses) {
  List tests = {0};
  int pairs = 0;
  EACH_ITEM (Stmt, store, *accesses)
    EACH_ITEM (Stmt, other, (store->kind == STMT_STORE ? *accesses : (List){0})) {
      for (int side = 0; side < 2; side++) {
        const Expr *room = side ? room_between(loop, store, other) : room_between(loop, other, store);
        if (room) list_add_once(nest_arena(nest), &tests, room), pairs += other->kind == STMT_STORE ? 1 : 2;
      }
    }
  if (pairs <= 4 * MOST_TESTS_OF_GCC || tests.count > MOST_PLANE_TESTS || !loop_is_plain(loop) ||
      loop_dependence(nest, loop).independent)
    return false;
  Guards guards = {.nest = nest};
  EACH_ITEM (const Expr, room, tests) need_nonnegative(&guards, loop, room, REASON_APART);
  return loop_dependence(nest, loop).independent || guards_undo(&guards, 0);
}

static bool separate_run(Nest *nest, Stmt *loop) {
  List accesses = accesses_in(nest, loop);
  if (!loop_merits_versions(nest, loop) || !loop_may_get_vectors(loop)) return false;
  if (!has_exposed_access(&accesses, loop)) return separate_planes(nest, loop, &accesses);
  if (!budget_allows_copies(nest, loop, 1)) return false;
  ensure_entered(nest, loop);
  Stmt *test = budget_allows_copies(nest, loop, 3) ? test_before_pointer(nest, loop) : NULL;
  if (test)
    separate_by_outcome(nest, loop, test);
  else
    separate_in_version(nest, loop, NULL, false);
  return true;
}

const Pass separate_runs_pass = {
    "separate-runs", "test in each run for the overlap that keeps a load or a sum in it",
    .each_loop = separate_run, .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED, .cost = COST_VERSIONS};
