/* Sorts the innermost loops of a finished nest into versions, and finds the main one.

   The passes name all versions but the main one, which serves long loops and long groups. A version is judged
   by the loops that do its work, not by its edges, fills and fallbacks. */
#include "transforms/report/report.h"

#include <string.h>

static bool does_work(const Stmt *loop) {
  if (loop->kind != STMT_FOR || !loop_is_innermost(loop)) return false;
  for (const Stmt *at = loop; at; at = stmt_parent(at))
    if (region_is_fallback(at->region)) return false;
  return true;
}

static bool is_special_case(const Stmt *loop) {
  return as_loop(loop)->version_name && !*as_loop(loop)->version_name;
}

static bool is_candidate(const Stmt *loop) { return does_work(loop) && !is_special_case(loop); }

static int importance(const Stmt *loop) {
  return loop_is(loop, TRAIT_MAIN) ? 2 : !loop_is(loop, TRAIT_BRIEF) && !enclosing_table(loop);
}

static bool in_same_version(const Stmt *a, const Stmt *b) {
  return as_loop(a)->version_name == as_loop(b)->version_name ||
         (as_loop(a)->version_name && as_loop(b)->version_name &&
          !strcmp(as_loop(a)->version_name, as_loop(b)->version_name));
}

/* The main version of the site, if that has the work done by the loop of another site. Or null. */
static const Stmt *main_loop_around(const Stmt *inner, int site) {
  if (inner->site == site || as_loop(inner)->version_name || !loop_is(inner, TRAIT_MAIN)) return NULL;
  for (const Stmt *outer = inner; (outer = enclosing_loop(outer));)
    if (outer->site == site && !as_loop(outer)->version_name) return outer;
  return NULL;
}

/* A named version stands in where no other does the work. */
static const Stmt *main_loop_of(const List *candidates, int site) {
  const Stmt *best = NULL;
  EACH_ITEM (const Stmt, loop, *candidates)
    if (loop->site == site && (!best || 2 * importance(loop) + !as_loop(loop)->version_name >
                                            2 * importance(best) + !as_loop(best)->version_name))
      best = loop;
  if (best && (as_loop(best)->version_name || !importance(best)))
    EACH_ITEM (const Stmt, loop, *candidates)
      if (main_loop_around(loop, site)) return main_loop_around(loop, site);
  return best;
}

static bool speaks_for_version(const List *candidates, const Stmt *loop) {
  EACH_ITEM (const Stmt, other, *candidates)
    if (other->site == loop->site && in_same_version(other, loop) && importance(other) > importance(loop))
      return false;
  return true;
}

static bool divides_rarely(const Stmt *loop) {
  bool divides = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    if (let_uses_divider(stmt) || stmt_effects(stmt) & OPAQUE_DIVIDES) return false;
    divides |= stmt->kind == STMT_LET && as_let(stmt)->stays_for == REASON_USUAL_PATH;
  }
  return divides;
}

static Part *make_part(SourceFunction *function, const List *candidates, const Stmt *loop) {
  const Stmt *main_loop = main_loop_of(candidates, loop->site);
  if (main_loop && does_work(loop) && is_special_case(loop) && !loop_is(loop, TRAIT_BRIEF))
    return arena_copy(function->lasting, &(Part){.version = ""}, sizeof(Part));
  if (!list_has(candidates, loop)) return NULL;
  bool is_main = loop_is_innermost(main_loop) && in_same_version(loop, main_loop);
  if (!speaks_for_version(candidates, loop) || (!is_main && !as_loop(loop)->version_name)) return NULL;
  Part part = {.version = is_main ? NULL : arena_format(function->lasting, "%s", as_loop(loop)->version_name),
               .scalar_cause = as_loop(loop)->scalar_cause,
               .has_widened = as_loop(loop)->has_widened,
               .divides_rarely = divides_rarely(loop),
               .untested = as_loop(loop)->untested
                               ? arena_format(function->lasting, "%s", as_loop(loop)->untested)
                               : NULL};
  return arena_copy(function->lasting, &part, sizeof part);
}

/* The inner loops of a loop that is split into runs are its set-up. */
static bool is_set_up(const Nest *nest, const Stmt *loop) {
  EACH_NESTED (other, &nest->body)
    if (other->site == loop->site && is_candidate(other) && !loop_is(other, TRAIT_BRIEF)) return false;
  return true;
}

/* A loop that is innermost only in special versions is judged by the loops that its main version holds. */
static void borrow_parts(Arena *lasting, SourceLoop *source, int site, const List *candidates,
                         const Map *parts) {
  const Stmt *main_loop = main_loop_of(candidates, site);
  if (!main_loop || loop_is_innermost(main_loop)) return;
  EACH_ITEM (const Stmt, loop, *candidates) {
    Part *part = map_get(parts, loop);
    if (part && !part->version && main_loop_around(loop, site)) list_add(lasting, &source->parts, part);
  }
}

void collect_parts(SourceFunction *function, Nest *nest, Attempt *attempt) {
  List candidates = {0};
  Map parts = map_new(nest_arena(nest));
  EACH_NESTED (loop, &nest->body)
    if (is_candidate(loop) && (!loop_is(loop, TRAIT_BRIEF) || !is_set_up(nest, loop)))
      list_add(nest_arena(nest), &candidates, loop);
  EACH_NESTED (loop, &nest->body) {
    if (loop->kind != STMT_FOR) continue;
    SourceLoop *source = attempt->loops.items[loop->site];
    Part *part = make_part(function, &candidates, loop);
    bool is_shown = wants_records(function->options) && loop_is_innermost(loop);
    list_add(function->arena, &attempt->parts,
             part || !is_shown ? part : arena_take(function->lasting, sizeof(Part)));
    if (!part) continue;
    part->owner = source;
    list_add(function->lasting, &source->parts, part);
    map_put(&parts, loop, part);
  }
  for (int site = 0; site < attempt->loops.count; site++)
    borrow_parts(function->lasting, attempt->loops.items[site], site, &candidates, &parts);
  EACH_ITEM (Stmt, loop, candidates)
    if (wants_rows(function->options) && map_get(&parts, loop))
      find_condition(function->lasting, nest, loop, &parts);
}
