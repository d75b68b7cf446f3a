/* Takes floating-point work out of its branches, which GCC will not do while it may raise an exception. Where
   the source would not have run it, it gets harmless operands.

     if %c { %p = opaque(%x, %s) fenv; set $y = %p }
       =>    %p = opaque(%x, %s, %c) fenv predicated; set $y = select(%c, %p, get $y)

   Loads and stores keep their conditions, which become masks. */
#include "transforms/passes.h"

enum { MOST_IDLE_OPERATIONS = 16 };

typedef struct {
  Nest *nest;
  Stmt *loop;
  Region flat;
  Map arrivals;  /* When each block is left by a `break`. */
  List assigned; /* The body's variables that have a value. */
} Flattener;

static const Expr *keep(Flattener *flattener, Type type, const Expr *value) {
  if (expr_as_number(value) || expr_as_op(value, OP_SYMBOL)) return value;
  return region_append(&flattener->flat, make_kept(flattener->nest, "chosen", type, value))->result->expr;
}

static const Expr *keep_test(Flattener *flattener, const Expr *test) {
  return keep(flattener, type_of(TYPE_UNSIGNED, 1), test);
}

static void flatten_set(Flattener *flattener, Stmt *set, const Expr *reach) {
  Symbol *variable = set->target;
  bool is_first =
      stmt_contains(flattener->loop, variable->definition) && !list_has(&flattener->assigned, variable);
  list_add_once(nest_arena(flattener->nest), &flattener->assigned, variable);
  const Expr *value = expr_is(reach, 1)
                          ? set->operands[0]
                          : expr_unary(OP_WRAP, variable->type, expr_speculate(set->operands[0]));
  if (!is_first && !expr_is(reach, 1)) {
    const Expr *old = append_get(flattener->nest, &flattener->flat, variable);
    value = keep(flattener, variable->type, expr_select(reach, value, old));
  }
  stmt_set_operand(set, 0, value);
  region_append(&flattener->flat, set);
}

/* Its result is zero where it does not run. */
static void keep_conditional(Flattener *flattener, Stmt *stmt, const Expr *reach) {
  Nest *nest = flattener->nest;
  Symbol *result = stmt->result;
  Symbol *variable =
      result ? append_var(nest, &flattener->flat, result->name, result->type, expr_long(&nest->pool, 0))
             : NULL;
  Stmt *branch = region_append(&flattener->flat, make_if(nest, reach));
  as_if(branch)->chance = 99; /* GCC would sink work into a rarer arm. */
  region_append(branch->regions, stmt);
  if (!result) return;
  stmt_define(stmt, nest_symbol(nest, result->name, result->type));
  append_set(nest, branch->regions, variable, stmt->result->expr);
  region_append(&flattener->flat, stmt_define(make_get(nest, variable), result));
}

static void flatten_simple(Flattener *flattener, Stmt *stmt, const Expr *reach) {
  bool may_idle = stmt->kind == STMT_OPAQUE
                      ? !(stmt_effects(stmt) & OPAQUE_TRAPS) || stmt_effects(stmt) & OPAQUE_FENV
                      : !stmt_is_access(stmt);
  if (stmt->kind == STMT_SET) {
    flatten_set(flattener, stmt, reach);
  } else if (expr_is(reach, 1) || stmt->kind == STMT_VAR || stmt->kind == STMT_GET) {
    region_append(&flattener->flat, stmt);
  } else if (!may_idle) {
    keep_conditional(flattener, stmt, reach);
  } else if (!stmt_is_annotation(stmt)) {
    speculate_operands(stmt);
    if (stmt->kind == STMT_LET)
      stmt_set_operand(stmt, 0, expr_unary(OP_WRAP, stmt->result->type, stmt->operands[0]));
    if (stmt_effects(stmt) & OPAQUE_FENV) {
      stmt->operands[stmt->operand_count++] = reach;
      as_opaque(stmt)->flags |= OPAQUE_PREDICATED;
    }
    region_append(&flattener->flat, stmt);
  }
}

/* `reach` says when the region is entered. Returns when its end is reached. */
static const Expr *flatten_region(Flattener *flattener, Region *region, const Expr *reach) {
  EACH_STMT (stmt, region) {
    bool jumps = stmt->region_count && stmt_may_leave(stmt);
    const Expr *none = expr_long(reach->pool, 0);
    const Expr *ends[2] = {none, none};
    if (stmt->kind == STMT_BREAK) {
      const Expr *known = map_get(&flattener->arrivals, stmt->target);
      map_put(&flattener->arrivals, stmt->target, expr_binary(OP_OR, known ? known : none, reach));
      return none;
    }
    if (stmt->kind == STMT_IF) {
      const Expr *test =
          keep_test(flattener, expr_is(reach, 1) ? stmt->operands[0] : expr_speculate(stmt->operands[0]));
      for (int i = 0; i < 2; i++) {
        const Expr *arm = expr_and(reach, i ? expr_not(test) : test);
        ends[i] =
            flatten_region(flattener, &stmt->regions[i], expr_is(reach, 1) ? arm : keep_test(flattener, arm));
      }
    } else if (stmt->kind == STMT_BLOCK) {
      ends[0] = flatten_region(flattener, stmt->regions, reach);
      if (map_get(&flattener->arrivals, stmt->result)) ends[1] = map_get(&flattener->arrivals, stmt->result);
    } else {
      flatten_simple(flattener, stmt, reach);
    }
    if (jumps) reach = keep_test(flattener, expr_binary(OP_OR, ends[0], ends[1]));
  }
  return reach;
}

static Stmt *last_code(const Region *region) {
  Stmt *stmt = region->last;
  while (stmt && (stmt_is_annotation(stmt) || stmt->kind == STMT_SET)) stmt = stmt->prev;
  return stmt;
}

static bool store_alike(const Stmt *a, const Stmt *b) {
  return a->operands[0] == b->operands[0] && type_equal(access_type(a), access_type(b)) &&
         as_access(a)->alias_type == as_access(b)->alias_type &&
         as_access(a)->alignment == as_access(b)->alignment;
}

/* A masked store takes 18 cycles on Zen 3. Arms that both end in a store to one place need none. */
static void merge_stores(Nest *nest, Region *region) {
  EACH_STMT (branch, region) {
    for (int i = 0; i < branch->region_count; i++) merge_stores(nest, &branch->regions[i]);
    if (branch->kind != STMT_IF || stmt_may_leave(branch)) continue;
    Stmt *stores[] = {last_code(&branch->regions[0]), last_code(&branch->regions[1])};
    if (!stores[0] || !stores[1] || stores[0]->kind != STMT_STORE || stores[1]->kind != STMT_STORE ||
        !store_alike(stores[0], stores[1]) || !expr_is_visible(stores[0]->operands[0], branch))
      continue;
    Symbol *stored = insert_var(nest, branch, "stored", as_access(stores[0])->type, NULL);
    for (int i = 0; i < 2; i++) {
      insert_before(stores[i],
                    make_set(nest, stored, expr_unary(OP_WRAP, stored->type, stores[i]->operands[1])));
      stmt_remove(stores[i]);
    }
    if (as_access(stores[0])->alias_class != as_access(stores[1])->alias_class)
      as_access(stores[0])->alias_class = unused_class(nest);
    Stmt *value = insert_after(branch, make_get(nest, stored));
    stmt_set_operand(insert_after(value, stores[0]), 1, value->result->expr);
  }
}

static bool can_flatten(const Stmt *stmt, const Stmt *loop) {
  if (stmt->kind == STMT_VERSION || stmt->kind == STMT_CUT ||
      stmt_effects(stmt) & (OPAQUE_PREDICATED | OPAQUE_FENCED | OPAQUE_ROUNDS | OPAQUE_ERRNO) ||
      (stmt->kind == STMT_OPAQUE && stmt->region_count))
    return false;
  for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++)
    if (!expr_is_total(facts_in_loop(loop), stmt->operands[i])) return false;
  return true;
}

static bool is_set_in_nested_arm(const Stmt *get, const Stmt *loop) {
  EACH_NESTED (set, loop_body(loop))
    if (set->kind == STMT_SET && set->target == get->target && stmt_parent(set) != loop &&
        stmt_parent(stmt_parent(set)) != loop)
      return true;
  return false;
}

/* GCC would move the merge into the arms, and then finds no reduction if those are nested. */
static bool merges_nested_choice(const Stmt *merge, const Stmt *loop) {
  if (!stmt_merge(merge) || !merge->operand_count || !loop_carries_values(loop)) return false;
  EACH_ITEM (Symbol, term, merge->operands[1]->symbols)
    if (term->definition->kind == STMT_GET && is_set_in_nested_arm(term->definition, loop)) return true;
  return false;
}

/* A loop that keeps its shape is flattened only to keep the vectors that plain GCC gives it. */
static bool has_idle_work(const Stmt *loop) {
  int idle = 0;
  bool holds_back = false;
  bool was_converted = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    if (!can_flatten(stmt, loop)) return false;
    /* GCC would move the conversion of a chosen divisor into the arms. */
    holds_back |=
        merges_nested_choice(stmt, loop) || (stmt_floats(stmt) && region_has_kind(loop_body(loop), STMT_IF));
    bool sinks = stmt_effects(stmt) & OPAQUE_SINKS && region_has_kind(loop_body(loop), STMT_IF);
    if (stmt->kind != STMT_OPAQUE || (runs_every_iteration(stmt, loop) && !sinks)) continue;
    if (stmt_effects(stmt) & OPAQUE_SPECULABLE &&
        (repeats_in_outer_loop(stmt) || operands_are_invariant(stmt, loop)))
      return false;
    idle++;
    holds_back |= stmt_effects(stmt) & OPAQUE_PINNED ||
                  (stmt_effects(stmt) & OPAQUE_FENV && !(stmt_effects(stmt) & OPAQUE_SPECULABLE));
    was_converted |= stmt_effects(stmt) & OPAQUE_CONVERTED;
  }
  return was_converted || (loop_is_touched(loop) && holds_back && idle <= MOST_IDLE_OPERATIONS);
}

static bool flatten_loop(Nest *nest, Stmt *loop) {
  if (loop_is(loop, TRAIT_BRIEF) || as_loop(loop)->is.scalar || !loop_looks_vectorizable(loop) ||
      !has_idle_work(loop))
    return false;
  if (iteration_cycles(nest, loop, NULL).simd <= 0) return false;
  merge_stores(nest, loop_body(loop));
  EACH_OF (Stmt, access, accesses_in(nest, loop))
    if (!runs_every_iteration(access, loop) &&
        (access_step(access, loop) != access_bytes(access) || !target_masks(nest, access)))
      return true;
  Flattener flattener = {
      .nest = nest, .loop = loop, .flat = {.owner = loop}, .arrivals = map_new(nest_arena(nest))};
  flatten_region(&flattener, loop_body(loop), expr_long(&nest->pool, 1));
  EACH_STMT (stmt, loop_body(loop)) stmt_remove(stmt);
  region_splice(loop_body(loop), NULL, flattener.flat.first);
  return true;
}

const Pass flatten_pass = {"flatten",
                           "run conditional floating-point work in every iteration, on harmless operands",
                           .each_loop = flatten_loop, .needs = PROPERTY_COUNTED};
