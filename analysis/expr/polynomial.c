/* Sums and products in normal form. The order of terms depends on structure and names alone, so
   printed IR reads back to the same form. */
#include "analysis/expr/expr.h"

#include <string.h>

/* Of each operation. A map of all results spent 30% of the passes' time on the kernels in cache misses. */
enum { RECENT_RESULTS = 512 };

static int compare_exprs(const Expr *a, const Expr *b);

static int compare_atoms(const Atom *a, const Atom *b) {
  if (a == b) return 0;
  if (a->op != b->op) return (int)a->op - (int)b->op;
  if (a->symbol) return strcmp(a->symbol->name, b->symbol->name);
  for (int i = 0; i < operator_arity(a->op); i++)
    if (a->args[i] != b->args[i]) return compare_exprs(a->args[i], b->args[i]);
  return a->type.bits != b->type.bits ? a->type.bits - b->type.bits : (int)a->type.kind - (int)b->type.kind;
}

static int compare_monomials(const Term *a, const Term *b) {
  if (a->degree != b->degree) return b->degree - a->degree;
  for (int i = 0; i < a->degree; i++)
    if (a->factors[i] != b->factors[i]) return compare_atoms(a->factors[i], b->factors[i]);
  return 0;
}

static int compare_exprs(const Expr *a, const Expr *b) {
  for (int i = 0; i < a->count && i < b->count; i++) {
    int order = compare_monomials(&a->terms[i], &b->terms[i]);
    if (!order) order = mpz_cmp(a->terms[i].coefficient, b->terms[i].coefficient);
    if (order) return order;
  }
  return a->count - b->count;
}

static bool has_terms(const Expr *e, const Term *terms, int count) {
  if (e->count != count) return false;
  for (int i = 0; i < count; i++)
    if (e->terms[i].coefficient != terms[i].coefficient || compare_monomials(&e->terms[i], &terms[i]))
      return false;
  return true;
}

static void absorb_atom(Expr *e, const Atom *atom) {
  e->weight++;
  if (atom->symbol) list_add_once(&e->pool->arena, &e->symbols, atom->symbol);
  for (int i = 0; i < operator_arity(atom->op); i++) {
    e->weight += atom->args[i]->weight;
    EACH_ITEM (Symbol, symbol, atom->args[i]->symbols) list_add_once(&e->pool->arena, &e->symbols, symbol);
  }
}

static const Expr *unique(Pool *pool, const Term *terms, int count) {
  size_t hash = 0;
  for (const Term *term = terms; term < terms + count; term++) {
    hash = hash_mix(hash, (size_t)term->coefficient);
    for (int i = 0; i < term->degree; i++) hash = hash_mix(hash, (size_t)term->factors[i]);
  }
  size_t probe = 0;
  for (const Expr *known; (known = map_get2(&pool->exprs, as_key(hash), as_key(probe))); probe++)
    if (has_terms(known, terms, count)) return known;

  Expr *e = arena_take(&pool->arena, sizeof *e);
  *e = (Expr){.pool = pool, .count = count, .weight = 1};
  e->terms = arena_copy(&pool->arena, terms, (size_t)count * sizeof *terms);
  for (const Term *term = terms; term < terms + count; term++)
    for (int i = 0; i < term->degree; i++) absorb_atom(e, term->factors[i]);
  if (pool->too_big && (count > MAX_TERMS || e->weight > MAX_WEIGHT)) pool_give_up(pool);
  map_put2(&pool->exprs, as_key(hash), as_key(probe), e);
  return e;
}

/* Sorts and merges in place. */
static const Expr *normalize(Pool *pool, Term *terms, int count) {
  for (int i = 1; i < count; i++) { /* They come as two sorted runs. */
    Term term = terms[i];
    int at = i;
    for (; at && compare_monomials(&terms[at - 1], &term) > 0; at--) terms[at] = terms[at - 1];
    terms[at] = term;
  }
  int kept = 0;
  for (int i = 0; i < count;) {
    Term sum = terms[i++];
    while (i < count && !compare_monomials(&sum, &terms[i]))
      sum.coefficient = number_apply(pool, mpz_add, sum.coefficient, terms[i++].coefficient);
    if (mpz_sgn(sum.coefficient)) terms[kept++] = sum;
  }
  return unique(pool, terms, kept);
}

const Expr *expr_from_terms(Pool *pool, const Term *terms, int count) {
  Term copy[count + 1];
  for (int i = 0; i < count; i++) copy[i] = terms[i];
  return normalize(pool, copy, count);
}

const Expr *expr_number(Pool *pool, Number value) {
  Term term = {.coefficient = value};
  return normalize(pool, &term, 1);
}

const Expr *expr_long(Pool *pool, long value) {
  if (value < -SMALL_NUMBER || value > SMALL_NUMBER) return expr_number(pool, number_long(pool, value));
  const Expr **known = &pool->small[value + SMALL_NUMBER];
  return *known ? *known : (*known = expr_number(pool, number_long(pool, value)));
}
const Expr *expr_pow2(Pool *pool, int exponent) { return expr_number(pool, number_pow2(pool, exponent)); }

const Expr *expr_bare(const Expr *e) {
  const Atom *promise = expr_as_op(e, OP_EXACT);
  return promise ? promise->args[0] : e;
}

static Term multiply_terms(Pool *pool, const Term *a, const Term *b) {
  if (a->degree + b->degree > MAX_DEGREE) pool_give_up(pool);
  Term product = {.coefficient = number_apply(pool, mpz_mul, a->coefficient, b->coefficient)};
  for (int i = 0, j = 0; i < a->degree || j < b->degree;) {
    bool from_a = j == b->degree || (i < a->degree && compare_atoms(a->factors[i], b->factors[j]) <= 0);
    product.factors[product.degree++] = from_a ? a->factors[i++] : b->factors[j++];
  }
  return product;
}

/* Returns `a + b * factor`. */
static const Expr *add_multiple(const Expr *a, const Expr *b, const Term *factor) {
  a = expr_bare(a);
  b = expr_bare(b);
  Term terms[a->count + b->count + 1];
  for (int i = 0; i < a->count; i++) terms[i] = a->terms[i];
  for (int i = 0; i < b->count; i++)
    terms[a->count + i] = factor ? multiply_terms(a->pool, &b->terms[i], factor) : b->terms[i];
  return normalize(a->pool, terms, a->count + b->count);
}

/* A place for the result, which is null unless it is known. A later operation may take the place. */
static Recent *recent(Arithmetic operation, const Expr *a, const Expr *b) {
  Recent **places = &a->pool->recent[operation];
  if (!*places) *places = arena_take(&a->pool->arena, RECENT_RESULTS * sizeof **places);
  Recent *place = *places + hash_mix((size_t)a << 16, (size_t)b) % RECENT_RESULTS;
  if (place->a != a || place->b != b) *place = (Recent){.a = a, .b = b};
  return place;
}

const Expr *expr_add(const Expr *a, const Expr *b) {
  if (!b->count) return expr_bare(a);
  Recent *sum = recent(SUM, a, b);
  return sum->result ? sum->result : (sum->result = add_multiple(a, b, NULL));
}

const Expr *expr_sub(const Expr *a, const Expr *b) {
  Recent *difference = recent(DIFFERENCE, a, b);
  if (!difference->result) difference->result = add_multiple(a, b, expr_long(a->pool, -1)->terms);
  return difference->result;
}

const Expr *expr_mul(const Expr *a, const Expr *b) {
  if (b == expr_long(a->pool, 1)) return expr_bare(a);
  Recent *known = recent(PRODUCT, a, b);
  if (known->result) return known->result;
  const Expr *factor = expr_bare(b);
  const Expr *product = expr_long(a->pool, 0);
  for (int i = 0; i < factor->count; i++) product = add_multiple(product, a, &factor->terms[i]);
  return known->result = product;
}

const Expr *expr_plus(const Expr *e, long addend) { return expr_add(e, expr_long(e->pool, addend)); }
const Expr *expr_times(const Expr *e, long factor) { return expr_mul(e, expr_long(e->pool, factor)); }

static bool divide_terms(Pool *pool, const Term *a, const Term *b, Term *quotient) {
  int matched = 0;
  *quotient = (Term){0};
  for (int i = 0; i < a->degree; i++) {
    if (matched < b->degree && a->factors[i] == b->factors[matched])
      matched++;
    else
      quotient->factors[quotient->degree++] = a->factors[i];
  }
  if (matched < b->degree || !mpz_divisible_p(a->coefficient, b->coefficient)) return false;
  quotient->coefficient = number_apply(pool, mpz_divexact, a->coefficient, b->coefficient);
  return true;
}

const Expr *expr_divide(const Expr *e, const Expr *divisor, const Expr **rest) {
  Pool *pool = e->pool;
  const Expr *quotient = expr_long(pool, 0);
  e = expr_bare(e);
  divisor = expr_bare(divisor);
  Recent *known = recent(QUOTIENT, e, divisor);
  if (known->result) {
    *rest = known->rest;
    return known->result;
  }
  /* Each step cancels term i and changes only later ones. */
  for (int i = 0; divisor->count && i < e->count;) {
    Term part;
    if (!divide_terms(pool, &e->terms[i], divisor->terms, &part)) {
      i++;
      continue;
    }
    const Expr *step = unique(pool, &part, 1);
    quotient = expr_add(quotient, step);
    e = expr_sub(e, expr_mul(divisor, step));
  }
  *rest = known->rest = e;
  return known->result = quotient;
}

const Expr *common_factor(const Expr *e) {
  Number factor = number_long(e->pool, 0);
  EACH_TERM (term, e) factor = number_apply(e->pool, mpz_gcd, factor, term->coefficient);
  return expr_number(e->pool, factor);
}

Number expr_as_number(const Expr *e) {
  if (!e->count) return expr_range(e).low;
  return e->terms->degree ? NULL : e->terms->coefficient;
}

const Atom *expr_as_atom(const Expr *e) {
  bool alone = e->count == 1 && e->terms->degree == 1 && mpz_cmp_ui(e->terms->coefficient, 1) == 0;
  return alone ? e->terms->factors[0] : NULL;
}

const Atom *expr_as_op(const Expr *e, Operator op) {
  const Atom *atom = expr_as_atom(e);
  return atom && atom->op == op ? atom : NULL;
}

bool expr_as_long(const Expr *e, long *value) {
  Number number = expr_as_number(e);
  if (!number || mpz_sizeinbase(number, 2) > 31) return false;
  *value = mpz_get_si(number);
  return true;
}

bool expr_is(const Expr *e, long value) {
  long constant;
  return expr_as_long(e, &constant) && constant == value;
}

const Expr *expr_constant_term(const Expr *e) {
  bool has_one = e->count && !e->terms[e->count - 1].degree;
  return unique(e->pool, e->terms + e->count - has_one, has_one);
}

bool expr_mentions(const Expr *e, const Symbol *symbol) { return list_has(&e->symbols, symbol); }

Affine linear_in(const Expr *e, const Symbol *symbol) {
  Affine form;
  form.slope = expr_divide(e, symbol->expr, &form.offset);
  return expr_mentions(form.slope, symbol) || expr_mentions(form.offset, symbol) ? (Affine){0} : form;
}

const Expr *expr_exact_quotient(const Expr *e, const Expr *divisor) {
  const Expr *quotient = expr_divide(e, divisor, &e);
  return e->count ? NULL : quotient;
}
