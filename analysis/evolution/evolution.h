/* How the values of a loop follow from its index: their slope, their period, and the breakpoints between
   which that slope holds. What a division or a load does depends on the rewrite, so callers may give a rule.

     %i div %d      stands still, and breaks where the quotient steps
     %i mod %d      is linear between the same breakpoints, with the period %d
     min(%i, %n)    is linear, and breaks once */
#ifndef LOOPSPLIT_EVOLUTION_H
#define LOOPSPLIT_EVOLUTION_H

#include "analysis/loops/loops.h"

/* Between two breakpoints. One that wraps is linear only modulo the width of its type. */
typedef enum { SLOPE_NONE, SLOPE_LINEAR, SLOPE_WRAPS, SLOPE_CURVED } Slope;

typedef enum {
  BREAKS_AT_CARRY = 1 << 0, /* A quotient steps. */
  BREAKS_AT_TURN = 1 << 1,  /* A comparison, minimum or maximum turns. */
  BREAKS_AT_WRAP = 1 << 2   /* A type of under 32 bits wraps. Wider ones seldom do. */
} Breaks;

/* How one value moves. Zero is the course of an invariant. */
typedef struct {
  Slope slope;
  unsigned breaks;
  const Expr *period; /* It repeats after so many iterations, unless it is aperiodic. */
  bool aperiodic;
  bool divides;        /* It needs a division that the rule has marked. */
  bool is_unknown;     /* It needs more than the index and invariants. */
  const Stmt *culprit; /* The first statement that made it unknown, or else curved. */
} Course;

static inline bool course_is_wild(Course course) { return course.is_unknown || course.slope == SLOPE_CURVED; }
/* True if, from one carry to the next, it stands still or takes equal steps. */
static inline bool course_is_steady(Course course) {
  return !course_is_wild(course) && !(course.breaks & ~BREAKS_AT_CARRY);
}
static inline bool course_steps(Course course) { return course_is_steady(course) && course.slope; }
static inline bool course_is_grouped(Course course) {
  return course_is_steady(course) && !course.slope && course.breaks;
}
static inline bool course_stands(Course course) { return course_is_steady(course) && !course.slope; }

typedef struct Evolution Evolution;
/* Gives the course of a statement, from the one that it has if nothing is rewritten. */
typedef Course Rule(Evolution *evolution, Stmt *stmt, Course plain);

struct Evolution {
  Nest *nest;
  Stmt *loop;
  const Stmt *scope; /* The loop, or one around it. Only what lies outside is invariant. */
  Rule *rule;        /* Or null. */
  Map courses;       /* Of values and variables. */
  Course tree;       /* Of all that `evolve_tree` has seen so far. */
  bool cuts_turns;   /* The rewrite cuts the loop wherever a test turns, so that is no breakpoint. */
  bool unsettled;    /* A course has changed since this was cleared. */
};

/* courses.c */
/* It knows only the index so far. */
Evolution start_evolution(Nest *nest, Stmt *loop, const Stmt *scope, Rule *rule);
/* Takes in the parts of one statement of the body, and returns all their courses, joined. */
Course evolve_tree(Evolution *evolution, const List *parts);
/* Takes in the whole body. */
void evolve(Evolution *evolution);
/* Of the whole body, with nothing rewritten. */
Evolution plain_evolution(Nest *nest, Stmt *loop);
Course course_of(const Evolution *evolution, const Expr *e);
Course stmt_course(const Evolution *evolution, Stmt *stmt);
Course courses_joined(Course a, Course b);
/* Courses only ever widen. */
void widen_course(Evolution *evolution, const Symbol *symbol, Course course);
static inline Course unknown_course(const Stmt *culprit) {
  return (Course){SLOPE_CURVED, .aperiodic = true, .is_unknown = true, .culprit = culprit};
}

/* breakpoints.c */
typedef enum {
  TURN_OF_TEST,
  TURN_OF_EXTREME, /* A minimum or maximum. */
  TURN_OF_SIGN     /* That of a truncating division's dividend. */
} TurnKind;

/* A breakpoint that comes once. The test has one outcome before `first`, and one from `past` on. For an
   equality, the two are one iteration apart. */
typedef struct {
  TurnKind kind;
  Stmt *at;
  const Atom *test;
  const Expr *first, *past;
  const Expr *rising; /* It is negative before `first`, and only there. */
} Turn;

/* Those that can be computed before the loop, in text order. `wanted` is asked before they have bounds. */
List loop_turns(Nest *nest, const Stmt *loop, bool (*wanted)(Nest *, const Stmt *loop, const Turn *));

#endif
