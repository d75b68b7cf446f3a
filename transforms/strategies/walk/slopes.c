#include "transforms/strategies/walk/walk.h"

#include <stdlib.h>

enum { ALL_BITS = 65 }; /* Of a slope that is to be the true one. */

#define EACH_WAY(way) for (Direction way = ALONG; way < DIRECTIONS; way++)

static const Expr *as_word(const Expr *e) { return expr_unary(OP_WRAP, nest_index_type(), e); }
static const Expr *equals(const Expr *e, long value) {
  return expr_binary(OP_EQ, e, expr_long(e->pool, value));
}
static const Expr *is_nonzero(const Expr *e) { return expr_not(equals(e, 0)); }
static Rates standing(Pool *pool) { return (Rates){{expr_long(pool, 0), expr_long(pool, 0)}}; }
static bool moves(Rates slope) { return slope.in[ALONG]->count || slope.in[ACROSS]->count; }

static Region *append_if(const Slopes *slopes, Region *into, const Expr *condition, long chance) {
  Stmt *branch = region_append(into, make_if(slopes->nest, condition));
  as_if(branch)->chance = chance;
  return branch->regions;
}

static void lower_limit(const Slopes *slopes, Region *into, Symbol *limit, const Expr *steps) {
  append_set(slopes->nest, into, limit, expr_binary(OP_MIN, append_get(slopes->nest, into, limit), steps));
}

/* Lowers the variable where the condition holds. Returns the other arm. */
static Region *limit_if(const Slopes *slopes, Region *into, const Expr *condition, Symbol *limit,
                        const Expr *steps) {
  Region *arms = append_if(slopes, into, condition, 99);
  lower_limit(slopes, arms, limit, steps);
  return &arms[1];
}

/* Both are moderate, and neither is negative. */
static const Expr *are_natural(const Expr *a, const Expr *b) {
  Type word = type_of(TYPE_UNSIGNED, 64);
  const Expr *bits = expr_binary(OP_OR, expr_unary(OP_WRAP, word, a), expr_unary(OP_WRAP, word, b));
  return expr_binary(OP_LT, bits, expr_pow2(a->pool, SAFE_BITS));
}

static const Expr *append_quotient(const Slopes *slopes, Region *into, const Expr *x, const Expr *d) {
  Type word = type_of(TYPE_UNSIGNED, 64);
  Stmt *let = make_kept(slopes->nest, "steps", word, expr_binary(OP_DIV, x, expr_unary(OP_WRAP, word, d)));
  return region_append(into, let)->result->expr;
}

/* A value may rise `up` - 1 or fall `down` - 1, if `is_regular`. Else it may not move. */
typedef struct {
  const Expr *up, *down, *is_regular;
} Room;

static void limit_length(const Slopes *slopes, Region *into, const Expr *slope, Room room) {
  long step = 1;
  expr_as_long(slope, &step);
  into = append_if(slopes, into, is_nonzero(slope), 30);
  for (int side = 0; side < 2; side++, step = -step) {
    const Expr *steps =
        expr_binary(OP_FLOORDIV, as_word(expr_plus(step > 0 ? room.up : room.down, labs(step) - 1)),
                    expr_long(slope->pool, labs(step)));
    into =
        limit_if(slopes, into, expr_and(equals(slope, step), room.is_regular), slopes->steps[ALONG], steps);
  }
  Region *arms = append_if(slopes, into, expr_and(are_natural(slope, slope), room.is_regular), 90);
  const Expr *way = expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, 64), expr_add(room.up, expr_plus(slope, -1)));
  lower_limit(slopes, arms, slopes->steps[ALONG], as_word(append_quotient(slopes, arms, way, slope)));
  append_set(slopes->nest, &arms[1], slopes->steps[ALONG], expr_long(slope->pool, 1));
}

/* The value counts either the rows or the iterations. */
static void limit_rows(const Slopes *slopes, Region *into, Rates slope, Room room) {
  const Expr *counts_rows = expr_and(equals(slope.in[ALONG], 0), equals(slope.in[ACROSS], 1));
  const Expr *counts_all =
      expr_and(equals(slope.in[ALONG], 1), expr_binary(OP_EQ, slope.in[ACROSS], slopes->row));
  into = append_if(slopes, into, is_nonzero(slope.in[ACROSS]), 30);
  into =
      limit_if(slopes, into, expr_and(counts_rows, room.is_regular), slopes->steps[ACROSS], as_word(room.up));
  into = limit_if(slopes, into, expr_and(counts_all, room.is_regular), slopes->span, as_word(room.up));
  append_set(slopes->nest, into, slopes->steps[ACROSS], expr_long(room.up->pool, 1));
}

static void stay_within(const Slopes *slopes, Region *into, Rates slope, Room room) {
  if (slope.in[ALONG]->count) limit_length(slopes, into, slope.in[ALONG], room);
  if (slope.in[ACROSS]->count) limit_rows(slopes, into, slope, room);
}

/* Near an end of 64 bits, a slope of 1 might stand for a leap to the other end. */
static const Expr *is_moderate(const Expr *e) {
  Type moderate = type_of(mpz_sgn(expr_range(e).low) < 0 ? TYPE_SIGNED : TYPE_UNSIGNED, SAFE_BITS);
  return expr_binary(OP_EQ, expr_unary(OP_WRAP, moderate, e), e);
}

/* Keeps `low + margin <= high` as it is. */
static void hold_order(const Slopes *slopes, Region *into, const Expr *const *sides, long margin,
                       Rates slope) {
  const Expr *gap = as_word(expr_plus(expr_sub(sides[1], sides[0]), -margin));
  const Expr *holds = at_least(gap, 0);
  const Expr *far = expr_pow2(gap->pool, SAFE_BITS - 1);
  stay_within(slopes, into, slope,
              (Room){expr_select(holds, far, expr_times(gap, -1)), expr_select(holds, expr_plus(gap, 1), far),
                     expr_and(is_moderate(sides[0]), is_moderate(sides[1]))});
}

static Rates either(const Expr *condition, Rates yes, Rates no) {
  EACH_WAY (way) yes.in[way] = expr_select(condition, as_word(yes.in[way]), as_word(no.in[way]));
  return yes;
}

/* Keeps a value from wrapping, which makes its slope a true one. Each direction gets half the room. */
static Rates unwrapped(const Slopes *slopes, Region *into, const Expr *value, Type type, Rates slope) {
  Pool *pool = value->pool;
  Range range = type_range(pool, type_of(type.kind, type.bits < SAFE_BITS ? type.bits : SAFE_BITS));
  const Expr *up = as_word(expr_sub(expr_number(pool, range.high), value));
  const Expr *down = as_word(expr_sub(value, expr_number(pool, range.low)));
  EACH_WAY (way) {
    const Expr *rate = slope.in[way] = expr_unary(OP_WRAP, type_of(TYPE_SIGNED, type.bits), slope.in[way]);
    if (!rate->count) continue;
    Type word = type_of(TYPE_UNSIGNED, 64);
    const Expr *room = expr_binary(
        OP_FLOORDIV, expr_unary(OP_WRAP, word, expr_select(at_least(rate, 0), up, down)), expr_long(pool, 2));
    const Expr *size = expr_unary(OP_WRAP, word, expr_select(at_least(rate, 0), rate, expr_times(rate, -1)));
    Region *arms = append_if(slopes, append_if(slopes, into, is_nonzero(rate), 30), is_moderate(value), 99);
    lower_limit(slopes, arms, slopes->steps[way],
                as_word(expr_plus(append_quotient(slopes, arms, room, size), 1)));
    append_set(slopes->nest, &arms[1], slopes->steps[way], expr_long(pool, 1));
  }
  return slope;
}

static Rates slope_of(const Slopes *slopes, Region *into, const Expr *e, int bits);

static Rates slope_of_wrapping(const Slopes *slopes, Region *into, const Atom *atom, int bits) {
  const Rates *known = atom->symbol ? map_get(&slopes->slopes, atom->symbol) : NULL;
  int own = atom->type.bits;
  Rates slope = !atom->symbol ? slope_of(slopes, into, atom->args[0], own < bits ? own : bits)
                : known       ? *known
                              : standing(atom->alone->pool);
  if (own >= bits || slope_in(slopes->slice, atom->alone) != SLOPE_WRAPS) return slope;
  return unwrapped(slopes, into, expr_substitute(atom->alone, &slopes->values), atom->type, slope);
}

static Rates slope_of_atom(const Slopes *slopes, Region *into, const Atom *atom, int bits) {
  if (atom->symbol || atom->op == OP_WRAP) return slope_of_wrapping(slopes, into, atom, bits);
  Rates none = standing(atom->alone->pool);
  Rates rates[3] = {none, none, none};
  const Expr *args[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) {
    rates[i] = slope_of(slopes, into, atom->args[i], operator_arity(atom->op) == 2 ? ALL_BITS : bits);
    args[i] = expr_substitute(atom->args[i], &slopes->values);
  }
  if (atom->op == OP_SELECT) return either(args[0], rates[1], rates[2]);
  if (operator_arity(atom->op) == 1 || (!moves(rates[0]) && !moves(rates[1]))) return rates[0];
  /* Rows are found for a gap that widens, so the side that moves is taken as the upper one. */
  int upper = moves(rates[1]);
  const Expr *sides[] = {args[!upper], args[upper]};
  bool is_point = atom->op == OP_EQ || atom->op == OP_NE;
  long margin = upper ? atom->op == OP_LT : atom->op != OP_LT;
  EACH_WAY (way) rates[upper].in[way] = as_word(rates[upper].in[way]);
  hold_order(slopes, into, sides, margin, rates[upper]);
  if (is_point) hold_order(slopes, into, sides, !margin, rates[upper]);
  if (operator_compares(atom->op)) return none;
  return either(expr_binary(OP_LE, args[0], args[1]), rates[atom->op == OP_MAX], rates[atom->op == OP_MIN]);
}

/* The slope modulo 2^bits. Also sets the limits within which no comparison in `e` changes. A product has one
   factor that moves, at most. */
static Rates slope_of(const Slopes *slopes, Region *into, const Expr *e, int bits) {
  Rates sum = standing(e->pool);
  EACH_TERM (term, e)
    for (int i = 0; i < term->degree; i++) {
      Rates rate = slope_of_atom(slopes, into, term->factors[i], bits);
      const Expr *others = expr_number(e->pool, term->coefficient);
      for (int k = 0; k < term->degree && moves(rate); k++)
        if (k != i) others = expr_mul(others, expr_substitute(term->factors[k]->alone, &slopes->values));
      EACH_WAY (way) sum.in[way] = expr_add(sum.in[way], expr_mul(rate.in[way], others));
    }
  return sum;
}

static Rates kept(const Slopes *slopes, Region *into, Rates slope) {
  EACH_WAY (way) {
    const Expr *rate = slope.in[way] = as_word(slope.in[way]);
    if (expr_as_number(rate) || expr_as_op(rate, OP_SYMBOL)) continue;
    Stmt *let = region_append(into, make_kept(slopes->nest, "slope", nest_index_type(), rate));
    slope.in[way] = let->result->expr;
  }
  return slope;
}

static void remember(Slopes *slopes, const Symbol *symbol, Rates slope) {
  map_put(&slopes->slopes, symbol, arena_copy(nest_arena(slopes->nest), &slope, sizeof slope));
}

/* A divisor of 1 passes all motion on to the quotient, and one of a row's length passes on that across the
   rows. The copy is set-up from now on, and no division of the source. */
static Rates slope_of_division(Slopes *slopes, Region *into, const Stmt *let, Stmt *copy) {
  const Atom *division = source_division(let);
  Rates slope = kept(slopes, into, slope_of(slopes, into, division->args[0], ALL_BITS));
  Rates none = slope_of(slopes, into, division->args[1], ALL_BITS);
  *as_let(copy) = (LetData){.kept = true};
  if (!moves(slope)) return slope;
  const Expr *x = expr_substitute(division->args[0], &slopes->values);
  const Expr *d = expr_substitute(division->args[1], &slopes->values);
  const Expr *passes = passes_ones(slopes->slice, let) ? equals(d, 1) : none.in[ALONG];
  const Expr *is_row = slope.in[ACROSS]->count
                           ? expr_and(equals(slope.in[ALONG], 1), expr_binary(OP_EQ, slope.in[ACROSS], d))
                           : none.in[ALONG];
  Rates rest = either(passes, none, either(is_row, (Rates){{slope.in[ALONG], none.in[ACROSS]}}, slope));
  bool floors = operator_floors(division->op);
  const Expr *key = expr_binary(floors ? OP_FLOORMOD : OP_MOD, x, d);
  bool is_quotient = operator_is_quotient(division->op);
  if (map_get(&slopes->divided, key) != into) {
    const Expr *r = is_quotient ? expr_sub(x, expr_mul(copy->result->expr, d)) : copy->result->expr;
    stay_within(slopes, into, rest,
                (Room){expr_sub(d, r), expr_plus(r, 1),
                       floors ? expr_and(are_natural(d, d), is_moderate(x)) : are_natural(x, d)});
    map_put(&slopes->divided, key, into);
  }
  return is_quotient ? either(passes, slope, (Rates){{none.in[ALONG], is_row}}) : rest;
}

static const Expr *offset_in_scratch(const Slopes *slopes, const Stmt *copy) {
  const Expr *base = access_base(slopes->slice->scratch)->expr;
  return as_word(expr_unary(OP_ADDRESS, (Type){0}, expr_sub(copy->operands[0], base)));
}

/* Only one cell may move at a time. */
static void track_store(const Slopes *slopes, Region *into, const Stmt *copy, Rates slope) {
  const Expr *offset = offset_in_scratch(slopes, copy);
  EACH_WAY (way) {
    const Expr *is_taken = is_nonzero(append_get(slopes->nest, into, slopes->change[way]));
    const Expr *is_same = expr_binary(OP_EQ, append_get(slopes->nest, into, slopes->cell[way]), offset);
    const Expr *is_moving = is_nonzero(slope.in[way]);
    const Expr *clashes = expr_and(expr_and(is_taken, is_moving), expr_not(is_same));
    append_set(slopes->nest, append_if(slopes, into, clashes, 2), slopes->steps[way],
               expr_long(offset->pool, 1));
    Region *taken = append_if(slopes, into, expr_binary(OP_OR, is_moving, is_same), 30);
    append_set(slopes->nest, taken, slopes->cell[way], offset);
    append_set(slopes->nest, taken, slopes->change[way], slope.in[way]);
  }
}

/* An update of a cell that this iteration has not filled may reach the next one, so it ends the run. */
static void track_filling(const Slopes *slopes, Region *into, const Stmt *store, const Stmt *copy) {
  const Expr *from = offset_in_scratch(slopes, copy);
  const Expr *to = as_word(expr_plus(from, access_bytes(store)));
  const Expr *low = append_get(slopes->nest, into, slopes->filled_from);
  const Expr *high = append_get(slopes->nest, into, slopes->filled_to);
  if (list_has(&slopes->slice->updates, store)) {
    const Expr *is_filled = expr_and(expr_binary(OP_LE, low, from), expr_binary(OP_LE, to, high));
    Region *stale = append_if(slopes, into, expr_not(is_filled), 2);
    EACH_WAY (way) append_set(slopes->nest, stale, slopes->steps[way], expr_long(from->pool, 1));
    return;
  }
  const Expr *is_first = expr_binary(OP_EQ, low, high);
  append_set(slopes->nest, into, slopes->filled_from,
             expr_select(expr_binary(OP_OR, is_first, expr_binary(OP_EQ, to, low)), from, low));
  append_set(slopes->nest, into, slopes->filled_to,
             expr_select(expr_binary(OP_OR, is_first, expr_binary(OP_EQ, from, high)), to, high));
}

static Rates slope_of_load(const Slopes *slopes, Region *into, const Stmt *copy) {
  Rates slope = standing(copy->result->expr->pool);
  EACH_WAY (way) {
    const Expr *is_cell = expr_binary(OP_EQ, append_get(slopes->nest, into, slopes->cell[way]),
                                      offset_in_scratch(slopes, copy));
    slope.in[way] = expr_select(is_cell, append_get(slopes->nest, into, slopes->change[way]), slope.in[way]);
  }
  return slope;
}

/* A variable that moves has its slope in two more. */
static void shadow_variable(Slopes *slopes, Region *into, const Stmt *part, Rates slope) {
  const Rates *shadows = part->target ? map_get(&slopes->slopes, part->target) : NULL;
  if (!shadows && (part->kind != STMT_VAR || !slope_in(slopes->slice, part->result->expr))) return;
  EACH_WAY (way) {
    Symbol *shadow = shadows ? expr_as_atom(shadows->in[way])->symbol
                             : append_var(slopes->nest, into, "slope", nest_index_type(), NULL);
    if (part->kind == STMT_SET) append_set(slopes->nest, into, shadow, as_word(slope.in[way]));
    slope.in[way] = part->kind == STMT_GET ? append_get(slopes->nest, into, shadow) : shadow->expr;
  }
  if (part->result) remember(slopes, part->result, slope);
}

/* What is taken to wrap needs a slope only modulo its width. */
static int bits_needed(const Slopes *slopes, const Stmt *part) {
  const Symbol *defined = part->kind == STMT_SET   ? part->target
                          : part->kind == STMT_LET ? part->result
                                                   : NULL;
  if (part->kind == STMT_STORE) return access_type(part).bits;
  return defined && slope_in(slopes->slice, defined->expr) == SLOPE_WRAPS ? defined->type.bits : ALL_BITS;
}

static void append_simple(Slopes *slopes, Region *into, const Stmt *part) {
  Stmt *copy = region_append(into, stmt_clone(slopes->nest, part, &slopes->values));
  if (let_uses_divider(part)) {
    remember(slopes, part->result, kept(slopes, into, slope_of_division(slopes, into, part, copy)));
    return;
  }
  Rates slope = standing(slopes->row->pool);
  for (int i = 0; i < part->operand_count && part->kind != STMT_ASSUME; i++)
    slope = slope_of(slopes, into, part->operands[i], bits_needed(slopes, part));
  if (part->kind == STMT_LOAD && touches_scratch(slopes->slice, part))
    slope = slope_of_load(slopes, into, copy);
  if (part->kind == STMT_STORE && type_equal(access_type(part), as_access(slopes->slice->scratch)->type))
    track_store(slopes, into, copy, kept(slopes, into, slope));
  if (part->kind == STMT_STORE && slopes->slice->updates.count) track_filling(slopes, into, part, copy);
  if (part->kind == STMT_LET || part->kind == STMT_LOAD)
    remember(slopes, part->result, kept(slopes, into, slope));
  shadow_variable(slopes, into, part, slope);
}

/* A copy with empty regions. */
static Stmt *append_shell(Slopes *slopes, Region *into, const Stmt *part) {
  Nest *nest = slopes->nest;
  for (int i = 0; i < part->operand_count; i++) slope_of(slopes, into, part->operands[i], ALL_BITS);
  Stmt shell = *part;
  shell.regions = arena_take(nest_arena(nest), (size_t)part->region_count * sizeof(Region));
  Stmt *copy = region_append(into, stmt_clone(nest, &shell, &slopes->values));
  if (part->kind == STMT_FOR) {
    as_loop(copy)->role = ROLE_SHORT;
    as_loop(copy)->plan = NULL;
    as_loop(copy)->is.planned = as_loop(copy)->is.scalar = true;
  }
  return copy;
}

static void append_part(Slopes *slopes, Region *into, const Stmt *part) {
  if (!part->region_count && part->kind != STMT_NOTE) append_simple(slopes, into, part);
  Stmt *copy = part->region_count && part->kind != STMT_VERSION ? append_shell(slopes, into, part) : NULL;
  for (int i = 0; i < part->region_count; i++)
    if (region_is_live(&part->regions[i]))
      EACH_STMT (inner, &part->regions[i]) append_part(slopes, copy ? &copy->regions[i] : into, inner);
}

Slopes append_slice(const Slice *slice, Region *into, const Expr *first, const Expr *most, const Expr *row) {
  Map empty = map_new(nest_arena(slice->nest));
  Type word = nest_index_type();
  Slopes slopes = {
      .nest = slice->nest, .slice = slice, .row = row, .values = empty, .slopes = empty, .divided = empty};
  slopes.span = append_var(slopes.nest, into, "span", word, most);
  slopes.filled_from = append_var(slopes.nest, into, "filled", word, expr_long(row->pool, 0));
  slopes.filled_to = append_var(slopes.nest, into, "filled", word, expr_long(row->pool, 0));
  EACH_WAY (way) {
    slopes.steps[way] = append_var(slopes.nest, into, way == ALONG ? "length" : "rows", word, most);
    slopes.cell[way] = append_var(slopes.nest, into, "cell", word, expr_long(row->pool, 0));
    slopes.change[way] = append_var(slopes.nest, into, "change", word, expr_long(row->pool, 0));
  }
  map_put(&slopes.values, slice->loop->result, first);
  remember(&slopes, slice->loop->result, (Rates){{expr_long(row->pool, 1), row}});
  EACH_ITEM (Stmt, tree, slice->trees) append_part(&slopes, into, tree);
  return slopes;
}

void append_last_digit(const Slopes *slopes, Region *into, Direction way, const Expr *count) {
  const Slice *slice = slopes->slice;
  if (!slice->scratch) return;
  const Expr *change = append_get(slopes->nest, into, slopes->change[way]);
  into = append_if(slopes, into, expr_and(is_nonzero(change), at_least(count, 2)), 90);
  const Expr *address =
      expr_add(access_base(slice->scratch)->expr, append_get(slopes->nest, into, slopes->cell[way]));
  Stmt *accesses[] = {stmt_copy(slice->nest, slice->scratch), stmt_copy(slice->nest, slice->scratch)};
  accesses[0]->kind = STMT_LOAD;
  accesses[0]->operand_count = 1;
  stmt_define(accesses[0], nest_symbol(slice->nest, "digit", as_access(slice->scratch)->type));
  stmt_set_operand(accesses[1], 1,
                   expr_add(accesses[0]->result->expr, expr_mul(change, expr_plus(count, -1))));
  for (int i = 0; i < 2; i++) stmt_set_operand(region_append(into, accesses[i]), 0, address);
}
