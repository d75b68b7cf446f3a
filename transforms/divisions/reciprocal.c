/* Divides data by an invariant with a multiplication and shifts, exactly for every value.

   This is the round-up method of Granlund and Montgomery. For n-bit x and l = ceil(log2 d), the
   multiplier 2^n + m, with m = floor(2^n * (2^l - d) / d) + 1, is 2^(n + l) / d rounded up. With
   t = m * x >> n the quotient is (x + t) >> l, summed in two steps so that it fits n bits. Signed
   operands are divided as magnitudes. */
#include "analysis/cost/relevance.h"
#include "transforms/divisions/strategies.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

typedef struct {
  Type word;
  const Expr *divisor, *sign; /* The sign is 0 or -1. */
  const Expr *multiplier, *first_shift, *second_shift;
} Reciprocal;

static const Expr *word_of(const Reciprocal *reciprocal, const Expr *e) {
  return expr_unary(OP_WRAP, reciprocal->word, e);
}
static const Expr *power(const Reciprocal *reciprocal, const Expr *shift) {
  return expr_unary(OP_POW2, reciprocal->word, shift);
}

static const Expr *sign_of(Facts facts, const Expr *e, int bits) {
  if (prove_nonnegative(facts, e)) return expr_long(e->pool, 0);
  return expr_binary(OP_FLOORDIV, expr_unary(OP_WRAP, type_of(TYPE_SIGNED, bits), e),
                     expr_pow2(e->pool, bits - 1));
}

static const Expr *apply_sign(const Expr *e, const Expr *sign) {
  return expr_sub(expr_binary(OP_XOR, e, sign), sign);
}

/* Products of these must fit two words. */
static const Expr *keep_word(Nest *nest, Stmt *at, const Reciprocal *r, const Expr *e) {
  return keep_before(nest, at, "part", r->word, word_of(r, e));
}

static Reciprocal prepare(Nest *nest, Stmt *loop, const Expr *divisor, int bits) {
  Pool *pool = &nest->pool;
  Reciprocal r = {.word = type_of(TYPE_UNSIGNED, bits), .divisor = divisor};
  const Expr *one = expr_long(pool, 1);
  r.sign =
      keep_before(nest, loop, "sign", type_of(TYPE_SIGNED, bits), sign_of(facts_at(loop), divisor, bits));
  /* The maximum changes nothing past the guard, and lets the set-up leave outer loops. */
  const Expr *d =
      keep_word(nest, loop, &r, expr_binary(OP_MAX, word_of(&r, apply_sign(divisor, r.sign)), one));
  const Expr *log = expr_unary(OP_BITLENGTH, r.word, word_of(&r, expr_plus(d, -1)));
  r.first_shift = keep_before(nest, loop, "shift", r.word, expr_binary(OP_MIN, log, one));
  r.second_shift = keep_before(nest, loop, "shift", r.word, expr_plus(expr_binary(OP_MAX, log, one), -1));
  const Expr *excess =
      word_of(&r, expr_sub(expr_mul(power(&r, r.first_shift), power(&r, r.second_shift)), d));
  const Expr *scaled = expr_binary(OP_DIV, expr_mul(excess, expr_pow2(pool, bits)), d);
  r.multiplier = keep_word(nest, loop, &r, expr_plus(scaled, 1));
  return r;
}

static const Expr *quotient(Nest *nest, const Division *division, const Reciprocal *r) {
  Stmt *at = division->let;
  int bits = r->word.bits;
  const Expr *x = division->dividend;
  const Expr *sign =
      keep_before(nest, at, "sign", type_of(TYPE_SIGNED, bits), sign_of(facts_at(at), x, bits));
  /* floor(x / d) is ~(~x / d) for negative x, where truncation is -(-x / d). */
  bool floors = !division_truncates(division);
  const Expr *size = keep_word(nest, at, r, floors ? expr_binary(OP_XOR, x, sign) : apply_sign(x, sign));
  const Expr *high = keep_word(
      nest, at, r, expr_binary(OP_FLOORDIV, expr_mul(r->multiplier, size), expr_pow2(x->pool, bits)));
  const Expr *half = expr_binary(OP_FLOORDIV, word_of(r, expr_sub(size, high)), power(r, r->first_shift));
  const Expr *q = keep_word(
      nest, at, r, expr_binary(OP_FLOORDIV, word_of(r, expr_add(half, high)), power(r, r->second_shift)));
  return floors ? expr_binary(OP_XOR, q, sign) : apply_sign(q, expr_binary(OP_XOR, sign, r->sign));
}

/* Operands that fit a signed word, or that both fit an unsigned one. Zero if no word will do. */
static int word_bits(Nest *nest, const Stmt *loop, const Division *division) {
  for (int bits = 32; 2L * bits <= nest->settings.widest_bits; bits *= 2)
    for (TypeKind kind = TYPE_SIGNED; kind <= TYPE_UNSIGNED; kind++)
      if (division->let->result->type.bits <= 64 &&
          prove_fits(facts_at(division->let), division->dividend, type_of(kind, bits)) &&
          prove_fits(facts_at(loop), expr_speculate(source_division(division->let)->args[1]),
                     type_of(kind, bits)))
        return bits;
  return 0;
}

static const Expr *usable_divisor(const Division *division) {
  return expr_speculate(source_division(division->let)->args[1]);
}

int reciprocal_bits(Guards *guards, Stmt *loop, const Division *division) {
  int bits = division_is_slow(division) && division_matters(guards->nest, division, loop)
                 ? word_bits(guards->nest, loop, division)
                 : 0;
  if (!bits) return 0;
  int kept = guards->added.count;
  const Expr *d = usable_divisor(division);
  /* A zero divisor must trap where it did, and so must the least value over -1. */
  bool safe = !division_truncates(division)
                  ? need_divisor(guards, loop, d)
                  : need_condition(guards, loop, expr_binary(OP_NE, d, expr_long(d->pool, 0)),
                                   REASON_DIVISOR_NONZERO) &&
                        need_condition(guards, loop, expr_binary(OP_NE, d, expr_long(d->pool, -1)),
                                       REASON_DIVISOR_NOT_MINUS_ONE);
  return safe && expr_is_total(facts_at(loop), d) ? bits : guards_undo(guards, kept);
}

static bool build(Nest *nest, Stmt *loop, long from) {
  (void)from;
  List divisions = loop_divisions(nest, loop);
  Map prepared = map_new(nest_arena(nest));
  EACH_ITEM (Division, division, divisions) {
    int bits = reciprocal_bits(&(Guards){.nest = nest}, loop, division);
    if (!bits) continue;
    division->divisor = usable_divisor(division);
    Reciprocal *r = map_get2(&prepared, division->divisor, as_key((size_t)bits));
    if (!r) {
      r = arena_take(nest_arena(nest), sizeof *r);
      *r = prepare(nest, loop, division->divisor, bits);
      map_put2(&prepared, division->divisor, as_key((size_t)bits), r);
    }
    const Expr *q = quotient(nest, division, r);
    const Expr *result =
        operator_is_quotient(division->op) ? q : expr_sub(division->dividend, expr_mul(q, division->divisor));
    stmt_set_operand(division->let, 0, result);
    loop->flags |= FLAG_REWRITTEN;
    if (loop_is(loop, TRAIT_MAIN))
      nest_rewrote(nest, loop->site, "replaced '%s' with a multiplication by the reciprocal",
                   division->let->source_text);
  }
  return prepared.count > 0;
}

static bool run(Nest *nest) { return build_step(nest, OUTER_FIRST, PLAN_RECIPROCAL, build); }

const Pass reciprocal_pass = {"reciprocal", "divide data by an invariant with a multiplication", run,
                              .needs = PROPERTY_VERSIONED | PROPERTY_UNSCHEDULED,
                              .invalidates = PROPERTIES_OF_EXPRESSIONS};
