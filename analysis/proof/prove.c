/* Proves polynomial inequalities by eliminating atoms, the latest first.

   To show A*x + B >= 0, take a fact C*x + D >= 0 in which x has the same sign, and cancel x. A and
   C may be symbolic, which is what `q*d + r` needs. The search is bounded, so it may miss a proof. */
#include "analysis/proof/facts.h"

/* On the benchmarks, detours took over half of all steps. Those that settled a test or a remainder were
   brief. */
enum { DETOUR_STEPS = 80, BRIEF_DETOUR_STEPS = 4 };
enum { PROOF_STEPS = 160, PROOF_DEPTH = 14, MAX_PROOF_TERMS = 24, MAX_OWN_FACTS = 6 };

typedef struct {
  int depth;
  int detours; /* How often a fact may still bring in a later atom. */
  int *steps;
} Effort;

/* The goal as slope * atom + rest. `sign` is the slope's, which may also be zero. */
typedef struct {
  const Expr *whole, *slope;
  const Atom *atom;
  int sign;
} Goal;

static bool search(Facts facts, const Expr *goal, Effort effort);

static bool can_multiply(const Expr *a, const Expr *b) {
  return expr_degree(a) + expr_degree(b) < MAX_DEGREE && a->count * b->count <= MAX_PROOF_TERMS &&
         a->weight * b->weight < MAX_WEIGHT / 4;
}

static bool has_factor(const Expr *e, const Atom *atom) {
  EACH_FACTOR (factor, e)
    if (factor == atom) return true;
  return false;
}

static bool cancel_with(Facts facts, const Goal *goal, const Expr *fact, Effort effort) {
  const Expr *rest;
  const Expr *scale = expr_divide(fact, goal->atom->alone, &rest);
  if (expr_as_number(scale) && mpz_sgn(expr_as_number(scale)) != goal->sign) return false;
  scale = expr_times(scale, goal->sign);
  const Expr *slope = expr_times(goal->slope, goal->sign);
  if (!can_multiply(slope, fact) || !can_multiply(scale, goal->whole)) return false;
  if (!expr_as_number(scale)) {
    const Expr *ratio = expr_divide(slope, scale, &rest);
    if (!rest->count)
      return search(facts, ratio, effort) &&
             search(facts, expr_sub(goal->whole, expr_mul(ratio, fact)), effort);
  }
  if (!search(facts, expr_plus(scale, -1), effort)) return false;
  /* Over the integers, scale * goal > -scale is enough. */
  const Expr *scaled = expr_add(expr_mul(goal->whole, scale), expr_plus(scale, -1));
  return search(facts, expr_sub(scaled, expr_mul(fact, slope)), effort);
}

static bool search_with_value(Facts facts, const Goal *goal, const Expr *value, Effort effort) {
  const Expr *change = expr_sub(value, goal->atom->alone);
  return can_multiply(goal->slope, change) &&
         search(facts, expr_add(goal->whole, expr_mul(goal->slope, change)), effort);
}

static int division_facts(Facts facts, const Atom *atom, const Expr **found, Effort effort) {
  const Expr *a = atom->args[0];
  const Expr *b = atom->args[1];
  const Expr *most = expr_plus(b, -1);
  if (!can_multiply(b, atom->alone) || !search(facts, most, effort)) return 0;
  const Expr *remainder =
      operator_is_quotient(atom->op) ? expr_sub(a, expr_mul(b, atom->alone)) : atom->alone;
  bool nonnegative = operator_floors(atom->op) || search(facts, expr_bare(a), effort);
  bool nonpositive = !nonnegative && search(facts, expr_times(a, -1), effort);
  found[0] = nonnegative ? remainder : expr_add(remainder, most);
  found[1] = expr_sub(nonpositive ? expr_long(a->pool, 0) : most, remainder);
  if (atom->op != OP_MOD || !nonnegative) return 2;
  found[2] = expr_sub(a, remainder);
  return 3;
}

/* What the atom's operator says of it, as nonnegative expressions. */
static int own_facts(Facts facts, const Goal *goal, const Expr **found, Effort effort) {
  const Atom *atom = goal->atom;
  int count = 0;
  if (operator_divides(atom->op)) count = division_facts(facts, atom, found, effort);
  for (int i = 0; i < operator_arity(atom->op); i++) {
    const Expr *excess = expr_sub(atom->args[i], atom->alone);
    if (atom->op == OP_MIN) found[count++] = excess;
    if (atom->op == OP_MAX) found[count++] = expr_times(excess, -1);
    if ((atom->op == OP_AND || atom->op == OP_WRAP) && search(facts, expr_bare(atom->args[i]), effort)) {
      found[count++] = excess;
      if (atom->op == OP_AND) found[count++] = atom->alone;
    }
  }
  Pool *pool = atom->alone->pool;
  for (int bits = 8; atom->op == OP_POW2 && goal->sign < 0 && !count && bits < atom->type.bits; bits *= 2)
    if (search(facts, expr_sub(expr_long(pool, bits - 1), atom->args[0]), effort) &&
        search(facts, expr_bare(atom->args[0]), effort))
      found[count++] = expr_sub(expr_pow2(pool, bits - 1), atom->alone);
  found[count++] = goal->sign > 0 ? expr_sub(atom->alone, expr_number(pool, atom->range.low))
                                  : expr_sub(expr_number(pool, atom->range.high), atom->alone);
  return count;
}

/* Other conditions would start proofs of their own, outside this one's limits. */
static Facts in_case(Facts facts, const Expr *condition) {
  const Atom *test = expr_as_atom(condition);
  return test && operator_compares(test->op) && test->op != OP_NE ? facts_with(facts, condition) : facts;
}

static bool search_cases(Facts facts, const Goal *goal, Effort effort) {
  const Atom *atom = goal->atom;
  const Expr *const *args = atom->args;
  if (atom->op == OP_SELECT)
    return search_with_value(in_case(facts, args[0]), goal, args[1], effort) &&
           search_with_value(in_case(facts, expr_not(args[0])), goal, args[2], effort);
  if (atom->op != OP_MIN && atom->op != OP_MAX) return false;
  for (int i = 0; i < 2; i++) {
    const Expr *lead = expr_times(expr_sub(args[i], args[1 - i]), atom->op == OP_MAX ? 1 : -1);
    if (!search_with_value(facts_with_nonnegative(facts, lead), goal, args[i], effort)) return false;
  }
  return true;
}

static bool search_listed(Facts facts, const Goal *goal, bool detour, Effort effort) {
  effort.detours -= detour;
  for (const Fact *fact = facts.list; fact && effort.detours >= 0 && *effort.steps > 0; fact = fact->older)
    if (fact->nonnegative && has_factor(fact->nonnegative, goal->atom) &&
        (latest_atom(fact->nonnegative) != goal->atom) == detour &&
        cancel_with(facts, goal, fact->nonnegative, effort))
      return true;
  return false;
}

static bool search_bounds(Facts facts, const Goal *goal, Effort effort) {
  if (search_listed(facts, goal, false, effort)) return true;
  const Expr *own[MAX_OWN_FACTS];
  int count = own_facts(facts, goal, own, effort);
  for (int i = 0; i < count; i++)
    if (cancel_with(facts, goal, own[i], effort)) return true;
  return false;
}

/* Of a product such as `a * b * c`, much may be known although the sign of no factor is. */
static bool exceeds_listed(Facts facts, const Goal *goal) {
  for (const Fact *fact = facts.list; fact; fact = fact->older)
    if (fact->nonnegative && expr_degree(fact->nonnegative) == expr_degree(goal->whole) &&
        latest_atom(fact->nonnegative) == goal->atom &&
        mpz_sgn(expr_range(expr_sub(goal->whole, fact->nonnegative)).low) >= 0)
      return true;
  return false;
}

static bool eliminate(Facts facts, const Expr *e, Effort effort) {
  for (const Fact *fact = facts.list; fact; fact = fact->older)
    if (fact->nonnegative == e) return true;

  const Expr *rest;
  Goal goal = {.whole = e, .atom = latest_atom(e)};
  goal.slope = expr_divide(e, goal.atom->alone, &rest);
  goal.sign = search(facts, goal.slope, effort)                   ? 1
              : search(facts, expr_times(goal.slope, -1), effort) ? -1
                                                                  : 0;
  if (goal.sign ? search_bounds(facts, &goal, effort) : exceeds_listed(facts, &goal)) return true;
  Symbol *symbol = goal.atom->symbol;
  if (symbol && symbol->definition && symbol->definition->kind == STMT_LET) {
    symbol->in_proofs = true;
    if (search_with_value(facts, &goal, symbol->definition->operands[0], effort)) return true;
  }
  return search_cases(facts, &goal, effort) || (goal.sign && search_listed(facts, &goal, true, effort));
}

/* What earlier searches found. A failure counts only if it was not for lack of steps or depth. */
typedef enum { UNTRIED, FAILED_DIRECTLY, FAILED_BRIEFLY, FAILED, PROVED } Verdict;

static Verdict recall(Facts facts, const Expr *e) {
  return (Verdict)(size_t)map_get2(&e->pool->verdicts, e, facts.list);
}
static void record(Facts facts, const Expr *e, Verdict verdict) {
  map_put2(&e->pool->verdicts, e, facts.list, as_key(verdict));
}

/* Only a detour can use a fact about later values. Without those, many statements share their verdicts. */
static const Fact *without_later(const Fact *list, const Expr *e) {
  int rank = expr_rank(e);
  while (list && (!list->nonnegative || expr_rank(list->nonnegative) > rank)) list = list->older;
  return list;
}

static bool search(Facts facts, const Expr *e, Effort effort) {
  Range range = expr_range(e);
  if (mpz_sgn(range.low) >= 0) return true;
  if (mpz_sgn(range.high) < 0 || e->count > MAX_PROOF_TERMS) return false;
  if (!effort.detours) facts.list = without_later(facts.list, e);
  Verdict failure = effort.detours ? FAILED : FAILED_DIRECTLY;
  Verdict known = recall(facts, e);
  if (known >= failure) return known == PROVED;
  if (effort.depth-- == 0 || --*effort.steps < 0) return false;
  bool proved = eliminate(facts, e, effort);
  if (proved || (*effort.steps > 0 && effort.depth > PROOF_DEPTH / 2))
    record(facts, e, proved ? PROVED : failure);
  return proved;
}

static bool prove(Facts facts, const Expr *e, bool is_brief) {
  if (mpz_sgn(expr_range(e).low) >= 0) return true;
  e = expr_bare(e);
  Verdict failure = is_brief ? FAILED_BRIEFLY : FAILED;
  Verdict known = recall(facts, e);
  if (known >= failure) return known == PROVED;
  /* Failed proofs take most of the memory, and running out costs the whole rewrite. */
  int thrift = e->pool->arena.total > e->pool->byte_limit / 2 ? 16 : 1;
  int steps[] = {PROOF_STEPS / thrift, is_brief ? BRIEF_DETOUR_STEPS : DETOUR_STEPS / thrift};
  bool proved = false;
  for (int detours = known == FAILED_BRIEFLY; detours < 2 && !proved; detours++)
    proved = search(facts, e, (Effort){PROOF_DEPTH, detours, &steps[detours]});
  record(facts, e, proved ? PROVED : failure);
  return proved;
}

bool prove_nonnegative(Facts facts, const Expr *e) { return prove(facts, e, false); }
bool prove_briefly(Facts facts, const Expr *e) { return prove(facts, e, true); }
bool prove_positive(Facts facts, const Expr *e) { return prove_nonnegative(facts, expr_plus(e, -1)); }
bool prove_le(Facts facts, const Expr *a, const Expr *b) { return prove_nonnegative(facts, expr_sub(b, a)); }

bool prove_fits(Facts facts, const Expr *e, Type type) {
  Range range = type_range(e->pool, type);
  return expr_fits(e, type) || (prove_le(facts, expr_number(e->pool, range.low), e) &&
                                prove_le(facts, e, expr_number(e->pool, range.high)));
}

static Answer decide_zero(Facts facts, const Expr *e) {
  const Expr *negated = expr_times(e, -1);
  for (const Fact *fact = facts.list; fact; fact = fact->older)
    if (fact->nonzero == e || fact->nonzero == negated) return ANSWER_NO;
  bool nonnegative = prove_briefly(facts, e);
  bool nonpositive = prove_briefly(facts, negated);
  if (nonnegative && nonpositive) return ANSWER_YES;
  if ((nonnegative && prove_briefly(facts, expr_plus(e, -1))) ||
      (nonpositive && prove_briefly(facts, expr_plus(negated, -1))))
    return ANSWER_NO;
  return ANSWER_UNKNOWN;
}

static Answer opposite(Answer answer) { return answer == ANSWER_UNKNOWN ? answer : (Answer)!answer; }

Answer decide(Facts facts, const Expr *condition) {
  const Atom *atom = expr_as_atom(condition);
  if (!atom || !operator_compares(atom->op)) return opposite(decide_zero(facts, expr_bare(condition)));
  const Expr *gap = expr_sub(atom->args[1], atom->args[0]);
  if (atom->op == OP_EQ) return decide_zero(facts, gap);
  if (atom->op == OP_NE) return opposite(decide_zero(facts, gap));
  if (atom->op == OP_LT) gap = expr_plus(gap, -1);
  if (prove_briefly(facts, gap)) return ANSWER_YES;
  return prove_briefly(facts, expr_plus(expr_times(gap, -1), -1)) ? ANSWER_NO : ANSWER_UNKNOWN;
}
