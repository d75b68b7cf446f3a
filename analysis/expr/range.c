/* Interval arithmetic from types alone. Lowering picks machine widths from these ranges, so they
   hold wherever an expression is evaluated. */
#include "analysis/expr/expr.h"

static Number least(Number a, Number b) { return mpz_cmp(a, b) < 0 ? a : b; }
static Number greatest(Number a, Number b) { return mpz_cmp(a, b) > 0 ? a : b; }
static Range hull(Range a, Range b) { return (Range){least(a.low, b.low), greatest(a.high, b.high)}; }
static Range small_range(Pool *pool, long low, long high) {
  return (Range){number_long(pool, low), number_long(pool, high)};
}
static Number negated(Pool *pool, Number a) { return number_apply(pool, mpz_sub, number_long(pool, 0), a); }
static Number decremented(Pool *pool, Number a) {
  return number_apply(pool, mpz_sub, a, number_long(pool, 1));
}
static Number magnitude(Pool *pool, Range r) { return greatest(negated(pool, r.low), r.high); }
static bool nonnegative(Range r) { return mpz_sgn(r.low) >= 0; }

static int magnitude_bits(Pool *pool, Range r) {
  Number largest = greatest(r.high, decremented(pool, negated(pool, r.low)));
  return mpz_sgn(largest) > 0 ? (int)mpz_sizeinbase(largest, 2) : 0;
}

Range type_range(Pool *pool, Type type) {
  Number size = number_pow2(pool, type.bits - (type.kind == TYPE_SIGNED));
  return (Range){type.kind == TYPE_SIGNED ? negated(pool, size) : number_long(pool, 0),
                 decremented(pool, size)};
}

/* For an operation that is monotone in each argument. */
static Range corners(Pool *pool, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Range a, Range b) {
  Number first = number_apply(pool, operation, a.low, b.low);
  Range result = {first, first};
  for (int corner = 1; corner < 4; corner++) {
    if (b.low == b.high && corner > 1) break;
    Number value = number_apply(pool, operation, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low);
    result = hull(result, (Range){value, value});
  }
  return result;
}

static Range quotient_range(Pool *pool, Operator op, Range a, Range b) {
  Number one = number_long(pool, 1);
  if (!nonnegative(b)) return (Range){negated(pool, magnitude(pool, a)), magnitude(pool, a)};
  return corners(pool, op == OP_DIV ? mpz_tdiv_q : mpz_fdiv_q, a,
                 (Range){greatest(b.low, one), greatest(b.high, one)});
}

static Range remainder_range(Pool *pool, Operator op, Range a, Range b) {
  Number zero = number_long(pool, 0);
  Number most = greatest(decremented(pool, magnitude(pool, b)), zero);
  if (op == OP_FLOORMOD) return (Range){nonnegative(b) ? zero : negated(pool, most), most};
  return (Range){least(greatest(a.low, negated(pool, most)), zero), greatest(least(a.high, most), zero)};
}

static Range bitwise_range(Pool *pool, Operator op, Range a, Range b) {
  if (op == OP_AND && (nonnegative(a) || nonnegative(b))) {
    Number high = !nonnegative(a) ? b.high : !nonnegative(b) ? a.high : least(a.high, b.high);
    return (Range){number_long(pool, 0), high};
  }
  Range both = hull(a, b);
  int bits = magnitude_bits(pool, both);
  return type_range(pool, nonnegative(both) ? type_of(TYPE_UNSIGNED, bits) : type_of(TYPE_SIGNED, bits + 1));
}

Range atom_range(Pool *pool, const Atom *atom) {
  if (atom->op == OP_SYMBOL || atom->op == OP_WRAP) return type_range(pool, atom->type);
  Range a = expr_range(atom->args[0]);
  Range b = atom->args[1] ? expr_range(atom->args[1]) : type_range(pool, atom->type);
  switch (atom->op) {
  case OP_DIV:
  case OP_FLOORDIV: return quotient_range(pool, atom->op, a, b);
  case OP_MOD:
  case OP_FLOORMOD: return remainder_range(pool, atom->op, a, b);
  case OP_MIN: return (Range){least(a.low, b.low), least(a.high, b.high)};
  case OP_MAX: return (Range){greatest(a.low, b.low), greatest(a.high, b.high)};
  case OP_SELECT: return hull(b, expr_range(atom->args[2]));
  case OP_AND:
  case OP_OR:
  case OP_XOR: return bitwise_range(pool, atom->op, a, b);
  case OP_BITLENGTH: return small_range(pool, 0, magnitude_bits(pool, a) + 1);
  case OP_ADDRESS: return a;
  case OP_POW2: return (Range){number_long(pool, 1), number_pow2(pool, atom->type.bits - 1)};
  case OP_EXACT: return b;
  default: return small_range(pool, 0, 1);
  }
}

static Range term_range(Pool *pool, const Term *term) {
  Range product = {term->coefficient, term->coefficient};
  if (term->degree == 1 && !mpz_cmp_ui(term->coefficient, 1)) return term->factors[0]->range;
  for (int i = 0; i < term->degree; i++) product = corners(pool, mpz_mul, term->factors[i]->range, product);
  return product;
}

Range expr_range(const Expr *e) {
  if (e->range.low) return e->range;
  Pool *pool = e->pool;
  Range parts[e->count + 1];
  for (int i = 0; i < e->count; i++) parts[i] = term_range(pool, &e->terms[i]);
  Range sum;
  for (int side = 0; side < 2; side++) {
    mpz_set_ui(pool->scratch, 0);
    for (int i = 0; i < e->count; i++)
      mpz_add(pool->scratch, pool->scratch, side ? parts[i].high : parts[i].low);
    *(side ? &sum.high : &sum.low) = number_of(pool, pool->scratch);
  }
  return ((Expr *)e)->range = sum;
}

bool expr_fits(const Expr *e, Type type) {
  Range range = expr_range(e);
  int bits = magnitude_bits(e->pool, range);
  return type.kind == TYPE_SIGNED ? bits < type.bits : nonnegative(range) && bits <= type.bits;
}

bool expr_is_boolean(const Expr *e) { return expr_fits(e, type_of(TYPE_UNSIGNED, 1)); }

Type common_type(const Expr *a, const Expr *b) {
  Range both = hull(expr_range(a), expr_range(b));
  Type type = type_of(nonnegative(both) ? TYPE_UNSIGNED : TYPE_SIGNED, 8);
  while (type.bits < magnitude_bits(a->pool, both) + (type.kind == TYPE_SIGNED)) type.bits *= 2;
  return type;
}

Type operation_type(const Atom *atom) {
  const Expr *const *args = atom->args;
  if (atom->op == OP_BITLENGTH) return common_type(args[0], args[0]);
  if (operator_floors(atom->op) && expr_is_power_of_two(args[1])) {
    const Expr *mask = expr_plus(args[1], -1);
    const Expr *decisive = atom->op == OP_FLOORMOD ? mask : args[0];
    Type type = common_type(decisive, decisive);
    while (type.bits <= magnitude_bits(mask->pool, expr_range(mask))) type.bits *= 2;
    return type;
  }
  if (operator_divides(atom->op)) {
    Type operands = common_type(args[0], args[1]);
    /* The least value over -1 needs one more bit. */
    bool overflows = operands.kind == TYPE_SIGNED && !nonnegative(expr_range(args[1])) &&
                     !expr_as_number(args[1]) &&
                     expr_range(args[0]).low == type_range(args[0]->pool, operands).low;
    return overflows && operands.bits < 128 ? type_of(TYPE_SIGNED, 2 * operands.bits) : operands;
  }
  bool ordered = operator_compares(atom->op) || atom->op == OP_MIN || atom->op == OP_MAX;
  return ordered ? common_type(args[0], args[1]) : type_of(TYPE_UNSIGNED, 0);
}
