/* Picks the nests of a function, runs the passes on each, and tries the inner loops of a refused one. */
#include "transforms/passes.h"
#include "transforms/policy/policy.h"

/* Without a pragma: for a loop to be looked at, and for a nest to be taken as one. */
enum { LEAST_PROFILED_TRIPS = 6, LARGEST_AUTOMATIC_NEST = 250 };

static int levels_in(const SourceLoop *loop) {
  int most = 0;
  EACH_ITEM (SourceLoop, inner, loop->inner) {
    int levels = levels_in(inner);
    if (levels > most) most = levels;
  }
  return most + 1;
}

static int levels_around(const SourceLoop *loop) {
  return loop->outer && loop->outer->outer ? 1 + levels_around(loop->outer) : 0;
}

/* GCC's time for each copy of a loop grows fast with its depth: 24 levels took 10 s with all versions. */
static bool is_too_deep(const SourceLoop *loop) {
  return loop->outer && levels_around(loop) + levels_in(loop) > MAX_LOOP_DEPTH;
}

static long committed_nests(const SourceFunction *function) {
  long count = 0;
  EACH_ITEM (Attempt, attempt, function->attempts) count += attempt->commits;
  return count;
}

/* GCC's own time grows faster than a function's size, so nests get less room as they pile up. */
static long default_growth(const SourceFunction *function, bool asked) {
  long earlier = committed_nests(function);
  if (earlier >= 12) return earlier >= 40 ? 1 : 8;
  return asked ? DEFAULT_GROWTH : 64;
}

static void add_requests(const SourceFunction *function, Nest *nest, const SourceLoop *root,
                         const Attempt *attempt, bool asked) {
  const Options *options = function->options;
  nest->settings.cautious = !asked;
  nest->settings.eager = options->eager;
  nest->settings.stack = options->stack;
  nest->settings.growth = options->growth     ? options->growth
                          : is_too_deep(root) ? 1
                                              : default_growth(function, asked);
  EACH_NESTED (stmt, &nest->body) {
    if (stmt->kind != STMT_FOR) continue;
    const SourceLoop *loop = attempt->loops.items[stmt->site];
    stmt->clauses = clauses_for(loop);
    if (stmt->clauses.off) stmt->flags |= FLAG_OFF;
    if (asked && !is_requested(loop)) stmt->flags |= FLAG_HOST;
  }
}

static void add_finding(SourceFunction *function, List *findings, RemarkKind kind, SourceLoop *loop,
                        const char *text) {
  Finding finding = {kind, loop, arena_format(function->arena, "%s", text)};
  list_add(function->arena, findings, arena_copy(function->arena, &finding, sizeof finding));
}

static void pass_through(Nest *nest) {
  EACH_NESTED (stmt, &nest->body)
    if (stmt->kind == STMT_FOR) nest_rewrote(nest, stmt->site, "lifted and lowered with no pass between");
}

/* The passes see only the text, so a dump replays exactly. */
static const char *run_passes(SourceFunction *function, Nest *nest, Attempt *attempt) {
  attempt->before = arena_format(function->arena, "%s", nest_text(nest));
  nest_clear(nest);
  const char *error = nest_parse(nest, attempt->before);
  if (!error && function->options->round_trip)
    pass_through(nest);
  else if (!error)
    error = run_pipeline(nest, attempt->before, "default", NULL, NULL);
  if (error) return error;
  attempt->after = arena_format(function->arena, "%s", nest_text(nest));
  /* Lowering will read the result back, which the IR's limits might forbid. */
  Nest *result = nest_new();
  if (nest_parse(result, attempt->after)) error = "its rewritten form would be too deeply nested";
  nest_free(result);
  return error;
}

/* Returns null, or why the nest is left alone. */
static const char *optimize_nest(SourceFunction *function, SourceLoop *root, bool asked, List *findings) {
  Attempt *attempt = arena_take(function->arena, sizeof *attempt);
  Nest *nest = nest_new();
  const char *refusal = function->lift(function, root, nest, attempt);
  if (!refusal) {
    add_requests(function, nest, root, attempt, asked);
    refusal = run_passes(function, nest, attempt);
  }
  list_add(function->arena, &function->attempts, attempt);
  attempt->commits = !refusal && nest->rewritten && (asked || function->options->automatic);
  EACH_ITEM (Remark, remark, nest->remarks)
    if (!refusal && remark->site != NO_SITE && remark->kind != REMARK_PLAN)
      add_finding(function, findings, remark->kind, attempt->loops.items[remark->site], remark->text);
  if (refusal) refusal = arena_format(function->arena, "the loop is left alone because %s", refusal);
  nest_free(nest);
  return refusal;
}

static void optimize_or_descend(SourceFunction *function, SourceLoop *loop, bool asked, List *findings) {
  Clauses clauses = clauses_for(loop);
  if (clauses.off) return;
  bool too_deep = loop->inner.count && is_too_deep(loop);
  Exemption exemption = too_deep ? (Exemption){0} : find_exemption(function, loop);
  if (too_deep) {
    if (loop->pragma || (!asked && !findings->count))
      add_finding(function, findings, clauses_schedule(&clauses) ? REMARK_DROPPED : REMARK_LIMITED, loop,
                  "the loop is left alone because its loops are nested more than 16 deep; the innermost ones "
                  "get one version");
  } else if (exemption.why) {
    add_finding(function, findings, REMARK_OVERRULED, loop,
                arena_format(function->arena, "the loop stays, as no rewrite would pay: %s", exemption.why));
    if (exemption.whole) return;
  } else {
    const char *refusal = optimize_nest(function, loop, asked, findings);
    if (!refusal) return;
    RemarkKind kind = clauses_schedule(&clauses)                ? REMARK_DROPPED
                      : survey_of(function, loop)->uses_divider ? REMARK_MISSED
                                                                : REMARK_VARYING;
    add_finding(function, findings, kind, loop, refusal);
  }
  EACH_ITEM (SourceLoop, inner, loop->inner) optimize_or_descend(function, inner, asked, findings);
}

static bool holds_promise(SourceFunction *function, SourceLoop *loop) {
  bool has_digits = false;
  EACH_ITEM (SourceLoop, inner, loop->inner) {
    if (holds_promise(function, inner)) return true;
    has_digits |= survey_of(function, inner)->takes_digits;
  }
  const LoopSurvey *survey = survey_of(function, loop);
  bool brief = survey->profiled_trips >= 0 && survey->profiled_trips < LEAST_PROFILED_TRIPS;
  return !survey->cold && !brief && !survey->calls &&
         (survey->uses_divider || survey->picks_divisor || has_digits ||
          (!loop->inner.count && survey->divides_index));
}

/* This spares automatic mode the lifting of most loops. */
static bool is_worth_a_look(SourceFunction *function, SourceLoop *loop) {
  return (function->options->automatic || function->options->report) && loop->outer && !holds_pragma(loop) &&
         holds_promise(function, loop) &&
         (!loop->inner.count || survey_of(function, loop)->statements <= LARGEST_AUTOMATIC_NEST);
}

/* Without `auto`, the report says what a pragma would do, and nothing changes. */
static void consider(SourceFunction *function, SourceLoop *loop) {
  bool asked = loop->pragma != NULL;
  if (!asked && !is_worth_a_look(function, loop)) {
    EACH_ITEM (SourceLoop, inner, loop->inner) consider(function, inner);
    return;
  }
  List findings = {0};
  optimize_or_descend(function, loop, asked, &findings);
  if (asked || function->options->automatic)
    judge_nest(function, loop, asked, &findings);
  else
    suggest_pragmas(function, loop, &findings);
}

static bool inlines_arrays(const SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (inlines_arrays(inner)) return true;
  return loop->pragma && loop->pragma->clauses.inlined.count;
}

void optimize_function(SourceFunction *function) {
  extend_registers(function);
  /* A producer lies outside the annotated loop, so `inline` takes the function as one nest. */
  List findings = {0};
  if (inlines_arrays(function->root) && !optimize_nest(function, function->root, true, &findings))
    judge_nest(function, function->root, true, &findings);
  else
    consider(function, function->root);
}
