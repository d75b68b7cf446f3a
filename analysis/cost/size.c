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
  if (is_usual) return budget_allows(nest, copies * stmt_size(loop));
  return copies * stmt_size(loop) <= spare_budget(nest) && extra_fits(nest, loop, copies);
}

long text_size(const Region *region) {
  long size = 0;
  EACH_NESTED (stmt, region) size++;
  return size;
}

/* Of x86 code. Fitted to the kernels of `make bench` at -O2, where the typical error is a third. */
enum { LOOP_BYTES = 27, VECTOR_LOOP_BYTES = 115, VECTOR_STATEMENT_BYTES = 13, TENTHS_FOR_WEIGHT = 22 };

/* Beside its scalar form, for the tail. Shuffles double a loop over narrow elements. */
static long vector_form_bytes(const Stmt *loop) {
  if (as_loop(loop)->is.scalar || loop_is(loop, TRAIT_BRIEF) || !loop_length_varies(loop) ||
      !loop_looks_vectorizable(loop) || (stmt_is_frozen(loop) && loop_uses_divider(loop)))
    return 0;
  bool widens = false;
  EACH_NESTED (access, loop_body(loop)) widens |= stmt_is_access(access) && access_type(access).bits < 32;
  return VECTOR_LOOP_BYTES + VECTOR_STATEMENT_BYTES * (1 + widens) * region_size(loop_body(loop));
}

long stmt_bytes(const Stmt *stmt) {
  if (stmt_is_annotation(stmt)) return 0;
  long weight = 0;
  for (int i = 0; i < stmt->operand_count; i++) weight += stmt->operands[i]->weight;
  long bytes =
      weight * TENTHS_FOR_WEIGHT / 10 + (stmt->kind == STMT_FOR ? LOOP_BYTES + vector_form_bytes(stmt) : 0);
  bool has_one = stmt->kind == STMT_VERSION && (stmt_has_original(stmt) || !version_has_guards(stmt));
  for (int i = 0; i < stmt->region_count - has_one; i++)
    EACH_STMT (inner, &stmt->regions[i]) bytes += stmt_bytes(inner);
  return bytes;
}

long nest_bytes(const Nest *nest) {
  long bytes = 0;
  EACH_STMT (stmt, &nest->body) bytes += stmt_bytes(stmt);
  return bytes;
}

long room_left(const Nest *nest) {
  return nest->settings.room == default_settings.room ? nest->settings.room
                                                      : nest->settings.room - nest_bytes(nest);
}

bool extra_fits(const Nest *nest, const Stmt *stmt, long copies) {
  return budget_allows(nest, copies * stmt_size(stmt)) && copies * stmt_bytes(stmt) <= room_left(nest);
}
