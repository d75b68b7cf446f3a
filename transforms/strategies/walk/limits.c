#include "transforms/strategies/walk/walk.h"

enum { HALF_WORD = 31 };

Region *append_if(const Slopes *slopes, Region *into, const Expr *condition, long chance) {
  Stmt *branch = region_append(into, make_if(slopes->nest, condition));
  as_if(branch)->chance = chance;
  return branch->regions;
}

void lower_limit(const Slopes *slopes, Region *into, Symbol *limit, const Expr *steps) {
  append_set(slopes->nest, into, limit, expr_binary(OP_MIN, append_get(slopes->nest, into, limit), steps));
}

const Expr *is_moderate(const Expr *e) {
  Type moderate = type_of(mpz_sgn(expr_range(e).low) < 0 ? TYPE_SIGNED : TYPE_UNSIGNED, SAFE_BITS);
  return expr_binary(OP_EQ, expr_unary(OP_WRAP, moderate, e), e);
}

const Expr *are_natural(const Expr *a, const Expr *b) {
  return expr_binary(OP_LT, expr_binary(OP_OR, as_bits(a), as_bits(b)), expr_pow2(a->pool, SAFE_BITS));
}

static const Expr *append_kept(const Slopes *slopes, Region *into, const char *stem, Type type,
                               const Expr *e) {
  if (expr_as_number(e) || expr_as_op(e, OP_SYMBOL)) return e;
  return region_append(into, make_kept(slopes->nest, stem, type, e))->result->expr;
}

Rates kept_rates(const Slopes *slopes, Region *into, Rates slope) {
  EACH_WAY (way)
    slope.in[way] = append_kept(slopes, into, "slope", nest_index_type(), as_word(slope.in[way]));
  return slope;
}

static const Expr *size_of(const Expr *slope) {
  return as_bits(expr_binary(OP_MAX, slope, expr_times(slope, -1)));
}

void allow_one_step(const Slopes *slopes, Region *into, Symbol *limit) {
  append_set(slopes->nest, into, limit, expr_long(&slopes->nest->pool, 1));
}

/* The value may go `way` further, in steps of `size`, which is not zero and mostly 1. */
static void limit_steps(const Slopes *slopes, Region *into, Symbol *limit, const Expr *size,
                        const Expr *way) {
  Nest *nest = slopes->nest;
  Type bits = type_of(TYPE_UNSIGNED, 64);
  Symbol *steps = append_var(nest, into, "steps", bits, way = append_kept(slopes, into, "way", bits, way));
  Region *longer = append_if(slopes, into, at_least(size, 2), 10);
  append_set(nest, longer, steps, append_kept(slopes, longer, "steps", bits, expr_binary(OP_DIV, way, size)));
  const Expr *last = as_bits(expr_plus(append_get(nest, into, limit), -1));
  append_set(nest, into, limit,
             as_word(expr_plus(expr_binary(OP_MIN, last, append_get(nest, into, steps)), 1)));
}

static const Expr *room_towards(Room room, const Expr *slope) {
  return expr_select(at_least(slope, 0), as_word(room.up), as_word(room.down));
}

static void limit_length(const Slopes *slopes, Region *into, Symbol *length, const Expr *slope, Room room) {
  Region *arms = append_if(slopes, append_if(slopes, into, is_nonzero(slope), 30), room.is_regular, 99);
  limit_steps(slopes, arms, length, size_of(slope), as_bits(expr_plus(room_towards(room, slope), -1)));
  allow_one_step(slopes, &arms[1], length);
}

/* The value counts either the rows or the iterations, up or down. */
static void limit_rows(const Slopes *slopes, Region *into, Rates slope, Room room) {
  const Expr *along = slope.in[ALONG];
  const Expr *across = slope.in[ACROSS];
  const Expr *counts_rows = expr_and(equals(along, 0), equals(size_of(across), 1));
  const Expr *counts_all =
      expr_and(equals(size_of(along), 1), expr_binary(OP_EQ, across, as_word(expr_mul(along, slopes->row))));
  into = append_if(slopes, into, is_nonzero(across), 30);
  const Expr *steps = append_kept(slopes, into, "steps", nest_index_type(), room_towards(room, across));
  Symbol *limits[] = {slopes->steps[ACROSS], slopes->span};
  for (int i = 0; i < 2; i++) {
    Region *arms = append_if(slopes, into, expr_and(i ? counts_all : counts_rows, room.is_regular), 90);
    lower_limit(slopes, arms, limits[i], steps);
    into = &arms[1];
  }
  allow_one_step(slopes, into, slopes->steps[ACROSS]);
}

void stay_within(const Slopes *slopes, Region *into, Symbol *length, Rates slope, Room room) {
  if (slope.in[ALONG]->count) limit_length(slopes, into, length, slope.in[ALONG], room);
  if (slope.in[ACROSS]->count) limit_rows(slopes, into, slope, room);
}

void hold_sign(const Slopes *slopes, Region *into, const Expr *value, Rates slope, const Expr *is_regular) {
  const Expr *holds = at_least(value, 0);
  const Expr *far = expr_pow2(value->pool, SAFE_BITS - 1);
  stay_within(slopes, into, slopes->steps[ALONG], kept_rates(slopes, into, slope),
              (Room){expr_select(holds, far, expr_times(value, -1)),
                     expr_select(holds, expr_plus(value, 1), far), is_regular});
}

/* The rows get the room that the run leaves. Most values end well inside it, which a product shows. */
Rates unwrapped(const Slopes *slopes, Region *into, const Expr *value, Type type, Rates slope) {
  Pool *pool = value->pool;
  Type bits = type_of(TYPE_UNSIGNED, 64);
  Range range = type_range(pool, type);
  const Expr *up = as_bits(expr_sub(expr_number(pool, range.high), value));
  const Expr *down = as_bits(expr_sub(value, expr_number(pool, range.low)));
  EACH_WAY (way) {
    const Expr *rate = slope.in[way] = expr_unary(OP_WRAP, type_of(TYPE_SIGNED, type.bits), slope.in[way]);
    if (!rate->count) continue;
    const Expr *rises = at_least(rate, 0);
    const Expr *size = append_kept(slopes, into, "size", bits, size_of(rate));
    const Expr *room = append_kept(slopes, into, "room", bits, expr_select(rises, up, down));
    const Expr *last = as_bits(expr_plus(append_get(slopes->nest, into, slopes->steps[way]), -1));
    const Expr *are_small = expr_binary(OP_LT, expr_binary(OP_OR, last, size), expr_pow2(pool, HALF_WORD));
    const Expr *fits = expr_and(are_small, expr_binary(OP_LE, as_bits(expr_mul(last, size)), room));
    limit_steps(slopes, append_if(slopes, into, expr_and(is_nonzero(rate), expr_not(fits)), 5),
                slopes->steps[way], size, room);
    const Expr *travel = expr_mul(size, expr_plus(append_get(slopes->nest, into, slopes->steps[way]), -1));
    up = expr_select(rises, as_bits(expr_sub(room, travel)), up);
    down = expr_select(rises, down, as_bits(expr_sub(room, travel)));
  }
  return slope;
}
