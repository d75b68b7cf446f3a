#include "analysis/evolution/evolution.h"

Course courses_joined(Course a, Course b) {
  return (Course){.slope = a.slope > b.slope ? a.slope : b.slope,
                  .breaks = a.breaks | b.breaks,
                  .period = a.period ? a.period : b.period,
                  .aperiodic = a.aperiodic || b.aperiodic || (a.period && b.period && a.period != b.period),
                  .divides = a.divides || b.divides,
                  .is_unknown = a.is_unknown || b.is_unknown,
                  .culprit = a.culprit && a.is_unknown >= b.is_unknown ? a.culprit : b.culprit};
}

/* The course of any function of the value. */
static Course bent(Course course) {
  if (course.slope) course.slope = SLOPE_CURVED;
  return course;
}

static Course symbol_course(const Evolution *evolution, const Symbol *symbol) {
  const Course *known = map_get(&evolution->courses, symbol);
  if (known) return *known;
  const Stmt *source = symbol->definition;
  return stmt_contains(evolution->scope, source) && !stmt_contains(evolution->loop, source)
             ? unknown_course(source)
             : (Course){0};
}

static Course atom_course(const Evolution *evolution, const Atom *atom) {
  if (atom->symbol) return symbol_course(evolution, atom->symbol);
  Course args[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) args[i] = course_of(evolution, atom->args[i]);
  Course all = courses_joined(courses_joined(args[0], args[1]), args[2]);
  if (!all.slope || all.slope == SLOPE_CURVED || atom->op == OP_EXACT || atom->op == OP_ADDRESS) return all;
  if (atom->op == OP_SELECT) return args[0].slope ? bent(all) : all;
  if (atom->op == OP_WRAP && atom->type.bits <= 64) {
    all.slope = SLOPE_WRAPS;
    all.breaks |= atom->type.bits < 32 ? BREAKS_AT_WRAP : 0;
    return all;
  }
  bool picks = atom->op == OP_MIN || atom->op == OP_MAX;
  if (!picks && !operator_compares(atom->op)) return bent(all);
  all.slope = picks ? SLOPE_LINEAR : SLOPE_NONE;
  if (!evolution->cuts_turns) all.breaks |= BREAKS_AT_TURN;
  return all;
}

Course course_of(const Evolution *evolution, const Expr *e) {
  Course sum = {0};
  if (expr_is_invariant(e, evolution->scope)) return sum;
  EACH_TERM (term, e)
    for (int i = 0, moving = 0; i < term->degree; i++) {
      Course factor = atom_course(evolution, term->factors[i]);
      sum = courses_joined(sum, factor.slope && moving++ ? bent(factor) : factor);
    }
  return sum;
}

static Course plain_course(const Evolution *evolution, const Stmt *stmt) {
  Course course = stmt->kind == STMT_GET ? symbol_course(evolution, stmt->target) : (Course){0};
  for (int i = 0; i < stmt->operand_count; i++)
    course = courses_joined(course, course_of(evolution, stmt->operands[i]));
  if (stmt_effects(stmt) & (OPAQUE_WRITES | OPAQUE_LEAVES) ||
      (stmt->target && !stmt_contains(evolution->loop, stmt->target->definition)))
    return courses_joined(course, unknown_course(stmt));
  /* Memory may change, even at an address that does not. */
  if (stmt_is_access(stmt) || stmt_effects(stmt) & OPAQUE_READS)
    course = courses_joined(course, (Course){.is_unknown = true, .culprit = stmt});
  return stmt->kind == STMT_LET || stmt->target ? course : bent(course);
}

Course stmt_course(const Evolution *evolution, Stmt *stmt) {
  Course course = plain_course(evolution, stmt);
  if (evolution->rule) course = evolution->rule((Evolution *)evolution, stmt, course);
  if (course_is_wild(course) && !course.culprit) course.culprit = stmt;
  return course;
}

void widen_course(Evolution *evolution, const Symbol *symbol, Course course) {
  Course known = symbol_course(evolution, symbol);
  course = courses_joined(known, course);
  if (course.slope == known.slope && course.breaks == known.breaks && course.period == known.period &&
      course.aperiodic == known.aperiodic && course.divides == known.divides &&
      course.is_unknown == known.is_unknown)
    return;
  evolution->unsettled = true;
  map_put(&evolution->courses, symbol, arena_copy(nest_arena(evolution->nest), &course, sizeof course));
}

Evolution start_evolution(Nest *nest, Stmt *loop, const Stmt *scope, Rule *rule) {
  Evolution evolution = {nest, loop, scope, rule, map_new(nest_arena(nest)), .unsettled = false};
  widen_course(&evolution, loop->result, (Course){SLOPE_LINEAR, .aperiodic = true});
  return evolution;
}

/* A variable also follows every test of the tree that sets it. */
Course evolve_tree(Evolution *evolution, const List *parts) {
  Course control = evolution->tree = (Course){0};
  EACH_ITEM (Stmt, part, *parts) {
    if (stmt_is_annotation(part)) continue;
    Course own = stmt_course(evolution, part);
    if (part->result || part->kind == STMT_SET)
      widen_course(evolution, part->result ? part->result : part->target, own);
    if (part->region_count) control = courses_joined(control, own);
    evolution->tree = courses_joined(evolution->tree, own);
  }
  EACH_ITEM (Stmt, part, *parts)
    if (part->kind == STMT_SET) widen_course(evolution, part->target, control);
  return evolution->tree;
}

void evolve(Evolution *evolution) {
  EACH_STMT (tree, loop_body(evolution->loop)) {
    List parts = stmt_subtree(evolution->nest, tree);
    do {
      evolution->unsettled = false;
      evolve_tree(evolution, &parts);
    } while (evolution->unsettled && tree->region_count);
  }
}

Evolution plain_evolution(Nest *nest, Stmt *loop) {
  Evolution evolution = start_evolution(nest, loop, loop, NULL);
  evolve(&evolution);
  return evolution;
}
