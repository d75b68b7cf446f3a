/* Writes a run-time test of the IR for a message, in the names of the source. */
#include "transforms/report/report.h"

#include <string.h>

enum { LONGEST_FORMULA = 72 };

static Code obscure(Speller *speller) {
  speller->is_obscure = true;
  return (Code){"?", BINDS_SUFFIX};
}

static Code named_in_source(Speller *speller, const Symbol *symbol) {
  const Stmt *definition = symbol->definition;
  if (symbol->type.kind >= TYPE_POINTER || speller->is_obscure) return obscure(speller);
  if (definition->kind == STMT_LET) return spell(speller, expr_without_casts(definition->operands[0]));
  const char *name =
      definition->kind == STMT_PARAM || definition->kind == STMT_LOAD ? definition->source_text : NULL;
  return name ? (Code){name, *name == '*' ? BINDS_PREFIX : BINDS_SUFFIX} : obscure(speller);
}

/* Pointers count in bytes here, and in elements in the source. */
static Code no_pointer(Speller *speller, const Expr *address) {
  (void)address;
  return obscure(speller);
}

/* `within` is the connective that it is an operand of. */
static const char *test_text(Speller *speller, const Expr *test, Operator within) {
  const Atom *atom = as_connective(test, OP_AND) ? as_connective(test, OP_AND) : as_connective(test, OP_OR);
  if (!atom) {
    Comparison comparison = comparison_in(test);
    return (comparison.value ? spell_comparison(speller, comparison) : obscure(speller)).text;
  }
  return arena_format(speller->arena, atom->op == within ? "%s %s %s" : "(%s %s %s)",
                      test_text(speller, atom->args[0], atom->op), atom->op == OP_AND ? "and" : "or",
                      test_text(speller, atom->args[1], atom->op));
}

const char *formula_of(const Expr *test) {
  Speller speller = {&test->pool->arena, named_in_source, no_pointer, .is_obscure = false};
  const char *text = test_text(&speller, test, OP_AND);
  return !speller.is_obscure && strlen(text) <= LONGEST_FORMULA ? text : NULL;
}
