#include "transforms/strategies/walk/walk.h"

/* A slope is known modulo 2^64, which says enough only of a value that has no more bits. */
static bool fits_word(const Slice *slice, const Stmt *at, const Expr *e) {
  EACH_OF (const Atom, atom, expr_atoms(e))
    for (int i = 0; i < 2 && operation_type(atom).bits; i++)
      if (atom->args[i] && slope_in(slice, atom->args[i]) &&
          common_type(atom->args[i], atom->args[i]).bits > 64 &&
          !prove_fits(facts_at(at), atom->args[i], nest_index_type()))
        return false;
  return true;
}

bool region_is_live(const Region *region) {
  const Stmt *owner = region->owner;
  return owner->kind != STMT_VERSION || region == &owner->regions[version_has_guards(owner)];
}

static void add_live_parts(Nest *nest, Stmt *stmt, List *parts) {
  list_add(nest_arena(nest), parts, stmt);
  for (int i = 0; i < stmt->region_count; i++)
    if (region_is_live(&stmt->regions[i]))
      EACH_STMT (inner, &stmt->regions[i]) add_live_parts(nest, inner, parts);
}

bool passes_ones(const Slice *slice, const Stmt *let) {
  const Atom *division = source_division(let);
  if (stmt_parent(let) != slice->loop) return true;
  EACH_STMT (other, loop_body(slice->loop)) {
    const Atom *twin = let_uses_divider(other) ? source_division(other) : NULL;
    if (twin && !operator_is_quotient(twin->op) && twin->args[0] == division->args[0] &&
        twin->args[1] == division->args[1])
      return false;
  }
  return !affine_in(division->args[0], slice->loop).slope;
}

bool can_follow(const Slice *slice, const Stmt *at, const Expr *e) {
  return !course_is_wild(course_of(&slice->evolution, e)) && fits_word(slice, at, e);
}

static bool is_able(const Slice *slice, const Stmt *stmt) { return !map_get(&slice->unable, stmt); }

bool arm_ends_loop(const Region *arm, const Stmt *inner) {
  if (arm->owner->kind != STMT_IF || !arm_leaves(arm, inner)) return false;
  EACH_NESTED (jump, arm)
    if (jump->kind == STMT_BREAK && !region_contains(arm, jump->target->definition) &&
        !jump_leaves(jump, inner))
      return false;
  return true;
}

/* True if the inner loop around the statement may run it more than once. */
static bool repeats_in(const Stmt *stmt, const Stmt *inner) {
  for (; stmt != inner; stmt = stmt_parent(stmt))
    if (arm_ends_loop(stmt->region, inner)) return false;
  return true;
}

/* An inner loop has members only if all its jumps are, so those that come later in it need no look. */
static bool may_skip(const Stmt *jump, const Stmt *stmt) {
  if (jump->kind == STMT_BREAK && !stmt_contains(jump->target->definition, stmt)) return false;
  return stmt_precedes(jump, stmt);
}

/* True if all that decides whether the statement runs passes the test. */
static bool control_passes(const Slice *slice, const Stmt *stmt,
                           bool (*passes)(const Slice *, const Stmt *)) {
  for (const Stmt *outer = stmt_parent(stmt); outer != slice->loop; outer = stmt_parent(outer))
    if (outer->kind != STMT_BLOCK && !passes(slice, outer)) return false;
  EACH_ITEM (Stmt, jump, slice->jumps)
    if (!passes(slice, jump) && may_skip(jump, stmt)) return false;
  return true;
}

bool slice_decides(const Slice *slice, const Stmt *stmt) { return control_passes(slice, stmt, is_member); }

static Course course_of_division(const Slice *slice, const Stmt *let, const Expr *value, Course plain) {
  const Atom *division = expr_as_atom(value);
  if (!division || !operator_divides(division->op)) return unknown_course(let);
  Course course = course_of(&slice->evolution, division->args[0]);
  Course divisor = course_of(&slice->evolution, division->args[1]);
  if (divisor.slope || course_is_wild(course) || !course.slope) return plain;
  bool stands = operator_is_quotient(division->op) && !slice->has_rows && !passes_ones(slice, let);
  return (Course){stands ? SLOPE_NONE : SLOPE_LINEAR, .breaks = course.breaks | BREAKS_AT_CARRY,
                  .is_unknown = divisor.is_unknown, .culprit = divisor.culprit};
}

/* Guards will see to it that only the slice itself changes what it loads. */
static Course course_of_access(Slice *slice, const Stmt *access, Course plain) {
  Course address = course_of(&slice->evolution, access->operands[0]);
  if (address.slope || address.is_unknown) return plain;
  if (access->kind == STMT_LOAD) return touches_scratch(slice, access) ? slice->stored : address;
  if (!touches_scratch(slice, access)) return plain;
  const Expr *value = access->operands[1];
  Type type = access_type(access);
  Course course =
      course_of(&slice->evolution, expr_fits(value, type) ? value : expr_unary(OP_WRAP, type, value));
  if (!type_equal(type, access_type(slice->scratch))) return course.slope ? plain : course;
  slice->evolution.unsettled |= course.slope > slice->stored.slope;
  slice->stored = courses_joined(slice->stored, course);
  return course;
}

/* Under a test of data, the slice has only what is harmless to run in vain. */
static bool may_run_in_vain(const Slice *slice, const Stmt *part) {
  if (part->kind == STMT_GET) return part->result->type.kind != TYPE_DATA;
  if (!let_uses_divider(part)) return false;
  Facts facts = facts_in_loop(slice->loop);
  const Expr *value = expr_speculate(part->operands[0]);
  return expr_is_total(facts, value) && prove_fits(facts, value, part->result->type);
}

static Course course_in_run(Evolution *evolution, Stmt *part, Course course) {
  Slice *slice = (Slice *)evolution;
  bool is_sure = control_passes(slice, part, is_able);
  if (!is_able(slice, part) || (!is_sure && !may_run_in_vain(slice, part))) return unknown_course(part);
  if (part->kind == STMT_BREAK || part->kind == STMT_EXIT) return (Course){0};
  const Expr *value = is_sure || !part->operand_count ? part->operands[0] : expr_speculate(part->operands[0]);
  for (int i = 0; i < part->operand_count; i++)
    if (!fits_word(slice, part, i ? part->operands[i] : value)) return unknown_course(part);
  if (let_uses_divider(part)) course = course_of_division(slice, part, value, course);
  if (stmt_is_access(part)) course = course_of_access(slice, part, course);
  const Symbol *defined = part->kind == STMT_SET ? part->target : part->result;
  bool may_move = !defined || (defined->type.bits <= 64 && defined->type.kind != TYPE_DATA);
  bool fails = (course.slope && !may_move) || stmt_effects(part) & OPAQUE_ERRNO ||
               (part->kind == STMT_SET && course_is_wild(course_of(evolution, part->target->expr)));
  return fails ? unknown_course(part) : course;
}

static void disable(Slice *slice, const Stmt *stmt) {
  slice->evolution.unsettled |= is_able(slice, stmt);
  map_put(&slice->unable, stmt, stmt);
}

/* An inner loop joins with all that it repeats, or not at all. A variable also follows the tests around a
 * set. */
static void evolve_part(Slice *slice, Stmt *part) {
  if (stmt_is_annotation(part) && part->kind != STMT_CUT && part->kind != STMT_APART) return;
  Course course = stmt_is_annotation(part) ? unknown_course(part) : stmt_course(&slice->evolution, part);
  if (course_is_wild(course)) {
    course = courses_joined(course, unknown_course(part));
    disable(slice, part);
    for (const Stmt *inner = part; (inner = enclosing_loop(inner)) != slice->loop;)
      if (repeats_in(part, inner) || list_has(&slice->jumps, part)) disable(slice, inner);
  }
  for (const Stmt *outer = part; part->kind == STMT_SET && (outer = stmt_parent(outer)) != slice->loop;)
    if (outer->kind == STMT_IF) course.breaks |= course_of(&slice->evolution, outer->operands[0]).breaks;
  const Symbol *defined = part->kind == STMT_SET ? part->target : part->result;
  if (defined && (part->kind != STMT_SET || stmt_contains(slice->loop, defined->definition)))
    widen_course(&slice->evolution, defined, course);
}

static bool take(Slice *slice, const Stmt *stmt);

bool take_value(Slice *slice, const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (symbol != slice->loop->result && stmt_contains(slice->loop, symbol->definition) &&
        !take(slice, symbol->definition))
      return false;
  return true;
}

static bool goes_with(const Slice *slice, const Stmt *member, const Stmt *other) {
  if (member->kind == STMT_VAR) return other->target == member->result;
  if (member->kind == STMT_FOR && stmt_contains(member, other))
    return list_has(&slice->jumps, other) || (!stmt_is_annotation(other) && repeats_in(other, member));
  return touches_scratch(slice, member) && touches_scratch(slice, other);
}

/* Takes the statement in, with all that it reads or shares state with, and all that decides whether it runs.
 */
static bool take(Slice *slice, const Stmt *stmt) {
  if (stmt == slice->loop || is_member(slice, stmt)) return true;
  if (!is_able(slice, stmt)) return false;
  map_put(&slice->members, stmt, stmt);
  bool is_jump = list_has(&slice->jumps, stmt);
  for (int i = 0; i < stmt->operand_count && !is_jump; i++)
    if (!take_value(slice, stmt->operands[i])) return false;
  if (stmt->target && !is_jump && !take(slice, stmt->target->definition)) return false;
  EACH_ITEM (Stmt, other, slice->body)
    if (goes_with(slice, stmt, other) && !take(slice, other)) return false;
  if (!control_passes(slice, stmt, is_able)) return true;
  EACH_ITEM (Stmt, jump, slice->jumps)
    if (may_skip(jump, stmt) && !take(slice, jump)) return false;
  return take(slice, stmt_parent(stmt));
}

static bool ends_runs(const Slice *slice, const Stmt *let) {
  return let_uses_divider(let) && is_able(slice, let) && slope_in(slice, source_division(let)->args[0]);
}

/* What only stands still in a run is left to the passes that follow. */
static bool is_wanted(const Slice *slice, const Expr *e) {
  Course course = course_of(&slice->evolution, e);
  return !course_is_wild(course) && course.breaks & slice->breaks &&
         (course.slope || course.breaks & BREAKS_AT_TURN);
}

static bool take_wanted(Slice *slice, const Stmt *part) {
  if (ends_runs(slice, part)) return take(slice, part);
  EACH_OF (const Atom, atom, stmt_is_annotation(part) ? (List){0} : stmt_atoms(part))
    if (is_wanted(slice, atom->alone) && !take_value(slice, atom->alone)) return false;
  return true;
}

Slice find_slice(Nest *nest, Stmt *loop, unsigned breaks, const List *excluded, bool has_rows) {
  Arena *arena = nest_arena(nest);
  Slice none = {start_evolution(nest, loop, loop, course_in_run),
                nest,
                loop,
                breaks,
                has_rows,
                .unable = map_new(arena),
                .members = map_new(arena)};
  if (region_effects(loop_body(loop)) & (OPAQUE_WRITES | OPAQUE_LEAVES)) return none;
  Slice slice = none;
  EACH_STMT (tree, loop_body(loop)) add_live_parts(nest, tree, &slice.body);
  EACH_ITEM (Stmt, part, slice.body)
    if (part->kind == STMT_BREAK || part->kind == STMT_EXIT) list_add(arena, &slice.jumps, part);
  if (!region_has_exit(loop_body(loop))) find_scratch(&slice);
  EACH_ITEM (Division, division, *excluded) disable(&slice, division->let);
  while (slice.evolution.unsettled) {
    slice.evolution.unsettled = false;
    EACH_ITEM (Stmt, part, slice.body) evolve_part(&slice, part);
  }
  EACH_ITEM (Stmt, part, slice.body) {
    if (!take_wanted(&slice, part)) return none;
    if (ends_runs(&slice, part)) list_add(arena, &slice.divisions, part);
  }
  if (!is_member(&slice, slice.scratch)) slice.scratch = NULL;
  return slice;
}
