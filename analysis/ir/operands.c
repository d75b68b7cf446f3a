/* What the operands of accesses and loops mean. */
#include "analysis/ir/ir.h"

const Expr *address_reduce(const Nest *nest, const Expr *address) {
  address = expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, (int)nest->settings.pointer_bits), expr_bare(address));
  const Atom *wrap = expr_as_op(address, OP_WRAP);
  return wrap && wrap->type.bits == nest->settings.pointer_bits ? wrap->args[0] : expr_bare(address);
}

const Symbol *pointer_in(const Expr *address) {
  EACH_TERM (term, address)
    if (term->degree == 1 && term->factors[0]->type.kind == TYPE_POINTER &&
        mpz_cmp_ui(term->coefficient, 1) == 0)
      return term->factors[0]->symbol;
  return NULL;
}

const Expr *readable_offset(const Stmt *stmt) {
  const Symbol *base = stmt->kind == STMT_LOAD && as_access(stmt)->readable ? access_base(stmt) : NULL;
  return base && base->definition->kind == STMT_PARAM ? expr_sub(stmt->operands[0], base->expr) : NULL;
}

ArrayData stmt_array(const Stmt *stmt) {
  return stmt->kind == STMT_PARAM    ? *as_param(stmt)
         : stmt->kind == STMT_OPAQUE ? as_opaque(stmt)->array
                                     : (ArrayData){0};
}

List stmt_atoms(const Stmt *stmt) {
  List atoms = {0};
  for (int i = 0; i < stmt->operand_count; i++) expr_collect_atoms(stmt->operands[i], &atoms);
  return atoms;
}
