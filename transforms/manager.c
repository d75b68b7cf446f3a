/* Orders passes by their declared properties, and runs them within the nest's limits. */
#include "analysis/base/spelling.h"
#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "analysis/text/syntax.h"
#include "transforms/clauses/limits.h"
#include "transforms/edit/simplify.h"
#include "transforms/finish/audit.h"
#include "transforms/passes.h"

#include <string.h>

const Pass *const all_passes[] = {&simplify_pass,
                                  &induction_pass,
                                  &inline_pass,
                                  &baseline_pass,
                                  &version_pass,
                                  &observe_pass,
                                  &pin_pass,
                                  &hoist_pass,
                                  &promote_pass,
                                  &cyclic_pass,
                                  &carried_pass,
                                  &no_wrap_pass,
                                  &no_wrap_runs_pass,
                                  &floor_pass,
                                  &digits_pass,
                                  &modes_pass,
                                  &stretches_pass,
                                  &expect_pass,
                                  &separate_pass,
                                  &separate_runs_pass,
                                  &registers_pass,
                                  &plan_pass,
                                  &plan_last_pass,
                                  &gate_pass,
                                  &warm_up_pass,
                                  &branch_pass,
                                  &two_quotients_pass,
                                  &runs_pass,
                                  &split_pass,
                                  &peel_pass,
                                  &unswitch_pass,
                                  &strides_pass,
                                  &probe_pass,
                                  &probe_divisors_pass,
                                  &specialize_pass,
                                  &count_pass,
                                  &reciprocal_pass,
                                  &tile_pass,
                                  &rotate_pass,
                                  &unroll_pass,
                                  &blocks_pass,
                                  &flatten_pass,
                                  &level_pass,
                                  &order_pass,
                                  &fence_pass,
                                  &audit_pass,
                                  &unversion_pass,
                                  &decompose_pass,
                                  &legalize_pass,
                                  &tabulate_pass,
                                  &lanes_pass,
                                  &shapes_pass,
                                  NULL};

#define LAST_PASSES                                                                                          \
  "count,reciprocal,hoist,tile,rotate,unroll,lanes,blocks,flatten,level,order,shapes,fence,audit,"           \
  "unversion,decompose,legalize"

/* A split can expose another, so the middle repeats. */
const char default_pipeline[] =
    "simplify,induction,inline,baseline,version,observe,promote,pin,hoist,induction,modes,probe-divisors,pin,"
    "hoist,observe,induction,cyclic,induction,carried,no-wrap,digits,no-wrap,floor,no-wrap,digits,modes,"
    "stretches,expect,hoist,registers,plan,gate,warm-up,tabulate,branch,separate,two-quotients,runs,split,"
    "peel,hoist,promote,induction,no-wrap,specialize,plan,tabulate,branch,two-quotients,split,peel,hoist,"
    "specialize,peel,hoist,separate-runs,hoist,unswitch,hoist,no-wrap-runs,strides,separate-runs,hoist,probe,"
    "hoist,promote,induction,plan-last," LAST_PASSES;

/* For a nest that takes the default past the limits: one split, with few versions. */
static const char lean_pipeline[] =
    "simplify,induction,inline,baseline,version,pin,hoist,induction,cyclic,no-wrap,digits,expect,hoist,"
    "registers,plan,gate,warm-up,branch,two-quotients,runs,split,hoist,plan-last," LAST_PASSES;
/* For one that is too much even then. It needs few proofs. */
static const char modest_pipeline[] = "simplify,induction,inline,baseline,version,hoist,induction,expect,"
                                      "registers,plan-last,gate,warm-up," LAST_PASSES;

static const char TOO_BIG[] = "its index expressions grow past the limits; use narrower types, or move part "
                              "of the arithmetic out of the loop";

enum { MAX_PASSES = sizeof all_passes / sizeof *all_passes };

/* The pass goes by the name that it was asked for by. */
static const Pass *find_pass(Arena *arena, const char *name) {
  for (const Pass *const *pass = all_passes; *pass; pass++) {
    if (!strcmp((*pass)->name, name)) return *pass;
    if (!(*pass)->alias || strcmp((*pass)->alias, name) != 0) continue;
    Pass *renamed = arena_copy(arena, *pass, sizeof **pass);
    renamed->name = name;
    return renamed;
  }
  return NULL;
}

static const char *read_names(Nest *nest, const char *names, List *pipeline) {
  Arena *arena = nest_arena(nest);
  const char *known[MAX_PASSES] = {0};
  for (int i = 0; all_passes[i]; i++) known[i] = all_passes[i]->name;
  for (size_t length; names += strspn(names, ", "), (length = strcspn(names, ", ")); names += length) {
    const char *name = arena_format(arena, "%.*s", (int)length, names);
    const Pass *pass = find_pass(arena, name);
    if (pass)
      list_add(arena, pipeline, pass);
    else if (!strcmp(name, "default"))
      read_names(nest, default_pipeline, pipeline);
    else
      return arena_format(arena, "unknown pass '%s'%s", name, did_you_mean(arena, name, known));
  }
  return NULL;
}

static const char *explain_lack(Nest *nest, const Pass *pass, int property, const Pass *spoiler) {
  const char *text = arena_format(nest_arena(nest), "pass '%s' requires the property '%s'", pass->name,
                                  property_names[property]);
  if (spoiler) return arena_format(nest_arena(nest), "%s, which '%s' invalidates", text, spoiler->name);
  for (const Pass *const *provider = all_passes; *provider; provider++)
    if ((*provider)->provides >> property & 1)
      return arena_format(nest_arena(nest), "%s; run '%s' first", text, (*provider)->name);
  return arena_format(nest_arena(nest), "%s, which the input has lost", text);
}

static const char *check_order(Nest *nest, const List *pipeline) {
  unsigned held = nest->properties;
  const Pass *spoilers[PROPERTY_COUNT] = {0};
  EACH_ITEM (const Pass, pass, *pipeline) {
    for (int i = 0; i < PROPERTY_COUNT; i++) {
      if ((pass->needs & ~held) >> i & 1) return explain_lack(nest, pass, i, spoilers[i]);
      if ((pass->invalidates & held) >> i & 1) spoilers[i] = pass;
    }
    held = (held & ~pass->invalidates) | pass->provides;
  }
  return NULL;
}

/* Text that claims nothing is taken to be as lift wrote it, so far as its loops agree. */
static void infer_properties(Nest *nest) {
  for (unsigned property = PROPERTY_UNSPLIT; property <= PROPERTY_UNSCHEDULED; property <<= 1) {
    nest->properties |= property;
    if (find_false_property(nest)) nest->properties &= ~property;
  }
}

static const char *run_passes(Nest *nest, const List *pipeline, PassObserver *observer, void *context) {
  EACH_ITEM (const Pass, pass, *pipeline) {
    nest->properties &= ~(pass->invalidates & PROPERTY_UNSCHEDULED);
    bool changed = pass->run(nest);
    if (changed && pass != &simplify_pass && !(pass->provides & (PROPERTY_TRUNCATING | PROPERTY_MACHINE)))
      simplify_nest(nest);
    nest->properties = (nest->properties & ~pass->invalidates) | pass->provides;
    const char *error = observer ? observer(context, nest, pass) : NULL;
    if (error) return error;
  }
  if (text_size(&nest->body) > MAX_STATEMENTS) return TOO_BIG;
  const Stmt *culprit;
  return nest_verify(nest, &culprit);
}

static const char *run_checked(Nest *nest, const char *names, PassObserver *observer, void *context) {
  List pipeline = {0};
  const char *error = read_names(nest, names, &pipeline);
  if (error) return error;
  const char *claim = find_false_property(nest);
  if (claim) return arena_format(nest_arena(nest), "the nest claims the property '%s' but lacks it", claim);
  if (!nest->properties) infer_properties(nest);
  if (!nest->source_size) nest->source_size = nest_size(nest);
  record_slow_divisions(nest);
  error = check_order(nest, &pipeline);
  return error ? error : run_passes(nest, &pipeline, observer, context);
}

static const char *run_within_limits(Nest *nest, const char *names, PassObserver *observer, void *context) {
  jmp_buf too_big;
  nest->pool.too_big = &too_big;
  if (setjmp(too_big)) return TOO_BIG;
  const char *error = run_checked(nest, names, observer, context);
  nest->pool.too_big = NULL;
  return error;
}

typedef enum { EFFORT_FULL, EFFORT_LEAN, EFFORT_MODEST } Effort;

/* Reads the nest again, less so many clauses. False if it has fewer. */
static bool start_over(Nest *nest, const char *text, Effort effort, int dropped) {
  nest_clear(nest);
  List loops = nest_parse(nest, text) ? (List){0} : active_loops(nest);
  if (!loops.count) return false;
  if (effort) nest->settings.stack = nest->settings.lanes = 0;
  if (effort == EFFORT_LEAN && nest->settings.growth > LEAN_GROWTH) nest->settings.growth = LEAN_GROWTH;
  if (effort)
    nest_remark(nest, REMARK_CHEAP, ((const Stmt *)loops.items[0])->site,
                "the nest's index expressions are too %s",
                effort == EFFORT_LEAN ? "large for more than a plain split" : "complex for a split");
  while (dropped && drop_largest_clause(nest)) dropped--;
  return !dropped;
}

/* A nest that passes the limits once its loops are scheduled loses clauses, one by one. Any other loses its
 * versions first, and then its splits. */
const char *run_pipeline(Nest *nest, const char *text, const char *names, PassObserver *observer,
                         void *context) {
  const char *const pipelines[] = {names, lean_pipeline, modest_pipeline};
  const char *error = run_within_limits(nest, names, observer, context);
  Effort effort = EFFORT_FULL;
  for (int dropped = 0; error == TOO_BIG && !strcmp(names, "default");) {
    bool blames_clause = effort == EFFORT_MODEST || !(nest->properties & PROPERTY_UNSCHEDULED);
    if (!blames_clause || !start_over(nest, text, effort, ++dropped)) {
      if (effort == EFFORT_MODEST || !start_over(nest, text, ++effort, dropped = 0)) break;
    }
    error = run_within_limits(nest, pipelines[effort], observer, context);
  }
  return error;
}
