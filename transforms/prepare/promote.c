/* Keeps a location that a loop updates in a variable, such as `sums[i / d]` within a group.

     for ... { %s = load @0[%p] ... store @0[%p] = %t }
       =>    set $v = load @0[%p]; for ... { %s = get $v ... set $v = %t }; store @0[%p] = get $v

   A location that every iteration loads and some store, such as a running maximum, is stored only if its
   bits have changed. The source then stored it too. A count that no iteration is sure to touch gets the
   loop's part added, unless that is zero. */
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

/* An alignment holds only where its access runs. The least of them holds if any does. */
static long least_alignment(const Stmt *store, const List *accesses) {
  long least = as_access(store)->alignment;
  EACH_ITEM (Stmt, access, *accesses)
    if (accesses_agree(access, store) && as_access(access)->alignment < least)
      least = as_access(access)->alignment;
  return least;
}

/* Puts before the access what it does to the variable. */
static void use_variable(Nest *nest, Stmt *access, Symbol *variable) {
  insert_before(access,
                access->kind == STMT_LOAD
                    ? stmt_define(make_get(nest, variable), access->result)
                    : make_set(nest, variable, expr_unary(OP_WRAP, variable->type, access->operands[1])));
}

static void keep_in_variable(Nest *nest, Stmt *loop, Stmt *store, bool conditional, const List *accesses,
                             Pins *pins) {
  ensure_entered(nest, loop);
  Symbol *variable = insert_var(nest, loop, "kept", as_access(store)->type, NULL);
  Stmt *last = insert_after(loop, make_get(nest, variable));
  Stmt *written = insert_after(last, stmt_copy(nest, store));
  stmt_set_operand(written, 1, last->result->expr);
  as_access(written)->alignment = least_alignment(store, accesses);
  if (pins) list_add(nest_arena(nest), &pins->accesses, written);
  const Expr *first = NULL;
  EACH_ITEM (Stmt, access, *accesses) {
    if (!accesses_agree(access, written)) continue;
    if (access->kind == STMT_LOAD && !first) {
      Stmt *load = insert_before(loop, stmt_copy(nest, access));
      as_access(load)->alignment = as_access(written)->alignment;
      insert_before(loop, make_set(nest, variable, first = load->result->expr));
    }
    use_variable(nest, access, variable);
    stmt_remove(access);
  }
  if (conditional) wrap_in_if(nest, written, expr_binary(OP_NE, last->result->expr, first));
}

static void count_in_variable(Nest *nest, Stmt *loop, Stmt *store, const List *accesses) {
  Type type = as_access(store)->type;
  Symbol *variable = insert_var(nest, loop, "count", type, expr_long(&nest->pool, 0));
  Stmt *last = insert_after(loop, make_get(nest, variable));
  const Expr *part = last->result->expr;
  Region *flush = insert_after(last, make_if(nest, expr_not(expr_not(part))))->regions;
  Stmt *load = region_append(flush, stmt_copy(nest, count_stored_by(store, loop).load));
  const Expr *sum = append_merge(nest, flush, MERGE_ADD, type, load->result->expr, part);
  Stmt *written = region_append(flush, stmt_copy(nest, store));
  stmt_set_operand(written, 1, sum);
  as_access(load)->alignment = as_access(written)->alignment = least_alignment(store, accesses);
  EACH_ITEM (Stmt, access, *accesses) {
    if (access->kind != STMT_STORE || !accesses_agree(access, written)) continue;
    Update update = count_stored_by(access, loop);
    /* GCC finds no reduction under nested conditions. */
    Region *body = loop_body(loop);
    Symbol *term = insert_var(nest, body->first, "term", type, expr_long(&nest->pool, 0));
    insert_before(access, make_set(nest, term, expr_unary(OP_WRAP, type, update.term)));
    const Expr *count = append_get(nest, body, variable);
    append_set(nest, body, variable,
               append_merge(nest, body, update.merge, type, count, append_get(nest, body, term)));
    remove_update(nest, update, loop);
  }
}

/* The store itself if every iteration runs it, or else such a load of its location. */
static Stmt *certain_access(const Stmt *loop, Stmt *store, const List *accesses) {
  if (runs_every_iteration(store, loop)) return store;
  int bits = as_access(store)->type.bits;
  EACH_ITEM (Stmt, load, *accesses)
    if (load->kind == STMT_LOAD && accesses_agree(load, store) && runs_every_iteration(load, loop) &&
        bits <= 64 && !(bits & (bits - 1)))
      return load;
  return NULL;
}

static bool is_alone(const Stmt *loop, const Stmt *store, const List *accesses, bool may_pin) {
  EACH_ITEM (Stmt, other, *accesses)
    if (!accesses_agree(store, other) && !location_is_spared(facts_at(loop), store, other, false) &&
        !(may_pin && access_base(other) != access_base(store)))
      return false;
  return true;
}

/* The load that an iteration reads the location with, before it stores anything. Or null. */
static Stmt *opening_load(const Stmt *loop, const Stmt *store, const List *accesses) {
  EACH_ITEM (Stmt, access, *accesses) {
    if (access->kind == STMT_STORE) break;
    if (accesses_agree(access, store) && runs_every_iteration(access, loop)) return access;
  }
  return NULL;
}

bool forward_stores(Nest *nest, Stmt *loop, Pins *pins) {
  if (!loop_is_innermost(loop) || !region_has_exit(loop_body(loop)) ||
      region_effects(loop_body(loop)) & (OPAQUE_WRITES | OPAQUE_ERRNO))
    return false;
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, store, accesses) {
    Stmt *opening = store->kind == STMT_STORE && expr_is_invariant(store->operands[0], loop)
                        ? opening_load(loop, store, &accesses)
                        : NULL;
    if (!opening || !is_alone(loop, store, &accesses, true) || !may_run_early(pins, opening, loop)) continue;
    ensure_entered(nest, loop);
    Stmt *first = insert_before(loop, stmt_copy(nest, opening));
    Symbol *variable = insert_var(nest, loop, "kept", as_access(store)->type, first->result->expr);
    list_add(nest_arena(nest), &pins->accesses, first);
    EACH_ITEM (Stmt, access, accesses) {
      if (!accesses_agree(access, first)) continue;
      use_variable(nest, access, variable);
      if (access->kind == STMT_LOAD)
        stmt_remove(access);
      else
        map_put(&pins->forwarded, access, first);
    }
    forward_stores(nest, loop, pins);
    return true;
  }
  return false;
}

bool promote_loop(Nest *nest, Stmt *loop, Pins *pins) {
  if (!loop_is_plain(loop) || region_effects(loop_body(loop)) & OPAQUE_ERRNO) return false;
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, store, accesses) {
    if (store->kind != STMT_STORE || !expr_is_invariant(store->operands[0], loop)) continue;
    Stmt *model = certain_access(loop, store, &accesses);
    bool suits = model ? !pins || (model == store && may_run_early(pins, store, loop))
                       : !pins && is_only_counted(store, &accesses, loop);
    if (!suits || !is_alone(loop, store, &accesses, pins)) continue;
    if (model)
      keep_in_variable(nest, loop, store, model != store, &accesses, pins);
    else
      count_in_variable(nest, loop, store, &accesses);
    promote_loop(nest, loop, pins);
    return true;
  }
  return false;
}

static bool promote_proved(Nest *nest, Stmt *loop) { return promote_loop(nest, loop, NULL); }

const Pass promote_pass = {"promote", "keep a location that a loop updates in a variable",
                           .each_loop = promote_proved, .cost = COST_VERSIONS};
