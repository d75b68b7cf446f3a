/* Guards that indices do not wrap, so that addresses and dividends become affine.

     wrap:u32(%head + %i) mod %n    =>    guard %head + %count <= 2^32 ... exact:u32(%head + %i) mod %n */
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

enum { NARROWEST_GUARDED = 32 }; /* Narrower counters wrap on purpose. */

typedef struct {
  Guards *guards;
  const Stmt *at;
  bool in_run; /* Its guards are tested for each run, so their bounds are exact. */
} Unwrapper;

static bool has_index(const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (symbol->definition->kind == STMT_FOR ||
        (symbol->definition->kind == STMT_LET && has_index(symbol->definition->operands[0])))
      return true;
  return false;
}

/* A huge multiplier marks a hash, whose guard would always fail. */
static bool looks_like_hash(const Atom *wrap) {
  const Expr *e = wrap->args[0];
  EACH_TERM (term, e)
    if (term->degree && (int)mpz_sizeinbase(term->coefficient, 2) > wrap->type.bits * 5 / 8) return true;
  return false;
}

static bool is_loaded_in_loop(const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *source = symbol->definition;
    bool is_data = source->kind == STMT_LOAD || source->kind == STMT_OPAQUE;
    if (enclosing_loop(source) &&
        (is_data || (source->kind == STMT_LET && is_loaded_in_loop(source->operands[0]))))
      return true;
  }
  return false;
}

/* In `(first + j * step) % size` with both taken from a key, a reciprocal needs no guard for each key. */
static bool looks_like_probing(const Atom *wrap, const Stmt *at) {
  if (!let_uses_divider(at) || operator_is_quotient(source_division(at)->op) || !enclosing_loop(at))
    return false;
  Affine form = affine_in(wrap->args[0], enclosing_loop(at));
  return form.slope && is_loaded_in_loop(form.slope) && is_loaded_in_loop(form.offset);
}

/* The bounds of `i - i / d * d`, or of `i - w` under a test of a digit, are too loose for any guard. */
static bool has_loose_bounds(const Atom *wrap, const Stmt *at) {
  const Expr *e = wrap->args[0];
  int moving = 0;
  bool subtracts = false;
  bool subtracts_digit = false;
  EACH_TERM (term, e) {
    const Expr *part = expr_from_terms(e->pool, term, 1);
    moving += has_index(part);
    if (mpz_sgn(term->coefficient) > 0) continue;
    subtracts = true;
    EACH_ITEM (Symbol, symbol, part->symbols)
      subtracts_digit |= source_division(symbol->definition) && has_index(symbol->expr);
  }
  bool is_conditional = false;
  for (const Stmt *inner = at; stmt_parent(inner) && stmt_parent(inner)->kind != STMT_FOR;
       inner = stmt_parent(inner))
    is_conditional |= stmt_parent(inner)->kind == STMT_IF || stmt_parent(inner)->kind == STMT_BLOCK;
  return (subtracts_digit && moving > 1) || (subtracts && is_conditional && stmt_is_access(at));
}

static const Expr *unwrap_atom(void *context, const Atom *original, const Expr *const *args) {
  const Unwrapper *unwrapper = context;
  const Expr *rebuilt = atom_rebuild(original, args);
  const Atom *wrap = expr_as_op(rebuilt, OP_WRAP);
  if (!wrap || wrap->type.bits < NARROWEST_GUARDED || !has_index(rebuilt) || looks_like_hash(wrap) ||
      looks_like_probing(wrap, unwrapper->at) ||
      (!unwrapper->in_run && has_loose_bounds(wrap, unwrapper->at)) ||
      !need_fits(unwrapper->guards, unwrapper->at, wrap->args[0], wrap->type, REASON_NO_WRAP))
    return rebuilt;
  return expr_unary(OP_EXACT, wrap->type, wrap->args[0]);
}

/* A cursor that runs free meets its limit in one iteration, wherever it wraps. Null for other tests. */
static const Expr *meeting_point(const Stmt *at, const Atom *test) {
  const Stmt *loop = enclosing_loop(at);
  for (int side = 0; side < 2; side++) {
    const Atom *wrap = expr_as_op(expr_bare(test->args[side]), OP_WRAP);
    const Expr *limit = test->args[!side];
    const Expr *slope = wrap ? affine_in(wrap->args[0], loop).slope : NULL;
    const Expr *steps = expr_sub(loop->result->expr, loop_low(loop));
    if (!slope || (!expr_is(slope, 1) && !expr_is(slope, -1)) || !expr_is_invariant(limit, loop)) continue;
    Type distance = type_of(TYPE_UNSIGNED, wrap->type.bits);
    if (!expr_fits(limit, wrap->type) || !prove_fits(facts_at(at), steps, distance)) continue;
    const Expr *way = expr_mul(slope, expr_sub(limit, expr_at(wrap->args[0], loop, loop_low(loop))));
    return expr_binary(test->op, steps, expr_unary(OP_WRAP, distance, expr_speculate(way)));
  }
  return NULL;
}

/* `(unsigned)x < n` is the usual way to write `0 <= x && x < n`. */
static const Expr *unwrap_range_test(void *context, const Atom *original, const Expr *const *args) {
  const Unwrapper *unwrapper = context;
  const Expr *rebuilt = atom_rebuild(original, args);
  const Atom *test = expr_as_atom(rebuilt);
  const Expr *point =
      test && (test->op == OP_EQ || test->op == OP_NE) ? meeting_point(unwrapper->at, test) : NULL;
  if (point) return point;
  for (int side = 0; test && (test->op == OP_LT || test->op == OP_LE) && side < 2; side++) {
    const Atom *wrap = expr_as_op(expr_bare(test->args[side]), OP_WRAP);
    const Expr *limit = test->args[!side];
    if (!wrap || wrap->type.bits < NARROWEST_GUARDED || !has_index(wrap->alone) || has_index(limit) ||
        looks_like_hash(wrap))
      continue;
    Guards *guards = unwrapper->guards;
    int kept = guards->added.count;
    /* A count that only rises is tested against a limit that may be any number. */
    if (prove_nonnegative(facts_at(unwrapper->at), wrap->args[0]) &&
        need_fits(guards, unwrapper->at, wrap->args[0], wrap->type, REASON_NO_WRAP))
      return expr_replace(rebuilt, wrap, expr_unary(OP_EXACT, wrap->type, wrap->args[0]));
    Type half = type_of(TYPE_SIGNED, wrap->type.bits);
    bool is_signed = wrap->type.kind == TYPE_SIGNED;
    if (!need_fits(guards, unwrapper->at, wrap->args[0], half, REASON_NO_WRAP) ||
        (!is_signed && !need_fits(guards, unwrapper->at, limit, half, REASON_NO_WRAP))) {
      guards_undo(guards, kept);
      continue;
    }
    const Expr *x = expr_unary(OP_EXACT, half, wrap->args[0]);
    const Expr *plain = side ? expr_binary(test->op, limit, x) : expr_binary(test->op, x, limit);
    if (is_signed) return plain;
    return side ? expr_binary(OP_OR, expr_not(at_least(x, 0)), plain) : expr_and(at_least(x, 0), plain);
  }
  return rebuilt;
}

/* A test that ends the loop is for `induction` to read. */
static bool is_inner_test(const Stmt *stmt) {
  const Stmt *loop = stmt->kind == STMT_IF ? enclosing_loop(stmt) : NULL;
  return loop && loop_is_counted(loop) && loop_has_work(loop);
}

/* The bits that a mask keeps are the same in any wider type. */
static void unwrap_masked(Guards *guards, Stmt *let) {
  const Atom *masked = source_division(let);
  for (int side = 0; side < 2 && masked && masked->op == OP_AND && enclosing_loop(let); side++) {
    const Atom *wrap = expr_as_op(expr_bare(masked->args[side]), OP_WRAP);
    const Expr *mask = masked->args[!side];
    if (!wrap || !affine_in(wrap->args[0], enclosing_loop(let)).slope || looks_like_hash(wrap) ||
        !expr_is_invariant(mask, enclosing_loop(let)) || common_type(mask, mask).bits > wrap->type.bits ||
        !need_nonnegative(guards, let, mask, REASON_DIVISOR_POSITIVE))
      continue;
    stmt_set_operand(let, 0, expr_binary(OP_AND, wrap->args[0], mask));
    return;
  }
}

/* The wrap of a dividend that ordinary input may reach, or null. That is one with an offset that may be
   negative, or a position of 32 bits that runs free. The writer of `i + n - 1` has seen to the sign. */
static const Atom *dividend_may_wrap(const Stmt *let) {
  const Atom *division = source_division(let);
  const Atom *wrap =
      division && division->op != OP_AND ? expr_as_op(expr_bare(division->args[0]), OP_WRAP) : NULL;
  if (!wrap || wrap->type.kind != TYPE_UNSIGNED || wrap->type.bits < NARROWEST_GUARDED) return NULL;
  Affine form = affine_in(wrap->args[0], enclosing_loop(let));
  if (!form.slope || !expr_as_number(form.slope) || !form.slope->count) return NULL;
  const Expr *rest;
  const Expr *divisor = division->args[1];
  if (!expr_as_number(divisor) && expr_divide(form.offset, divisor, &rest)->count) return NULL;
  bool runs_free = wrap->type.bits < 64 && expr_degree(form.offset) == 1;
  return runs_free || !prove_nonnegative(facts_at(let), wrap->args[0]) ? wrap : NULL;
}

/* Where the guards go: before the nest, before each run, or before the nest for all but the remainders. */
typedef enum { IN_NEST, IN_RUN, FOR_EXTENTS } Reach;

/* A walk finds its own wraps. An edge or a second try must add no guard that the main loop would share. */
static bool keeps_wraps(const Stmt *stmt, Reach reach) {
  const Stmt *loop = enclosing_loop(stmt);
  if (stmt_is_frozen(stmt)) return true;
  if (reach == IN_RUN || !loop) return false;
  if (as_loop(loop)->is.walked || as_loop(loop)->is.second || as_loop(loop)->role == ROLE_EDGE) return true;
  return dividend_may_wrap(stmt) &&
         (has_inner_work(loop) || (reach == FOR_EXTENTS && !operator_is_quotient(source_division(stmt)->op)));
}

static bool unwrap_stmt(Guards *guards, Stmt *stmt, Reach reach) {
  bool tests = is_inner_test(stmt);
  if ((!stmt_is_access(stmt) && !source_division(stmt) && !tests) || keeps_wraps(stmt, reach)) return false;
  const Expr *before = stmt->operands[0];
  unwrap_masked(guards, stmt);
  guards->for_digits = !source_division(stmt) || let_uses_divider(stmt);
  stmt_set_operand(stmt, 0,
                   expr_rewrite(stmt->operands[0], tests ? unwrap_range_test : unwrap_atom,
                                &(Unwrapper){guards, stmt, reach == IN_RUN}));
  guards->for_digits = false;
  return stmt->operands[0] != before;
}

static bool unwrap_in(Guards *guards, Stmt *loop, Reach reach) {
  bool changed = false;
  EACH_OF (Stmt, stmt, stmt_subtree(guards->nest, loop)) changed |= unwrap_stmt(guards, stmt, reach);
  return changed;
}

bool unwrap_indices(Guards *guards, Stmt *loop) { return unwrap_in(guards, loop, FOR_EXTENTS); }

/* The guards stand just before the loop, and fall back to a scalar copy of it. */
static bool unwrap_in_run(Nest *nest, Stmt *loop) {
  Stmt *version = make_graceful_version(nest, loop);
  if (unwrap_in(&(Guards){.nest = nest}, loop, IN_RUN)) return true;
  stmt_dissolve(version, version->regions);
  return false;
}

static bool unwrap_run(Nest *nest, Stmt *loop) {
  return loop_merits_versions(nest, loop) && loop_may_get_vectors(loop) &&
         budget_allows_copies(nest, loop, 1) && unwrap_in_run(nest, loop);
}

const Pass no_wrap_runs_pass = {"no-wrap-runs", "guard in each run that its indices do not wrap around",
                                .each_loop = unwrap_run, .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED,
                                .cost = COST_VERSIONS};

/* The outermost version with a guard that the loop's dividends do not wrap, if it would need one. */
static const Stmt *guarded_against_wraps(Nest *nest, Stmt *loop) {
  Guards guards = {.nest = nest};
  EACH_OF (Division, division, loop_divisions(nest, loop)) {
    const Atom *wrap = keeps_wraps(division->let, IN_NEST) ? NULL : dividend_may_wrap(division->let);
    if (wrap && division_is_slow(division) && division_matters(nest, division, loop))
      need_fits(&guards, division->let, wrap->args[0], wrap->type, REASON_NO_WRAP);
  }
  const Stmt *version = guards.added.count ? stmt_parent(guards.added.items[0]) : NULL;
  guards_undo(&guards, 0);
  return version;
}

/* A call that fails such a guard gets a copy that keeps the wraps, for a walk to cut at. */
static bool add_second_try(Nest *nest, Stmt *loop) {
  bool may_copy =
      nest->properties & PROPERTY_UNSPLIT && !loop_is_scheduled(loop) && extra_fits(nest, loop, 6);
  const Stmt *version = may_copy ? guarded_against_wraps(nest, loop) : NULL;
  if (!version || as_version(version)->graceful) return false;
  Stmt *second = give_second_try(nest, loop, version).whole;
  name_version(nest, second, "wrapping indices");
  EACH_OF (Stmt, copy, stmt_subtree(nest, second))
    if (copy->kind == STMT_FOR) as_loop(copy)->is.second = true;
  return true;
}

static bool unwrap_outermost(Nest *nest, Stmt *loop) {
  const Stmt *outer = enclosing_loop(loop);
  return (!outer || as_loop(outer)->is.host) && unwrap_in(&(Guards){.nest = nest}, loop, IN_NEST);
}

static bool run(Nest *nest) {
  bool copied = rewrite_loops(nest, INNER_FIRST, add_second_try);
  return rewrite_loops(nest, OUTER_FIRST, unwrap_outermost) || copied;
}

const Pass no_wrap_pass = {"no-wrap", "guard that indices do not wrap around", .run = run,
                           .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED, .cost = COST_PROOFS};
