/* Keeps index arithmetic from widening the lanes of a vector loop. GCC gathers no elements that are narrower
   than their index, and counts in the width that it is given.

     load [%lut + 4 * %a * %w + 4 * %b]    =>    %index: i32 = let %a * %w + %b; load [%lut + 4 * %index]
     opaque(%byte, 64 - %r)                =>    %weight: u16 = let 64 - %r; opaque(%byte, %weight)

   It follows `shapes`, which must see what an index shares with the data. */
#include "transforms/finish/finish.h"
#include "transforms/passes.h"

static void narrow_address(Nest *nest, Stmt *load, const Stmt *loop) {
  Index index = narrow_index(load, loop);
  if (expr_as_atom(index.value)) return;
  const Expr *kept =
      insert_before(load, make_kept(nest, "index", narrow_index_type(), index.value))->result->expr;
  stmt_set_operand(load, 0, expr_add(load->operands[0], expr_mul(index.scale, expr_sub(kept, index.value))));
}

/* Only beside elements as narrow, or the vectors would have more lanes than the loop needs. */
static void narrow_counters(Nest *nest, Stmt *opaque, Stmt *loop, Facts facts) {
  if (!opaque->result || opaque->result->type.kind > TYPE_UNSIGNED || stmt_effects(opaque) & ~OPAQUE_TRAPS)
    return;
  for (int i = 0; i < opaque->operand_count; i++) {
    const Expr *value = opaque->operands[i];
    const Expr *slope = affine_in(expr_bare(value), loop).slope;
    Type type = type_of(TYPE_UNSIGNED, 16);
    if (slope && slope->count && opaque->result->type.bits > type.bits &&
        loop_lanes(nest, loop) * type.bits >= nest->settings.vector_bits && prove_fits(facts, value, type))
      stmt_set_operand(opaque, i,
                       insert_before(opaque, make_kept(nest, "weight", type, value))->result->expr);
  }
}

static void narrow_stmt(Nest *nest, Stmt *stmt, Facts facts) {
  Stmt *loop = stmt->kind == STMT_LOAD || stmt->kind == STMT_OPAQUE ? enclosing_loop(stmt) : NULL;
  if (!loop || !as_loop(loop)->is.vectorize || !nest->settings.vector_bits || !loop_is_offered(loop) ||
      !loop_looks_vectorizable(loop))
    return;
  if (stmt->kind == STMT_OPAQUE)
    narrow_counters(nest, stmt, loop, facts);
  else if (load_is_gathered(nest, stmt, loop))
    narrow_address(nest, stmt, loop);
}

const Pass narrow_pass = {"narrow", "compute the indices and weights of vector loops in narrow lanes",
                          .each_stmt = narrow_stmt, .needs = PROPERTY_COUNTED};
