#include "analysis/loops/slice.h"

#include "analysis/loops/accesses.h"
#include "analysis/loops/divisions.h"
#include "analysis/loops/loops.h"

static Drift drift_of_symbol(const Slice *slice, const Symbol *symbol) {
  return (Drift)(size_t)map_get(&slice->drifts, symbol);
}

static Drift joined(Drift a, Drift b) { return a > b ? a : b; }

static Drift drift_of_atom(const Slice *slice, const Atom *atom) {
  if (atom->symbol) return drift_of_symbol(slice, atom->symbol);
  Drift args[3] = {DRIFT_NONE};
  for (int i = 0; i < operator_arity(atom->op); i++) args[i] = drift_of(slice, atom->args[i]);
  Drift all = joined(joined(args[0], args[1]), args[2]);
  if (all == DRIFT_NONE || all == DRIFT_WILD || atom->op == OP_EXACT || atom->op == OP_ADDRESS) return all;
  if (atom->op == OP_WRAP) return atom->type.bits <= 64 ? DRIFT_WRAPS : DRIFT_WILD;
  if (atom->op == OP_SELECT) return args[0] ? DRIFT_WILD : all;
  if (args[0] && args[1]) return DRIFT_WILD;
  /* The run ends where a comparison would change. */
  if (operator_compares(atom->op)) return DRIFT_NONE;
  return atom->op == OP_MIN || atom->op == OP_MAX ? DRIFT_LINEAR : DRIFT_WILD;
}

Drift drift_of(const Slice *slice, const Expr *e) {
  Drift sum = DRIFT_NONE;
  for (const Term *term = e->terms; term < e->terms + e->count; term++) {
    Drift product = DRIFT_NONE;
    for (int i = 0; i < term->degree; i++) {
      Drift factor = drift_of_atom(slice, term->factors[i]);
      product = product && factor ? DRIFT_WILD : joined(product, factor);
    }
    sum = joined(sum, product);
  }
  return sum;
}

static bool note_drift(Slice *slice, const Symbol *symbol, Drift drift) {
  if (drift && (symbol->type.bits > 64 || symbol->type.kind == TYPE_DATA)) drift = DRIFT_WILD;
  Drift known = drift_of_symbol(slice, symbol);
  drift = joined(known, drift);
  slice->unsettled |= drift != known;
  map_put(&slice->drifts, symbol, as_key(drift));
  return drift != DRIFT_WILD;
}

/* A slope is known modulo 2^64, which says enough only of a value that has no more bits. */
static bool fits_word(const Slice *slice, const Stmt *at, const Expr *e) {
  List atoms = {0};
  expr_collect_atoms(e, &atoms);
  EACH_ITEM (const Atom, atom, atoms)
    for (int i = 0; i < 2 && operation_type(atom).bits; i++)
      if (atom->args[i] && drift_of(slice, atom->args[i]) &&
          common_type(atom->args[i], atom->args[i]).bits > 64 &&
          !prove_fits(facts_at(at), atom->args[i], nest_index_type()))
        return false;
  return true;
}

bool region_is_live(const Region *region) {
  const Stmt *owner = region->owner;
  return owner->kind != STMT_VERSION || region == &owner->regions[version_has_guards(owner)];
}

static void add_live_parts(Nest *nest, Stmt *stmt, List *parts) {
  list_add(nest_arena(nest), parts, stmt);
  for (int i = 0; i < stmt->region_count; i++)
    if (region_is_live(&stmt->regions[i]))
      EACH_STMT (inner, &stmt->regions[i]) add_live_parts(nest, inner, parts);
}

static List live_parts(Nest *nest, Stmt *tree) {
  List parts = {0};
  add_live_parts(nest, tree, &parts);
  return parts;
}

bool passes_ones(const Slice *slice, const Stmt *let) {
  const Atom *division = source_division(let);
  if (stmt_parent(let) != slice->loop) return true;
  const Expr *slope;
  const Expr *offset;
  EACH_STMT (other, loop_body(slice->loop)) {
    const Atom *twin = let_uses_divider(other) ? source_division(other) : NULL;
    if (twin && !operator_is_quotient(twin->op) && twin->args[0] == division->args[0] &&
        twin->args[1] == division->args[1])
      return false;
  }
  return !expr_is_affine(division->args[0], slice->loop, &slope, &offset);
}

static Drift drift_of_division(const Slice *slice, const Stmt *let) {
  const Atom *division = source_division(let);
  Drift dividend = drift_of(slice, division->args[0]);
  if (drift_of(slice, division->args[1]) || dividend == DRIFT_WILD) return DRIFT_WILD;
  bool stands = operator_is_quotient(division->op) && !slice->has_rows && !passes_ones(slice, let);
  return dividend && !stands ? DRIFT_LINEAR : DRIFT_NONE;
}

bool touches_scratch(const Slice *slice, const Stmt *stmt) {
  return slice->scratch && stmt_is_access(stmt) && access_base(stmt) == access_base(slice->scratch);
}

static bool note_stored(Slice *slice, const Stmt *store) {
  const Expr *value = store->operands[1];
  Drift drift = drift_of(slice, expr_fits(value, as_access(store)->type)
                                    ? value
                                    : expr_unary(OP_WRAP, as_access(store)->type, value));
  if (!type_equal(as_access(store)->type, as_access(slice->scratch)->type)) return !drift;
  slice->unsettled |= drift > slice->stored;
  slice->stored = joined(slice->stored, drift);
  return drift != DRIFT_WILD;
}

static bool stands_still(const Slice *slice, const Stmt *stmt, int operands) {
  for (int i = 0; i < operands; i++)
    if (drift_of(slice, stmt->operands[i])) return false;
  return true;
}

static bool can_join(Slice *slice, const Stmt *part) {
  bool is_local = part->target && stmt_contains(slice->loop, part->target->definition);
  for (int i = 0; i < part->operand_count && !stmt_is_annotation(part); i++)
    if (!fits_word(slice, part, part->operands[i])) return false;
  switch (part->kind) {
  case STMT_LET:
    return note_drift(slice, part->result,
                      let_uses_divider(part) ? drift_of_division(slice, part)
                                             : drift_of(slice, part->operands[0]));
  case STMT_GET: return is_local && note_drift(slice, part->result, drift_of_symbol(slice, part->target));
  case STMT_SET: return is_local && note_drift(slice, part->target, drift_of(slice, part->operands[0]));
  case STMT_LOAD:
    return stands_still(slice, part, 1) &&
           note_drift(slice, part->result, touches_scratch(slice, part) ? slice->stored : DRIFT_NONE);
  case STMT_STORE:
    return touches_scratch(slice, part) && stands_still(slice, part, 1) && note_stored(slice, part);
  case STMT_OPAQUE:
    return !(stmt_effects(part) & (OPAQUE_READS | OPAQUE_ERRNO)) &&
           stands_still(slice, part, part->operand_count);
  case STMT_VAR: return drift_of_symbol(slice, part->result) != DRIFT_WILD;
  case STMT_CUT:
  case STMT_APART: return false;
  default: return stmt_is_annotation(part) || stands_still(slice, part, part->operand_count);
  }
}

/* A statement joins with all that is in it, or what it touches is wild. */
static bool classify(Slice *slice, Stmt *tree) {
  List parts = live_parts(slice->nest, tree);
  bool joins = true;
  EACH_ITEM (Stmt, part, parts) joins = can_join(slice, part) && joins;
  List wild = joins ? (List){0} : stmt_subtree(slice->nest, tree);
  EACH_ITEM (Stmt, part, wild) {
    if (part->result) note_drift(slice, part->result, DRIFT_WILD);
    if (part->target) note_drift(slice, part->target, DRIFT_WILD);
  }
  return joins;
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
static void find_scratch(Slice *slice) {
  Nest *nest = slice->nest;
  const Stmt *loop = slice->loop;
  List parts = {0};
  EACH_STMT (tree, loop_body(loop)) add_live_parts(nest, tree, &parts);
  Stmt *store = NULL;
  EACH_ITEM (Stmt, part, parts)
    if (!store && part->kind == STMT_STORE && enclosing_loop(part) != loop) store = part;
  if (region_effects(loop_body(loop)) & OPAQUE_READS) return;
  if (!store || !access_base(store) || !expr_is_invariant(access_base(store)->expr, loop)) return;
  List accesses = {0};
  EACH_ITEM (Stmt, part, parts)
    if (stmt_is_access(part) && access_base(part) == access_base(store))
      list_add(nest_arena(nest), &accesses, part);
  slice->updates = stores_after_loads(nest, loop, &accesses);
  if (!list_has(&slice->updates, store) && is_cleared_first(loop, &accesses, store)) slice->scratch = store;
}

static bool shares_state(const Slice *slice, const Stmt *a, const Stmt *b) {
  if (a->target && a->kind != STMT_BREAK && (a->target == b->target || a->target == b->result)) return true;
  if (touches_scratch(slice, a) && touches_scratch(slice, b)) return true;
  for (int i = 0; i < a->operand_count && b->result && !stmt_is_annotation(a); i++)
    if (expr_mentions(a->operands[i], b->result)) return true;
  return false;
}

/* Takes the tree in, with all that it reads and all that shares its variables. False if any of those cannot
 * join. */
static bool take_tree(Slice *slice, Stmt *tree, const List *able, List *taken) {
  if (list_has(taken, tree)) return true;
  if (!list_has(able, tree)) return false;
  list_add(nest_arena(slice->nest), taken, tree);
  List parts = live_parts(slice->nest, tree);
  EACH_STMT (other, loop_body(slice->loop)) {
    List others = list_has(taken, other) ? (List){0} : live_parts(slice->nest, other);
    EACH_ITEM (Stmt, part, parts)
      EACH_ITEM (Stmt, its_part, others)
        if (shares_state(slice, part, its_part) && !take_tree(slice, other, able, taken)) return false;
  }
  return true;
}

static bool ends_runs(const Slice *slice, const Stmt *let) {
  return let_uses_divider(let) && drift_of(slice, source_division(let)->args[0]);
}

Slice find_slice(Nest *nest, Stmt *loop, const List *excluded, bool has_rows) {
  Arena *arena = nest_arena(nest);
  Slice slice = {
      .nest = nest, .loop = loop, .drifts = map_new(arena), .has_rows = has_rows, .unsettled = true};
  if (!loop_is_counted(loop) || region_has_exit(loop_body(loop)) ||
      region_effects(loop_body(loop)) & (OPAQUE_WRITES | OPAQUE_LEAVES))
    return slice;
  find_scratch(&slice);
  note_drift(&slice, loop->result, DRIFT_LINEAR);
  EACH_ITEM (Division, division, *excluded) note_drift(&slice, division->let->result, DRIFT_WILD);
  List able = {0};
  while (slice.unsettled) {
    slice.unsettled = false;
    able.count = 0;
    EACH_STMT (tree, loop_body(loop))
      if (classify(&slice, tree)) list_add(arena, &able, tree);
  }
  List taken = {0};
  EACH_ITEM (Stmt, tree, able) {
    List parts = live_parts(nest, tree);
    EACH_ITEM (Stmt, part, parts)
      if (ends_runs(&slice, part) && !take_tree(&slice, tree, &able, &taken)) return slice;
  }
  EACH_ITEM (Stmt, tree, able)
    if (list_has(&taken, tree)) {
      list_add(arena, &slice.trees, tree);
      add_live_parts(nest, tree, &slice.parts);
    }
  EACH_ITEM (Stmt, part, slice.parts)
    if (ends_runs(&slice, part)) list_add(arena, &slice.divisions, part);
  if (!list_has(&slice.parts, slice.scratch)) slice.scratch = NULL;
  return slice;
}
