/* Turns the findings on a function into one row for each loop that divides or was rewritten. For a loop that
   no pragma covers and that stays, it asks the planner what a pragma would do. */
#include "transforms/report/report.h"

#include <math.h>
#include <string.h>

/* What automatic mode asks for. Below that, the estimate is within the model's error. */
static const double LEAST_SUGGESTED_GAIN = 1.15;

typedef struct {
  SourceFunction *function;
  const List *findings;
  List automatic; /* What automatic mode finds, or would without `functions=`. */
} Reporter;

static bool has_guard(const List *findings, const SourceLoop *loop, Reason reason) {
  EACH_ITEM (Finding, finding, *findings)
    if (finding->kind == REMARK_GUARD && source_loop_holds(finding->loop, loop) &&
        !strcmp(finding->text, reason_claim(reason)))
      return true;
  return false;
}

/* A guard concerns all loops inside its own. */
static const char *guards_of(Arena *arena, const List *findings, const SourceLoop *loop) {
  const char *text = "";
  for (Reason reason = REASON_UNKNOWN; reason < REASON_COUNT; reason++) {
    bool is_implied = (reason == REASON_DIVISOR_NONZERO || reason == REASON_DIVISOR_NOT_MINUS_ONE) &&
                      has_guard(findings, loop, REASON_DIVISOR_POSITIVE);
    if (has_guard(findings, loop, reason) && !is_implied)
      text = joined(arena, text, ", ", reason_claim(reason));
  }
  return *text ? arena_format(arena, "guarded at run time: %s", text) : "no run-time guard";
}

/* A line for each. */
static const char *remarks_on(Arena *arena, const List *findings, const SourceLoop *loop, RemarkKind first,
                              RemarkKind last) {
  const char *text = "";
  EACH_ITEM (Finding, finding, *findings)
    if (finding->loop == loop && finding->kind >= first && finding->kind <= last)
      text = with_line(arena, text, finding->text);
  return text;
}

static const char *rewrites_of(Arena *arena, const List *findings, const SourceLoop *loop) {
  return remarks_on(arena, findings, loop, REMARK_REWRITE, REMARK_REWRITE);
}

/* These only add to another rewrite. So does a table beside a split, unless it is the main version. */
static bool is_side_rewrite(const char *line, const char *rewrites, const SourceLoop *loop) {
  static const char *const starts[] = {"specialized ", "added ", "hoisted ", "folded ",
                                       "kept ",        "moved ", NULL};
  for (const char *const *start = starts; *start; start++)
    if (!strncmp(line, *start, strlen(*start))) return true;
  EACH_ITEM (Part, part, loop->parts)
    if (part->version && !strcmp(part->version, "without the table")) return false;
  return !strncmp(line, "tabulated ", strlen("tabulated ")) && strstr(rewrites, "split ");
}

static const char *main_rewrite_first(Arena *arena, const char *rewrites, const SourceLoop *loop) {
  const char *passed = "";
  for (const char *rest = rewrites; *rest; rest = further_lines(rest)) {
    const char *line = first_line(arena, rest);
    if (!is_side_rewrite(line, rewrites, loop))
      return with_line(arena, with_line(arena, line, passed), further_lines(rest));
    passed = with_line(arena, passed, line);
  }
  return rewrites;
}

/* Shifts and masks are everywhere, so only a pragma hears of those that the planner had no way to remove. */
static const char *leftovers_of(Arena *arena, const List *findings, const SourceLoop *loop) {
  if (is_requested(loop)) return remarks_on(arena, findings, loop, REMARK_MISSED, REMARK_OVERRULED);
  return with_line(arena, remarks_on(arena, findings, loop, REMARK_MISSED, REMARK_VARYING),
                   remarks_on(arena, findings, loop, REMARK_DROPPED, REMARK_OVERRULED));
}

/* The modes of a loop have an estimate each. */
static void add_estimates(Row *row, const List *findings, const SourceLoop *loop) {
  double logarithms = 0;
  int count = 0;
  row->bytes = 0;
  EACH_ITEM (Finding, finding, *findings) {
    if (finding->loop != loop || finding->kind != REMARK_PLAN) continue;
    row->bytes += finding->bytes;
    logarithms += finding->gain > 0 ? log(finding->gain) : 0;
    count += finding->gain > 0;
  }
  row->gain = count ? round(10 * exp(logarithms / count)) / 10 : 0;
}

static const char *gain_text(Arena *arena, double gain) {
  return arena_format(arena, "an estimated %.*f times as fast", gain < 10, gain);
}

static const char *divisions_stay(Arena *arena, const Row *row, const char *why) {
  const char *names = "";
  EACH_ITEM (const char, text, row->place.divisions)
    names = joined(arena, names, ", ", arena_format(arena, "'%s'", text));
  return arena_format(arena, "%s stay%s: %s", *names ? names : "the loop",
                      row->place.divisions.count > 1 ? "" : "s", why);
}

static bool would_pay(Arena *arena, Row *row, const List *findings, const SourceLoop *loop) {
  row->action = rewrites_of(arena, findings, loop);
  add_estimates(row, findings, loop);
  return *row->action && row->gain >= LEAST_SUGGESTED_GAIN;
}

static const char *why_not_automatic(const Reporter *reporter, const Row *row, SourceLoop *loop) {
  SourceFunction *function = reporter->function;
  if (row->automatic) return divisions_stay(function->arena, row, "'functions=' leaves the loop out");
  const char *found = leftovers_of(function->arena, &reporter->automatic, loop);
  if (*found) return found;
  const char *kind = why_not_looked_at(function, loop);
  return divisions_stay(function->arena, row,
                        arena_format(function->arena, "automatic mode leaves %s", kind));
}

static void suggest(const Reporter *reporter, Row *row, SourceLoop *loop, const char *means) {
  Arena *arena = reporter->function->arena;
  const char *caveat = survey_of(reporter->function, loop)->calls ? " if its calls take no time"
                       : loop->inner.count                        ? " if its inner loops are short"
                                                                  : "";
  row->status = STATUS_WOULD_PAY;
  const char *rewrites = main_rewrite_first(arena, row->action, loop);
  const char *advice =
      arena_format(arena, "%s would pay here: it would have %s", means, first_line(arena, rewrites));
  const char *gain = arena_format(arena, "%s%s", gain_text(arena, row->gain), caveat);
  const char *both = joined(arena, advice, "; ", gain);
  row->note = with_line(arena, fits_first_line(both) ? both : with_line(arena, advice, gain),
                        further_lines(rewrites));
  if (reporter->function->options->automatic)
    row->note =
        with_line(arena, with_short_first_line(arena, why_not_automatic(reporter, row, loop)), row->note);
}

static void weigh_unasked(const Reporter *reporter, Row *row, SourceLoop *loop) {
  SourceFunction *function = reporter->function;
  Arena *arena = function->arena;
  row->automatic = *rewrites_of(arena, &reporter->automatic, loop);
  List trial = try_pragma(function, loop);
  bool pragma_pays = would_pay(arena, row, &trial, loop);
  if (pragma_pays && row->place.takes_pragma) return suggest(reporter, row, loop, "'#pragma loopsplit'");
  double gain = *row->action ? row->gain : 0;
  if (would_pay(arena, row, &reporter->automatic, loop))
    return suggest(reporter, row, loop,
                   function->options->automatic ? "picking its function" : "automatic mode");
  const char *why = pragma_pays ? why_not_automatic(reporter, row, loop) : leftovers_of(arena, &trial, loop);
  if (!*why && !survey_of(function, loop)->keeps_divider) return;
  if (!*why)
    why = divisions_stay(arena, row,
                         gain ? arena_format(arena, "a rewrite would be only %s", gain_text(arena, gain))
                              : "no rewrite would pay");
  row->note = row->action = why;
}

static void describe_rewrite(const Reporter *reporter, Row *row, SourceLoop *loop) {
  Arena *arena = reporter->function->arena;
  row->status = STATUS_REWRITTEN;
  row->automatic = !is_requested(loop);
  add_estimates(row, reporter->findings, loop);
  row->note = with_line(arena, main_rewrite_first(arena, row->action, loop),
                        guards_of(arena, reporter->findings, loop));
  row->note = with_line(arena, row->note, leftovers_of(arena, reporter->findings, loop));
  EACH_ITEM (Part, part, loop->parts) row->holds_parts |= part->owner && part->owner != loop;
}

/* A loop over dimensions is the set-up of the loop around it. One over lanes or taps became part of that. */
static bool serves_outer_loop(const Reporter *reporter, SourceLoop *loop, const Row *outer, const char *why) {
  return outer && outer->status != STATUS_STAYS &&
         (survey_of(reporter->function, loop)->takes_digits || (loop->is_replaced && !*why));
}

static void describe(const Reporter *reporter, Row *row, SourceLoop *loop, const Row *outer) {
  SourceFunction *function = reporter->function;
  row->action = rewrites_of(function->arena, reporter->findings, loop);
  if (*row->action) return describe_rewrite(reporter, row, loop);
  const char *why = leftovers_of(function->arena, reporter->findings, loop);
  const LoopSurvey *survey = survey_of(function, loop);
  bool is_silent = serves_outer_loop(reporter, loop, outer, why);
  if (loop->left_for && (*why || row->place.divisions.count))
    row->note = row->action = arena_format(function->arena, "the loop stays, as %s", loop->left_for);
  else if (!is_requested(loop) && !is_silent && (row->place.divisions.count || survey->has_digits))
    weigh_unasked(reporter, row, loop);
  else if (*why)
    row->note = row->action = why;
  else if (clauses_for(loop).off && survey->keeps_divider)
    row->note = row->action = divisions_stay(function->arena, row, "the pragma says 'off'");
  else if (survey->keeps_divider && !is_silent && !loop->is_replaced)
    row->note = row->action = divisions_stay(function->arena, row, "no rewrite would pay");
}

static bool holds_part(const SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (holds_part(inner)) return true;
  return loop->parts.count;
}

static bool holds_dividing_part(SourceFunction *function, SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (holds_dividing_part(function, inner)) return true;
  return loop->parts.count && place_of(function, loop)->divisions.count;
}

/* The clause concerns the innermost loops that divide, or all innermost ones if none does. */
static bool requires_simd(const Reporter *reporter, const Row *row, SourceLoop *loop) {
  SourceFunction *function = reporter->function;
  if (!clauses_for(loop).simd || function->options->instrumented) return false;
  SourceLoop *owner = loop;
  while (!owner->pragma || !owner->pragma->clauses.simd) owner = owner->outer;
  return row->status == STATUS_REWRITTEN || row->place.divisions.count ||
         !holds_dividing_part(function, owner);
}

static bool is_wanted(SourceFunction *function, SourceLoop *loop) {
  return loop->outer && (wants_rows(function->options) || clauses_for(loop).simd);
}

static void add_rows(const Reporter *reporter, SourceLoop *loop, const Row *outer, int depth) {
  SourceFunction *function = reporter->function;
  Arena *lasting = function->lasting;
  Row row = {.depth = depth, .status = STATUS_STAYS, .parts = loop->parts, .shown = loop->shown};
  bool has_findings = false;
  EACH_ITEM (Finding, finding, *reporter->findings) has_findings |= finding->loop == loop;
  if (is_wanted(function, loop) &&
      (has_findings || survey_of(function, loop)->divides || clauses_for(loop).simd)) {
    row.place = *place_of(function, loop);
    describe(reporter, &row, loop, outer);
    row.requires_simd = requires_simd(reporter, &row, loop);
  }
  if (row.status == STATUS_STAYS) row.gain = 0, row.bytes = 0;
  if (row.status == STATUS_STAYS && row.place.is_standard) row.note = NULL;
  /* No one asks what the vectorizer makes of the others. */
  if (row.status == STATUS_WOULD_PAY || (!row.note && !row.requires_simd))
    loop->parts = row.parts = (List){0};
  if (row.note && row.status == STATUS_STAYS)
    row.note = with_line(function->arena, with_short_first_line(function->arena, row.note),
                         word_on_require(loop, reporter->findings));
  if (row.note) row.note = arena_format(lasting, "%s", row.note);
  if (row.note || row.requires_simd) {
    row.action = arena_format(lasting, "%s", on_one_line(function->arena, row.action));
    list_add(function->arena, &function->rows, arena_copy(lasting, &row, sizeof row));
  }
  EACH_ITEM (SourceLoop, inner, loop->inner)
    add_rows(reporter, inner, loop->is_replaced && !row.note ? outer : &row, depth + 1);
}

static void add_blank_part(SourceFunction *function, SourceLoop *loop) {
  list_add(function->lasting, &loop->parts, arena_take(function->lasting, sizeof(Part)));
}

void collect_rows(SourceFunction *function, const List *findings) {
  const Options *options = function->options;
  Reporter reporter = {function, findings, *findings};
  if (wants_rows(options) && (!options->automatic || options->functions.count))
    reporter.automatic = try_automatic_mode(function);
  List loops = source_subtree(function, function->root);
  EACH_ITEM (SourceLoop, loop, loops)
    if (is_wanted(function, loop) && !loop->is_replaced && !loop->inner.count) add_blank_part(function, loop);
  /* A clause may have unrolled all the loops that `require(simd)` is about. */
  EACH_ITEM (SourceLoop, loop, loops)
    if (loop->pragma && loop->pragma->clauses.simd && !holds_part(loop)) add_blank_part(function, loop);
  add_rows(&reporter, function->root, NULL, 0);
}
