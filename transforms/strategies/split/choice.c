/* Finds the division that a loop can be split on. */
#include "transforms/strategies/split/split.h"
#include <stdlib.h>

enum {
  LARGEST_SPLIT_STEP = 16,
  LARGEST_LOOP_WITH_EDGES = 150, /* A larger one is split without copies. */
  MOST_SPLIT_ACCESSES = 256      /* GCC takes many seconds over a split of more. */
};

static bool has_usable_step(const Division *division, long *slope) {
  return division->slope && expr_as_long(division->slope, slope) && *slope &&
         labs(*slope) <= LARGEST_SPLIT_STEP;
}

static bool need_power_of_two(Guards *guards, const Stmt *loop, const Expr *divisor) {
  const Expr *common_bits = expr_binary(OP_AND, divisor, expr_plus(divisor, -1));
  return need_condition(guards, loop, expr_not(common_bits), REASON_LOW_MASK);
}

bool can_split(Guards *guards, Stmt *loop, const Division *by) {
  long slope;
  int kept = guards->added.count;
  return (loop_is_counted(loop) && has_usable_step(by, &slope) &&
          expr_is_total(facts_at(loop), expr_add(by->offset, by->divisor)) &&
          (split_is_uneven(loop, by) ? need_divisor(guards, loop, by->divisor) : need_floor(guards, by)) &&
          (by->op != OP_AND || need_power_of_two(guards, loop, by->divisor)) &&
          need_moderate(guards, loop, by->divisor) &&
          need_moderate(guards, loop_body(loop)->first, dividend_throughout(by, loop))) ||
         guards_undo(guards, kept);
}

bool can_be_digit(Guards *guards, Stmt *loop, const Division *division) {
  long slope;
  if (has_usable_step(division, &slope))
    return !split_is_uneven(loop, division) && can_split(guards, loop, division);
  return !division->slope && division->op != OP_AND && !operator_is_quotient(division->op) &&
         need_floor(guards, division);
}

long split_step(const Division *by) { return labs(mpz_get_si(expr_as_number(by->slope))); }

bool split_resolves(const Division *by, const Division *other) {
  if (other->slope && other->op != OP_AND && expr_as_number(other->divisor) && expr_as_number(by->divisor) &&
      expr_as_number(other->slope) && other->slope != by->slope && split_step(by) == 1)
    return expr_exact_quotient(expr_mul(other->slope, by->divisor), other->divisor);
  return other->slope == by->slope && expr_exact_quotient(other->divisor, by->divisor) &&
         (other->op != OP_AND || divisions_agree(other, by));
}

bool split_is_shared(const Stmt *loop, const Division *by) {
  const Stmt *outer = enclosing_loop(loop);
  return outer && operands_are_invariant(loop, outer) && expr_is_invariant(by->offset, outer) &&
         expr_is_invariant(by->divisor, outer);
}

/* A run that must find its first and last group anew each time keeps one body. */
bool split_has_edges(const Stmt *loop, const Division *by) {
  long divisor;
  bool unrolls = expr_as_long(by->divisor, &divisor) && divisor <= LONGEST_UNROLLED_PERIOD;
  return loop_is_innermost(loop) && stmt_size(loop) <= LARGEST_LOOP_WITH_EDGES &&
         (!planned(loop, "plain") || unrolls) &&
         (loop_is(loop, TRAIT_WHOLE) || expr_as_number(by->divisor) || split_is_shared(loop, by));
}

const Expr *step_divides(const Division *by) {
  return expr_not(expr_binary(OP_FLOORMOD, by->divisor, expr_long(by->divisor->pool, split_step(by))));
}

bool split_may_be_uneven(const Stmt *loop, const Division *by) {
  return by->op != OP_AND && loop_is_innermost(loop) && !clauses_schedule(&as_loop(loop)->clauses);
}

bool split_is_uneven(const Stmt *loop, const Division *by) {
  if (!planned(loop, "plain") || !split_may_be_uneven(loop, by) || by->is_period) return false;
  return split_step(by) > 1 ||
         (division_truncates(by) && !prove_nonnegative(facts_at(by->let), by->dividend));
}

const Expr *split_serves(const Stmt *loop, const Division *by) {
  long least = planned(loop, "group");
  Pool *pool = by->divisor->pool;
  long step = split_step(by);
  const Expr *divides = split_may_be_uneven(loop, by) ? expr_long(pool, 1) : step_divides(by);
  if (least <= 1) return divides;
  const Expr *pays = at_least(by->divisor, least * step);
  EACH_STEP (period, loop, "period")
    if (period->value < least)
      pays = expr_binary(OP_OR, pays, expr_binary(OP_EQ, by->divisor, expr_long(pool, period->value * step)));
  return expr_and(divides, pays);
}

/* Higher is better: divisors that others are multiples of, then run-time ones, then large ones. */
static long merit(const Division *division, const List *all) {
  long resolved = 0;
  long constant = 0;
  EACH_ITEM (Division, other, *all)
    resolved += other->slope == division->slope && other->divisor != division->divisor &&
                expr_exact_quotient(other->divisor, division->divisor) && !expr_as_number(division->divisor);
  return (resolved << 32) +
         (expr_as_long(division->divisor, &constant) ? constant : (1L << 31) + division_is_slow(division));
}

/* A loop that holds others gains only where one split saves a chain of divisions. Else counting does. */
static bool has_chain(const Stmt *loop, const Division *division, const List *all) {
  EACH_ITEM (Division, other, *all)
    if (division_is_slow(other) && other->divisor != division->divisor &&
        expr_exact_quotient(other->divisor, division->divisor))
      return true;
  EACH_NESTED (stmt, loop_body(loop))
    if (let_uses_divider(stmt) && expr_mentions(stmt->operands[0], division->let->result)) return true;
  return false;
}

/* The benchmark `rows_unit_axis` adds 27 KB with both of its loops split, and 13 KB with the inner one. */
enum { ROOM_FOR_BOTH = 20 * 1024 };

/* Each copy of the loop would have all versions of an inner one that divides its own index. */
static bool holds_versions(const Stmt *loop) {
  EACH_NESTED (inner, loop_body(loop)) {
    const Stmt *own = enclosing_loop(inner);
    if (inner->kind == STMT_FOR && inner->site != loop->site && loop_is(inner, TRAIT_OUTER)) return true;
    if (own->site != loop->site && let_uses_divider(inner) &&
        expr_mentions(inner->operands[0], own->result) && !stmt_is_frozen(inner))
      return true;
  }
  return false;
}

static int moving_accesses(Nest *nest, Stmt *loop) {
  int count = 0;
  EACH_OF (Stmt, access, accesses_in(nest, loop)) count += expr_mentions(access->operands[0], loop->result);
  return count;
}

static bool is_candidate(Nest *nest, Stmt *loop, const Division *division, const List *all) {
  long slope;
  long divisor;
  if (!has_usable_step(division, &slope) || !division_matters(nest, division, loop)) return false;
  if (expr_as_long(division->divisor, &divisor) &&
      (divisor <= labs(slope) || (divisor % slope && !split_may_be_uneven(loop, division))))
    return false;
  bool splits_again =
      as_loop(loop)->role == ROLE_GROUPS ||
      (loop_is(loop, TRAIT_MAIN) && (loop_may_get_vectors(loop) || !loop_is_innermost(loop)) &&
       !clauses_schedule(&as_loop(loop)->clauses));
  if (!loop_is(loop, TRAIT_WHOLE) && !splits_again && !expr_as_number(division->divisor)) return false;
  return loop_is_innermost(loop) ||
         (has_chain(loop, division, all) && (room_left(nest) >= ROOM_FOR_BOTH || !holds_versions(loop))) ||
         foresee_interchange(nest, loop);
}

/* `i * 12 / 8` repeats its steps every two iterations, so the loop is split as for `i / 2`. Other divisions
   stand for themselves. */
static const Division *common_period(Nest *nest, const Stmt *loop, const Division *division) {
  long slope;
  long divisor;
  if (division->op == OP_AND || !division->slope || !expr_as_long(division->slope, &slope) ||
      !expr_as_long(division->divisor, &divisor) || divisor <= 0 || !slope || divisor % slope == 0)
    return division;
  long period = 1;
  while (period <= LONGEST_UNROLLED_PERIOD && slope * period % divisor) period++;
  if (period > LONGEST_UNROLLED_PERIOD) return division;
  Division by = {division->let,
                 OP_FLOORDIV,
                 loop->result->expr,
                 expr_long(&nest->pool, period),
                 expr_long(&nest->pool, 1),
                 expr_long(&nest->pool, 0),
                 .is_period = true};
  return arena_copy(nest_arena(nest), &by, sizeof by);
}

const Division *pick_split(Guards *guards, Stmt *loop, const List *divisions) {
  Nest *nest = guards->nest;
  if (!loop_is(loop, TRAIT_WHOLE) && !loop_is(loop, TRAIT_PART) &&
      (as_loop(loop)->role != ROLE_GROUPS || loop_is_scheduled(loop)))
    return NULL;
  List candidates = {0};
  EACH_ITEM (const Division, division, *divisions) {
    const Division *by = common_period(nest, loop, division);
    if (is_candidate(nest, loop, by, divisions)) list_add(nest_arena(nest), &candidates, by);
  }
  if (!candidates.count || (loop_is_innermost(loop) && moving_accesses(nest, loop) > MOST_SPLIT_ACCESSES))
    return NULL;
  while (candidates.count) {
    int best = 0;
    for (int i = 1; i < candidates.count; i++)
      if (merit(candidates.items[i], divisions) > merit(candidates.items[best], divisions)) best = i;
    if (can_split(guards, loop, candidates.items[best])) return candidates.items[best];
    candidates.items[best] = candidates.items[--candidates.count];
  }
  return NULL;
}

const Division *planned_split(Nest *nest, Stmt *loop) {
  List marked = planned_divisions(nest, loop, "split");
  const Division *by = marked.count ? common_period(nest, loop, marked.items[0]) : NULL;
  long slope;
  return by && loop_is_counted(loop) && has_usable_step(by, &slope) ? by : NULL;
}
