/* The passes, and the manager that runs them. */
#ifndef LOOPSPLIT_PASSES_H
#define LOOPSPLIT_PASSES_H

#include "analysis/text/text.h"

/* What a pass may spoil once it rebuilds expressions, or loops. */
enum { PROPERTIES_OF_EXPRESSIONS = PROPERTY_TRUNCATING | PROPERTY_MACHINE };

/* The growth that allows one split, with few versions. */
enum { LEAN_GROWTH = 8 };

typedef struct {
  const char *name, *summary;
  bool (*run)(Nest *nest); /* True if it changed the nest, which the manager then simplifies. */
  unsigned needs, provides, invalidates;
  const char *alias; /* Another name that it answers to. */
} Pass;

extern const Pass simplify_pass, induction_pass, inline_pass, baseline_pass, plan_pass, plan_last_pass,
    gate_pass, warm_up_pass, branch_pass, version_pass, observe_pass, pin_pass, hoist_pass, promote_pass,
    cyclic_pass, carried_pass, no_wrap_pass, no_wrap_runs_pass, floor_pass, digits_pass, modes_pass,
    stretches_pass, expect_pass, separate_pass, separate_runs_pass, registers_pass, two_quotients_pass,
    runs_pass, tabulate_pass, split_pass, peel_pass, unswitch_pass, strides_pass, probe_pass,
    probe_divisors_pass, specialize_pass, count_pass, reciprocal_pass, tile_pass, rotate_pass, unroll_pass,
    blocks_pass, lanes_pass, flatten_pass, level_pass, order_pass, shapes_pass, fence_pass, audit_pass,
    unversion_pass, decompose_pass, legalize_pass;

/* Null-terminated. */
extern const Pass *const all_passes[];
extern const char default_pipeline[];

/* Called after each pass. Returns null, or an error that stops the pipeline. */
typedef const char *PassObserver(void *context, Nest *nest, const Pass *pass);

/* Runs the comma-separated passes; "default" stands for the plugin's. Returns null or an error, after
   which the nest may only be freed. A wrong order is an error before any pass runs. If "default"
   alone passes the limits, the nest is cleared, read again from `text` and given fewer clauses or a more
   modest pipeline. */
const char *run_pipeline(Nest *nest, const char *text, const char *names, PassObserver *observer,
                         void *context);

/* properties.c: returns the name of a property that the nest claims but lacks, or null. */
const char *find_false_property(Nest *nest);

#endif
