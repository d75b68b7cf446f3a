/* Reads the text of earlier versions. In version 1, a string and `trips=` meant one thing or another by their
   statement. Up to version 2, a 0 that a pass stored as data started a sum, and lanes had a fixed limit. */
#include "analysis/text/parser.h"

#include <string.h>

/* A string that means nothing on its statement stays there, as text. */
static void migrate_string(Stmt *stmt) {
  const char *text = stmt->source_text;
  if (stmt->kind == STMT_GUARD && reason_of(text)) {
    stmt->reason = reason_of(text);
  } else if (stmt->kind == STMT_OPAQUE && stmt->flags & FLAG_ERRNO && !strcmp(text, "EDOM")) {
    stmt->flags |= FLAG_EDOM;
  } else if (stmt->kind == STMT_PARAM ||
             (stmt->kind == STMT_OPAQUE && stmt->result && stmt->result->type.kind == TYPE_POINTER)) {
    stmt->array_name = text;
  } else {
    if (stmt->kind == STMT_LET) stmt->flags |= FLAG_DIVISION;
    return;
  }
  stmt->source_text = NULL;
}

void migrate_from_version_1(Stmt *stmt) {
  if (stmt->source_text) migrate_string(stmt);
  if (stmt->kind != STMT_IF) return;
  stmt->chance = stmt->trips < 100 ? stmt->trips : 100;
  stmt->trips = 0;
}

void migrate_from_version_2(Nest *nest) {
  enum { FIXED_LANES = 1024 };
  if (nest->settings.stack) nest->settings.lanes = FIXED_LANES;
  EACH_NESTED (store, &nest->body) {
    if (store->kind != STMT_STORE || store->site != NO_SITE || store->type.kind != TYPE_DATA ||
        !expr_is(store->operands[1], 0))
      continue;
    Stmt *start = stmt_new(nest, STMT_OPAQUE, 0, 0);
    start->fold = FOLD_ADD;
    stmt_define(insert_before(store, start), nest_symbol(nest, "start", store->type));
    stmt_set_operand(store, 1, start->result->expr);
  }
}
