/* The `expect` clause: a copy of the loop for each listed divisor, in which the divisor is constant. With
   `only`, a guard sends all others to the original. */
#include "transforms/clauses/clauses.h"
#include "transforms/specialize/specialize.h"

static const Division *first_run_time_division(Nest *nest, const Stmt *loop) {
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (!expr_as_number(division->divisor)) return division;
  return NULL;
}

static bool has_dividing_inner_loop(Nest *nest, const Stmt *loop) {
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->kind == STMT_FOR && first_run_time_division(nest, stmt)) return true;
  return false;
}

static bool expects(const Stmt *loop) {
  return loop->kind == STMT_FOR && as_loop(loop)->clauses.expected_count && !stmt_is_frozen(loop);
}

static bool need_expected(Guards *guards, const Stmt *loop, const Expr *divisor, const Clauses *clauses) {
  Pool *pool = divisor->pool;
  const Expr *listed = expr_long(pool, 0);
  for (int i = 0; i < clauses->expected_count; i++)
    listed = expr_binary(OP_OR, listed, expr_binary(OP_EQ, divisor, expr_long(pool, clauses->expected[i])));
  return need_condition(guards, loop, listed, REASON_EXPECTED);
}

static Stmt *outermost_below(Stmt *stmt, const List *limits) {
  while (!list_has(limits, stmt_parent(stmt))) stmt = stmt_parent(stmt);
  return stmt;
}

static bool expect_divisors(Nest *nest, Stmt *loop) {
  Clauses clauses = as_loop(loop)->clauses;
  as_loop(loop)->clauses.expected_count = 0;
  const Division *division = first_run_time_division(nest, loop);
  if (!division || !clause_fits(nest, loop, "expect", clauses.expected_count)) return false;
  const char *text = division->let->source_text;
  Guards guards = {.nest = nest};
  bool is_closed = clauses.only && need_expected(&guards, loop, division->divisor, &clauses);
  if (clauses.only && !is_closed)
    nest_remark(nest, REMARK_DROPPED, loop->site,
                "'only' cannot be applied: no test before the loop can find the divisor of '%s' to be an "
                "expected one",
                text);
  /* Each copy keeps a version of its own, for the guards that only it needs. */
  Stmt *anchor = make_version(nest, loop, loop);
  /* Behind the guard and the other tests, the last divisor needs no test of its own. */
  List tests = list_of(nest_arena(nest), stmt_parent(guards.added.count ? guards.added.items[0] : anchor));
  long size = stmt_size(loop);
  for (int i = 0; i < clauses.expected_count; i++) {
    long value = clauses.expected[i];
    Case expected = divisor_case(division->divisor, value, PURPOSE_USUAL);
    nest->source_size += size;
    nest_rewrote(nest, loop->site, "added a version of '%s' for the divisor %ld", text, value);
    if (is_closed && i == clauses.expected_count - 1) {
      use_case(nest, outermost_below(anchor, &tests), &expected);
      return true;
    }
    Branch branch = specialize(nest, anchor, &expected);
    if (branch.copy == anchor) return true;
    list_add(nest_arena(nest), &tests,
             branch.known != branch.copy ? branch.path->owner : stmt_parent(anchor));
  }
  if (tests.count > 1) name_version(nest, anchor, "other divisors");
  return true;
}

static bool run(Nest *nest) {
  EACH_OF (Stmt, loop, stmts_where(nest, expects))
    if (has_dividing_inner_loop(nest, loop)) as_loop(loop)->clauses.expected_count = 0;
  bool changed = false;
  for (List left; (left = stmts_where(nest, expects)).count;)
    changed |= expect_divisors(nest, left.items[left.count - 1]);
  return changed;
}

const Pass expect_pass = {"expect", "add versions for the divisors that an `expect` clause lists", .run = run,
                          .needs = PROPERTY_VERSIONED | PROPERTY_UNSPLIT};
