/* Finds the tests that a partition has left invariant in a run, such as one of the quotient. Each doubles the
   loop, so a loop with many gets one version for the case that all turn out as usual. */
#include "transforms/specialize/specialize.h"

enum { MOST_DOUBLINGS = 2 };

static void hoist_switch(Nest *nest, Stmt *loop, Stmt *choice) {
  Symbol *taken = insert_var(nest, loop, "arm", type_of(TYPE_SIGNED, 32), expr_long(&nest->pool, -1));
  Stmt *arm = insert_before(loop, make_get(nest, taken));
  Region *rest = choice->region;
  for (int i = 0; i < choice->region_count; i++) {
    const Expr *number = expr_long(&nest->pool, i);
    Stmt *branch =
        region_insert(rest, i ? NULL : choice, make_if(nest, expr_binary(OP_EQ, arm->result->expr, number)));
    region_splice(branch->regions, NULL, choice->regions[i].first);
    append_set(nest, &choice->regions[i], taken, number);
    rest = &branch->regions[1];
  }
  speculate_operands(choice);
  insert_before(arm, choice);
}

bool hoist_switches(Nest *nest, Stmt *loop) {
  bool changed = false;
  EACH_OF (Stmt, choice, stmt_subtree(nest, loop))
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

/* True if one outcome of an invariant test leaves the loop with none in it. */
static bool has_idle_inner_loops(const Stmt *loop) {
  EACH_NESTED (branch, loop_body(loop))
    for (int arm = 0; arm < 2 && branch->kind == STMT_IF && operands_are_invariant(branch, loop); arm++) {
      bool skips_all = true;
      EACH_NESTED (inner, loop_body(loop))
        skips_all &= inner->kind != STMT_FOR || arm_skips(&branch->regions[arm], inner);
      if (skips_all) return true;
    }
  return false;
}

static bool specialize_loop(Nest *nest, Stmt *loop) {
  bool is_run = loop_is_innermost(loop) || (loop_is(loop, TRAIT_PART) && has_idle_inner_loops(loop));
  if (!loop_merits_versions(nest, loop) || !is_run || !loop_is_counted(loop) ||
      !budget_allows_copies(nest, loop, 1))
    return false;
  bool changed = hoist_switches(nest, loop);
  List tests = fixed_tests(nest, loop);
  bool doubles = tests.count <= MOST_DOUBLINGS;
  Case usual = {.purpose = PURPOSE_USUAL, .other_name = doubles ? NULL : "unusual conditions"};
  EACH_ITEM (const Expr, test, tests)
    if (!doubles || !usual.premises.count)
      add_premise(&usual, (Premise){PREMISE_TEST, test, usually_holds(loop, test)});
  if (!tests.count || !case_pays(nest, loop, &usual, "invariant tests", 1)) return changed;
  Stmt *copy = specialize(nest, loop, &usual).copy;
  Stmt *settled[] = {copy, doubles && copy != loop ? loop : NULL};
  for (int i = 0; i < 2; i++) {
    if (!settled[i]) continue;
    simplify_region(nest, loop_body(settled[i]), facts_in_loop(settled[i]));
    /* It has another turn only with fewer tests, as folding may bring one back in a new form. */
    as_loop(settled[i])->pending = doubles && fixed_tests(nest, settled[i]).count < tests.count;
  }
  return true;
}

const Pass tests_pass = {"tests",
                         "specialize a rewritten loop for its invariant tests",
                         .each_loop = specialize_loop,
                         WITH_COPIES,
                         .needs = PROPERTY_COUNTED,
                         .cost = COST_VERSIONS};
