#include "transforms/strategies/walk/walk.h"

static Rates either(const Expr *condition, Rates yes, Rates no) {
  EACH_WAY (way) yes.in[way] = expr_select(condition, as_word(yes.in[way]), as_word(no.in[way]));
  return yes;
}

typedef struct {
  const Region *region;
  Rates slope;
} Limited;

/* Null unless the limits for `e` are set on every way to the end of `into`. */
static const Limited *limits_set(const Slopes *slopes, const Region *into, const Expr *e) {
  const Limited *known = map_get(slopes->limited, e);
  return known && (known->region == into || region_contains(known->region, into->owner)) ? known : NULL;
}

static Rates note_limits(const Slopes *slopes, const Region *into, const Expr *e, Rates slope) {
  map_put(slopes->limited, e, arena_copy(nest_arena(slopes->nest), &(Limited){into, slope}, sizeof(Limited)));
  return slope;
}

static Rates slope_of_wrapping(const Slopes *slopes, Region *into, const Atom *atom, int bits) {
  const Limited *limited = limits_set(slopes, into, atom->alone);
  if (limited) return limited->slope;
  const Rates *known = atom->symbol ? map_get(&slopes->slopes, atom->symbol) : NULL;
  int own = atom->type.bits;
  Rates slope = !atom->symbol ? slope_of(slopes, into, atom->args[0], own < bits ? own : bits)
                : known       ? *known
                              : standing(atom->alone->pool);
  if (own >= bits || slope_in(slopes->slice, atom->alone) != SLOPE_WRAPS) return slope;
  return note_limits(
      slopes, into, atom->alone,
      unwrapped(slopes, into, expr_substitute(atom->alone, &slopes->values), atom->type, slope));
}

/* Keeps `gap >= 0` as it is. Without the common factor of its terms, that of `abs` moves in single steps. */
static void hold_gap(const Slopes *slopes, Region *into, const Expr *gap, const Expr *is_regular) {
  const Expr *fixed = expr_constant_term(gap);
  const Expr *factor = common_factor(expr_sub(gap, fixed));
  if (!factor->count) return;
  gap = expr_add(expr_exact_quotient(expr_sub(gap, fixed), factor), expr_binary(OP_FLOORDIV, fixed, factor));
  Rates slope = slope_of(slopes, into, gap, ALL_BITS);
  hold_sign(slopes, into, as_word(expr_substitute(gap, &slopes->values)), slope, is_regular);
}

/* Two leaps of nearly 2^64 might seem to cancel. */
static void hold_order(const Slopes *slopes, Region *into, const Atom *test, const Expr *const *sides,
                       const Rates *rates) {
  const Expr *is_regular = expr_and(is_moderate(sides[0]), is_moderate(sides[1]));
  EACH_WAY (way)
    if (!expr_is(is_regular, 1) && rates[0].in[way]->count && rates[1].in[way]->count)
      allow_one_step(slopes, append_if(slopes, into, expr_not(is_moderate(as_word(rates[0].in[way]))), 1),
                     slopes->steps[way]);
  hold_gap(slopes, into, comparison_gap(test), is_regular);
  if (test->op == OP_EQ || test->op == OP_NE)
    hold_gap(slopes, into, expr_plus(comparison_gap(test), -1), is_regular);
}

static Rates slope_of_atom(const Slopes *slopes, Region *into, const Atom *atom, int bits) {
  if (atom->symbol || atom->op == OP_WRAP) return slope_of_wrapping(slopes, into, atom, bits);
  const Limited *limited = limits_set(slopes, into, atom->alone);
  if (limited) return limited->slope;
  Rates none = standing(atom->alone->pool);
  Rates rates[3] = {none, none, none};
  const Expr *args[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) {
    rates[i] = slope_of(slopes, into, atom->args[i], operator_arity(atom->op) == 2 ? ALL_BITS : bits);
    args[i] = expr_substitute(atom->args[i], &slopes->values);
  }
  if (atom->op == OP_SELECT) return either(args[0], rates[1], rates[2]);
  if (operator_arity(atom->op) == 1 || (!moves(rates[0]) && !moves(rates[1]))) return rates[0];
  hold_order(slopes, into, atom, args, rates);
  if (operator_compares(atom->op)) return note_limits(slopes, into, atom->alone, none);
  Rates picked =
      either(expr_binary(OP_LE, args[0], args[1]), rates[atom->op == OP_MAX], rates[atom->op == OP_MIN]);
  return note_limits(slopes, into, atom->alone, kept_rates(slopes, into, picked));
}

/* A product has one factor that moves, at most. */
Rates slope_of(const Slopes *slopes, Region *into, const Expr *e, int bits) {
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

static void remember(Slopes *slopes, const Symbol *symbol, Rates slope) {
  map_put(&slopes->slopes, symbol, arena_copy(nest_arena(slopes->nest), &slope, sizeof slope));
}

/* Only a dividend that is no digit yet is likely to be negative. */
static Room room_in_group(const Slopes *slopes, const Stmt *let, const Atom *division, const Expr *r) {
  const Expr *x = expr_substitute(division->args[0], &slopes->values);
  const Expr *d = expr_substitute(division->args[1], &slopes->values);
  Room room = {expr_sub(d, r), expr_plus(r, 1), expr_and(are_natural(d, d), is_moderate(x))};
  if (operator_floors(division->op)) return room;
  if (enclosing_loop(let) != slopes->slice->loop || prove_nonnegative(facts_at(let), division->args[0]))
    return (Room){room.up, room.down, are_natural(x, d)};
  const Expr *is_natural = at_least(x, 0);
  return (Room){expr_select(is_natural, as_word(room.up), as_word(expr_plus(expr_times(r, -1), 1))),
                expr_select(is_natural, as_word(room.down), as_word(expr_add(d, r))), room.is_regular};
}

/* A divisor of 1 passes all motion on to the quotient, and one of a row's length passes on that across the
   rows. The copy is set-up from now on, and no division of the source. */
static Rates slope_of_division(Slopes *slopes, Region *into, const Stmt *let, const Atom *division,
                               Stmt *copy) {
  Rates slope = kept_rates(slopes, into, slope_of(slopes, into, division->args[0], ALL_BITS));
  Rates none = slope_of(slopes, into, division->args[1], ALL_BITS);
  *as_let(copy) = (LetData){.kept = true};
  if (!moves(slope)) return slope;
  const Expr *x = expr_substitute(division->args[0], &slopes->values);
  const Expr *d = expr_substitute(division->args[1], &slopes->values);
  bool floors = operator_floors(division->op);
  const Expr *passes = passes_ones(slopes->slice, let) ? equals(d, 1) : none.in[ALONG];
  const Expr *is_row = none.in[ALONG];
  if (slope.in[ACROSS]->count)
    is_row = expr_and(expr_and(equals(slope.in[ALONG], 1), expr_binary(OP_EQ, slope.in[ACROSS], d)),
                      floors ? expr_long(x->pool, 1) : at_least(x, 0));
  Rates rest = either(passes, none, either(is_row, (Rates){{slope.in[ALONG], none.in[ACROSS]}}, slope));
  rest = kept_rates(slopes, into, rest);
  /* Limits that a divisor of 1 passes serve only a division that passes it too. */
  const Expr *strict = expr_binary(floors ? OP_FLOORMOD : OP_MOD, x, d);
  const Expr *key = expr_add(strict, passes);
  bool is_quotient = operator_is_quotient(division->op);
  if (!limits_set(slopes, into, strict) && !limits_set(slopes, into, key)) {
    const Expr *r = is_quotient ? expr_sub(x, expr_mul(copy->result->expr, d)) : copy->result->expr;
    stay_within(slopes, into, slopes->carry, rest, room_in_group(slopes, let, division, r));
    if (slopes->carry != slopes->steps[ALONG])
      lower_limit(slopes, into, slopes->steps[ALONG], append_get(slopes->nest, into, slopes->carry));
    note_limits(slopes, into, key, rest);
  }
  return is_quotient ? either(passes, slope, (Rates){{none.in[ALONG], is_row}}) : rest;
}

/* A variable that moves has its slope in two more. */
static void shadow_variable(Slopes *slopes, Region *into, const Stmt *part, Rates slope) {
  const Rates *shadows = part->target ? map_get(&slopes->slopes, part->target) : NULL;
  if (!shadows && (part->kind != STMT_VAR || !slope_in(slopes->slice, part->result->expr))) return;
  EACH_WAY (way) {
    Symbol *shadow = shadows ? expr_as_atom(shadows->in[way])->symbol
                             : append_var(slopes->nest, into, "slope", nest_index_type(), slope.in[way]);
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

/* A variable starts at zero, since it may be read in vain. */
static void append_simple(Slopes *slopes, Region *into, const Stmt *part) {
  Nest *nest = slopes->nest;
  if (list_has(&slopes->slice->watched, part)) watch_access(slopes, into, part);
  Stmt *copy = region_append(into, stmt_clone(nest, part, &slopes->values));
  if (part->kind == STMT_VAR && part->result->type.kind != TYPE_DATA)
    append_set(nest, into, copy->result, expr_long(&nest->pool, 0));
  if (let_uses_divider(part)) {
    const Expr *value =
        slice_decides(slopes->slice, part) ? part->operands[0] : expr_speculate(part->operands[0]);
    stmt_set_operand(copy, 0, expr_substitute(value, &slopes->values));
    remember(slopes, part->result,
             kept_rates(slopes, into, slope_of_division(slopes, into, part, expr_as_atom(value), copy)));
    return;
  }
  Rates slope = standing(&nest->pool);
  for (int i = 0; i < part->operand_count; i++)
    slope = slope_of(slopes, into, part->operands[i], bits_needed(slopes, part));
  if (touches_scratch(slopes->slice, part))
    slope = track_scratch(slopes, into, part, copy, kept_rates(slopes, into, slope));
  if (part->kind == STMT_LET || part->kind == STMT_LOAD)
    remember(slopes, part->result, kept_rates(slopes, into, slope));
  shadow_variable(slopes, into, part, slope);
}

Stmt *append_shell(Nest *nest, Region *into, const Stmt *stmt, Map *values) {
  Stmt shell = *stmt;
  shell.regions = arena_take(nest_arena(nest), (size_t)stmt->region_count * sizeof(Region));
  return region_append(into, stmt_clone(nest, &shell, values));
}

static Stmt *append_control(Slopes *slopes, Region *into, const Stmt *part) {
  for (int i = 0; i < part->operand_count; i++) slope_of(slopes, into, part->operands[i], ALL_BITS);
  Stmt *copy = append_shell(slopes->nest, into, part, &slopes->values);
  if (part->kind == STMT_FOR) {
    as_loop(copy)->role = ROLE_SHORT;
    as_loop(copy)->plan = NULL;
    as_loop(copy)->is.planned = as_loop(copy)->is.scalar = true;
  }
  return copy;
}

static bool assumption_carries_over(const Slice *slice, const Stmt *assume) {
  EACH_USE (symbol, assume)
    if (symbol != slice->loop->result && stmt_contains(slice->loop, symbol->definition) &&
        !is_member(slice, symbol->definition))
      return false;
  return slice_decides(slice, assume);
}

/* `inner` is the outermost loop of the slice that repeats the statement, or null. */
static void append_part(Slopes *slopes, Region *into, const Stmt *part, const Stmt *inner) {
  const Slice *slice = slopes->slice;
  bool is_own = is_member(slice, part);
  if (part->kind == STMT_ASSUME && assumption_carries_over(slice, part))
    region_append(into, stmt_clone(slopes->nest, part, &slopes->values));
  if (list_has(&slice->threats, part)) watch_access(slopes, into, part);
  if (!inner && (!is_own || part->kind == STMT_EXIT || (part->region_count && part->kind != STMT_FOR)))
    hand_over_operands(slopes, into, part);
  if (is_own && jump_leaves(part, slice->loop))
    region_append(into, make_break(slopes->nest, slopes->block->result));
  else if (is_own && !part->region_count)
    append_simple(slopes, into, part);
  Stmt *copy =
      is_own && part->region_count && part->kind != STMT_VERSION ? append_control(slopes, into, part) : NULL;
  if (is_own && part->kind == STMT_FOR && !inner) inner = part;
  for (int i = 0; i < part->region_count; i++) {
    const Region *region = &part->regions[i];
    if (!region_is_live(region)) continue;
    bool ends = inner && arm_ends_loop(region, inner);
    if (ends) hand_over_arm(slopes, &copy->regions[i], region);
    EACH_STMT (stmt, region) append_part(slopes, copy ? &copy->regions[i] : into, stmt, ends ? NULL : inner);
  }
}

Symbol *declare_result(const Slopes *slopes, const char *stem, Type type, const Expr *value) {
  return insert_var(slopes->nest, slopes->block, stem, type, value);
}

Slopes append_slice(const Slice *slice, Region *into, const Expr *first, const Expr *most, const Expr *row,
                    bool repeats_rows) {
  Nest *nest = slice->nest;
  Map empty = map_new(nest_arena(nest));
  Type word = nest_index_type();
  const Expr *zero = expr_long(&nest->pool, 0);
  Slopes slopes = {nest,
                   slice,
                   row,
                   repeats_rows,
                   region_append(into, make_block(nest)),
                   .values = empty,
                   .slopes = empty,
                   .limited = arena_copy(nest_arena(nest), &empty, sizeof empty),
                   .operands = empty,
                   .places = empty};
  slopes.span = declare_result(&slopes, "span", word, most);
  slopes.filled_from = declare_result(&slopes, "filled", word, zero);
  slopes.filled_to = declare_result(&slopes, "filled", word, zero);
  EACH_WAY (way) {
    slopes.steps[way] = declare_result(&slopes, way == ALONG ? "length" : "rows", word, most);
    slopes.cell[way] = declare_result(&slopes, "cell", word, zero);
    slopes.change[way] = declare_result(&slopes, "change", word, zero);
  }
  slopes.carry = repeats_rows ? declare_result(&slopes, "carry", word, most) : slopes.steps[ALONG];
  map_put(&slopes.values, slice->loop->result, first);
  remember(&slopes, slice->loop->result, (Rates){{expr_long(&nest->pool, 1), row}});
  EACH_STMT (tree, loop_body(slice->loop)) append_part(&slopes, slopes.block->regions, tree, NULL);
  return slopes;
}
