/* Cuts away the versions that a measurement has not seen run. Their calls take a fallback.

     version { if %d == 2 { for idle { ... } } else { for { ... } } } else { original }
       =>    block ^done {
               block ^idle { version { if %d == 2 { break ^idle } else { for { ... } } } else { ... }; break
   ^done } version { guard 0 } else { original }
             }

   The rest of a region may go if the version has had no effect yet, so that its fallback can start over. It
   does go if only idle loops can follow, since no measured call then did any work that way. */
#include "transforms/passes.h"

typedef struct {
  Nest *nest;
  Stmt *version;
  Map works_after;  /* The labels after which a loop that is not idle can run. */
  Map works_from;   /* The statements from which one can. */
  Map left_spoiled; /* The labels that a `break` reaches after an effect. */
  Stmt *idle;       /* The block that the cuts leave. */
} Trimmer;

/* Goes backwards. `works` holds at the region's end, and `fallback_works` where its guards lead. */
static bool mark_work(Trimmer *trimmer, const Region *region, bool works, bool fallback_works) {
  for (const Stmt *stmt = region->last; stmt; stmt = stmt->prev) {
    if (stmt->kind == STMT_BREAK) works = map_get(&trimmer->works_after, stmt->target);
    if (stmt->kind == STMT_EXIT) works = false;
    if (stmt->kind == STMT_GUARD) works |= fallback_works;
    if (stmt->kind == STMT_BLOCK && works) map_put(&trimmer->works_after, stmt->result, stmt);
    bool may_skip = stmt->kind == STMT_FOR || stmt->kind == STMT_OPAQUE || !stmt->region_count;
    bool inside = stmt->kind == STMT_FOR && !as_loop(stmt)->is.idle;
    for (int i = stmt->region_count; i--;) inside |= mark_work(trimmer, &stmt->regions[i], works, inside);
    works = inside || (may_skip && works);
    if (works) map_put(&trimmer->works_from, stmt, stmt);
  }
  return works;
}

static const Stmt *first_loop_from(const Stmt *first) {
  for (const Stmt *stmt = first; stmt; stmt = stmt_following(stmt, first->region))
    if (stmt->kind == STMT_FOR && !stmt_is_original(stmt)) return stmt;
  return NULL;
}

static void cut_from(Trimmer *trimmer, Stmt *first) {
  Nest *nest = trimmer->nest;
  Region *region = first->region;
  nest_rewrote(nest, first_loop_from(first)->site,
               "left out the versions that the measured run did not take");
  if (!trimmer->idle) trimmer->idle = make_block(nest);
  /* GCC gives its registers to the versions that it takes for likely. */
  if (region->owner->kind == STMT_IF)
    as_if(region->owner)->chance = region == region->owner->regions ? 1 : 99;
  region_splice(&(Region){0}, NULL, first);
  region_append(region, make_break(nest, trimmer->idle->result));
}

static bool only_holds_others(const Stmt *stmt) {
  return stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK || stmt->kind == STMT_VERSION;
}

/* A rewrite that has changed the floating-point status must get to where it puts that back. */
static bool spoils(const Trimmer *trimmer, const Stmt *stmt) {
  return stmt_floats(stmt) || stmt->region_count || !stmt_is_preamble(stmt, trimmer->version->regions);
}

/* Returns true if control can reach the region's end after an effect. */
static bool cut_region(Trimmer *trimmer, Region *region, bool is_spoiled) {
  EACH_STMT (stmt, region) {
    if (!is_spoiled && !map_get(&trimmer->works_from, stmt) && first_loop_from(stmt)) {
      cut_from(trimmer, stmt);
      return false;
    }
    if (stmt->kind == STMT_BREAK && is_spoiled) map_put(&trimmer->left_spoiled, stmt->target, stmt);
    if (stmt->kind == STMT_BREAK || stmt->kind == STMT_EXIT) return false;
    is_spoiled |= !only_holds_others(stmt) && spoils(trimmer, stmt);
    bool ends_spoiled = is_spoiled;
    for (int i = 0; i < stmt->region_count; i++)
      ends_spoiled |= cut_region(trimmer, &stmt->regions[i], is_spoiled);
    is_spoiled = ends_spoiled || (stmt->kind == STMT_BLOCK && map_get(&trimmer->left_spoiled, stmt->result));
  }
  return is_spoiled;
}

/* The original is never lowered, so only another fallback need be shared. */
static void lead_to_fallback(Nest *nest, Stmt *version, Stmt *idle) {
  Stmt *done = insert_before(version, make_block(nest));
  region_append(region_append(done->regions, idle)->regions, version);
  region_append(idle->regions, make_break(nest, done->result));
  Stmt *rest = region_append(done->regions, stmt_new(nest, STMT_VERSION, 0, 2));
  *as_version(rest) = *as_version(version);
  Stmt *guard = region_append(rest->regions, make_unary(nest, STMT_GUARD, expr_long(&nest->pool, 0)));
  as_guard(guard)->claim = REASON_MEASURED;
  Map values = map_new(nest_arena(nest));
  region_clone(nest, &version->regions[1], &rest->regions[1], NULL, &values);
  if (as_version(version)->original) return;
  region_splice(&(Region){0}, NULL, version->regions[1].first);
  region_append(&version->regions[1], make_break(nest, idle->result));
}

static void trim_version(Nest *nest, Stmt *version) {
  Arena *arena = nest_arena(nest);
  Trimmer trimmer = {nest, version, map_new(arena), map_new(arena), map_new(arena), NULL};
  mark_work(&trimmer, version->regions, false, false);
  cut_region(&trimmer, version->regions, false);
  if (trimmer.idle) lead_to_fallback(nest, version, trimmer.idle);
}

/* Inner versions come first, as their fallbacks are the nearer to the rewrite. */
static void trim_region(Nest *nest, Region *region) {
  EACH_STMT (stmt, region) {
    for (int i = 0; i < stmt->region_count - (stmt->kind == STMT_VERSION); i++)
      trim_region(nest, &stmt->regions[i]);
    if (stmt->kind == STMT_VERSION) trim_version(nest, stmt);
  }
}

static bool is_idle(const Stmt *stmt) { return stmt->kind == STMT_FOR && as_loop(stmt)->is.idle; }

/* The simplifier must not run after `legalize`, so this reports no change. */
static bool run(Nest *nest) {
  if (stmts_where(nest, is_idle).count) trim_region(nest, &nest->body);
  return false;
}

const Pass trim_pass = {"trim", "send the calls of idle versions to a fallback", .run = run,
                        .needs = PROPERTY_TRUNCATING | PROPERTY_MACHINE};
