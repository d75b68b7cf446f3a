/* Divides integers in floating point, and keeps the status of x86's vector unit as it was. */
#include "plugin/lower/lowerer.h"

namespace {

/* In the register MXCSR. */
enum { INEXACT_FLAG = 0x20, EXCEPTION_MASKS = 0x1f80, STATUS_BITS = 2 };

/* No access of memory moves across it. */
void emit_barrier(Lowerer &lowerer, const char *text, vec<tree, va_gc> *inputs, vec<tree, va_gc> *outputs) {
  vec<tree, va_gc> *clobbers = nullptr;
  vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
  gasm *barrier = gimple_build_asm_vec(text, inputs, outputs, clobbers, nullptr);
  gimple_asm_set_volatile(barrier, true);
  lowerer.emit(barrier);
}

tree status_cell(Lowerer &lowerer) {
  tree cell = lowerer.stack.cell_for(unsigned_type_node);
  mark_addressable(cell);
  return cell;
}

tree with(Lowerer &lowerer, tree_code code, tree value, unsigned number) {
  return operate(lowerer, code, unsigned_type_node, value, build_int_cst(unsigned_type_node, number));
}

/* `bit` if all those bits are set. */
tree bit_for(Lowerer &lowerer, tree word, unsigned bits, unsigned bit) {
  tree has_all = operate(lowerer, EQ_EXPR, boolean_type_node, with(lowerer, BIT_AND_EXPR, word, bits),
                         build_int_cst(unsigned_type_node, bits));
  return with(lowerer, MULT_EXPR, operate(lowerer, NOP_EXPR, unsigned_type_node, has_all), bit);
}

/* The register stands above the bits that the IR knows. */
tree read_status(Lowerer &lowerer) {
  emit_barrier(lowerer, "%vstmxcsr\t%0", nullptr, asm_operand("=m", status_cell(lowerer)));
  tree word = as_name(lowerer, status_cell(lowerer), unsigned_type_node);
  tree quiet = bit_for(lowerer, word, EXCEPTION_MASKS, STATUS_QUIET);
  tree known = operate(lowerer, BIT_IOR_EXPR, unsigned_type_node, quiet,
                       bit_for(lowerer, word, INEXACT_FLAG, STATUS_INEXACT));
  return operate(lowerer, BIT_IOR_EXPR, unsigned_type_node, known,
                 with(lowerer, LSHIFT_EXPR, word, STATUS_BITS));
}

void restore_status(Lowerer &lowerer, const Expr *status) {
  tree word = with(lowerer, RSHIFT_EXPR, lower_expr(lowerer, status, unsigned_type_node), STATUS_BITS);
  lowerer.emit(gimple_build_assign(status_cell(lowerer), word));
  emit_barrier(lowerer, "%vldmxcsr\t%0", asm_operand("m", status_cell(lowerer)), nullptr);
}

/* Where GCC may multiply by a reciprocal or estimate one, a whole quotient could fall just short. It then
   grows by more than that error, and by less than 1 / d. The factor is hidden, so that no product with it
   moves before this place. */
void define_margins(Lowerer &lowerer) {
  if (!flag_unsafe_math_optimizations && !flag_reciprocal_math) return;
  for (tree type : {float_type_node, double_type_node}) {
    REAL_VALUE_TYPE excess;
    real_ldexp(&excess, &dconst1, type == float_type_node ? -19 : -40);
    REAL_VALUE_TYPE factor;
    real_arithmetic(&factor, PLUS_EXPR, &dconst1, &excess);
    lowerer.margins[type] = hidden(lowerer, build_real(type, factor));
  }
}

tree divide(Lowerer &lowerer, const Stmt *stmt, tree format) {
  tree type = gimple_type(lowerer, stmt->result->type);
  tree operands[2];
  for (int i = 0; i < 2; i++) {
    operands[i] = lower_expr(lowerer, stmt->operands[i], type);
    /* The dividend too: GCC would convert a masked load under its condition, and then refuse vectors. */
    if (stmt_effects(stmt) & OPAQUE_PREDICATED)
      operands[i] = operate(lowerer, COND_EXPR, type, lower_truth(lowerer, stmt->operands[2]), operands[i],
                            build_one_cst(type));
  }
  tree dividend = operate(lowerer, FLOAT_EXPR, format, operands[0]);
  tree quotient =
      operate(lowerer, RDIV_EXPR, format, dividend, operate(lowerer, FLOAT_EXPR, format, operands[1]));
  if (tree margin = lowerer.margins[format]) quotient = operate(lowerer, MULT_EXPR, format, quotient, margin);
  return operate(lowerer, FIX_TRUNC_EXPR, type, quotient);
}

} // namespace

void lower_floats(Lowerer &lowerer, const Stmt *stmt) {
  switch (stmt_floats(stmt)) {
  case FLOATS_STATUS: lowerer.define(stmt->result, read_status(lowerer)); return define_margins(lowerer);
  case FLOATS_RESTORE: return restore_status(lowerer, stmt->operands[0]);
  case FLOATS_AWAIT:
    EACH_USE (symbol, stmt)
      if (symbol->type.kind != TYPE_DATA)
        hidden(lowerer, lower_expr(lowerer, symbol->expr, gimple_type(lowerer, symbol->type)));
    return;
  case FLOATS_SINGLE: return lowerer.define(stmt->result, divide(lowerer, stmt, float_type_node));
  default: return lowerer.define(stmt->result, divide(lowerer, stmt, double_type_node));
  }
}
