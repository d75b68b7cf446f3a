/* Checks what each pass needs, and runs passes and phases within the nest's limits. */
#include "analysis/base/spelling.h"
#include "analysis/text/syntax.h"
#include "transforms/clauses/clauses.h"
#include "transforms/finish/finish.h"
#include "transforms/plan/planner.h"

#include <string.h>

enum { PROPERTIES_OF_EXPRESSIONS = PROPERTY_TRUNCATING | PROPERTY_MACHINE };

static const char TOO_BIG[] = "its index expressions grow past the limits; use narrower types, or move part "
                              "of the arithmetic out of the loop";

List all_passes(Arena *arena) {
  List passes = {0};
  for (const Phase *phase = phases; phase->name; phase++)
    for (const Pass *const *pass = phase->passes; *pass; pass++) list_add_once(arena, &passes, *pass);
  for (const Strategy *const *each = strategies; *each; each++) {
    const Strategy *strategy = *each;
    Pass pass = {strategy->name, strategy->summary, .needs = NEEDS_OF_STRATEGIES, .strategy = strategy,
                 .invalidates =
                     PROPERTY_UNSPLIT | (strategy->round == ROUND_VECTORS ? PROPERTY_UNSCHEDULED : 0)};
    LIST_ADD_COPY(arena, &passes, pass);
  }
  return passes;
}

static const char *explain_lack(const Manager *manager, const Pass *pass) {
  Arena *arena = nest_arena(manager->nest);
  int property = __builtin_ctz(pass->needs & ~manager->nest->properties);
  const char *text =
      arena_format(arena, "pass '%s' requires the property '%s'", pass->name, property_names[property]);
  if (manager->spoilers[property])
    return arena_format(arena, "%s, which '%s' invalidates", text, manager->spoilers[property]);
  EACH_OF (const Pass, provider, all_passes(arena))
    if (provider->provides >> property & 1)
      return arena_format(arena, "%s; run '%s' first", text, provider->name);
  return arena_format(arena, "%s, which the input has lost", text);
}

static bool run_pass(Manager *manager, const Pass *pass) {
  Nest *nest = manager->nest;
  if (!manager->error && pass->needs & ~nest->properties) manager->error = explain_lack(manager, pass);
  if (manager->error || pass->cost > manager->effort->most_cost) return false;
  unsigned spoiled =
      (pass->invalidates | PROPERTIES_OF_EXPRESSIONS) & ~(pass->needs & PROPERTIES_OF_EXPRESSIONS);
  for (int i = 0; i < PROPERTY_COUNT; i++)
    if ((spoiled & nest->properties) >> i & 1) manager->spoilers[i] = pass->name;
  nest->properties &= ~spoiled;
  bool changed = pass->run         ? pass->run(nest)
                 : pass->each_loop ? rewrite_loops(nest, pass->order, pass->each_loop)
                                   : pass->strategy && apply_strategy(nest, pass->strategy);
  if (pass->each_stmt) visit_with_facts(nest, &nest->body, (Facts){0}, pass->each_stmt);
  if (changed) simplify_nest(nest);
  nest->properties |= pass->provides;
  if (manager->observer) manager->error = manager->observer(manager->context, nest, pass);
  return changed;
}

/* A phase that repeats has settled once each of its passes in turn has left the nest alone. */
bool run_phase(Manager *manager, const Phase *phase) {
  int count = 0;
  while (phase->passes[count]) count++;
  bool changed = false;
  int idle = 0;
  for (int turn = 0; idle < count && turn < count * (phase->repeats ? manager->effort->sweeps : 1); turn++) {
    const Pass *pass = phase->passes[turn % count];
    bool applies = !phase->repeats || !(pass->needs & ~manager->nest->properties);
    idle = applies && run_pass(manager, pass) ? 0 : idle + 1;
    changed |= !idle;
  }
  if (phase->repeats && idle < count)
    nest_remark(manager->nest, REMARK_PLAN, NO_SITE, "the phase '%s' has not settled", phase->name);
  return changed;
}

static void run_named(Manager *manager, const char *name) {
  Arena *arena = nest_arena(manager->nest);
  if (!strcmp(name, "default")) return run_all_phases(manager);
  List names = {0};
  EACH_OF (const Pass, pass, all_passes(arena)) {
    if (!strcmp(pass->name, name)) return (void)run_pass(manager, pass);
    list_add(arena, &names, pass->name);
  }
  for (const Phase *phase = phases; phase->name; phase++) {
    if (!strcmp(phase->name, name)) return (void)run_phase(manager, phase);
    list_add(arena, &names, phase->name);
  }
  list_add(arena, &names, NULL);
  manager->error =
      arena_format(arena, "unknown pass '%s'%s", name, did_you_mean(arena, name, (const char **)names.items));
}

/* Text that claims nothing is taken to be as lift wrote it, so far as its loops agree. */
static void infer_properties(Nest *nest) {
  for (unsigned property = PROPERTY_UNSPLIT; property <= PROPERTY_UNSCHEDULED; property <<= 1) {
    nest->properties |= property;
    if (find_false_property(nest)) nest->properties &= ~property;
  }
}

static const char *run_checked(Manager *manager, const char *names) {
  Nest *nest = manager->nest;
  const char *claim = find_false_property(nest);
  if (claim) return arena_format(nest_arena(nest), "the nest claims the property '%s' but lacks it", claim);
  if (!nest->properties) infer_properties(nest);
  if (!nest->source_size) nest->source_size = nest_size(nest);
  record_slow_divisions(nest);
  for (size_t length; names += strspn(names, ", "), (length = strcspn(names, ", ")) && !manager->error;
       names += length)
    run_named(manager, arena_format(nest_arena(nest), "%.*s", (int)length, names));
  if (manager->error) return manager->error;
  const Stmt *culprit;
  return text_size(&nest->body) > MAX_STATEMENTS ? TOO_BIG : nest_verify(nest, &culprit);
}

static const char *run_within_limits(Manager manager, const char *names) {
  jmp_buf too_big;
  manager.nest->pool.too_big = &too_big;
  if (setjmp(too_big)) return TOO_BIG;
  const char *error = run_checked(&manager, names);
  manager.nest->pool.too_big = NULL;
  return error;
}

/* Reads the nest again, less so many clauses. False if it has fewer. */
static bool start_over(Nest *nest, const char *text, const Effort *effort, int dropped) {
  nest_clear(nest);
  List loops = nest_parse(nest, text) ? (List){0} : active_loops(nest);
  if (!loops.count) return false;
  if (effort->most_cost < COST_VERSIONS) nest->settings.stack = nest->settings.lanes = 0;
  if (effort->growth && nest->settings.growth > effort->growth) nest->settings.growth = effort->growth;
  nest->is_past_limits = effort->excuse != NULL;
  if (nest->is_past_limits)
    nest_remark(nest, REMARK_CHEAP, ((const Stmt *)loops.items[0])->site,
                "the nest's index expressions are %s", effort->excuse);
  while (dropped && drop_largest_clause(nest)) dropped--;
  return !dropped;
}

/* A nest that passes the limits once its loops are scheduled loses clauses. Any other gets less effort. */
const char *run_pipeline(Nest *nest, const char *text, const char *names, PassObserver *observer,
                         void *context) {
  Manager manager = {nest, efforts, observer, context, .error = NULL};
  const char *error = run_within_limits(manager, names);
  for (int dropped = 0; error == TOO_BIG && !strcmp(names, "default");) {
    bool is_least = !manager.effort[1].sweeps;
    bool blames_clause = is_least || !(nest->properties & PROPERTY_UNSCHEDULED);
    if (!blames_clause || !start_over(nest, text, manager.effort, ++dropped)) {
      if (is_least || !start_over(nest, text, ++manager.effort, dropped = 0)) break;
    }
    error = run_within_limits(manager, names);
  }
  return error;
}
