/* Cuts a loop at the breakpoints that come once, so that the long parts have none.
     for %r = 0 to %d { if %r == 0 { a } else { b } }    =>    a; for %r = 1 to %d { b }
   Before a loop is planned, it is cut where the way that it divides changes: at a test that leads to its
   divisions or out of it, and where a truncated dividend passes zero. Once it has lost a division, it is cut
   at every test of its index. An exit that stands still in it is tested before it. */
#include "transforms/plan/planner.h"
#include "transforms/strategies/walk/walk.h"

/* Three tests that may turn in any order take seven cuts. Those near an end count as one. */
enum { MOST_CUTS = 8 };
/* Two borders, each with a bound that is read only past the one before, and an exit. */
enum { MOST_ROUNDS = 5 };

/* True for a start such as `-radius`, but not for `at - lag + size`, whose writer has seen to its sign. */
static bool looks_negative(const Expr *start, const Expr *divisor) {
  const Expr *rest;
  const Expr *multiple = expr_divide(start, divisor, &rest);
  if (!expr_as_number(divisor) && multiple->count && mpz_sgn(multiple->terms->coefficient) > 0) return false;
  bool subtracts = false;
  bool adds = false;
  EACH_TERM (term, start) *(mpz_sgn(term->coefficient) < 0 ? &subtracts : &adds) = true;
  return subtracts && !adds;
}

/* Their lets. A divisor that is read under a test may turn out to be invariant once that is cut out. */
static List divisions_that_matter(Nest *nest, const Stmt *loop) {
  List lets = {0};
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (division->slope && division_matters(nest, division, (Stmt *)loop))
      list_add(nest_arena(nest), &lets, division->let);
  EACH_NESTED (let, loop_body(loop))
    if (let_uses_divider(let) && !expr_is_invariant(source_division(let)->args[1], loop) &&
        !why_automatic_mode_leaves(nest, let, loop))
      list_add(nest_arena(nest), &lets, let);
  return lets;
}

/* The arm that an outcome of the turn's test leads to, whatever else its branch tests. Or null. */
static const Region *arm_for(const Turn *turn, bool holds) {
  if (turn->at->kind != STMT_IF || (turn->test->op != OP_LT && turn->test->op != OP_LE)) return NULL;
  const Expr *outcome = with_outcome(turn->at->operands[0], turn->test->alone, holds);
  return expr_as_number(outcome) ? &turn->at->regions[expr_is(outcome, 0)] : NULL;
}

/* Under a test, the dividend is often negative where that fails, or the divisor is zero. */
static bool arm_changes_divisions(const Region *arm, const Stmt *loop, const List *divisions) {
  int skipped = 0;
  EACH_ITEM (Stmt, let, *divisions) {
    if (!arm_skips(arm, let)) continue;
    const Expr *dividend = source_division(let)->args[0];
    if (let_uses_divider(let) && affine_in(dividend, loop).slope &&
        !prove_nonnegative(facts_in_loop(loop), dividend))
      return true;
    skipped++;
  }
  return divisions->count &&
         (skipped == divisions->count || (arm_leaves(arm, loop) && stmt_parent(arm->owner) == loop));
}

static bool changes_division(Nest *nest, const Stmt *loop, const Turn *turn) {
  List divisions = divisions_that_matter(nest, loop);
  for (int holds = 0; holds < 2; holds++)
    if (arm_for(turn, holds) && arm_changes_divisions(arm_for(turn, holds), loop, &divisions)) return true;
  EACH_OF (Division, division, (turn->kind == TURN_OF_SIGN ? loop_divisions(nest, loop) : (List){0})) {
    if (turn->at != division->let || !list_has(&divisions, turn->at) || !expr_as_number(division->slope))
      continue;
    bool rises = mpz_sgn(expr_as_number(division->slope)) > 0;
    const Expr *least =
        expr_at(expr_bare(division->dividend), loop, rises ? loop_low(loop) : expr_plus(loop_high(loop), -1));
    return looks_negative(least, division->divisor) &&
           !prove_nonnegative(facts_at(turn->at), division->dividend);
  }
  return false;
}

/* A minimum or maximum of values costs little, but one in an address makes a gather. */
static bool holds_back_vectors(Nest *nest, const Stmt *loop, const Turn *turn) {
  (void)nest, (void)loop;
  List atoms = stmt_is_access(turn->at) ? expr_atoms(turn->at->operands[0]) : (List){0};
  return turn->kind == TURN_OF_TEST || list_has(&atoms, turn->test);
}

/* Below zero, truncation rounds up. */
static void round_up(Nest *nest, const Division *division) {
  Stmt *let = division->let;
  const Expr *const *args = source_division(let)->args;
  const Expr *slack = expr_plus(division->divisor, -1);
  const Expr *x = expr_unary(OP_EXACT, let->result->type, expr_add(args[0], slack));
  Stmt *floor = insert_before(
      let, make_let(nest, let->result->name, let->result->type,
                    expr_binary(division->op == OP_DIV ? OP_FLOORDIV : OP_FLOORMOD, x, args[1])));
  let_stands_for(floor, let);
  stmt_set_operand(let, 0,
                   division->op == OP_DIV ? floor->result->expr : expr_sub(floor->result->expr, slack));
}

static void round_negative_dividends_up(Nest *nest, Stmt *loop) {
  EACH_OF (Division, division, loop_divisions(nest, loop)) {
    Facts facts = facts_at(division->let);
    Type type = division->let->result->type;
    if (division_truncates(division) && prove_positive(facts, expr_times(division->dividend, -1)) &&
        prove_fits(facts, division->dividend, type) &&
        prove_fits(facts, source_division(division->let)->args[1], type) &&
        need_divisor(&(Guards){.nest = nest}, loop, division->divisor))
      round_up(nest, division);
  }
}

static void tidy_body(Nest *nest, Stmt *loop) { simplify_region(nest, loop_body(loop), facts_in_loop(loop)); }

/* How many iterations lie between the turn and that end of the loop, or -1 if that is not a few. */
static long distance_to_end(Nest *nest, const Stmt *loop, const Turn *turn, bool from_top) {
  long distance;
  const Expr *gap = from_top ? expr_sub(loop_high(loop), turn->first) : expr_sub(turn->past, loop_low(loop));
  return expr_as_long(gap, &distance) && distance <= reach_of_taps(nest, loop) ? (distance > 0 ? distance : 0)
                                                                               : -1;
}

static void insert_end(Nest *nest, Stmt *loop, Stmt *before, const Expr *low, const Expr *high) {
  Stmt *part =
      region_insert(loop->region, before, append_loop_like(nest, loop, &(Region){0}, low, high, ROLE_SHORT));
  append_iteration(nest, loop, loop_body(part), part->result->expr);
}

static bool cut_off_ends(Nest *nest, Stmt *loop) {
  List turns = loop_turns(nest, loop, holds_back_vectors);
  long ends[2] = {0};
  EACH_ITEM (Turn, turn, turns) {
    bool from_top = distance_to_end(nest, loop, turn, false) < 0;
    if (distance_to_end(nest, loop, turn, from_top) > ends[from_top])
      ends[from_top] = distance_to_end(nest, loop, turn, from_top);
  }
  int copies = (ends[0] > 0) + (ends[1] > 0);
  if (!copies || !budget_allows_copies(nest, loop, copies)) return false;
  const Expr *steady = expr_plus(loop_low(loop), ends[0]);
  const Expr *end = expr_plus(loop_high(loop), -ends[1]);
  if (ends[0]) insert_end(nest, loop, loop, loop_low(loop), expr_binary(OP_MIN, steady, loop_high(loop)));
  if (ends[1]) insert_end(nest, loop, loop->next, expr_binary(OP_MAX, steady, end), loop_high(loop));
  stmt_set_operand(loop, 0, steady);
  stmt_set_operand(loop, 1, end);
  tidy_body(nest, loop);
  become_run(nest, loop);
  return true;
}

/* A part that still divides gets guards and a plan of its own. Any other is finished. */
static void settle_part(Nest *nest, Stmt *part) {
  if (!loop_has_work(part)) {
    as_loop(part)->is.planned = as_loop(part)->is.rewritten = true;
  } else if (region_falls_through(loop_body(part))) {
    ensure_entered(nest, part);
    make_version(nest, part, part);
  }
}

/* The parts get versions of their own, so they need room. */
static bool cut_source_loop(Nest *nest, Stmt *loop) {
  if (!loop_is_counted(loop) || !loop_is_innermost(loop) || loop_is_scheduled(loop) ||
      !budget_allows(nest, 4 * stmt_size(loop)))
    return false;
  EACH_OF (Turn, turn, loop_turns(nest, loop, changes_division)) {
    if (turn->kind == TURN_OF_SIGN &&
        !need_divisor(&(Guards){.nest = nest}, loop, expr_bare(source_division(turn->at)->args[1])))
      continue;
    Stmt *parts[] = {cut_at_turn(nest, loop, *turn), loop};
    for (int i = 0; i < 2; i++) {
      if (turn->kind == TURN_OF_SIGN) round_negative_dividends_up(nest, parts[i]);
      tidy_body(nest, parts[i]);
      settle_part(nest, parts[i]);
    }
    return true;
  }
  return false;
}

static List inner_turns(Nest *nest, const Stmt *run) {
  List turns = {0};
  EACH_OF (Turn, turn, loop_turns(nest, run, holds_back_vectors))
    if (distance_to_end(nest, run, turn, false) < 0 && distance_to_end(nest, run, turn, true) < 0)
      list_add(nest_arena(nest), &turns, turn);
  return turns;
}

/* False if the cuts or the budget run out first. */
static bool cut_at_all_turns(Nest *nest, Stmt *run, int *cuts_left) {
  List turns = inner_turns(nest, run);
  if (!turns.count || !region_falls_through(loop_body(run))) return true;
  const Turn *turn = turns.items[0];
  if (!*cuts_left || !budget_allows_copies(nest, run, 1 + (turn->first != turn->past))) return false;
  --*cuts_left;
  Stmt *parts[] = {cut_at_turn(nest, run, *turn), run};
  for (int i = 0; i < 2; i++) tidy_body(nest, parts[i]);
  return cut_at_all_turns(nest, parts[0], cuts_left) && cut_at_all_turns(nest, parts[1], cuts_left);
}

/* The parts that earlier cuts have made of its group count too. */
static int cuts_left_for(const Stmt *run) {
  const Stmt *groups = enclosing_loop(run);
  int cuts = MOST_CUTS;
  if (groups && groups->site == run->site)
    EACH_NESTED (part, loop_body(groups))
      cuts -= cuts && part != run && part->kind == STMT_FOR && as_loop(part)->role == ROLE_RUN &&
              !stmt_is_frozen(part);
  return cuts;
}

/* Where there are too many turns for a loop between each two, a walk finds them at run time. */
static bool cut_or_walk(Nest *nest, Stmt *run) {
  if (!inner_turns(nest, run).count || !budget_allows_copies(nest, run, 1)) return false;
  become_run(nest, run);
  int cuts = cuts_left_for(run);
  Stmt *trial = insert_before(run, make_block(nest));
  Stmt *copy = region_append(trial->regions, stmt_copy(nest, stmt_remove(run)));
  if (cut_at_all_turns(nest, copy, &cuts)) return true;
  insert_after(trial, run);
  stmt_remove(trial);
  return walk_turns(nest, run);
}

/* A step such as a stride of a convolution, by which a test of the index moves. Or null. */
static const Expr *unsigned_step(const Stmt *run) {
  EACH_NESTED (branch, loop_body(run))
    EACH_OF (const Atom, test, (branch->kind == STMT_IF ? stmt_atoms(branch) : (List){0})) {
      const Expr *step =
          test->op == OP_LT || test->op == OP_LE ? affine_in(comparison_gap(test), run).slope : NULL;
      const Atom *alone =
          step && step->count == 1 && step->terms->degree == 1 ? step->terms->factors[0] : NULL;
      if (alone && alone->symbol && decide(facts_at(run), at_least(alone->alone, 1)) == ANSWER_UNKNOWN)
        return alone->alone;
    }
  return NULL;
}

/* Returns the version in which it is positive, or else the run. */
static Stmt *give_step_a_sign(Nest *nest, Stmt *run) {
  const Expr *step =
      loop_is(run, TRAIT_MAIN) && budget_allows_copies(nest, run, 3) ? unsigned_step(run) : NULL;
  Stmt *copy = step ? branch_off(nest, run, at_least(step, 1), PURPOSE_USUAL).copy : NULL;
  if (!copy || copy == run) return run;
  demote(run, ROLE_SHORT);
  name_version(nest, run, "steps below 1");
  return copy;
}

/* If it holds, the first iteration is the last. What that does before it leaves is copied. */
static bool test_exit_before(Nest *nest, Stmt *run) {
  EACH_STMT (branch, loop_body(run)) {
    if (branch->kind != STMT_IF || !arm_leaves(branch->regions, run) ||
        !operands_are_invariant(branch, run) || !runs_every_iteration(branch, run) ||
        expr_as_number(branch->operands[0]))
      continue;
    ensure_entered(nest, run);
    Stmt *test = insert_before(run, make_if(nest, expr_speculate(branch->operands[0])));
    *as_if(test) = *as_if(branch);
    if (!expr_is_total(facts_at(test), test->operands[0])) return stmt_remove(test);
    stmt_set_operand(branch, 0, expr_long(&nest->pool, 1));
    append_iteration(nest, run, test->regions, loop_low(run));
    stmt_set_operand(branch, 0, expr_long(&nest->pool, 0));
    return true;
  }
  return false;
}

/* Unrolling a period settles its tests. */
static bool cut_run(Nest *nest, Stmt *run) {
  if (!loop_is_counted(run) || !loop_is_innermost(run) || !loop_merits_versions(nest, run)) return false;
  if (test_exit_before(nest, run)) return true;
  bool changed = cut_off_ends(nest, run);
  if (enclosing_loop(run) && planned(enclosing_loop(run), "unroll")) return changed;
  Stmt *signed_run = give_step_a_sign(nest, run);
  return cut_or_walk(nest, signed_run) || signed_run != run || changed;
}

/* A bound may be a load that stood behind the test before. */
static bool run(Nest *nest) {
  bool is_source = nest->properties & PROPERTY_UNSPLIT;
  int rounds = 0;
  for (; rounds < MOST_ROUNDS && rewrite_loops(nest, WITH_COPIES, is_source ? cut_source_loop : cut_run);
       rounds++) {
    simplify_nest(nest);
    if (rewrite_loops(nest, hoist_pass.order, hoist_pass.each_loop)) simplify_nest(nest);
  }
  return rounds > 0;
}

const Pass turns_pass = {"turns", "cut loops where a test of the index, or the sign of a dividend, turns",
                         .run = run, .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED, .cost = COST_VERSIONS};
