/* Orders a loop's accesses so that GCC's vectorizer sees all that one iteration hands to the next.

   The vectorizer takes a store to be safe before a later statement that a later iteration needs it for.
   But it also gathers interleaved loads at the first and interleaved stores at the last of them, which
   can turn the two around. With the load ahead of the store, it respects the distance.

     store a[3q + 4]; load a[3q + 1]    =>    load a[3q + 1]; store a[3q + 4]

   Where the load cannot move, or the later statement is a store, the loop stays scalar.

   It also takes accesses of different types for independent, though a store may give a new type to what an
   earlier iteration read or wrote. Such a load moves ahead too, or the later access gives up its type. */
#include "transforms/passes.h"

#include <stdlib.h>

/* The most iterations that any target runs side by side: bytes in 2048 bits. */
enum { MOST_LANES = 256 };

static bool is_hazard(const Stmt *loop, const Stmt *store, const Stmt *later) {
  long stride;
  long gap;
  if (!constant_gap(store, later, &gap) || !access_stride(store, loop, &stride) ||
      (labs(stride) <= access_bytes(store) && labs(stride) <= access_bytes(later)) || !stride)
    return false;
  for (long distance = -gap / stride - 1; distance <= -gap / stride + 1; distance++)
    if (distance > 0 && distance < MOST_LANES && accesses_overlap(store, later, gap + distance * stride))
      return true;
  return false;
}

static bool may_pass(Facts facts, const Stmt *load, const Stmt *stmt) {
  long gap;
  if (stmt->kind == STMT_STORE)
    return constant_gap(stmt, load, &gap) ? !accesses_overlap(stmt, load, gap)
                                          : location_is_spared(facts, load, stmt, true);
  EACH_INNER (inner, stmt)
    if (!may_pass(facts, load, inner)) return false;
  return !(stmt_effects(stmt) & OPAQUE_LEAVES) && !effects_may_change(stmt_effects(stmt), load);
}

static bool move_ahead(const Stmt *loop, Stmt *load, Stmt *store) {
  if (load->kind != STMT_LOAD || load->region != store->region || !expr_is_visible(load->operands[0], store))
    return false;
  Facts facts = facts_at(loop);
  for (const Stmt *stmt = store; stmt != load; stmt = stmt->next)
    if (stmt_may_leave(stmt) || !may_pass(facts, load, stmt)) return false;
  insert_before(store, load);
  return true;
}

static void order_types(const Stmt *loop, const List *accesses) {
  Facts facts = facts_at(loop);
  for (int later = 1; later < accesses->count; later++)
    for (int earlier = 0; earlier < later; earlier++) {
      Stmt *store = accesses->items[earlier];
      Stmt *other = accesses->items[later];
      const Stmt *apart = store->kind == STMT_STORE ? find_apart(facts, store, other) : NULL;
      if (!apart || !as_apart(apart)->typed || expr_is_invariant(other->operands[0], loop)) continue;
      if (!move_ahead(loop, other, store)) as_access(other)->alias_type = 0;
      break;
    }
}

static bool order_loop(Nest *nest, Stmt *loop) {
  if (!loop_is_innermost(loop) || !loop_is_touched(loop)) return false;
  List accesses = accesses_in(nest, loop);
  /* Loads may move, which changes their order. */
  if (loop_looks_vectorizable(loop) && !as_loop(loop)->is.scalar) order_types(loop, &accesses);
  accesses = accesses_in(nest, loop);
  for (int later = 1; later < accesses.count && !as_loop(loop)->is.scalar; later++)
    for (int earlier = 0; earlier < later; earlier++) {
      Stmt *store = accesses.items[earlier];
      if (store->kind != STMT_STORE || !is_hazard(loop, store, accesses.items[later])) continue;
      if (!move_ahead(loop, accesses.items[later], store)) {
        as_loop(loop)->is.scalar = true;
        as_loop(loop)->scalar_cause = "it has a dependence: an iteration uses what an earlier one stored";
      }
      break;
    }
  return false;
}

const Pass order_pass = {"order", "put loads ahead of the stores that later iterations read",
                         .each_loop = order_loop, .needs = PROPERTY_COUNTED};
