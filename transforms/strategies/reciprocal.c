/* Divides data by an invariant with a multiplication and shifts, exactly for every value.

     %x div %d    =>    before the loop: %m = 65535 div %d;    in it: (%x + 1) * %m floordiv 65536

   That is the form for bytes; reciprocal/multipliers.c has the others. Where invariants decide whether a
   shorter form will do, as for `x[i] * gain / d`, it gets a version. */
#include "transforms/strategies/reciprocal/reciprocal.h"
#include "transforms/plan/strategy.h"

/* Cycles beside the division for the multiplier, from the sweep of trip counts on Zen 3. */
enum { RECIPROCAL_SET_UP = 8, RATIO_OPERATIONS = 8 };
/* What the shifts of a long division add. */
enum { SHIFT_OPERATIONS = 6, SHIFT_LATENCY = 3 };
/* The value of the step. */
enum { IN_LANES = 1, IN_WORDS };

static const char MEANS[] = "a multiplication by the reciprocal";

extern const Strategy reciprocal_strategy;

static bool can_multiply(Guards *guards, Stmt *loop, const Division *division) {
  if (division->varies || !division_is_slow(division) || !division_matters(guards->nest, division, loop) ||
      !reciprocal_form(guards->nest, division->let, true).kind)
    return false;
  int kept = guards->added.count;
  const Expr *d = expr_speculate(source_division(division->let)->args[1]);
  /* A zero divisor must trap where it did, and so must the least value over -1. */
  bool safe = !division_truncates(division)
                  ? need_divisor(guards, loop, d)
                  : need_condition(guards, loop, expr_binary(OP_NE, d, expr_long(d->pool, 0)),
                                   REASON_DIVISOR_NONZERO) &&
                        need_condition(guards, loop, expr_binary(OP_NE, d, expr_long(d->pool, -1)),
                                       REASON_DIVISOR_NOT_MINUS_ONE);
  return (safe && expr_is_total(facts_at(loop), d)) || guards_undo(guards, kept);
}

static List guard_reciprocals(Nest *nest, Stmt *loop) {
  List chosen = {0};
  EACH_OF (Division, division, planned_divisions(nest, loop, "reciprocal"))
    if (can_multiply(&(Guards){.nest = nest}, loop, division)) list_add(nest_arena(nest), &chosen, division);
  return chosen;
}

static void replace(Nest *nest, const Division *division, const Expr *value) {
  stmt_set_operand(division->let, 0, value);
  note_replaced(nest, division, MEANS);
}

static bool build_shortcuts(Nest *nest, Stmt *loop, long value) {
  (void)value;
  List divisions = budget_allows(nest, stmt_size(loop)) ? guard_reciprocals(nest, loop) : (List){0};
  Shortcut shortcuts[divisions.count + 1];
  const Expr *all = NULL;
  const char *others = "large or negative values";
  for (int i = 0; i < divisions.count; i++) {
    shortcuts[i] = find_shortcut(nest, ((const Division *)divisions.items[i])->let);
    if (shortcuts[i].condition) all = all ? expr_and(all, shortcuts[i].condition) : shortcuts[i].condition;
    if (shortcuts[i].fills_word) others = "smaller divisors";
  }
  Stmt *copy = all ? branch_off(nest, loop, all, PURPOSE_USUAL).copy : NULL;
  if (copy && copy != loop) name_version(nest, loop, others);
  for (int i = divisions.count; copy && i--;) {
    if (!shortcuts[i].condition) continue;
    const Division *division = division_in_copy(nest, copy, loop, divisions.items[i]);
    const Expr *factor = shortcuts[i].factor ? find_shortcut(nest, division->let).factor : NULL;
    if (factor)
      replace(nest, division, multiply_by_ratio(nest, division, factor, shortcuts[i].type.bits));
    else if (!shortcuts[i].factor && !shortcuts[i].fills_word)
      stmt_set_operand(division->let, 0,
                       expr_binary(division->op, expr_unary(OP_EXACT, shortcuts[i].type, division->dividend),
                                   source_division(division->let)->args[1]));
  }
  return divisions.count > 0;
}

static bool takes_earlier_result(const Division *division) {
  const Stmt *loop = enclosing_loop(division->let);
  EACH_ITEM (Symbol, symbol, division->dividend->symbols) {
    const Stmt *get = symbol->definition;
    if (get->kind == STMT_GET && stmt_contains(loop, get) && !stmt_contains(loop, get->target->definition))
      return true;
  }
  return false;
}

/* The divisors for which a fast divider is no slower than the long division, or null. On Zen 5 that ran at
   0.74 to 0.96 for residues of 33 to 47 bits, 0.7 to 1.1 for limbs that need shifts, and 0.95 with signs. */
static const Expr *middling_divisors(Nest *nest, const Division *division) {
  FormKind kind = divider_is_fast(nest) ? reciprocal_form(nest, division->let, false).kind : FORM_NONE;
  const Expr *d = expr_speculate(source_division(division->let)->args[1]);
  if (kind == FORM_DOUBLE_REMAINDER)
    return expr_and(expr_binary(OP_LT, expr_pow2(d->pool, 32), d),
                    expr_binary(OP_LT, d, expr_pow2(d->pool, 47)));
  if (kind != FORM_DOUBLE) return NULL;
  if (!prove_nonnegative(facts_at(division->let), division->dividend)) return expr_long(d->pool, 1);
  return takes_earlier_result(division) ? expr_binary(OP_LT, d, expr_pow2(d->pool, 63)) : NULL;
}

static Answer is_middling(const Subject *subject, const Division *division) {
  Stmt *loop = subject->loop;
  EACH_ITEM (Division, other, subject->divisions)
    if (!divisions_agree(other, division)) return ANSWER_NO;
  bool may_stay = loop_is(loop, TRAIT_WHOLE) && loop_is_innermost(loop) && !subject->forced;
  const Expr *condition = may_stay ? middling_divisors(subject->nest, division) : NULL;
  return condition ? decide(facts_at(loop), condition) : ANSWER_NO;
}

static bool leave_middling_divisors(Nest *nest, Stmt *loop, long value) {
  (void)value;
  List divisions = guard_reciprocals(nest, loop);
  const Expr *condition = divisions.count ? middling_divisors(nest, divisions.items[0]) : NULL;
  Stmt *copy = condition ? branch_off(nest, loop, condition, PURPOSE_SPECIAL).copy : NULL;
  if (!copy) return divisions.count > 0;
  demote(copy, ROLE_SHORT);
  as_loop(copy)->plan = NULL;
  return true;
}

static bool build(Nest *nest, Stmt *loop, long where) {
  List divisions = guard_reciprocals(nest, loop);
  multiply_all(nest, &divisions, where == IN_LANES);
  as_loop(loop)->has_widened = where == IN_WORDS;
  EACH_ITEM (Division, division, divisions) note_replaced(nest, division, MEANS);
  return divisions.count > 0;
}

/* A shortcut with a condition is taken. */
static Method reciprocal_method(const Subject *subject, const Division *division, bool in_lanes,
                                Shortcut shortcut) {
  Method method =
      form_method(subject->nest, division, reciprocal_form(subject->nest, division->let, in_lanes));
  method.step = reciprocal_strategy.name;
  if (shortcut.condition) method.bits = shortcut.type.bits;
  if (shortcut.factor) {
    method.operations = RATIO_OPERATIONS;
    method.latency = form_method(subject->nest, division, (Form){FORM_REMAINDER, method.bits}).latency;
  }
  if (shortcut.fills_word) {
    method.operations -= SHIFT_OPERATIONS;
    method.latency -= SHIFT_LATENCY;
  }
  method.has_vector_form = method.bits <= 32;
  return method;
}

static bool is_multiplied(const Candidate *candidate, const Division *division) {
  const Method *method = method_for(candidate, division);
  return method && method->step == reciprocal_strategy.name;
}

static bool price_division(const Subject *subject, Candidate *candidate, const Division *division,
                           bool in_lanes) {
  Guards guards = {.nest = subject->nest};
  if (!can_multiply(&guards, subject->loop, division)) return false;
  guards_undo(&guards, 0);
  bool is_new = true;
  EACH_ITEM (Division, other, subject->divisions)
    is_new &= other->divisor != division->divisor || !is_multiplied(candidate, other);
  set_method(subject, candidate, division->let,
             reciprocal_method(subject, division, in_lanes, (Shortcut){0}));
  if (!is_new) return true;
  Form form = reciprocal_form(subject->nest, division->let, true);
  double divisions = form.bits < 64 ? 1 : form.kind >= FORM_DOUBLE ? 3 : 1.5;
  candidate->bytes += VERSION_BYTES;
  add_set_up(subject, candidate, division->divisor, division,
             RECIPROCAL_SET_UP + divisions * divider_latency(subject->nest, 2 * form.bits));
  return true;
}

static bool foresee(const Subject *subject, Candidate *candidate, const Division *division, Course dividend) {
  (void)dividend;
  return price_division(subject, candidate, division, true);
}

static bool take_division(const Subject *subject, Candidate *candidate, const Division *division) {
  if (division->varies || !division_is_slow(division)) return false;
  long where = plan_get(candidate->plan, "reciprocal");
  if (!where)
    where = multiplied_cycles(subject->nest, subject->loop, &candidate->methods).unrolled_simd > 0 ? IN_LANES
                                                                                                   : IN_WORDS;
  Answer middling = is_middling(subject, division);
  if ((middling == ANSWER_YES && !subject->nest->settings.eager) ||
      !price_division(subject, candidate, division, where == IN_LANES))
    return false;
  add_step(subject, candidate, "reciprocal", where);
  add_step(subject, candidate, "middling", middling == ANSWER_UNKNOWN);
  return true;
}

static void propose_shortcut(Subject *subject, Candidate *base) {
  Candidate *shorter =
      candidate_like(subject, base->draft, &reciprocal_strategy, "shorter reciprocal", RANK_REFINEMENT);
  shorter->parent = base;
  shorter->is_partial = false;
  add_step(subject, shorter, "shortcut", 1);
  EACH_ITEM (Division, division, subject->divisions) {
    Shortcut shortcut =
        is_multiplied(base, division) ? find_shortcut(subject->nest, division->let) : (Shortcut){0};
    if (!shortcut.condition) continue;
    set_method(subject, shorter, division->let, reciprocal_method(subject, division, true, shortcut));
    shorter->size = stmt_size(subject->loop);
  }
  if (shorter->size) offer(subject, shorter);
}

static void propose(Subject *subject) {
  Candidate *base = offer_extensions(subject, &reciprocal_strategy, take_division);
  if (base && merits_refinement(subject)) propose_shortcut(subject, base);
}

const Strategy reciprocal_strategy = {"reciprocal",
                                      "divide data by an invariant with a multiplication",
                                      ROUND_REPLACE,
                                      propose,
                                      {{"shortcut", AT_REPLACE, .build = build_shortcuts},
                                       {"middling", AT_REPLACE, .build = leave_middling_divisors},
                                       {"reciprocal", AT_REPLACE, .build = build, .outer_first = true}},
                                      .foresee = foresee};
