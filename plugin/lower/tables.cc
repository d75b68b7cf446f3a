/* Gives a table its place on the stack.

   Most are local arrays, of which GCC can keep a small one in registers. In a function that may recurse, a
   large one is there only while its region runs. That takes x86 a register, so short calls may have to save
   all others. */
#include "plugin/lower/lowerer.h"

namespace {

tree call(Lowerer &lowerer, gcall *stmt) {
  gimple_call_set_lhs(stmt, make_ssa_name(ptr_type_node));
  lowerer.emit(stmt);
  return gimple_call_lhs(stmt);
}

bool may_recurse(const gimple *stmt) {
  return is_gimple_call(stmt) && !gimple_call_internal_p(stmt) && !(gimple_call_flags(stmt) & ECF_LEAF);
}

} // namespace

tree open_table(Lowerer &lowerer, const Stmt *table) {
  bool is_small = table->bytes <= SMALL_TABLE;
  if (is_small || statements_where(may_recurse).empty()) {
    tree array = create_tmp_var(build_array_type_nelts(char_type_node, table->bytes), "table");
    SET_DECL_ALIGN(array, is_small ? TYPE_ALIGN(long_double_type_node) : TABLE_ALIGNMENT * BITS_PER_UNIT);
    DECL_USER_ALIGN(array) = true;
    silence_warnings(array);
    lowerer.define(table->result, array);
    return NULL_TREE;
  }
  tree top = call(lowerer, gimple_build_call(builtin_decl_explicit(BUILT_IN_STACK_SAVE), 0));
  gcall *take = gimple_build_call(builtin_decl_explicit(BUILT_IN_ALLOCA_WITH_ALIGN), 2,
                                  size_int(table->bytes), size_int(TABLE_ALIGNMENT * BITS_PER_UNIT));
  gimple_call_set_alloca_for_var(take, true);
  cfun->calls_alloca = true;
  lowerer.define(table->result, call(lowerer, take));
  return top;
}

void close_table(Lowerer &lowerer, const Stmt *table, tree top) {
  if (!lowerer.block) return;
  tree array = lowerer.values.at(table->result);
  if (top)
    lowerer.emit(gimple_build_call(builtin_decl_explicit(BUILT_IN_STACK_RESTORE), 1, top));
  else
    lowerer.emit(gimple_build_assign(array, build_clobber(TREE_TYPE(array))));
}
