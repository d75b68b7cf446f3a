/* Reads text of version 1, in which a string and `trips=` meant one thing or another by their statement. */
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
