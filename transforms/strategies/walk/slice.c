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

static List live_parts(Nest *nest, Stmt *tree) {
  List parts = {0};
  add_live_parts(nest, tree, &parts);
  return parts;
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

static Course course_of_division(const Slice *slice, const Stmt *let, Course plain) {
  const Atom *division = source_division(let);
  Course course = course_of(&slice->evolution, division->args[0]);
  if (slope_in(slice, division->args[1]) || course_is_wild(course) || !course.slope) return plain;
  bool stands = operator_is_quotient(division->op) && !slice->has_rows && !passes_ones(slice, let);
  return (Course){stands ? SLOPE_NONE : SLOPE_LINEAR, .breaks = course.breaks | BREAKS_AT_CARRY};
}

bool touches_scratch(const Slice *slice, const Stmt *stmt) {
  return slice->scratch && stmt_is_access(stmt) && access_base(stmt) == access_base(slice->scratch);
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

static Course course_in_run(Evolution *evolution, Stmt *part, Course course) {
  Slice *slice = (Slice *)evolution;
  for (int i = 0; i < part->operand_count; i++)
    if (!fits_word(slice, part, part->operands[i])) return unknown_course(part);
  if (let_uses_divider(part)) course = course_of_division(slice, part, course);
  if (stmt_is_access(part)) course = course_of_access(slice, part, course);
  const Symbol *defined = part->kind == STMT_SET ? part->target : part->result;
  bool may_move = !defined || (defined->type.bits <= 64 && defined->type.kind != TYPE_DATA);
  bool fails = course_is_wild(course) || (course.slope && !may_move) || stmt_effects(part) & OPAQUE_ERRNO;
  return fails ? courses_joined(course, unknown_course(part)) : course;
}

/* A statement joins with all that is in it, or what it touches is unknown. */
static bool can_join(Slice *slice, Stmt *tree) {
  List parts = live_parts(slice->nest, tree);
  Course whole = evolve_tree(&slice->evolution, &parts);
  EACH_ITEM (Stmt, part, parts) {
    const Symbol *defined = part->kind == STMT_SET ? part->target : part->result;
    if (defined) whole = courses_joined(whole, course_of(&slice->evolution, defined->expr));
    if (part->kind == STMT_CUT || part->kind == STMT_APART)
      whole = courses_joined(whole, unknown_course(part));
  }
  if (!course_is_wild(whole)) return true;
  parts = stmt_subtree(slice->nest, tree);
  EACH_ITEM (Stmt, part, parts) {
    if (part->result) widen_course(&slice->evolution, part->result, unknown_course(whole.culprit));
    if (part->target) widen_course(&slice->evolution, part->target, unknown_course(whole.culprit));
  }
  return false;
}

/* True if every time that `a` runs in an iteration comes before every time that `b` does. */
static bool is_done_before(const Stmt *loop, const Stmt *a, const Stmt *b) {
  while (enclosing_loop(a) != loop) a = enclosing_loop(a);
  return !stmt_contains(a, b) && stmt_precedes(a, b);
}

/* An iteration may clear the array in any way, but then touches only whole elements. */
static bool is_cleared_first(const Stmt *loop, const List *accesses, const Stmt *model) {
  EACH_ITEM (Stmt, access, *accesses) {
    bool is_element = type_equal(access_type(access), as_access(model)->type);
    if (is_element ? as_access(access)->alignment < access_bytes(model) : access->kind == STMT_LOAD)
      return false;
    EACH_ITEM (Stmt, other, (is_element ? (List){0} : *accesses))
      if (type_equal(access_type(other), as_access(model)->type) && !is_done_before(loop, access, other))
        return false;
  }
  return true;
}

static List stores_after_loads(Nest *nest, const Stmt *loop, const List *accesses) {
  List stores = {0};
  EACH_ITEM (Stmt, store, *accesses)
    EACH_ITEM (Stmt, load, *accesses)
      if (store->kind == STMT_STORE && load->kind == STMT_LOAD && !is_done_before(loop, store, load))
        list_add_once(nest_arena(nest), &stores, store);
  return stores;
}

/* Takes the first store of an inner loop, if its array may just pass digits on within an iteration. */
static void find_scratch(Slice *slice) {
  Nest *nest = slice->nest;
  const Stmt *loop = slice->loop;
  List parts = {0};
  EACH_STMT (tree, loop_body(loop)) add_live_parts(nest, tree, &parts);
  Stmt *store = NULL;
  EACH_ITEM (Stmt, part, parts)
    if (!store && part->kind == STMT_STORE && enclosing_loop(part) != loop) store = part;
  if (region_effects(loop_body(loop)) & OPAQUE_READS) return;
  if (!store || !access_base(store) || !expr_is_invariant(access_base(store)->expr, loop)) return;
  List accesses = {0};
  EACH_ITEM (Stmt, part, parts)
    if (stmt_is_access(part) && access_base(part) == access_base(store))
      list_add(nest_arena(nest), &accesses, part);
  slice->updates = stores_after_loads(nest, loop, &accesses);
  if (!list_has(&slice->updates, store) && is_cleared_first(loop, &accesses, store)) slice->scratch = store;
}

static bool shares_state(const Slice *slice, const Stmt *a, const Stmt *b) {
  if (a->target && a->kind != STMT_BREAK && (a->target == b->target || a->target == b->result)) return true;
  if (touches_scratch(slice, a) && touches_scratch(slice, b)) return true;
  for (int i = 0; i < a->operand_count && b->result && !stmt_is_annotation(a); i++)
    if (expr_mentions(a->operands[i], b->result)) return true;
  return false;
}

/* Takes the tree in, with all that it reads or shares variables with. False if any cannot join. */
static bool take_tree(Slice *slice, Stmt *tree, const List *able, List *taken) {
  if (list_has(taken, tree)) return true;
  if (!list_has(able, tree)) return false;
  list_add(nest_arena(slice->nest), taken, tree);
  List parts = live_parts(slice->nest, tree);
  EACH_STMT (other, loop_body(slice->loop)) {
    List others = list_has(taken, other) ? (List){0} : live_parts(slice->nest, other);
    EACH_ITEM (Stmt, part, parts)
      EACH_ITEM (Stmt, its_part, others)
        if (shares_state(slice, part, its_part) && !take_tree(slice, other, able, taken)) return false;
  }
  return true;
}

static bool ends_runs(const Slice *slice, const Stmt *let) {
  return let_uses_divider(let) && slope_in(slice, source_division(let)->args[0]);
}

Slice find_slice(Nest *nest, Stmt *loop, const List *excluded, bool has_rows) {
  Arena *arena = nest_arena(nest);
  Slice slice = {start_evolution(nest, loop, loop, course_in_run), nest, loop, .has_rows = has_rows};
  if (!loop_is_counted(loop) || region_has_exit(loop_body(loop)) ||
      region_effects(loop_body(loop)) & (OPAQUE_WRITES | OPAQUE_LEAVES))
    return slice;
  find_scratch(&slice);
  EACH_ITEM (Division, division, *excluded)
    widen_course(&slice.evolution, division->let->result, unknown_course(division->let));
  List able = {0};
  while (slice.evolution.unsettled) {
    slice.evolution.unsettled = false;
    able.count = 0;
    EACH_STMT (tree, loop_body(loop))
      if (can_join(&slice, tree)) list_add(arena, &able, tree);
  }
  List taken = {0};
  EACH_ITEM (Stmt, tree, able) {
    EACH_OF (Stmt, part, live_parts(nest, tree))
      if (ends_runs(&slice, part) && !take_tree(&slice, tree, &able, &taken)) return slice;
  }
  EACH_ITEM (Stmt, tree, able)
    if (list_has(&taken, tree)) {
      list_add(arena, &slice.trees, tree);
      add_live_parts(nest, tree, &slice.parts);
    }
  EACH_ITEM (Stmt, part, slice.parts)
    if (ends_runs(&slice, part)) list_add(arena, &slice.divisions, part);
  if (!list_has(&slice.parts, slice.scratch)) slice.scratch = NULL;
  return slice;
}
