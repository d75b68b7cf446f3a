#include "transforms/edit/edit.h"

long unused_class(const Nest *nest) {
  long most = 0;
  EACH_NESTED (stmt, &nest->body)
    for (int i = 0; i < 2; i++) {
      long own = stmt_is_access(stmt)       ? as_access(stmt)->alias_class
                 : stmt->kind == STMT_APART ? as_apart(stmt)->classes[i]
                                            : 0;
      if (own > most) most = own;
    }
  return most + 1;
}

Stmt *insert_table(Nest *nest, Stmt *scope, long bytes, int columns, long *first_class) {
  Type pointer = type_of(TYPE_POINTER, (int)nest->settings.pointer_bits);
  Stmt *table = stmt_define(stmt_new(nest, STMT_TABLE, 0, 1), nest_symbol(nest, "table", pointer));
  as_table(table)->bytes = bytes;
  *first_class = unused_class(nest);
  List accesses = accesses_in(nest, scope);
  List classes = {0}; /* Each plus one. */
  EACH_ITEM (Stmt, access, accesses)
    list_add_once(nest_arena(nest), &classes, as_key((size_t)as_access(access)->alias_class + 1));
  for (long column = *first_class; column < *first_class + columns; column++) {
    EACH_ITEM (const void, other, classes) {
      Stmt *apart = region_append(table->regions, make_unary(nest, STMT_APART, expr_long(&nest->pool, 1)));
      as_apart(apart)->classes[0] = column;
      as_apart(apart)->classes[1] = (long)(size_t)other - 1;
    }
    list_add(nest_arena(nest), &classes, as_key((size_t)column + 1));
  }
  return insert_before(scope, table);
}

static Stmt *as_entry_access(Stmt *access, Entries entries, const Expr *place) {
  access->operands[0] = expr_add(entries.start, expr_times(place, entries.type.bits / 8));
  *as_access(access) = (AccessData){entries.type, .alias_class = entries.alias_class};
  return access;
}

Stmt *make_entry_load(Nest *nest, Entries entries, const Expr *place) {
  return as_entry_access(
      stmt_define(stmt_new(nest, STMT_LOAD, 1, 0), nest_symbol(nest, "entry", entries.type)), entries, place);
}

const Expr *append_entry_load(Nest *nest, Region *into, Entries entries, const Expr *place) {
  return region_append(into, make_entry_load(nest, entries, place))->result->expr;
}

Stmt *make_entry_store(Nest *nest, Entries entries, const Expr *place, const Expr *value) {
  Stmt *store = stmt_new(nest, STMT_STORE, 2, 0);
  store->operands[1] = value;
  return as_entry_access(store, entries, place);
}

void append_entry_store(Nest *nest, Region *into, Entries entries, const Expr *place, const Expr *value) {
  region_append(into, make_entry_store(nest, entries, place, value));
}

Stmt *append_entry_loop(Nest *nest, Region *into, const Stmt *model, const Expr *low, const Expr *high,
                        bool is_scalar) {
  Stmt *loop = append_loop_like(nest, model, into, low, high, ROLE_EDGE);
  as_loop(loop)->safelen = 0;
  as_loop(loop)->is = (LoopFlags){.scalar = is_scalar, .serves = true};
  return loop;
}

const Expr *append_merge(Nest *nest, Region *into, Merge merge, Type type, const Expr *a, const Expr *b) {
  return region_append(into, make_merge(nest, merge, type, a, b))->result->expr;
}

Stmt *make_merge(Nest *nest, Merge merge, Type type, const Expr *a, const Expr *b) {
  Stmt *stmt = stmt_define(stmt_new(nest, STMT_OPAQUE, 2, 0), nest_symbol(nest, "total", type));
  as_opaque(stmt)->merge = merge;
  stmt->operands[0] = a;
  stmt->operands[1] = b;
  return stmt;
}

void remove_update(Nest *nest, Update update, Stmt *loop) {
  EACH_OF (Stmt, note, stmt_subtree(nest, loop))
    if (note->kind == STMT_NOTE && (expr_mentions(note->operands[0], update.load->result) ||
                                    expr_mentions(note->operands[0], update.step->result)))
      stmt_remove(note);
  stmt_remove(update.load);
  stmt_remove(update.store);
  stmt_remove(update.step);
}

const Expr *append_zero(Nest *nest, Region *into, Type type) {
  if (type.kind != TYPE_DATA) return expr_long(&nest->pool, 0);
  Stmt *empty_sum = region_append(into, make_merge(nest, MERGE_ADD, type, NULL, NULL));
  empty_sum->operand_count = 0;
  return empty_sum->result->expr;
}
