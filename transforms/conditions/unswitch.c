/* Makes a test once for each run where the split has left it invariant, such as one of the quotient.

     for %r { if %q == %me { a } else { b } }    =>    if %q == %me { for %r { a } } else { for %r { b } }

   Each test doubles the loop, so a loop with many gets one copy for the case that all turn out as usual. */
#include "transforms/conditions/unswitch.h"

#include "analysis/cost/size.h"
#include "analysis/loops/divisions.h"
#include "analysis/loops/loops.h"
#include "analysis/loops/tests.h"
#include "transforms/edit/simplify.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

enum { MOST_DOUBLINGS = 2 };

static const Expr *with_outcome(const Expr *condition, const Expr *test, bool holds) {
  const Atom *atom = expr_as_atom(condition);
  if (condition == test || condition == expr_not(test))
    return expr_long(test->pool, holds == (condition == test));
  if (!atom || atom->op < OP_AND || atom->op > OP_XOR || !expr_is_boolean(atom->args[0]) ||
      !expr_is_boolean(atom->args[1]))
    return condition;
  return expr_binary(atom->op, with_outcome(atom->args[0], test, holds),
                     with_outcome(atom->args[1], test, holds));
}

void settle_test(Stmt *loop, const Expr *test, bool holds) {
  EACH_NESTED (branch, loop_body(loop))
    if (branch->kind == STMT_IF) stmt_set_operand(branch, 0, with_outcome(branch->operands[0], test, holds));
}

static void hoist_switch(Nest *nest, Stmt *loop, Stmt *choice) {
  Symbol *taken = insert_before(loop, make_var(nest, "arm", type_of(TYPE_SIGNED, 32)))->result;
  insert_before(loop, make_set(nest, taken, expr_long(&nest->pool, -1)));
  Stmt *arm = insert_before(loop, make_get(nest, taken));
  Region *rest = choice->region;
  for (int i = 0; i < choice->region_count; i++) {
    const Expr *number = expr_long(&nest->pool, i);
    Stmt *branch =
        region_insert(rest, i ? NULL : choice, make_if(nest, expr_binary(OP_EQ, arm->result->expr, number)));
    region_splice(branch->regions, NULL, choice->regions[i].first);
    region_append(&choice->regions[i], make_set(nest, taken, number));
    rest = &branch->regions[1];
  }
  for (int i = 0; i < choice->operand_count; i++)
    stmt_set_operand(choice, i, expr_speculate(choice->operands[i]));
  insert_before(arm, choice);
}

bool hoist_switches(Nest *nest, Stmt *loop) {
  bool changed = false;
  List parts = stmt_subtree(nest, loop);
  EACH_ITEM (Stmt, choice, parts)
    if (choice->kind == STMT_OPAQUE && choice->region_count > 1 && choice->operand_count == 1 &&
        !(stmt_effects(choice) & ~(unsigned)OPAQUE_SCALAR) && operands_are_invariant(choice, loop) &&
        expr_is_total(facts_at(loop), choice->operands[0]) && !stmt_is_frozen(choice)) {
      hoist_switch(nest, loop, choice);
      changed = true;
    }
  return changed;
}

/* An equality is rare. Else the arm with more work is the one that the loop is for. */
static bool usually_holds(const Stmt *loop, const Expr *test) {
  if (expr_as_op(test, OP_EQ) || expr_as_op(test, OP_NE)) return expr_as_op(test, OP_NE) != NULL;
  long lead = 0;
  EACH_NESTED (branch, loop_body(loop))
    for (int holds = 0; holds < 2 && branch->kind == STMT_IF; holds++) {
      const Expr *outcome = with_outcome(branch->operands[0], test, holds);
      if (expr_as_number(outcome))
        lead += (holds ? -1 : 1) * text_size(&branch->regions[expr_is(outcome, 1)]);
    }
  return lead >= 0;
}

static List fixed_tests(Nest *nest, const Stmt *loop) {
  List tests = {0};
  EACH_NESTED (branch, loop_body(loop))
    if (branch->kind == STMT_IF) collect_fixed_tests(nest, loop, branch->operands[0], &tests);
  return tests;
}

/* The loop has another turn only with fewer tests, as folding may bring one back in a new form. */
static void settle_tests(Nest *nest, Stmt *loop, const List *tests, bool hold) {
  int before = fixed_tests(nest, loop).count;
  EACH_ITEM (const Expr, test, *tests) settle_test(loop, test, hold);
  simplify_region(nest, loop_body(loop), facts_in_loop(loop));
  as_loop(loop)->pending = before <= MOST_DOUBLINGS && fixed_tests(nest, loop).count < before;
}

static bool unswitch_loop(Nest *nest, Stmt *loop) {
  if (!loop_merits_versions(nest, loop) || !loop_is_innermost(loop) || !loop_is_counted(loop) ||
      !budget_allows_copies(nest, loop, 1))
    return false;
  bool changed = hoist_switches(nest, loop);
  List tests = fixed_tests(nest, loop);
  if (!tests.count) return changed;
  bool doubles = tests.count <= MOST_DOUBLINGS;
  if (doubles) tests.count = 1;
  const Expr *all = expr_long(&nest->pool, 1);
  for (int i = 0; i < tests.count; i++) {
    if (!usually_holds(loop, tests.items[i])) tests.items[i] = (void *)expr_not(tests.items[i]);
    all = expr_and(all, condition_moved(nest, tests.items[i]));
  }
  Stmt *copy = branch_off(nest, loop, all, PURPOSE_USUAL).copy;
  if (copy) settle_tests(nest, copy, &tests, true);
  if (copy && copy != loop && !doubles) name_version(nest, loop, "unusual conditions");
  if (copy != loop && doubles) settle_tests(nest, loop, &tests, false);
  return true;
}

static bool run(Nest *nest) { return rewrite_loops_and_copies(nest, unswitch_loop); }

const Pass unswitch_pass = {"unswitch",
                            "make the invariant tests of a rewritten loop before it",
                            run,
                            .needs = PROPERTY_COUNTED,
                            .invalidates = PROPERTIES_OF_EXPRESSIONS,
                            .cost = COST_VERSIONS};
