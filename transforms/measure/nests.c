/* Says what a program built with `measure` is to count in a nest. */
#include "transforms/measure/measure.h"

#include <inttypes.h>
#include <string.h>

_Static_assert((int)REASON_COUNT <= MOST_REASONS, "a nest's figures have room for each reason");

typedef struct {
  SourceFunction *function;
  const Attempt *attempt;
  Nest *nest;
  MeasuredNest *measured;
} Measurer;

static int add_slot(const Measurer *measurer, int kind) {
  MeasuredNest *measured = measurer->measured;
  measured->slots = arena_format(measurer->function->lasting, "%s%c", measured->slots, kind);
  return (int)strlen(measured->slots) - 1;
}

static const Part *part_of(const Measurer *measurer, const Stmt *loop) {
  int index = 0;
  EACH_NESTED (stmt, &measurer->nest->body) {
    if (stmt == loop) break;
    index += stmt->kind == STMT_FOR;
  }
  return measurer->attempt->parts.items[index];
}

static void add_loop(const Measurer *measurer, SourceLoop *source, const Counters *counters) {
  Arena *lasting = measurer->function->lasting;
  MeasuredLoop loop = {*place_of(measurer->function, source), source->number, {0}};
  EACH_ITEM (Pace, pace, counters->paces) {
    if (measurer->attempt->loops.items[pace->site] != source) continue;
    CountedLoop counted = {(int)as_loop(pace->loop)->counter - 1, pace->pace,
                           arena_format(lasting, "%s", version_of(pace->loop)),
                           part_of(measurer, pace->loop)};
    LIST_ADD_COPY(lasting, &loop.counted, counted);
  }
  CountedLoop original = {add_slot(measurer, source->inner.count ? SLOT_LOOP : SLOT_FALLBACK), 1, "original",
                          NULL};
  LIST_ADD_COPY(lasting, &loop.counted, original);
  LIST_ADD_COPY(lasting, &measurer->measured->loops, loop);
}

static void watch_divisions(const Measurer *measurer) {
  Arena *lasting = measurer->function->lasting;
  Nest *lifted = nest_new();
  nest_parse(lifted, measurer->attempt->before);
  EACH_OF (Stmt, let, run_time_divisions(lifted)) {
    WatchedDivision division = {add_slot(measurer, SLOT_DIVISOR), let->site,
                                arena_format(lasting, "%s", let->source_text)};
    LIST_ADD_COPY(lasting, &measurer->measured->divisions, division);
  }
  nest_free(lifted);
}

static void name_nest(Arena *arena, const char *working_folder, MeasuredNest *measured) {
  const char *places = "";
  measured->id = hash_text(hash_mix(measured->key, measured->layout), measured->slots);
  EACH_ITEM (MeasuredLoop, loop, measured->loops) {
    const char *slash = strrchr(loop->place.file, '/');
    places = arena_format(arena, "%s%s:%d,", places, slash ? slash + 1 : loop->place.file, loop->place.line);
    if (*loop->place.file != '/') measured->id = hash_text(measured->id, working_folder);
    measured->id = hash_mix(hash_text(measured->id, loop->place.file), (size_t)loop->place.column);
  }
  measured->id = hash_text(measured->id, places) | 1;
  measured->names = arena_format(arena, ",%016" PRIx64 ",all,%s", measured->id, places);
}

/* GCC hoists a repeated division from under an inner loop's test only if no value lives through the loops.
   With counters, the original of the benchmark `torus_batch1` took twice as long. */
static bool counting_would_slow(SourceFunction *function, SourceLoop *root) {
  EACH_OF (SourceLoop, loop, source_subtree(function, root))
    if (loop->outer && loop->inner.count && survey_of(function, loop)->repeats_one) return true;
  return false;
}

void plan_measuring(SourceFunction *function, SourceLoop *root, Nest *nest, Attempt *attempt) {
  MeasuredNest *measured = arena_take(function->lasting, sizeof *measured);
  Measurer measurer = {function, attempt, nest, measured};
  Counters counters = find_counters(nest, attempt->before);
  *measured = (MeasuredNest){.key = key_of_loop(function, root),
                             .layout = counters.layout,
                             .room = attempt->room,
                             .growth = attempt->growth,
                             .can_switch = !function->scalarizes,
                             .counts_original = !counting_would_slow(function, root),
                             .is_required = holds_requirement(root),
                             .slots = "",
                             .counters = counters.loops.count};
  EACH_ITEM (Stmt, loop, counters.loops)
    as_loop(loop)->counter =
        1 +
        add_slot(&measurer, loop_is_fallback(loop) && loop_is_innermost(loop) ? SLOT_FALLBACK : SLOT_LOOP);
  EACH_OF (SourceLoop, loop, source_subtree(function, root))
    if (loop->outer) add_loop(&measurer, loop, &counters);
  watch_divisions(&measurer);
  EACH_NESTED (stmt, &nest->body) {
    if (stmt->kind == STMT_GUARD) measured->reasons |= UINT64_C(1) << as_guard(stmt)->claim;
    if (stmt->kind == STMT_FOR && as_loop(stmt)->runs_for)
      measured->reasons |= UINT64_C(1) << as_loop(stmt)->runs_for;
  }
  name_nest(function->lasting, function->options->working_folder, measured);
  attempt->measured = measured;
}

void list_left_loops(SourceFunction *function, SourceLoop *loop) {
  if (loop->is_replaced) return;
  const Choice *earlier = loop->left_for ? choice_of_nest(function, loop) : NULL;
  if (earlier || invites_rewrite(function, loop)) {
    Choice choice = {key_of_loop(function, loop), .verdict = earlier ? earlier->verdict : VERDICT_PLAIN};
    LIST_ADD_COPY(function->arena, &function->left_loops, choice);
  }
  if (earlier) return;
  EACH_ITEM (SourceLoop, inner, loop->inner) list_left_loops(function, inner);
}
