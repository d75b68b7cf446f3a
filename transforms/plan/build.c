/* Takes the steps off the plans, stage by stage, and has their strategies build them. */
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
    bool built = builder->build(nest, loop, value);
    /* Guards that came after the plan may have folded its division. The next round then plans anew. */
    if (!built && builder->stage == AT_PARTITION) as_loop(loop)->is.planned = false;
    changed |= built;
  }
  return changed;
}

/* Each strategy starts from a simplified nest. */
bool build_stage(Nest *nest, Stage stage) {
  const Strategy *last = NULL; /* That has changed it since. */
  bool changed = false;
  EACH_BUILDER (builder) {
    if (builder->stage != stage || !next_with_step(nest, builder)) continue;
    if (last && last != *strategy) simplify_nest(nest), last = NULL;
    if (build_step(nest, builder)) changed = (last = *strategy) != NULL;
  }
  return changed;
}

bool awaits_copies(const Stmt *loop) {
  EACH_BUILDER (builder)
    if (builder->multiplies && planned(loop, builder->step)) return true;
  return false;
}

List planned_divisions(Nest *nest, const Stmt *loop, const char *step) {
  List marked = {0};
  EACH_OF (Division, division, all_divisions(nest, loop))
    if (planned(division->let, step)) list_add(nest_arena(nest), &marked, division);
  return marked;
}

void note_replaced(Nest *nest, const Division *division, const char *means) {
  Stmt *loop = enclosing_loop(division->let);
  as_loop(loop)->is.rewritten = true;
  if (loop_is(loop, TRAIT_MAIN))
    nest_rewrote(nest, loop->site, "replaced '%s' with %s", division->let->source_text, means);
}

/* What is left of the plans then was for copies that never came to be. */
static bool build_vectors(Nest *nest) {
  bool changed = build_stage(nest, AT_VECTORS);
  EACH_NESTED (stmt, &nest->body)
    if (stmt->kind == STMT_FOR || stmt->kind == STMT_LET) *plan_of(stmt) = NULL;
  return changed;
}

#define STAGE_PASS(pass, stage, name, summary)                                                               \
  static bool run_##pass(Nest *nest) { return build_stage(nest, stage); }                                    \
  const Pass pass = {name, summary, .run = run_##pass, .needs = NEEDS_OF_STRATEGIES,                         \
                     .invalidates = PROPERTY_UNSPLIT}

STAGE_PASS(build_order_pass, AT_ORDER, "build-order", "move the loops inward that are planned to be");
STAGE_PASS(build_first_pass, AT_FIRST_TRY, "build-first",
           "build the versions that are tried before all others");
STAGE_PASS(build_branches_pass, AT_BRANCH, "build-branches", "part the other planned versions of each loop");
STAGE_PASS(build_parts_pass, AT_PARTITION, "build-parts", "build the planned cuts, walks and splits");
STAGE_PASS(build_periods_pass, AT_UNROLLING, "build-periods", "unroll the groups that are planned to be");
STAGE_PASS(build_rest_pass, AT_REPLACE, "build-rest", "build what replaces a division where it stands");
const Pass build_vectors_pass = {"build-vectors", "build what is planned for the vector loops",
                                 .run = build_vectors, .needs = PROPERTY_COUNTED,
                                 .invalidates = SPOILED_BY_SCHEDULES};
