/* The planner: describes each loop, lists its candidates, costs them, and chooses. */
#ifndef LOOPSPLIT_PLANNER_H
#define LOOPSPLIT_PLANNER_H

#include "analysis/cost/cycles.h"
#include "transforms/divisions/tables.h"

enum { USUAL_GROUP = 32 };

typedef enum {
  KIND_BASE,     /* Takes the loop's place, for any trip count and divisor. A plan has one at most. */
  KIND_FRACTION, /* The others are versions beside it. */
  KIND_SHORTCUT,
  KIND_SPLIT,
  KIND_EDGES, /* The split, with loops of their own for partial groups. */
  KIND_TABLE,
  KIND_PERIOD,
  KIND_BLOCKS
} CandidateKind;

/* What it takes to fill a table. */
typedef struct {
  double each_entry, each_group;  /* In each block. */
  double each_residue, each_copy; /* Once, for the columns that repeat. */
  double rows;                    /* How many runs of the loop are likely to share it. */
  long block, longest_period;
  bool has_second_period; /* Which may be too long, whatever the first one is. */
} Fill;

typedef struct {
  CandidateKind kind;
  const char *name;
  unsigned steps; /* Of a plan, a bit for each. */
  long length;    /* Of the period, or of the blocks. */
  Cycles cycles;
  double entry, shared; /* Set-up: for each run of the loop, and what leaves the loop around. */
  double each_run;      /* Of a split, for its totals. */
  bool is_plain;        /* A split that only serves where the table does not. */
  bool overlaps;        /* Its groups are likely to get blocks. */
  bool splits_again;    /* On a constant, which takes a body for each residue. */
  Map methods;
  Fill fill;
  long size, bytes; /* The statements that it adds, and the code that GCC is likely to make of them. */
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
  double share;           /* How likely it is to be the version that runs. */
  bool has_table;         /* Another version tabulates the short groups. */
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
double likely_entries(const Nest *nest, const Stmt *loop);
/* True for a part of a split, which is as long as a group. */
bool loop_is_group(const Stmt *loop);

/* candidates.c */
void list_candidates(Subject *subject, bool may_split);
void list_blocks(Subject *subject);

/* table_price.c */
void describe_table(const Subject *subject, const Table *table, Candidate *candidate);
/* Cycles for each iteration, and for each run of the loop. */
double fill_pace(const Fill *fill, long period);
double fill_set_up(const Fill *fill, long trips, long period);

/* prices.c */
/* Of a loop as GCC compiles it, with its tails. */
long loop_bytes(const Cycles *cycles);
/* Cycles an iteration, in groups of that length. */
double candidate_pace(const Subject *subject, const Candidate *candidate, long period);
/* The same, in the groups that it is for, or else in long ones. */
double usual_pace(const Subject *subject, const Candidate *candidate);
/* The mean of the logarithm of the loop's time, over likely trip counts and divisors, with the chosen
 * candidates. */
double expected_cost(const Subject *subject);
/* How many times as fast a long run of the loop is with the chosen candidates, over likely divisors. */
double expected_speed_up(const Subject *subject);
bool period_is_possible(const Subject *subject, long period);

/* choose.c: marks the candidates to build, for all subjects under one budget. */
void choose_candidates(Nest *nest, const List *subjects);
/* True if it beats the loop as it is by more than the model's error, once set-up is repaid. */
bool promises_enough(const Subject *subject, const Candidate *candidate);
Candidate *chosen_of_kind(const Subject *subject, CandidateKind kind);

/* thresholds.c: writes the choice into the loop's plan, with the break-even point of each version. */
void write_plan(const Subject *subject);

#endif
