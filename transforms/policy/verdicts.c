/* Decides which findings are warnings, and whether `require` is met. */
#include "transforms/report/report.h"

void say(SourceFunction *function, Tone tone, const SourceLoop *loop, const char *text) {
  list_add(function->arena, &function->messages,
           arena_copy(function->arena, &(Message){tone, text, loop}, sizeof(Message)));
}

static Tone complaint(const Options *options, bool required) {
  if (options->instrumented) return SAY_NOTHING;
  return required ? SAY_ERROR : options->quiet ? SAY_NOTHING : SAY_WARNING;
}

static bool is_implied(const SourceLoop *loop) { return loop->pragma && !loop->pragma->location; }

static bool is_answered(const SourceLoop *loop, const List *findings) {
  EACH_ITEM (Finding, finding, *findings) {
    RemarkKind kind = finding->kind;
    bool answers = kind == REMARK_REWRITE || kind == REMARK_DROPPED || kind == REMARK_LIMITED ||
                   kind == REMARK_OVERRULED || (kind == REMARK_MISSED && clauses_for(finding->loop).require);
    if (answers && source_loop_holds(loop, finding->loop)) return true;
  }
  return false;
}

static bool holds_schedule(const SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (holds_schedule(inner)) return true;
  Clauses clauses = clauses_for(loop);
  return clauses_schedule(&clauses);
}

/* Null if GCC itself removed what the source had. */
static const char *why_idle(SourceFunction *function, SourceLoop *loop, const List *findings) {
  for (RemarkKind kind = REMARK_MISSED; kind <= REMARK_VARYING; kind++)
    EACH_ITEM (Finding, finding, *findings)
      if (finding->kind == kind && source_loop_holds(loop, finding->loop)) return finding->text;
  if (!loop->pragma->source_divides && !holds_schedule(loop))
    return "this loop has no integer division to remove";
  const LoopSurvey *survey = survey_of(function, loop);
  if (survey->divides || !survey->local_callee) return NULL;
  return arena_format(function->arena,
                      "this loop has no integer division to remove; if '%s' has one, let GCC inline it",
                      survey->local_callee);
}

/* The report has notes of its own. */
static bool takes_notes(const Options *options) { return !options->report && complaint(options, false); }

static bool has_finding(const SourceLoop *loop, const List *findings, RemarkKind first, RemarkKind last) {
  EACH_ITEM (Finding, finding, *findings)
    if (source_loop_holds(loop, finding->loop) && finding->kind >= first && finding->kind <= last)
      return true;
  return false;
}

static const char STAYS_DESPITE_REQUIRE[] =
    "'require' lets it stay: it only forbids a division by a run-time value that is fixed in the loop";

const char *word_on_require(const SourceLoop *loop, const List *findings) {
  const SourceLoop *owner = loop;
  while (owner && (!owner->pragma || is_implied(owner))) owner = owner->outer;
  if (!owner || clauses_for(loop).off || has_finding(loop, findings, REMARK_REWRITE, REMARK_REWRITE))
    return "";
  if (!clauses_for(loop).require)
    return has_finding(loop, findings, REMARK_OVERRULED, REMARK_OVERRULED)
               ? "the cost model overrules the pragma, unless it has 'require'"
               : "";
  if (has_finding(loop, findings, REMARK_MISSED, REMARK_MISSED) ||
      has_finding(loop, findings, REMARK_DROPPED, REMARK_DROPPED))
    return "'require' is not met";
  return has_finding(loop, findings, REMARK_OVERRULED, REMARK_OVERRULED) ? "it stays in spite of 'require'"
                                                                         : STAYS_DESPITE_REQUIRE;
}

static void note(SourceFunction *function, const SourceLoop *loop, const char *text, const char *detail) {
  say(function, SAY_NOTE, loop,
      with_short_first_line(function->arena, with_line(function->arena, text, detail)));
}

/* With `report`, a loop that has findings gets a note for those. */
static void note_cheap_loop(SourceFunction *function, SourceLoop *loop, const List *findings) {
  if (!takes_notes(function->options) &&
      (!function->options->report || has_finding(loop, findings, REMARK_MISSED, REMARK_OVERRULED)))
    return;
  if (clauses_for(loop).require)
    note(function, loop, "the loop stays, though it has 'require': GCC needs no divider for it",
         STAYS_DESPITE_REQUIRE);
  else
    note(function, loop, "the loop stays, as no rewrite would pay: GCC needs no divider for it", "");
}

static void warn_if_idle(SourceFunction *function, SourceLoop *loop, const List *findings) {
  if (!loop->pragma) {
    EACH_ITEM (SourceLoop, inner, loop->inner) warn_if_idle(function, inner, findings);
    return;
  }
  Clauses clauses = clauses_for(loop);
  if (clauses.off || loop->left_for || is_implied(loop) || is_answered(loop, findings)) return;
  const LoopSurvey *survey = survey_of(function, loop);
  bool in_callee = !survey->divides && survey->dividing_callee;
  const char *why = in_callee ? arena_format(function->arena, "the division is in '%s'; let GCC inline it",
                                             survey->dividing_callee)
                              : why_idle(function, loop, findings);
  if (why && !clauses.simd)
    say(function, complaint(function->options, in_callee && clauses.require), loop,
        arena_format(function->arena, "the pragma has no effect: %s", why));
  else if (!why && survey->divides)
    note_cheap_loop(function, loop, findings);
}

static void complain_of(SourceFunction *function, const Finding *finding) {
  bool required = clauses_for(finding->loop).require;
  if (finding->kind == REMARK_DROPPED || (finding->kind == REMARK_MISSED && required))
    say(function, complaint(function->options, required), finding->loop, finding->text);
  if (finding->kind == REMARK_LIMITED && takes_notes(function->options))
    note(function, finding->loop, finding->text, "");
}

/* One note for each loop that gains nothing.  */
static void note_overruling(SourceFunction *function, const Finding *finding, const List *findings) {
  if (finding->kind != REMARK_OVERRULED || !takes_notes(function->options)) return;
  const Finding *first = NULL;
  EACH_ITEM (Finding, other, *findings) {
    if (other->kind == REMARK_REWRITE && source_loop_holds(finding->loop, other->loop)) return;
    if (!first && other->kind == REMARK_OVERRULED && other->loop == finding->loop) first = other;
  }
  if (first == finding)
    note(function, finding->loop, finding->text, word_on_require(finding->loop, findings));
}

void judge_nest(SourceFunction *function, SourceLoop *root, bool asked, const List *findings) {
  EACH_ITEM (Finding, finding, *findings) {
    if (finding->kind == REMARK_GUARD || finding->kind == REMARK_PLAN) continue;
    say(function, finding->kind == REMARK_REWRITE ? SAY_OPTIMIZED : SAY_MISSED, finding->loop, finding->text);
    if (!asked || is_implied(root)) continue;
    complain_of(function, finding);
    note_overruling(function, finding, findings);
  }
  if (asked) warn_if_idle(function, root, findings);
}

Message judge_unserved(Arena *arena, const Options *options, const Clauses *clauses, Unserved cause,
                       const char *subject, bool divides) {
  static const char *const texts[] = {
      [UNSERVED_SUSPENDED] = "the loop is left alone because it suspends its coroutine",
      [UNSERVED_TANGLED] =
          "the loop is left alone because a 'goto' or a 'setjmp' leads into the middle of it",
      [UNSERVED_NO_LOOP] =
          "the pragma has no effect: the loop after it never repeats; put it before the loop that divides",
      [UNSERVED_UNROLLED] = "stays: GCC has already unrolled its loop",
      [UNSERVED_VANISHED] = "did nothing: GCC has already unrolled or removed its loop",
      [UNSERVED_OPENMP_REGION] =
          ("the pragma does not reach a division in the OpenMP region inside this loop; give the "
           "loop there a pragma of its own"),
      [UNSERVED_ARRAY] = "cannot be applied: it is not a local array",
      [UNSERVED_RESULT] = ("cannot be applied: the function builds its result there, which a constructor or "
                           "a destructor may rely on; return a copy")};
  if (clauses->off) return (Message){0};
  bool is_gone = cause == UNSERVED_UNROLLED || cause == UNSERVED_VANISHED;
  const char *text = subject ? arena_format(arena, "'%s' %s", subject, texts[cause]) : texts[cause];
  /* A loop that is gone has no division left to remove, but the other clauses had their own work. */
  Clauses idle = *clauses;
  idle.require = idle.simd;
  const char *names = is_gone ? clauses_text(arena, &idle) : "";
  if (cause == UNSERVED_VANISHED && !*names) return (Message){0};
  if (cause == UNSERVED_VANISHED) text = arena_format(arena, "'%s' %s", names, text);
  if (cause == UNSERVED_UNROLLED && *names)
    text = arena_format(arena, "%s, so '%s' did nothing", text, names);
  bool drops = cause == UNSERVED_ARRAY || cause == UNSERVED_RESULT ||
               (cause == UNSERVED_TANGLED && clauses_schedule(clauses));
  bool fails = (clauses->require && (divides || drops)) || clauses->simd;
  return (Message){.tone = is_gone && !fails ? SAY_NOTHING : complaint(options, fails), .text = text};
}
