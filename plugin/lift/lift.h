/* Reads GIMPLE, and changes nothing. */
#ifndef LOOPSPLIT_LIFT_H
#define LOOPSPLIT_LIFT_H

#include "plugin/origin.h"

/* lift.cc: fills the nest. Returns null, or why it cannot. */
const char *lift(Outline &outline, class loop *root, Nest *nest, Origin *origin);

/* census.cc */
/* For the end of the passes over the whole unit. */
void take_census();
FileBudget *file_budget();

/* stack.cc */
/* For the end of the passes over the whole unit: the call graph loses each function once it is compiled. */
void find_recursion();
StackSurvey survey_stack();

/* survey.cc */
LoopSurvey survey_loop(SourceFunction *function, const SourceLoop *loop);
DivisionSurvey survey_division(gimple *division, class loop *loop);
/* Remembers whether the current function divides outside its loops. GCC compiles callees first. */
void survey_function();

#endif
