#include "analysis/proof/facts.h"

/* A 64-bit variable is better compared as it is than computed in two widths. */
static bool reads_wide_variable(const Atom *atom) {
  EACH_ITEM (Symbol, symbol, atom->alone->symbols)
    if (symbol->definition->kind == STMT_GET && symbol->type.bits == 64) return true;
  return false;
}

static const Expr *narrow_atom(void *context, const Atom *original, const Expr *const *args) {
  Facts facts = *(const Facts *)context;
  const Expr *rebuilt = atom_rebuild(original, args);
  const Atom *atom = expr_as_atom(rebuilt);
  if (!atom || atom->op != original->op) return rebuilt;
  int width = operation_type(atom).bits;
  if (width <= 64 && operator_compares(atom->op) && reads_wide_variable(atom)) return rebuilt;
  int count = operator_floors(atom->op) ? 1 : operator_arity(atom->op);
  static const Type narrower[] = {{TYPE_UNSIGNED, 32, 0}, {TYPE_SIGNED, 32, 0},  {TYPE_SIGNED, 64, 0},
                                  {TYPE_UNSIGNED, 64, 0}, {TYPE_SIGNED, 128, 0}, {TYPE_UNSIGNED, 128, 0}};
  for (size_t k = 0; k < sizeof narrower / sizeof *narrower && narrower[k].bits < width; k++) {
    const Expr *promised[3] = {atom->args[0], atom->args[1]};
    int fitting = 0;
    while (fitting < count && prove_fits(facts, promised[fitting], narrower[k])) fitting++;
    if (fitting < count) continue;
    for (int i = 0; i < count; i++) promised[i] = expr_unary(OP_EXACT, narrower[k], promised[i]);
    /* A divisor that cannot be -1 spares a signed division its wider type. */
    if (operator_divides(atom->op) && count == 2 && prove_nonnegative(facts, promised[1]))
      promised[1] =
          expr_unary(OP_EXACT, type_of(TYPE_UNSIGNED, narrower[k].bits - (narrower[k].kind == TYPE_SIGNED)),
                     promised[1]);
    return atom_rebuild(atom, promised);
  }
  return rebuilt;
}

/* `0 <= a - b` needs a sign, and so may need a wider type than `b <= a`. */
static const Expr *balance_atom(void *context, const Atom *original, const Expr *const *args) {
  const Nest *nest = context;
  const Expr *rebuilt = atom_rebuild(original, args);
  const Atom *test = expr_as_atom(rebuilt);
  if (!test || !operator_compares(test->op) || operation_type(test).bits <= nest->settings.pointer_bits)
    return rebuilt;
  const Expr *gap = expr_sub(test->args[1], test->args[0]);
  const Expr *right = expr_long(gap->pool, 0);
  EACH_TERM (term, gap)
    if (mpz_sgn(term->coefficient) > 0) right = expr_add(right, expr_from_terms(gap->pool, term, 1));
  const Expr *balanced = expr_binary(test->op, expr_sub(right, gap), right);
  const Atom *other = expr_as_atom(balanced);
  return other && operation_type(other).bits < operation_type(test).bits ? balanced : rebuilt;
}

bool expr_fits_machine(const Nest *nest, const Expr *e) {
  EACH_OF (const Atom, atom, expr_atoms(e))
    if (operation_type(atom).bits > nest->settings.widest_bits) return false;
  return true;
}

const Expr *expr_narrowed(const Nest *nest, Facts facts, const Expr *e) {
  return expr_rewrite(expr_rewrite(e, narrow_atom, &facts), balance_atom, (void *)nest);
}

bool expr_is_computable(const Nest *nest, Facts facts, const Expr *e) {
  return expr_fits_machine(nest, e) || expr_fits_machine(nest, expr_narrowed(nest, facts, e));
}
