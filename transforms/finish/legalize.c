/* Fixes the machine width of every operation that needs its operands' true values.

   Sums and products may be computed modulo any width. Divisions and comparisons may not, so lowering
   does them in a type that holds all that the operands' types allow. This pass narrows that type
   with promises where the facts prove them. A guard that is still too wide first bounds its symbols. */
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

/* A 64-bit variable is better compared as it is than computed in two widths. */
static bool reads_wide_variable(const Atom *atom) {
  EACH_ITEM (Symbol, symbol, atom->alone->symbols)
    if (symbol->definition->kind == STMT_GET && symbol->type.bits == 64) return true;
  return false;
}

static const Expr *narrow_atom(void *context, const Atom *original, const Expr *const *args) {
  Facts facts = *(const Facts *)context;
  const Expr *rebuilt = atom_rebuild(original, args);
  const Atom *atom = expr_as_atom(rebuilt);
  if (!atom || atom->op != original->op) return rebuilt;
  int width = operation_type(atom).bits;
  if (width <= 64 && operator_compares(atom->op) && reads_wide_variable(atom)) return rebuilt;
  int count = operator_floors(atom->op) ? 1 : operator_arity(atom->op);
  static const Type narrower[] = {{TYPE_UNSIGNED, 32, 0}, {TYPE_SIGNED, 32, 0},  {TYPE_SIGNED, 64, 0},
                                  {TYPE_UNSIGNED, 64, 0}, {TYPE_SIGNED, 128, 0}, {TYPE_UNSIGNED, 128, 0}};
  for (size_t k = 0; k < sizeof narrower / sizeof *narrower && narrower[k].bits < width; k++) {
    const Expr *promised[3] = {atom->args[0], atom->args[1]};
    int fitting = 0;
    while (fitting < count && prove_fits(facts, promised[fitting], narrower[k])) fitting++;
    if (fitting < count) continue;
    for (int i = 0; i < count; i++) promised[i] = expr_unary(OP_EXACT, narrower[k], promised[i]);
    /* A divisor that cannot be -1 spares a signed division its wider type. */
    if (operator_divides(atom->op) && count == 2 && prove_nonnegative(facts, promised[1]))
      promised[1] =
          expr_unary(OP_EXACT, type_of(TYPE_UNSIGNED, narrower[k].bits - (narrower[k].kind == TYPE_SIGNED)),
                     promised[1]);
    return atom_rebuild(atom, promised);
  }
  return rebuilt;
}

/* `0 <= a - b` needs a sign, and so may need a wider type than `b <= a`. */
static const Expr *balance_atom(void *context, const Atom *original, const Expr *const *args) {
  const Nest *nest = context;
  const Expr *rebuilt = atom_rebuild(original, args);
  const Atom *test = expr_as_atom(rebuilt);
  if (!test || !operator_compares(test->op) || operation_type(test).bits <= nest->settings.pointer_bits)
    return rebuilt;
  const Expr *gap = expr_sub(test->args[1], test->args[0]);
  const Expr *right = expr_long(gap->pool, 0);
  for (const Term *term = gap->terms; term < gap->terms + gap->count; term++)
    if (mpz_sgn(term->coefficient) > 0) right = expr_add(right, expr_from_terms(gap->pool, term, 1));
  const Expr *balanced = expr_binary(test->op, expr_sub(right, gap), right);
  const Atom *other = expr_as_atom(balanced);
  return other && operation_type(other).bits < operation_type(test).bits ? balanced : rebuilt;
}

static bool fits_machine(const Nest *nest, const Expr *e) {
  List atoms = {0};
  expr_collect_atoms(e, &atoms);
  EACH_ITEM (const Atom, atom, atoms)
    if (operation_type(atom).bits > nest->settings.widest_bits) return false;
  return true;
}

/* Restates the guard over copies of its symbols that have at most `bits` bits, if that is enough. */
static bool bound_symbols(Nest *nest, Stmt *guard, int bits) {
  Map values = map_new(nest_arena(nest));
  Region added = {0};
  EACH_ITEM (Symbol, symbol, guard->operands[0]->symbols) {
    if (symbol->type.kind == TYPE_POINTER || symbol->type.bits <= bits) continue;
    Type narrow = type_of(symbol->type.kind, bits);
    region_append(&added,
                  make_unary(nest, STMT_GUARD,
                             expr_binary(OP_EQ, expr_unary(OP_WRAP, narrow, symbol->expr), symbol->expr)))
        ->reason = REASON_TESTABLE_SIZES;
    Stmt *let = region_append(&added, make_let(nest, symbol->name, narrow, symbol->expr));
    let->flags = FLAG_KEPT;
    map_put(&values, symbol, let->result->expr);
  }
  const Expr *bounded = expr_substitute(guard->operands[0], &values);
  if (!fits_machine(nest, bounded)) return false;
  region_splice(guard->region, guard, added.first);
  stmt_set_operand(guard, 0, bounded);
  return true;
}

static void describe_bounds(Stmt *loop, Facts facts) {
  Type word = type_of(TYPE_SIGNED, 32);
  if (prove_fits(facts, loop_low(loop), word) && prove_fits(facts, loop_high(loop), word))
    loop->flags |= FLAG_NARROW;
  if (prove_positive(facts, loop_trips(loop))) loop->flags |= FLAG_ENTERED;
}

static void legalize_stmt(Nest *nest, Stmt *stmt, Facts facts) {
  static const int symbol_bits[] = {56, 40, 32, 28, 24, 18, 12, 0};
  if (stmt->kind == STMT_FOR && loop_is_counted(stmt)) describe_bounds(stmt, facts);
  for (int i = 0; i < stmt->operand_count; i++) {
    stmt_set_operand(stmt, i, expr_rewrite(stmt->operands[i], narrow_atom, &facts));
    stmt_set_operand(stmt, i, expr_rewrite(stmt->operands[i], balance_atom, nest));
    bool fits = fits_machine(nest, stmt->operands[i]);
    for (const int *bits = symbol_bits; !fits && stmt->kind == STMT_GUARD && *bits; bits++)
      fits = bound_symbols(nest, stmt, *bits);
    if (!fits) pool_give_up(&nest->pool);
  }
}

static bool run(Nest *nest) {
  visit_with_facts(nest, &nest->body, (Facts){0}, legalize_stmt);
  return true;
}

const Pass legalize_pass = {"legalize", "narrow divisions and comparisons to machine widths", run,
                            .needs = PROPERTY_TRUNCATING, .provides = PROPERTY_MACHINE};
