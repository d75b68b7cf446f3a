#include "analysis/cost/cost.h"

static long region_size(const Region *region) {
  long size = 0;
  EACH_STMT (stmt, region) size += stmt_size(stmt);
  return size;
}

long stmt_size(const Stmt *stmt) {
  if (stmt->kind == STMT_VERSION)
    return region_size(stmt->regions) + (version_has_guards(stmt) ? region_size(&stmt->regions[1]) : 0);
  StmtKind kind = stmt->kind;
  long size = !stmt_is_annotation(stmt) && kind != STMT_GET && kind != STMT_SET && kind != STMT_BLOCK &&
              kind != STMT_GUARD;
  for (int i = 0; i < stmt->region_count; i++) size += region_size(&stmt->regions[i]);
  return size;
}

long nest_size(const Nest *nest) { return region_size(&nest->body); }

static long whole_budget(const Nest *nest) {
  long grown = nest->settings.growth * nest->source_size;
  long most = 2 * nest->source_size + MAX_AUTOMATIC_STATEMENTS;
  return grown < most ? grown : most;
}

long budget_left(const Nest *nest) { return whole_budget(nest) - nest_size(nest); }

/* With all of it, the short periods of a 4-bit lookup in two modes left no room to split on the nibble, which
   cost 4 times the time. */
long spare_budget(const Nest *nest) {
  return budget_left(nest) - (whole_budget(nest) - nest->source_size) * 2 / 5;
}

bool budget_allows_copies(const Nest *nest, const Stmt *loop, long copies) {
  bool is_usual = loop_is(loop, TRAIT_MAIN) && as_loop(loop)->role != ROLE_PERIODS;
  return copies * stmt_size(loop) <= (is_usual ? budget_left(nest) : spare_budget(nest));
}

long text_size(const Region *region) {
  long size = 0;
  EACH_NESTED (stmt, region) size++;
  return size;
}
