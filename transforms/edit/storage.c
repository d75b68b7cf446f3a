#include "transforms/edit/storage.h"

#include "analysis/loops/accesses.h"

static long unused_class(const Nest *nest) {
  long unused = 0;
  EACH_NESTED (stmt, &nest->body)
    for (int i = 0; i < 2; i++)
      if (stmt->classes[i] >= unused) unused = stmt->classes[i] + 1;
  return unused;
}

Stmt *insert_table(Nest *nest, Stmt *scope, long bytes, int columns, long *first_class) {
  Type pointer = type_of(TYPE_POINTER, (int)nest->settings.pointer_bits);
  Stmt *table = stmt_define(stmt_new(nest, STMT_TABLE, 0, 1), nest_symbol(nest, "table", pointer));
  table->bytes = bytes;
  *first_class = unused_class(nest);
  List accesses = accesses_in(nest, scope);
  List classes = {0}; /* Each plus one. */
  EACH_ITEM (Stmt, access, accesses)
    list_add_once(nest_arena(nest), &classes, as_key((size_t)access->classes[0] + 1));
  for (long column = *first_class; column < *first_class + columns; column++) {
    EACH_ITEM (const void, other, classes) {
      Stmt *apart = region_append(table->regions, make_unary(nest, STMT_APART, expr_long(&nest->pool, 1)));
      apart->classes[0] = column;
      apart->classes[1] = (long)(size_t)other - 1;
    }
    list_add(nest_arena(nest), &classes, as_key((size_t)column + 1));
  }
  return insert_before(scope, table);
}

Stmt *make_fold(Nest *nest, Fold fold, Type type, const Expr *a, const Expr *b) {
  Stmt *stmt = stmt_define(stmt_new(nest, STMT_OPAQUE, 2, 0), nest_symbol(nest, "total", type));
  stmt->fold = fold;
  stmt->operands[0] = a;
  stmt->operands[1] = b;
  return stmt;
}

const Expr *append_zero(Nest *nest, Region *into, Type type) {
  if (type.kind != TYPE_DATA) return expr_long(&nest->pool, 0);
  Stmt *empty_sum = region_append(into, make_fold(nest, FOLD_ADD, type, NULL, NULL));
  empty_sum->operand_count = 0;
  return empty_sum->result->expr;
}
