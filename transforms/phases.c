/* The plugin's pipeline. docs/architecture.md says why it ends. */
#include "transforms/passes.h"

enum {
  ENTER,
  CANONICAL,
  REQUESTS,
  NEST,
  PARTITION,
  PERIODS,
  SPECIALIZE,
  REPLACE,
  SCHEDULE,
  SIMD,
  PROTECT,
  FINISH
};

#define PASSES(...)                                                                                          \
  .passes = (const Pass *const[]) { __VA_ARGS__, NULL }

const Phase phases[] = {
    [ENTER] = {"enter", PASSES(&simplify_pass, &induction_pass, &small_loops_pass, &dissolve_pass,
                               &inline_pass, &baseline_pass, &version_pass)},
    [CANONICAL] = {"canonical",
                   PASSES(&promote_pass, &pin_pass, &hoist_pass, &induction_pass, &gather_first_pass,
                          &roll_pass, &modes_pass, &multiples_pass, &probe_divisors_pass, &cyclic_pass,
                          &wrapping_pass, &carried_pass, &tallies_pass, &no_wrap_pass, &digits_pass,
                          &floor_pass, &turns_pass, &moves_pass, &recheck_pass),
                   .repeats = true},
    [REQUESTS] = {"requests", PASSES(&expect_pass, &observe_pass, &hoist_pass, &registers_pass)},
    [NEST] = {"nest", PASSES(&plan_order_pass, &gate_pass, &build_order_pass)},
    [PARTITION] = {"partition", PASSES(&plan_pass, &gate_pass, &warm_up_pass, &build_first_pass,
                                       &build_branches_pass, &separate_pass, &build_parts_pass)},
    [PERIODS] = {"periods", PASSES(&build_periods_pass)},
    [SPECIALIZE] = {"specialize", PASSES(&channels_pass, &separate_runs_pass, &hoist_pass, &tests_pass,
                                         &hoist_pass, &bits_pass, &hoist_pass, &no_wrap_runs_pass,
                                         &strides_pass, &separate_runs_pass, &hoist_pass, &probe_pass)},
    [REPLACE] = {"replace",
                 PASSES(&plan_rest_pass, &gate_pass, &warm_up_pass, &build_rest_pass, &hoist_pass)},
    [SCHEDULE] = {"schedule", PASSES(&tile_pass, &rotate_pass, &unroll_pass)},
    [SIMD] = {"simd",
              PASSES(&lanes_pass, &plan_vectors_pass, &vectors_pass, &build_vectors_pass, &flatten_pass)},
    [PROTECT] = {"protect", PASSES(&level_pass, &order_pass, &shapes_pass, &fence_pass)},
    [FINISH] = {"finish", PASSES(&audit_pass, &unversion_pass, &narrow_pass, &decompose_pass, &legalize_pass,
                                 &trim_pass)},
    {0}};

const Effort efforts[] = {
    {.sweeps = 6, .rounds = 2, COST_VERSIONS},
    {.sweeps = 2, .rounds = 1, COST_PROOFS, LEAN_GROWTH, "too large for more than a plain split"},
    {.sweeps = 1, .rounds = 0, COST_SLIGHT, 0, "too complex for a split"},
    {0}};

static bool run(Manager *manager, int phase) { return run_phase(manager, &phases[phase]); }

void run_all_phases(Manager *manager) {
  run(manager, ENTER);
  run(manager, CANONICAL);
  run(manager, REQUESTS);
  /* A split can expose another. An interchange makes new loops, which get as many rounds as the source's. */
  for (int round = 0, rounds = manager->effort->rounds; round < rounds; round++) {
    if (round < manager->effort->rounds && run(manager, NEST)) {
      run(manager, CANONICAL);
      rounds = round + manager->effort->rounds;
    }
    run(manager, PARTITION);
    run(manager, CANONICAL);
    if (run(manager, PERIODS)) run(manager, CANONICAL);
  }
  if (run(manager, SPECIALIZE)) run(manager, CANONICAL);
  run(manager, REPLACE);
  run(manager, SCHEDULE);
  run(manager, SIMD);
  run(manager, PROTECT);
  run(manager, FINISH);
}
