/* Symbolic bounds: removes from an expression all that is defined past some point. */
#include "analysis/loops/loops.h"

enum { BOUND_STEPS = 200, WIDEST_TABLE_INDEX = 16, WIDEST_ROW_INDEX = 8, WIDEST_LIMIT = 30 };
enum { MAX_BOUND_WEIGHT = 150, MAX_SUM_WEIGHT = 400 };

typedef struct {
  Facts facts;
  const Stmt *outside;
  int steps;
  int widest, widest_scaled; /* The bits of a value that may be taken to span its type. */
  Map known[2];
} Bounder;

static const Expr *bound(Bounder *bounder, const Expr *e, Side side);

static bool is_visible(const Symbol *symbol, const Stmt *at) {
  const Stmt *definition = symbol->definition;
  if (definition->kind == STMT_FOR || definition->kind == STMT_TABLE)
    return definition != at && stmt_contains(definition, at);
  while (at && at->region != definition->region) at = stmt_parent(at);
  if (definition->kind == STMT_PARAM) return true;
  while (at && (at = at->prev))
    if (at == definition) return true;
  return false;
}

bool expr_is_visible(const Expr *e, const Stmt *at) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (!is_visible(symbol, at)) return false;
  return true;
}

bool expr_is_total(Facts facts, const Expr *e) {
  EACH_OF (const Atom, atom, expr_atoms(e))
    if (operator_divides(atom->op) && !prove_positive(facts, expr_speculate(atom->args[1]))) return false;
  return true;
}

static const Expr *combine(Operator op, const Expr *a, const Expr *b) {
  return a && b ? expr_binary(op, a, b) : NULL;
}

static const Expr *symbol_limit(const Symbol *symbol, Side side) {
  const Stmt *definition = symbol->definition;
  if (definition->kind == STMT_LET) return definition->operands[0];
  if (definition->kind != STMT_FOR) return NULL;
  if (side == LOWER) return loop_low(definition);
  return loop_is_counted(definition) ? expr_plus(loop_high(definition), -1) : NULL;
}

/* A dividend that moves in steps which divide d never comes within a step of d. */
static const Expr *largest_remainder(const Expr *x, const Expr *d) {
  const Expr *step = common_factor(expr_sub(x, expr_constant_term(x)));
  if (!step->count || expr_is(step, 1)) return expr_plus(d, -1);
  const Expr *stepped = expr_add(expr_sub(d, step), expr_binary(OP_FLOORMOD, expr_constant_term(x), step));
  return expr_select(expr_not(expr_binary(OP_FLOORMOD, d, step)), stepped, expr_plus(d, -1));
}

static const Expr *bound_division(Bounder *bounder, const Atom *atom, Side side) {
  const Expr *x = atom->args[0];
  const Expr *d = expr_bare(atom->args[1]);
  if (!prove_positive(bounder->facts, d)) return NULL;
  if (operator_is_quotient(atom->op))
    return expr_is_visible(d, bounder->outside) ? combine(atom->op, bound(bounder, x, side), d) : NULL;
  bool nonnegative = prove_nonnegative(bounder->facts, x);
  const Expr *most =
      bound(bounder, side == UPPER ? largest_remainder(expr_bare(x), d) : expr_plus(d, -1), UPPER);
  if (side == LOWER && (nonnegative || atom->op == OP_FLOORMOD)) return expr_long(x->pool, 0);
  /* A truncated remainder lies between zero and its dividend. */
  const Expr *end = side == LOWER ? combine(OP_MIN, bound(bounder, x, LOWER), expr_long(x->pool, 0))
                    : nonnegative && !expr_as_number(d) ? bound(bounder, x, UPPER)
                                                        : NULL;
  if (most && side == LOWER) most = expr_times(most, -1);
  const Expr *tighter = combine(side == UPPER ? OP_MIN : OP_MAX, most, end);
  return tighter ? tighter : most;
}

/* Of the values that it may have been given. */
static const Expr *bound_variable(Bounder *bounder, const Stmt *get, Side side) {
  const Expr *hull = NULL;
  Facts facts = bounder->facts;
  EACH_OF (Stmt, set, sets_reaching(get)) {
    bounder->facts = facts_at(set);
    const Expr *own = stmt_contains(bounder->outside, set) ? bound(bounder, set->operands[0], side) : NULL;
    bounder->facts = facts;
    if (!own || !expr_is_total(facts_at(bounder->outside), own)) return NULL;
    own = expr_speculate(own);
    hull = hull ? expr_binary(side == UPPER ? OP_MAX : OP_MIN, hull, own) : own;
  }
  return hull;
}

static const Expr *bound_operator(Bounder *bounder, const Atom *atom, Side side) {
  const Expr *const *args = atom->args;
  if (atom->symbol && atom->symbol->definition->kind == STMT_GET && atom->type.kind <= TYPE_UNSIGNED)
    return bound_variable(bounder, atom->symbol->definition, side);
  const Expr *limit = atom->symbol ? symbol_limit(atom->symbol, side) : NULL;
  if (atom->symbol) return limit ? bound(bounder, limit, side) : NULL;
  if (operator_divides(atom->op)) return bound_division(bounder, atom, side);
  if (atom->op == OP_MIN || atom->op == OP_MAX) {
    const Expr *a = bound(bounder, args[0], side);
    const Expr *b = bound(bounder, args[1], side);
    bool either_serves = (atom->op == OP_MIN) == (side == UPPER);
    return either_serves && !(a && b) ? (a ? a : b) : combine(atom->op, a, b);
  }
  if (atom->op == OP_SELECT) {
    const Expr *first = bound(bounder, args[1], side);
    const Expr *second = bound(bounder, args[2], side);
    if (first && second && expr_is_visible(args[0], bounder->outside))
      return expr_select(args[0], first, second);
    return combine(side == UPPER ? OP_MAX : OP_MIN, first, second);
  }
  for (int i = 0; i < 2 && atom->op == OP_AND; i++)
    if (expr_is_visible(args[i], bounder->outside) && prove_nonnegative(bounder->facts, args[i]))
      return side == UPPER ? expr_bare(args[i]) : expr_long(args[i]->pool, 0);
  return NULL;
}

static const Atom *latest_hidden_atom(const Expr *e, const Stmt *outside) {
  const Atom *latest = NULL;
  EACH_FACTOR (atom, e)
    if ((!latest || atom_rank(atom) > atom_rank(latest)) && !expr_is_visible(atom->alone, outside))
      latest = atom;
  return latest;
}

/* The limit that a test on the way sets, such as that of padding, or that is assumed of a variable or a load.
   It is in terms of earlier atoms. One that only keeps a value in its type is as loose as that type. */
static const Expr *tested_limit(const Bounder *bounder, const Atom *atom, Side side) {
  StmtKind kind = atom->symbol ? atom->symbol->definition->kind : STMT_LET;
  bool is_variable = kind == STMT_GET || kind == STMT_LOAD;
  for (const Fact *fact = bounder->facts.list; fact; fact = fact->older) {
    const Expr *rest;
    if ((fact->tested || (is_variable && fact->nonnegative)) &&
        latest_hidden_atom(fact->nonnegative, bounder->outside) == atom &&
        expr_is(expr_divide(fact->nonnegative, atom->alone, &rest), -side) &&
        mpz_sizeinbase(expr_as_number(expr_constant_term(rest)), 2) <= WIDEST_LIMIT)
      return expr_times(rest, side);
  }
  return NULL;
}

/* Past a narrow type, the type's own range is too loose for a guard ever to pass. */
static const Expr *bound_atom(Bounder *bounder, const Atom *atom, Side side, bool is_scaled) {
  const Expr *tested = tested_limit(bounder, atom, side);
  const Expr *found = bound_operator(bounder, atom, side);
  if (tested && expr_is_visible(tested, bounder->outside))
    return found ? expr_binary(side == UPPER ? OP_MIN : OP_MAX, found, tested) : tested;
  Number limit = side == UPPER ? atom->range.high : atom->range.low;
  if (found || (int)mpz_sizeinbase(limit, 2) > (is_scaled ? bounder->widest_scaled : bounder->widest))
    return found;
  return expr_number(atom->alone->pool, limit);
}

static bool share_hidden_symbol(const Expr *a, const Expr *b, const Stmt *outside) {
  EACH_ITEM (Symbol, symbol, a->symbols)
    if (list_has(&b->symbols, symbol) && !is_visible(symbol, outside)) return true;
  return false;
}

/* Bounds `rest + slope * limit`, where the limit is a minimum or maximum that moves with the rest.
   `at + min(n - at, size)` ends at n, but term by term a short last block would count as a full one. */
static const Expr *bound_last_block(Bounder *bounder, const Expr *rest, const Expr *slope, int sign,
                                    const Expr *limit, Side side) {
  const Expr *offset = expr_constant_term(limit);
  const Atom *atom = expr_as_atom(expr_sub(limit, offset));
  if (!atom || (atom->op != OP_MIN && atom->op != OP_MAX) ||
      !share_hidden_symbol(rest, limit, bounder->outside))
    return NULL;
  const Expr *ends[2];
  for (int i = 0; i < 2; i++) {
    const Expr *arm = expr_add(expr_bare(atom->args[i]), offset);
    if (slope->terms->degree + expr_degree(arm) >= MAX_DEGREE) return NULL;
    ends[i] = bound(bounder, expr_add(rest, expr_mul(slope, arm)), side);
  }
  return combine((atom->op == OP_MIN) == (sign > 0) ? OP_MIN : OP_MAX, ends[0], ends[1]);
}

/* Each digit of a tensor's index leaves a heavy term, which needs no more work. */
static const Expr *bound_by_terms(Bounder *bounder, const Expr *e, Side side) {
  const Expr *done = expr_long(e->pool, 0);
  EACH_TERM (term, e) {
    const Expr *part = expr_from_terms(e->pool, term, 1);
    if (expr_is_visible(part, bounder->outside)) done = expr_add(done, part);
  }
  const Expr *left = expr_sub(e, done);
  const Expr *rest =
      e->weight <= MAX_SUM_WEIGHT && left->weight <= MAX_BOUND_WEIGHT ? bound(bounder, left, side) : NULL;
  return rest ? expr_add(done, rest) : NULL;
}

static const Expr *bound_anew(Bounder *bounder, const Expr *e, Side side) {
  if (--bounder->steps < 0) return NULL;
  if (e->weight > MAX_BOUND_WEIGHT) return bound_by_terms(bounder, e, side);
  const Atom *atom = latest_hidden_atom(e, bounder->outside);
  if (!atom) return e;
  const Expr *rest;
  const Expr *slope = expr_divide(e, atom->alone, &rest);
  int sign = prove_nonnegative(bounder->facts, slope)                   ? 1
             : prove_nonnegative(bounder->facts, expr_times(slope, -1)) ? -1
                                                                        : 0;
  const Expr *limit = sign && atom->symbol ? symbol_limit(atom->symbol, (Side)(sign * side)) : NULL;
  const Expr *blocked = limit ? bound_last_block(bounder, rest, slope, sign, expr_bare(limit), side) : NULL;
  if (blocked) return blocked;
  /* A test of `y + ky` bounds that sum, which its terms one by one do not. */
  limit = sign ? tested_limit(bounder, atom, (Side)(sign * side)) : NULL;
  bool has_own_end = atom->symbol && atom->symbol->definition->kind == STMT_FOR;
  if (limit && !expr_is_visible(limit, bounder->outside) &&
      (!has_own_end || share_hidden_symbol(rest, limit, bounder->outside)) &&
      expr_degree(slope) + expr_degree(limit) < MAX_DEGREE &&
      (blocked = bound(bounder, expr_add(rest, expr_mul(slope, limit)), side)))
    return blocked;
  const Expr *ends[2];
  for (int i = 0; i < (sign ? 1 : 2); i++) {
    ends[i] = bound_atom(bounder, atom, (Side)(sign ? sign * side : 2 * i - 1), !expr_as_number(slope));
    if (!ends[i] || slope->terms->degree + expr_degree(ends[i]) >= MAX_DEGREE) return NULL;
    ends[i] = expr_mul(slope, ends[i]);
  }
  const Expr *extreme = sign ? ends[0] : expr_binary(side == UPPER ? OP_MAX : OP_MIN, ends[0], ends[1]);
  return bound(bounder, expr_add(rest, extreme), side);
}

/* The digits of one index ask for the same bounds again and again. */
static const Expr *bound(Bounder *bounder, const Expr *e, Side side) {
  Map *known = &bounder->known[side == UPPER];
  const Expr *found = map_get2(known, e = expr_bare(e), bounder->facts.list);
  if (!found && (found = bound_anew(bounder, e, side))) map_put2(known, e, bounder->facts.list, found);
  return found;
}

static const Expr *bound_outside(Facts facts, const Expr *e, Side side, const Stmt *outside, int widest,
                                 int widest_scaled) {
  Map none = map_new(&e->pool->arena);
  Bounder bounder = {facts, outside, BOUND_STEPS, widest, widest_scaled, {none, none}};
  const Expr *found = bound(&bounder, e, side);
  if (!found) return NULL;
  Facts there = facts_at(bounder.outside);
  found = expr_speculate(found);
  return expr_is_total(there, found) ? expr_fold(there, found) : NULL;
}

const Expr *expr_bound(Facts facts, const Expr *e, Side side, const Stmt *outside) {
  return bound_outside(facts, e, side, outside, WIDEST_TABLE_INDEX, WIDEST_TABLE_INDEX);
}

const Expr *expr_offset_bound(Facts facts, const Expr *e, Side side, const Stmt *outside) {
  return bound_outside(facts, e, side, outside, WIDEST_TABLE_INDEX, WIDEST_ROW_INDEX);
}

const Expr *expr_tight_bound(Facts facts, const Expr *e, Side side, const Stmt *outside) {
  return bound_outside(facts, e, side, outside, 0, 0);
}
