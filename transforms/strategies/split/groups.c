/* Splits a loop into groups of equal quotient, so that the division goes.

     for %c = 0 to %n {              for %q = 0 to %n div %d {
       ... %c div %d ...     =>        for %r = 0 to %d { ... %q ... }
     }                               }
                                     for %r = 0 to %n mod %d { ... %n div %d ... }

   A partial first group gets a loop like the last one's. A loop that is large, or holds others, keeps one
   body with clamped bounds. A falling dividend is mirrored, and a step that divides d is scaled out. For
   other steps and signs, see uneven.c. */
#include "transforms/specialize/specialize.h"
#include "transforms/strategies/split/split.h"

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
  EACH_OF (Division, other, loop_divisions(split->nest, split->loop))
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
  append_assume(nest, loop_body(run), expr_binary(OP_LE, split->first, position));
  append_assume(nest, loop_body(run), expr_binary(OP_LT, position, split->end));
  Map values = substitution(split->q, q);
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
  const Expr *low = clamped(OP_MAX, within_group(split, split->first, q), expr_long(q->pool, 0));
  const Expr *high = clamped(OP_MIN, within_group(split, split->end, q), split->period);
  append_assume(split->nest, loop_body(groups), expr_binary(OP_LT, low, high));
  return append_run(split, loop_body(groups), q, low, high,
                    as_loop(split->loop)->role == ROLE_GROUPS ? ROLE_GROUPS : ROLE_RUN);
}

static Stmt *append_with_edges(const Split *split, Region *into) {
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
  long period = planned(split->loop, "period");
  set_planned(groups, "unroll", period == planned(split->loop, "vector") ? 0 : period);
  Stmt *run = append_run(split, loop_body(groups), groups->result->expr, zero, split->period, ROLE_RUN);

  const Expr *rest = within_group(split, split->end, last);
  Stmt *tail =
      region_append(into, make_if(nest, expr_and(expr_binary(OP_LE, first_full, last), at_least(rest, 1))));
  append_run(split, tail->regions, last, zero, rest, ROLE_EDGE);
  if (planned(groups, "unroll") && expr_as_number(split->period)) keep_edges_scalar(into, groups->site);
  return run;
}

/* True if the loop only looks values up by the remainder of a period that is to be unrolled. */
static bool only_looks_up(const Split *split, const List *related) {
  if (!planned(split->loop, "period") || !expr_as_number(split->period) || split->step > 1 || split->falls)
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
static Stmt *split_quietly(Nest *nest, Stmt *loop, const Division *division, bool has_edges) {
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
  if (has_edges && !expr_as_number(split.first) && only_looks_up(&split, &related))
    start_periods_at_loop(&split, &related);
  else
    restate_divisions(&split, &related, expr_binary(OP_FLOORMOD, offset, step));

  as_loop(loop)->is.rewritten = true;
  Stmt *scope = insert_after(loop, make_block(nest));

  Stmt *run = (has_edges ? append_with_edges : append_clamped)(&split, scope->regions);
  stmt_remove(loop);
  return run;
}

static void split_loop(Nest *nest, Stmt *loop, const Division *division, bool has_edges) {
  nest_rewrote(nest, loop->site, "split on '%s'", division->let->source_text);
  split_quietly(nest, loop, division, has_edges);
}

Stmt *split_plainly(Nest *nest, Stmt *loop) {
  EACH_OF (Division, by, loop_divisions(nest, loop)) {
    if (!by->slope || !expr_is(by->slope, 1) || !can_split(&(Guards){.nest = nest}, loop, by)) continue;
    set_planned(loop, "plain", 1);
    return split_quietly(nest, loop, by, false);
  }
  return NULL;
}

/* A divisor of 1 leaves the loop as it is, for the next round to plan. */
static void add_period(Nest *nest, Stmt *loop, const Division *by, long period) {
  long divisor = period * split_step(by);
  if (period > LONGEST_UNROLLED_PERIOD || !budget_allows(nest, (period + 1) * stmt_size(loop))) return;
  Case constant = divisor_case(by->divisor, divisor, PURPOSE_SPECIAL);
  constant.name = arena_format(nest_arena(nest), "divisor %ld", divisor);
  Branch branch = open_case(nest, loop, &constant);
  if (!branch.path) return;
  Stmt *copy = branch.copy;
  if (branch.known == copy) branch.known = insert_before(copy, make_block(nest));
  *plan_of(copy) = plan_with(nest_arena(nest), NULL, "period", period);
  set_planned(copy, "vector", planned(loop, "vector"));
  if (divisor == 1 && by->op != OP_AND) {
    become_run(nest, copy);
    *plan_of(copy) = NULL;
    as_loop(copy)->is.planned = false;
  } else {
    split_loop(nest, copy, division_in_copy(nest, copy, loop, by), true);
    keep_edges_scalar(branch.path, loop->site);
  }
  use_case(nest, branch.known, &constant);
  nest_rewrote(nest, loop->site, "specialized for divisors smaller than a vector");
}

/* A divisor that the step does not divide gets uneven runs, or else stays with the loop. */
static bool split_where_served(Guards *guards, Stmt *loop, const Division *by, bool has_edges) {
  Nest *nest = guards->nest;
  Stmt *copy = branch_off(nest, loop, step_divides(by), PURPOSE_USUAL).copy;
  if (copy) split_loop(nest, copy, copy == loop ? by : division_in_copy(nest, copy, loop, by), has_edges);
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

bool build_split(Nest *nest, Stmt *loop, long value) {
  (void)value;
  Guards guards = {.nest = nest};
  const Division *by = planned_split(nest, loop);
  if (!by || !can_split(&guards, loop, by)) return false;
  if (split_is_uneven(loop, by)) {
    split_unevenly(nest, loop, by);
    return true;
  }
  bool is_constant = expr_as_number(by->divisor);
  bool is_plain = planned(loop, "plain");
  const Step *periods = is_constant || is_plain ? NULL : plan_find(*plan_of(loop), "period");
  if (!is_constant || is_plain) set_planned(loop, "period", 0);
  for (const Step *period = periods; period; period = plan_find(period->next, "period"))
    add_period(nest, loop, by, period->value);
  bool has_edges = (is_constant || (planned(loop, "edges") && !is_plain)) && split_has_edges(loop, by);
  return split_where_served(&guards, loop, by, has_edges) || periods;
}

bool unroll_groups(Nest *nest, Stmt *groups, long period) {
  if (period > LONGEST_UNROLLED_PERIOD || !budget_allows(nest, period * stmt_size(groups))) return false;
  List all = stmt_subtree(nest, groups);
  for (int i = all.count; --i;) {
    Stmt *run = all.items[i];
    if (run->kind != STMT_FOR || !loop_is_counted(run) || !prove_nonnegative(facts_at(run), loop_low(run)) ||
        !prove_le(facts_at(run), loop_high(run), expr_long(&nest->pool, period)))
      continue;
    absorb_run(groups, run);
    unroll_fully(nest, run, 0, period);
  }
  return true;
}
