/* What the planner has chosen for a loop or a division: steps to build and their parameters, each a name with
   a number. The strategies give them their meaning. */
#ifndef LOOPSPLIT_PLAN_H
#define LOOPSPLIT_PLAN_H

#include "analysis/base/arena.h"

enum { MOST_STEPS = 32 };

/* Steps never change, so copies of a statement share them. Null is the empty plan. */
typedef struct Step {
  const char *name;
  long value; /* Never zero. */
  const struct Step *next;
} Step;

/* The first of that name, or null, and its value, or zero. */
const Step *plan_find(const Step *plan, const char *name);
long plan_get(const Step *plan, const char *name);
bool plan_has(const Step *plan, const char *name, long value);
/* Adds it at the end. A name may have several values. */
const Step *plan_with(Arena *arena, const Step *plan, const char *name, long value);
bool plans_match(const Step *a, const Step *b);

#endif
