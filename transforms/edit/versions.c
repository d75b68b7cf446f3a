#include "transforms/edit/versions.h"

#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "analysis/proof/facts.h"

Stmt *make_version(Nest *nest, Stmt *first, Stmt *last) {
  Stmt *version = insert_before(first, stmt_new(nest, STMT_VERSION, 0, 2));
  while (last->region != version->regions) region_append(version->regions, version->next);
  Map values = map_new(nest_arena(nest));
  region_clone(nest, version->regions, &version->regions[1], NULL, &values);
  return version;
}

/* A test in a loop with so many other statements costs it under 3%. */
enum { MOST_COPIED_STATEMENTS = 40 };

/* Two loops with choices of their own would multiply each other's versions. */
static bool has_other_choices(const Stmt *outer, const Stmt *loop) {
  EACH_NESTED (other, loop_body(outer)) {
    if (other->kind != STMT_FOR || other->site == loop->site || stmt_contains(other, loop) ||
        stmt_is_frozen(other))
      continue;
    bool chooses =
        other->plan.steps[PLAN_SPLIT] || other->plan.period_count || other->plan.steps[PLAN_BLOCKS];
    if (chooses && !(loop->kind == STMT_FOR && loop_is_counted(loop) && loop_is_counted(other) &&
                     loop_trips(other) == loop_trips(loop)))
      return true;
  }
  return false;
}

static Stmt *outermost_place(Nest *nest, Stmt *stmt, const Expr *condition) {
  Stmt *place = stmt;
  long most = 3 * stmt_size(stmt) + MOST_COPIED_STATEMENTS;
  for (Stmt *outer; (outer = enclosing_loop(place)) && !(outer->flags & FLAG_HOST); place = outer) {
    if (!expr_is_invariant(condition, outer) || !expr_is_total(facts_at(outer), condition)) break;
    if (outer->site == stmt->site) {
      most = 3 * stmt_size(outer) + MOST_COPIED_STATEMENTS;
    } else if (stmt_size(outer) > most || !budget_allows(nest, 2 * stmt_size(outer)) ||
               has_other_choices(outer, stmt)) {
      break;
    }
  }
  return place;
}

static const Expr *settled(const Stmt *at, const Expr *condition) {
  Facts facts = facts_at(at);
  condition = expr_fold(facts, expr_speculate(condition));
  if (decide(facts, condition) == ANSWER_YES) return expr_long(condition->pool, 1);
  return decide(facts, expr_not(condition)) == ANSWER_YES ? expr_long(condition->pool, 0) : condition;
}

Branch branch_off(Nest *nest, Stmt *stmt, const Expr *condition, long chance) {
  const Expr *folded = settled(stmt, condition);
  if (expr_as_number(folded)) return (Branch){.copy = expr_is(folded, 0) ? NULL : stmt};
  Stmt *place = outermost_place(nest, stmt, expr_speculate(folded));
  /* The test may stand for the condition only by what is known at the statement. */
  bool is_equivalent = settled(place, condition) == folded;
  Stmt *test = insert_before(place, make_if(nest, expr_speculate(folded)));
  test->chance = chance;
  Stmt *whole = region_append(test->regions, stmt_copy(nest, place));
  region_append(&test->regions[1], place);
  List originals = stmt_subtree(nest, place);
  int index = 0;
  while (originals.items[index] != stmt) index++;
  Stmt *copy = stmt_subtree(nest, whole).items[index];
  return (Branch){copy, test->regions, is_equivalent ? whole : copy};
}
