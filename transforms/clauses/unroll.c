/* The `unroll` clause. One test per tile picks a copy without bounds or index tests.

     for %t = 0 to %n div 4 {
       if every monotone test has its usual value at both ends { body(4 * %t) ... body(4 * %t + 3) }
       else { for %r = 0 to 4 { guarded body } }
     }
     for the rest { guarded body } */
#include "transforms/clauses/clauses.h"
#include "transforms/passes.h"

typedef struct {
  const Atom *test;
  bool holds;
} Settled;

static long arm_weight(const Region *arm) {
  long weight = 0;
  EACH_STMT (stmt, arm) weight += stmt_size(stmt);
  return region_falls_through(arm) ? weight : -1;
}

/* A test that turns near one end of the loop usually has the value of the other end. Otherwise the
   busier arm is taken for the usual one. */
static bool usual_value(const Stmt *loop, const Atom *test, bool busy_value) {
  const Expr *gap = comparison_gap(test);
  const Expr *inner_points[] = {expr_plus(loop_low(loop), MAX_UNROLL),
                                expr_plus(loop_high(loop), -MAX_UNROLL)};
  for (int i = 0; i < 2; i++) {
    Number there = expr_as_number(expr_at(gap, loop, inner_points[i]));
    if (there && mpz_cmpabs_ui(there, 2UL * MAX_UNROLL) < 0) return mpz_sgn(there) >= 0;
  }
  return busy_value;
}

static void collect_tests(Nest *nest, const Stmt *loop, const Expr *condition, bool busy_value,
                          List *hoisted) {
  const Atom *test = expr_as_atom(condition);
  if (test && (test->op == OP_AND || test->op == OP_OR))
    for (int i = 0; i < 2; i++) collect_tests(nest, loop, test->args[i], busy_value, hoisted);
  if (!test || (test->op != OP_LT && test->op != OP_LE)) return;
  const Expr *gap = expr_sub(test->args[1], test->args[0]);
  if (!affine_in(gap, loop).slope || !expr_is_total(facts_at(loop), gap)) return;
  EACH_ITEM (Settled, known, *hoisted)
    if (known->test == test) return;
  Settled entry = {test, usual_value(loop, test, busy_value)};
  LIST_ADD_COPY(nest_arena(nest), hoisted, entry);
}

static const Expr *settle_test(void *hoisted, const Atom *atom, const Expr *const *args) {
  EACH_ITEM (Settled, entry, *(List *)hoisted)
    if (entry->test == atom) return expr_long(atom->alone->pool, entry->holds);
  return atom_rebuild(atom, args);
}

static const Expr *usual_throughout(const Stmt *loop, const List *hoisted, const Expr *first, long factor) {
  const Expr *all = expr_long(first->pool, 1);
  EACH_ITEM (Settled, entry, *hoisted) {
    const Atom *test = entry->test;
    const Expr *exact = expr_binary(test->op, expr_speculate(expr_bare(test->args[0])),
                                    expr_speculate(expr_bare(test->args[1])));
    for (int end = 0; end < 2; end++)
      all = expr_and(
          all, expr_at(entry->holds ? exact : expr_not(exact), loop, expr_plus(first, end * (factor - 1))));
  }
  return all;
}

static void unroll_loop(Nest *nest, Stmt *loop, long factor) {
  List hoisted = {0};
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->kind == STMT_IF && enclosing_loop(stmt) == loop && hoisted.count < MAX_UNROLL / 4)
      collect_tests(nest, loop, stmt->operands[0],
                    arm_weight(&stmt->regions[0]) >= arm_weight(&stmt->regions[1]), &hoisted);
  Tiles tiles = strip_mine(nest, loop, factor);
  Stmt *choice = region_append(loop_body(tiles.loop),
                               make_if(nest, usual_throughout(loop, &hoisted, tiles.first, factor)));
  as_if(choice)->chance = 95;
  append_span(nest, loop, &choice->regions[1], tiles.first, expr_long(&nest->pool, factor), ROLE_SHORT);
  append_span(nest, loop, tiles.loop->region, tiles.rest, expr_sub(loop_high(loop), tiles.rest), ROLE_SHORT);
  rewrite_operands(loop_body(loop), settle_test, &hoisted);
  for (long i = 0; i < factor; i++) append_iteration(nest, loop, choice->regions, expr_plus(tiles.first, i));
  stmt_remove(loop);
}

static bool apply_clause(Nest *nest, Stmt *loop) {
  long factor = as_loop(loop)->clauses.unroll;
  if (!factor || !clause_has_trips(nest, loop, "unroll") || !clause_fits(nest, loop, "unroll", factor + 1))
    return false;
  nest_rewrote(nest, loop->site, "unrolled by %ld", factor);
  unroll_loop(nest, loop, factor);
  return true;
}

const Pass unroll_pass = {"unroll",    "apply the `unroll` clause", .each_loop = apply_clause,
                          INNER_FIRST, .needs = PROPERTY_COUNTED,   .invalidates = SPOILED_BY_SCHEDULES};
