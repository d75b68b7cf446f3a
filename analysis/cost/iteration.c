#include "analysis/cost/cost.h"

/* In a busy loop, a counter of 5 operations is level with the divider or a few percent faster. */
enum { DIVIDER_OPERATIONS = 7 };

static const Method SHIFT = {NULL, 1, 1, 1, .reads_dividend = true, .has_vector_form = true};

Method constant_division_method(const Nest *nest, const Stmt *let, long divisor) {
  if (divisor > 0 && !(divisor & (divisor - 1))) return SHIFT;
  Operator op = source_division(let)->op;
  Type type = let->result->type;
  int remainder = !operator_is_quotient(op);
  int sign = type.kind == TYPE_SIGNED;
  return (Method){NULL,
                  3 + (sign && !operator_floors(op)) + 2 * remainder,
                  1,
                  (double)((nest->settings.multiply + 1) * (1 + remainder) + 1 + sign),
                  .reads_dividend = true,
                  .has_vector_form = type.bits <= 32};
}

/* A divisor that varies gets no version. GCC tests it for the value of a profile, and divides by that
 * constant. */
Method division_method(const Iteration *iteration, const Stmt *let) {
  const Method *given = map_get(iteration->methods, let);
  if (given) return *given;
  const Nest *nest = iteration->nest;
  const Atom *division = source_division(let);
  double wait = divider_latency(nest, let->result->type.bits);
  if (let_uses_divider(let) && as_let(let)->usual &&
      !expr_is_invariant(division->args[1], enclosing_loop(let))) {
    Method tested = constant_division_method(nest, let, as_let(let)->usual);
    tested.operations++;
    tested.has_vector_form = false;
    return tested;
  }
  if (let_uses_divider(let))
    return (Method){NULL, DIVIDER_OPERATIONS, 1, wait, wait / 2, .reads_dividend = true};
  return division->op == OP_AND || expr_is_power_of_two(division->args[1])
             ? SHIFT
             : constant_division_method(nest, let, 0);
}

bool test_is_settled(const Iteration *iteration, const Stmt *branch) {
  return branch->kind == STMT_IF && course_stands(course_in(iteration, branch->operands[0]));
}

/* True if only settled tests lie between the statement and the one around it. */
static bool lies_in_settled(const Iteration *iteration, const Stmt *stmt, const Stmt *outer) {
  while (stmt != outer && (stmt = stmt_parent(stmt)) != iteration->loop)
    if (stmt->kind != STMT_BLOCK && !test_is_settled(iteration, stmt)) return false;
  return true;
}

static bool jumps_are_settled(const Iteration *iteration, Stmt *tree) {
  EACH_OF (Stmt, jump, (stmt_may_leave(tree) ? stmt_subtree(iteration->nest, tree) : (List){0}))
    if (stmt_effects(jump) & OPAQUE_LEAVES ||
        (jump_leaves(jump, tree) && !lies_in_settled(iteration, jump, tree)))
      return false;
  return true;
}

bool runs_once_settled(const Iteration *iteration, const Stmt *stmt) {
  for (const Stmt *at = stmt; at != iteration->loop; at = stmt_parent(at))
    for (Stmt *earlier = at->prev; earlier; earlier = earlier->prev)
      if (!jumps_are_settled(iteration, earlier)) return false;
  return lies_in_settled(iteration, stmt, iteration->loop);
}

bool exits_are_settled(const Iteration *iteration) {
  EACH_NESTED (jump, loop_body(iteration->loop))
    if (jump_leaves(jump, iteration->loop) && !lies_in_settled(iteration, jump, iteration->loop))
      return false;
  return true;
}

/* True if the other stores go to other arrays or fields, so that a test of overlap can spare the location. */
static bool can_be_spared(const Iteration *iteration, const Stmt *access) {
  long gap;
  EACH_ITEM (Stmt, store, iteration->stores)
    if (!accesses_agree(store, access) && access_base(store) == access_base(access) &&
        (!constant_gap(store, access, &gap) || accesses_overlap(store, access, gap)))
      return false;
  return !(region_effects(loop_body(iteration->loop)) & OPAQUE_WRITES);
}

static bool is_updated(const Iteration *iteration, const Stmt *load) {
  EACH_ITEM (Stmt, store, iteration->stores)
    if (accesses_agree(store, load)) return true;
  return false;
}

static bool access_is_grouped(const Iteration *iteration, const Stmt *access) {
  if (!course_is_grouped(course_in(iteration, access->operands[0])) || !can_be_spared(iteration, access))
    return false;
  if (access->kind == STMT_STORE || runs_once_settled(iteration, access)) return true;
  List accesses = accesses_in(iteration->nest, iteration->loop);
  return is_only_counted(access, &accesses, iteration->loop);
}

/* Under a test of data, a rewritten loop reuses what the first such iteration has loaded. */
static bool load_is_fixed(const Iteration *iteration, const Stmt *load) {
  Course address = course_in(iteration, load->operands[0]);
  return iteration->methods->count && course_stands(address) && !address.breaks &&
         can_be_spared(iteration, load);
}

static Course course_once_rewritten(Evolution *evolution, Stmt *stmt, Course plain) {
  const Iteration *iteration = (Iteration *)evolution;
  const Method *method = map_get(iteration->methods, stmt);
  if (method && method->follows_groups)
    return (Course){operator_is_quotient(source_division(stmt)->op) ? SLOPE_NONE : SLOPE_LINEAR,
                    .breaks = BREAKS_AT_CARRY};
  if (stmt->kind == STMT_LOAD && access_is_grouped(iteration, stmt) && !is_updated(iteration, stmt))
    return (Course){.breaks = BREAKS_AT_CARRY};
  if (stmt->kind == STMT_LOAD && load_is_fixed(iteration, stmt) && !is_updated(iteration, stmt))
    return (Course){0};
  bool is_carried = stmt->target && !stmt_contains(iteration->loop, stmt->target->definition);
  if (stmt->kind == STMT_GET && is_carried && iteration->has_only_counters)
    return (Course){.slope = SLOPE_LINEAR};
  return stmt->kind == STMT_FOR ? unknown_course(stmt) : plain;
}

bool runs_by_group(const Iteration *iteration, Stmt *stmt) {
  if (stmt_is_access(stmt)) return access_is_grouped(iteration, stmt);
  return (stmt->kind == STMT_LET || stmt->kind == STMT_OPAQUE) &&
         course_is_grouped(stmt_course(&iteration->evolution, stmt));
}

/* A variable, or one that is a constant further. */
static bool steps_variable(const Expr *e) {
  const Atom *outer = expr_as_atom(e);
  if (outer && !outer->symbol) e = expr_bare(outer->args[0]);
  const Atom *counter = expr_as_op(expr_sub(e, expr_constant_term(e)), OP_SYMBOL);
  return counter && counter->symbol->definition->kind == STMT_GET;
}

/* True if the variables are counters under settled tests, which makes them plain ones. */
static bool has_only_counters(const Iteration *iteration) {
  if (!iteration->methods->count) return false;
  EACH_NESTED (set, loop_body(iteration->loop))
    if (set->kind == STMT_SET &&
        (!steps_variable(set->operands[0]) || !lies_in_settled(iteration, set, iteration->loop)))
      return false;
  return loop_carries_values(iteration->loop);
}

static void evolve_anew(Iteration *iteration) {
  iteration->evolution =
      start_evolution(iteration->nest, iteration->loop, iteration->loop, course_once_rewritten);
  iteration->evolution.cuts_turns = iteration->methods->count;
  evolve(&iteration->evolution);
}

Iteration iteration_of(Nest *nest, Stmt *loop, const Map *methods) {
  static const Map none;
  Iteration iteration = {.nest = nest, .loop = loop, .methods = methods ? methods : &none};
  EACH_OF (Stmt, access, accesses_in(nest, loop))
    if (access->kind == STMT_STORE) list_add(nest_arena(nest), &iteration.stores, access);
  evolve_anew(&iteration);
  if ((iteration.has_only_counters = has_only_counters(&iteration))) evolve_anew(&iteration);
  return iteration;
}
