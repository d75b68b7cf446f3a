/* Gives a version to the case that a divisor is a multiple of a small one, as the group of a scale is of the
   fields in a word. Else each short group would start with a division.

     for %i { ... %i div %pack ... %i div %group ... }
       =>    if %group mod %pack == 0 { for %i { ... %i div %pack ... %i div (%pack * %words) ... } }
             else { the loop } */
#include "transforms/specialize/specialize.h"

enum { MOST_FIELDS = 64 };

static bool is_short(const Stmt *loop, const Division *low) {
  return division_is_slow(low) && low->slope && expr_is(low->slope, 1) &&
         (prove_le(facts_at(loop), low->divisor, expr_long(low->divisor->pool, MOST_FIELDS)) ||
          counts_fields(loop, low->divisor));
}

static bool version_pair(Nest *nest, Stmt *loop, const Division *low, const Division *high) {
  Guards guards = {.nest = nest};
  const Expr *small = expr_speculate(low->divisor);
  const Expr *large = expr_speculate(high->divisor);
  if (!need_divisor(&guards, loop, small) || !need_divisor(&guards, loop, large))
    return guards_undo(&guards, 0);
  const Expr *divides = expr_not(expr_binary(OP_MOD, large, small));
  bool is_open = decide(facts_at(loop), divides) == ANSWER_UNKNOWN;
  Branch branch = is_open ? branch_off(nest, loop, divides, PURPOSE_MODE) : (Branch){0};
  if (!branch.path) return guards_undo(&guards, 0);
  const Expr *times =
      keep_before(nest, branch.known, "times", high->let->result->type, expr_binary(OP_DIV, large, small));
  EACH_OF (Division, division, loop_divisions(nest, branch.copy))
    if (division_is_slow(division) && division->divisor == high->divisor)
      stmt_set_operand(division->let, 0,
                       expr_binary(division->op, division->dividend,
                                   expr_unary(OP_EXACT, high->let->result->type, expr_mul(small, times))));
  name_version(nest, loop, "divisors that do not nest");
  for (int i = 0; i < 2; i++) {
    Region *arm = &branch.path->owner->regions[i];
    as_version(make_version(nest, arm->first, arm->last))->sealed = true;
  }
  return true;
}

static bool version_loop(Nest *nest, Stmt *loop) {
  if (!loop_is_innermost(loop) || !loop_is(loop, TRAIT_WHOLE) || loop_is_scheduled(loop) ||
      as_loop(loop)->is.second || as_loop(loop)->version_name || !loop_may_get_vectors(loop) ||
      !extra_fits(nest, loop, 4))
    return false;
  List divisions = loop_divisions(nest, loop);
  EACH_ITEM (Division, low, divisions)
    EACH_ITEM (Division, high, (is_short(loop, low) ? divisions : (List){0}))
      if (division_is_slow(high) && expr_bare(high->dividend) == expr_bare(low->dividend) &&
          !expr_exact_quotient(high->divisor, low->divisor) &&
          !expr_exact_quotient(low->divisor, high->divisor) &&
          prove_fits(facts_at(loop), high->divisor, high->let->result->type) &&
          version_pair(nest, loop, low, high))
        return true;
  return false;
}

const Pass multiples_pass = {"multiples", "specialize a loop for a divisor that is a multiple of a small one",
                             .each_loop = version_loop, .needs = NEEDS_OF_SOURCE_LOOPS,
                             .cost = COST_VERSIONS};
