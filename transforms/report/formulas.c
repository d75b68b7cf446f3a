/* Writes a run-time test of the IR as C, in the names of the source. */
#include "transforms/report/report.h"

#include <string.h>

enum { LONGEST_FORMULA = 72, LARGEST_NUMBER_BITS = 30 };

static const char *sum_text(const Expr *e);

static Arena *arena_of(const Expr *e) { return &e->pool->arena; }

/* Here and below, null stands for what the source has no names for. */
static const char *pair(Arena *arena, const char *start, const char *a, const char *between, const char *b,
                        const char *end) {
  return a && b ? arena_format(arena, "%s%s%s%s%s", start, a, between, b, end) : NULL;
}

static const char *operand_text(const Expr *e) {
  const char *text = sum_text(e);
  return text && strchr(text, ' ') && !expr_as_atom(e) ? arena_format(arena_of(e), "(%s)", text) : text;
}

/* Pointers count in bytes here, and in elements in the source. */
static const char *symbol_text(const Symbol *symbol) {
  const Stmt *definition = symbol->definition;
  if (symbol->type.kind >= TYPE_POINTER) return NULL;
  if (definition->kind == STMT_LET) return operand_text(expr_without_casts(definition->operands[0]));
  return definition->kind == STMT_PARAM || definition->kind == STMT_LOAD ? definition->source_text : NULL;
}

static const char *atom_text(const Atom *atom) {
  if (atom->symbol) return symbol_text(atom->symbol);
  Arena *arena = arena_of(atom->alone);
  if (atom->op == OP_POW2) return pair(arena, "(", "1", " << ", operand_text(atom->args[0]), ")");
  if (atom->op == OP_MIN || atom->op == OP_MAX)
    return pair(arena, atom->op == OP_MIN ? "min(" : "max(", sum_text(atom->args[0]), ", ",
                sum_text(atom->args[1]), ")");
  if (!operator_divides(atom->op) && atom->op != OP_AND) return NULL;
  const char *sign = atom->op == OP_AND ? " & " : operator_is_quotient(atom->op) ? " / " : " % ";
  return pair(arena, "(", operand_text(atom->args[0]), sign, operand_text(atom->args[1]), ")");
}

/* Without its sign. */
static const char *term_text(Arena *arena, const Term *term) {
  if (mpz_sizeinbase(term->coefficient, 2) > LARGEST_NUMBER_BITS) return NULL;
  unsigned long size = mpz_get_ui(term->coefficient);
  const char *text = size != 1 || !term->degree ? arena_format(arena, "%lu", size) : "";
  for (int i = 0; text && i < term->degree; i++)
    text = pair(arena, "", text, *text ? " * " : "", atom_text(term->factors[i]), "");
  return text && strlen(text) <= LONGEST_FORMULA ? text : NULL;
}

static const char *sum_text(const Expr *e) {
  const char *text = e->count ? "" : "0";
  for (int sign = 1; sign >= -1; sign -= 2)
    EACH_TERM (term, e) {
      if (!text || mpz_sgn(term->coefficient) != sign) continue;
      const char *joint = sign > 0 ? (*text ? " + " : "") : *text ? " - " : "-";
      text = pair(arena_of(e), "", text, joint, term_text(arena_of(e), term), "");
    }
  return text;
}

/* As in the test of a range, `x - 1u < 7`, which says more than it would without the wrap. */
static bool relies_on_wrap(const Expr *e) {
  const Atom *wrap = expr_as_op(e, OP_WRAP);
  if (!wrap || wrap->type.kind != TYPE_UNSIGNED) return false;
  EACH_TERM (term, wrap->args[0])
    if (mpz_sgn(term->coefficient) < 0) return true;
  return false;
}

Comparison comparison_in(const Expr *test) {
  const Atom *atom = expr_as_atom(test);
  if (!atom || !operator_compares(atom->op)) return (Comparison){OP_NE, expr_without_casts(test), 0};
  bool orders = atom->op == OP_LT || atom->op == OP_LE;
  const Expr *gap =
      expr_without_casts(orders ? comparison_gap(atom) : expr_sub(atom->args[0], atom->args[1]));
  if (!orders && gap->count && mpz_sgn(gap->terms->coefficient) < 0) gap = expr_times(gap, -1);
  const Expr *value = expr_sub(gap, expr_constant_term(gap));
  long constant;
  long factor;
  if (!value->count || (orders && relies_on_wrap(atom->args[0])) ||
      !expr_as_long(expr_times(expr_constant_term(gap), -1), &constant) ||
      !expr_as_long(common_factor(value), &factor))
    return (Comparison){0};
  if (!orders && constant % factor) factor = 1;
  return (Comparison){orders ? OP_LE : atom->op, expr_exact_quotient(value, expr_long(test->pool, factor)),
                      constant / factor + (constant % factor > 0)};
}

static const char *comparison_text(Comparison test) {
  if (!test.value) return NULL;
  Pool *pool = test.value->pool;
  const Expr *left = expr_long(pool, 0);
  EACH_TERM (term, test.value)
    if (mpz_sgn(term->coefficient) > 0) left = expr_add(left, expr_from_terms(pool, term, 1));
  const Expr *right = expr_plus(expr_sub(left, test.value), test.number);
  if (!left->count && test.op == OP_LE)
    return pair(&pool->arena, "", sum_text(expr_times(test.value, -1)),
                " <= ", sum_text(expr_times(expr_long(pool, test.number), -1)), "");
  const char *sign = test.op == OP_LE ? " >= " : test.op == OP_EQ ? " == " : " != ";
  return pair(&pool->arena, "", sum_text(left), sign, sum_text(right), "");
}

const Atom *as_connective(const Expr *test, Operator op) {
  const Atom *atom = expr_as_op(test, op);
  return atom && expr_is_boolean(atom->args[0]) && expr_is_boolean(atom->args[1]) ? atom : NULL;
}

/* `within` is the connective that it is an operand of. */
static const char *test_text(const Expr *test, Operator within) {
  const Atom *atom = as_connective(test, OP_AND) ? as_connective(test, OP_AND) : as_connective(test, OP_OR);
  if (!atom) return comparison_text(comparison_in(test));
  return pair(arena_of(test), atom->op == within ? "" : "(", test_text(atom->args[0], atom->op),
              atom->op == OP_AND ? " and " : " or ", test_text(atom->args[1], atom->op),
              atom->op == within ? "" : ")");
}

const char *formula_of(const Expr *test) {
  const char *text = test_text(test, OP_AND);
  return text && strlen(text) <= LONGEST_FORMULA ? text : NULL;
}
