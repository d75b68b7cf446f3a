/* The passes, the phases that they form, and the manager that runs them. */
#ifndef LOOPSPLIT_PASSES_H
#define LOOPSPLIT_PASSES_H

#include "analysis/text/text.h"
#include "transforms/edit/edit.h"

enum {
  NEEDS_OF_SOURCE_LOOPS = PROPERTY_VERSIONED | PROPERTY_COUNTED | PROPERTY_UNSPLIT,
  NEEDS_OF_STRATEGIES = PROPERTY_VERSIONED | PROPERTY_COUNTED | PROPERTY_UNSCHEDULED,
  SPOILED_BY_SCHEDULES = PROPERTY_UNSPLIT | PROPERTY_UNSCHEDULED
};

/* The growth that allows one split, with few versions. */
enum { LEAN_GROWTH = 8 };

typedef enum { COST_SLIGHT, COST_PROOFS, COST_VERSIONS } PassCost;

typedef struct {
  const char *name, *summary;
  /* It has one of these four. True says that the nest has changed, and the manager then simplifies it. */
  bool (*run)(Nest *nest);
  bool (*each_loop)(Nest *nest, Stmt *loop);
  LoopOrder order;
  void (*each_stmt)(Nest *nest, Stmt *stmt, Facts facts); /* No simplifying follows it. */
  const struct Strategy *strategy;
  unsigned needs, provides;
  unsigned invalidates; /* Beside the properties of expressions, which any pass may spoil. */
  PassCost cost;        /* What it adds much of. A nest that is near the limits goes without it. */
} Pass;

extern const Pass simplify_pass, induction_pass, small_loops_pass, dissolve_pass, gather_first_pass,
    roll_pass, wrapping_pass, inline_pass, baseline_pass, version_pass, observe_pass, promote_pass, pin_pass,
    hoist_pass, modes_pass, multiples_pass, probe_divisors_pass, recheck_pass, cyclic_pass, carried_pass,
    tallies_pass, moves_pass, bits_pass, no_wrap_pass, digits_pass, floor_pass, turns_pass, expect_pass,
    registers_pass, plan_order_pass, build_order_pass, plan_pass, gate_pass, warm_up_pass, build_first_pass,
    build_branches_pass, separate_pass, build_parts_pass, build_periods_pass, separate_runs_pass, tests_pass,
    no_wrap_runs_pass, channels_pass, strides_pass, probe_pass, plan_rest_pass, build_rest_pass, tile_pass,
    rotate_pass, unroll_pass, lanes_pass, plan_vectors_pass, vectors_pass, build_vectors_pass, flatten_pass,
    level_pass, order_pass, shapes_pass, fence_pass, audit_pass, unversion_pass, narrow_pass, decompose_pass,
    legalize_pass, trim_pass;

typedef struct {
  const char *name;
  const Pass *const *passes; /* Up to a null. */
  bool repeats;              /* Until nothing changes. It passes over those whose needs do not hold. */
} Phase;

/* How hard the phases try. */
typedef struct {
  int sweeps; /* Through a phase that repeats, at most. */
  int rounds; /* Of partition. */
  PassCost most_cost;
  long growth;        /* At most, or zero. */
  const char *excuse; /* For the user, unless it is the full effort. */
} Effort;

/* Called after each pass. Returns null, or an error that stops the pipeline. */
typedef const char *PassObserver(void *context, Nest *nest, const Pass *pass);

typedef struct {
  Nest *nest;
  const Effort *effort;
  PassObserver *observer;
  void *context;
  const char *spoilers[PROPERTY_COUNT]; /* The pass that took each property away. */
  const char *error;                    /* Once there is one, nothing more runs. */
} Manager;

/* phases.c. A phase without a name ends the phases, and an effort without a sweep the efforts. */
extern const Phase phases[];
extern const Effort efforts[];
void run_all_phases(Manager *manager);

/* manager.c: true if it changed the nest. */
bool run_phase(Manager *manager, const Phase *phase);
/* Each pass once, in the order of the phases, and then the strategies. */
List all_passes(Arena *arena);
/* Runs the comma-separated passes and phases; "default" stands for the plugin's pipeline. Returns null or an
   error, after which the nest may only be freed. If "default" alone passes the limits, the nest is cleared,
   read again from `text` and given fewer clauses or less effort. */
const char *run_pipeline(Nest *nest, const char *text, const char *names, PassObserver *observer,
                         void *context);

/* properties.c: returns the name of a property that the nest claims but lacks, or null. */
const char *find_false_property(Nest *nest);

#endif
