/* The operators other than sum and product: their meaning, and the rules that need no context. */
#include "analysis/expr/expr.h"

#include <string.h>

int operator_arity(Operator op) {
  if (op == OP_SYMBOL) return 0;
  return op == OP_SELECT ? 3 : op >= OP_BITLENGTH ? 1 : 2;
}

bool operator_divides(Operator op) { return op >= OP_DIV && op <= OP_FLOORMOD; }
bool operator_is_quotient(Operator op) { return op == OP_DIV || op == OP_FLOORDIV; }
bool operator_floors(Operator op) { return op == OP_FLOORDIV || op == OP_FLOORMOD; }
bool operator_compares(Operator op) { return op >= OP_LT && op <= OP_NE; }

bool operator_evaluate(mpz_ptr result, Operator op, Type type, const mpz_srcptr *args) {
  if (operator_divides(op) && !mpz_sgn(args[1])) return false;
  switch (op) {
  case OP_DIV: mpz_tdiv_q(result, args[0], args[1]); break;
  case OP_MOD: mpz_tdiv_r(result, args[0], args[1]); break;
  case OP_FLOORDIV: mpz_fdiv_q(result, args[0], args[1]); break;
  case OP_FLOORMOD: mpz_fdiv_r(result, args[0], args[1]); break;
  case OP_MIN: mpz_set(result, args[mpz_cmp(args[0], args[1]) > 0]); break;
  case OP_MAX: mpz_set(result, args[mpz_cmp(args[0], args[1]) < 0]); break;
  case OP_SELECT: mpz_set(result, args[mpz_sgn(args[0]) ? 1 : 2]); break;
  case OP_LT: mpz_set_ui(result, mpz_cmp(args[0], args[1]) < 0); break;
  case OP_LE: mpz_set_ui(result, mpz_cmp(args[0], args[1]) <= 0); break;
  case OP_EQ: mpz_set_ui(result, mpz_cmp(args[0], args[1]) == 0); break;
  case OP_NE: mpz_set_ui(result, mpz_cmp(args[0], args[1]) != 0); break;
  case OP_AND: mpz_and(result, args[0], args[1]); break;
  case OP_OR: mpz_ior(result, args[0], args[1]); break;
  case OP_XOR: mpz_xor(result, args[0], args[1]); break;
  case OP_BITLENGTH: mpz_set_ui(result, mpz_sgn(args[0]) ? mpz_sizeinbase(args[0], 2) : 0); break;
  case OP_ADDRESS: mpz_set(result, args[0]); break;
  case OP_POW2: mpz_ui_pow_ui(result, 2, mpz_fdiv_ui(args[0], (unsigned long)type.bits)); break;
  default: type_wrap(result, args[0], type); return op == OP_WRAP || mpz_cmp(result, args[0]) == 0;
  }
  return true;
}

static const Expr *new_atom(Pool *pool, Atom *atom) {
  atom->range = atom_range(pool, atom);
  return atom->alone = expr_from_terms(pool, &(Term){number_long(pool, 1), 1, {atom}}, 1);
}

Symbol *symbol_new(Pool *pool, const char *name, Type type) {
  Symbol *symbol = arena_copy(&pool->arena, &(Symbol){.name = name, .type = type}, sizeof *symbol);
  Atom atom = {.op = OP_SYMBOL, .type = type, .symbol = symbol};
  symbol->expr = new_atom(pool, arena_copy(&pool->arena, &atom, sizeof atom));
  return symbol;
}

static const Expr *unique_atom(Operator op, Type type, const Expr *const *args) {
  Pool *pool = args[0]->pool;
  Atom wanted = {.op = op, .type = type};
  size_t hash = hash_mix(op, (size_t)type.bits);
  for (int i = 0; i < operator_arity(op); i++) hash = hash_mix(hash, (size_t)(wanted.args[i] = args[i]));
  size_t probe = 0;
  for (const Atom *known; (known = map_get2(&pool->atoms, as_key(hash), as_key(probe))); probe++)
    if (known->op == op && type_equal(known->type, type) &&
        !memcmp(known->args, wanted.args, sizeof wanted.args))
      return known->alone;
  Atom *atom = arena_copy(&pool->arena, &wanted, sizeof wanted);
  new_atom(pool, atom);
  map_put2(&pool->atoms, as_key(hash), as_key(probe), atom);
  return atom->alone;
}

/* The simplest expression that is congruent to `e` modulo 2^bits. */
static const Expr *reduce_modulo(const Expr *e, int bits) {
  Pool *pool = e->pool;
  const Expr *sum = expr_long(pool, 0);
  e = expr_bare(e);
  EACH_TERM (term, e) {
    const Expr *product = expr_number(pool, term->coefficient);
    int low_zeros = (int)mpz_scan1(term->coefficient, 0);
    for (int i = 0; i < term->degree; i++) {
      const Atom *atom = term->factors[i];
      bool transparent = atom->op == OP_WRAP && atom->type.bits + low_zeros >= bits;
      product = expr_mul(product, transparent ? atom->args[0] : atom->alone);
    }
    sum = expr_add(sum, product);
  }
  Term terms[sum->count + 1];
  for (int i = 0; i < sum->count; i++) {
    terms[i] = sum->terms[i];
    type_wrap(pool->scratch, terms[i].coefficient, type_of(TYPE_SIGNED, bits + (bits == 1)));
    terms[i].coefficient = number_of(pool, pool->scratch);
  }
  return expr_from_terms(pool, terms, sum->count);
}

static const Expr *fold_wrap(Type type, const Expr *e) {
  if (expr_fits(e, type)) return e;
  if (expr_fits(expr_bare(e), type)) return expr_bare(e);
  const Expr *reduced = reduce_modulo(e, type.bits);
  return reduced == e ? NULL : expr_unary(OP_WRAP, type, reduced);
}

static const Expr *fold_division(Operator op, const Expr *a, const Expr *b) {
  const Expr *rest;
  const Expr *quotient = expr_divide(a, b, &rest);
  if (b->count && !rest->count) return !operator_is_quotient(op) ? rest : expr_is(b, 1) ? a : quotient;
  Number divisor = expr_as_number(b);
  int shift = divisor ? number_log2(divisor) : -1;
  if (shift <= 0) return NULL;
  if (op == OP_FLOORMOD) {
    const Expr *reduced = reduce_modulo(a, shift + 1);
    return reduced == a ? NULL : expr_binary(op, reduced, b);
  }
  if (operator_floors(op) || mpz_sgn(expr_range(a).low) < 0) return NULL;
  return expr_binary(op == OP_DIV ? OP_FLOORDIV : OP_FLOORMOD, a, b);
}

static const Expr *fold_comparison(Operator op, const Expr *a, const Expr *b) {
  Pool *pool = a->pool;
  Range gap = expr_range(expr_sub(b, a));
  if (op == OP_LT || op == OP_LE) {
    int needed = op == OP_LT;
    if (mpz_cmp_si(gap.low, needed) >= 0) return expr_long(pool, 1);
    return mpz_cmp_si(gap.high, needed) < 0 ? expr_long(pool, 0) : NULL;
  }
  if (mpz_sgn(gap.low) > 0 || mpz_sgn(gap.high) < 0) return expr_long(pool, op == OP_NE);
  if (gap.low == gap.high) return expr_long(pool, op == OP_EQ);
  if (expr_as_number(a)) return expr_binary(op, b, a);
  if (!b->count && a->count == 1 && a->terms->degree == 1 && !expr_as_atom(a))
    return expr_binary(op, a->terms->factors[0]->alone, b);
  if (!expr_is_boolean(a) || !expr_as_number(b)) return NULL;
  if (expr_is(b, op == OP_EQ)) return a;
  const Atom *inner = expr_as_atom(a);
  if (inner && operator_compares(inner->op)) return expr_not(a);
  return op == OP_EQ ? NULL : expr_binary(OP_EQ, a, expr_long(pool, 0));
}

static const Expr *fold_bitwise(Operator op, const Expr *a, const Expr *b) {
  if (expr_as_number(a)) return expr_binary(op, b, a);
  if (a == b) return op == OP_XOR ? expr_long(a->pool, 0) : a;
  if (expr_is(b, 0)) return op == OP_AND ? b : a;
  Number mask = op == OP_AND ? expr_as_number(b) : NULL;
  if (mask && mpz_sgn(mask) > 0 && !expr_is_boolean(a)) { /* Higher bits do not matter. */
    const Expr *low = reduce_modulo(a, (int)mpz_sizeinbase(mask, 2));
    if (expr_as_number(low)) return expr_binary(op, low, b);
  }
  bool is_true = expr_is(b, 1) && expr_is_boolean(a);
  if (!is_true && !expr_is(b, -1)) return NULL;
  if (op != OP_XOR) return op == OP_AND ? a : b;
  return is_true ? expr_not(a) : expr_sub(b, a);
}

static const Expr *as_number(void *context, const Atom *atom, const Expr *const *args) {
  (void)context;
  if (atom->op == OP_ADDRESS) return atom->alone;
  return atom->type.kind == TYPE_POINTER ? expr_unary(OP_ADDRESS, atom->type, atom->alone)
                                         : atom_rebuild(atom, args);
}

/* address(p + n) = address(p) + n */
static const Expr *fold_address(const Expr *e) {
  const Atom *atom = expr_as_atom(e);
  return atom && atom->type.kind == TYPE_POINTER ? NULL : expr_rewrite(e, as_number, NULL);
}

static const Expr *fold(Operator op, Type type, const Expr *const *args) {
  const Expr *a = args[0];
  if (operator_divides(op)) return fold_division(op, a, args[1]);
  if (operator_compares(op)) return fold_comparison(op, a, args[1]);
  switch (op) {
  case OP_MIN:
  case OP_MAX:
    if (expr_is(expr_binary(OP_LE, a, args[1]), 1)) return args[op == OP_MAX];
    return expr_is(expr_binary(OP_LE, args[1], a), 1) ? args[op == OP_MIN] : NULL;
  case OP_SELECT:
    if (expr_as_number(a)) return args[expr_is(a, 0) ? 2 : 1];
    return args[1] == args[2] ? args[1] : NULL;
  case OP_AND:
  case OP_OR:
  case OP_XOR: return fold_bitwise(op, a, args[1]);
  case OP_ADDRESS: return fold_address(a);
  case OP_WRAP: return fold_wrap(type, a);
  case OP_EXACT:
    if (expr_fits(a, type)) return a;
    return a == expr_bare(a) ? NULL : expr_unary(op, type, expr_bare(a));
  default: return NULL;
  }
}

const Expr *expr_apply(Operator op, Type type, const Expr *const *args) {
  Pool *pool = args[0]->pool;
  Number numbers[3] = {0};
  bool constant = true;
  for (int i = 0; i < operator_arity(op); i++) constant = (numbers[i] = expr_as_number(args[i])) && constant;
  if (op < OP_POW2) type = type_of(TYPE_SIGNED, 1);
  if (type.kind == TYPE_POINTER || op == OP_POW2) type.kind = TYPE_UNSIGNED;
  if (constant && operator_evaluate(pool->scratch, op, type, numbers))
    return expr_number(pool, number_of(pool, pool->scratch));
  const Expr *folded = constant ? NULL : fold(op, type, args);
  return folded ? folded : unique_atom(op, type, args);
}

const Expr *expr_binary(Operator op, const Expr *a, const Expr *b) {
  return expr_apply(op, (Type){0}, (const Expr *[3]){a, b});
}

const Expr *expr_unary(Operator op, Type type, const Expr *e) {
  return expr_apply(op, type, (const Expr *[3]){e});
}

const Expr *expr_select(const Expr *condition, const Expr *yes, const Expr *no) {
  return expr_apply(OP_SELECT, (Type){0}, (const Expr *[3]){condition, yes, no});
}

const Expr *expr_not(const Expr *condition) {
  const Atom *atom = expr_as_atom(condition);
  if (atom && atom->op != OP_SYMBOL) {
    const Expr *a = atom->args[0];
    const Expr *b = atom->args[1];
    if (atom->op == OP_LT || atom->op == OP_LE) return expr_binary(atom->op == OP_LT ? OP_LE : OP_LT, b, a);
    if (atom->op == OP_EQ || atom->op == OP_NE) return expr_binary(atom->op == OP_EQ ? OP_NE : OP_EQ, a, b);
    if ((atom->op == OP_AND || atom->op == OP_OR) && expr_is_boolean(a) && expr_is_boolean(b))
      return expr_binary(atom->op == OP_AND ? OP_OR : OP_AND, expr_not(a), expr_not(b));
  }
  return expr_binary(OP_EQ, condition, expr_long(condition->pool, 0));
}

bool expr_is_power_of_two(const Expr *e) {
  Number number = expr_as_number(e);
  return number ? number_log2(number) >= 0 : expr_as_op(expr_bare(e), OP_POW2) != NULL;
}

const Expr *expr_and(const Expr *a, const Expr *b) { return expr_binary(OP_AND, a, b); }
const Expr *at_least(const Expr *e, long least) { return expr_binary(OP_LE, expr_long(e->pool, least), e); }

int expr_rank(const Expr *e) {
  int rank = 0;
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (symbol->rank > rank) rank = symbol->rank;
  return rank;
}

int atom_rank(const Atom *atom) { return expr_rank(atom->alone); }

static bool is_later(const Atom *a, const Atom *b) {
  int gap = atom_rank(a) - atom_rank(b);
  return gap ? gap > 0 : a->alone->weight > b->alone->weight;
}

const Atom *latest_atom(const Expr *e) {
  const Atom *latest = NULL;
  EACH_FACTOR (atom, e)
    if (!latest || is_later(atom, latest)) latest = atom;
  return latest;
}
