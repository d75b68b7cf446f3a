/* The planner: describes each loop, asks the strategies for candidates, prices them, and chooses. */
#ifndef LOOPSPLIT_PLANNER_H
#define LOOPSPLIT_PLANNER_H

#include "transforms/plan/strategy.h"

/* describe.c */
/* What those of the statements that are guards cost inside loops, and outside all. An inner loop's trip count
   is no part of that, as its short runs compute it too. */
SetUp price_guards(Nest *nest, const List *statements, const Stmt *loop);
Subject *describe_loop(Nest *nest, Stmt *loop);

/* prices.c */
/* Cycles an iteration, in the groups that it is meant for. */
double usual_pace(const Subject *subject, const Candidate *candidate);
/* The same in groups of that length, with its set-up spread over the mean run of a profile. */
double profiled_pace(const Subject *subject, const Candidate *candidate, long period);
/* The mean of the logarithm of the loop's time, with the chosen candidates, over likely workloads. */
double expected_cost(const Subject *subject);
/* How many times as fast a long run of the loop is with the chosen candidates, over likely divisors. */
double expected_speed_up(const Subject *subject);

/* The same for the divisor and the trip counts of a profile. Gives the loop's cycles in a call of the nest
 * too. */
double profiled_speed_up(const Subject *subject, double *cycles);

/* choose.c */
/* Marks the candidates to build, for all subjects under one budget. */
void choose_candidates(Nest *nest, const List *subjects);
/* The same demand, for a version that is built at once. `gain` is what it takes off `expected_cost`.
   An extra one, which is not the main version, needs room in the file's budget too. */
bool version_pays(const Subject *subject, const char *name, double gain, long bytes, bool is_extra);

/* distances.c: adds to the gate that no load follows closely on its store. */
void gate_distances(Nest *nest, Stmt *loop);

/* thresholds.c: writes the choice into the plans of the loop and its divisions. */
void write_plan(const Subject *subject);

/* plan.c: true if the loop runs faster with these methods of constant divisors than with any candidate.
   `period` is the shortest that they give an index, or zero. */
bool constants_pay(Nest *nest, Stmt *loop, const Map *methods, long period);
/* Builds the strategy's steps. In a nest without plans, it first takes every loop that it can. */
bool apply_strategy(Nest *nest, const Strategy *strategy);

/* build.c. Each is true if it changes the nest. A loop that is copied meanwhile is not missed. */
bool build_step(Nest *nest, const Builder *builder);
bool build_stage(Nest *nest, Stage stage);
/* True if a step is still to make several copies of it. */
bool awaits_copies(const Stmt *loop);

#endif
