/* Turns a small array that only passes values on within an iteration into variables.

     store [%at] = %x; store [%at + 8] = %y; %v = load [%at + 8 * %axis]
       =>    %v = select(%axis == 0, %x, %y) */
#include "transforms/nesting/nesting.h"

enum { MOST_ELEMENTS = 16, MOST_PICKED_ELEMENTS = 8 };

bool is_scratch_array(const Nest *nest, const Symbol *array) {
  if (!array || array->definition->kind != STMT_PARAM || !as_param(array->definition)->is_private)
    return false;
  EACH_NESTED (stmt, &nest->body)
    for (int i = 0; i < stmt->operand_count && stmt->kind != STMT_NOTE; i++) {
      const Expr *e = stmt->operands[i];
      if (i == 0 && stmt_is_access(stmt) && access_base(stmt) == array) e = expr_sub(e, array->expr);
      if (expr_mentions(e, array)) return false;
    }
  return true;
}

typedef struct {
  Nest *nest;
  const Symbol *array;
  Type type;
  List elements;
} Array;

static const Expr *offset_in(const Array *array, const Stmt *access) {
  return stmt_is_access(access) && access_base(access) == array->array
             ? expr_sub(access->operands[0], array->array->expr)
             : NULL;
}

/* The subscript, or null if the access may touch part of an element. */
static const Expr *subscript_of(const Array *array, const Stmt *access) {
  return expr_exact_quotient(offset_in(array, access), expr_long(&array->nest->pool, array->type.bits / 8));
}

static bool clears_elements(const Array *array, const Stmt *access) {
  return access->kind == STMT_STORE && expr_is(access->operands[1], 0) &&
         access_type(access).kind != TYPE_DATA && access_type(access).bits % array->type.bits == 0;
}

/* As an axis is. A subscript that follows a loop is for the walk. */
static bool is_setting(const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *source = symbol->definition;
    if (source->kind != STMT_PARAM && (source->kind != STMT_LOAD || !is_setting(source->operands[0])))
      return false;
  }
  return true;
}

static bool suits(const Array *array, const Stmt *access, long count) {
  const Expr *subscript = subscript_of(array, access);
  long first;
  if (!subscript) return false;
  if (expr_as_long(subscript, &first))
    return (type_equal(access_type(access), array->type) || clears_elements(array, access)) && first >= 0 &&
           first <= count - access_type(access).bits / array->type.bits;
  return type_equal(access_type(access), array->type) && array->type.kind <= TYPE_UNSIGNED &&
         count <= MOST_PICKED_ELEMENTS && is_setting(subscript);
}

static const Expr *picks(const Array *array, const Stmt *access, int element) {
  Type word =
      type_of(TYPE_SIGNED, (int)array->nest->settings.pointer_bits - __builtin_ctz(array->type.bits / 8));
  const Expr *subscript = subscript_of(array, access);
  return expr_binary(OP_EQ, expr_unary(OP_WRAP, word, subscript), expr_long(subscript->pool, element));
}

static const Expr *element_before(const Array *array, Stmt *access, int element) {
  return insert_before(access, make_get(array->nest, array->elements.items[element]))->result->expr;
}

static void dissolve_load(const Array *array, Stmt *load) {
  long first;
  if (expr_as_long(subscript_of(array, load), &first)) {
    insert_before(load, stmt_define(make_get(array->nest, array->elements.items[first]), load->result));
    stmt_remove(load);
    return;
  }
  const Expr *value = element_before(array, load, array->elements.count - 1);
  for (int i = array->elements.count - 1; i--;)
    value = expr_select(picks(array, load, i), element_before(array, load, i), value);
  /* A test of it then bounds it, whichever element it is. */
  as_let(replace_with_let(array->nest, load, value))->kept = true;
}

static void dissolve_store(const Array *array, Stmt *store) {
  const Expr *value = store->operands[1];
  if (array->type.kind != TYPE_DATA) value = expr_unary(OP_WRAP, array->type, value);
  long first;
  bool is_fixed = expr_as_long(subscript_of(array, store), &first);
  for (int i = 0; i < array->elements.count; i++) {
    if (is_fixed && (i < first || i >= first + access_type(store).bits / array->type.bits)) continue;
    const Expr *next =
        is_fixed ? value : expr_select(picks(array, store, i), value, element_before(array, store, i));
    insert_before(store, make_set(array->nest, array->elements.items[i], next));
  }
  stmt_remove(store);
}

/* False if an iteration may read what it has not stored. */
static bool dissolve_in(Array *array, Stmt *loop, long count) {
  Stmt *first = loop_body(loop)->first;
  for (long i = 0; i < count; i++)
    list_add(nest_arena(array->nest), &array->elements,
             insert_var(array->nest, first, as_param(array->array->definition)->name, array->type, NULL));
  EACH_OF (Stmt, stmt, stmt_subtree(array->nest, loop))
    if (offset_in(array, stmt)) (stmt->kind == STMT_LOAD ? dissolve_load : dissolve_store)(array, stmt);
  Liveness liveness = find_liveness(array->nest, loop_body(loop), array->elements);
  const Symbol *last = array->elements.items[count - 1];
  return !live_after(&liveness, last->definition);
}

static bool dissolve_array(Nest *nest, const Stmt *param) {
  Array array = {nest, param->result, .type = {.bits = 0}};
  List accesses = {0};
  EACH_NESTED (access, &nest->body) {
    if (!offset_in(&array, access)) continue;
    list_add(nest_arena(nest), &accesses, access);
    if (access->kind == STMT_LOAD) array.type = access_type(access);
  }
  long count = array.type.bits ? as_param(param)->bytes * 8 / array.type.bits : 0;
  if (!count || count > MOST_ELEMENTS || array.type.bits & (array.type.bits - 1)) return false;
  Stmt *loop = enclosing_loop(accesses.items[0]);
  EACH_ITEM (Stmt, access, accesses)
    while (loop && !stmt_contains(loop, access)) loop = enclosing_loop(loop);
  if (!loop || !may_renest(loop)) return false;
  EACH_ITEM (Stmt, access, accesses)
    if (!suits(&array, access, count)) return false;
  Stmt *trial = insert_before(loop, stmt_copy(nest, loop));
  bool dissolves = dissolve_in(&array, trial, count);
  stmt_remove(dissolves ? loop : trial);
  return dissolves;
}

static bool run(Nest *nest) {
  bool changed = false;
  for (const Stmt *param = nest->body.first; param && stmt_is_annotation(param); param = param->next)
    if (param->kind == STMT_PARAM && as_param(param)->name && is_scratch_array(nest, param->result))
      changed |= dissolve_array(nest, param);
  return changed;
}

const Pass dissolve_pass = {"dissolve", "turn a small array that lives within an iteration into variables",
                            .run = run, .needs = PROPERTY_COUNTED | PROPERTY_UNSPLIT, .cost = COST_PROOFS};
