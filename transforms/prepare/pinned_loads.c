/* Moves loads of a fixed address out of a loop whose stores might reach them. */
#include "transforms/prepare/prepare.h"

static const Stmt *pinned_twin(const Hoister *hoister, const Stmt *load) {
  EACH_ITEM (Stmt, known, *(const List *)hoister->context)
    if (known->kind == STMT_LOAD && known->region && accesses_agree(known, load) &&
        expr_is_visible(known->result->expr, hoister->loop))
      return known;
  return NULL;
}

/* The stores that keep a load in the loop, if a guard can rule them all out. */
static List avoidable_stores(const Hoister *hoister, const Stmt *load) {
  if (load->kind != STMT_LOAD || !operands_are_invariant(load, hoister->loop) ||
      !calls_spare_load(hoister, load))
    return (List){0};
  List stores = stores_that_may_reach(hoister, load);
  EACH_ITEM (Stmt, store, stores) {
    bool same_array = as_access(store)->alias_class == as_access(load)->alias_class &&
                      access_base(store) == access_base(load);
    if (same_array || store->operands[0] == load->operands[0]) return (List){0};
  }
  return stores;
}

static Hoisted pin_load(Hoister *hoister, Stmt *load) {
  Nest *nest = hoister->guards->nest;
  ensure_entered(nest, hoister->loop);
  const Stmt *twin = pinned_twin(hoister, load);
  if (twin) {
    move_out(hoister, stmt_define(make_unary(nest, STMT_LET, twin->result->expr), load->result));
    stmt_remove(load);
  } else {
    list_add_once(nest_arena(nest), hoister->context, load);
    move_out(hoister, load);
  }
  return HOIST_MOVED;
}

Hoisted pin_fresh_load(Hoister *hoister, Stmt *stmt, bool certain) {
  List stores = certain ? avoidable_stores(hoister, stmt) : (List){0};
  if (stores.count && (!stmt_precedes(stores.items[0], stmt) || pinned_twin(hoister, stmt)))
    return pin_load(hoister, stmt);
  return hoist_proved(hoister, stmt, certain);
}

/* A stale value must not lead to another load before its guard has run. */
static bool has_settled_address(const Hoister *hoister, const Stmt *load) {
  EACH_ITEM (Symbol, symbol, load->operands[0]->symbols)
    if (list_has(&hoister->moved, symbol->definition)) return false;
  return true;
}

Hoisted pin_stale_load(Hoister *hoister, Stmt *stmt, bool certain) {
  if (!certain || stmt->kind != STMT_LOAD || !has_settled_address(hoister, stmt)) return HOIST_STAYS;
  if (!avoidable_stores(hoister, stmt).count) return hoist_certain(hoister, stmt) ? HOIST_MOVED : HOIST_STAYS;
  list_add(nest_arena(hoister->guards->nest), &hoister->stale, stmt->result);
  return pin_load(hoister, stmt);
}
