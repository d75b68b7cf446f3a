/* Gives a table its place on the stack.

   A large one is there only while its region runs, so short calls and recursion do not pay for it. A small
   one is a local array, which GCC can keep in registers. */
#include "plugin/lower/lowerer.h"

namespace {

tree call(Lowerer &lowerer, gcall *stmt) {
  gimple_call_set_lhs(stmt, make_ssa_name(ptr_type_node));
  lowerer.emit(stmt);
  return gimple_call_lhs(stmt);
}

} // namespace

tree open_table(Lowerer &lowerer, const Stmt *table) {
  if (table->bytes <= SMALL_TABLE) {
    tree array = create_tmp_var(build_array_type_nelts(char_type_node, table->bytes), "table");
    SET_DECL_ALIGN(array, TYPE_ALIGN(long_double_type_node));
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
