/* What the planner has chosen for a loop. Each pass builds its part, and then takes it off the plan. */
#ifndef LOOPSPLIT_PLAN_H
#define LOOPSPLIT_PLAN_H

#include <stdbool.h>

enum { MOST_PERIODS = 5, LONGEST_UNROLLED_PERIOD = 12 };

/* Each step has a number, which is 1 if it needs none. Zero leaves the step out. */
typedef enum {
  PLAN_FROM,    /* Below this trip count, the source's code runs. */
  PLAN_PAYBACK, /* So many iterations, over all runs of the loop, repay the nest's guards and set-up. */
  PLAN_WARM_UP, /* So many iterations run as they are, before any set-up. */
  PLAN_COMPARE,
  PLAN_SPLIT,
  PLAN_SPLIT_FROM, /* The trip count from which the split runs, and */
  PLAN_GROUP,      /* the shortest group that it serves, but for the listed periods. */
  PLAN_FRACTION,   /* From this trip count. */
  PLAN_COUNT,
  PLAN_RECIPROCAL,
  PLAN_BLOCKS, /* The width of the narrowest overlapping block. */
  PLAN_PLAIN,  /* The split keeps one body, and asks nothing of overlap or sign. */
  PLAN_RUNS,
  PLAN_SHARED_FROM,  /* A lower PLAN_SPLIT_FROM, which holds if the loop around makes up the difference. */
  PLAN_SHORTCUT,     /* A version with shorter reciprocals. */
  PLAN_TABLE,        /* From so many iterations that share it, and */
  PLAN_TABLE_GROUP,  /* beside a split, for groups up to this length that are not whole vectors. */
  PLAN_TABLE_SHARED, /* And for all groups up to this length, where many rows share its fill. */
  PLAN_EDGES,        /* The split gives partial groups loops of their own. */
  PLAN_STEPS
} PlanStep;

typedef struct {
  long steps[PLAN_STEPS];
  int period_count;
  long periods[MOST_PERIODS]; /* The lengths of group to unroll, in the order of their tests. */
} Plan;

/* True if a version without a split removes a division. */
static inline bool plan_has_base(const Plan *plan) {
  return plan->steps[PLAN_COMPARE] || plan->steps[PLAN_COUNT] || plan->steps[PLAN_RECIPROCAL] ||
         plan->steps[PLAN_RUNS];
}

#endif
