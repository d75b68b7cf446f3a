/* Checks the rules that every pass relies on and keeps. */
#include "analysis/loops/loops.h"
#include "analysis/text/syntax.h"
#include "analysis/text/text.h"

typedef struct {
  Nest *nest;
  Map visible;
  const Stmt *culprit;
} Verifier;

static bool names_its_region(const Stmt *stmt) {
  return stmt->kind == STMT_FOR || stmt->kind == STMT_BLOCK || stmt->kind == STMT_TABLE;
}

static bool suits_floats(const Stmt *stmt) {
  bool gives = stmt_floats(stmt) <= FLOATS_STATUS;
  int operands = stmt_floats(stmt) == FLOATS_STATUS ? 0 : gives ? 2 : 1;
  return stmt->operand_count == operands + (gives && stmt_effects(stmt) & OPAQUE_PREDICATED) &&
         !stmt->region_count && !stmt_merge(stmt) &&
         (gives ? stmt->result && stmt->result->type.kind <= TYPE_UNSIGNED : !stmt->result);
}

static const char *check_shape(const Stmt *stmt) {
  StmtKind kind = stmt->kind;
  int regions = names_its_region(stmt) ? 1 : kind == STMT_IF || kind == STMT_VERSION ? 2 : 0;
  bool defines = kind <= STMT_GET || kind == STMT_LOAD || names_its_region(stmt);
  bool has_terms = stmt->operand_count >= 2 || (!stmt->operand_count && stmt_merge(stmt) == MERGE_ADD);
  if (stmt_merge(stmt) && (kind != STMT_OPAQUE || !has_terms || !stmt->result || stmt->region_count))
    return "can merge only as an opaque statement with a result and two operands, or add none";
  if (stmt_effects(stmt) & (OPAQUE_PREDICATED | OPAQUE_DIVIDES) && !stmt->operand_count)
    return "needs an operand";
  if (stmt_floats(stmt) && !suits_floats(stmt)) return "has the wrong operands or result for its 'floats'";
  if (kind == STMT_OPAQUE && as_opaque(stmt)->commutes && stmt->operand_count < 2)
    return "needs two operands to commute";
  if (kind == STMT_LET && as_let(stmt)->division && !stmt->source_text)
    return "needs the division's source text";
  if (kind == STMT_IF && as_if(stmt)->chance > 100) return "needs a chance of at most 100";
  if (kind == STMT_OPAQUE) return NULL;
  if (stmt->region_count != regions) return "has the wrong number of regions";
  if (defines != (stmt->result != NULL)) return defines ? "needs a result" : "has no result";
  if (kind == STMT_TABLE && (!as_table(stmt)->bytes || stmt->result->type.kind != TYPE_POINTER))
    return "needs a size, and a pointer for its result";
  if (kind == STMT_PARAM && stmt_parent(stmt)) return "must be at the top level";
  if (kind == STMT_GET && !type_equal(stmt->result->type, stmt->target->type))
    return "must have its variable's type";
  if (stmt_is_access(stmt) && access_type(stmt).bits % 8) return "must move whole bytes";
  if (stmt_is_access(stmt) && as_access(stmt)->alignment & (as_access(stmt)->alignment - 1))
    return "needs an alignment that is a power of two";
  if ((kind == STMT_BREAK || kind == STMT_EXIT) && stmt->next) return "must end its region";
  bool tests = kind == STMT_IF || kind == STMT_GUARD || kind == STMT_ASSUME || kind == STMT_APART;
  if (tests && stmt->operand_count && !expr_is_boolean(stmt->operands[0]))
    return "needs a condition that is 0 or 1";
  return NULL;
}

static const char *check_uses(Verifier *verifier, const Stmt *stmt) {
  Arena *arena = nest_arena(verifier->nest);
  if (stmt->target && !map_get(&verifier->visible, stmt->target))
    return arena_format(arena, "uses '%s' outside its scope", stmt->target->name);
  EACH_USE (symbol, stmt)
    if (!map_get(&verifier->visible, symbol))
      return arena_format(arena, "uses '%s' outside its scope", symbol->name);
  return NULL;
}

static const char *verify_region(Verifier *verifier, const Region *region) {
  const Stmt *owner = region->owner;
  bool in_prologue = owner && owner->kind == STMT_VERSION && region == owner->regions;
  EACH_STMT (stmt, region) {
    const char *error = check_shape(stmt);
    if (!error) error = check_uses(verifier, stmt);
    if (!error && stmt->kind == STMT_GUARD && !in_prologue)
      error = "must come before any effect in a version";
    verifier->culprit = stmt;
    if (error) return arena_format(nest_arena(verifier->nest), "'%s' %s", stmt_names[stmt->kind], error);
    bool inside_only = names_its_region(stmt);
    if (inside_only) map_put(&verifier->visible, stmt->result, stmt);
    for (int i = 0; i < stmt->region_count; i++)
      if ((error = verify_region(verifier, &stmt->regions[i]))) return error;
    if (stmt->result) map_put(&verifier->visible, stmt->result, inside_only ? NULL : stmt);
    in_prologue = in_prologue && stmt_is_preamble(stmt, region);
  }
  EACH_STMT (stmt, region)
    if (stmt->result) map_put(&verifier->visible, stmt->result, NULL);
  return NULL;
}

const char *nest_verify(Nest *nest, const Stmt **culprit) {
  Verifier verifier = {.nest = nest, .visible = map_new(nest_arena(nest))};
  const char *error = verify_region(&verifier, &nest->body);
  *culprit = verifier.culprit;
  return error;
}
