#include "analysis/cost/cost.h"

#include <stdlib.h>

/* In operations: to go round a loop, to replace a division, and to enter a vector loop with its tails. */
enum { LOOP_OPERATIONS = 2, DIVISION_OPERATIONS = 5, ENTRY_OPERATIONS = 12 };
/* The taps along one axis: the fewest that a centred window has, so that no gain is overrated. */
enum { USUAL_TAPS = 3, LARGEST_BODY = 200 };

static Course course_in_strip(Evolution *evolution, Stmt *stmt, Course plain) {
  const Atom *division = source_division(stmt);
  if (stmt->kind == STMT_FOR) return course_is_wild(plain) && plain.is_unknown ? plain : (Course){0};
  if (stmt->kind == STMT_LOAD && course_stands(course_of(evolution, stmt->operands[0])))
    return (Course){.breaks = BREAKS_AT_CARRY};
  if (!division || division->op == OP_AND || !course_steps(course_of(evolution, division->args[0])) ||
      !expr_is_invariant(division->args[1], evolution->loop))
    return plain;
  return (Course){operator_is_quotient(division->op) ? SLOPE_NONE : SLOPE_LINEAR, .breaks = BREAKS_AT_CARRY};
}

/* Between two breakpoints, and less what stands still. */
static const Expr *moving_part(void *context, const Atom *atom, const Expr *const *args) {
  const Evolution *evolution = context;
  if (!course_of(evolution, atom->alone).slope || atom->symbol == evolution->loop->result) return atom->alone;
  const Stmt *let = atom->symbol ? atom->symbol->definition : NULL;
  if (let)
    return let->kind != STMT_LET
               ? atom->alone
               : expr_rewrite(source_division(let) ? source_division(let)->args[0] : let->operands[0],
                              moving_part, context);
  for (int i = atom->op == OP_SELECT; i < operator_arity(atom->op); i++)
    if (expr_mentions(args[i], evolution->loop->result)) return args[i];
  return atom->alone;
}

/* As that of a matrix, whose rows the inner loop walks along. */
static bool is_row_length(const Expr *step, const Stmt *access, const Stmt *loop) {
  for (const Stmt *inner = enclosing_loop(access); inner != loop; inner = enclosing_loop(inner))
    if (loop_length_varies(inner) && expr_exact_quotient(step, loop_trips(inner))) return true;
  return step->count > 1 || expr_degree(step) > 1;
}

/* How many times a dense access it takes, or zero if it does not suit vectors. */
static long price_access(Evolution *evolution, const Stmt *access, List *steps) {
  Course course = course_of(evolution, access->operands[0]);
  if (course_is_wild(course)) return 0;
  const Expr *slope =
      linear_in(expr_rewrite(access->operands[0], moving_part, evolution), evolution->loop->result).slope;
  const Expr *step = slope ? expr_exact_quotient(slope, expr_long(slope->pool, access_bytes(access))) : NULL;
  long elements;
  if (!step || !step->count || !expr_is_invariant(step, evolution->loop)) return 0;
  if (expr_as_long(step, &elements)) return labs(elements) <= WIDEST_STEP ? labs(elements) : 0;
  list_add_once(nest_arena(evolution->nest), steps, step);
  return is_row_length(step, access, evolution->loop) ? 0 : WIDEST_STEP / 2;
}

/* Its loop has vectors of its own, and may be long. */
static bool fills_row(const Stmt *store) {
  const Stmt *inner = enclosing_loop(store);
  return store->kind == STMT_STORE && loop_length_varies(inner) &&
         labs(access_step(store, inner)) == access_bytes(store);
}

static double likely_repeats(const Stmt *stmt, const Stmt *loop) {
  double repeats = 1;
  for (const Stmt *inner = enclosing_loop(stmt); inner != loop; inner = enclosing_loop(inner)) {
    long trips = USUAL_TAPS;
    if (loop_is_counted(inner)) expr_as_long(loop_trips(inner), &trips);
    repeats *= (double)trips;
  }
  return repeats;
}

static double operations_of(const Stmt *stmt) {
  if (stmt->kind == STMT_FOR) return LOOP_OPERATIONS;
  if (let_uses_divider(stmt)) return DIVISION_OPERATIONS;
  if (stmt_weight(stmt)) return (double)stmt_weight(stmt);
  return stmt_is_access(stmt) || stmt->kind == STMT_OPAQUE || stmt->kind == STMT_LET || stmt->kind == STMT_IF;
}

static bool may_interchange(const Nest *nest, const Stmt *loop) {
  if (!nest->settings.vector_bits || loop_is_innermost(loop) || !loop_is_counted(loop) ||
      !loop_is(loop, TRAIT_STEPWISE) || as_loop(loop)->is.second || as_loop(loop)->is.scalar ||
      loop_is_scheduled(loop) || stmt_size(loop) > LARGEST_BODY || region_has_exit(loop_body(loop)) ||
      region_effects(loop_body(loop)) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES | OPAQUE_EXCESS))
    return false;
  EACH_NESTED (inner, loop_body(loop))
    if (inner->kind == STMT_FOR &&
        (as_loop(inner)->is.off || (!stmt_is_frozen(inner) && !loop_is(inner, TRAIT_WHOLE))))
      return false;
  return true;
}

/* True if its dividend follows the loop's index, if only by way of other digits. */
static bool divides_index(const Evolution *evolution, const Stmt *let) {
  return let_uses_divider(let) && course_of(evolution, source_division(let)->args[0]).slope;
}

const Interchange *foresee_interchange(Nest *nest, Stmt *loop) {
  if (!may_interchange(nest, loop)) return NULL;
  Evolution evolution = start_evolution(nest, loop, loop, course_in_strip);
  evolution.cuts_turns = true;
  evolve(&evolution);
  Interchange found = {0};
  double lanes = (double)loop_lanes(nest, loop);
  double before = 0;
  double after = 0;
  bool has_gain = as_loop(loop)->is.rewritten;
  bool has_vectors = false;
  bool shares_division = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    if (stmt_is_annotation(stmt) || stmt_is_frozen(stmt)) continue;
    Course course = stmt_course(&evolution, stmt);
    bool is_inner = enclosing_loop(stmt) != loop;
    bool moves = stmt_is_access(stmt) && !course_stands(course_of(&evolution, stmt->operands[0]));
    double price = moves ? (double)price_access(&evolution, stmt, &found.steps) : 1;
    if (stmt->kind == STMT_FOR ? course.is_unknown : is_inner && (price <= 0 || fills_row(stmt))) return NULL;
    double work = operations_of(stmt) * likely_repeats(stmt, loop);
    bool is_scalar = price <= 0 || stmt_effects(stmt) & (OPAQUE_SCALAR | OPAQUE_ERRNO);
    if (is_inner && is_scalar && !course_stands(course)) lanes = 1;
    before += work;
    if (stmt->kind == STMT_FOR)
      found.set_up += ENTRY_OPERATIONS * likely_repeats(loop_body(stmt)->first, loop);
    *(course_is_steady(course) ? &found.set_up : &after) += is_scalar ? work * lanes : work * price;
    has_gain |= divides_index(&evolution, stmt);
    /* A loop over dimensions has a divisor for each, and is for the walk. */
    bool has_stride =
        is_inner && let_uses_divider(stmt) && expr_is_invariant(source_division(stmt)->args[1], loop);
    shares_division |= has_stride && course_stands(course);
    has_vectors |= (is_inner && moves) || (has_stride && divides_index(&evolution, stmt));
  }
  /* Rows that lie a run-time distance apart share it better through a table. */
  has_gain |= shares_division && !found.steps.count;
  /* A vector operation takes about twice the share of a cycle. */
  found.after = after * 2 / lanes / ISSUE_WIDTH;
  found.before = before / ISSUE_WIDTH;
  found.set_up /= ISSUE_WIDTH;
  return has_gain && has_vectors && found.after < found.before
             ? arena_copy(nest_arena(nest), &found, sizeof found)
             : NULL;
}
