/* Decides whether a read of a local array can be recomputed from the loop that filled it. */
#include "transforms/clauses/clauses.h"

#include <stdlib.h>

bool touches_array(const Inliner *inliner, const Stmt *stmt) {
  return stmt_is_access(stmt) && access_base(stmt) == inliner->array->result;
}

/* True for a local array that no other pointer can lead to. */
static bool is_confined(const Nest *nest, const Symbol *array) {
  if (!array || !stmt_array(array->definition).local) return false;
  EACH_NESTED (stmt, &nest->body)
    for (int i = stmt_is_access(stmt) && access_base(stmt) == array;
         i < stmt->operand_count && !stmt_is_annotation(stmt); i++)
      if (expr_mentions(stmt->operands[i], array)) return false;
  return true;
}

const char *find_store(Inliner *inliner) {
  if (!is_confined(inliner->guards.nest, inliner->array->result))
    return "it is used other than element by element, as by an initializer or through a pointer";
  EACH_NESTED (stmt, &inliner->guards.nest->body) {
    if (stmt->kind != STMT_STORE || !touches_array(inliner, stmt) || stmt_is_frozen(stmt)) continue;
    if (inliner->store) return "more than one statement stores into it";
    inliner->store = stmt;
  }
  return inliner->store ? NULL : "no loop stores its elements";
}

static const Expr *stride_of(const Inliner *inliner, const Stmt *loop) {
  const Expr *slope = linear_in(inliner->store->operands[0], loop->result).slope;
  return slope && slope->count && expr_is_invariant(slope, inliner->producer) ? slope : NULL;
}

static void sort_by_stride(Inliner *inliner) {
  void **loops = inliner->loops.items;
  for (int i = 1; i < inliner->loops.count; i++)
    for (int k = i; k > 0; k--) {
      long strides[2];
      bool constant[2];
      for (int j = 0; j < 2; j++)
        constant[j] = expr_as_long(stride_of(inliner, loops[k - 1 + j]), &strides[j]);
      if (!constant[0] || (constant[1] && labs(strides[0]) >= labs(strides[1]))) break;
      void *wider = loops[k];
      loops[k] = loops[k - 1];
      loops[k - 1] = wider;
    }
}

const char *find_producer(Inliner *inliner, const Stmt *read) {
  Nest *nest = inliner->guards.nest;
  List inner_first = {0};
  Stmt *at = inliner->store;
  for (; !region_contains(at->region, read); at = stmt_parent(at))
    if (stmt_parent(at)->kind == STMT_FOR) list_add(nest_arena(nest), &inner_first, stmt_parent(at));
  inliner->producer = at;
  while (at && !stmt_contains(at, read)) at = at->next;
  if (!at || at == inliner->producer || !inner_first.count)
    return "it is not filled by a loop that ends before the reads";
  inliner->loops = (List){0};
  while (inner_first.count) {
    Stmt *loop = inner_first.items[--inner_first.count];
    if (!loop_is_counted(loop) || !operands_are_invariant(loop, inliner->producer) ||
        !stride_of(inliner, loop) || region_has_exit(loop_body(loop)))
      return "its producer does not fill a rectangle of elements, one per iteration";
    list_add(nest_arena(nest), &inliner->loops, loop);
  }
  sort_by_stride(inliner);
  return NULL;
}

static const char *check_purity(const Inliner *inliner) {
  EACH_OF (Stmt, part, stmt_subtree(inliner->guards.nest, inliner->producer)) {
    if (part->kind == STMT_OPAQUE &&
        (part->region_count ||
         stmt_effects(part) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES | OPAQUE_ERRNO)))
      return "its producer calls a function with effects (a math function needs -fno-math-errno)";
    if (part->kind == STMT_LOAD && touches_array(inliner, part)) return "its producer reads it";
    if (part->kind == STMT_VERSION) return "its producer has guards of its own";
    if (part->kind != STMT_GET) continue;
    EACH_ITEM (Stmt, loop, inliner->loops)
      if (stmt_contains(loop, part) && !stmt_contains(loop, part->target->definition))
        return "its producer carries a value between iterations";
    if (!stmt_contains(inliner->producer, part->target->definition))
      return "its producer reads a variable that may change";
  }
  return NULL;
}

/* The store must run in every iteration, under invariant conditions that hold at the read. */
static bool need_stored(Inliner *inliner, const Stmt *read) {
  for (const Stmt *at = inliner->store; at != inliner->producer; at = stmt_parent(at)) {
    const Stmt *parent = stmt_parent(at);
    for (const Stmt *earlier = at->prev; earlier; earlier = earlier->prev)
      if (stmt_may_leave(earlier)) return false;
    if (parent->kind != STMT_IF) continue;
    const Expr *taken = at->region == parent->regions ? parent->operands[0] : expr_not(parent->operands[0]);
    if (!expr_is_invariant(taken, inliner->producer) ||
        !need_condition(&inliner->guards, read, expr_speculate(taken), REASON_PRODUCER_RUNS))
      return false;
  }
  return true;
}

/* Solves the read's address for the producer's indices. Strides that nest make the solution unique. */
static bool solve_indices(Inliner *inliner, const Stmt *read, Map *indices) {
  Reason why = REASON_PRODUCED_RANGE;
  const Expr *origin = inliner->store->operands[0];
  EACH_ITEM (Stmt, loop, inliner->loops) origin = expr_at(origin, loop, expr_long(origin->pool, 0));
  if (!expr_is_invariant(origin, inliner->producer) ||
      !type_equal(access_type(read), as_access(inliner->store)->type))
    return false;
  const Expr *rest = expr_sub(read->operands[0], origin);
  for (int i = 0; i < inliner->loops.count; i++) {
    const Stmt *loop = inliner->loops.items[i];
    const Expr *stride = stride_of(inliner, loop);
    const Expr *index = expr_divide(rest, stride, &rest);
    const Expr *below = i + 1 < inliner->loops.count ? NULL : expr_long(rest->pool, access_bytes(read));
    long size;
    if (expr_as_long(stride, &size) && !below) {
      /* The nearest row, as in t[y + 1][x - 1], unless the constant is a column of its own. */
      bool has_column = rest != expr_constant_term(rest);
      const Expr *rows =
          expr_binary(OP_FLOORDIV, expr_plus(expr_constant_term(rest), has_column ? size / 2 : 0), stride);
      index = expr_add(index, rows);
      rest = expr_sub(rest, expr_mul(rows, stride));
    }
    if (!below) {
      const Stmt *inner = inliner->loops.items[i + 1];
      below = expr_mul(stride_of(inliner, inner), loop_trips(inner));
    }
    bool falls = expr_as_long(stride, &size) && size < 0 && inliner->loops.count == 1;
    if (!need_nonnegative(&inliner->guards, read, expr_sub(expr_times(stride, falls ? -1 : 1), below), why) ||
        !need_nonnegative(&inliner->guards, read, expr_sub(index, loop_low(loop)), why) ||
        !need_nonnegative(&inliner->guards, read, expr_sub(expr_plus(loop_high(loop), -1), index), why))
      return false;
    map_put(indices, loop->result, index);
  }
  return !rest->count;
}

/* True if the store is over for good before the load first runs. Both are within the producer. */
static bool ends_before(const Inliner *inliner, const Stmt *store, const Stmt *load) {
  while (store != inliner->producer && !region_contains(store->region, load)) store = stmt_parent(store);
  const Stmt *shared = enclosing_loop(store);
  if (store == inliner->producer || (shared && stmt_contains(inliner->producer, shared))) return false;
  for (store = store->next; store; store = store->next)
    if (stmt_contains(store, load)) return true;
  return false;
}

static bool need_inputs_intact(Inliner *inliner, Stmt *read) {
  Nest *nest = inliner->guards.nest;
  List inputs = accesses_in(nest, inliner->producer);
  for (Stmt *stmt = inliner->producer;; stmt = stmt->next) {
    EACH_OF (Stmt, part, stmt_subtree(nest, stmt))
      EACH_ITEM (Stmt, input, inputs) {
        if (input->kind != STMT_LOAD) continue;
        if (effects_may_change(stmt_effects(part), input)) return false;
        if (part->kind != STMT_STORE || part == inliner->store) continue;
        if (stmt == inliner->producer && ends_before(inliner, part, input)) continue;
        const Stmt *apart = find_apart(facts_at(inliner->producer), input, part);
        if (apart && expr_is(apart->operands[0], 1) && !as_apart(apart)->typed) continue;
        if (access_base(input) == access_base(part)) return false;
        if (is_confined(nest, access_base(input)) || is_confined(nest, access_base(part))) continue;
        need_quotients_floored(&inliner->guards, inliner->producer);
        need_quotients_floored(&inliner->guards, stmt);
        if (!need_apart(&inliner->guards, inliner->producer, &(List){(void *[]){input}, 1, 1},
                        &(List){(void *[]){part}, 1, 1}, NULL))
          return false;
      }
    if (stmt_contains(stmt, read)) return true;
  }
}

/* A call between the producer and the read may change the rounding mode, or test the exception flags. */
static bool environment_may_change(const Inliner *inliner, const Stmt *read) {
  unsigned producing = 0;
  unsigned between = 0;
  for (Stmt *stmt = inliner->producer;; stmt = stmt->next) {
    EACH_OF (Stmt, part, stmt_subtree(inliner->guards.nest, stmt))
      *(stmt == inliner->producer ? &producing : &between) |= stmt_effects(part);
    if (stmt_contains(stmt, read)) return producing & OPAQUE_FENV && between & OPAQUE_LEAVES;
  }
}

const char *trace_read(Inliner *inliner, Stmt *read, Map *indices) {
  const char *why = find_producer(inliner, read);
  if (!why) why = check_purity(inliner);
  if (why) return why;
  if (environment_may_change(inliner, read))
    return "a call before the last read may use the floating-point environment";
  if (!need_stored(inliner, read)) return "its producer stores only under a condition";
  if (!solve_indices(inliner, read, indices)) return "a read may lie outside the produced range";
  return need_inputs_intact(inliner, read) ? NULL
                                           : "the producer's inputs may be overwritten before the last read";
}
