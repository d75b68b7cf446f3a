/* Takes a remainder by subtracting, where the dividend is usually below twice the divisor. That needs no
   set-up, so the divisor may change, and the loop may have calls or exits.

     %x mod %d    =>    %r = select(%d <= %x, %x - %d, %x);  if 0 <= %r < %d { %r } else { %x mod %d }

   Data that often falls outside would have the test mispredicted. So each iteration earns a credit, a miss
   spends several, and a loop that runs out of them goes without the test for a while. */
#include "transforms/strategies/shared.h"
#include "transforms/strategies/subtract/window.h"

#include <stdlib.h>

/* If a mispredicted test takes 16 cycles, misses cost an iteration one at most. */
enum { MISS_CREDITS = 16, FIRST_CREDITS = 64, PAUSE = 256 };
/* So does a branch that is taken once in so many steps. With the least steps, short periods are predicted. */
enum { STEPS_PER_WRAP = 16, LARGEST_PLAIN_STEP = 2 };
enum { STEP_OPERATIONS = 3, STEP_LATENCY = 2, CREDIT_OPERATIONS = 2, BYPASS_BYTES = 30 };
/* Guesses at the share of dividends that fall outside. */
static const double MISSES[] = {[SURE_PERHAPS] = 0.7, [SURE_LIKELY] = 0.03, [SURE_BY_PROOF] = 0};

extern const Strategy subtract_strategy;

/* It has no bits if there is none that holds both operands. */
static Type working_type(const Nest *nest, const Division *division) {
  Facts facts = facts_at(division->let);
  for (int bits = 32; bits <= nest->settings.widest_bits; bits *= 2)
    for (int is_signed = 0; is_signed < 2; is_signed++) {
      Type type = type_of(is_signed ? TYPE_SIGNED : TYPE_UNSIGNED, bits);
      if (prove_fits(facts, division->dividend, type) &&
          prove_fits(facts, source_division(division->let)->args[1], type))
        return type;
    }
  return (Type){0};
}

typedef struct {
  Nest *nest;
  Type type;
  Region *into;
  const Expr *x, *d;
} Operands;

static const Expr *append_wrapped(const Operands *operands, Type type, const Expr *e) {
  return region_append(operands->into,
                       make_kept(operands->nest, "reduced", type, expr_unary(OP_WRAP, type, e)))
      ->result->expr;
}

/* For a positive divisor no step overflows, and the two parts still make up the dividend. Vectors gain by a
   minimum, where a scalar waits a cycle less for a choice. */
static Parts reduce(const Operands *operands, Window window) {
  Type type = operands->type;
  const Expr *d = operands->d;
  Parts parts = {expr_long(d->pool, 0), append_wrapped(operands, type, operands->x)};
  for (int step = -window.dips; step < window.steps; step++) {
    const Expr *r = parts.remainder;
    const Expr *moves = step < 0 ? expr_not(at_least(r, 0)) : expr_binary(OP_LE, d, r);
    const Expr *moved = append_wrapped(operands, type, step < 0 ? expr_add(r, d) : expr_sub(r, d));
    parts.quotient = step < 0 ? expr_sub(parts.quotient, moves) : expr_add(parts.quotient, moves);
    parts.remainder =
        append_wrapped(operands, type,
                       type.kind == TYPE_UNSIGNED && window.sureness == SURE_BY_PROOF && step >= 0
                           ? expr_binary(OP_MIN, r, moved)
                           : expr_select(moves, moved, r));
  }
  return parts;
}

static const Expr *positive_part(const Expr *e) { return expr_binary(OP_MAX, e, expr_long(e->pool, 0)); }

/* The limit is the divisor, or zero for a test that is to fail. Where it is known before the loop, one
   comparison tests both ends. */
static void try_window(const Bypass *bypass, const Operands *operands, Window window, const Expr *limit) {
  Nest *nest = operands->nest;
  Type word = type_of(TYPE_UNSIGNED, operands->type.bits);
  Parts parts = reduce(operands, window);
  const Expr *size = window.is_mirrored ? expr_times(parts.remainder, -1) : parts.remainder;
  Region *arm = operands->into;
  if (((const Division *)bypass->twins.items[0])->varies && !window.is_mirrored) {
    arm =
        append_arm(nest, append_arm(nest, arm, expr_binary(OP_LT, size, limit), 100), at_least(size, 0), 100);
  } else {
    size = append_wrapped(operands, word, size);
    arm = append_arm(nest, arm,
                     expr_binary(OP_LT, size, append_wrapped(operands, word, positive_part(limit))), 100);
    if (!window.is_mirrored) parts.remainder = expr_unary(OP_EXACT, operands->type, size);
  }
  take_bypass(bypass, arm, parts);
}

/* A branch takes the subtraction off the chain from one iteration to the next, if it is well predicted. */
static void try_unwrapped(const Bypass *bypass, const Operands *operands, const Expr *step) {
  long size;
  const Expr *limit = operands->d;
  if (!expr_as_long(step, &size) || labs(size) > LARGEST_PLAIN_STEP) {
    const Expr *share = expr_binary(OP_FLOORDIV, positive_part(limit), expr_long(step->pool, STEPS_PER_WRAP));
    const Expr *is_small =
        expr_binary(OP_LE, expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, operands->type.bits), step), share);
    limit = expr_select(is_small, limit, expr_long(step->pool, 0));
  }
  try_window(bypass, operands, (Window){0}, limit);
}

/* Short inner loops share theirs over all their runs. */
static Symbol *start_credits(Nest *nest, Stmt *loop) {
  Stmt *outermost = loop;
  while (enclosing_loop(outermost)) outermost = enclosing_loop(outermost);
  Type type = nest_index_type();
  Symbol *credits = insert_var(nest, outermost, "credits", type, expr_long(&nest->pool, FIRST_CREDITS));
  Stmt *held = region_insert(loop_body(loop), loop_body(loop)->first, make_get(nest, credits));
  insert_after(held, make_set(nest, credits, expr_unary(OP_WRAP, type, expr_plus(held->result->expr, 1))));
  return credits;
}

static void try_on_credit(const Bypass *bypass, Operands operands, Window window, Symbol *credits) {
  Nest *nest = operands.nest;
  const Expr *held = append_get(nest, operands.into, credits);
  operands.into = append_arm(nest, operands.into, at_least(held, 0), 100);
  try_window(bypass, &operands, window, operands.d);
  append_set(nest, operands.into, credits,
             expr_select(at_least(held, MISS_CREDITS), expr_plus(held, -MISS_CREDITS),
                         expr_long(&nest->pool, -PAUSE)));
}

static bool needs_credits(const Division *division, Window window) {
  return window.has_data && !division->slope && !loop_is_scheduled(enclosing_loop(division->let));
}

/* `misses` gets the divisions that are left for data, which a reciprocal would have served. */
static void subtract(Nest *nest, List twins, Window window, Type type, Symbol *credits, List *misses) {
  const Division *first = twins.items[0];
  Operands operands = {nest, type, &(Region){0}, first->dividend, first->divisor};
  if (window.sureness == SURE_BY_PROOF) {
    Parts parts = reduce(&operands, window);
    region_splice(first->let->region, first->let, operands.into->first);
    EACH_ITEM (Division, twin, twins)
      stmt_set_operand(twin->let, 0, expr_unary(OP_EXACT, twin->let->result->type, part_for(twin, parts)));
    return;
  }
  Bypass bypass = open_bypass(nest, twins);
  operands.into = bypass.ways;
  if (window.step) try_unwrapped(&bypass, &operands, window.step);
  if (needs_credits(first, window))
    try_on_credit(&bypass, operands, window, credits);
  else
    try_window(&bypass, &operands, window, operands.d);
  close_bypass(&bypass, needs_credits(first, window) && !first->varies ? misses : NULL);
}

/* A proof may lack only that the divisor is positive. */
static Window guarded_window(Guards *guards, const Division *division) {
  int kept = guards->added.count;
  if (!division->varies)
    need_divisor(guards, enclosing_loop(division->let), expr_speculate(division->divisor));
  Window window = likely_window(guards->nest, division);
  if (window.sureness != SURE_BY_PROOF) guards_undo(guards, kept);
  return window;
}

/* The windows are found first, while the lets still show what they compute. */
static bool build(Nest *nest, Stmt *loop, long value) {
  (void)value;
  List divisions = planned_divisions(nest, loop, "subtract");
  Window windows[divisions.count + 1];
  Type types[divisions.count + 1];
  for (int i = 0; i < divisions.count; i++) {
    windows[i] = guarded_window(&(Guards){.nest = nest}, divisions.items[i]);
    if (!windows[i].sureness)
      windows[i] = (Window){SURE_LIKELY, .steps = 1}; /* A counter has hidden its terms. */
    types[i] = working_type(nest, divisions.items[i]);
  }
  Symbol *credits = NULL;
  List misses = {0};
  bool changed = false;
  for (int i = 0; i < divisions.count; i++) {
    const Division *division = divisions.items[i];
    List twins = twins_among(nest, &divisions, division);
    if (twins.items[0] != division || !division_is_slow(division) || !types[i].bits) continue;
    if (!credits && needs_credits(division, windows[i])) credits = start_credits(nest, loop);
    subtract(nest, twins, windows[i], types[i], credits, &misses);
    EACH_ITEM (Division, twin, twins)
      note_replaced(nest, twin,
                    windows[i].sureness == SURE_BY_PROOF ? "a subtraction"
                                                         : "a subtraction where the dividend is small");
    changed = true;
  }
  remember_divisors(nest, loop, misses);
  return changed;
}

static bool has_remainder_twin(const Subject *subject, const Division *division) {
  EACH_ITEM (Division, other, subject->all_divisions)
    if (divisions_agree(division, other) && !operator_is_quotient(other->op)) return true;
  return false;
}

/* A mere sum is no more than a hope, which only a divisor that varies is worth. */
static bool take_division(const Subject *subject, Candidate *candidate, const Division *division) {
  Nest *nest = subject->nest;
  if (!division_is_slow(division) || !has_remainder_twin(subject, division) ||
      seems_rare(nest, division->let, subject->loop))
    return false;
  Guards guards = {.nest = nest};
  Window window = guarded_window(&guards, division);
  guards_undo(&guards, 0);
  if (window.sureness < (division->varies ? SURE_PERHAPS : SURE_LIKELY)) return false;
  Type type = working_type(nest, division);
  if (!type.bits) return false;
  bool is_proved = window.sureness == SURE_BY_PROOF;
  int steps = window.step && expr_as_number(window.step) ? 0 : window.steps + window.dips;
  int test = is_proved ? 0 : 1 + (type.kind == TYPE_SIGNED && division->varies);
  bool opens_credits = needs_credits(division, window) && !plan_get(candidate->plan, "subtract");
  double wait = MISSES[window.sureness] * divider_latency(nest, division->let->result->type.bits);
  set_method(subject, candidate, division->let,
             (Method){subtract_strategy.name,
                      STEP_OPERATIONS * steps + test + CREDIT_OPERATIONS * opens_credits + wait / 2, 1,
                      STEP_LATENCY * steps + wait, wait / 2, .bits = type.bits, .reads_dividend = true,
                      .has_vector_form = is_proved && type.bits <= 64});
  add_step(subject, candidate, "subtract", 1);
  candidate->bytes += is_proved ? 0 : BYPASS_BYTES;
  return true;
}

static void propose(Subject *subject) { offer_extensions(subject, &subtract_strategy, take_division); }

const Strategy subtract_strategy = {"subtract",
                                    "take a remainder by subtracting, where the dividend is usually small",
                                    ROUND_REPLACE,
                                    propose,
                                    {{"subtract", AT_REPLACE, .build = build, .outer_first = true}},
                                    .applies = loop_divides_slowly};
