/* Gives a loop a version for the divisors that a profile has mostly seen, if constants serve it better than
   any rewrite would. The loop is then planned for all other divisors, as it would be without a profile.

     for %i { %i div %d usual=3 }    =>    if %d == 3 { for %i { %i div 3 } } else { for %i { %i div %d } } */
#include "transforms/plan/planner.h"
#include "transforms/specialize/specialize.h"

static bool has_premise(const Case *that, const Expr *divisor) {
  EACH_ITEM (Premise, premise, that->premises)
    if (premise->e == divisor) return true;
  return false;
}

/* Returns the shortest period that the hints give an index, or zero. */
static long read_hints(Nest *nest, Stmt *loop, Case *usual, Map *methods) {
  long shortest = 0;
  EACH_OF (Division, division, loop_divisions(nest, loop)) {
    long value = nest->settings.measured ? as_let(division->let)->dominant : as_let(division->let)->usual;
    if (!value || !division_is_slow(division) || !expr_is_total(facts_at(loop), division->divisor) ||
        decide(facts_at(loop), expr_binary(OP_EQ, division->divisor, expr_long(&nest->pool, value))) ==
            ANSWER_NO)
      continue;
    Method method = constant_division_method(nest, division->let, value);
    map_put(methods, division->let, arena_copy(nest_arena(nest), &method, sizeof method));
    if (!has_premise(usual, division->divisor))
      add_premise(usual, (Premise){PREMISE_VALUE, division->divisor, value});
    if (division->slope && (!shortest || value < shortest)) shortest = value;
  }
  return shortest;
}

/* The other loops keep their names, by which the measurement knows them. */
static void mark_measured_version(Nest *nest, int site, Branch branch, const Case *usual) {
  EACH_ITEM (Premise, premise, usual->premises)
    nest_rewrote(nest, site, "added a version for the divisor %ld, which dominated", premise->value);
  if (!branch.path) return;
  EACH_NESTED (copy, branch.path)
    if (copy->kind == STMT_FOR) as_loop(copy)->is.observed = true;
}

/* Versions in it would change what is built for those, which took the benchmark `conv_transposed` to a sixth
   of its measured speed. */
static bool is_in_dividing_loop(Nest *nest, const Stmt *loop) {
  while ((loop = enclosing_loop(loop)))
    if (loop_divisions(nest, loop).count) return true;
  return false;
}

static bool observe_loop(Nest *nest, Stmt *loop) {
  if (nest->settings.measured && (!loop_is_innermost(loop) || is_in_dividing_loop(nest, loop))) return false;
  Case usual = {.purpose = PURPOSE_USUAL, .other_name = nest->settings.measured ? NULL : "other divisors"};
  Map methods = map_new(nest_arena(nest));
  long period = read_hints(nest, loop, &usual, &methods);
  if (!usual.premises.count || loop_is_scheduled(loop) || as_loop(loop)->clauses.simd ||
      !budget_allows(nest, 2 * stmt_size(loop)) || !constants_pay(nest, loop, &methods, period))
    return false;
  /* Each copy keeps a version of its own, for the guards that only it needs. */
  Branch branch = specialize(nest, make_version(nest, loop, loop), &usual);
  if (branch.copy && nest->settings.measured)
    mark_measured_version(nest, loop->site, branch, &usual);
  else if (branch.copy)
    nest_rewrote(nest, loop->site, "added a version for the divisors of the profile");
  return true;
}

const Pass observe_pass = {"observe",
                           "add a version for the divisors that a profile has observed",
                           .each_loop = observe_loop,
                           WITH_COPIES,
                           .needs = NEEDS_OF_SOURCE_LOOPS,
                           .cost = COST_VERSIONS};
