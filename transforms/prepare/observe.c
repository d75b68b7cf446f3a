/* Sees through GCC's value profiling, and keeps what it has observed.

     for %i { if %d == 30 chance=100 { %i div 30 } else { %i div %d } }
       =>    guard %d == 30; for %i { %i div 30 }

   A divisor that was usual but not the only one gets a version, as with `expect`. A remainder that GCC takes
   by subtracting becomes a remainder again, with a mark if that nearly always served. */
#include "transforms/prepare/prepare.h"
#include "transforms/specialize/specialize.h"

enum { NEVER = 2, MOSTLY = 90, ALWAYS = 99, MOST_TESTS = 12, MOST_VERSIONS = 2 };

static bool bears_on_divisor(const Expr *condition, const Stmt *loop) {
  EACH_NESTED (let, loop_body(loop))
    if (let_uses_divider(let))
      EACH_ITEM (Symbol, symbol, condition->symbols)
        if (expr_mentions(source_division(let)->args[1], symbol)) return true;
  return false;
}

static bool is_settled(const Stmt *test) {
  return as_if(test)->chance <= NEVER || as_if(test)->chance >= ALWAYS;
}

static Stmt *find_test(const Region *region, bool settled) {
  EACH_NESTED (test, region) {
    const Atom *atom = test->kind == STMT_IF && test->site != NO_SITE && as_if(test)->chance
                           ? expr_as_atom(test->operands[0])
                           : NULL;
    const Stmt *loop = atom && (atom->op == OP_EQ || atom->op == OP_NE) ? enclosing_loop(test) : NULL;
    if (loop && is_settled(test) == settled && !as_loop(loop)->is.host && !stmt_is_frozen(test) &&
        operands_are_invariant(test, loop) && expr_is_total(facts_at(loop), atom->alone) &&
        bears_on_divisor(atom->alone, loop))
      return test;
  }
  return NULL;
}

/* It compares true values, since the test itself may never run. */
static const Expr *usual_outcome(const Stmt *test) {
  const Atom *atom = expr_as_atom(as_if(test)->chance > 50 ? test->operands[0] : expr_not(test->operands[0]));
  return expr_binary(atom->op, expr_speculate(expr_bare(atom->args[0])),
                     expr_speculate(expr_bare(atom->args[1])));
}

static void use_divisor(Nest *nest, Stmt *first, const Expr *outcome) {
  const Atom *equality = expr_as_op(outcome, OP_EQ);
  long value;
  if (!equality || !expr_as_long(equality->args[1], &value) || value <= 0) return;
  Case observed = divisor_case(equality->args[0], value, PURPOSE_WORK);
  use_case(nest, first, &observed);
}

bool guard_observed_divisors(Guards *guards) {
  Nest *nest = guards->nest;
  int found = 0;
  for (Stmt *test; nest->settings.profiled && found < MOST_TESTS && (test = find_test(&nest->body, true));
       found++) {
    const Expr *outcome = usual_outcome(test);
    int before = guards->added.count;
    if (!need_condition(guards, enclosing_loop(test), outcome, REASON_OBSERVED)) break;
    stmt_set_operand(test, 0, expr_long(&nest->pool, as_if(test)->chance > 50));
    if (guards->added.count > before) use_divisor(nest, ((Stmt *)guards->added.items[before])->next, outcome);
    simplify_nest(nest);
  }
  return found > 0;
}

static bool add_observed_versions(Nest *nest) {
  int found = 0;
  for (Stmt *test; found < MOST_VERSIONS && (test = find_test(&nest->body, false)); found++) {
    Stmt *loop = enclosing_loop(test);
    if (!budget_allows(nest, stmt_size(loop))) break;
    const Expr *outcome = usual_outcome(test);
    Stmt *version = make_version(nest, loop, loop);
    Branch branch = branch_off(nest, version, outcome, PURPOSE_WORK);
    long chance = as_if(test)->chance;
    if (branch.path) as_if(branch.path->owner)->chance = chance > 50 ? chance : 101 - chance;
    if (branch.path) name_version(nest, version, "other divisors");
    if (branch.path) use_divisor(nest, branch.known, outcome);
    simplify_nest(nest);
  }
  return found > 0;
}

static Stmt *first_code(Stmt *stmt) {
  while (stmt && stmt_is_annotation(stmt)) stmt = stmt->next;
  return stmt;
}

/* if %x < %d { set $v = %x } else { %r = let (%x - %d) mod %d; set $v = %r }, for %x >= 0 */
static bool restore_remainder(Stmt *test, int side) {
  Stmt *direct = first_code(test->regions[side].first);
  Stmt *let = first_code(test->regions[!side].first);
  Stmt *set = let ? first_code(let->next) : NULL;
  if (!direct || direct->kind != STMT_SET || first_code(direct->next) || !set || set->kind != STMT_SET ||
      first_code(set->next) || set->target != direct->target || !let_uses_divider(let) ||
      source_division(let)->op != OP_MOD || expr_bare(set->operands[0]) != let->result->expr)
    return false;
  const Expr *x = direct->operands[0];
  const Expr *const *args = source_division(let)->args;
  const Expr *less = expr_sub(x, args[0]);
  if ((less->count && less != expr_bare(args[1])) || !expr_is_visible(expr_add(x, args[1]), test) ||
      !expr_is_total(facts_at(test), expr_add(x, args[1])) || !prove_nonnegative(facts_at(test), x) ||
      !prove_nonnegative(facts_at(let), args[0]) || !prove_positive(facts_at(direct), expr_sub(args[1], x)))
    return false;
  as_let(let)->is_small |=
      as_if(test)->chance && (side ? 101 - as_if(test)->chance : as_if(test)->chance) >= MOSTLY;
  stmt_set_operand(insert_before(test, let), 0,
                   expr_binary(OP_MOD, expr_speculate(x), expr_speculate(args[1])));
  insert_before(test, set);
  stmt_remove(test);
  return true;
}

static bool is_test_in_loop(const Stmt *stmt) {
  return stmt->kind == STMT_IF && !stmt_is_frozen(stmt) && enclosing_loop(stmt);
}

static bool run(Nest *nest) {
  if (!nest->settings.profiled) return false;
  bool changed = guard_observed_divisors(&(Guards){.nest = nest});
  changed |= add_observed_versions(nest);
  List tests = stmts_where(nest, is_test_in_loop);
  for (int i = tests.count; i--;)
    changed |= restore_remainder(tests.items[i], 0) || restore_remainder(tests.items[i], 1);
  return changed;
}

const Pass observe_pass = {"observe", "take the divisors that a profile has observed for constants",
                           .run = run, .needs = PROPERTY_VERSIONED | PROPERTY_UNSPLIT, .cost = COST_VERSIONS};
