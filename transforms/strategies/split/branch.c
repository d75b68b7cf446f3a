/* Parts a loop's split from its other versions. The guards that only the split needs then come after that
   choice, and fall back by one step.

     for %i plan(split_from=24 split=1 count=1)
       =>    block ^done {
               block ^rest {
                 if 24 <= %n { version sealed { for %i plan(split=1) } else { break ^rest }; break ^done }
               }
               for %i plan(count=1)
             } */
#include "transforms/strategies/split/split.h"

static void fall_back_to_other_arm(Nest *nest, Stmt *test) {
  Stmt *done = insert_before(test, make_block(nest));
  Stmt *rest = region_append(done->regions, make_block(nest));
  region_append(rest->regions, test);
  region_splice(done->regions, NULL, test->regions[1].first);
  Stmt *version = stmt_new(nest, STMT_VERSION, 0, 2);
  as_version(version)->sealed = true;
  region_splice(version->regions, NULL, test->regions->first);
  region_append(&version->regions[1], make_break(nest, rest->result));
  region_append(test->regions, version);
  region_append(test->regions, make_break(nest, done->result));
}

/* Set-up that leaves the loop around is repaid by all its rounds together. */
static const Expr *is_long_enough(Stmt *loop, long from) {
  const Stmt *outer = enclosing_loop(loop);
  const Expr *trips = loop_trips(loop);
  long least = planned(loop, "shared_from");
  if (!least || !outer || !loop_is_counted(outer) || !expr_is_invariant(trips, outer) ||
      expr_degree(trips) + expr_degree(loop_trips(outer)) > MAX_DEGREE / 2)
    return at_least(trips, from);
  const Expr *spare = expr_mul(expr_plus(trips, -least), loop_trips(outer));
  return at_least(expr_unary(OP_WRAP, nest_index_type(), spare), from - least);
}

/* With no other version, a divisor that the split does not serve runs the original too. */
bool gate_groups(Nest *nest, Stmt *loop, long value) {
  (void)value;
  const Division *by = planned_split(nest, loop);
  if (!by || !add_to_gate(nest, loop, split_serves(loop, by), REASON_LONG_GROUPS)) return false;
  set_planned(loop, "group", 0);
  return true;
}

bool branch_split(Nest *nest, Stmt *loop, long from) {
  const Division *by = planned_split(nest, loop);
  if (!by) return false;
  const Expr *served = split_serves(loop, by);
  set_planned(loop, "group", 0);
  Branch branch =
      branch_off(nest, loop, from > 1 ? expr_and(is_long_enough(loop, from), served) : served, PURPOSE_USUAL);
  if (branch.copy == loop) return false;
  set_planned(loop, "split", 0);
  if (!planned(loop, "cut")) set_planned(loop, "separate", 0);
  if (!branch.copy) return false;
  if (!loop_is_touched(loop) && !planned(loop, "has_base")) as_loop(loop)->runs_for = REASON_LONG_GROUPS;
  demote(loop, ROLE_SHORT);
  name_version(nest, loop, "short loops or groups");
  if (planned(loop, "has_base") && loop_is_innermost(loop)) as_loop(loop)->is.scalar = true;
  fall_back_to_other_arm(nest, branch.path->owner);
  return true;
}
