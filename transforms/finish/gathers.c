/* Computes an index from data in 32 bits. GCC gathers no elements that are narrower than their index.

     load [%lut + 4 * %a * %w + 4 * %b]    =>    %index: i32 = let %a * %w + %b; load [%lut + 4 * %index]

   It follows `shapes`, which must see what an index shares with the data. */
#include "transforms/finish/finish.h"
#include "transforms/passes.h"

static void narrow_load(Nest *nest, Stmt *load, Facts facts) {
  (void)facts;
  const Stmt *loop = load->kind == STMT_LOAD ? enclosing_loop(load) : NULL;
  if (!loop || !as_loop(loop)->is.vectorize || !loop_is_offered(loop) || !loop_looks_vectorizable(loop) ||
      !load_is_gathered(nest, load, loop))
    return;
  Index index = narrow_index(load, loop);
  if (expr_as_atom(index.value)) return;
  const Expr *kept = insert_before(load, make_kept(nest, "index", narrow_index_type(), index.value))->result->expr;
  stmt_set_operand(load, 0, expr_add(load->operands[0], expr_mul(index.scale, expr_sub(kept, index.value))));
}

const Pass gathers_pass = {"gathers", "compute indices from data in 32 bits, so that GCC gathers",
                           .each_stmt = narrow_load, .needs = PROPERTY_COUNTED};
