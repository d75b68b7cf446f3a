/* Seeded properties of the core: expressions against direct evaluation, the prover and the bounds
   against enumeration, text round trips, and the oracle against nests that are known to differ. */
#include "analysis/interpreter/interpret.h"
#include "analysis/proof/facts.h"
#include "analysis/text/text.h"

#include <stdlib.h>
#include <string.h>

enum { SYMBOLS = 3, BITS = 3, POINTS = 1 << (SYMBOLS * BITS), ROUNDS = 1500 };

/* An expression, and its value at every point as plain C computes it. */
typedef struct {
  const Expr *expr;
  long value[POINTS];
  bool traps[POINTS];
} Sample;

static size_t noise;
static int failures;
static Nest *nest;
static Symbol *symbols[SYMBOLS];

static long pick(long choices) { return (long)((noise = hash_mix(noise, 7)) >> 9) % choices; }
static long floor_div(long a, long b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
static long symbol_at(int symbol, int point) { return (point >> (BITS * symbol) & 7) - (symbol ? 4 : 0); }

static long apply(int op, long a, long b, long c) {
  switch (op) {
  case OP_DIV: return a / b;
  case OP_MOD: return a % b;
  case OP_FLOORDIV: return floor_div(a, b);
  case OP_FLOORMOD: return a - floor_div(a, b) * b;
  case OP_MIN: return a < b ? a : b;
  case OP_MAX: return a > b ? a : b;
  case OP_SELECT: return a ? b : c;
  case OP_LT: return a < b;
  case OP_LE: return a <= b;
  case OP_EQ: return a == b;
  case OP_NE: return a != b;
  case OP_AND: return a & b;
  case OP_OR: return a | b;
  case OP_XOR: return a ^ b;
  case OP_BITLENGTH: return a ? 64 - __builtin_clzl((unsigned long)labs(a)) : 0;
  case OP_ADDRESS: return a;
  case OP_POW2: return 1L << (a & 3);
  case OP_WRAP: return c ? ((a + 8) & 15) - 8 : a & 15;
  default: return op == OP_EXACT ? a + b : op == OP_EXACT + 1 ? a - b : a * b;
  }
}

static void generate(Sample *sample, int depth, int op) {
  if (!depth || (op < 0 && !pick(5))) {
    long symbol = pick(SYMBOLS + 1);
    long constant = pick(14) - 5;
    sample->expr = symbol < SYMBOLS ? symbols[symbol]->expr : expr_long(&nest->pool, constant);
    for (int i = 0; i < POINTS; i++) {
      sample->value[i] = symbol < SYMBOLS ? symbol_at((int)symbol, i) : constant;
      sample->traps[i] = false;
    }
    return;
  }
  if (op < 0) op = (int)(pick(2) ? OP_EXACT + pick(3) : pick(2) ? OP_DIV + pick(4) : OP_DIV + pick(OP_WRAP));
  Sample parts[3];
  for (int k = 0; k < 3; k++) generate(&parts[k], k < 2 ? depth - 1 : 0, op == OP_SELECT && !k ? OP_LT : -1);
  const Expr *args[] = {parts[0].expr, parts[1].expr, parts[2].expr};
  bool is_signed = pick(2);
  sample->expr = op < OP_EXACT
                     ? expr_apply((Operator)op, type_of(is_signed ? TYPE_SIGNED : TYPE_UNSIGNED, 4), args)
                     : (op == OP_EXACT       ? expr_add
                        : op == OP_EXACT + 1 ? expr_sub
                                             : expr_mul)(args[0], args[1]);
  for (int i = 0; i < POINTS; i++) {
    sample->traps[i] = parts[0].traps[i] || parts[1].traps[i] || (op <= OP_FLOORMOD && !parts[1].value[i]);
    sample->value[i] = sample->traps[i] ? 0
                                        : apply(op, parts[0].value[i], parts[1].value[i],
                                                op == OP_WRAP ? is_signed : parts[2].value[i]);
  }
}

static long evaluate(const Expr *e, int point) {
  long sum = 0;
  for (const Term *term = e->terms; term < e->terms + e->count; term++) {
    long product = mpz_get_si(term->coefficient);
    for (int i = 0; i < term->degree; i++) {
      const Atom *atom = term->factors[i];
      long args[3] = {0, 0, atom->type.kind == TYPE_SIGNED};
      for (int k = 0; k < operator_arity(atom->op); k++) args[k] = evaluate(atom->args[k], point);
      if (operator_divides(atom->op) && !args[1]) return -999999;
      product *= atom->symbol           ? symbol_at(atom->symbol->name[0] - 'a', point)
                 : atom->op == OP_EXACT ? args[0]
                                        : apply(atom->op, args[0], args[1], args[2]);
    }
    sum += product;
  }
  return sum;
}

static void verdict(const char *name, const char *problem) {
  printf("%s %s%s%s\n", problem ? "FAIL" : "PASS", name, problem ? ": " : "", problem ? problem : "");
  failures += problem != NULL;
}

static const char *check_round_trip(const Expr *e) {
  const char *text =
      arena_format(nest_arena(nest),
                   "loopsplit-ir 1\nnest {\n%%a: u3 = param\n%%b: i3 = param\n%%c: i3 = param\nexit(%s)\n}\n",
                   expr_text(e));
  Nest *copy = nest_new();
  bool same = !nest_parse(copy, text) && !strcmp(expr_text(copy->body.last->operands[0]), expr_text(e));
  nest_free(copy);
  return same ? NULL : "it reads back differently";
}

/* `a` is a loop's index, from 0 to 8. */
static const char *check_expression(long *proofs) {
  Sample condition;
  Sample sample;
  generate(&condition, 2, (int)(OP_LT + pick(4)));
  generate(&sample, 3, -1);
  Stmt *loop = nest->body.last;
  Facts facts = facts_with(facts_inside(facts_at(loop), loop->regions), condition.expr);
  const Expr *folded = expr_fold(facts, sample.expr);
  Range range = expr_range(sample.expr);
  bool proved = prove_nonnegative(facts, sample.expr);
  const Expr *low = expr_bound(facts, sample.expr, LOWER, loop);
  const Expr *high = expr_bound(facts, sample.expr, UPPER, loop);
  *proofs += proved && mpz_sgn(range.low) < 0;
  const char *problem = check_round_trip(sample.expr);
  for (int i = 0; i < POINTS && !problem; i++) {
    long value = sample.value[i];
    if (sample.traps[i]) continue;
    if (evaluate(sample.expr, i) != value) problem = "its normal form has another value";
    if (mpz_cmp_si(range.low, value) > 0 || mpz_cmp_si(range.high, value) < 0)
      problem = "it leaves its range";
    if (condition.traps[i] || !condition.value[i]) continue;
    if (evaluate(folded, i) != value) problem = "it folds to another value";
    if (proved && value < 0) problem = "it is proved not to be negative";
    if ((low && evaluate(low, i) > value) || (high && evaluate(high, i) < value))
      problem = "it leaves its bounds";
  }
  return problem ? arena_format(nest_arena(nest), "%s given %s: %s", expr_text(sample.expr),
                                expr_text(condition.expr), problem)
                 : NULL;
}

static const char *check_within_limits(long *proofs) {
  static jmp_buf too_big;
  nest->pool.too_big = &too_big;
  if (setjmp(too_big)) return NULL;
  return check_expression(proofs);
}

static void test_expressions(long rounds) {
  const char *problem = NULL;
  long proofs = 0;
  for (long round = 0; round < rounds && !problem; round++) {
    nest_free(nest);
    nest_parse(nest = nest_new(),
               "loopsplit-ir 1\nnest {\n%b: i3 = param\n%c: i3 = param\nfor %a = 0 to 8 {\n}\n}\n");
    symbols[1] = nest->body.first->result;
    symbols[2] = nest->body.first->next->result;
    symbols[0] = nest->body.last->result = symbol_new(&nest->pool, "a", type_of(TYPE_UNSIGNED, BITS));
    symbols[0]->definition = nest->body.last;
    problem = check_within_limits(&proofs);
  }
  verdict("expressions, ranges, proofs and bounds agree with evaluation", problem);
  verdict("the prover proves more than ranges do",
          problem || proofs > rounds / 100 ? NULL : "too few proofs");
}

static void test_oracle(const char *before, const char *after, const char *complaint) {
  Nest *nests[] = {nest_new(), nest_new()};
  for (int i = 0; i < 2; i++)
    nest_parse(nests[i], arena_format(nest_arena(nest),
                                      "loopsplit-ir 1\nnest {\n%%p: ptr64 = param\n%%n: i8 = param\n%s\n}\n",
                                      i ? after : before));
  const char *difference = find_difference(nests[0], nests[1], &(Checking){.samples = 200});
  verdict(arena_format(nest_arena(nest), "the oracle sees %s", complaint),
          difference && strstr(difference, complaint) ? NULL : "it does not");
  nest_free(nests[0]);
  nest_free(nests[1]);
}

int main(int argc, char **argv) {
  test_expressions(argc > 1 ? strtol(argv[1], NULL, 10) : ROUNDS);
  test_oracle("exit(%n)", "exit(-%n)", "other values");
  test_oracle("store @0[%p]: u8 = 1", "store @0[%p]: u8 = 2", "memory ends up different");
  test_oracle("", "%v: u8 = load @0[%p]", "touches a location");
  test_oracle("%v: u8 = load @0[%p]", "%v: u8 = load @0[%p]\nstore @0[%p]: u8 = %v", "stores where");
  test_oracle("opaque() #1 writes\nopaque() #2 writes", "opaque() #2 writes\nopaque() #1 writes",
              "calls differ");
  test_oracle("opaque(%n) errno", "", "errno differs");
  test_oracle("", "%v: i16 = let 1 div %n", "division by zero");
  test_oracle("", "%v: i16 = let exact:u8(%n)", "overflow");
  test_oracle("", "%v: u8 = let %n", "does not fit");
  test_oracle("", "assume %n > 0", "false assumption");
  test_oracle("", "for %i = 0 {\n}", "too many steps");
  test_oracle("store @0[%p]: u8 = 1", "apart @0, @1\nstore @0[%p]: u8 = 1\nstore @1[%p]: u8 = 1",
              "not apart");
  test_oracle("store @0[%p]: u8 = 1", "for %i = 0 to 2 safelen=2 {\nstore @0[%p]: u8 = 1\n}", "safelen");
  test_oracle("%v: u8 = load @0[%p] align=2", "%v: u8 = load @0[%p] align=4", "more alignment");
  test_oracle("%v: u8 = load @0[%p]", "%v: u8 = load @0[%p] alias=1", "claims a type");
  test_oracle("store @0[%p]: u8 = 1 alias=1\nstore @0[%p]: u8 = 1 alias=2", "store @0[%p]: u8 = 1 alias=1",
              "ends up with another type");
  test_oracle("store @0[%p]: u8 = 1\n%v: u8 = load @1[%p]",
              "apart @0, @1 typed\nstore @0[%p]: u8 = 1\n%v: u8 = load @1[%p]", "are not apart");
  test_oracle("%t: ptr64 = param \"t\" local private bytes=4\nstore @0[%t]: u8 = 1\n%v: u8 = load @0[%t]",
              "%t: ptr64 = param \"t\" local private bytes=4\n%v: u8 = load @0[%t]",
              "only the original wrote");
  test_oracle("exit(%n)", "version {\nguard %n * %n == 2\nexit(0)\n} else {\nexit(%n)\n}", "passes 'guard");
  test_oracle("if %n > 0 {\nopaque(%n) #1 fenv\n}", "opaque(%n) #1 fenv", "floating-point work");
  test_oracle("opaque() #1 leaves\nopaque(%n) #2 fenv", "opaque(%n) #2 fenv\nopaque() #1 leaves",
              "another environment");
  test_oracle("%v: i32 = opaque(%n) #1\nexit(%v)", "%v: i32 = opaque(%n, %n > 0) #1 predicated\nexit(%v)",
              "other values");
  nest_free(nest);
  return failures != 0;
}
