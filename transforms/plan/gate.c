/* Keeps short loops on the source's code. The gate is the nest's first guard, so they get there after one
   compare.

     version { for %p = 0 to %m { for %c = 0 to %n plan(from=3 payback=20) { ... } } }
       =>    version { guard 20 <= %m * (%n - 2) optional; for %p ... }

   A loop that the gate cannot speak for gets a copy for its short trip counts. */
#include "transforms/plan/planner.h"

enum { MOST_GATED_LOOPS = 4, LARGEST_COPIED_SOURCE = 16 };

/* They repay a division for the trip count. */
enum { COUNTING_ITERATIONS = 1 };

static Stmt *original_version(const Stmt *loop) {
  Stmt *outer = stmt_parent(loop);
  while (outer && !stmt_has_original(outer)) outer = stmt_parent(outer);
  return outer;
}

static Stmt *prologue_end(const Stmt *version) {
  Stmt *place = version->regions->first;
  while (stmt_is_preamble(place, version->regions)) place = place->next;
  return place;
}

/* The test is of profit alone, so a value that wraps does no harm. */
static const Expr *as_word(const Expr *e) { return expr_unary(OP_WRAP, nest_index_type(), e); }

static const Expr *most_trips(const Stmt *loop, const Stmt *place) {
  return loop_is_counted(loop) ? expr_bound(facts_at(loop), loop_trips(loop), UPPER, place) : NULL;
}

/* With a step that is known only at run time, each entry divides to find its trip count. The original need
 * not. */
static bool divides_to_count(const Stmt *loop) {
  const Stmt *outer = enclosing_loop(loop);
  EACH_OF (const Atom, atom, (outer ? expr_atoms(loop_trips(loop)) : (List){0}))
    if (operator_divides(atom->op) && !expr_as_number(atom->args[1]) &&
        !expr_is_power_of_two(atom->args[1]) && !expr_is_invariant(atom->alone, outer))
      return true;
  return false;
}

/* The condition under which this loop alone repays the nest's set-up, or null. */
static const Expr *repays(const Stmt *loop, const Stmt *place) {
  const Expr *trips = most_trips(loop, place);
  if (!trips) return NULL;
  long from = planned(loop, "from") + COUNTING_ITERATIONS * divides_to_count(loop);
  long payback = planned(loop, "payback");
  const Expr *work = expr_plus(trips, 1 - from);
  for (const Stmt *outer = loop; (outer = enclosing_loop(outer));) {
    const Expr *entries = most_trips(outer, place);
    if (!entries || work->weight * entries->weight > MAX_WEIGHT / 16 ||
        expr_degree(work) + expr_degree(entries) > MAX_DEGREE / 2)
      return at_least(as_word(trips), from);
    work = expr_mul(work, entries);
  }
  return enclosing_loop(loop) ? at_least(as_word(work), payback)
                              : at_least(as_word(trips), from - 1 + payback);
}

/* Puts the guard as early as its operands allow. */
static bool add_gate(Nest *nest, Stmt *place, const Expr *condition, Reason why) {
  condition = expr_fold(facts_at(stmt_parent(place)), expr_speculate(condition));
  if (expr_as_number(condition)) return expr_is(condition, 1);
  if (!expr_is_total(facts_at(place), condition)) return false;
  while (place->prev && !stmt_is_gate(place->prev) && expr_is_visible(condition, place->prev) &&
         expr_is_total(facts_at(place->prev), condition))
    place = place->prev;
  Stmt *guard = insert_before(place, make_unary(nest, STMT_GUARD, condition));
  *as_guard(guard) = (GuardData){why, .optional = true};
  return true;
}

bool add_to_gate(Nest *nest, const Stmt *loop, const Expr *condition, Reason why) {
  const Stmt *version = original_version(loop);
  return version && expr_is_visible(condition, prologue_end(version)) &&
         add_gate(nest, prologue_end(version), condition, why);
}

static bool has_plan(const Stmt *loop) {
  return (as_loop(loop)->plan && !as_loop(loop)->is.second) || clauses_schedule(&as_loop(loop)->clauses);
}

static bool gate_nest(Nest *nest) {
  List gated = {0};
  EACH_OF (Stmt, loop, active_loops(nest))
    if (has_plan(loop)) list_add(nest_arena(nest), &gated, loop);
  Stmt *version = gated.count ? original_version(gated.items[0]) : NULL;
  if (!version) return false;
  Stmt *place = prologue_end(version);
  const Expr *any = expr_long(&nest->pool, 0);
  List terms = {0};
  EACH_ITEM (Stmt, loop, gated) {
    const Expr *term = planned(loop, "payback") && stmt_contains(version, loop) ? repays(loop, place) : NULL;
    if (!term) return false;
    if (list_has(&terms, term)) continue;
    list_add(nest_arena(nest), &terms, term);
    any = expr_binary(OP_OR, any, term);
  }
  if (terms.count > MOST_GATED_LOOPS || !add_gate(nest, place, any, REASON_ENOUGH_TRIPS)) return false;
  Stmt *loop = gated.items[0];
  if (gated.count > 1) return true;
  gate_distances(nest, loop);
  if (expr_is_visible(loop_trips(loop), place)) set_planned(loop, "from", 0), set_planned(loop, "payback", 0);
  build_stage(nest, AT_GATE);
  return true;
}

/* GCC can put off saving registers only if no way leads from the fast path to the original. A large one saves
   them itself. */
static void give_guards_a_copy(Nest *nest) {
  Stmt *gate = NULL;
  EACH_NESTED (stmt, &nest->body)
    if (stmt_is_gate(stmt) && as_version(stmt_parent(stmt))->original) gate = stmt;
  if (!gate || nest->source_size > LARGEST_COPIED_SOURCE || !extra_fits(nest, stmt_parent(gate), 1)) return;
  Stmt *rest = stmt_new(nest, STMT_VERSION, 0, 2);
  as_version(rest)->sealed = true;
  region_splice(rest->regions, NULL, gate->next);
  Map values = map_new(nest_arena(nest));
  region_clone(nest, &stmt_parent(gate)->regions[1], &insert_after(gate, rest)->regions[1], NULL, &values);
}

/* An inner loop that stays as it is has no use for guards of its own, which it would run at every entry. */
static Stmt *drop_own_guards(Stmt *loop) {
  Stmt *version = stmt_parent(loop);
  if (version->kind != STMT_VERSION || !enclosing_loop(version) || !version_has_guards(version) ||
      !loop_is_innermost(loop))
    return loop;
  Stmt *copy = version->regions[1].first;
  while (copy && copy->site != loop->site) copy = copy->next;
  if (!copy || copy->kind != STMT_FOR) return loop;
  as_loop(copy)->is.planned = true;
  stmt_dissolve(version, &version->regions[1]);
  return copy;
}

static bool keep_short_runs(Nest *nest, Stmt *loop, long from) {
  set_planned(loop, "payback", 0);
  if (from <= 1 || planned(loop, "warm_up") || !loop_is_counted(loop) || !loop_is_innermost(loop))
    return false;
  const Expr *is_long = at_least(loop_trips(loop), from);
  if (decide(facts_at(loop), is_long) != ANSWER_UNKNOWN) return false;
  Stmt *version = stmt_parent(loop);
  const Stmt *outer = enclosing_loop(loop);
  if (outer && !expr_is_invariant(is_long, outer) && version->kind == STMT_VERSION &&
      expr_is_visible(is_long, version))
    return add_gate(nest, version->regions->first, is_long, REASON_ENOUGH_TRIPS);
  Stmt *copy = budget_allows(nest, stmt_size(loop))
                   ? branch_off(nest, loop, expr_not(is_long), PURPOSE_WORK).copy
                   : NULL;
  if (!copy || copy == loop) return false;
  demote(copy = drop_own_guards(copy), ROLE_SHORT);
  as_loop(copy)->plan = NULL;
  as_loop(copy)->runs_for = REASON_ENOUGH_TRIPS;
  return true;
}

static bool run(Nest *nest) {
  bool changed = gate_nest(nest);
  if (changed) give_guards_a_copy(nest);
  return build_step(nest, &(Builder){"from", .build = keep_short_runs}) || changed;
}

const Pass gate_pass = {"gate", "send the trip counts that no rewrite pays for to the source's code",
                        .run = run, .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED,
                        .invalidates = PROPERTY_UNSPLIT};
