/* The upper word of a product.

   As MULT_HIGHPART_EXPR it takes half the shuffles of a widened product in a vector. Scalars of 16 or 32 bits
   have no expansion for that code, so those that the vectorizer leaves are widened again. Those of 64 bits
   need it too: GCC takes three multiplications for a widened factor that it has traced back to an `int`. */
#include "plugin/lower/lowerer.h"

namespace {

bool is_word(unsigned bits) { return bits == 16 || bits == 32; }

/* For good, since -ftree-parallelize-loops moves loops into functions of their own. */
bool products_exist;

bool is_scalar_high_product(const gimple *stmt) {
  return is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == MULT_HIGHPART_EXPR &&
         INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt))) &&
         is_word(TYPE_PRECISION(TREE_TYPE(gimple_assign_lhs(stmt))));
}

/* The conversion that widens a factor which has only just changed its sign, or null. */
gimple *widened_sign_change(tree factor) {
  gimple *widening = nullptr;
  while (TREE_CODE(factor) == SSA_NAME && gimple_assign_cast_p(SSA_NAME_DEF_STMT(factor))) {
    gimple *cast = SSA_NAME_DEF_STMT(factor);
    tree from = TREE_TYPE(gimple_assign_rhs1(cast));
    tree to = TREE_TYPE(factor);
    if (!INTEGRAL_TYPE_P(from) || TYPE_PRECISION(from) > TYPE_PRECISION(to)) break;
    if (TYPE_PRECISION(from) < TYPE_PRECISION(to))
      widening = cast;
    else if (widening && TYPE_UNSIGNED(from) != TYPE_UNSIGNED(to))
      return widening;
    factor = gimple_assign_rhs1(cast);
  }
  return nullptr;
}

} // namespace

/* GCC's pattern for the upper word looks through two such changes, and multiplies with the wrong sign.
   Brackets cost nothing and stop it. */
void protect_signs_of_factors() {
  for (gimple *stmt : copied_statements()) {
    if (!is_gimple_assign(stmt) || gimple_assign_rhs_code(stmt) != MULT_EXPR ||
        !INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt))))
      continue;
    gimple *widenings[] = {widened_sign_change(gimple_assign_rhs1(stmt)),
                           widened_sign_change(gimple_assign_rhs2(stmt))};
    for (int i = 0; i < 2 && widenings[0] && widenings[1]; i++) {
      tree narrow = gimple_assign_rhs1(widenings[i]);
      tree hidden = make_ssa_name(TREE_TYPE(narrow));
      gimple_stmt_iterator at = gsi_for_stmt(widenings[i]);
      gsi_insert_before(&at, gimple_build_assign(hidden, PAREN_EXPR, narrow), GSI_SAME_STMT);
      gimple_assign_set_rhs1(widenings[i], hidden);
      update_stmt(widenings[i]);
    }
  }
}

tree high_product(Lowerer &lowerer, const Atom *shift) {
  const Expr *product = expr_bare(shift->args[0]);
  if (lowerer.for_debugger || product->count != 1 || expr_degree(product) != 2 ||
      mpz_cmp_ui(product->terms->coefficient, 1) != 0)
    return NULL_TREE;
  const Expr *factors[] = {product->terms->factors[0]->alone, product->terms->factors[1]->alone};
  Type both = common_type(factors[0], factors[1]);
  if (both.bits < 16) both.bits = 16;
  if (shift->args[1] == expr_pow2(product->pool, 64) && both.bits < 64) both.bits = 64;
  if (!HAS_HIGH_PRODUCTS || both.bits > BITS_PER_WORD ||
      shift->args[1] != expr_pow2(product->pool, both.bits))
    return NULL_TREE;
  tree word = gimple_type(lowerer, both);
  products_exist |= is_word(both.bits);
  tree left = lower_expr(lowerer, factors[0], word);
  return operate(lowerer, MULT_HIGHPART_EXPR, word, left, lower_expr(lowerer, factors[1], word));
}

void widen_scalar_products() {
  for (gimple *stmt : products_exist ? statements_where(is_scalar_high_product) : std::vector<gimple *>()) {
    tree word = TREE_TYPE(gimple_assign_lhs(stmt));
    tree wide = build_nonstandard_integer_type(2 * TYPE_PRECISION(word), TYPE_UNSIGNED(word));
    gimple_seq steps = nullptr;
    tree left = gimple_convert(&steps, wide, gimple_assign_rhs1(stmt));
    tree right = gimple_convert(&steps, wide, gimple_assign_rhs2(stmt));
    tree product = gimple_build(&steps, MULT_EXPR, wide, left, right);
    tree high = gimple_build(&steps, RSHIFT_EXPR, wide, product,
                             build_int_cst(integer_type_node, TYPE_PRECISION(word)));
    gimple_stmt_iterator at = gsi_for_stmt(stmt);
    gsi_insert_seq_before(&at, steps, GSI_SAME_STMT);
    gimple_assign_set_rhs_with_ops(&at, NOP_EXPR, high);
    update_stmt(gsi_stmt(at));
  }
}
