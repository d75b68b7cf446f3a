/* Unrolls the small constant loops under a loop that divides, as GCC does only at -O3.

     for %i { for %k = 0 to 2 { %at[%k] = %rest mod %size[%k]; ... } }
       =>    for %i { %at[0] = %i mod %size[0]; ...; %at[1] = ... mod %size[1]; ... }

   A loop over the lanes of an index stays, for `roll`. */
#include "transforms/nesting/nesting.h"

/* The taps of a 3 by 3 window, and the statements that GCC unrolls at -O3. A loop over the rank may make
   more, since no strategy serves its divisions as well while it stands. */
enum { MOST_TRIPS = 9, MOST_STATEMENTS = 64, MOST_RANK_STATEMENTS = 256, MOST_ROUNDS = 4 };

static bool has_clauses(const Stmt *loop) {
  const LoopData *data = as_loop(loop);
  return data->is.off || data->is.host || data->is.frame || clauses_schedule(&data->clauses) ||
         data->clauses.registers.count || data->clauses.inlined.count;
}

bool may_renest(const Stmt *loop) {
  EACH_NESTED (inner, loop_body(loop))
    if (inner->kind == STMT_FOR && has_clauses(inner)) return false;
  return !has_clauses(loop) && !loop_is_scheduled(loop) && loop_is(loop, TRAIT_WHOLE);
}

void adopt_divisions(Nest *nest, const Stmt *outer, const Stmt *inner) {
  EACH_ITEM (Remark, division, nest->slow_divisions)
    if (division->site == inner->site) division->site = outer->site;
}

static const Expr *without_wrap(void *context, const Atom *atom, const Expr *const *args) {
  (void)context;
  return atom->op == OP_WRAP || atom->op == OP_EXACT ? args[0] : atom_rebuild(atom, args);
}

long dividend_step(const Stmt *let, const Stmt *loop) {
  const Expr *dividend = expr_rewrite(source_division(let)->args[0], without_wrap, NULL);
  const Expr *slope = linear_in(dividend, loop->result).slope;
  long step;
  return slope && expr_as_long(slope, &step) ? step : 0;
}

static bool runs_over_lanes(const Stmt *loop, long trips) {
  EACH_NESTED (let, loop_body(loop)) {
    long step = source_division(let) ? dividend_step(let, loop) : 0;
    if (step && dividend_step(let, enclosing_loop(loop)) == step * trips) return true;
  }
  return false;
}

/* A value from a fixed address counts as fixed, as `hoist` has yet to run. */
static bool changes_in(const Expr *e, const Stmt *loop) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (stmt_contains(loop, symbol->definition) &&
        (symbol->definition->kind != STMT_LOAD || !operands_are_invariant(symbol->definition, loop)))
      return true;
  return false;
}

/* Its iterations divide by one value, which the next run of it replaces. */
static bool shares_divisor(Nest *nest, const Stmt *loop) {
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (division_is_slow(division) && changes_in(division->divisor, enclosing_loop(loop)) &&
        !expr_is_invariant(division->dividend, loop))
      return true;
  return false;
}

static bool runs_over_rank(const Nest *nest, const Stmt *loop) {
  EACH_NESTED (access, loop_body(loop))
    if (stmt_is_access(access) && access_type(access).kind != TYPE_DATA &&
        expr_mentions(access->operands[0], loop->result) && is_scratch_array(nest, access_base(access)))
      return true;
  return loop_has_varying_divisor(loop);
}

/* The loop divides, or is a small one in such a loop. */
static bool divides_near(const Stmt *outer) {
  long trips;
  bool is_small = loop_is_counted(outer) && expr_as_long(loop_trips(outer), &trips) && trips <= MOST_TRIPS;
  return may_renest(outer) && (loop_uses_divider(outer) ||
                               (is_small && enclosing_loop(outer) && divides_near(enclosing_loop(outer))));
}

static bool unroll_small(Nest *nest, Stmt *loop) {
  Stmt *outer = enclosing_loop(loop);
  long low;
  long high;
  if (!outer || !loop_is_counted(loop) || !loop_is_innermost(loop) || !expr_as_long(loop_low(loop), &low) ||
      !expr_as_long(loop_high(loop), &high) || high - low > MOST_TRIPS || !divides_near(outer) ||
      runs_over_lanes(loop, high - low) || shares_divisor(nest, loop) || as_loop(loop)->safelen ||
      region_effects(loop_body(loop)) & (OPAQUE_WRITES | OPAQUE_LEAVES))
    return false;
  long size = (high - low) * (stmt_size(loop) - 1);
  if (size > (runs_over_rank(nest, loop) ? MOST_RANK_STATEMENTS : MOST_STATEMENTS)) return false;
  adopt_divisions(nest, outer, loop);
  nest->source_size += size - stmt_size(loop);
  unroll_fully(nest, loop, low, high);
  return true;
}

/* A loop's dividend may show only once the one in it is unrolled, so each round takes the innermost. */
static bool run(Nest *nest) {
  int rounds = 0;
  for (; rounds < MOST_ROUNDS && rewrite_loops(nest, OUTER_FIRST, unroll_small); rounds++)
    simplify_nest(nest);
  return rounds > 0;
}

const Pass small_loops_pass = {"small-loops", "unroll the small constant loops under a loop that divides",
                               .run = run, .needs = PROPERTY_COUNTED | PROPERTY_UNSPLIT,
                               .cost = COST_VERSIONS};
