/* Splits a loop into groups of equal quotient, so that the division goes.

     for %c = 0 to %n {              for %q = 0 to %n div %d {
       ... %c div %d ...     =>        for %r = 0 to %d { ... %q ... }
     }                               }
                                     for %r = 0 to %n mod %d { ... %n div %d ... }

   A partial first group gets a loop like the last one's. A loop that is large, or holds others, keeps one
   body with clamped bounds. A falling dividend is mirrored, and a step that divides d is scaled out. */
#include "transforms/divisions/split.h"

#include "analysis/cost/cost.h"
#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/guards.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

#include <stdlib.h>

/* The dividend, mirrored if it falls, is step * (index + shift) + phase with 0 <= phase < step. */
typedef struct {
  Nest *nest;
  Stmt *loop;
  Division by;
  long step;
  bool falls;
  const Expr *period, *shift, *first, *end; /* The last two bound index + shift. */
  Symbol *q, *r;                            /* Stand for the new indices until the body is copied. */
} Split;

static bool has_usable_step(const Division *division, long *slope) {
  return division->slope && expr_as_long(division->slope, slope) && *slope &&
         labs(*slope) <= LARGEST_SPLIT_STEP;
}

static bool is_multiple(const Expr *e, const Expr *of) {
  const Expr *rest;
  expr_divide(e, of, &rest);
  return !rest->count;
}

static bool need_power_of_two(Guards *guards, const Stmt *loop, const Expr *divisor) {
  const Expr *common_bits = expr_binary(OP_AND, divisor, expr_plus(divisor, -1));
  return need_condition(guards, loop, expr_not(common_bits), REASON_LOW_MASK);
}

static bool need_preconditions(Guards *guards, const Split *split) {
  const Division *by = &split->by;
  return (need_floor(guards, by) &&
          (by->op != OP_AND || need_power_of_two(guards, split->loop, by->divisor)) &&
          need_moderate(guards, split->loop, by->divisor) &&
          need_moderate(guards, loop_body(split->loop)->first, by->dividend)) ||
         guards_undo(guards, 0);
}

/* Restates the divisions that the split can resolve in terms of q and r. The simplifier does the rest. */
static void restate_divisions(const Split *split, const List *related, const Expr *phase) {
  const Expr *d = split->by.divisor;
  const Expr *within = expr_add(expr_times(split->r->expr, split->step), phase);
  const Expr *quotient = split->falls ? expr_plus(expr_times(split->q->expr, -1), -1) : split->q->expr;
  const Expr *remainder = split->falls ? expr_sub(expr_plus(d, -1), within) : within;
  EACH_ITEM (Division, other, *related) {
    const Expr *excess = expr_sub(other->offset, split->by.offset);
    bool wants_quotient = operator_is_quotient(other->op);
    const Expr *x = expr_add(expr_add(expr_mul(quotient, d), remainder), excess);
    stmt_set_operand(other->let, 0,
                     other->divisor == d && !excess->count
                         ? (wants_quotient ? quotient : remainder)
                         : expr_binary(wants_quotient ? OP_FLOORDIV : OP_FLOORMOD, x, other->divisor));
  }
}

static List related_divisions(Guards *guards, const Split *split) {
  List related = {0};
  List all = loop_divisions(split->nest, split->loop);
  EACH_ITEM (Division, other, all) {
    if (other->slope != split->by.slope || !is_multiple(other->divisor, split->by.divisor)) continue;
    if (other->op == OP_AND ? divisions_agree(other, &split->by) : need_floor(guards, other))
      list_add(nest_arena(split->nest), &related, other);
  }
  return related;
}

static Stmt *append_run(const Split *split, Region *into, const Expr *q, const Expr *low, const Expr *high,
                        Role role) {
  Nest *nest = split->nest;
  Stmt *run = append_loop_like(nest, split->loop, into, low, high, role);
  const Expr *position = expr_add(expr_mul(q, split->period), run->result->expr);
  region_append(loop_body(run), make_unary(nest, STMT_ASSUME, expr_binary(OP_LE, split->first, position)));
  region_append(loop_body(run), make_unary(nest, STMT_ASSUME, expr_binary(OP_LT, position, split->end)));
  Map values = map_new(nest_arena(nest));
  map_put(&values, split->q, q);
  map_put(&values, split->r, run->result->expr);
  map_put(&values, split->loop->result, expr_sub(position, split->shift));
  region_clone(nest, loop_body(split->loop), loop_body(run), NULL, &values);
  return run;
}

static const Expr *keep_group(const Split *split, const Expr *position) {
  position = expr_unary(OP_EXACT, nest_index_type(), position);
  return keep_before(split->nest, split->loop, "group", nest_index_type(),
                     expr_binary(OP_FLOORDIV, position, split->period));
}

static const Expr *within_group(const Split *split, const Expr *position, const Expr *q) {
  return expr_sub(position, expr_mul(q, split->period));
}

static void append_clamped(const Split *split, Region *into) {
  const Expr *first = keep_group(split, split->first);
  const Expr *last = keep_group(split, expr_plus(split->end, -1));
  Stmt *groups = append_loop_like(split->nest, split->loop, into, first, expr_plus(last, 1), ROLE_GROUPS);
  const Expr *q = groups->result->expr;
  append_run(split, loop_body(groups), q,
             expr_binary(OP_MAX, within_group(split, split->first, q), expr_long(q->pool, 0)),
             expr_binary(OP_MIN, within_group(split, split->end, q), split->period), ROLE_RUN);
}

static void append_peeled(const Split *split, Region *into) {
  Nest *nest = split->nest;
  const Expr *zero = expr_long(&nest->pool, 0);
  const Expr *first_full = keep_group(split, expr_add(split->first, expr_plus(split->period, -1)));
  const Expr *last = keep_group(split, split->end);
  const Expr *before = expr_plus(first_full, -1);
  const Expr *start = within_group(split, split->first, before);
  Stmt *head = region_append(into, make_if(nest, expr_binary(OP_LT, start, split->period)));
  append_run(split, head->regions, before, start,
             expr_binary(OP_MIN, within_group(split, split->end, before), split->period), ROLE_EDGE);

  Stmt *groups = append_loop_like(nest, split->loop, into, first_full, last, ROLE_GROUPS);
  groups->operands[groups->operand_count++] = split->period;
  append_run(split, loop_body(groups), groups->result->expr, zero, split->period, ROLE_RUN);

  const Expr *rest = within_group(split, split->end, last);
  Stmt *tail =
      region_append(into, make_if(nest, expr_and(expr_binary(OP_LE, first_full, last), at_least(rest, 1))));
  append_run(split, tail->regions, last, zero, rest, ROLE_EDGE);
}

/* A run-time split of a run, which must find its first and last group anew each time. */
static bool repeats_set_up(const Stmt *loop, const Division *division) {
  return loop->role == ROLE_RUN && !expr_as_number(division->divisor) && !set_up_is_shared(loop, division);
}

static bool affords_copies(const Stmt *loop) {
  return loop_is_innermost(loop) && stmt_size(loop) <= LARGEST_PEELED_LOOP;
}

/* Leaves a copy for the cases that the split does not serve. False if those are all. */
static bool fork_unserved(const Split *split, bool always) {
  const Expr *step = expr_long(&split->nest->pool, split->step);
  const Expr *served = expr_not(expr_binary(OP_FLOORMOD, split->by.divisor, step));
  if (!always && !clauses_schedule(&split->loop->clauses) && affords_copies(split->loop))
    served = expr_and(served, at_least(loop_trips(split->loop), LEAST_TRIPS_TO_SPLIT));
  if (repeats_set_up(split->loop, &split->by))
    served =
        expr_and(served, expr_and(at_least(loop_trips(split->loop), LEAST_TRIPS_TO_SPLIT_AGAIN),
                                  at_least(split->by.divisor, LEAST_DIVISOR_TO_SPLIT_AGAIN * split->step)));
  served = expr_fold(facts_at(split->loop), served);
  if (!expr_as_number(served)) fork_loop(split->nest, split->loop, served, ROLE_SHORT);
  return !expr_is(served, 0);
}

bool split_loop(Nest *nest, Stmt *loop, const Division *division, bool always) {
  long slope;
  if (!loop_is_counted(loop) || !has_usable_step(division, &slope)) return false;
  Split split = {.nest = nest, .loop = loop, .by = *division, .step = labs(slope), .falls = slope < 0};
  Guards guards = {.nest = nest};
  if (!expr_is_total(facts_at(loop), expr_add(division->offset, division->divisor)) ||
      !need_preconditions(&guards, &split))
    return false;
  if (!fork_unserved(&split, always)) return guards_undo(&guards, 0);
  List related = related_divisions(&guards, &split);
  ensure_entered(nest, loop);

  const Expr *step = expr_long(&nest->pool, split.step);
  const Expr *offset =
      expr_speculate(split.falls ? expr_plus(expr_times(division->offset, -1), -1) : division->offset);
  split.period = split.step == 1 ? division->divisor
                                 : keep_before(nest, loop, "period", nest_index_type(),
                                               expr_binary(OP_FLOORDIV, division->divisor, step));
  if (split.step > 1) insert_before(loop, make_unary(nest, STMT_ASSUME, at_least(split.period, 1)));
  split.shift = expr_fold(facts_at(loop), expr_binary(OP_FLOORDIV, offset, step));
  split.first = expr_add(loop_low(loop), split.shift);
  split.end = expr_add(loop_high(loop), split.shift);
  split.q = nest_symbol(nest, "q", nest_index_type());
  split.r = nest_symbol(nest, "r", nest_index_type());
  restate_divisions(&split, &related, expr_binary(OP_FLOORMOD, offset, step));

  loop->flags |= FLAG_REWRITTEN;
  Stmt *scope = insert_after(loop, make_block(nest));
  bool peels = always || (affords_copies(loop) && !repeats_set_up(loop, division));
  (peels ? append_peeled : append_clamped)(&split, scope->regions);
  stmt_remove(loop);
  nest_rewrote(nest, loop->site, "split on '%s'", division->let->source_text);
  return true;
}

/* Higher is better: divisors that others are multiples of, then run-time ones, then large ones. */
static long merit(const Division *division, const List *all) {
  long resolved = 0;
  long constant = 0;
  EACH_ITEM (Division, other, *all)
    resolved += other->slope == division->slope && other->divisor != division->divisor &&
                is_multiple(other->divisor, division->divisor) && !expr_as_number(division->divisor);
  return (resolved << 32) +
         (expr_as_long(division->divisor, &constant) ? constant : (1L << 31) + division_is_slow(division));
}

/* A loop that holds others gains only where one split saves a chain of divisions. Else counting does. */
static bool has_chain(const Stmt *loop, const Division *division, const List *all) {
  EACH_ITEM (Division, other, *all)
    if (division_is_slow(other) && other->divisor != division->divisor &&
        is_multiple(other->divisor, division->divisor))
      return true;
  EACH_NESTED (stmt, loop_body(loop))
    if (let_uses_divider(stmt) && expr_mentions(stmt->operands[0], division->let->result)) return true;
  return false;
}

static bool is_candidate(Nest *nest, Stmt *loop, const Division *division, const List *all) {
  long slope;
  long divisor;
  if (!has_usable_step(division, &slope) || !division_matters(nest, division, loop)) return false;
  if (expr_as_long(division->divisor, &divisor) && (divisor <= labs(slope) || divisor % slope)) return false;
  bool splits_again =
      loop->role == ROLE_RUN && loop_looks_vectorizable(loop) && !clauses_schedule(&loop->clauses);
  if (loop->role != ROLE_SOURCE && !splits_again && !expr_as_number(division->divisor)) return false;
  return loop_is_innermost(loop) || has_chain(loop, division, all);
}

static int moving_accesses(Nest *nest, Stmt *loop) {
  int count = 0;
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, access, accesses) count += expr_mentions(access->operands[0], loop->result);
  return count;
}

static bool split_best(Nest *nest, Stmt *loop) {
  if (loop->role != ROLE_SOURCE && loop->role != ROLE_RUN && loop->role != ROLE_PERIODS) return false;
  List all = loop_divisions(nest, loop);
  List candidates = {0};
  EACH_ITEM (Division, division, all)
    if (is_candidate(nest, loop, division, &all)) list_add(nest_arena(nest), &candidates, division);
  if (!candidates.count || (loop_is_innermost(loop) && moving_accesses(nest, loop) > MOST_SPLIT_ACCESSES) ||
      (affords_copies(loop) && !budget_allows(nest, 4 * stmt_size(loop))))
    return false;
  while (candidates.count) {
    int best = 0;
    for (int i = 1; i < candidates.count; i++)
      if (merit(candidates.items[i], &all) > merit(candidates.items[best], &all)) best = i;
    if (split_loop(nest, loop, candidates.items[best], false)) return true;
    candidates.items[best] = candidates.items[--candidates.count];
  }
  return false;
}

static bool run(Nest *nest) { return rewrite_loops(nest, INNER_FIRST, split_best); }

const Pass split_pass = {"split", "split loops into groups of equal quotient", run,
                         .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED | PROPERTY_UNSCHEDULED,
                         .invalidates = PROPERTY_UNSPLIT | PROPERTIES_OF_EXPRESSIONS};
