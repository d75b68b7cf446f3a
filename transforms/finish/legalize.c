/* Fixes the machine width of every operation that needs its operands' true values.

   Sums and products may be computed modulo any width. Divisions and comparisons may not, so lowering
   does them in a type that holds all that the operands' types allow. This pass narrows that type
   with promises where the facts prove them. What is still too wide gets guards on its symbols. */
#include "transforms/passes.h"

/* Sizes of 16 million are real, and a plain split serves them better than the original does. */
enum { LEAST_GUARDED_BITS = 24 };

/* Null if it is still too wide. A promise of the widest unsigned type would stand in the way of a sign. */
static const Expr *restate(const Nest *nest, const Expr *e, const Map *values) {
  e = expr_substitute(e, values);
  if (!expr_fits_machine(nest, e)) e = expr_unpromised(e);
  return expr_fits_machine(nest, e) ? e : NULL;
}

/* Guards that share a copy also share what they compute from it. */
static const Stmt *earlier_copy(const Stmt *guard, const Symbol *symbol, Type type) {
  const Stmt *let = guard->prev;
  while (let &&
         !(stmt_is_kept(let) && let->operands[0] == symbol->expr && type_equal(let->result->type, type)))
    let = let->prev;
  return let;
}

/* Restates the guard over copies of its symbols that have at most `bits` bits, if that is enough. */
static bool bound_symbols(Nest *nest, Stmt *guard, int bits) {
  Map values = map_new(nest_arena(nest));
  Region added = {0};
  EACH_ITEM (Symbol, symbol, guard->operands[0]->symbols) {
    if (symbol->type.kind == TYPE_POINTER || symbol->type.bits <= bits) continue;
    Type narrow = type_of(symbol->type.kind, bits);
    const Expr *fits = expr_binary(OP_EQ, expr_unary(OP_WRAP, narrow, symbol->expr), symbol->expr);
    const Stmt *let = earlier_copy(guard, symbol, narrow);
    if (!let) {
      as_guard(region_append(&added, make_unary(nest, STMT_GUARD, fits)))->claim = REASON_TESTABLE_SIZES;
      let = region_append(&added, make_kept(nest, symbol->name, narrow, symbol->expr));
    }
    map_put(&values, symbol, let->result->expr);
  }
  const Expr *bounded = restate(nest, guard->operands[0], &values);
  if (!bounded) return false;
  region_splice(guard->region, guard, added.first);
  stmt_set_operand(guard, 0, bounded);
  return true;
}

/* The same for another statement, with guards further out. */
static bool guard_symbols(Nest *nest, Stmt *stmt, int operand, int bits) {
  Guards guards = {.nest = nest};
  Map values = map_new(nest_arena(nest));
  EACH_ITEM (Symbol, symbol, stmt->operands[operand]->symbols) {
    if (symbol->type.kind > TYPE_UNSIGNED || symbol->type.bits <= bits) continue;
    Type narrow = type_of(symbol->type.kind, bits);
    const Expr *fits = expr_binary(OP_EQ, expr_unary(OP_WRAP, narrow, symbol->expr), symbol->expr);
    if (need_condition(&guards, stmt, fits, REASON_TESTABLE_SIZES))
      map_put(
          &values, symbol,
          insert_for_now(&guards, stmt, make_kept(nest, symbol->name, narrow, symbol->expr))->result->expr);
  }
  const Expr *bounded = restate(nest, stmt->operands[operand], &values);
  if (!bounded) return guards_undo(&guards, 0);
  stmt_set_operand(stmt, operand, bounded);
  return true;
}

static void describe_bounds(Stmt *loop, Facts facts) {
  Type word = type_of(TYPE_SIGNED, 32);
  if (prove_fits(facts, loop_low(loop), word) && prove_fits(facts, loop_high(loop), word))
    as_loop(loop)->is.narrow = true;
  if (prove_positive(facts, loop_trips(loop))) as_loop(loop)->is.entered = true;
}

static void legalize_stmt(Nest *nest, Stmt *stmt, Facts facts) {
  static const int symbol_bits[] = {56, 40, 32, 28, 24, 18, 12, 0};
  if (stmt->kind == STMT_FOR && loop_is_counted(stmt)) describe_bounds(stmt, facts);
  for (int i = 0; i < stmt->operand_count; i++) {
    stmt_set_operand(stmt, i, expr_narrowed(nest, facts, stmt->operands[i]));
    bool fits = expr_fits_machine(nest, stmt->operands[i]);
    for (const int *bits = symbol_bits; !fits && *bits; bits++)
      fits = stmt->kind == STMT_GUARD ? bound_symbols(nest, stmt, *bits)
                                      : *bits >= LEAST_GUARDED_BITS && guard_symbols(nest, stmt, i, *bits);
    if (!fits) pool_give_up(&nest->pool);
  }
}

const Pass legalize_pass = {"legalize", "narrow divisions and comparisons to machine widths",
                            .each_stmt = legalize_stmt, .needs = PROPERTY_TRUNCATING,
                            .provides = PROPERTY_MACHINE};
