/* Gives each mode of a dividing loop a loop of its own, with its own guards and plan.

     for %i { if %grouped { ... %i div %d ... } else { ... } }
       =>    if %grouped { version sealed { for %i { ... %i div %d ... } } }
             else { version sealed { for %i { ... } } }

   A check that ends the loop becomes a guard. */
#include "transforms/specialize/specialize.h"

/* Each gets versions of its own. A loop with more, such as one unrolled over dimensions, is for the walk. */
enum { MOST_MODES = 6, MOST_ROUNDS = 12 };

static bool need_true(Guards *guards, const Stmt *at, const Expr *condition) {
  const Atom *test = expr_as_atom(condition);
  if (test && test->op == OP_AND && expr_is_boolean(test->args[0]) && expr_is_boolean(test->args[1]))
    return need_true(guards, at, test->args[0]) && need_true(guards, at, test->args[1]);
  const Stmt *loop = enclosing_loop(at);
  if (expr_is_invariant(condition, loop))
    return need_condition(guards, loop, condition_moved(guards->nest, condition), REASON_CHECKS_PASS);
  return test && (test->op == OP_LT || test->op == OP_LE) && expr_of_index(condition, loop) &&
         need_nonnegative(guards, at, comparison_gap(test), REASON_CHECKS_PASS);
}

/* The modes in which the loop cannot reach the statement. A check in one mode is no reason to fail another.
 */
static const Expr *modes_without(const Stmt *stmt, const Stmt *loop) {
  const Expr *modes = expr_long(loop->result->expr->pool, 0);
  for (const Stmt *at = stmt; at != loop; at = stmt_parent(at)) {
    const Stmt *parent = stmt_parent(at);
    if (parent->kind == STMT_IF && operands_are_invariant(parent, loop))
      modes = expr_binary(
          OP_OR, modes, at->region == parent->regions ? expr_not(parent->operands[0]) : parent->operands[0]);
    for (const Stmt *earlier = at->prev; earlier; earlier = earlier->prev)
      if (earlier->kind == STMT_IF && operands_are_invariant(earlier, loop) && !is_check(earlier, loop) &&
          !region_falls_through(earlier->regions))
        modes = expr_binary(OP_OR, modes, earlier->operands[0]);
  }
  return modes;
}

static bool ends_loop_at_once(const Stmt *branch, const Stmt *loop) {
  return branch->kind == STMT_IF && stmt_parent(branch) == loop && operands_are_invariant(branch, loop) &&
         !region_falls_through(branch->regions) && runs_every_iteration(branch, loop);
}

static bool guard_checks(Nest *nest, Stmt *loop) {
  bool changed = false;
  EACH_NESTED (branch, loop_body(loop)) {
    if (enclosing_loop(branch) != loop || !(is_check(branch, loop) || ends_loop_at_once(branch, loop)))
      continue;
    Guards guards = {.nest = nest, .for_digits = true};
    if (!need_true(&guards, branch,
                   expr_binary(OP_OR, modes_without(branch, loop), expr_not(branch->operands[0])))) {
      guards_undo(&guards, 0);
      continue;
    }
    stmt_set_operand(branch, 0, expr_long(&nest->pool, 0));
    changed = true;
  }
  return changed;
}

typedef enum { STAKE_NONE, STAKE_ADDRESS, STAKE_DIVISION } Stake;

static Stake stake_of(Nest *nest, Stmt *branch) {
  Stake stake = STAKE_NONE;
  EACH_OF (Stmt, part, stmt_subtree(nest, branch)) {
    if (let_uses_divider(part)) return STAKE_DIVISION;
    if (part->kind == STMT_FOR) return STAKE_NONE;
    if (source_division(part) || stmt_is_access(part) || part->kind == STMT_EXIT ||
        (part->kind == STMT_SET && part->target->type.kind != TYPE_DATA))
      stake = STAKE_ADDRESS;
  }
  return stake;
}

/* How many loops the region would become. The tests are added in the order of the text. */
static long count_modes(Nest *nest, const Stmt *loop, const Region *region, Stake least, List *tests) {
  long modes = 1;
  EACH_STMT (stmt, region) {
    int known = tests->count;
    if (stmt->kind == STMT_IF && stake_of(nest, stmt) >= least)
      collect_fixed_tests(nest, loop, stmt->operands[0], tests);
    bool parts = tests->count > known;
    long own = !parts;
    for (int i = 0; i < stmt->region_count && !region_is_fallback(&stmt->regions[i]); i++) {
      long inner = count_modes(nest, loop, &stmt->regions[i], least, tests);
      own = parts ? own + inner : own * inner;
    }
    modes = modes * own > MOST_MODES ? MOST_MODES + 1 : modes * own;
  }
  return modes;
}

/* A helper that rounds down may test the divisor's sign. */
static void name_if_negative(Nest *nest, Stmt *loop) {
  List divisions = as_loop(loop)->version_name ? (List){0} : loop_divisions(nest, loop);
  EACH_ITEM (Division, division, divisions)
    if (prove_positive(facts_at(loop), expr_times(division->divisor, -1)))
      return name_version(nest, loop, "negative divisors");
}

static bool part_modes(Nest *nest, Stmt *loop) {
  if (!loop_is_innermost(loop) || !loop_has_work(loop) || loop_is_scheduled(loop) || !loop_is_counted(loop))
    return false;
  for (Stake least = STAKE_ADDRESS; least <= STAKE_DIVISION; least++) {
    List tests = {0};
    long modes = count_modes(nest, loop, loop_body(loop), least, &tests);
    if (!tests.count || modes > MOST_MODES || !budget_allows(nest, 2 * modes * stmt_size(loop))) continue;
    Case mode = {.purpose = PURPOSE_MODE};
    add_premise(&mode, (Premise){PREMISE_TEST, tests.items[0], true});
    if (!case_pays(nest, loop, &mode, "modes", 1)) continue;
    Branch branch = specialize(nest, loop, &mode);
    for (int i = 0; i < 2 && branch.path; i++) {
      Region *arm = &branch.path->owner->regions[i];
      name_if_negative(nest, i ? loop : branch.copy);
      as_version(make_version(nest, arm->first, arm->last))->sealed = true;
    }
    return true;
  }
  return false;
}

static bool drop_checks(Nest *nest, Stmt *loop) {
  if (!loop_has_work(loop) || loop_is_scheduled(loop)) return false;
  return guard_checks(nest, loop) || (loop_is_innermost(loop) && hoist_switches(nest, loop));
}

/* A test may be of a load that stood behind the one before. */
static bool run(Nest *nest) {
  int rounds = 0;
  for (; rounds < MOST_ROUNDS &&
         (rewrite_loops(nest, OUTER_FIRST, drop_checks) || rewrite_loops(nest, WITH_COPIES, part_modes));
       rounds++) {
    simplify_nest(nest);
    if (rewrite_loops(nest, hoist_pass.order, hoist_pass.each_loop)) simplify_nest(nest);
  }
  return rounds > 0;
}

const Pass modes_pass = {"modes", "specialize a dividing loop for its modes, and guard its checks",
                         .run = run, .needs = NEEDS_OF_SOURCE_LOOPS, .cost = COST_VERSIONS};
