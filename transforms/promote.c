/* Keeps a location that every iteration stores in a variable, such as `sums[i / d]` within a group.

     for ... { %s = load @0[%p] ... store @0[%p] = %t }
       =>    set $v = load @0[%p]; for ... { %s = get $v ... set $v = %t }; store @0[%p] = get $v */
#include "transforms/edit.h"

static bool same_location(const Stmt *a, const Stmt *b) {
  return a->operands[0] == b->operands[0] && type_equal(access_type(a), access_type(b));
}

static void keep_in_variable(Nest *nest, Stmt *loop, Stmt *store, const List *accesses, List *pinned) {
  ensure_entered(nest, loop);
  Symbol *variable = insert_before(loop, make_var(nest, "kept", store->type))->result;
  Stmt *last = insert_after(loop, make_get(nest, variable));
  Stmt *written = insert_after(last, stmt_copy(nest, store));
  written->operands[1] = last->result->expr;
  if (pinned) list_add(nest_arena(nest), pinned, written);
  bool loaded = false;
  EACH_ITEM (Stmt, access, *accesses) {
    if (!same_location(access, written)) continue;
    if (access->kind == STMT_LOAD && !loaded) {
      insert_before(loop,
                    make_set(nest, variable, insert_before(loop, stmt_copy(nest, access))->result->expr));
      loaded = true;
    }
    insert_before(access,
                  access->kind == STMT_LOAD
                      ? stmt_define(make_get(nest, variable), access->result)
                      : make_set(nest, variable, expr_unary(OP_WRAP, store->type, access->operands[1])));
    stmt_remove(access);
  }
}

bool promote_loop(Nest *nest, Stmt *loop, List *pinned) {
  if (!loop_is_plain(loop) || region_effects(loop_body(loop)) & FLAG_ERRNO) return false;
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, store, accesses) {
    if (store->kind != STMT_STORE || !expr_is_invariant(store->operands[0], loop) ||
        !runs_every_iteration(store, loop))
      continue;
    bool alone = true;
    EACH_ITEM (Stmt, other, accesses)
      alone =
          alone && (same_location(store, other) || location_is_spared(facts_at(loop), store, other, false) ||
                    (pinned && access_base(other) != access_base(store)));
    if (!alone) continue;
    keep_in_variable(nest, loop, store, &accesses, pinned);
    promote_loop(nest, loop, pinned);
    return true;
  }
  return false;
}

static bool run(Nest *nest) {
  bool changed = false;
  List loops = active_loops(nest);
  EACH_ITEM (Stmt, loop, loops) changed |= promote_loop(nest, loop, NULL);
  return changed;
}

const Pass promote_pass = {"promote", "keep a location that every iteration stores in a variable", run,
                           .invalidates = PROPERTIES_OF_EXPRESSIONS};
