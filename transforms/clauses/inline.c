/* The `inline` clause: computes a local array's elements where they are read.

     for %i = 0 to %n { store %t[%i] = f(%i) }
     for %j = 1 to %n { ... load %t[%j - 1] ... }    =>    for %j = 1 to %n { ... f(%j - 1) ... }

   Each read gets a copy of the producer in which every loop is reduced to the one iteration that
   stored the element. The producer goes once nothing reads the array. */
#include "transforms/clauses/clauses.h"
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

/* Copies the path to the store, with each loop on it reduced to one iteration. */
static void copy_path(const Inliner *inliner, const Stmt *stmt, Stmt *read, Map *values) {
  Nest *nest = inliner->guards.nest;
  if (stmt == inliner->store) {
    const Expr *value = expr_unary(OP_WRAP, access_type(stmt), expr_substitute(stmt->operands[1], values));
    insert_before(read, stmt_define(make_unary(nest, STMT_LET, value), read->result));
    return;
  }
  const Region *region = stmt->regions;
  while (!region_contains(region, inliner->store)) region++;
  for (const Stmt *part = region->first;; part = part->next) {
    if (stmt_contains(part, inliner->store)) {
      copy_path(inliner, part, read, values);
      return;
    }
    Stmt *copy = insert_before(read, stmt_clone(nest, part, values));
    EACH_OF (Stmt, effect, stmt_subtree(nest, copy))
      if (effect->kind == STMT_STORE || effect->kind == STMT_CUT ||
          (effect->kind == STMT_SET && !region_contains(read->region, effect->target->definition)))
        stmt_remove(effect);
  }
}

static const char *inline_reads(Inliner *inliner, const List *reads) {
  Nest *nest = inliner->guards.nest;
  List solutions = {0};
  EACH_ITEM (Stmt, read, *reads) {
    Map *indices = arena_take(nest_arena(nest), sizeof *indices);
    *indices = map_new(nest_arena(nest));
    list_add(nest_arena(nest), &solutions, indices);
    const char *why = trace_read(inliner, read, indices);
    if (why) return why;
  }
  if (nest_size(nest) + reads->count * stmt_size(inliner->producer) > MAX_SCHEDULED_STATEMENTS)
    return "the copies would be too large";
  for (int i = 0; i < reads->count; i++) {
    find_producer(inliner, reads->items[i]);
    copy_path(inliner, inliner->producer, reads->items[i], solutions.items[i]);
    stmt_remove(reads->items[i]);
  }
  return NULL;
}

static List find_reads(const Inliner *inliner, int site) {
  List reads = {0};
  EACH_NESTED (stmt, &inliner->guards.nest->body) {
    if (stmt->kind != STMT_LOAD || !touches_array(inliner, stmt) || (site != NO_SITE && stmt_is_frozen(stmt)))
      continue;
    const Stmt *loop = enclosing_loop(stmt);
    while (loop && loop->site != site) loop = enclosing_loop(loop);
    if (loop || site == NO_SITE) list_add(nest_arena(inliner->guards.nest), &reads, stmt);
  }
  return reads;
}

static bool repeats(const Stmt *stmt, const Stmt *array) {
  return enclosing_loop(stmt) && !stmt_contains(enclosing_loop(stmt), array);
}

/* Where any other guard fails, the reads may reach what an earlier round produced. */
static bool guards_only_overlap(const Stmt *version) {
  EACH_STMT (stmt, version->regions)
    if (stmt->kind == STMT_GUARD && as_guard(stmt)->claim != REASON_APART) return false;
  return true;
}

static void drop_producer(const Inliner *inliner) {
  Nest *nest = inliner->guards.nest;
  List reads = find_reads(inliner, NO_SITE);
  if (!stmt_array(inliner->array).is_private) return;
  /* Reads in a fallback have a producer there, unless the fallback starts after this one. */
  EACH_ITEM (Stmt, read, reads) {
    const Stmt *at = read;
    while (at && !region_is_fallback(at->region)) at = stmt_parent(at);
    if (!at || !stmt_contains(stmt_parent(at), inliner->store)) return;
    if (repeats(stmt_parent(at), inliner->array) && !guards_only_overlap(stmt_parent(at))) return;
  }
  stmt_remove(inliner->store);
  simplify_nest(nest);
}

/* From the outermost statement around `inner` that the array outlives. */
static Stmt *version_rest_of_scope(Nest *nest, const Stmt *array, Stmt *inner) {
  while (inner->region != array->region) inner = stmt_parent(inner);
  return make_version(nest, inner, inner->region->last);
}

static void dissolve_if_unguarded(Stmt *version) {
  if (version && !version_has_guards(version)) stmt_dissolve(version, version->regions);
}

/* Returns null, or why the array stays. */
static const char *inline_array(Nest *nest, const Stmt *array, int site, bool *changed) {
  Inliner inliner = {.guards = {.nest = nest}, .array = array};
  List reads = find_reads(&inliner, site);
  if (!reads.count) return NULL;
  const char *why = find_store(&inliner);
  Stmt *first = NULL;
  EACH_ITEM (Stmt, read, reads) {
    if (why || (why = find_producer(&inliner, read))) return why;
    if (!first || stmt_contains(inliner.producer, first)) first = inliner.producer;
  }
  Stmt *all_rounds = repeats(first, array) ? version_rest_of_scope(nest, array, first) : NULL;
  Stmt *version = make_version(nest, first, first->region->last);
  why = inline_reads(&inliner, &reads);
  if (why) guards_undo(&inliner.guards, 0);
  dissolve_if_unguarded(version);
  dissolve_if_unguarded(all_rounds);
  if (why) return why;
  nest_rewrote(nest, site, "inlined '%s'", stmt_array(array).name);
  drop_producer(&inliner);
  *changed = true;
  return NULL;
}

/* Counts the loops from the array's first use on, and bounds their indices, where that takes guards. */
static bool guard_loops(Nest *nest, const Stmt *array) {
  Inliner inliner = {.guards = {.nest = nest}, .array = array};
  if (find_store(&inliner)) return false;
  Stmt *version = version_rest_of_scope(nest, array, inliner.store);
  rewrite_inductions(&inliner.guards);
  unwrap_indices(&inliner.guards, version);
  need_quotients_floored(&inliner.guards, version);
  simplify_nest(nest);
  return true;
}

/* Inlining one array can bring in reads of another, so the clauses may come in any order. */
static bool inline_all(Nest *nest, const List *requests) {
  bool changed = false;
  for (int round = 0; round <= MAX_ARRAYS; round++) {
    bool progress = false;
    EACH_ITEM (ArrayRequest, request, *requests)
      request->refusal = inline_array(nest, request->array, request->site, &progress);
    if (!progress) break;
    simplify_nest(nest);
    changed = true;
  }
  return changed;
}

static bool run(Nest *nest) {
  List requests = requested_arrays(nest, true);
  bool changed = inline_all(nest, &requests);
  EACH_ITEM (ArrayRequest, request, requests)
    if (request->refusal && guard_loops(nest, request->array)) {
      inline_all(nest, &requests);
      changed = true;
    }
  EACH_ITEM (ArrayRequest, request, requests)
    if (request->refusal)
      nest_remark(nest, REMARK_DROPPED, request->site, "'inline(%s)' cannot be applied: %s",
                  stmt_array(request->array).name, request->refusal);
  return changed;
}

const Pass inline_pass = {"inline", "apply the `inline` clause", .run = run,
                          .needs = PROPERTY_COUNTED | PROPERTY_UNSPLIT | PROPERTY_UNSCHEDULED,
                          .invalidates = PROPERTY_VERSIONED};
