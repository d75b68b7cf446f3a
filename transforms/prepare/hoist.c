/* Moves invariant work out of loops. After a split, that is all that depends only on the quotient.

     for %r = 0 to %d {                    %m: data32 = load @0[%mean + 4 * %q]
       %m: data32 = load @0[%mean + 4 * %q]   =>   for %r = 0 to %d {
       ...                                   ...

   What may trap moves only if the first iteration was certain to run it. */
#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"
#include "transforms/prepare/motion.h"

typedef struct {
  Guards *guards;
  Stmt *loop;
  List *pinned;
  List accesses;
  unsigned effects;
  bool stale_too; /* Also pin loads that follow a store they may see. */
  List moved;
} Hoister;

static const Stmt *pinned_twin(const Hoister *hoister, const Stmt *load) {
  EACH_ITEM (Stmt, known, *hoister->pinned)
    if (known->kind == STMT_LOAD && known->region && accesses_agree(known, load) &&
        expr_is_visible(known->result->expr, hoister->loop))
      return known;
  return NULL;
}

typedef enum { LOAD_VARIES, LOAD_INVARIANT, LOAD_NEEDS_PIN } LoadKind;

static LoadKind classify_load(const Hoister *hoister, const Stmt *load) {
  if (hoister->effects & FLAG_WRITES || hoister->effects & load->flags & FLAG_ERRNO) return LOAD_VARIES;
  Facts facts = facts_at(hoister->loop);
  LoadKind kind = LOAD_INVARIANT;
  EACH_ITEM (Stmt, store, hoister->accesses) {
    if (store->kind != STMT_STORE || location_is_spared(facts, load, store, true)) continue;
    bool same_array = store->classes[0] == load->classes[0] && access_base(store) == access_base(load);
    if (!hoister->pinned || same_array || store->operands[0] == load->operands[0]) return LOAD_VARIES;
    if (!hoister->stale_too && stmt_precedes(store, load) && !pinned_twin(hoister, load)) return LOAD_VARIES;
    kind = LOAD_NEEDS_PIN;
  }
  return kind;
}

/* Repeating a call sets errno to the same value, so one call will do unless the body can tell. An access that
 * moves through two elements or more is not errno, which is no array. */
static bool errno_is_unseen(const Hoister *hoister, const Stmt *moved, const Stmt *call) {
  const Stmt *loop = hoister->loop;
  if (hoister->effects & (FLAG_READS | FLAG_WRITES | FLAG_LEAVES)) return false;
  EACH_NESTED (stmt, loop_body(loop)) {
    long stride;
    if (!(stmt->flags & FLAG_ERRNO) || stmt_contains(moved, stmt)) continue;
    if (stmt->flags & call->flags & FLAG_EDOM) continue;
    if (!stmt_is_access(stmt) || !access_stride(stmt, loop, &stride) || !stride ||
        !runs_every_iteration(stmt, loop))
      return false;
    bool several = loop_is_counted(loop) && !region_has_exit(loop_body(loop)) &&
                   prove_positive(facts_at(loop), expr_plus(loop_trips(loop), -1));
    if (!several && stmt_precedes(stmt, moved)) return false;
  }
  return true;
}

static bool uses_only_outside(const Stmt *stmt, const Stmt *tree, const Stmt *loop) {
  for (int i = 0; i < stmt->operand_count; i++)
    EACH_ITEM (Symbol, symbol, stmt->operands[i]->symbols)
      if (stmt_contains(loop, symbol->definition) && !stmt_contains(tree, symbol->definition)) return false;
  return true;
}

static bool sets_only_in(const Stmt *loop, const Symbol *variable, const Stmt *tree) {
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->kind == STMT_SET && stmt->target == variable && !(tree && stmt_contains(tree, stmt)))
      return false;
  return true;
}

static bool part_is_invariant(const Hoister *hoister, const Stmt *part, const Stmt *tree) {
  const Stmt *loop = hoister->loop;
  const Stmt *declared = part->target ? part->target->definition : NULL;
  if (!uses_only_outside(part, tree, loop)) return false;
  if (declared && stmt_contains(tree, declared)) return true;
  switch (part->kind) {
  case STMT_LOAD: return classify_load(hoister, part) == LOAD_INVARIANT;
  case STMT_OPAQUE:
    if (part->flags & FLAG_FENV && hoister->effects & FLAG_LEAVES) return false;
    return !(part->flags & (FLAG_READS | FLAG_WRITES | FLAG_LEAVES)) && !part->region_count;
  case STMT_GET: return !stmt_contains(loop, declared) && sets_only_in(loop, part->target, NULL);
  case STMT_SET:
    return part != tree && stmt_contains(loop, declared) && sets_only_in(loop, part->target, tree);
  case STMT_LET:
  case STMT_IF:
  case STMT_BLOCK: return true;
  default: return part != tree && stmt_is_annotation(part) && part->kind != STMT_CUT;
  }
}

static void move_out(Hoister *hoister, Stmt *stmt) {
  if (let_uses_divider(stmt) && hoister->loop->role == ROLE_SOURCE)
    nest_rewrote(hoister->guards->nest, hoister->loop->site, "hoisted the invariant '%s'", stmt->source_text);
  insert_before(hoister->loop, stmt);
  list_add(nest_arena(hoister->guards->nest), &hoister->moved, stmt);
}

/* Moves a statement that the first iteration runs, with all in it. */
static bool hoist_certain(Hoister *hoister, Stmt *tree) {
  Nest *nest = hoister->guards->nest;
  if (!operands_are_invariant(tree, hoister->loop)) return false;
  List parts = stmt_subtree(nest, tree);
  bool pins = tree->kind == STMT_LOAD && classify_load(hoister, tree) == LOAD_NEEDS_PIN;
  EACH_ITEM (Stmt, part, parts) {
    if (!pins && !part_is_invariant(hoister, part, tree)) return false;
    bool sets_errno = part->kind == STMT_OPAQUE && part->flags & FLAG_ERRNO;
    if (sets_errno && (hoister->pinned || !errno_is_unseen(hoister, tree, part))) return false;
  }
  ensure_entered(nest, hoister->loop);
  EACH_ITEM (Stmt, part, parts)
    if (part->kind == STMT_SET && !stmt_contains(tree, part->target->definition))
      move_out(hoister, part->target->definition);
  const Stmt *twin = pins ? pinned_twin(hoister, tree) : NULL;
  if (twin) {
    move_out(hoister, stmt_define(make_unary(nest, STMT_LET, twin->result->expr), tree->result));
    stmt_remove(tree);
    return true;
  }
  if (pins) list_add_once(nest_arena(nest), hoister->pinned, tree);
  move_out(hoister, tree);
  return true;
}

/* Moves a statement that is harmless to run in vain. */
static bool hoist_speculatively(Hoister *hoister, Stmt *stmt) {
  Stmt *loop = hoister->loop;
  bool harmless = stmt->kind == STMT_OPAQUE && !(stmt->flags & ~(unsigned)FLAG_SCALAR) && !stmt->region_count;
  if ((stmt->kind != STMT_LET && !harmless) || !operands_are_invariant(stmt, loop)) return false;
  const Atom *division = source_division(stmt);
  int kept = hoister->guards->added.count;
  if (division && operator_divides(division->op) && !hoister->pinned)
    need_divisor(hoister->guards, loop, expr_speculate(division->args[1]));
  Facts facts = facts_at(loop);
  for (int i = 0; i < stmt->operand_count; i++)
    if (!expr_is_total(facts, stmt->operands[i])) return guards_undo(hoister->guards, kept);
  if (stmt->kind == STMT_LET) {
    const Expr *value = expr_speculate(stmt->operands[0]);
    stmt_set_operand(stmt, 0,
                     prove_fits(facts, value, stmt->result->type)
                         ? value
                         : expr_unary(OP_WRAP, stmt->result->type, value));
  }
  for (int i = 0; i < stmt->operand_count && harmless; i++)
    stmt_set_operand(stmt, i, expr_speculate(stmt->operands[i]));
  move_out(hoister, stmt);
  return true;
}

/* The test that GCC puts before an inner loop. If it fails there is little to speed up. */
static bool is_entry_test(const Stmt *branch, const Stmt *loop) {
  const Atom *test = expr_as_atom(branch->operands[0]);
  if (!test || !operator_compares(test->op) || test->op == OP_EQ ||
      !region_has_kind(branch->regions, STMT_FOR))
    return false;
  EACH_NESTED (stmt, &branch->regions[1])
    if (stmt->kind != STMT_SET && !stmt_is_annotation(stmt)) return false;
  bool bounds_a_loop = false;
  bool has_sibling = false;
  bool has_endless_loop = false;
  EACH_NESTED (stmt, loop_body(loop)) {
    if (stmt->kind != STMT_FOR) continue;
    has_sibling |= !stmt_contains(branch, stmt);
    has_endless_loop |= !loop_is_counted(stmt);
    if (stmt_contains(branch, stmt) && loop_is_counted(stmt))
      EACH_ITEM (Symbol, symbol, test->alone->symbols)
        bounds_a_loop |= expr_mentions(loop_trips(stmt), symbol);
  }
  return bounds_a_loop || (!has_sibling && (test->op != OP_NE || has_endless_loop));
}

static bool hoist_test(Hoister *hoister, Stmt *stmt) {
  const Expr *condition = stmt->operands[0];
  if (hoister->stale_too || !expr_is_invariant(condition, hoister->loop)) return false;
  if (stmt->kind == STMT_IF &&
      (stmt->site == NO_SITE || hoister->loop->role != ROLE_SOURCE || !is_entry_test(stmt, hoister->loop)))
    return false;
  if (!need_condition(hoister->guards, hoister->loop, expr_speculate(condition),
                      stmt->kind == STMT_GUARD ? stmt->reason : REASON_ENTERED))
    return false;
  list_add(nest_arena(hoister->guards->nest), &hoister->moved, stmt);
  stmt_set_operand(stmt, 0, expr_long(condition->pool, 1));
  return true;
}

/* A stale value must not lead to another load before its guard has run. */
static bool has_settled_address(const Hoister *hoister, const Stmt *stmt) {
  if (stmt->kind != STMT_LOAD) return false;
  EACH_ITEM (Symbol, symbol, stmt->operands[0]->symbols)
    if (list_has(&hoister->moved, symbol->definition)) return false;
  return true;
}

static void hoist_from(Hoister *hoister, Region *region, bool certain) {
  EACH_STMT (stmt, region) {
    if (hoister->stale_too ? certain && has_settled_address(hoister, stmt) && hoist_certain(hoister, stmt)
                           : (certain && hoist_certain(hoister, stmt)) || hoist_speculatively(hoister, stmt))
      continue;
    bool passes =
        (stmt->kind == STMT_GUARD || (stmt->kind == STMT_IF && certain)) && hoist_test(hoister, stmt);
    bool enters = stmt->kind == STMT_BLOCK || stmt->kind == STMT_VERSION || passes;
    for (int i = 0;
         i < stmt->region_count && stmt->kind != STMT_FOR && !region_is_fallback(&stmt->regions[i]); i++)
      hoist_from(hoister, &stmt->regions[i], certain && enters && i == 0);
    if (stmt_may_leave(stmt) || (stmt->kind == STMT_GUARD && !passes)) certain = false;
  }
}

static bool hoist_with(Hoister hoister) {
  hoister.accesses = accesses_in(hoister.guards->nest, hoister.loop);
  hoister.effects = region_effects(loop_body(hoister.loop));
  hoist_from(&hoister, loop_body(hoister.loop), true);
  return hoister.moved.count > 0;
}

bool hoist_loop(Guards *guards, Stmt *loop, List *pinned) {
  return hoist_with((Hoister){.guards = guards, .loop = loop, .pinned = pinned});
}

bool hoist_stale_loads(Guards *guards, Stmt *loop, List *pinned) {
  return hoist_with((Hoister){.guards = guards, .loop = loop, .pinned = pinned, .stale_too = true});
}

static bool hoist_proved(Nest *nest, Stmt *loop) { return hoist_loop(&(Guards){.nest = nest}, loop, NULL); }

static bool run(Nest *nest) { return rewrite_loops(nest, INNER_FIRST, hoist_proved); }

const Pass hoist_pass = {"hoist", "move invariant loads, arithmetic and divisions out of loops", run,
                         .invalidates = PROPERTIES_OF_EXPRESSIONS};
