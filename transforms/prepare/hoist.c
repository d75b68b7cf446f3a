/* Moves invariant work out of loops. After a split, that is all that depends only on the quotient.

     for %r = 0 to %d {                    %m: data32 = load @0[%mean + 4 * %q]
       %m: data32 = load @0[%mean + 4 * %q]   =>   for %r = 0 to %d {
       ...                                   ...

   What may trap moves only if the first iteration was certain to run it. A safe load cannot trap. */
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

bool calls_spare_load(const Hoister *hoister, const Stmt *load) {
  return !effects_may_change(hoister->effects, load);
}

List stores_that_may_reach(const Hoister *hoister, const Stmt *load) {
  List stores = {0};
  Facts facts = facts_at(hoister->loop);
  EACH_ITEM (Stmt, store, hoister->accesses)
    if (store->kind == STMT_STORE && !location_is_spared(facts, load, store, true))
      list_add(nest_arena(hoister->guards->nest), &stores, store);
  return stores;
}

/* Repeating a call sets errno to the same value, so one call will do unless the body can tell. An access that
   moves through two elements or more is not errno, which is no array. */
static bool errno_is_unseen(const Hoister *hoister, const Stmt *moved, const Stmt *call) {
  const Stmt *loop = hoister->loop;
  if (hoister->effects & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES)) return false;
  EACH_NESTED (stmt, loop_body(loop)) {
    if (!stmt_touches_errno(stmt) || stmt_contains(moved, stmt)) continue;
    if (stmt_effects(stmt) & stmt_effects(call) & OPAQUE_EDOM) continue;
    if (!stmt_is_access(stmt) || !access_step(stmt, loop) || !runs_every_iteration(stmt, loop)) return false;
    bool several = loop_is_counted(loop) && !region_has_exit(loop_body(loop)) &&
                   prove_positive(facts_at(loop), expr_plus(loop_trips(loop), -1));
    if (!several && stmt_precedes(stmt, moved)) return false;
  }
  return true;
}

static bool uses_only_outside(const Stmt *stmt, const Stmt *tree, const Stmt *loop) {
  EACH_USE (symbol, stmt)
    if (stmt_contains(loop, symbol->definition) && !stmt_contains(tree, symbol->definition)) return false;
  return true;
}

static bool sets_only_in(const Stmt *loop, const Symbol *variable, const Stmt *tree) {
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->kind == STMT_SET && stmt->target == variable && !(tree && stmt_contains(tree, stmt)))
      return false;
  return true;
}

static bool part_is_invariant(const Hoister *hoister, const Stmt *part, const Stmt *tree) {
  const Stmt *loop = hoister->loop;
  const Stmt *declared = part->target ? part->target->definition : NULL;
  if (!uses_only_outside(part, tree, loop)) return false;
  if (declared && stmt_contains(tree, declared)) return true;
  switch (part->kind) {
  case STMT_LOAD: return calls_spare_load(hoister, part) && !stores_that_may_reach(hoister, part).count;
  case STMT_OPAQUE:
    if (stmt_effects(part) & OPAQUE_FENV && hoister->effects & OPAQUE_LEAVES) return false;
    return !(stmt_effects(part) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES)) && !part->region_count;
  case STMT_GET: return !stmt_contains(loop, declared) && sets_only_in(loop, part->target, NULL);
  case STMT_SET:
    return part != tree && stmt_contains(loop, declared) && sets_only_in(loop, part->target, tree);
  case STMT_LET:
  case STMT_IF:
  case STMT_BLOCK: return true;
  default: return part != tree && stmt_is_annotation(part) && part->kind != STMT_CUT;
  }
}

void move_out(Hoister *hoister, Stmt *stmt) {
  if (let_uses_divider(stmt) && loop_is(hoister->loop, TRAIT_WHOLE))
    nest_rewrote(hoister->guards->nest, hoister->loop->site, "hoisted the invariant '%s'", stmt->source_text);
  insert_before(hoister->loop, stmt);
  hoister->has_moved = true;
}

/* Moves an invariant statement that the first iteration runs, with all in it. */
static bool hoist_certain(Hoister *hoister, Stmt *tree) {
  Nest *nest = hoister->guards->nest;
  if (!operands_are_invariant(tree, hoister->loop)) return false;
  List parts = stmt_subtree(nest, tree);
  EACH_ITEM (Stmt, part, parts) {
    if (!part_is_invariant(hoister, part, tree) || !may_run_early(hoister->pins, part, hoister->loop))
      return false;
    /* No effect may come before a guard. */
    bool sets_errno = part->kind == STMT_OPAQUE && stmt_effects(part) & OPAQUE_ERRNO;
    if (sets_errno && (hoister->guards->provisional || !errno_is_unseen(hoister, tree, part))) return false;
  }
  ensure_entered(nest, hoister->loop);
  EACH_ITEM (Stmt, part, parts)
    if (part->kind == STMT_SET && !stmt_contains(tree, part->target->definition))
      move_out(hoister, part->target->definition);
  move_out(hoister, tree);
  return true;
}

/* Moves a statement that is harmless to run in vain. */
static bool hoist_speculatively(Hoister *hoister, Stmt *stmt) {
  Stmt *loop = hoister->loop;
  bool harmless =
      stmt->kind == STMT_OPAQUE && !(stmt_effects(stmt) & ~(unsigned)OPAQUE_SCALAR) && !stmt->region_count;
  if ((stmt->kind != STMT_LET && !harmless) || !operands_are_invariant(stmt, loop)) return false;
  const Atom *division = source_division(stmt);
  int kept = hoister->guards->added.count;
  if (division && operator_divides(division->op) && !hoister->guards->provisional)
    need_divisor(hoister->guards, loop, expr_speculate(division->args[1]));
  Facts facts = facts_at(loop);
  for (int i = 0; i < stmt->operand_count; i++)
    if (!expr_is_total(facts, stmt->operands[i])) return guards_undo(hoister->guards, kept);
  if (stmt->kind == STMT_LET) {
    const Expr *value = expr_speculate(stmt->operands[0]);
    stmt_set_operand(stmt, 0,
                     prove_fits(facts, value, stmt->result->type)
                         ? value
                         : expr_unary(OP_WRAP, stmt->result->type, value));
  }
  if (harmless) speculate_operands(stmt);
  move_out(hoister, stmt);
  return true;
}

/* In a test that leaves the loop. */
static bool tests_index_against(const Expr *limit, const Stmt *loop) {
  EACH_STMT (branch, loop_body(loop))
    EACH_ITEM (Symbol, symbol, limit->symbols)
      if (branch->kind == STMT_IF && !region_falls_through(branch->regions) &&
          expr_mentions(branch->operands[0], symbol) && expr_mentions(branch->operands[0], loop->result))
        return true;
  return false;
}

static bool bounds_loop(const Atom *test, const Stmt *loop) {
  EACH_ITEM (Symbol, symbol, test->alone->symbols)
    if (expr_mentions(loop_trips(loop), symbol)) return true;
  return tests_index_against(test->alone, loop);
}

/* As a loop over `%w * %c` is without `0 < %w`. An empty tail says nothing of the loop before it. */
static bool is_idle_without(const Atom *test, const Stmt *loop) {
  if (decide(facts_at(loop), test->alone) == ANSWER_YES) return true;
  const Expr *size = expr_sub(test->args[1], test->args[0]);
  size = expr_sub(size, expr_constant_term(size));
  if (size->count != 1 || !loop_is_counted(loop)) return false;
  EACH_FACTOR (factor, size) {
    const Expr *trips = expr_replace(loop_trips(loop), factor, expr_long(size->pool, 0));
    if (trips != loop_trips(loop) ? expr_as_number(trips) != NULL : tests_index_against(factor->alone, loop))
      return true;
  }
  return false;
}

/* The test that GCC puts before an inner loop. If it fails there is little to speed up. */
static bool is_entry_test(const Stmt *branch, const Stmt *loop) {
  const Atom *test = expr_as_atom(branch->operands[0]);
  if (!test || !operator_compares(test->op) || test->op == OP_EQ ||
      !region_has_kind(branch->regions, STMT_FOR))
    return false;
  EACH_NESTED (stmt, &branch->regions[1])
    if (stmt->kind != STMT_SET && !stmt_is_annotation(stmt)) return false;
  bool bounds_a_loop = false;
  bool leaves_work = false;
  bool has_sibling = false;
  bool has_endless_loop = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    if (stmt->kind != STMT_FOR) continue;
    has_sibling |= !stmt_contains(branch, stmt);
    has_endless_loop |= !loop_is_counted(stmt);
    bounds_a_loop |= stmt_contains(branch, stmt) && loop_is_counted(stmt) && bounds_loop(test, stmt);
    leaves_work |= !stmt_contains(branch, stmt) && (loop_has_work(stmt) || as_loop(stmt)->is.rewritten) &&
                   !is_idle_without(test, stmt);
  }
  return (bounds_a_loop && !leaves_work) || (!has_sibling && (test->op != OP_NE || has_endless_loop));
}

/* Turns a test into a guard before the loop. */
static bool hoist_test(Hoister *hoister, Stmt *stmt) {
  const Expr *condition = stmt->operands[0];
  if (!expr_is_invariant(condition, hoister->loop)) return false;
  if (stmt->kind == STMT_IF &&
      (stmt->site == NO_SITE || !loop_is(hoister->loop, TRAIT_WHOLE) || !is_entry_test(stmt, hoister->loop)))
    return false;
  Reason why = stmt->kind == STMT_GUARD           ? as_guard(stmt)->claim
               : as_loop(hoister->loop)->is.frame ? REASON_NOT_EMPTY
                                                  : REASON_ENTERED;
  if (!need_condition(hoister->guards, hoister->loop, expr_speculate(condition), why)) return false;
  hoister->has_moved = true;
  stmt_set_operand(stmt, 0, expr_long(condition->pool, 1));
  return true;
}

Hoisted hoist_proved(Hoister *hoister, Stmt *stmt, bool certain) {
  if ((certain && hoist_certain(hoister, stmt)) || hoist_speculatively(hoister, stmt)) return HOIST_MOVED;
  bool tests = (stmt->kind == STMT_GUARD && !stmt_is_gate(stmt) && !as_version(stmt_parent(stmt))->sealed) ||
               (stmt->kind == STMT_IF && certain);
  return tests && hoist_test(hoister, stmt) ? HOIST_TEST_PASSES : HOIST_STAYS;
}

/* Reads before the loop what `e` takes from variables that the loop carries. */
static const Expr *with_first_values(Hoister *hoister, const Expr *e) {
  Nest *nest = hoister->guards->nest;
  Map values = map_new(nest_arena(nest));
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *get = symbol->definition;
    if (get->kind == STMT_GET && stmt_parent(get) == hoister->loop && only_set_after(get))
      map_put(&values, symbol, insert_before(hoister->loop, make_get(nest, get->target))->result->expr);
  }
  return expr_substitute(e, &values);
}

static bool precedes_fixed_load(const Stmt *stmt, const Stmt *loop) {
  while ((stmt = stmt->next))
    if (stmt->kind == STMT_LOAD && operands_are_invariant(stmt, loop)) return true;
  return false;
}

/* What follows a way out is certain too, if a guard shows that the first iteration passes it. */
static bool first_iteration_passes(Hoister *hoister, const Stmt *stmt) {
  const Stmt *loop = hoister->loop;
  if (!hoister->guards->provisional || stmt->kind != STMT_IF || !arm_leaves(stmt->regions, loop) ||
      stmt->regions[1].first ||
      (!is_check(stmt, loop) && (enclosing_loop(loop) || !precedes_fixed_load(stmt, loop))))
    return false;
  const Expr *fails = expr_of_index(with_first_values(hoister, stmt->operands[0]), loop);
  if (!fails || !may_run_early(hoister->pins, stmt, loop)) return false;
  EACH_OF (const Atom, atom, expr_atoms(fails))
    if (operator_divides(atom->op) && expr_is_invariant(atom->args[1], loop))
      need_divisor(hoister->guards, loop, expr_speculate(atom->args[1]));
  return need_condition(hoister->guards, loop, expr_speculate(expr_not(expr_at(fails, loop, loop_low(loop)))),
                        is_check(stmt, loop) ? REASON_CHECKS_PASS : REASON_ENOUGH_TRIPS);
}

static void hoist_from(Hoister *hoister, HoistStep *step, Region *region, bool certain) {
  EACH_STMT (stmt, region) {
    Hoisted outcome = step(hoister, stmt, certain || load_is_safe(stmt, hoister->loop));
    if (outcome == HOIST_MOVED) continue;
    bool enters = stmt->kind == STMT_BLOCK || stmt->kind == STMT_VERSION || outcome == HOIST_TEST_PASSES;
    for (int i = 0;
         i < stmt->region_count && stmt->kind != STMT_FOR && !region_is_fallback(&stmt->regions[i]); i++)
      hoist_from(hoister, step, &stmt->regions[i], certain && enters && i == 0);
    if (stmt->kind == STMT_GUARD && outcome == HOIST_STAYS) certain = false;
    if (certain && stmt_may_leave(stmt)) certain = first_iteration_passes(hoister, stmt);
  }
}

bool hoist_each(Guards *guards, Stmt *loop, HoistStep *step, Pins *pins) {
  Hoister hoister = {.guards = guards,
                     .loop = loop,
                     .accesses = accesses_in(guards->nest, loop),
                     .effects = region_effects(loop_body(loop)),
                     .pins = pins};
  hoist_from(&hoister, step, loop_body(loop), true);
  return hoister.has_moved;
}

static bool hoist_loop(Nest *nest, Stmt *loop) {
  return hoist_each(&(Guards){.nest = nest}, loop, hoist_proved, NULL);
}

const Pass hoist_pass = {"hoist", "move invariant loads, arithmetic and divisions out of loops",
                         .each_loop = hoist_loop, INNER_FIRST};
