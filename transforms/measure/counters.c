/* Finds the loops of a finished nest that run the source's iterations, and how many each of their own holds.

   That is the number of copies of one statement of the source in the loop's body. So an unrolled period
   counts for all its elements. */
#include "transforms/measure/measure.h"

/* The last statements of a loop are the least likely to have left it. */
enum { MOST_WITNESSES = 16 };

bool loop_is_fallback(const Stmt *loop) {
  for (const Stmt *at = loop; at; at = stmt_parent(at))
    if ((region_is_fallback(at->region) && !as_version(stmt_parent(at))->graceful) ||
        (at->kind == STMT_FOR && as_loop(at)->runs_for))
      return true;
  return false;
}

const char *version_of(const Stmt *loop) {
  const LoopData *data = as_loop(loop);
  if (loop_is_fallback(loop)) return "original";
  if (data->version_name && *data->version_name) return data->version_name;
  if (data->version_name) return data->version_names ? data->version_names : "a special case";
  return stmt_is_frozen(loop) ? "scalar copy" : "main";
}

static bool has_run_time_divisor(const Stmt *stmt) {
  return let_uses_divider(stmt) && enclosing_loop(stmt) && stmt->site != NO_SITE;
}

List run_time_divisions(Nest *nest) { return stmts_where(nest, has_run_time_divisor); }

/* On the way through the region that has the most, outside its loops. */
static long copies_in(const Region *region, const Stmt *witness) {
  long copies = 0;
  EACH_STMT (stmt, region) {
    long most = 0;
    for (int i = 0; i < stmt->region_count && stmt->kind != STMT_FOR; i++) {
      long inside = copies_in(&stmt->regions[i], witness);
      if (inside > most) most = inside;
    }
    copies += most + (stmt->kind == witness->kind && stmt->site == witness->site);
  }
  return copies;
}

static long most_copies(const Stmt *loop, const List *witnesses) {
  long most = 0;
  for (int i = witnesses->count; i-- && i >= witnesses->count - MOST_WITNESSES;) {
    long copies = copies_in(loop_body(loop), witnesses->items[i]);
    if (copies > most) most = copies;
  }
  return most;
}

static bool holds_loop_at(const Stmt *loop, int site) {
  EACH_NESTED (inner, loop_body(loop))
    if (inner->kind == STMT_FOR && inner->site == site && !as_loop(inner)->is.serves) return true;
  return false;
}

/* A loop that has been unrolled is counted in the one around it. */
static void add_paces(Arena *arena, const Stmt *source, const List *loops, List *paces) {
  List witnesses = {0};
  EACH_NESTED (stmt, loop_body(source))
    if (enclosing_loop(stmt) == source && stmt->site != NO_SITE &&
        (stmt_is_access(stmt) || stmt->kind == STMT_OPAQUE))
      list_add(arena, &witnesses, stmt);
  bool is_unrolled = true;
  EACH_ITEM (Stmt, loop, *loops) is_unrolled &= loop->site != source->site || stmt_is_frozen(loop);
  EACH_ITEM (Stmt, loop, *loops) {
    bool is_own = loop->site == source->site;
    if (as_loop(loop)->is.serves || holds_loop_at(loop, source->site) || !(is_own || is_unrolled)) continue;
    Pace pace = {loop, source->site, most_copies(loop, &witnesses)};
    if (is_own && (!pace.pace || loop->operand_count > 2)) pace.pace = 1;
    if (pace.pace) LIST_ADD_COPY(arena, paces, pace);
  }
}

static bool is_lowered_loop(const Stmt *stmt) { return stmt->kind == STMT_FOR && !stmt_is_original(stmt); }

/* Sites are left out, as they differ under -g. */
static uint64_t mix_loop(uint64_t layout, const Stmt *loop) {
  const LoopData *data = as_loop(loop);
  for (const Stmt *outer = loop; outer; outer = enclosing_loop(outer)) layout = hash_mix(layout, 0);
  layout = hash_mix(hash_mix(layout, data->role), data->is.vectorize + 2U * stmt_is_frozen(loop));
  return hash_text(layout, data->version_name ? data->version_name : "main");
}

static bool needs_counter(const Stmt *loop, const List *paces) {
  EACH_ITEM (Pace, pace, *paces)
    if (pace->loop == loop) return true;
  return loop_is_innermost(loop);
}

Counters find_counters(Nest *nest, const char *source) {
  Arena *arena = nest_arena(nest);
  List loops = stmts_where(nest, is_lowered_loop);
  Counters counters = {0};
  Nest *lifted = nest_new();
  nest_parse(lifted, source);
  EACH_OF (Stmt, loop, stmts_where(lifted, is_lowered_loop)) add_paces(arena, loop, &loops, &counters.paces);
  nest_free(lifted);
  EACH_ITEM (Stmt, loop, loops) {
    if (!needs_counter(loop, &counters.paces)) continue;
    list_add(arena, &counters.loops, loop);
    counters.layout = mix_loop(counters.layout, loop);
  }
  return counters;
}
