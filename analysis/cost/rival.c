#include "analysis/cost/cost.h"

#include <stdlib.h>

/* GCC swaps two innermost loops whose strides, summed, differ by more than this factor. */
enum { STRIDE_RATIO = 3 };

typedef struct {
  long inner, outer;            /* The sums of the constant strides. */
  int inner_fixed, outer_fixed; /* How many accesses stand still. */
  bool jumps, has_gaps;         /* Before the swap, and after it. */
} Strides;

static bool add_strides(Strides *sum, const Stmt *access, const Stmt *outer, const Stmt *inner) {
  Affine form = linear_in(access->operands[0], inner->result);
  const Expr *along = form.slope;
  const Expr *across = along && expr_is_invariant(along, outer) ? affine_in(form.offset, outer).slope : NULL;
  if (!across) return false;
  long strides[2];
  sum->inner_fixed += expr_is(along, 0);
  sum->outer_fixed += expr_is(across, 0);
  if (!expr_as_long(across, &strides[1])) return false;
  sum->has_gaps |= strides[1] && strides[1] != access_bytes(access);
  if (!expr_as_long(along, &strides[0])) return strides[1] != 0;
  sum->jumps |= labs(strides[0]) > 2 * access_bytes(access);
  sum->inner += labs(strides[0]);
  sum->outer += labs(strides[1]);
  return true;
}

/* GCC makes no run-time test for an interchange. */
static bool dependences_are_known(const List *accesses, const Stmt *inner) {
  Facts facts = facts_at(inner);
  EACH_ITEM (Stmt, store, *accesses)
    EACH_ITEM (Stmt, other, *accesses)
      if (store->kind == STMT_STORE && !find_apart(facts, store, other) &&
          !expr_as_number(expr_sub(store->operands[0], other->operands[0])))
        return false;
  return true;
}

bool nest_invites_interchange(Nest *nest) {
  List loops = active_loops(nest);
  if (loops.count != 2) return false;
  Stmt *outer = loops.items[0];
  Stmt *inner = loops.items[1];
  if (!loop_is_counted(outer) || !loop_is_plain(inner) || !operands_are_invariant(inner, outer) ||
      as_loop(inner)->safelen || as_loop(outer)->safelen || region_has_exit(loop_body(outer)) ||
      region_effects(loop_body(outer)) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_ERRNO))
    return false;
  Strides sum = {0};
  List accesses = accesses_in(nest, outer);
  EACH_ITEM (Stmt, access, accesses)
    if (!add_strides(&sum, access, outer, inner) ||
        (stmt_contains(inner, access) && !runs_every_iteration(access, inner)))
      return false;
  bool improves = sum.outer_fixed > sum.inner_fixed || (sum.outer_fixed == sum.inner_fixed && !sum.has_gaps);
  /* A loop that already walks along its arrays gains more by a split. */
  return sum.jumps && sum.inner > (improves ? 1 : STRIDE_RATIO) * sum.outer &&
         dependences_are_known(&accesses, inner);
}
