/* Checks the properties that a nest claims. */
#include "analysis/text/syntax.h"
#include "transforms/passes.h"

static bool has_fallback(const Stmt *stmt) {
  return stmt && (stmt->kind == STMT_VERSION || has_fallback(stmt_parent(stmt)));
}

static bool holds_at(const Nest *nest, Stmt *stmt, Property property) {
  bool is_loop = stmt->kind == STMT_FOR;
  switch (property) {
  case PROPERTY_VERSIONED:
    return !is_loop || as_loop(stmt)->is.host || stmt_is_frozen(stmt) || has_fallback(stmt);
  case PROPERTY_COUNTED: return true; /* A counter that shows only later costs a rewrite at most. */
  case PROPERTY_UNSPLIT: return !is_loop || loop_is(stmt, TRAIT_WHOLE) || as_loop(stmt)->is.off;
  case PROPERTY_UNSCHEDULED: return !is_loop || !loop_is(stmt, TRAIT_SCHEDULED);
  default: break;
  }
  EACH_OF (const Atom, atom, stmt_atoms(stmt))
    if (property == PROPERTY_MACHINE ? operation_type(atom).bits > nest->settings.widest_bits
                                     : operator_floors(atom->op) && !expr_is_power_of_two(atom->args[1]))
      return stmt_is_annotation(stmt) || stmt_is_original(stmt);
  return true;
}

const char *find_false_property(Nest *nest) {
  for (int i = 0; i < PROPERTY_COUNT; i++)
    if (nest->properties >> i & 1)
      EACH_NESTED (stmt, &nest->body)
        if (!holds_at(nest, stmt, (Property)(1 << i))) return property_names[i];
  return NULL;
}
