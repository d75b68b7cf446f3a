/* Builds a nest as `use` has chosen. The passes get the limits that they had in the measured build, so they
   make the same loops, and those that did not run are then cut away. */
#include "transforms/measure/measure.h"
#include "transforms/passes.h"

#include <string.h>

static const Choice *choice_for(SourceFunction *function, SourceLoop *loop) {
  const Map *choices = function->options->choices;
  bool may_be_listed = choices && (holds_pragma(loop) || is_requested(loop) ||
                                   (loop->outer && survey_of(function, loop)->divides));
  return may_be_listed ? map_get(choices, as_key(key_of_loop(function, loop))) : NULL;
}

const Choice *choice_of_nest(SourceFunction *function, SourceLoop *loop) {
  const Choice *choice = choice_for(function, loop);
  return choice && choice->verdict != VERDICT_PLAIN ? choice : NULL;
}

bool is_known_to_use(SourceFunction *function, SourceLoop *loop) {
  EACH_OF (SourceLoop, each, (function->options->choices ? source_subtree(function, loop) : (List){0}))
    if (choice_of_nest(function, each)) return true;
  return choice_for(function, loop);
}

const char *leave_as_chosen(SourceFunction *function, SourceLoop *root, const Choice *choice) {
  EACH_OF (SourceLoop, loop, source_subtree(function, root)) loop->left_for = verdict_cause(choice->verdict);
  const char *text = arena_format(function->arena, "the loop stays, as %s", root->left_for);
  if (holds_requirement(root) ||
      (choice->verdict == VERDICT_WRONG && !holds_pragma(root) && !is_requested(root)))
    say(function, function->options->quiet ? SAY_NOTHING : SAY_WARNING, root, text);
  return text;
}

void note_unmeasured_loops(SourceFunction *function, SourceLoop *loop) {
  if (function->options->quiet || choice_of_nest(function, loop)) return;
  if (invites_rewrite(function, loop) && !choice_for(function, loop))
    return say(function, SAY_NOTE, loop,
               "the loop is new or has changed since it was measured, so it is treated as unmeasured");
  EACH_ITEM (SourceLoop, inner, loop->inner) note_unmeasured_loops(function, inner);
}

void plan_as_measured(Nest *nest, const Choice *choice) {
  if (!choice->growth) return;
  nest->settings.room = choice->room;
  nest->settings.growth = choice->growth;
  List divisions = run_time_divisions(nest);
  for (int i = 0; i < divisions.count && i < choice->usual.count; i++) {
    as_let(divisions.items[i])->dominant = (long)(size_t)choice->usual.items[i];
    nest->settings.measured = !nest->settings.profiled; /* A profile has had its own say on divisors. */
  }
}

static bool has_version(const List *loops, const Stmt *loop) {
  EACH_ITEM (Stmt, other, *loops)
    if (other->site == loop->site && !strcmp(version_of(other), version_of(loop))) return true;
  return false;
}

static List loops_that_ran(Nest *nest, const Counters *counters, const Choice *choice) {
  List ran = {0};
  for (int i = 0; i < counters->loops.count && counters->layout == choice->layout; i++)
    if (list_has(&choice->ran, as_key((size_t)i))) list_add(nest_arena(nest), &ran, counters->loops.items[i]);
  return ran;
}

/* The main version stands in for one that ran and is gone. The usual divisors keep it in any case, and lose
   only the versions that are known not to have run. */
static List match_by_name(Nest *nest, const List *loops, const List *measured, const List *ran) {
  bool lacks_one = false;
  EACH_ITEM (Stmt, loop, *ran) lacks_one |= !has_version(loops, loop);
  List like = {0};
  EACH_ITEM (Stmt, loop, *loops) {
    bool is_main = !as_loop(loop)->version_name && !stmt_is_frozen(loop);
    bool stands_in =
        as_loop(loop)->is.observed ? is_main || !has_version(measured, loop) : is_main && lacks_one;
    if (loop_is_innermost(loop) && (stands_in || has_version(ran, loop)))
      list_add(nest_arena(nest), &like, loop);
  }
  return like;
}

/* A version for the usual divisors changes the others, so the nest is built once more as it was measured. */
static List loops_like_those_that_ran(Nest *nest, const Counters *counters, const char *source,
                                      const Choice *choice) {
  Nest *measured = nest_new();
  nest_parse(measured, source);
  measured->settings.measured = false;
  const char *text = arena_format(nest_arena(nest), "%s", nest_text(measured));
  List like = {0};
  if (!run_pipeline(measured, text, "default", NULL, NULL)) {
    Counters its = find_counters(measured, source);
    List ran = loops_that_ran(measured, &its, choice);
    if (ran.count) like = match_by_name(nest, &counters->loops, &its.loops, &ran);
  }
  nest_free(measured);
  return like;
}

static bool holds_any(const Stmt *loop, const List *loops) {
  EACH_ITEM (Stmt, other, *loops)
    if (stmt_contains(loop, other)) return true;
  return false;
}

/* A version under an outer loop may have no fallback to go to. Without vectors it is small, and it still
   beats a source that needs the divider. */
static void shrink_version(const Nest *nest, Stmt *loop) {
  bool had_divider = false;
  EACH_ITEM (Remark, division, nest->slow_divisions) had_divider |= division->site == loop->site;
  if (!had_divider || !loop_length_varies(loop)) return;
  as_loop(loop)->is.scalar = true;
  as_loop(loop)->scalar_cause = "this version did not run when it was measured";
}

const char *leave_out_idle_versions(Nest *nest, const char *source, const Choice *choice) {
  Counters counters = find_counters(nest, source);
  List busy = counters.layout != choice->layout && nest->settings.measured
                  ? loops_like_those_that_ran(nest, &counters, source, choice)
                  : loops_that_ran(nest, &counters, choice);
  if (!busy.count) return NULL;
  EACH_NESTED (stmt, &nest->body)
    if (stmt->kind == STMT_FOR) as_loop(stmt)->is.idle = !holds_any(stmt, &busy);
  EACH_ITEM (Stmt, loop, counters.loops)
    if (!has_version(&busy, loop)) shrink_version(nest, loop);
  return run_pipeline(nest, NULL, "trim", NULL, NULL);
}
