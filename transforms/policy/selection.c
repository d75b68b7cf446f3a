/* Picks the nests of a function, runs the passes on each, and tries the inner loops of a refused one. */
#include "transforms/measure/measure.h"
#include "transforms/passes.h"
#include "transforms/report/report.h"

/* Without a pragma: for a nest to be taken as one. */
enum { LARGEST_AUTOMATIC_NEST = 250, THINNEST_WORK = 8 };

/* What a nest with one version adds for each statement of GIMPLE, in the kernels of `make bench`. */
enum { BYTES_OF_REWRITTEN_STATEMENT = 40 };

/* Why a nest is looked at. */
typedef struct {
  bool asked;     /* For a pragma. */
  bool is_trial;  /* Only to see what would happen. */
  bool is_framed; /* The pragma is on a loop inside. */
} Motive;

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

static bool is_served(SourceFunction *function, SourceLoop *loop, Motive motive) {
  return motive.is_trial || motive.is_framed ||
         (motive.asked ? is_requested(loop) : is_picked(function, loop));
}

static void add_requests(SourceFunction *function, Nest *nest, SourceLoop *root, const Attempt *attempt,
                         Motive motive) {
  const Options *options = function->options;
  nest->settings.cautious = !motive.asked;
  nest->settings.eager = options->eager;
  if (!motive.is_trial) nest->settings.room = room_for(function, root);
  share_stack(&function->stack, &nest->settings);
  nest->settings.growth = options->growth     ? options->growth
                          : is_too_deep(root) ? 1
                                              : default_growth(function, motive.asked);
  EACH_NESTED (stmt, &nest->body) {
    if (source_division(stmt) && enclosing_loop(stmt) && as_loop(enclosing_loop(stmt))->is.frame)
      *as_let(stmt) = (LetData){.kept = true};
    if (stmt->kind != STMT_FOR) continue;
    SourceLoop *loop = attempt->loops.items[stmt->site];
    as_loop(stmt)->clauses = clauses_for(loop);
    if (as_loop(stmt)->clauses.off) as_loop(stmt)->is.off = true;
    if (!is_served(function, loop, motive) || is_seen_short(function, loop)) as_loop(stmt)->is.host = true;
    as_loop(stmt)->is.frame = motive.is_framed && !is_requested(loop);
  }
}

static Finding *add_finding(SourceFunction *function, List *findings, RemarkKind kind, SourceLoop *loop,
                            const char *text) {
  Finding finding = {.kind = kind, .loop = loop, .text = arena_format(function->arena, "%s", text)};
  LIST_ADD_COPY(function->arena, findings, finding);
  return findings->items[findings->count - 1];
}

static void add_findings(SourceFunction *function, List *findings, const Nest *nest, const Attempt *attempt) {
  EACH_ITEM (Remark, remark, nest->remarks)
    if (remark->site != NO_SITE && remark->kind != REMARK_PLAN)
      add_finding(function, findings, remark->kind, attempt->loops.items[remark->site], remark->text);
  EACH_ITEM (Estimate, estimate, (wants_rows(function->options) ? nest->estimates : (List){0})) {
    Finding *finding = add_finding(function, findings, REMARK_PLAN, attempt->loops.items[estimate->site], "");
    finding->gain = estimate->gain;
    finding->bytes = estimate->bytes;
  }
}

static void commit(SourceFunction *function, SourceLoop *root, Nest *nest, Attempt *attempt) {
  attempt->commits = true;
  bool is_watched = wants_rows(function->options);
  EACH_OF (SourceLoop, loop, source_subtree(function, root)) {
    loop->is_replaced = true;
    is_watched |= clauses_for(loop).simd;
  }
  if (is_watched) collect_parts(function, nest, attempt);
  if (!function->options->measure_folder) return;
  plan_measuring(function, root, nest, attempt);
  attempt->after = arena_format(function->arena, "%s", nest_text(nest));
}

static void record_text(SourceFunction *function, SourceLoop *root, Nest *nest, const Attempt *attempt) {
  const Rewrite *shown = show_nest(function, nest, attempt);
  EACH_OF (SourceLoop, loop, source_subtree(function, root)) loop->shown = shown;
}

static void pass_through(Nest *nest) {
  EACH_NESTED (stmt, &nest->body)
    if (stmt->kind == STMT_FOR) nest_rewrote(nest, stmt->site, "lifted and lowered with no pass between");
}

/* The passes see only the text, so a dump replays exactly. */
static const char *run_passes(SourceFunction *function, Nest *nest, Attempt *attempt, const Choice *choice) {
  attempt->before = arena_format(function->arena, "%s", nest_text(nest));
  nest_clear(nest);
  const char *error = nest_parse(nest, attempt->before);
  if (!error && function->options->round_trip)
    pass_through(nest);
  else if (!error)
    error = run_pipeline(nest, attempt->before, "default", NULL, NULL);
  if (!error && choice) error = leave_out_idle_versions(nest, attempt->before, choice);
  if (error) return error;
  if (!tables_have_places(nest)) return "its tables would not fit the stack";
  attempt->after = arena_format(function->arena, "%s", nest_text(nest));
  /* Lowering will read the result back, which the IR's limits might forbid. */
  Nest *result = nest_new();
  if (nest_parse(result, attempt->after)) error = "its rewritten form would be too deeply nested";
  nest_free(result);
  return error;
}

static const char TOO_MANY_SPILLS[] =
    "the loop is left alone because a rewrite could take more than 512 bytes of "
    "stack, which this build conserves; 'max-stack' lifts that limit";

/* A nest that would spill too much starts over with fewer versions. */
static const char *run_within_stack(SourceFunction *function, Nest *nest, Attempt *attempt,
                                    const Choice *choice) {
  const char *error = run_passes(function, nest, attempt, choice);
  for (long growth = LEAN_GROWTH; !error && !spills_fit(&function->stack, nest); growth /= 2) {
    if (!growth) return TOO_MANY_SPILLS;
    nest_clear(nest);
    nest_parse(nest, attempt->before);
    if (nest->settings.growth > growth) nest->settings.growth = growth;
    error = run_passes(function, nest, attempt, choice);
  }
  return error;
}

/* Returns null, or why the nest is left alone. */
static const char *optimize_nest(SourceFunction *function, SourceLoop *root, Motive motive, List *findings) {
  const Choice *choice = motive.is_trial ? NULL : choice_of_nest(function, root);
  if (choice && choice->verdict != VERDICT_KEEP) {
    add_finding(function, findings, REMARK_LIMITED, root, leave_as_chosen(function, root, choice));
    return NULL;
  }
  Attempt *attempt = arena_take(function->arena, sizeof *attempt);
  Nest *nest = nest_new();
  const char *refusal = function->lift(function, root, nest, attempt);
  if (!refusal) refusal = refusal_for_vector_math(function, root, nest);
  if (!refusal) {
    add_requests(function, nest, root, attempt, motive);
    if (choice) plan_as_measured(nest, choice);
    attempt->room = nest->settings.room;
    attempt->growth = nest->settings.growth;
    refusal = run_within_stack(function, nest, attempt, choice);
  }
  if (!motive.is_trial) list_add(function->arena, &function->attempts, attempt);
  if (!refusal && nest->rewritten && !motive.is_trial) commit(function, root, nest, attempt);
  if (!refusal && !motive.is_trial) charge_budget(function, root, attempt->commits ? nest_bytes(nest) : 0);
  if (!refusal) add_findings(function, findings, nest, attempt);
  if (attempt->commits && wants_records(function->options)) record_text(function, root, nest, attempt);
  if (refusal && refusal != TOO_MANY_SPILLS)
    refusal = arena_format(function->arena, "the loop is left alone because %s", refusal);
  nest_free(nest);
  return refusal;
}

static void optimize_or_descend(SourceFunction *function, SourceLoop *loop, Motive motive, List *findings) {
  Clauses clauses = clauses_for(loop);
  if (clauses.off) return;
  bool too_deep = loop->inner.count && is_too_deep(loop);
  Exemption exemption = too_deep ? (Exemption){0} : find_exemption(function, loop);
  if (too_deep) {
    if (loop->pragma || ((!motive.asked || motive.is_trial) && !findings->count))
      add_finding(function, findings, clauses_schedule(&clauses) ? REMARK_DROPPED : REMARK_LIMITED, loop,
                  "the loop is left alone because its loops are nested more than 16 deep; the innermost ones "
                  "get one version");
  } else if (exemption.why) {
    add_finding(function, findings, REMARK_OVERRULED, loop,
                arena_format(function->arena, "the loop stays, as no rewrite would pay: %s", exemption.why));
    loop->awaits_interchange |= exemption.awaits_interchange && !motive.is_trial;
    if (exemption.whole) return;
  } else {
    const char *refusal = optimize_nest(function, loop, motive, findings);
    if (!refusal) return;
    RemarkKind kind = clauses_schedule(&clauses)                       ? REMARK_DROPPED
                      : refusal == TOO_MANY_SPILLS && !clauses.require ? REMARK_LIMITED
                      : survey_of(function, loop)->uses_divider        ? REMARK_MISSED
                                                                       : REMARK_VARYING;
    add_finding(function, findings, kind, loop, refusal);
  }
  EACH_ITEM (SourceLoop, inner, loop->inner) optimize_or_descend(function, inner, motive, findings);
}

static const char *why_unpromising(SourceFunction *function, SourceLoop *loop) {
  const LoopSurvey *survey = survey_of(function, loop);
  if (survey->cold) return "code that GCC takes to be cold";
  if (is_seen_short(function, loop)) return "a loop that the profile shows to run only a few times";
  if (survey->calls && !survey->keeps_divider) return "a loop that has calls, unless it uses the divider";
  return survey->promises || survey->has_digits ? NULL : "a shift, mask or constant divisor of data";
}

static bool holds_promise(SourceFunction *function, SourceLoop *loop, Motive motive) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (holds_promise(function, inner, motive)) return true;
  return !why_unpromising(function, loop) && is_served(function, loop, motive);
}

bool invites_rewrite(SourceFunction *function, SourceLoop *loop) {
  return loop->outer &&
         (loop->pragma || (survey_of(function, loop)->divides && !why_unpromising(function, loop)));
}

/* It adds little to the one loop in it, which would else set up again in each of its rounds. */
static bool only_repeats(SourceFunction *function, SourceLoop *loop) {
  SourceLoop *inner = loop->inner.count == 1 ? loop->inner.items[0] : NULL;
  return inner && !inner->inner.count &&
         survey_of(function, loop)->statements - survey_of(function, inner)->statements <= THINNEST_WORK;
}

static const char *why_unwieldy(SourceFunction *function, SourceLoop *loop) {
  if (holds_pragma(loop)) return "a loop around one that has a pragma";
  if (loop->lacks_room) return "an outer loop that the file's budget has no room to copy";
  bool is_large = loop->inner.count && survey_of(function, loop)->statements > LARGEST_AUTOMATIC_NEST;
  return is_large && !only_repeats(function, loop) ? "an outer loop of more than 250 statements" : NULL;
}

const char *why_not_looked_at(SourceFunction *function, SourceLoop *loop) {
  const char *why = why_unpromising(function, loop);
  if (!why) why = why_unwieldy(function, loop);
  return why ? why : "a gain of less than 15%";
}

/* The loops in it are then nests of their own, and the rest of it is not copied. One that fills a row is
   likely to take most of the time. GCC hoists a division from under an inner loop's test only while that loop
   has one version, so a loop that repeats one around a lone loop stays in the nest. */
static bool lacks_room(SourceFunction *function, SourceLoop *loop, Motive motive) {
  bool holds_work = false;
  EACH_ITEM (SourceLoop, inner, loop->inner)
    holds_work |= holds_promise(function, inner, motive) || survey_of(function, inner)->stores;
  const LoopSurvey *survey = survey_of(function, loop);
  return holds_work && !survey->has_digits && !(survey->repeats_one && loop->inner.count == 1) &&
         (survey->keeps_divider || !only_repeats(function, loop)) &&
         room_for(function, loop) < survey->statements * BYTES_OF_REWRITTEN_STATEMENT;
}

/* This spares automatic mode the lifting of most loops. */
static bool is_worth_a_look(SourceFunction *function, SourceLoop *loop, Motive motive) {
  if (!motive.is_trial && loop->outer && !holds_pragma(loop) && is_known_to_use(function, loop))
    return choice_of_nest(function, loop);
  if (!(function->options->automatic || motive.is_trial) || !loop->outer || holds_pragma(loop) ||
      !holds_promise(function, loop, motive))
    return false;
  if (!motive.is_trial) loop->lacks_room = lacks_room(function, loop, motive);
  return !why_unwieldy(function, loop);
}

static void take_nest(SourceFunction *function, SourceLoop *root, Motive motive, const List *findings,
                      List *all) {
  if (!motive.is_trial) judge_nest(function, root, motive.asked, findings);
  EACH_ITEM (Finding, finding, *findings) list_add(function->arena, all, finding);
}

/* A clause that orders the iterations is for its own loop. */
static bool has_clauses(SourceFunction *function, SourceLoop *loop) {
  EACH_OF (SourceLoop, each, source_subtree(function, loop)) {
    Clauses clauses = clauses_for(each);
    if (clauses.off || clauses_schedule(&clauses)) return true;
  }
  return false;
}

/* True if the loop repeats one that has a pragma and divides, and no other loop in it divides. */
static bool is_frame(SourceFunction *function, SourceLoop *loop) {
  SourceLoop *inner = NULL;
  if (!loop->outer || loop->pragma) return false;
  EACH_ITEM (SourceLoop, each, loop->inner) {
    if (!holds_pragma(each) && !survey_of(function, each)->divides) continue;
    if (inner) return false;
    inner = each;
  }
  if (!inner) return false;
  if (!inner->pragma) return is_frame(function, inner);
  return survey_of(function, inner)->divides && !has_clauses(function, inner);
}

/* The rounds of such a loop then share their guards, set-up and tables, as they would in automatic mode. */
static bool optimize_in_frame(SourceFunction *function, SourceLoop *loop, List *all) {
  if (!is_frame(function, loop) || survey_of(function, loop)->calls || is_too_deep(loop) ||
      survey_of(function, loop)->statements > LARGEST_AUTOMATIC_NEST || find_exemption(function, loop).why)
    return false;
  Motive motive = {.asked = true, .is_framed = true};
  List findings = {0};
  if (optimize_nest(function, loop, motive, &findings)) return false;
  take_nest(function, loop, motive, &findings, all);
  return true;
}

static void consider(SourceFunction *function, SourceLoop *loop, bool is_trial, List *all) {
  Motive motive = {.asked = loop->pragma != NULL, .is_trial = is_trial};
  if (is_trial ? motive.asked : optimize_in_frame(function, loop, all)) return;
  if (!motive.asked && !is_worth_a_look(function, loop, motive)) {
    EACH_ITEM (SourceLoop, inner, loop->inner) consider(function, inner, is_trial, all);
    return;
  }
  List findings = {0};
  optimize_or_descend(function, loop, motive, &findings);
  take_nest(function, loop, motive, &findings, all);
}

List try_automatic_mode(SourceFunction *function) {
  List findings = {0};
  consider(function, function->root, true, &findings);
  return findings;
}

List try_pragma(SourceFunction *function, SourceLoop *loop) {
  List findings = {0};
  optimize_or_descend(function, loop, (Motive){.asked = true, .is_trial = true}, &findings);
  return findings;
}

static bool inlines_arrays(const SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (inlines_arrays(inner)) return true;
  return loop->pragma && loop->pragma->clauses.inlined.count;
}

void optimize_function(SourceFunction *function) {
  function->stack = plan_stack(function->options, &function->frame);
  extend_registers(function);
  /* A producer lies outside the annotated loop, so `inline` takes the function as one nest. */
  Motive motive = {.asked = true};
  List findings = {0};
  List all = {0};
  if (inlines_arrays(function->root) && !optimize_nest(function, function->root, motive, &findings))
    take_nest(function, function->root, motive, &findings, &all);
  else
    consider(function, function->root, false, &all);
  if (function->options->measure_folder) list_left_loops(function, function->root);
  if (function->options->choices) note_unmeasured_loops(function, function->root);
  collect_rows(function, &all);
}
