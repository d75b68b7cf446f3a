/* Cuts a loop at the breakpoints that come once, so that the long parts have none.
     for %r = 0 to %d { if %r == 0 { a } else { b } }    =>    a; for %r = 1 to %d { b }
   Before a loop is planned, it is cut where the way that it divides changes: at a test that leads to a
   division, and where a truncated dividend passes zero. Once it has lost a division, it is cut at every test
   of its index. A quotient that takes two values is such a test, which the strategy writes out:
     (%j + 1) mod %n  for 0 <= %j < %n    =>    select(%j + 1 < %n, %j + 1, %j + 1 - %n) */
#include "transforms/plan/planner.h"
#include "transforms/strategies/shared.h"

/* Padding on both sides takes two cuts, and a reflection there up to four. Those near an end count as one. */
enum { MOST_CUTS = 4, LONGEST_END = 8 };
/* Cycles for the bounds of the parts, from the sweep of trip counts on Zen 3. */
enum { CUT_ENTRY = 10 };

extern const Strategy cut_strategy;

/* Provable, or true for all but the smallest divisors. */
static bool need_margin(Guards *guards, const Stmt *loop, const Expr *margin, const Expr *divisor) {
  if (prove_nonnegative(facts_in_loop(loop), margin)) return true;
  const Expr *rest;
  long multiple;
  long shortfall;
  return !expr_as_number(divisor) && expr_as_long(expr_divide(margin, divisor, &rest), &multiple) &&
         multiple > 0 && expr_as_long(rest, &shortfall) && shortfall >= -LONGEST_END &&
         need_nonnegative(guards, loop, margin, REASON_DIVISOR_EXCEEDS_OFFSETS);
}

/* Gives the lesser quotient. */
static bool can_compare(Guards *guards, Stmt *loop, const Division *division, long *quotient) {
  if (!loop_is_counted(loop) || !division->slope || division->op == OP_AND) return false;
  const Expr *x = expr_bare(division->dividend);
  const Expr *d = division->divisor;
  bool rises = expr_is(division->slope, 1);
  if ((!rises && !expr_is(division->slope, -1)) || !division_matters(guards->nest, division, loop))
    return false;
  const Expr *ends[] = {expr_at(x, loop, loop_low(loop)), expr_at(x, loop, expr_plus(loop_high(loop), -1))};
  static const long quotients[] = {0, 1, -1};
  int kept = guards->added.count;
  for (int i = 0; i < (division_truncates(division) ? 2 : 3); i++) {
    long q = *quotient = quotients[i];
    if (need_divisor(guards, loop, d) &&
        need_margin(guards, loop, expr_sub(ends[!rises], expr_times(d, q)), d) &&
        need_margin(guards, loop, expr_sub(expr_plus(expr_times(d, q + 2), -1), ends[rises]), d))
      return true;
    guards_undo(guards, kept);
  }
  return false;
}

bool has_two_quotients(Nest *nest, Stmt *loop, const Division *division) {
  Guards guards = {.nest = nest};
  bool compares = can_compare(&guards, loop, division, &(long){0});
  guards_undo(&guards, 0);
  return compares;
}

/* Every later candidate starts from this one. */
static void propose(Subject *subject) {
  Guards guards = {.nest = subject->nest};
  Method method = METHOD_OF_GROUPS;
  method.step = "cut";
  EACH_ITEM (Division, division, subject->divisions)
    if (can_compare(&guards, subject->loop, division, &(long){0}))
      set_method(subject, &subject->start, division->let, method);
  if (!subject->start.methods.count) return;
  add_step(subject, &subject->start, "cut", 1);
  subject->start.entry += CUT_ENTRY;
  add_overlap_tests(subject, &subject->start, &guards);
  guards_undo(&guards, 0);
  offer(subject, candidate_like(subject, &subject->start, &cut_strategy, "cut", RANK_BASE));
}

static void compare(Nest *nest, Stmt *loop, const Division *division, long q) {
  const Expr *x = expr_bare(division->dividend);
  const Expr *turn = expr_times(division->divisor, q + 1);
  const Expr *early = expr_binary(OP_LT, division->dividend, turn);
  stmt_set_operand(
      division->let, 0,
      operator_is_quotient(division->op)
          ? expr_select(early, expr_long(x->pool, q), expr_long(x->pool, q + 1))
          : expr_select(early, expr_sub(x, expr_times(division->divisor, q)), expr_sub(x, turn)));
  as_loop(loop)->is.rewritten = true;
  if (loop_is(loop, TRAIT_MAIN))
    nest_rewrote(nest, loop->site, "cut at the wrap-around of '%s'", division->let->source_text);
}

static bool build(Nest *nest, Stmt *loop, long from) {
  (void)from;
  bool changed = false;
  EACH_OF (Division, division, planned_divisions(nest, loop, "cut")) {
    long quotient;
    if (!can_compare(&(Guards){.nest = nest}, loop, division, &quotient)) continue;
    compare(nest, loop, division, quotient);
    changed = true;
  }
  return changed;
}

const Strategy cut_strategy = {"cut", "turn a division with two possible quotients into a comparison",
                               ROUND_PARTITION, propose,
                               .builders = {{"cut", AT_PARTITION, .build = build, .outer_first = true}}};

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

/* Under a test, the dividend is often negative where that fails, or the divisor is zero. */
static bool changes_division(Nest *nest, const Stmt *loop, const Turn *turn) {
  List divisions = loop_divisions(nest, loop);
  bool is_branch = turn->at->kind == STMT_IF && turn->at->operands[0] == turn->test->alone &&
                   (turn->test->op == OP_LT || turn->test->op == OP_LE);
  EACH_ITEM (Division, division, divisions) {
    if (!division->slope) continue;
    if (is_branch && stmt_contains(turn->at, division->let) && division_is_slow(division) &&
        !prove_nonnegative(facts_in_loop(loop), division->dividend))
      return true;
    if (turn->kind != TURN_OF_SIGN || turn->at != division->let) continue;
    bool rises = mpz_sgn(expr_as_number(division->slope)) > 0;
    const Expr *least =
        expr_at(expr_bare(division->dividend), loop, rises ? loop_low(loop) : expr_plus(loop_high(loop), -1));
    return looks_negative(least, division->divisor) &&
           !prove_nonnegative(facts_at(turn->at), division->dividend) &&
           division_matters(nest, division, (Stmt *)loop);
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
static long distance_to_end(const Stmt *loop, const Turn *turn, bool from_top) {
  long distance;
  const Expr *gap = from_top ? expr_sub(loop_high(loop), turn->first) : expr_sub(turn->past, loop_low(loop));
  return expr_as_long(gap, &distance) && distance <= LONGEST_END ? (distance > 0 ? distance : 0) : -1;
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
    bool from_top = distance_to_end(loop, turn, false) < 0;
    if (distance_to_end(loop, turn, from_top) > ends[from_top])
      ends[from_top] = distance_to_end(loop, turn, from_top);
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

/* The parts of a loop that is yet to be planned get versions of their own, so they need more room. */
static bool may_cut(Nest *nest, Stmt *loop, const Turn *turn, bool is_run) {
  if (is_run)
    return distance_to_end(loop, turn, false) < 0 && distance_to_end(loop, turn, true) < 0 &&
           budget_allows_copies(nest, loop, 1 + (turn->first != turn->past));
  return budget_allows(nest, 4 * stmt_size(loop)) &&
         (turn->kind != TURN_OF_SIGN ||
          need_divisor(&(Guards){.nest = nest}, loop, expr_bare(source_division(turn->at)->args[1])));
}

static bool cut_at_turns(Nest *nest, Stmt *loop, bool is_run, int *cuts_left) {
  List turns =
      *cuts_left ? loop_turns(nest, loop, is_run ? holds_back_vectors : changes_division) : (List){0};
  EACH_ITEM (Turn, turn, turns) {
    if (!may_cut(nest, loop, turn, is_run)) continue;
    --*cuts_left;
    if (is_run) become_run(nest, loop);
    Stmt *parts[] = {cut_at_turn(nest, loop, *turn), loop};
    for (int i = 0; i < 2; i++) {
      if (turn->kind == TURN_OF_SIGN) round_negative_dividends_up(nest, parts[i]);
      tidy_body(nest, parts[i]);
      cut_at_turns(nest, parts[i], is_run, cuts_left);
    }
    return true;
  }
  return false;
}

/* Unrolling a period settles its tests. */
static bool cut_loop(Nest *nest, Stmt *loop) {
  if (!loop_is_counted(loop) || !loop_is_innermost(loop)) return false;
  if (nest->properties & PROPERTY_UNSPLIT)
    return !loop_is_scheduled(loop) && cut_at_turns(nest, loop, false, &(int){1});
  if (!loop_merits_versions(nest, loop)) return false;
  bool changed = cut_off_ends(nest, loop);
  bool awaits_unrolling = enclosing_loop(loop) && planned(enclosing_loop(loop), "unroll");
  return (!awaits_unrolling && cut_at_turns(nest, loop, true, &(int){MOST_CUTS})) || changed;
}

const Pass turns_pass = {"turns", "cut loops where a test of the index, or the sign of a dividend, turns",
                         .each_loop = cut_loop, .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED,
                         .cost = COST_VERSIONS};
