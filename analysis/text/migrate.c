/* Reads the text of earlier versions, in which some words meant one thing or another by their statement. */
#include <string.h>

#include "analysis/loops/loops.h"
#include "analysis/text/parser.h"

static const struct {
  long last_version;
  StmtKind kind;
  const char *old, *now;
} renamings[] = {{1, STMT_IF, "trips", "chance"},        {2, STMT_LET, "reason", "stays"},
                 {2, STMT_LOAD, "errno", "maybe_errno"}, {2, STMT_STORE, "errno", "maybe_errno"},
                 {2, STMT_FOR, "reason", "runs_for"},    {2, STMT_FOR, "optional", "warm_up"},
                 {2, STMT_VERSION, "quiet", "graceful"}, {2, STMT_FOR, "compare", "cut"},
                 {2, STMT_FOR, "runs", "walk"},          {2, STMT_FOR, "blocks", "tiles"},
                 {2, STMT_OPAQUE, "fold", "merge"}};

const char *migrated_word(long version, StmtKind kind, const char *word) {
  for (size_t i = 0; i < sizeof renamings / sizeof *renamings; i++)
    if (version <= renamings[i].last_version && kind == renamings[i].kind && !strcmp(word, renamings[i].old))
      return renamings[i].now;
  return word;
}

/* A string that means nothing on its statement stays there, as text. */
static void migrate_string(Stmt *stmt) {
  const char *text = stmt->source_text;
  if (stmt->kind == STMT_GUARD && reason_of(text)) {
    as_guard(stmt)->claim = reason_of(text);
  } else if (stmt_effects(stmt) & OPAQUE_ERRNO && !strcmp(text, "EDOM")) {
    as_opaque(stmt)->flags |= OPAQUE_EDOM;
  } else if (stmt->kind == STMT_PARAM) {
    as_param(stmt)->name = text;
  } else if (stmt->kind == STMT_OPAQUE && stmt->result && stmt->result->type.kind == TYPE_POINTER) {
    as_opaque(stmt)->array.name = text;
  } else {
    if (stmt->kind == STMT_LET) as_let(stmt)->division = true;
    return;
  }
  stmt->source_text = NULL;
}

void migrate_from_version_1(Stmt *stmt) {
  if (stmt->source_text) migrate_string(stmt);
  if (stmt->kind == STMT_IF && as_if(stmt)->chance > 100) as_if(stmt)->chance = 100;
}

/* Certain chances stood for purposes. */
static Purpose purpose_by_chance(const Stmt *branch) {
  long chance = as_if(branch)->chance;
  if (chance_marks_check(chance) && !region_falls_through(&branch->regions[chance > 50]))
    return PURPOSE_CHECK;
  if (branch->site != NO_SITE) return PURPOSE_WORK;
  return chance == 70   ? PURPOSE_USUAL
         : chance == 50 ? PURPOSE_MODE
         : chance == 20 ? PURPOSE_SPECIAL
                        : PURPOSE_WORK;
}

/* A 0 that a pass stored as data started a sum. */
static void migrate_store(Nest *nest, Stmt *store) {
  if (store->site != NO_SITE || access_type(store).kind != TYPE_DATA || !expr_is(store->operands[1], 0))
    return;
  Stmt *start = stmt_new(nest, STMT_OPAQUE, 0, 0);
  as_opaque(start)->merge = MERGE_ADD;
  stmt_define(insert_before(store, start), nest_symbol(nest, "start", access_type(store)));
  stmt_set_operand(store, 1, start->result->expr);
}

void migrate_from_version_2(Nest *nest) {
  enum { FIXED_LANES = 1024 };
  if (nest->settings.stack && !nest->settings.lanes) nest->settings.lanes = FIXED_LANES;
  EACH_NESTED (stmt, &nest->body) {
    if (stmt->kind == STMT_STORE) migrate_store(nest, stmt);
    if (stmt->kind == STMT_IF) as_if(stmt)->purpose = purpose_by_chance(stmt);
  }
}
