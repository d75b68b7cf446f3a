#include "transforms/strategies/walk/walk.h"

bool touches_scratch(const Slice *slice, const Stmt *stmt) {
  return slice->scratch && stmt_is_access(stmt) && access_base(stmt) == access_base(slice->scratch);
}

/* True if every time that `a` runs in an iteration comes before every time that `b` does. */
static bool is_done_before(const Stmt *loop, const Stmt *a, const Stmt *b) {
  while (enclosing_loop(a) != loop) a = enclosing_loop(a);
  return !stmt_contains(a, b) && stmt_precedes(a, b);
}

/* An iteration may clear the array in any way, but then touches only whole elements. */
static bool is_cleared_first(const Stmt *loop, const List *accesses, const Stmt *model) {
  EACH_ITEM (Stmt, access, *accesses) {
    bool is_element = type_equal(access_type(access), as_access(model)->type);
    if (is_element ? as_access(access)->alignment < access_bytes(model) : access->kind == STMT_LOAD)
      return false;
    EACH_ITEM (Stmt, other, (is_element ? (List){0} : *accesses))
      if (type_equal(access_type(other), as_access(model)->type) && !is_done_before(loop, access, other))
        return false;
  }
  return true;
}

static List stores_after_loads(Nest *nest, const Stmt *loop, const List *accesses) {
  List stores = {0};
  EACH_ITEM (Stmt, store, *accesses)
    EACH_ITEM (Stmt, load, *accesses)
      if (store->kind == STMT_STORE && load->kind == STMT_LOAD && !is_done_before(loop, store, load))
        list_add_once(nest_arena(nest), &stores, store);
  return stores;
}

/* Takes the first store of an inner loop, if its array may just pass digits on within an iteration. */
void find_scratch(Slice *slice) {
  Nest *nest = slice->nest;
  const Stmt *loop = slice->loop;
  Stmt *store = NULL;
  EACH_ITEM (Stmt, part, slice->body)
    if (!store && part->kind == STMT_STORE && enclosing_loop(part) != loop) store = part;
  if (region_effects(loop_body(loop)) & OPAQUE_READS) return;
  if (!store || !access_base(store) || !expr_is_invariant(access_base(store)->expr, loop)) return;
  List accesses = {0};
  EACH_ITEM (Stmt, part, slice->body)
    if (stmt_is_access(part) && access_base(part) == access_base(store))
      list_add(nest_arena(nest), &accesses, part);
  slice->updates = stores_after_loads(nest, loop, &accesses);
  if (!list_has(&slice->updates, store) && is_cleared_first(loop, &accesses, store)) slice->scratch = store;
}

static const Expr *offset_in_scratch(const Slopes *slopes, const Stmt *copy) {
  const Expr *base = access_base(slopes->slice->scratch)->expr;
  return as_word(expr_unary(OP_ADDRESS, (Type){0}, expr_sub(copy->operands[0], base)));
}

/* Only one cell may move at a time. */
static void track_store(const Slopes *slopes, Region *into, const Stmt *copy, Rates slope) {
  const Expr *offset = offset_in_scratch(slopes, copy);
  EACH_WAY (way) {
    const Expr *is_taken = is_nonzero(append_get(slopes->nest, into, slopes->change[way]));
    const Expr *is_same = expr_binary(OP_EQ, append_get(slopes->nest, into, slopes->cell[way]), offset);
    const Expr *is_moving = is_nonzero(slope.in[way]);
    const Expr *clashes = expr_and(expr_and(is_taken, is_moving), expr_not(is_same));
    allow_one_step(slopes, append_if(slopes, into, clashes, 2), slopes->steps[way]);
    Region *taken = append_if(slopes, into, expr_binary(OP_OR, is_moving, is_same), 30);
    append_set(slopes->nest, taken, slopes->cell[way], offset);
    append_set(slopes->nest, taken, slopes->change[way], slope.in[way]);
  }
}

static const Expr *append_is_filled(const Slopes *slopes, Region *into, const Stmt *copy) {
  const Expr *from = offset_in_scratch(slopes, copy);
  const Expr *low = append_get(slopes->nest, into, slopes->filled_from);
  const Expr *high = append_get(slopes->nest, into, slopes->filled_to);
  return expr_and(expr_binary(OP_LE, low, from),
                  expr_binary(OP_LE, as_word(expr_plus(from, access_bytes(copy))), high));
}

/* An update of a cell that this iteration has not filled may reach the next one, so it ends the run. */
static void track_filling(const Slopes *slopes, Region *into, const Stmt *store, const Stmt *copy) {
  const Expr *from = offset_in_scratch(slopes, copy);
  if (list_has(&slopes->slice->updates, store)) {
    Region *stale = append_if(slopes, into, expr_not(append_is_filled(slopes, into, copy)), 2);
    EACH_WAY (way) allow_one_step(slopes, stale, slopes->steps[way]);
    return;
  }
  const Expr *to = as_word(expr_plus(from, access_bytes(store)));
  const Expr *low = append_get(slopes->nest, into, slopes->filled_from);
  const Expr *high = append_get(slopes->nest, into, slopes->filled_to);
  const Expr *is_first = expr_binary(OP_EQ, low, high);
  append_set(slopes->nest, into, slopes->filled_from,
             expr_select(expr_binary(OP_OR, is_first, expr_binary(OP_EQ, to, low)), from, low));
  append_set(slopes->nest, into, slopes->filled_to,
             expr_select(expr_binary(OP_OR, is_first, expr_binary(OP_EQ, from, high)), to, high));
}

static Rates slope_of_load(const Slopes *slopes, Region *into, const Stmt *copy) {
  Rates slope = standing(copy->result->expr->pool);
  EACH_WAY (way) {
    const Expr *is_cell = expr_binary(OP_EQ, append_get(slopes->nest, into, slopes->cell[way]),
                                      offset_in_scratch(slopes, copy));
    slope.in[way] = expr_select(is_cell, append_get(slopes->nest, into, slopes->change[way]), slope.in[way]);
  }
  return slope;
}

/* Another run of the row may have filled a cell that this one has not. */
Rates track_scratch(const Slopes *slopes, Region *into, const Stmt *access, const Stmt *copy, Rates stored) {
  if (access->kind == STMT_LOAD) {
    if (slopes->repeats_rows)
      allow_one_step(slopes, append_if(slopes, into, expr_not(append_is_filled(slopes, into, copy)), 2),
                     slopes->steps[ACROSS]);
    return slope_of_load(slopes, into, copy);
  }
  if (type_equal(access_type(access), as_access(slopes->slice->scratch)->type))
    track_store(slopes, into, copy, stored);
  if (slopes->slice->updates.count || slopes->repeats_rows) track_filling(slopes, into, access, copy);
  return stored;
}

void append_last_digit(const Slopes *slopes, Region *into, Direction way, const Expr *count) {
  const Slice *slice = slopes->slice;
  if (!slice->scratch) return;
  const Expr *change = append_get(slopes->nest, into, slopes->change[way]);
  into = append_if(slopes, into, expr_and(is_nonzero(change), at_least(count, 2)), 90);
  const Expr *address =
      expr_add(access_base(slice->scratch)->expr, append_get(slopes->nest, into, slopes->cell[way]));
  Stmt *accesses[] = {stmt_copy(slice->nest, slice->scratch), stmt_copy(slice->nest, slice->scratch)};
  accesses[0]->kind = STMT_LOAD;
  accesses[0]->operand_count = 1;
  stmt_define(accesses[0], nest_symbol(slice->nest, "digit", as_access(slice->scratch)->type));
  stmt_set_operand(accesses[1], 1,
                   expr_add(accesses[0]->result->expr, expr_mul(change, expr_plus(count, -1))));
  for (int i = 0; i < 2; i++) stmt_set_operand(region_append(into, accesses[i]), 0, address);
}
