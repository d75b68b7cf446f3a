/* What the parts of `measure` and `use` share with the policy. */
#ifndef LOOPSPLIT_MEASURE_MEASURE_H
#define LOOPSPLIT_MEASURE_MEASURE_H

#include "transforms/policy/policy.h"

/* counters.c */
/* A loop of a finished nest, and the source loop whose iterations it runs. */
typedef struct {
  Stmt *loop;
  int site;
  long pace;
} Pace;

typedef struct {
  List loops; /* Those that get a counter, in the order of the text. */
  List paces;
  uint64_t layout;
} Counters;

/* They are in the arena of `nest`. `source` is its text before the passes. */
Counters find_counters(Nest *nest, const char *source);
/* True if a failed test leads to the loop, and it is the source's code. */
bool loop_is_fallback(const Stmt *loop);
/* The name under which the loop's iterations are shown. */
const char *version_of(const Stmt *loop);
/* Of the nest as lift wrote it: those whose divisor is known only at run time. */
List run_time_divisions(Nest *nest);

/* keys.c */
/* It stays the same from build to build, until the loop's code or its pragmas change. */
uint64_t key_of_loop(SourceFunction *function, SourceLoop *loop);
bool holds_requirement(const SourceLoop *loop);

/* nests.c */
/* Gives the nest's loops their counters, and the attempt what the glue is to measure. */
void plan_measuring(SourceFunction *function, SourceLoop *root, Nest *nest, Attempt *attempt);
/* Lists those that stay, so that `use` can tell them from new ones. An earlier verdict on one stands. */
void list_left_loops(SourceFunction *function, SourceLoop *loop);

/* choices.c */
/* Why a nest with this verdict is not rewritten. */
const char *verdict_cause(Verdict verdict);

/* use.c */
/* Null unless `use` knows the loop, as it is now, for the root of a measured nest. */
const Choice *choice_of_nest(SourceFunction *function, SourceLoop *loop);
/* True if the measured build had this loop, or a nest in it. */
bool is_known_to_use(SourceFunction *function, SourceLoop *loop);
/* Returns the words for a nest that is not kept. */
const char *leave_as_chosen(SourceFunction *function, SourceLoop *root, const Choice *choice);
void note_unmeasured_loops(SourceFunction *function, SourceLoop *loop);
/* For before the passes: has them plan as they did, and for the usual divisors. */
void plan_as_measured(Nest *nest, const Choice *choice);
/* For after them. Returns null or an error. */
const char *leave_out_idle_versions(Nest *nest, const char *source, const Choice *choice);

#endif
