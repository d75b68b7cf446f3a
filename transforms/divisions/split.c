/* Splits a loop into groups of equal quotient, so that the division goes.

     for %c = 0 to %n {              for %q = 0 to %n div %d {
       ... %c div %d ...     =>        for %r = 0 to %d { ... %q ... }
     }                               }
                                     for %r = 0 to %n mod %d { ... %n div %d ... }

   A partial first group gets a loop like the last one's. A loop that is large, or holds others, keeps one
   body with clamped bounds. A falling dividend is mirrored, and a step that divides d is scaled out. For
   other steps and signs, see uneven.c. */
#include "analysis/cost/size.h"
#include "analysis/loops/effects.h"
#include "transforms/divisions/strategies.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/versions.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

#include <string.h>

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

/* Restates the divisions that the split can resolve in terms of q and r. The simplifier does the rest. */
static void restate_divisions(const Split *split, const List *related, const Expr *phase) {
  const Expr *d = split->by.divisor;
  const Expr *within = expr_add(expr_times(split->r->expr, split->step), phase);
  const Expr *quotient = split->falls ? expr_plus(expr_times(split->q->expr, -1), -1) : split->q->expr;
  const Expr *remainder = split->falls ? expr_sub(expr_plus(d, -1), within) : within;
  EACH_ITEM (Division, other, *related) {
    const Expr *excess = expr_sub(other->offset, split->by.offset);
    bool wants_quotient = operator_is_quotient(other->op);
    const Expr *x = other->slope != split->by.slope
                        ? other->dividend
                        : expr_add(expr_add(expr_mul(quotient, d), remainder), excess);
    stmt_set_operand(other->let, 0,
                     other->divisor == d && !excess->count && other->slope == split->by.slope
                         ? (wants_quotient ? quotient : remainder)
                         : expr_binary(wants_quotient ? OP_FLOORDIV : OP_FLOORMOD, x, other->divisor));
  }
}

static List related_divisions(Guards *guards, const Split *split) {
  List related = {0};
  List all = loop_divisions(split->nest, split->loop);
  EACH_ITEM (Division, other, all)
    if (split_resolves(&split->by, other) && (other->op == OP_AND || need_floor(guards, other)))
      list_add(nest_arena(split->nest), &related, other);
  return related;
}

static Stmt *append_run(const Split *split, Region *into, const Expr *q, const Expr *low, const Expr *high,
                        Role role) {
  Nest *nest = split->nest;
  Stmt *run = append_loop_like(nest, split->loop, into, low, high,
                               role == ROLE_RUN ? role_of_runs(split->loop) : role);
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

/* Positions and periods are moderate, which the prover may fail to see again. */
static const Expr *clamped(Operator op, const Expr *offset, const Expr *limit) {
  return expr_binary(op, expr_unary(OP_EXACT, nest_index_type(), offset),
                     expr_unary(OP_EXACT, nest_index_type(), limit));
}

static Stmt *append_clamped(const Split *split, Region *into) {
  const Expr *first = keep_group(split, split->first);
  const Expr *last = keep_group(split, expr_plus(split->end, -1));
  Stmt *groups = append_loop_like(split->nest, split->loop, into, first, expr_plus(last, 1), ROLE_GROUPS);
  const Expr *q = groups->result->expr;
  return append_run(split, loop_body(groups), q,
                    clamped(OP_MAX, within_group(split, split->first, q), expr_long(q->pool, 0)),
                    clamped(OP_MIN, within_group(split, split->end, q), split->period),
                    as_loop(split->loop)->role == ROLE_GROUPS ? ROLE_GROUPS : ROLE_RUN);
}

static Stmt *append_peeled(const Split *split, Region *into) {
  Nest *nest = split->nest;
  const Expr *zero = expr_long(&nest->pool, 0);
  const Expr *first_full = keep_group(split, expr_add(split->first, expr_plus(split->period, -1)));
  const Expr *last = keep_group(split, split->end);
  const Expr *before = expr_plus(first_full, -1);
  const Expr *start = within_group(split, split->first, before);
  Stmt *head = region_append(into, make_if(nest, expr_binary(OP_LT, start, split->period)));
  append_run(split, head->regions, before, start,
             clamped(OP_MIN, within_group(split, split->end, before), split->period), ROLE_EDGE);

  Stmt *groups = append_loop_like(nest, split->loop, into, first_full, last, ROLE_GROUPS);
  groups->operands[groups->operand_count++] = split->period;
  as_loop(groups)->plan = as_loop(split->loop)->plan;
  memset(as_loop(groups)->plan.steps, 0, sizeof as_loop(groups)->plan.steps);
  Stmt *run = append_run(split, loop_body(groups), groups->result->expr, zero, split->period, ROLE_RUN);

  const Expr *rest = within_group(split, split->end, last);
  Stmt *tail =
      region_append(into, make_if(nest, expr_and(expr_binary(OP_LE, first_full, last), at_least(rest, 1))));
  append_run(split, tail->regions, last, zero, rest, ROLE_EDGE);
  if (as_loop(groups)->plan.period_count && expr_as_number(split->period))
    keep_edges_scalar(into, groups->site);
  return run;
}

/* True if the loop only looks values up by the remainder of a period that is to be unrolled. */
static bool only_looks_up(const Split *split, const List *related) {
  if (!as_loop(split->loop)->plan.period_count || !expr_as_number(split->period) || split->step > 1 ||
      split->falls)
    return false;
  EACH_ITEM (Division, division, *related) {
    if (operator_is_quotient(division->op) || !divisions_agree(division, &split->by)) return false;
    EACH_NESTED (user, loop_body(split->loop))
      for (int i = 0; i < user->operand_count && !stmt_is_annotation(user); i++)
        if (user->kind != STMT_LOAD && expr_mentions(user->operands[i], division->let->result)) return false;
  }
  return true;
}

/* The periods start with the loop, so there is no first edge, and each lane looks up a turned remainder. */
static void start_periods_at_loop(Split *split, const List *related) {
  const Expr *turn = keep_before(
      split->nest, split->loop, "turn", nest_index_type(),
      expr_binary(OP_FLOORMOD, expr_unary(OP_EXACT, nest_index_type(), split->first), split->period));
  EACH_ITEM (Division, division, *related)
    stmt_set_operand(division->let, 0,
                     expr_binary(OP_FLOORMOD, expr_add(split->r->expr, turn), split->period));
  split->shift = expr_times(loop_low(split->loop), -1);
  split->first = expr_long(turn->pool, 0);
  split->end = loop_trips(split->loop);
}

/* The step must divide the divisor. Returns the run. */
static Stmt *split_quietly(Nest *nest, Stmt *loop, const Division *division, bool peels) {
  Split split = {.nest = nest,
                 .loop = loop,
                 .by = *division,
                 .step = split_step(division),
                 .falls = mpz_sgn(expr_as_number(division->slope)) < 0};
  List related = related_divisions(&(Guards){.nest = nest}, &split);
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
  if (peels && !expr_as_number(split.first) && only_looks_up(&split, &related))
    start_periods_at_loop(&split, &related);
  else
    restate_divisions(&split, &related, expr_binary(OP_FLOORMOD, offset, step));

  as_loop(loop)->is.rewritten = true;
  Stmt *scope = insert_after(loop, make_block(nest));

  Stmt *run = (peels ? append_peeled : append_clamped)(&split, scope->regions);
  stmt_remove(loop);
  return run;
}

static void split_loop(Nest *nest, Stmt *loop, const Division *division, bool peels) {
  nest_rewrote(nest, loop->site, "split on '%s'", division->let->source_text);
  split_quietly(nest, loop, division, peels);
}

Stmt *split_plainly(Nest *nest, Stmt *loop) {
  List divisions = loop_divisions(nest, loop);
  EACH_ITEM (Division, by, divisions) {
    if (!by->slope || !expr_is(by->slope, 1) || !can_split(&(Guards){.nest = nest}, loop, by)) continue;
    as_loop(loop)->plan.steps[PLAN_PLAIN] = 1;
    return split_quietly(nest, loop, by, false);
  }
  return NULL;
}

/* A divisor of 1 leaves the loop as it is, for the next round to plan. */
static void add_period(Nest *nest, Stmt *loop, const Division *by, long period) {
  long divisor = period * split_step(by);
  if (!budget_allows(nest, (period + 1) * stmt_size(loop))) return;
  Branch branch = branch_off(nest, loop, expr_binary(OP_EQ, by->divisor, expr_long(&nest->pool, divisor)),
                             PURPOSE_SPECIAL);
  if (!branch.path) return;
  Stmt *copy = branch.copy;
  name_version(nest, copy, arena_format(nest_arena(nest), "divisor %ld", divisor));
  Stmt *known = branch.known == copy ? insert_before(copy, make_block(nest)) : branch.known;
  as_loop(copy)->plan = (Plan){.period_count = 1, .periods = {period}};
  if (divisor == 1 && by->op != OP_AND) {
    become_run(nest, copy);
    as_loop(copy)->plan = (Plan){0};
    as_loop(copy)->is.planned = false;
  } else {
    split_loop(nest, copy, division_in_copy(nest, copy, loop, by), true);
    keep_edges_scalar(branch.path, loop->site);
  }
  assume_constant(nest, known, by->divisor, divisor);
  nest_rewrote(nest, loop->site, "specialized for divisors smaller than a vector");
}

/* A divisor that the step does not divide gets uneven runs, or else stays with the loop. */
static bool split_where_served(Guards *guards, Stmt *loop, const Division *by, bool peels) {
  Nest *nest = guards->nest;
  Stmt *copy = branch_off(nest, loop, step_divides(by), PURPOSE_USUAL).copy;
  if (copy) split_loop(nest, copy, copy == loop ? by : division_in_copy(nest, copy, loop, by), peels);
  if (copy == loop) return true;
  if (copy) name_version(nest, loop, "uneven groups");
  if (split_may_be_uneven(loop, by)) {
    split_unevenly(nest, loop, by);
  } else if (copy) {
    demote(loop, ROLE_SHORT);
  } else {
    return guards_undo(guards, 0);
  }
  return true;
}

bool split_into_full_groups(Nest *nest, Stmt *loop, const Division *by) {
  Guards guards = {.nest = nest};
  return can_split(&guards, loop, by) && split_where_served(&guards, loop, by, true);
}

static bool build(Nest *nest, Stmt *loop, long value) {
  (void)value;
  Guards guards = {.nest = nest};
  List divisions = loop_divisions(nest, loop);
  const Division *by = pick_split(&guards, loop, &divisions);
  if (by && split_is_uneven(loop, by)) {
    split_unevenly(nest, loop, by);
    return true;
  }
  bool is_constant = by && expr_as_number(by->divisor);
  Plan plan = as_loop(loop)->plan;
  if (!is_constant) as_loop(loop)->plan.period_count = 0;
  for (int i = 0; by && !is_constant && i < plan.period_count; i++)
    add_period(nest, loop, by, plan.periods[i]);
  bool wants_edges = !nest->planned || is_constant || plan.steps[PLAN_EDGES];
  bool changed = by && split_where_served(&guards, loop, by, wants_edges && split_peels(loop, by));
  as_loop(loop)->plan.period_count = as_loop(loop)->plan.steps[PLAN_EDGES] = 0;
  return changed || (by && plan.period_count);
}

static bool run(Nest *nest) { return build_step(nest, INNER_FIRST, PLAN_SPLIT, build); }

const Pass split_pass = {"split", "split loops into groups of equal quotient", run,
                         .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED | PROPERTY_UNSCHEDULED,
                         .invalidates = PROPERTY_UNSPLIT | PROPERTIES_OF_EXPRESSIONS};
