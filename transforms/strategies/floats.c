/* Divides by a divisor of each element's own in floating point, for which vectors have an instruction.

     %x div %d    =>    (i32) ((f64) %x / (f64) %d)

   A quotient that is not whole lies 1 / d from the next one or further. That is more than the last place of a
   format which holds x + d, so it truncates to the same integer however it is rounded. A scan leaves zero
   divisors to the divider, and the flags are put back. */
#include "transforms/strategies/screen/screen.h"

/* A `float` has some bits to spare, for targets that are allowed to estimate. */
enum { SINGLE_BITS = 17 };
/* In simple operations. `divide_elementwise` takes about a cycle for each element on Zen 5. */
enum { SINGLE_WEIGHT = 10, DOUBLE_WEIGHT = 24 };
/* For reading the status and writing it, on Zen 5. */
enum { STATUS_CYCLES = 35 };

extern const Strategy floats_strategy;

static bool both_fit(const Division *division, Type type) {
  Facts facts = facts_at(division->let);
  return prove_fits(facts, division->dividend, type) && prove_fits(facts, division->divisor, type);
}

/* It has no bits if the operands may be wider. */
static Type lane_type(const Division *division) {
  for (TypeKind kind = TYPE_SIGNED; kind <= TYPE_UNSIGNED; kind++)
    if (both_fit(division, type_of(kind, 32))) return type_of(kind, 32);
  return (Type){0};
}

static void claim_fits(Screen *screen, Stmt *at, const Expr *value, Type type) {
  Range range = type_range(value->pool, type);
  if (prove_fits(facts_at(at), value, type)) return;
  claim_below(screen, at, expr_sub(value, expr_number(value->pool, range.low)),
              expr_pow2(value->pool, type.bits), 2 * type.bits);
  screen->is_unsure = true;
}

static bool claim_operands(Screen *screen, const Division *division) {
  Stmt *let = division->let;
  const Expr *x = expr_bare(division->dividend);
  const Expr *d = division->divisor;
  Type type = lane_type(division);
  int bits = type.bits ? common_type(d, d).bits : 64;
  if (!type.bits) {
    type = type_of(let->result->type.kind, 32);
    if (!both_fit(division, type_of(type.kind, 64))) return false;
    claim_fits(screen, let, x, type);
    claim_fits(screen, let, d, type);
  }
  Facts facts = facts_at(let);
  if (decide(facts, expr_binary(OP_NE, d, expr_long(d->pool, 0))) != ANSWER_YES)
    claim_nonzero(screen, let, d, bits > 64 ? 64 : bits);
  /* The least value over -1 traps too. */
  const Expr *above_least = expr_add(x, expr_pow2(x->pool, 31));
  if (type.kind == TYPE_SIGNED && !prove_nonnegative(facts, d) && !prove_positive(facts, above_least)) {
    Type word = type_of(TYPE_UNSIGNED, 32);
    const Expr *apart = expr_unary(OP_WRAP, word, expr_plus(d, 1));
    if (is_known_ahead(screen, x)) apart = expr_binary(OP_OR, apart, expr_unary(OP_WRAP, word, above_least));
    claim_nonzero(screen, let, apart, 32);
  }
  return true;
}

static Stmt *append_floats(Nest *nest, Region *into, Floats floats, int operands, unsigned flags) {
  Stmt *stmt = region_append(into, stmt_new(nest, STMT_OPAQUE, operands, 0));
  *as_opaque(stmt) = (OpaqueData){flags, .floats = floats};
  return stmt;
}

static const Expr *status_has(const Expr *status, long bit) {
  return at_least(expr_binary(OP_AND, status, expr_long(status->pool, bit)), 1);
}

static bool examine(Screen *screen) {
  Nest *nest = screen->nest;
  bool has_varying = false;
  EACH_OF (Division, division, all_divisions(nest, screen->loop)) {
    if (division->varies && (!division_truncates(division) || !claim_operands(screen, division)))
      return false;
    has_varying |= division->varies;
  }
  return has_varying;
}

/* GCC leaves anything in the spare lanes of two floats, so those need a status that is put back. */
static void divide_in_floats(Nest *nest, const List *twins, Type type, bool is_restored) {
  const Division *first = twins->items[0];
  Stmt *let = first->let;
  bool is_single = is_restored && both_fit(first, type_of(TYPE_SIGNED, SINGLE_BITS + 1));
  const Expr *x = keep_before(nest, let, "dividend", type, first->dividend);
  const Expr *d = keep_before(nest, let, "divisor", type, first->divisor);
  Stmt *divide = append_floats(nest, &(Region){0}, is_single ? FLOATS_SINGLE : FLOATS_DOUBLE, 2,
                               OPAQUE_TRAPS | OPAQUE_FENV | OPAQUE_FRESH);
  stmt_define(insert_before(let, divide), nest_symbol(nest, "quotient", type));
  divide->operands[0] = x;
  divide->operands[1] = d;
  as_opaque(divide)->weight = is_single ? SINGLE_WEIGHT : DOUBLE_WEIGHT;
  const Expr *q = divide->result->expr;
  Parts parts = {
      q, keep_before(nest, let, "remainder", type, expr_unary(OP_WRAP, type, expr_sub(x, expr_mul(q, d))))};
  EACH_ITEM (Division, twin, *twins)
    stmt_set_operand(twin->let, 0, expr_unary(OP_EXACT, twin->let->result->type, part_for(twin, parts)));
}

/* Beside the loop's own floating-point work, the flag must be up already, as none can tell who raised it.
   What the loop leaves in variables is awaited, or GCC might compute it after the status is back. */
static void keep_status(Screen *screen, bool has_own_floats) {
  Nest *nest = screen->nest;
  Region *version = screen->version;
  Stmt *work = version->first;
  Stmt *read = append_floats(nest, &(Region){0}, FLOATS_STATUS, 0, OPAQUE_READS | OPAQUE_SCALAR);
  const Expr *status =
      stmt_define(read, nest_symbol(nest, "status", type_of(TYPE_UNSIGNED, 32)))->result->expr;
  const Expr *is_raised = status_has(status, STATUS_INEXACT);
  const Expr *is_quiet = status_has(status, STATUS_QUIET);
  Stmt *allowed = make_if(nest, has_own_floats ? expr_and(is_quiet, is_raised) : is_quiet);
  as_if(allowed)->chance = 95;
  region_splice(allowed->regions, NULL, work);
  region_append(version, read);
  region_append(version, allowed);
  if (has_own_floats) return;
  Region *after = insert_after(screen->fast, make_block(nest))->regions;
  EACH_OF (Symbol, variable, variables_in(nest, loop_body(screen->fast))) {
    if (stmt_contains(screen->fast, variable->definition)) continue;
    const Expr *value = append_get(nest, after, variable);
    append_floats(nest, after, FLOATS_AWAIT, 1, OPAQUE_READS | OPAQUE_SCALAR)->operands[0] = value;
  }
  append_floats(nest, allowed->regions, FLOATS_RESTORE, 1, OPAQUE_READS | OPAQUE_SCALAR)->operands[0] =
      status;
}

static bool computes_with_data(const Stmt *loop) {
  EACH_NESTED (stmt, loop_body(loop)) {
    if (stmt->kind != STMT_OPAQUE) continue;
    bool has_data =
        stmt_effects(stmt) & OPAQUE_FENV || (stmt->result && stmt->result->type.kind == TYPE_DATA);
    EACH_USE (symbol, stmt) has_data |= symbol->type.kind == TYPE_DATA;
    if (has_data) return true;
  }
  return false;
}

/* The last comes first, so that each sees what the earlier ones compute. */
static bool rewrite(Screen *screen) {
  Nest *nest = screen->nest;
  bool has_own_floats = computes_with_data(screen->fast);
  List divisions = all_divisions(nest, screen->fast);
  for (int i = divisions.count; i--;) {
    const Division *division = divisions.items[i];
    List twins = twins_among(nest, &divisions, division);
    if (!division->varies || twins.items[0] != division) continue;
    if (!lane_type(division).bits) return false;
    divide_in_floats(nest, &twins, lane_type(division), !has_own_floats);
  }
  keep_status(screen, has_own_floats);
  return true;
}

static const Screener screener = {&floats_strategy, examine, rewrite, "an exact division in floating point",
                                  STATUS_CYCLES};

static bool applies(Nest *nest, Stmt *loop) {
  return nest->settings.floats && loop_is_innermost(loop) && loop_has_varying_divisor(loop);
}

static void propose(Subject *subject) { propose_screened(subject, &screener); }
static bool build(Nest *nest, Stmt *loop, long from) { return build_screened(nest, loop, from, &screener); }

const Strategy floats_strategy = {"floats",
                                  "divide by a divisor of each element's own in floating-point vectors",
                                  ROUND_REPLACE,
                                  propose,
                                  {{"floats", AT_REPLACE, .build = build}},
                                  .applies = applies,
                                  .write = write_screened};
