/* Takes the steps off the plans, stage by stage, and has their strategies build them. */
#include "transforms/edit/simplify.h"
#include "transforms/passes.h"
#include "transforms/plan/planner.h"

#define EACH_BUILDER(builder)                                                                                \
  for (const Strategy *const *strategy = strategies; *strategy; strategy++)                                  \
    for (const Builder *builder = (*strategy)->builders;                                                     \
         builder < (*strategy)->builders + MOST_BUILDERS && builder->step; builder++)

static Stmt *next_with_step(Nest *nest, const Builder *builder) {
  Stmt *found = NULL;
  EACH_NESTED (loop, &nest->body)
    if (loop->kind == STMT_FOR && planned(loop, builder->step) && !stmt_is_frozen(loop) &&
        !(found && builder->outer_first))
      found = loop;
  return found;
}

bool build_step(Nest *nest, const Builder *builder) {
  bool changed = false;
  for (Stmt *loop; (loop = next_with_step(nest, builder));) {
    long value = planned(loop, builder->step);
    set_planned(loop, builder->step, 0);
    changed |= builder->build(nest, loop, value);
  }
  return changed;
}

/* Each strategy starts from a simplified nest. */
bool build_stage(Nest *nest, Stage stage) {
  const Strategy *last = NULL; /* That has changed it since. */
  bool changed = false;
  EACH_BUILDER(builder) {
    if (builder->stage != stage || !next_with_step(nest, builder)) continue;
    if (last && last != *strategy) simplify_nest(nest), last = NULL;
    if (build_step(nest, builder)) changed = (last = *strategy) != NULL;
  }
  return changed;
}

bool awaits_copies(const Stmt *loop) {
  EACH_BUILDER(builder)
  if (builder->multiplies && planned(loop, builder->step)) return true;
  return false;
}

List planned_divisions(Nest *nest, const Stmt *loop, const char *step) {
  List all = loop_divisions(nest, loop);
  List marked = {0};
  EACH_ITEM (Division, division, all)
    if (planned(division->let, step)) list_add(nest_arena(nest), &marked, division);
  return marked;
}

static bool build_first_tries(Nest *nest) { return build_stage(nest, AT_FIRST_TRY); }
static bool build_branches(Nest *nest) { return build_stage(nest, AT_BRANCH); }
static bool build_partitions(Nest *nest) { return build_stage(nest, AT_PARTITION); }
static bool build_unrolling(Nest *nest) { return build_stage(nest, AT_UNROLLING); }
static bool build_replacements(Nest *nest) { return build_stage(nest, AT_REPLACE); }

/* What is left of the plans then was for copies that never came to be. */
static bool build_vectors(Nest *nest) {
  bool changed = build_stage(nest, AT_VECTORS);
  EACH_NESTED (stmt, &nest->body)
    if (stmt->kind == STMT_FOR || stmt->kind == STMT_LET) *plan_of(stmt) = NULL;
  return changed;
}

#define BUILDS(name, summary, run)                                                                           \
  { name, summary, run, .needs = NEEDS_OF_STRATEGIES, .invalidates = SPOILED_BY_STRATEGIES }

const Pass first_tries_pass = BUILDS(
    "build-first-tries", "build the planned versions that are tried before all others", build_first_tries);
const Pass branches_pass = BUILDS("build-branches", "part the planned versions of each loop", build_branches);
const Pass partitions_pass =
    BUILDS("build-partitions", "build the planned cuts, walks and splits", build_partitions);
const Pass unrolling_pass =
    BUILDS("build-unrolling", "unroll the groups that are planned to be", build_unrolling);
const Pass replacements_pass = BUILDS(
    "build-replacements", "build what is planned to replace a division where it stands", build_replacements);
const Pass build_vectors_pass = {"build-vectors", "build what is planned for the vector loops", build_vectors,
                                 .needs = PROPERTY_COUNTED,
                                 .invalidates = SPOILED_BY_STRATEGIES | PROPERTY_UNSCHEDULED};
