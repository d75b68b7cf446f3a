/* The `report` argument: one note for each loop. */
#include "transforms/passes.h"
#include "transforms/policy/policy.h"

#include <string.h>

static const char *join(Arena *arena, const char *first, const char *separator, const char *second) {
  return arena_format(arena, "%s%s%s", first, *first && *second ? separator : "", second);
}

/* A guard concerns all loops inside its own. */
static const char *findings_of_kind(Arena *arena, const List *findings, RemarkKind kind,
                                    const SourceLoop *loop) {
  List seen = {0};
  const char *text = "";
  EACH_ITEM (Finding, finding, *findings) {
    bool applies = finding->kind == kind &&
                   (kind == REMARK_GUARD ? source_loop_holds(finding->loop, loop) : finding->loop == loop);
    EACH_ITEM (const char, known, seen) applies = applies && strcmp(known, finding->text) != 0;
    if (!applies) continue;
    text = join(arena, text, kind == REMARK_GUARD ? ", " : "; ", finding->text);
    list_add(arena, &seen, finding->text);
  }
  return text;
}

void report_nest(SourceFunction *function, SourceLoop *root, const List *findings) {
  Arena *arena = function->arena;
  const char *text = findings_of_kind(arena, findings, REMARK_REWRITE, root);
  const char *guards = findings_of_kind(arena, findings, REMARK_GUARD, root);
  Tone tone = *text && (!root->inner.count || strstr(text, RUNS_REMARK)) ? SAY_NOTE_WITH_SIMD : SAY_NOTE;
  if (*text)
    text =
        join(arena, text, *guards ? "; guarded at run time: " : "; ", *guards ? guards : "no run-time guard");
  for (RemarkKind kind = REMARK_MISSED; kind <= REMARK_OVERRULED; kind++)
    text = join(arena, text, "; ", findings_of_kind(arena, findings, kind, root));
  if (*text) say(function, tone, root, text);
  EACH_ITEM (SourceLoop, inner, root->inner) report_nest(function, inner, findings);
}

void suggest_pragmas(SourceFunction *function, SourceLoop *root, const List *findings) {
  const char *done = findings_of_kind(function->arena, findings, REMARK_REWRITE, root);
  if (*done)
    say(function, SAY_NOTE, root,
        arena_format(function->arena, "'#pragma loopsplit' would pay here: it would have %s", done));
  EACH_ITEM (SourceLoop, inner, root->inner) suggest_pragmas(function, inner, findings);
}
