/* A checker for each property. */
#include "analysis/text/syntax.h"
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

static bool is_versioned(Nest *nest, Stmt *stmt) {
  (void)nest;
  if (stmt->kind != STMT_FOR || as_loop(stmt)->is.host || stmt_is_frozen(stmt)) return true;
  while (stmt && stmt->kind != STMT_VERSION) stmt = stmt_parent(stmt);
  return stmt != NULL;
}

/* No endless loop still keeps a plain counter in a variable. */
static bool is_counted(Nest *nest, Stmt *stmt) {
  (void)nest;
  const Stmt *loop = stmt_parent(stmt);
  Induction induction;
  return !loop || loop->kind != STMT_FOR || loop_is_counted(loop) || stmt_is_frozen(loop) ||
         !find_induction(stmt, &induction);
}

static bool is_unsplit(Nest *nest, Stmt *stmt) {
  (void)nest;
  return stmt->kind != STMT_FOR || loop_is(stmt, TRAIT_WHOLE) || as_loop(stmt)->is.off;
}

static bool is_unscheduled(Nest *nest, Stmt *stmt) {
  (void)nest;
  return stmt->kind != STMT_FOR || !loop_is(stmt, TRAIT_SCHEDULED);
}

static bool all_atoms(Nest *nest, const Stmt *stmt, bool (*holds)(const Nest *, const Atom *)) {
  List atoms = {0};
  for (int i = 0; i < stmt->operand_count; i++) expr_collect_atoms(stmt->operands[i], &atoms);
  EACH_ITEM (const Atom, atom, atoms)
    if (!holds(nest, atom) && !stmt_is_annotation(stmt) && !stmt_is_original(stmt)) return false;
  return true;
}

static bool truncates(const Nest *nest, const Atom *atom) {
  (void)nest;
  return !operator_floors(atom->op) || expr_is_power_of_two(atom->args[1]);
}

static bool fits_machine(const Nest *nest, const Atom *atom) {
  return operation_type(atom).bits <= nest->settings.widest_bits;
}
static bool is_truncating(Nest *nest, Stmt *stmt) { return all_atoms(nest, stmt, truncates); }
static bool is_machine(Nest *nest, Stmt *stmt) { return all_atoms(nest, stmt, fits_machine); }

const char *find_false_property(Nest *nest) {
  static bool (*const checkers[PROPERTY_COUNT])(Nest *, Stmt *) = {is_versioned,   is_counted,    is_unsplit,
                                                                   is_unscheduled, is_truncating, is_machine};
  for (int i = 0; i < PROPERTY_COUNT; i++)
    if (nest->properties >> i & 1)
      EACH_NESTED (stmt, &nest->body)
        if (!checkers[i](nest, stmt)) return property_names[i];
  return NULL;
}
