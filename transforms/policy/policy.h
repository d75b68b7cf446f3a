/* What the parts of the policy share. */
#ifndef LOOPSPLIT_POLICY_H
#define LOOPSPLIT_POLICY_H

#include "transforms/core.h"

/* A remark on a nest, tied to its source loop. An estimate is one of the kind REMARK_PLAN, without text. */
typedef struct {
  RemarkKind kind;
  SourceLoop *loop;
  const char *text;
  double gain;
  long bytes;
} Finding;

/* requests.c */
bool source_loop_holds(const SourceLoop *outer, const SourceLoop *inner);
/* The loop and all in it, outer ones first. */
List source_subtree(SourceFunction *function, SourceLoop *loop);
const LoopSurvey *survey_of(SourceFunction *function, SourceLoop *loop);
const Place *place_of(SourceFunction *function, SourceLoop *loop);
/* The loop's own clauses, with the `require`, `off` and `expect` of the loops around it. */
Clauses clauses_for(const SourceLoop *loop);
bool is_requested(const SourceLoop *loop);
bool holds_pragma(const SourceLoop *loop);
/* Gives each `registers` clause to the other loops that subscript its array. */
void extend_registers(SourceFunction *function);

/* budget.c */
/* The bytes that the nest under the loop may add. */
long room_for(SourceFunction *function, SourceLoop *loop);
void charge_budget(SourceFunction *function, SourceLoop *loop, long bytes);

/* divisions.c */
void sum_up_divisions(Arena *arena, LoopSurvey *survey, bool is_innermost);

/* vector_math.c: null, or why the lifted nest must be left alone. */
const char *refusal_for_vector_math(SourceFunction *function, SourceLoop *root, Nest *nest);

/* exemptions.c */
typedef struct {
  const char *why; /* Null if the loop is not exempt. */
  bool whole;      /* The loops in it are too. */
  bool awaits_interchange;
} Exemption;

/* True if a clause in the nest, or an argument for tests, overrules all estimates. */
bool insists(const SourceFunction *function, const SourceLoop *loop);
/* True for an innermost loop that a profile shows to be too short for any rewrite. */
bool is_seen_short(SourceFunction *function, SourceLoop *loop);
Exemption find_exemption(SourceFunction *function, SourceLoop *loop);

/* stack.c */
StackPlan plan_stack(const Options *options, const StackSurvey *survey);
/* Parts the plan's bytes between tables and lanes. */
void share_stack(const StackPlan *plan, Settings *settings);
/* True if each table fits its place, and no two have one at the same time. */
bool tables_have_places(const Nest *nest);
/* False if the rewritten nest has so many values that GCC might spill more than the plan allows. */
bool spills_fit(const StackPlan *plan, Nest *nest);

/* verdicts.c */
void say(SourceFunction *function, Tone tone, const SourceLoop *loop, const char *text);
/* Says what became of the nest under `root`. `asked` says that a pragma asked for it. */
void judge_nest(SourceFunction *function, SourceLoop *root, bool asked, const List *findings);

/* functions.c: true unless `functions=` keeps automatic mode from the loop. */
bool is_picked(SourceFunction *function, SourceLoop *loop);

/* selection.c: these return findings, and change nothing. */
List try_pragma(SourceFunction *function, SourceLoop *loop);
/* As without `functions=`. */
List try_automatic_mode(SourceFunction *function);
/* True if the loop itself has a pragma, or a division that automatic mode looks at. */
bool invites_rewrite(SourceFunction *function, SourceLoop *loop);
/* The kind of loop that it is, for which automatic mode does not lift it. */
const char *why_not_looked_at(SourceFunction *function, SourceLoop *loop);

#endif
