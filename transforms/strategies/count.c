/* Removes the division of any affine dividend by stepping its quotient and remainder.

   With dividend x0 + a * n, each iteration adds a div d to q and a mod d to r, and carries when r
   reaches d. That chain of compares is slow and scalar, so a small loop prefers a 32.32
   fixed-point fraction. Rounded up, its error after n steps is below (n + 1) / 2^32, which cannot
   reach the next multiple of 1 / d while trips * d <= 2^32. The whole part must fit 32 bits too. */
#include "transforms/plan/strategy.h"

enum { FRACTION_BITS = 32, MOST_COUNTERS = 4 /* More would spill. */ };

/* Of a step, and of the test that a fraction is exact. From the sweep of trip counts on Zen 3. */
enum { COUNTER_OPERATIONS = 5, COUNTER_LATENCY = 3, FRACTION_OPERATIONS = 2, FRACTION_ENTRY = 4 };
/* The dividend's own step, and the branch on its sign. */
enum { SIGN_OPERATIONS = 2 };
/* In statements. The taps of a convolution lost a quarter to that branch, and are about 45. */
enum { LARGEST_COPIED_NEST = 60 };

extern const Strategy count_strategy;

static Parts keep_divided(Nest *nest, Stmt *loop, const Expr *x, const Expr *d, bool floors) {
  Type type = nest_index_type();
  const Expr *quotient = keep_before(nest, loop, "q", type, expr_binary(floors ? OP_FLOORDIV : OP_DIV, x, d));
  return (Parts){quotient,
                 keep_before(nest, loop, "r", type, expr_binary(floors ? OP_FLOORMOD : OP_MOD, x, d))};
}

static bool may_round_up(const Division *division) {
  return division_truncates(division) && !prove_nonnegative(facts_at(division->let), division->dividend);
}

/* Counters round down. */
static Parts keep_start(Nest *nest, Stmt *loop, const Division *division) {
  const Expr *first = expr_speculate(expr_at(division->dividend, loop, loop_low(loop)));
  return keep_divided(nest, loop, expr_unary(OP_WRAP, nest_index_type(), first), division->divisor,
                      !division_truncates(division) || may_round_up(division));
}

/* Dividends are seldom negative, so a branch costs less than a choice of values. */
static Parts truncated(Nest *nest, const Division *division, Parts floor) {
  Stmt *let = division->let;
  Symbol *q = insert_var(nest, let, "q", nest_index_type(), floor.quotient);
  Symbol *r = insert_var(nest, let, "r", nest_index_type(), floor.remainder);
  Stmt *below = insert_before(let, make_if(nest, expr_not(at_least(division->dividend, 0))));
  *as_if(below) = (IfData){PURPOSE_SPECIAL, 1};
  const Expr *rounds = at_least(floor.remainder, 1);
  append_set(nest, below->regions, q, expr_add(floor.quotient, rounds));
  append_set(nest, below->regions, r,
             expr_select(rounds, expr_sub(floor.remainder, division->divisor), floor.remainder));
  const Expr *quotient = insert_before(let, make_get(nest, q))->result->expr;
  return (Parts){quotient, insert_before(let, make_get(nest, r))->result->expr};
}

/* The remainder of a step may equal the divisor, which spares a step of one its division. */
static Parts keep_step(Nest *nest, Stmt *loop, const Division *division) {
  const Expr *slope = expr_speculate(division->slope);
  if (prove_nonnegative(facts_at(loop), slope) && prove_le(facts_at(loop), slope, division->divisor))
    return (Parts){expr_long(&nest->pool, 0), slope};
  return keep_divided(nest, loop, expr_unary(OP_WRAP, nest_index_type(), slope), division->divisor, true);
}

static Parts carry(Nest *nest, Stmt *loop, const Division *division) {
  Type type = nest_index_type();
  const Expr *d = division->divisor;
  Parts start = keep_start(nest, loop, division);
  Parts step = keep_step(nest, loop, division);
  Symbol *q = insert_var(nest, loop, "q", type, start.quotient);
  Symbol *r = insert_var(nest, loop, "r", type, start.remainder);

  Stmt *first = loop_body(loop)->first;
  Parts now;
  now.quotient = insert_before(first, make_get(nest, q))->result->expr;
  now.remainder = insert_before(first, make_get(nest, r))->result->expr;
  insert_before(division->let,
                make_unary(nest, STMT_ASSUME,
                           expr_and(at_least(now.remainder, 0), expr_binary(OP_LT, now.remainder, d))));
  if (division_truncates(division) && !may_round_up(division))
    insert_before(division->let, make_unary(nest, STMT_ASSUME, at_least(now.quotient, 0)));
  /* The sign of the excess gives the carry, which keeps the chain of remainders to three operations. */
  const Expr *sum = expr_add(now.remainder, step.remainder);
  const Expr *excess = expr_unary(OP_WRAP, type, expr_sub(sum, d));
  const Expr *carry = expr_plus(expr_binary(OP_FLOORDIV, excess, expr_pow2(d->pool, type.bits - 1)), 1);
  append_set(nest, loop_body(loop), q,
             expr_unary(OP_WRAP, type, expr_add(expr_add(now.quotient, step.quotient), carry)));
  append_set(nest, loop_body(loop), r,
             expr_unary(OP_WRAP, type, expr_select(at_least(excess, 0), excess, sum)));
  return now;
}

static const Expr *keep_fraction(Nest *nest, Stmt *loop, const Expr *numerator, const Expr *d) {
  Type type = type_of(TYPE_UNSIGNED, 64);
  const Expr *scaled = expr_add(expr_mul(numerator, expr_pow2(&nest->pool, FRACTION_BITS)), expr_plus(d, -1));
  return keep_before(nest, loop, "fraction", type, expr_binary(OP_DIV, expr_unary(OP_WRAP, type, scaled), d));
}

static Parts accumulate(Nest *nest, Stmt *loop, const Division *division) {
  const Expr *d = division->divisor;
  const Expr *n = expr_sub(loop->result->expr, loop_low(loop));
  Parts start = keep_start(nest, loop, division);
  Parts step = keep_step(nest, loop, division);
  const Expr *fraction = keep_fraction(nest, loop, start.remainder, d);
  const Expr *unit = expr_pow2(&nest->pool, FRACTION_BITS);
  const Expr *rate = expr_add(expr_mul(step.quotient, unit), keep_fraction(nest, loop, step.remainder, d));
  Type word = type_of(TYPE_UNSIGNED, 2 * FRACTION_BITS);
  Type half = type_of(TYPE_SIGNED, FRACTION_BITS);
  fraction =
      expr_add(fraction, expr_mul(n, keep_before(nest, loop, "rate", word, expr_unary(OP_WRAP, word, rate))));
  const Expr *carried = expr_binary(OP_FLOORDIV, expr_unary(OP_WRAP, word, fraction), unit);
  Stmt *let = insert_before(loop_body(loop)->first,
                            make_kept(nest, "carried", half, expr_unary(OP_WRAP, half, carried)));
  const Expr *quotient = expr_add(start.quotient, let->result->expr);
  return (Parts){quotient, expr_sub(division->dividend, expr_mul(quotient, d))};
}

static bool need_word(Guards *guards, const Stmt *at, const Expr *e) {
  return need_fits(guards, at, e, nest_index_type(), REASON_WORD_SIZES);
}

/* A division that few iterations reach is cheaper left to a reciprocal. */
static bool can_count(Guards *guards, Stmt *loop, const Division *division) {
  int kept = guards->added.count;
  return (division->slope && division->slope->count && division_is_slow(division) &&
          division_matters(guards->nest, division, loop) && runs_every_iteration(division->let, loop) &&
          expr_is_total(facts_at(loop), expr_add(division->dividend, division->divisor)) &&
          need_divisor(guards, loop, division->divisor) && need_moderate(guards, loop, division->divisor) &&
          need_word(guards, division->let, division->dividend) && need_word(guards, loop, division->slope)) ||
         guards_undo(guards, kept);
}

/* Of several that agree, it lists the first. */
static List countable_divisions(Guards *guards, Stmt *loop, const List *divisions) {
  List chosen = {0};
  EACH_ITEM (Division, division, *divisions) {
    bool known = false;
    EACH_ITEM (Division, other, chosen) known |= divisions_agree(division, other);
    if (!known && chosen.count < MOST_COUNTERS && can_count(guards, loop, division))
      list_add(nest_arena(guards->nest), &chosen, division);
  }
  return chosen;
}

static List guard_counters(Nest *nest, Stmt *loop) {
  List marked = planned_divisions(nest, loop, "count");
  return countable_divisions(&(Guards){.nest = nest}, loop, &marked);
}

static void replace_all(Nest *nest, Stmt *loop, const List *chosen,
                        Parts (*strategy)(Nest *, Stmt *, const Division *)) {
  List all = loop_divisions(nest, loop);
  EACH_ITEM (Division, division, *chosen) {
    bool rounds_up = may_round_up(division);
    Parts floor = strategy(nest, loop, division);
    EACH_ITEM (Division, other, all) {
      if (!divisions_agree(division, other)) continue;
      Parts parts = rounds_up && may_round_up(other) ? truncated(nest, other, floor) : floor;
      stmt_set_operand(other->let, 0, part_for(other, parts));
    }
    note_replaced(nest, division, "a counter");
  }
}

static const Expr *fraction_is_exact(const Stmt *loop, const List *chosen) {
  const Expr *trips = loop_trips(loop);
  const Expr *exact = expr_long(trips->pool, 1);
  EACH_ITEM (Division, division, *chosen) {
    const Expr *d = division->divisor;
    const Expr *slope = expr_speculate(division->slope);
    const Expr *travel = expr_mul(trips, expr_add(expr_binary(OP_MAX, slope, expr_times(slope, -1)), d));
    exact = expr_and(exact, expr_binary(OP_LT, expr_mul(trips, d), expr_pow2(d->pool, FRACTION_BITS)));
    exact = expr_and(exact, expr_binary(OP_LT, travel, expr_mul(d, expr_pow2(d->pool, FRACTION_BITS - 1))));
  }
  return exact;
}

/* The test before the loop that the dividend is never negative. Null if none is needed, or there is none. */
static const Expr *rounds_down(Nest *nest, const Stmt *loop, const Division *division) {
  const Expr *least = may_round_up(division)
                          ? expr_tight_bound(facts_at(division->let), division->dividend, LOWER, loop)
                          : NULL;
  return least && expr_is_computable(nest, facts_at(loop), at_least(least, 0)) ? at_least(least, 0) : NULL;
}

/* Counts in a copy that runs where `suits` holds and no dividend is negative. Null if there is none. */
static Stmt *count_in_copy(Nest *nest, Stmt *loop, const List *chosen, const Expr *suits,
                           Parts (*strategy)(Nest *, Stmt *, const Division *)) {
  List natural = {0};
  EACH_ITEM (Division, division, *chosen) {
    const Expr *test = rounds_down(nest, loop, division);
    if (!test) continue;
    suits = expr_and(suits, test);
    list_add(nest_arena(nest), &natural, division);
  }
  Stmt *copy = expr_is_computable(nest, facts_at(loop), suits)
                   ? branch_off(nest, loop, suits, PURPOSE_USUAL).copy
                   : NULL;
  if (!copy) return NULL;
  List copies = {0};
  EACH_ITEM (Division, division, *chosen) {
    const Division *own = division_in_copy(nest, copy, loop, division);
    if (list_has(&natural, division))
      insert_before(own->let, make_unary(nest, STMT_ASSUME, at_least(own->dividend, 0)));
    list_add(nest_arena(nest), &copies, own);
  }
  replace_all(nest, copy, &copies, strategy);
  set_planned(copy, "count", 0);
  return copy;
}

static bool build_fraction(Nest *nest, Stmt *loop, long from) {
  List chosen =
      loop_is_counted(loop) && budget_allows(nest, stmt_size(loop)) ? guard_counters(nest, loop) : (List){0};
  if (!chosen.count) return false;
  const Expr *suits = expr_and(at_least(loop_trips(loop), from), fraction_is_exact(loop, &chosen));
  Stmt *copy = count_in_copy(nest, loop, &chosen, suits, accumulate);
  if (copy && copy != loop) name_version(nest, loop, "short loops or large values");
  return true;
}

/* The main loop would feel the test of a sign in each iteration, and so would a small nest of short rows. */
static bool merits_version_without_sign(Nest *nest, const Stmt *loop) {
  const Stmt *outer = enclosing_loop(loop);
  if (!extra_fits(nest, loop, 1) || (outer && as_loop(outer)->is.second)) return false;
  EACH_NESTED (inner, loop_body(loop))
    if (inner->kind == STMT_FOR && (!loop_is(inner, TRAIT_WHOLE) || loop_has_work(inner)) &&
        !loop_is(inner, TRAIT_BRIEF) && !stmt_is_frozen(inner))
      return false;
  if (has_inner_work(loop)) return stmt_size(loop) <= LARGEST_COPIED_NEST;
  return loop_is(loop, TRAIT_BRIEF) ? outer && outer->site != loop->site
                                    : loop_is(loop, TRAIT_WHOLE) && !as_loop(loop)->version_name;
}

static bool build_counters(Nest *nest, Stmt *loop, long from) {
  (void)from;
  List chosen = guard_counters(nest, loop);
  if (!chosen.count) return false;
  as_loop(loop)->scalar_cause =
      "its counter steps from one iteration to the next, as no split applies or pays";
  Stmt *copy = merits_version_without_sign(nest, loop)
                   ? count_in_copy(nest, loop, &chosen, expr_long(&nest->pool, 1), carry)
                   : NULL;
  if (copy == loop) return true;
  if (copy) name_version(nest, loop, "negative dividends");
  as_loop(loop)->is.second |= copy != NULL;
  replace_all(nest, loop, &chosen, carry);
  return true;
}

static Method counter_method(const Division *division, bool is_fraction) {
  int remainder = operator_is_quotient(division->op) ? 0 : 2;
  int sign =
      may_round_up(division) && !loop_is(enclosing_loop(division->let), TRAIT_MAIN) ? SIGN_OPERATIONS : 0;
  return (Method){"count",
                  sign + (is_fraction ? FRACTION_OPERATIONS + remainder : COUNTER_OPERATIONS - remainder), 2,
                  .pace = is_fraction ? 0 : COUNTER_LATENCY};
}

static Candidate *draft(Subject *subject, const List *counted, bool is_fraction) {
  Candidate *candidate =
      candidate_like(subject, &subject->start, &count_strategy, is_fraction ? "fraction" : "count",
                     is_fraction ? RANK_REFINEMENT : RANK_BASE);
  EACH_ITEM (Division, division, *counted) {
    EACH_ITEM (Division, other, subject->divisions)
      if (divisions_agree(division, other))
        set_method(subject, candidate, other->let, counter_method(other, is_fraction));
    const Expr *first = first_dividend(subject, division);
    double divide = set_up_division(subject, division);
    add_set_up(subject, candidate, first, division, expr_is(first, 0) ? 0 : divide * (1 + is_fraction));
    add_set_up(subject, candidate, division->slope, division,
               divide * (is_fraction + !expr_is(division->slope, 1)));
    candidate->entry += is_fraction ? FRACTION_ENTRY : 0.5;
  }
  add_step(subject, candidate, "count", 1);
  candidate->is_partial = true;
  return candidate;
}

static void propose(Subject *subject) {
  Guards guards = {.nest = subject->nest};
  List left = divisions_left(subject, &subject->start);
  List counted = countable_divisions(&guards, subject->loop, &left);
  guards_undo(&guards, 0);
  if (!counted.count) return;
  Candidate *base = draft(subject, &counted, false);
  offer(subject, base);
  if (!loop_is_counted(subject->loop) || subject->leaves_early || !merits_refinement(subject)) return;
  Candidate *fraction = draft(subject, &counted, true);
  fraction->parent = base;
  fraction->size = stmt_size(subject->loop);
  fraction->is_rare = true;
  offer(subject, fraction);
}

static bool foresee(const Subject *subject, Candidate *candidate, const Division *division, Course dividend) {
  if (!division_is_slow(division) || !course_is_steady(dividend)) return false;
  set_method(subject, candidate, division->let, counter_method(division, false));
  if (dividend.slope && division->slope) candidate->cycles.each_group += set_up_division(subject, division);
  return true;
}

static void write_threshold(const Subject *subject, const Candidate *candidate) {
  double pace = candidate_pace(subject, candidate, 1);
  if (candidate->parent) set_planned(subject->loop, "fraction", crossing(subject, candidate, pace, pace));
}

const Strategy count_strategy = {"count",
                                 "step the quotient and remainder of an affine dividend",
                                 ROUND_REPLACE,
                                 propose,
                                 {{"fraction", AT_REPLACE, .build = build_fraction},
                                  {"count", AT_REPLACE, .build = build_counters, .outer_first = true}},
                                 .foresee = foresee,
                                 .write = write_threshold};
