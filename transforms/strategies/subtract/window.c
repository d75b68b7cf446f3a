#include "transforms/strategies/subtract/window.h"

enum { MOST_SUBTRACTIONS = 3, TRACED_COPIES = 3 };

static const Stmt *definition_of(const Expr *e) {
  const Atom *atom = expr_as_op(expr_without_casts(e), OP_SYMBOL);
  return atom ? atom->symbol->definition : NULL;
}

/* The same member, or an element of the same array. */
static bool may_load_from(const Stmt *load, const Stmt *store) {
  const Stmt *loop = enclosing_loop(load);
  if (as_access(load)->alias_class != as_access(store)->alias_class ||
      !type_equal(access_type(load), access_type(store)))
    return false;
  return expr_constant_term(load->operands[0]) == expr_constant_term(store->operands[0]) ||
         (loop && loop == enclosing_loop(store) && access_step(load, loop) && access_step(store, loop));
}

/* True if the nest has taken the value as a remainder, now or in an earlier iteration. */
static bool was_reduced(const Nest *nest, const Stmt *value, int copies) {
  if (!value) return false;
  const Atom *division = value->kind == STMT_LET ? expr_as_atom(value->operands[0]) : NULL;
  if (division && operator_divides(division->op)) return !operator_is_quotient(division->op);
  if (!copies || (value->kind != STMT_GET && value->kind != STMT_LOAD)) return false;
  EACH_NESTED (giver, &nest->body) {
    bool gives = value->kind == STMT_GET ? giver->kind == STMT_SET && giver->target == value->target
                                         : giver->kind == STMT_STORE && may_load_from(value, giver);
    if (gives && was_reduced(nest, definition_of(giver->operands[giver->kind == STMT_STORE]), copies - 1))
      return true;
  }
  return false;
}

static bool counts_up_to(const Stmt *loop, const Expr *divisor) {
  return loop && loop->kind == STMT_FOR && loop_is_counted(loop) &&
         expr_as_number(expr_sub(expr_without_casts(loop_high(loop)), divisor));
}

static bool is_carried(const Stmt *value, const Stmt *loop) {
  return stmt_contains(loop, value) &&
         (value->kind == STMT_GET || (value->kind == STMT_LOAD && operands_are_invariant(value, loop)));
}

/* How many times the sum holds the divisor. */
static long multiple_in(const Expr *sum, const Expr *divisor) {
  const Expr *rest;
  long multiple = 0;
  if (!divisor->count) return 0;
  const Expr *times = expr_divide(sum, expr_from_terms(sum->pool, divisor->terms, 1), &rest);
  return expr_as_long(expr_constant_term(times), &multiple) && multiple > 0 && multiple <= MOST_SUBTRACTIONS
             ? multiple
             : 0;
}

/* A product scales an index, unless it is of values that the loop does not change. */
static bool is_plain(const Expr *term, const Stmt *loop) {
  const Atom *atom = expr_as_atom(mpz_sgn(term->terms->coefficient) < 0 ? expr_times(term, -1) : term);
  bool mixes = atom && (atom->op == OP_XOR || atom->op == OP_OR);
  return (atom && !mixes) || expr_is_invariant(term, loop);
}

static Window guess(const Nest *nest, const Division *division) {
  const Stmt *loop = enclosing_loop(division->let);
  const Expr *divisor = expr_without_casts(division->divisor);
  const Expr *sum = expr_without_casts(division->dividend);
  long multiple = multiple_in(sum, divisor);
  sum = expr_sub(sum, expr_times(divisor, multiple));
  long constant = 0;
  if (!expr_as_long(expr_constant_term(sum), &constant)) return (Window){0};
  int reduced = 0;
  bool has_index = false;
  int large = (int)multiple;
  const Expr *cursor = NULL;
  Window window = {.dips = constant < 0};
  EACH_TERM (term, sum) {
    if (!term->degree) continue;
    const Expr *part = expr_from_terms(sum->pool, term, 1);
    if (!is_plain(part, loop)) return (Window){0};
    const Stmt *value = term->degree == 1 ? definition_of(term->factors[0]->alone) : NULL;
    bool is_reduced = was_reduced(nest, value, TRACED_COPIES) || counts_up_to(value, divisor);
    bool adds = mpz_sgn(term->coefficient) > 0;
    reduced += is_reduced;
    has_index |= adds && counts_up_to(value, divisor);
    large += is_reduced && adds;
    if (is_reduced && adds && is_carried(value, loop)) cursor = part;
    window.dips |= !adds || !is_reduced;
    window.has_data |= !is_reduced && !expr_is_invariant(part, loop);
  }
  /* A lone value says nothing, unless a helper wraps it from both sides. */
  if (sum->count + !!multiple < 2 && division_truncates(division)) return (Window){0};
  window.sureness = reduced || multiple ? SURE_LIKELY : SURE_PERHAPS;
  window.dips &= !division_truncates(division) && !multiple;
  window.steps = large > MOST_SUBTRACTIONS ? MOST_SUBTRACTIONS : large > 2 ? large - 1 : 1;
  /* A place that data displaces seldom passes a border. */
  if (has_index && reduced == 1 && !multiple && window.has_data) window.steps = window.dips = 0;
  const Expr *step = cursor && !multiple ? expr_sub(sum, cursor) : NULL;
  window.step = step && expr_is_invariant(step, loop) ? expr_speculate(step) : NULL;
  return window;
}

static Window proved(const Division *division) {
  Facts facts = facts_at(division->let);
  const Expr *x = division->dividend;
  const Expr *d = division->divisor;
  bool dips = !prove_nonnegative(facts, x);
  if (!prove_briefly(facts, expr_plus(expr_sub(expr_times(d, 2), x), -1)) || !prove_positive(facts, d) ||
      (dips && (division_truncates(division) || !prove_nonnegative(facts, expr_add(x, d)))))
    return (Window){0};
  return (Window){SURE_BY_PROOF, dips, .steps = !prove_le(facts, expr_plus(x, 1), d)};
}

Window likely_window(const Nest *nest, const Division *division) {
  Window window = proved(division);
  if (window.sureness) return window;
  window = guess(nest, division);
  if (as_let(division->let)->is_small && window.sureness < SURE_LIKELY)
    return (Window){SURE_LIKELY, .steps = 1, .has_data = true};
  if (division_truncates(division) &&
      prove_briefly(facts_at(division->let), expr_times(division->dividend, -1)))
    return (Window){window.sureness, .is_mirrored = true, .has_data = window.has_data};
  return window;
}
