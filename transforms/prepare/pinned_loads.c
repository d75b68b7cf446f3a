/* Moves loads of a fixed address out of a loop whose stores might reach them. */
#include "transforms/prepare/prepare.h"

static const Stmt *pinned_twin(const Hoister *hoister, const Stmt *load) {
  EACH_ITEM (Stmt, known, hoister->pins->accesses)
    if (known->kind == STMT_LOAD && known->region && accesses_agree(known, load) &&
        expr_is_visible(known->result->expr, hoister->loop))
      return known;
  return NULL;
}

/* True if only stores keep the load in the loop, and a guard can rule them all out. */
static bool is_held_by_avoidable_stores(const Hoister *hoister, const Stmt *load) {
  if (load->kind != STMT_LOAD || !operands_are_invariant(load, hoister->loop) ||
      !calls_spare_load(hoister, load))
    return false;
  List stores = stores_that_may_reach(hoister, load);
  EACH_ITEM (Stmt, store, stores) {
    bool same_array = as_access(store)->alias_class == as_access(load)->alias_class &&
                      access_base(store) == access_base(load);
    if (same_array || store->operands[0] == load->operands[0]) return false;
  }
  return stores.count > 0;
}

Hoisted pin_load(Hoister *hoister, Stmt *stmt, bool certain) {
  Nest *nest = hoister->guards->nest;
  if (!certain || !is_held_by_avoidable_stores(hoister, stmt)) return hoist_proved(hoister, stmt, certain);
  const Stmt *twin = pinned_twin(hoister, stmt);
  if (!twin && !may_run_early(hoister->pins, stmt, hoister->loop)) return HOIST_STAYS;
  ensure_entered(nest, hoister->loop);
  if (twin) {
    move_out(hoister, stmt_define(make_unary(nest, STMT_LET, twin->result->expr), stmt->result));
    stmt_remove(stmt);
  } else {
    list_add_once(nest_arena(nest), &hoister->pins->accesses, stmt);
    move_out(hoister, stmt);
  }
  return HOIST_MOVED;
}
