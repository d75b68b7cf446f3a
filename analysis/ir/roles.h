/* Which of its source loop's iterations a loop runs. Its maker gives it a role; others ask for traits. */
#ifndef LOOPSPLIT_ROLES_H
#define LOOPSPLIT_ROLES_H

#include <stdbool.h>

typedef enum {
  ROLE_SOURCE,  /* All of them. */
  ROLE_SHORT,   /* A few, or those that a better version does not serve. */
  ROLE_GROUPS,  /* One group each. */
  ROLE_RUN,     /* Those of one full group, or between two cuts. */
  ROLE_EDGE,    /* Those of a partial group, or a tail. */
  ROLE_PERIODS, /* One unrolled group each. */
  ROLE_TILES,   /* One tile each. */
  ROLE_TILE,    /* Those of one tile. */
  ROLE_STRIPS,  /* One strip each, which is scanned first. */
  ROLE_STRIP,   /* Those that a scan or a test has passed. */
  ROLE_COUNT
} Role;

typedef enum {
  TRAIT_WHOLE = 1 << 0,    /* It is the source's loop, or a version of it. */
  TRAIT_MAIN = 1 << 1,     /* It may do most of the work, so remarks speak of it. */
  TRAIT_BRIEF = 1 << 2,    /* It is not worth vectors or cuts, and may keep a division. */
  TRAIT_OUTER = 1 << 3,    /* Each iteration holds a loop over several of the source's. */
  TRAIT_STEPWISE = 1 << 4, /* It is a long stretch of the source's iterations, one by one. */
  TRAIT_PART = 1 << 5,     /* A split made it, and it may be split again or get tiles. */
  TRAIT_CLAUSES = 1 << 6,  /* The source's clauses pass to it. */
  TRAIT_SCHEDULED = 1 << 7 /* A clause or `tiles` made it. */
} Trait;

bool role_has(Role role, Trait trait);

#endif
