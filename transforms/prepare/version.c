/* Gives every loop a fallback, so that later passes can add guards, and takes away the unused ones.

     for ... { body }    =>    version { for ... { body } } else { for ... { body } } */
#include "transforms/passes.h"

/* True if nothing has happened yet, so that a failed guard can restart the whole nest. */
static bool starts_nest(const Nest *nest, const Stmt *stmt) {
  for (; stmt; stmt = stmt_parent(stmt)) {
    if (stmt_parent(stmt) && stmt_parent(stmt)->kind != STMT_BLOCK) return false;
    for (const Stmt *earlier = stmt->prev; earlier; earlier = earlier->prev)
      if (!stmt_is_preamble(earlier, &nest->body)) return false;
  }
  return true;
}

static bool add_versions(Nest *nest) {
  List loops = active_loops(nest);
  /* Restarting would also undo what an earlier pass gained. */
  bool untouched = !nest->rewritten;
  EACH_ITEM (Stmt, loop, loops) {
    const Stmt *parent = stmt_parent(loop);
    if (parent && parent->kind == STMT_VERSION && nest->properties & PROPERTY_VERSIONED) continue;
    Stmt *version = make_version(nest, loop, loop);
    if (untouched && starts_nest(nest, version)) as_version(version)->original = true;
  }
  return false;
}

static bool is_unused(const Stmt *stmt) { return stmt->kind == STMT_VERSION && !version_has_guards(stmt); }

static bool remove_unused_versions(Nest *nest) {
  List versions = stmts_where(nest, is_unused);
  EACH_ITEM (Stmt, version, versions) {
    /* An `apart` ends with its region. */
    EACH_STMT (stmt, version->regions)
      if (stmt->kind == STMT_APART) stmt_remove(stmt);
    stmt_dissolve(version, version->regions);
  }
  return versions.count > 0;
}

const Pass version_pass = {"version", "give every loop a fallback for run-time guards", .run = add_versions,
                           .provides = PROPERTY_VERSIONED};
const Pass unversion_pass = {"unversion", "drop the fallbacks that no guard leads to",
                             .run = remove_unused_versions, .invalidates = PROPERTY_VERSIONED};
