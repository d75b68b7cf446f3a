#include <string.h>

#include "analysis/ir/ir.h"

const Step *plan_find(const Step *plan, const char *name) {
  while (plan && strcmp(plan->name, name) != 0) plan = plan->next;
  return plan;
}

long plan_get(const Step *plan, const char *name) { return (plan = plan_find(plan, name)) ? plan->value : 0; }

bool plan_has(const Step *plan, const char *name, long value) {
  return plan && ((plan->value == value && !strcmp(plan->name, name)) || plan_has(plan->next, name, value));
}

static const Step *step_before(Arena *arena, const char *name, long value, const Step *next) {
  return arena_copy(arena, &(Step){name, value, next}, sizeof(Step));
}

const Step *plan_with(Arena *arena, const Step *plan, const char *name, long value) {
  if (!value || plan_has(plan, name, value)) return plan;
  return plan ? step_before(arena, plan->name, plan->value, plan_with(arena, plan->next, name, value))
              : step_before(arena, name, value, NULL);
}

static const Step *plan_without(Arena *arena, const Step *plan, const char *name) {
  if (!plan_get(plan, name)) return plan;
  const Step *rest = plan_without(arena, plan->next, name);
  return strcmp(plan->name, name) != 0 ? step_before(arena, plan->name, plan->value, rest) : rest;
}

bool plans_match(const Step *a, const Step *b) {
  return a == b ||
         (a && b && a->value == b->value && !strcmp(a->name, b->name) && plans_match(a->next, b->next));
}

void set_planned(Stmt *stmt, const char *name, long value) {
  Arena *arena = &stmt->result->expr->pool->arena;
  *plan_of(stmt) = plan_with(arena, plan_without(arena, *plan_of(stmt), name), name, value);
}
