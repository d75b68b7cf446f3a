/* Decides which clauses reach which loop. */
#include "transforms/policy/policy.h"

#include <string.h>

bool source_loop_holds(const SourceLoop *outer, const SourceLoop *inner) {
  while (inner && inner != outer) inner = inner->outer;
  return inner != NULL;
}

static void collect_loops(Arena *arena, SourceLoop *loop, List *all) {
  list_add(arena, all, loop);
  EACH_ITEM (SourceLoop, inner, loop->inner) collect_loops(arena, inner, all);
}

List source_subtree(SourceFunction *function, SourceLoop *loop) {
  List all = {0};
  collect_loops(function->arena, loop, &all);
  return all;
}

const LoopSurvey *survey_of(SourceFunction *function, SourceLoop *loop) {
  if (loop->survey) return loop->survey;
  LoopSurvey survey = function->survey(function, loop);
  sum_up_divisions(function->arena, &survey, !loop->inner.count);
  EACH_ITEM (SourceLoop, inner, loop->inner) survey.has_digits |= survey_of(function, inner)->takes_digits;
  return loop->survey = arena_copy(function->arena, &survey, sizeof survey);
}

const Place *place_of(SourceFunction *function, SourceLoop *loop) {
  if (loop->place) return loop->place;
  survey_of(function, loop);
  Place place = function->place(function, loop);
  return loop->place = arena_copy(function->arena, &place, sizeof place);
}

Clauses clauses_for(const SourceLoop *loop) {
  Clauses clauses = loop->pragma ? loop->pragma->clauses : (Clauses){0};
  while ((loop = loop->outer))
    if (loop->pragma) clauses_inherit(&clauses, &loop->pragma->clauses);
  return clauses;
}

bool is_requested(const SourceLoop *loop) { return loop && (loop->pragma || is_requested(loop->outer)); }

bool holds_pragma(const SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (holds_pragma(inner)) return true;
  return loop->pragma != NULL;
}

bool holds_loops(const Clauses *clauses) { return clauses->require; }

void annotate_loop(SourceFunction *function, SourceLoop *loop, Pragma pragma) {
  loop->pragma = arena_copy(function->arena, &pragma, sizeof pragma);
}

void hand_down(SourceFunction *function, SourceLoop *loop, Pragma pragma, bool is_wrapper) {
  Pragma own = loop->pragma
                   ? *loop->pragma
                   : (Pragma){is_wrapper ? pragma.clauses : (Clauses){0}, pragma.location, true, true};
  clauses_inherit(&own.clauses, &pragma.clauses);
  if (loop->pragma || *clauses_text(function->arena, &own.clauses) || !is_requested(loop))
    annotate_loop(function, loop, own);
}

static bool has_name(const List *names, const char *name) {
  EACH_ITEM (const char, known, *names)
    if (!strcmp(known, name)) return true;
  return false;
}

static void add_registers(SourceFunction *function, SourceLoop *loop, const List *arrays) {
  if (loop->pragma) return;
  if (holds_pragma(loop)) {
    EACH_ITEM (SourceLoop, inner, loop->inner) add_registers(function, inner, arrays);
    return;
  }
  Pragma implied = {.source_divides = true};
  EACH_ITEM (const char, name, *arrays)
    if (has_name(&survey_of(function, loop)->subscripted, name) &&
        implied.clauses.registers.count < MAX_ARRAYS)
      list_add(function->arena, &implied.clauses.registers, name);
  if (implied.clauses.registers.count) annotate_loop(function, loop, implied);
}

void extend_registers(SourceFunction *function) {
  List arrays = {0};
  EACH_OF (SourceLoop, loop, source_subtree(function, function->root))
    EACH_ITEM (const char, name, (loop->pragma ? loop->pragma->clauses.registers : (List){0}))
      if (!has_name(&arrays, name)) list_add(function->arena, &arrays, name);
  function->scalarizes = arrays.count > 0;
  if (arrays.count) add_registers(function, function->root, &arrays);
}
