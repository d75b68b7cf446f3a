#include "analysis/cost/relevance.h"

#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"

/* Without a pragma, one division is nothing in a loop of more statements, or beside a longer inner loop. */
enum { STATEMENTS_PER_DIVISION = 100, SHORT_INNER_LOOP = 32 };

static bool inner_loops_dominate(const Stmt *loop) {
  int divisions = 0;
  bool long_inner = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    long trips;
    divisions += enclosing_loop(stmt) == loop && let_uses_divider(stmt);
    long_inner |=
        stmt->kind == STMT_FOR &&
        (!loop_is_counted(stmt) || !expr_as_long(loop_trips(stmt), &trips) || trips > SHORT_INNER_LOOP);
  }
  return long_inner && divisions < 2 && !(loop->flags & FLAG_REWRITTEN);
}

bool division_matters(Nest *nest, const Division *division, Stmt *loop) {
  if (nest->settings.cautious &&
      (region_effects(loop_body(loop)) & (FLAG_WRITES | FLAG_LEAVES) ||
       stmt_size(loop) > STATEMENTS_PER_DIVISION || !runs_every_iteration(division->let, loop) ||
       !loop_is_counted(loop) || inner_loops_dominate(loop)))
    return false;
  if (division_is_slow(division)) return true;
  /* Shifts, masks and constant divisors are cheap. They hurt only by blocking SIMD. */
  return loop_is_plain(loop) && (division_steers(nest, division, loop) ||
                                 (!expr_is_power_of_two(division->divisor) && division->op != OP_AND));
}
