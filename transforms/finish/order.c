/* Orders a loop's accesses so that GCC's vectorizer sees all that one iteration hands to the next.

   The vectorizer takes a store to be safe before a later statement that a later iteration needs it for.
   But it also gathers interleaved loads at the first and interleaved stores at the last of them, which
   can turn the two around. With the load ahead of the store, it respects the distance.

     store a[3q + 4]; load a[3q + 1]    =>    load a[3q + 1]; store a[3q + 4]

   Where the load cannot move, or the later statement is a store, the loop stays scalar.

   It also takes accesses of different types for independent, though a store may give a new type to what an
   earlier iteration read or wrote. Such a load moves ahead too, or else the later access gives up its type.
 */
#include "analysis/cost/simd.h"
#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/walk.h"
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
  for (int i = 0; i < stmt->region_count; i++)
    EACH_STMT (inner, &stmt->regions[i])
      if (!may_pass(facts, load, inner)) return false;
  return !(stmt->flags & (FLAG_WRITES | FLAG_LEAVES)) &&
         !(stmt->kind == STMT_OPAQUE && stmt->flags & load->flags & FLAG_ERRNO);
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

static bool is_used_as_data(const Stmt *loop, const Atom *atom) {
  EACH_NESTED (stmt, loop_body(loop))
    for (int i = stmt_is_access(stmt); i < stmt->operand_count && !stmt_is_annotation(stmt); i++) {
      List atoms = {0};
      expr_collect_atoms(stmt->operands[i], &atoms);
      if (list_has(&atoms, atom)) return true;
    }
  return false;
}

/* A store that skips elements is a group by itself. */
static bool has_grouped_stores(const Stmt *loop, const List *accesses) {
  long gap;
  EACH_ITEM (Stmt, store, *accesses)
    if (store->kind == STMT_STORE && access_stride(store, loop, &gap) && labs(gap) > access_bytes(store))
      return true;
  EACH_ITEM (Stmt, store, *accesses)
    EACH_ITEM (Stmt, other, *accesses)
      if (store->kind == STMT_STORE && other->kind == STMT_STORE && constant_gap(store, other, &gap) && gap)
        return true;
  return false;
}

/* An operator without a type of its own may be computed in a narrow one. */
static bool shares_gather_offset(const Stmt *loop, const List *accesses) {
  List atoms = {0};
  EACH_ITEM (Stmt, access, *accesses) expr_collect_atoms(access->operands[0], &atoms);
  EACH_ITEM (const Atom, atom, atoms)
    if (atom->symbol != loop->result && atom->type.bits < 64 && !expr_is_invariant(atom->alone, loop) &&
        is_used_as_data(loop, atom))
      return true;
  return false;
}

static bool has_interleaved_masked_loads(const Stmt *loop, const List *accesses) {
  long stride;
  long gap;
  EACH_ITEM (Stmt, load, *accesses) {
    if (load->kind != STMT_LOAD || runs_every_iteration(load, loop) || !access_stride(load, loop, &stride) ||
        labs(stride) <= access_bytes(load))
      continue;
    EACH_ITEM (Stmt, twin, *accesses)
      if (twin != load && twin->kind == STMT_LOAD && !runs_every_iteration(twin, loop) &&
          constant_gap(load, twin, &gap))
        return true;
  }
  return false;
}

static void order_types(const Stmt *loop, const List *accesses) {
  Facts facts = facts_at(loop);
  for (int later = 1; later < accesses->count; later++)
    for (int earlier = 0; earlier < later; earlier++) {
      Stmt *store = accesses->items[earlier];
      Stmt *other = accesses->items[later];
      const Stmt *apart = store->kind == STMT_STORE ? find_apart(facts, store, other) : NULL;
      if (!apart || !(apart->flags & FLAG_TYPED) || expr_is_invariant(other->operands[0], loop)) continue;
      if (!move_ahead(loop, other, store)) other->alias_type = 0;
      break;
    }
}

static void keep_scalar(Stmt *loop, const char *cause) {
  loop->flags |= FLAG_SCALAR;
  loop->scalar_cause = cause;
}

static bool order_loop(Nest *nest, Stmt *loop) {
  if (!loop_is_innermost(loop) || !loop_is_touched(loop)) return false;
  List accesses = accesses_in(nest, loop);
  /* Loads may move, which changes their order. */
  if (loop_looks_vectorizable(loop) && !(loop->flags & FLAG_SCALAR)) order_types(loop, &accesses);
  accesses = accesses_in(nest, loop);
  /* GCC 12.2 crashes if a gather's narrow offset is otherwise vectorized only for a group of stores. */
  if (has_grouped_stores(loop, &accesses) && shares_gather_offset(loop, &accesses))
    keep_scalar(loop, "it has a gather beside interleaved stores, on which GCC's vectorizer may crash");
  /* It gives all the vectors of interleaved masked loads the mask of the first. */
  if (has_interleaved_masked_loads(loop, &accesses))
    keep_scalar(loop,
                "it has interleaved loads under a condition, which GCC's vectorizer may get wrong; load "
                "them before the test");
  for (int later = 1; later < accesses.count && !(loop->flags & FLAG_SCALAR); later++)
    for (int earlier = 0; earlier < later; earlier++) {
      Stmt *store = accesses.items[earlier];
      if (store->kind != STMT_STORE || !is_hazard(loop, store, accesses.items[later])) continue;
      if (!move_ahead(loop, accesses.items[later], store))
        keep_scalar(loop, "it has a dependence: an iteration uses what an earlier one stored");
      break;
    }
  return false;
}

static bool run(Nest *nest) { return rewrite_loops(nest, OUTER_FIRST, order_loop); }

const Pass order_pass = {"order", "put loads ahead of the stores that later iterations read", run,
                         .needs = PROPERTY_COUNTED};
