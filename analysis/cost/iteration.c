#include "analysis/cost/cost.h"

/* In a busy loop, a counter of 5 operations is level with the divider or a few percent faster. */
enum { DIVIDER_OPERATIONS = 7 };

Method division_method(const Iteration *iteration, const Stmt *let) {
  const Method *given = map_get(iteration->methods, let);
  if (given) return *given;
  const Nest *nest = iteration->nest;
  const Atom *division = source_division(let);
  Type type = let->result->type;
  double wait = divider_latency(nest, type.bits);
  if (let_uses_divider(let))
    return (Method){NULL, DIVIDER_OPERATIONS, 1, wait, wait / 2, .reads_dividend = true};
  if (division->op == OP_AND || expr_is_power_of_two(division->args[1]))
    return (Method){NULL, 1, 1, 1, .reads_dividend = true, .has_vector_form = true};
  int remainder = !operator_is_quotient(division->op);
  int sign = type.kind == TYPE_SIGNED;
  return (Method){NULL,
                  3 + (sign && !operator_floors(division->op)) + 2 * remainder,
                  1,
                  (double)((nest->settings.multiply + 1) * (1 + remainder) + 1 + sign),
                  .reads_dividend = true,
                  .has_vector_form = type.bits <= 32};
}

/* GCC unswitches the loop on invariant tests. */
static bool runs_if_unswitched(const Stmt *stmt, const Stmt *loop) {
  while (stmt_parent(stmt)->kind == STMT_IF && operands_are_invariant(stmt_parent(stmt), loop))
    stmt = stmt_parent(stmt);
  return runs_every_iteration(stmt, loop);
}

/* A location can leave the iterations if each one reaches it, and the other stores go to other arrays. */
static bool leaves_with_group(const Iteration *iteration, const Stmt *access) {
  if (region_effects(loop_body(iteration->loop)) & OPAQUE_WRITES) return false;

  EACH_ITEM (Stmt, store, iteration->stores)
    if (!accesses_agree(store, access) && access_base(store) == access_base(access)) return false;
  return access->kind == STMT_STORE || runs_if_unswitched(access, iteration->loop);
}

static bool is_updated(const Iteration *iteration, const Stmt *load) {
  EACH_ITEM (Stmt, store, iteration->stores)
    if (accesses_agree(store, load)) return true;
  return false;
}

static bool access_is_grouped(const Iteration *iteration, const Stmt *access) {
  return course_is_grouped(course_in(iteration, access->operands[0])) && leaves_with_group(iteration, access);
}

static Course course_once_rewritten(Evolution *evolution, Stmt *stmt, Course plain) {
  const Iteration *iteration = (Iteration *)evolution;
  const Method *method = map_get(iteration->methods, stmt);
  if (method && method->follows_groups)
    return (Course){operator_is_quotient(source_division(stmt)->op) ? SLOPE_NONE : SLOPE_LINEAR,
                    .breaks = BREAKS_AT_CARRY};
  if (stmt->kind == STMT_LOAD && access_is_grouped(iteration, stmt) && !is_updated(iteration, stmt))
    return (Course){.breaks = BREAKS_AT_CARRY};
  if (stmt->kind == STMT_GET && iteration->has_only_counters) return (Course){.slope = SLOPE_LINEAR};
  return stmt->kind == STMT_FOR || stmt->kind == STMT_GET ? unknown_course(stmt) : plain;
}

bool runs_by_group(const Iteration *iteration, Stmt *stmt) {
  if (stmt_is_access(stmt)) return access_is_grouped(iteration, stmt);
  return (stmt->kind == STMT_LET || stmt->kind == STMT_OPAQUE) &&
         course_is_grouped(stmt_course(&iteration->evolution, stmt));
}

/* True if the variables are counters under tests of the index, which a cut makes plain. */
static bool has_only_counters(const Iteration *iteration) {
  if (!iteration->methods->count) return false;
  EACH_NESTED (stmt, loop_body(iteration->loop)) {
    if (stmt->kind != STMT_SET && stmt->kind != STMT_IF) continue;
    const Atom *outer = expr_as_atom(stmt->operands[0]);
    const Expr *e = outer && !outer->symbol ? expr_bare(outer->args[0]) : stmt->operands[0];
    if (stmt->kind == STMT_IF && (!outer || !operator_compares(outer->op) ||
                                  !course_is_steady(course_in(iteration, expr_sub(e, outer->args[1])))))
      return false;
    const Atom *counter = expr_as_op(expr_sub(e, expr_constant_term(e)), OP_SYMBOL);
    if (stmt->kind == STMT_SET && (!counter || counter->symbol->definition->kind != STMT_GET)) return false;
  }
  return loop_carries_values(iteration->loop);
}

Iteration iteration_of(Nest *nest, Stmt *loop, const Map *methods) {
  static const Map none;
  Iteration iteration = {start_evolution(nest, loop, loop, course_once_rewritten), nest, loop,
                         .methods = methods ? methods : &none};
  EACH_OF (Stmt, access, accesses_in(nest, loop))
    if (access->kind == STMT_STORE) list_add(nest_arena(nest), &iteration.stores, access);
  evolve(&iteration.evolution);
  if (!(iteration.has_only_counters = has_only_counters(&iteration))) return iteration;
  iteration.evolution = start_evolution(nest, loop, loop, course_once_rewritten);
  evolve(&iteration.evolution);
  return iteration;
}
