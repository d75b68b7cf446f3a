/* Puts the main version first, under its whole condition, and the others after it in the order of their
   tests.

     if a { if b { Main } else { B } } else { A }    =>    if a && b { Main } else if !a { A } else { B } */
#include "analysis/cost/cost.h"
#include "transforms/show/show.h"

#include <string.h>

/* Another version's condition gets a name if it has more comparisons, since it would stand twice. */
enum { MOST_UNNAMED_TESTS = 3 };

/* How much of the work a loop is likely to do. Each name of a version that it is in counts against it. */
enum { SERVING = 1, FALLING_BACK, STEP = 100 };

static long standing_of(const Shower *shower, const Stmt *stmt) {
  if (is_original_mark(stmt)) return FALLING_BACK;
  if (stmt->kind != STMT_FOR) return 0;
  if (as_loop(stmt)->is.serves) return SERVING;
  if (facts_of(shower, stmt)->is_fallback) return FALLING_BACK;
  long names = 0;
  for (const char *at = facts_of(shower, stmt)->version; at && strcmp(at, "main") != 0;
       at = strchr(at + 1, ','))
    names++;
  long importance = loop_is(stmt, TRAIT_MAIN) && !loop_is(stmt, TRAIT_OUTER) ? 3
                    : loop_is(stmt, TRAIT_BRIEF)                             ? 1
                                                                             : 2;
  return STEP * importance + STEP / 2 - 2 * names + loop_is_innermost(stmt);
}

static const Stmt *busier(const Shower *shower, const Stmt *first, const Stmt *second) {
  return second && standing_of(shower, second) > (first ? standing_of(shower, first) : 0) ? second : first;
}

/* A loop is judged by those in it, unless they only serve it. */
const Stmt *busiest_of(const Shower *shower, const Stmt *stmt) {
  const Stmt *best = NULL;
  for (int i = 0; i < stmt->region_count; i++)
    best = busier(shower, best, busiest_in(shower, &stmt->regions[i]));
  return best && standing_of(shower, best) > SERVING ? best : busier(shower, best, stmt);
}

const Stmt *busiest_in(const Shower *shower, const Region *region) {
  const Stmt *best = NULL;
  EACH_STMT (stmt, region) best = busier(shower, best, busiest_of(shower, stmt));
  return best;
}

bool does_work(const Shower *shower, const Stmt *stmt) {
  return stmt->kind == STMT_FOR && !as_loop(stmt)->is.serves && busiest_of(shower, stmt) == stmt;
}

const char *version_at(const Shower *shower, const Stmt *busiest) {
  return is_original_mark(busiest) ? "original" : facts_of(shower, busiest)->version;
}

static bool arms_differ_in_name(const Shower *shower, const Stmt *branch) {
  return strcmp(version_at(shower, busiest_in(shower, &branch->regions[0])),
                version_at(shower, busiest_in(shower, &branch->regions[1]))) != 0;
}

static bool is_choice(const Shower *shower, const Stmt *stmt) {
  return stmt && stmt->kind == STMT_IF && branch_of(shower, stmt)->picks_version;
}

/* Edges are not named after the version that they are in. */
bool has_named_versions(const Shower *shower, const Region *region) {
  const Stmt *busiest = busiest_in(shower, region);
  EACH_NESTED (stmt, region) {
    if (is_choice(shower, stmt) && (branch_of(shower, stmt)->is_link || arms_differ_in_name(shower, stmt)))
      return true;
    if (does_work(shower, stmt) && as_loop(stmt)->role != ROLE_EDGE &&
        strcmp(version_at(shower, stmt), version_at(shower, busiest)) != 0)
      return true;
  }
  return false;
}

/* Of two versions of equal standing, the larger is the more general. */
static void recognize_choice(Shower *shower, Stmt *stmt) {
  const Stmt *first = busiest_in(shower, &stmt->regions[0]);
  const Stmt *second = busiest_in(shower, &stmt->regions[1]);
  if (!first || !second || standing_of(shower, first) <= SERVING || standing_of(shower, second) <= SERVING ||
      (first->site != second->site && !arms_differ_in_name(shower, stmt)))
    return;
  branch_of(shower, stmt)->picks_version = true;
  long lead = standing_of(shower, first) - standing_of(shower, second);
  if (lead ? lead < 0 : text_size(&stmt->regions[0]) < text_size(&stmt->regions[1])) swap_arms(shower, stmt);
}

/* It can be worked out before the tests that come first, since it neither divides nor uses what they protect.
 */
static bool is_harmless(Shower *shower, const Test *test, const Stmt *choice) {
  EACH_OF (const Test, leaf, test_leaves(shower, test))
    if (!expr_is_invariant(leaf->expr, choice) || may_trap(leaf->expr)) return false;
  return true;
}

/* The test that `step` puts on the way to the main version. */
static const Test *test_of_step(Shower *shower, const Stmt *step, const Stmt *choice) {
  const Test *test = branch_of(shower, step)->test;
  if (test->kind != TEST_ANY || test_leaves(shower, test).count <= MOST_UNNAMED_TESTS ||
      !is_harmless(shower, test, choice))
    return test;
  const char *name =
      arena_format(shower->arena, "for %s", version_at(shower, busiest_in(shower, &step->regions[1])));
  Test named = {TEST_NAMED, .parts = list_of(shower->arena, test_not(shower, test)),
                .name = arena_copy(shower->arena, &name, sizeof name), .fails = true};
  LIST_ADD_COPY(shower->arena, &branch_of(shower, choice)->named_tests, named);
  return arena_copy(shower->arena, &named, sizeof named);
}

/* The other arm defines the values before the test anew, under the same symbols. */
static void repeat_definitions(Shower *shower, Stmt *step) {
  Region *other = &step->regions[1];
  for (const Stmt *earlier = step->prev; earlier; earlier = earlier->prev) {
    Stmt *copy = arena_copy(shower->arena, earlier, sizeof *earlier);
    copy->region = NULL;
    region_insert(other, other->first, copy);
  }
}

static void flatten(Shower *shower, Stmt *choice) {
  Branch *branch = branch_of(shower, choice);
  const Test *last = branch->test = test_of_step(shower, choice, choice);
  Region *rest = &choice->regions[1];
  for (Stmt *step; is_choice(shower, step = choice->regions->last) && test_may_move_up(shower, step);) {
    Stmt *link = make_branch(shower, test_not(shower, last));
    branch_of(shower, link)->picks_version = branch_of(shower, link)->is_link = true;
    region_splice(&link->regions[0], NULL, rest->first);
    last = test_of_step(shower, step, choice);
    repeat_definitions(shower, step);
    region_splice(&link->regions[1], NULL, step->regions[1].first);
    rest = &region_append(rest, link)->regions[1];
    branch->test = test_both(shower, branch->test, last);
    stmt_dissolve(step, step->regions);
  }
}

static void flatten_in(Shower *shower, Region *region) {
  EACH_STMT (stmt, region) {
    if (stmt->result) stmt->result->definition = stmt;
    if (is_choice(shower, stmt) && !branch_of(shower, stmt)->is_link) flatten(shower, stmt);
    for (int i = 0; i < stmt->region_count; i++) flatten_in(shower, &stmt->regions[i]);
  }
}

void order_versions(Shower *shower) {
  EACH_NESTED (stmt, &shower->nest->body)
    if (stmt->kind == STMT_IF) recognize_choice(shower, stmt);
  flatten_in(shower, &shower->nest->body);
}
