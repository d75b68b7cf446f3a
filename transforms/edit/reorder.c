#include "transforms/edit/edit.h"

#include <stdlib.h>

/* An `apart` inside the scope speaks of one round. */
static bool known_apart(const Stmt *scope, const Stmt *a, const Stmt *b, bool trust_types) {
  const Stmt *apart = find_apart(facts_at(scope), a, b);
  return apart && expr_is(apart->operands[0], 1) && (trust_types || !as_apart(apart)->typed);
}

static List only_stores(Nest *nest, const List *accesses) {
  List stores = {0};
  EACH_ITEM (Stmt, access, *accesses)
    if (access->kind == STMT_STORE) list_add(nest_arena(nest), &stores, access);
  return stores;
}

/* Two fields of a struct may pass a test of overlap, but an array that is updated in place will not. */
static bool start_together(const Stmt *a, const Stmt *b) {
  return access_base(a) == access_base(b) &&
         expr_constant_term(a->operands[0]) == expr_constant_term(b->operands[0]);
}

bool need_unchanged_in(Guards *guards, Stmt *scope, const Stmt *load, bool trust_types) {
  Nest *nest = guards->nest;
  if (region_effects(loop_body(scope)) & stmt_effects(load) & OPAQUE_ERRNO) return false;
  List accesses = accesses_in(nest, scope);
  List stores = only_stores(nest, &accesses);
  List alike = accesses_of_class(nest, &accesses, as_access(load)->alias_class);
  List alone = list_of(nest_arena(nest), load);
  EACH_ITEM (Stmt, store, stores) {
    List threats = accesses_of_class(nest, &stores, as_access(store)->alias_class);
    if (known_apart(scope, load, store, trust_types)) continue;
    if (start_together(load, store)) return false;
    /* The test for the whole class may be there already. */
    const List *loads = only_stores(nest, &alike).count ? &alone : &alike;
    if (threats.items[0] == store && !need_apart(guards, scope, &threats, loads, NULL)) return false;
  }
  return true;
}

bool need_apart_from(Guards *guards, Stmt *scope, const Stmt *store, const List *others) {
  List accesses = accesses_in(guards->nest, scope);
  List own = accesses_of_class(guards->nest, &accesses, as_access(store)->alias_class);
  EACH_ITEM (Stmt, other, *others) {
    List alike = accesses_of_class(guards->nest, others, as_access(other)->alias_class);
    if (alike.items[0] != other || known_apart(scope, store, other, false)) continue;
    if (as_access(other)->alias_class == as_access(store)->alias_class ||
        !need_apart(guards, scope, &own, &alike, NULL))
      return false;
  }
  return true;
}

/* Running it again changes nothing, but for the inner loop's stores. */
static bool is_repeatable(const Stmt *stmt, const Stmt *scope, const Stmt *inner) {
  bool is_inside = stmt_contains(inner, stmt);
  switch (stmt->kind) {
  case STMT_FOR: return stmt_contains(stmt, inner);
  case STMT_LOAD: return is_inside || stmt_precedes(stmt, inner);
  case STMT_STORE: return is_inside;
  case STMT_SET: return stmt_contains(is_inside ? inner : scope, stmt->target->definition);
  case STMT_OPAQUE:
    return !(stmt_effects(stmt) & (OPAQUE_READS | OPAQUE_ERRNO)) || errno_has_one_value(loop_body(scope));
  default: return stmt->kind != STMT_GUARD;
  }
}

static bool all_one_place(const List *accesses, const Stmt *inner) {
  const Stmt *first = accesses->items[0];
  EACH_ITEM (Stmt, access, *accesses)
    if (access->operands[0] != first->operands[0] || access_bytes(access) != access_bytes(first))
      return false;
  return labs(access_step(first, inner)) >= access_bytes(first);
}

/* How far all the accesses move in a round of the loop, or null. */
static const Expr *common_pitch(const List *accesses, const Stmt *loop, const Stmt *scope) {
  const Expr *pitch = NULL;
  EACH_ITEM (Stmt, access, *accesses) {
    Affine form = linear_in(access->operands[0], loop->result);
    const Expr *slope = form.slope;
    const Expr *rest = form.offset;
    if (!slope || !expr_is_invariant(slope, scope) || (pitch && slope != pitch)) return NULL;
    EACH_ITEM (Symbol, symbol, rest->symbols)
      if (symbol->definition->kind != STMT_FOR && stmt_contains(scope, symbol->definition)) return NULL;
    pitch = slope;
  }
  return pitch;
}

/* Each row lies past the one before, or all are the same and each iteration has its own element. */
static const Expr *rows_are_apart(const List *accesses, const Stmt *scope, const Stmt *inner) {
  Extent row;
  EACH_ITEM (Stmt, access, *accesses)
    if (!stmt_contains(inner, access)) return NULL;
  if (!find_extent(accesses, inner, &row) || !expr_is_invariant(row.length, scope)) return NULL;
  const Expr *length = row.length;
  const Expr *apart = expr_long(length->pool, 1);
  for (const Stmt *loop = inner; loop != scope;) {
    loop = enclosing_loop(loop);
    const Expr *pitch = common_pitch(accesses, loop, scope);
    if (!pitch || !operands_are_invariant(loop, scope) ||
        expr_degree(pitch) + expr_degree(loop_trips(loop)) > MAX_DEGREE / 2)
      return NULL;
    if (!pitch->count && all_one_place(accesses, inner)) continue;
    /* A product of several whole words could not be tested. */
    const Expr *rounds = loop_trips(loop);
    if (!expr_fits(rounds, type_of(TYPE_SIGNED, 34))) {
      rounds = expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, 32), rounds);
      apart = expr_and(apart, expr_binary(OP_EQ, rounds, loop_trips(loop)));
    }
    apart = expr_and(apart, expr_binary(OP_LE, length, pitch));
    length = expr_add(length, expr_mul(pitch, expr_plus(rounds, -1)));
  }
  /* Addresses wrap. */
  return expr_and(
      apart,
      expr_binary(OP_LE, length, expr_pow2(length->pool, access_base(accesses->items[0])->type.bits - 2)));
}

/* Arrays that are read and written in step may be the same. */
static const Expr *classes_are_apart(Nest *nest, const Stmt *scope, const Stmt *inner, const List *stored,
                                     const List *others) {
  const Stmt *store = stored->items[0];
  const Stmt *other = others->items[0];
  if (known_apart(scope, store, other, false)) return expr_long(&nest->pool, 1);
  const Expr *apart = apart_condition(nest, scope, stored, others);
  if (!apart) return NULL;
  const Expr *bases[] = {access_base(store)->expr, access_base(other)->expr};
  bool in_step = all_one_place(stored, inner) && all_one_place(others, inner) &&
                 stmt_contains(inner, other) && access_bytes(store) == access_bytes(other) &&
                 expr_sub(store->operands[0], bases[0]) == expr_sub(other->operands[0], bases[1]);
  return in_step ? expr_binary(OP_OR, apart, expr_binary(OP_EQ, bases[1], bases[0])) : apart;
}

static bool is_dead(const Stmt *stmt, const Stmt *scope) {
  for (; stmt != scope; stmt = stmt_parent(stmt))
    if (region_is_fallback(stmt->region) && !version_has_guards(stmt_parent(stmt))) return true;
  return false;
}

static const Expr *both(const Expr *a, const Expr *b) {
  return a && b && a->weight + b->weight < MAX_WEIGHT / 4 ? expr_and(a, b) : NULL;
}

const Expr *reordering_condition(Nest *nest, Stmt *scope, Stmt *inner, const List *exempt) {
  EACH_NESTED (stmt, loop_body(scope))
    if (!is_dead(stmt, scope) && !is_repeatable(stmt, scope, inner)) return NULL;
  List accesses = accesses_in(nest, scope);
  EACH_ITEM (Stmt, access, *exempt) list_remove(&accesses, access);
  const Expr *condition = expr_long(&nest->pool, 1);
  EACH_OF (Stmt, store, only_stores(nest, &accesses)) {
    List stored = accesses_of_class(nest, &accesses, as_access(store)->alias_class);
    if (only_stores(nest, &stored).items[0] != store) continue;
    condition = both(condition, rows_are_apart(&stored, scope, inner));
    EACH_OF (List, others, accesses_by_class(nest, &accesses))
      if (condition && !list_has(others, store))
        condition = both(condition, classes_are_apart(nest, scope, inner, &stored, others));
  }
  Facts facts = facts_at(scope);
  condition = condition ? expr_speculate(condition) : NULL;
  return condition && expr_is_total(facts, condition) && expr_is_computable(nest, facts, condition)
             ? expr_fold(facts, condition)
             : NULL;
}
