/* The planner: describes each loop, lists its candidates, costs them, and chooses. */
#ifndef LOOPSPLIT_PLANNER_H
#define LOOPSPLIT_PLANNER_H

#include "analysis/cost/cycles.h"

typedef enum {
  KIND_BASE,     /* Takes the loop's place, for any trip count and divisor. A plan has one at most. */
  KIND_FRACTION, /* The others are versions beside it. */
  KIND_SHORTCUT,
  KIND_SPLIT,
  KIND_PERIOD,
  KIND_BLOCKS
} CandidateKind;

typedef struct {
  CandidateKind kind;
  const char *name;
  unsigned steps; /* Of a plan, a bit for each. */
  long length;    /* Of the period, or of the blocks. */
  Cycles cycles;
  double entry, shared; /* Set-up: for each run of the loop, and what leaves the loop around. */
  bool overlaps;        /* Its groups are likely to get blocks. */
  Map methods;
  long size; /* The statements that it adds. */
  bool chosen;
} Candidate;

/* A loop, as the planner sees it. */
typedef struct {
  Nest *nest;
  Stmt *loop;
  List divisions; /* Those that matter. */
  const Division *split;
  bool forced;            /* The user's word wins. */
  bool falls_back;        /* Short trip counts can run the source's code. */
  bool is_vectorized;     /* By GCC, left as it is. */
  bool has_lost_division; /* To an earlier pass. */
  bool leaves_early;      /* Its bound is not its trip count. */
  double baseline;        /* Cycles an iteration, left as it is. */
  double nest_set_up;     /* What the nest pays before any version. */
  double nest_guards;     /* The part of that which its guards take. */
  double own_guards;      /* What an inner loop pays at every entry. */
  double entries;         /* How many runs are likely to share a set-up. */
  long lanes;
  long trips, period; /* Zero unless known or measured. */
  long most_trips;    /* Zero unless a small bound is proved. */
  Cycles as_is;
  List candidates;
} Subject;

typedef struct {
  double entry, shared;
} SetUp;

/* describe.c */
/* What those of the statements that are guards cost inside loops, and outside all. */
SetUp price_guards(Nest *nest, const List *statements);
Subject *describe_loop(Nest *nest, Stmt *loop);

/* candidates.c */
void list_candidates(Subject *subject, bool may_split);
void list_blocks(Subject *subject);

/* prices.c */
/* Cycles an iteration, in groups of that length. */
double candidate_pace(const Subject *subject, const Candidate *candidate, long period);
/* The same, in the groups that it is for, or else in long ones. */
double usual_pace(const Subject *subject, const Candidate *candidate);
/* The mean of the logarithm of the loop's time, over likely trip counts and divisors, with the chosen
 * candidates. */
double expected_cost(const Subject *subject);
bool period_is_possible(const Subject *subject, long period);

/* choose.c: marks the candidates to build, for all subjects under one budget. */
void choose_candidates(Nest *nest, const List *subjects);
/* True if it beats the loop as it is by more than the model's error, once set-up is repaid. */
bool promises_enough(const Subject *subject, const Candidate *candidate);
Candidate *chosen_of_kind(const Subject *subject, CandidateKind kind);

/* thresholds.c: writes the choice into the loop's plan, with the break-even point of each version. */
void write_plan(const Subject *subject);

#endif
