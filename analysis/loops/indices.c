/* The indices that a loop takes from data. Addresses are sums over the integers, so only an assumption tells
   that the source computed one in 32 bits.

     assume wrap:i32(%a * %w + %b) == %a * %w + %b
     load [%lut + 4 * %a * %w + 4 * %b] */
#include "analysis/loops/loops.h"

Type narrow_index_type(void) { return type_of(TYPE_SIGNED, 32); }

const Expr *index_is_narrow(const Expr *index) {
  index = expr_bare(index);
  return expr_binary(OP_EQ, expr_unary(OP_WRAP, narrow_index_type(), index), index);
}

const Expr *assumed_narrow(const Stmt *stmt) {
  const Atom *test = stmt->kind == STMT_ASSUME ? expr_as_op(stmt->operands[0], OP_EQ) : NULL;
  const Atom *wrap = test ? expr_as_op(test->args[0], OP_WRAP) : NULL;
  return wrap && type_equal(wrap->type, narrow_index_type()) ? expr_bare(test->args[1]) : NULL;
}

static const Expr *moving_terms(const Expr *e, const Stmt *loop) {
  const Expr *sum = expr_long(e->pool, 0);
  EACH_TERM (term, e) {
    const Expr *part = expr_from_terms(e->pool, term, 1);
    if (!expr_is_invariant(part, loop)) sum = expr_add(sum, part);
  }
  return sum;
}

static Index assumed_index(const Stmt *access, const Stmt *loop, const Expr *moving) {
  for (const Stmt *at = access; at != loop; at = stmt_parent(at))
    for (const Stmt *earlier = at->prev; earlier; earlier = earlier->prev) {
      const Expr *index = assumed_narrow(earlier);
      const Expr *own = index ? moving_terms(index, loop) : NULL;
      const Expr *scale = own && own->count ? expr_exact_quotient(moving, own) : NULL;
      if (scale && expr_as_number(scale)) return (Index){index, scale};
    }
  return (Index){0};
}

Index narrow_index(const Stmt *access, const Stmt *loop) {
  const Expr *moving = moving_terms(access->operands[0], loop);
  if (!moving->count || pointer_in(moving) || expr_of_index(moving, loop)) return (Index){0};
  const Expr *scale = common_factor(moving);
  Index bare = {expr_exact_quotient(moving, scale), scale};
  if (expr_fits(bare.value, narrow_index_type()) ||
      (expr_as_atom(bare.value) && expr_fits(bare.value, type_of(TYPE_UNSIGNED, 32))))
    return bare;
  Index assumed = assumed_index(access, loop, moving);
  return assumed.value || !prove_fits(facts_at(access), bare.value, narrow_index_type()) ? assumed : bare;
}
