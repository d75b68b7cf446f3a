/* Writes the floor divisions that stay as truncating ones, which is what machines have.

     %a floordiv %b    =>    %a div %b - (%a mod %b != 0 and the signs of remainder and divisor differ) */
#include "transforms/passes.h"

static const Expr *decompose_atom(void *context, const Atom *original, const Expr *const *args) {
  Facts facts = *(const Facts *)context;
  const Expr *rebuilt = atom_rebuild(original, args);
  if (!operator_floors(original->op) || expr_is_power_of_two(args[1])) return rebuilt;
  const Expr *a = args[0];
  const Expr *b = args[1];
  const Expr *zero = expr_long(a->pool, 0);
  const Expr *remainder = expr_binary(OP_MOD, a, b);
  const Expr *below = expr_binary(OP_LT, remainder, zero);
  if (!prove_positive(facts, b))
    below =
        expr_and(expr_binary(OP_NE, remainder, zero), expr_binary(OP_NE, below, expr_binary(OP_LT, b, zero)));
  else if (prove_nonnegative(facts, a))
    below = zero;
  return original->op == OP_FLOORDIV ? expr_sub(expr_binary(OP_DIV, a, b), below)
                                     : expr_add(remainder, expr_select(below, b, zero));
}

static void decompose_stmt(Nest *nest, Stmt *stmt, Facts facts) {
  (void)nest;
  for (int i = 0; i < stmt->operand_count; i++)
    stmt_set_operand(stmt, i, expr_rewrite(stmt->operands[i], decompose_atom, &facts));
}

const Pass decompose_pass = {"decompose", "write floor divisions as truncating ones",
                             .each_stmt = decompose_stmt, .provides = PROPERTY_TRUNCATING};
