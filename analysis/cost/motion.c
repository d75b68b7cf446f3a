#include "analysis/cost/motion.h"

#include "analysis/loops/accesses.h"
#include "analysis/loops/loops.h"

static Motion wilder(Motion a, Motion b) { return a > b ? a : b; }

static Motion atom_motion(const Iteration *iteration, const Atom *atom) {
  if (atom->symbol) return (Motion)(size_t)map_get(&iteration->motions, atom->symbol);
  Motion motion = MOTION_NONE;
  for (int i = 0; i < operator_arity(atom->op); i++)
    motion = wilder(motion, expr_motion(iteration, atom->args[i]));
  bool is_transparent =
      atom->op == OP_EXACT || atom->op == OP_ADDRESS || (atom->op == OP_WRAP && atom->type.bits >= 32);
  return motion == MOTION_STEPS && !is_transparent ? MOTION_ANY : motion;
}

Motion expr_motion(const Iteration *iteration, const Expr *e) {
  if (expr_is_invariant(e, iteration->loop)) return MOTION_NONE;
  Motion sum = MOTION_NONE;
  for (const Term *term = e->terms; term < e->terms + e->count; term++) {
    Motion product = MOTION_NONE;
    for (int i = 0; i < term->degree; i++) {
      Motion factor = atom_motion(iteration, term->factors[i]);
      product = product == MOTION_STEPS && factor == MOTION_STEPS ? MOTION_ANY : wilder(product, factor);
    }
    sum = wilder(sum, product);
  }
  return sum;
}

/* GCC unswitches the loop on invariant tests. */
static bool runs_if_unswitched(const Stmt *stmt, const Stmt *loop) {
  while (stmt_parent(stmt)->kind == STMT_IF && operands_are_invariant(stmt_parent(stmt), loop))
    stmt = stmt_parent(stmt);
  return runs_every_iteration(stmt, loop);
}

/* A location can leave the iterations if each one reaches it, and the other stores go to other arrays. */
static bool leaves_with_group(const Iteration *iteration, const Stmt *access) {
  if (region_effects(loop_body(iteration->loop)) & OPAQUE_WRITES) return false;

  EACH_ITEM (Stmt, store, iteration->stores)
    if (!accesses_agree(store, access) && access_base(store) == access_base(access)) return false;
  return access->kind == STMT_STORE || runs_if_unswitched(access, iteration->loop);
}

static bool is_updated(const Iteration *iteration, const Stmt *load) {
  EACH_ITEM (Stmt, store, iteration->stores)
    if (accesses_agree(store, load)) return true;
  return false;
}

Motion stmt_motion(const Iteration *iteration, const Stmt *stmt) {
  if (method_of(iteration, stmt) == METHOD_SPLIT)
    return operator_is_quotient(source_division(stmt)->op) ? MOTION_BY_GROUP : MOTION_STEPS;
  if (stmt_is_access(stmt)) {
    bool by_group = expr_motion(iteration, stmt->operands[0]) == MOTION_BY_GROUP;
    return by_group && leaves_with_group(iteration, stmt) ? MOTION_BY_GROUP : MOTION_ANY;
  }
  bool is_pure =
      stmt->kind == STMT_LET ||
      (stmt->kind == STMT_OPAQUE && !(stmt_effects(stmt) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES)));
  Motion motion = is_pure ? MOTION_NONE : MOTION_ANY;
  for (int i = 0; i < stmt->operand_count && is_pure; i++)
    motion = wilder(motion, expr_motion(iteration, stmt->operands[i]));
  return motion == MOTION_STEPS && stmt->kind == STMT_OPAQUE ? MOTION_ANY : motion;
}

static void find_motions(Iteration *iteration, bool gets_step) {
  EACH_NESTED (stmt, loop_body(iteration->loop)) {
    if (!stmt->result || stmt_is_frozen(stmt)) continue;
    Motion motion = stmt->kind == STMT_GET && gets_step ? MOTION_STEPS : stmt_motion(iteration, stmt);
    if (stmt->kind == STMT_LOAD && motion == MOTION_BY_GROUP && is_updated(iteration, stmt))
      motion = MOTION_ANY;
    map_put(&iteration->motions, stmt->result, as_key(motion));
  }
}

/* True if the variables are counters under tests of the index, which become plain once `peel` has cut the
 * tests out. */
static bool has_only_counters(const Iteration *iteration) {
  if (!iteration->methods->count) return false;
  EACH_NESTED (stmt, loop_body(iteration->loop)) {
    if (stmt->kind != STMT_SET && stmt->kind != STMT_IF) continue;
    const Atom *outer = expr_as_atom(stmt->operands[0]);
    const Expr *e = outer && !outer->symbol ? expr_bare(outer->args[0]) : stmt->operands[0];
    if (stmt->kind == STMT_IF && (!outer || !operator_compares(outer->op) ||
                                  expr_motion(iteration, expr_sub(e, outer->args[1])) == MOTION_ANY))
      return false;
    const Atom *counter = expr_as_op(expr_sub(e, expr_constant_term(e)), OP_SYMBOL);
    if (stmt->kind == STMT_SET && (!counter || counter->symbol->definition->kind != STMT_GET)) return false;
  }
  return loop_carries_values(iteration->loop);
}

Iteration iteration_of(Nest *nest, Stmt *loop, const Map *methods) {
  Iteration iteration = {nest, loop, methods, {0}, map_new(nest_arena(nest))};
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, access, accesses)
    if (access->kind == STMT_STORE) list_add(nest_arena(nest), &iteration.stores, access);
  map_put(&iteration.motions, loop->result, as_key(MOTION_STEPS));
  find_motions(&iteration, false);
  if (has_only_counters(&iteration)) find_motions(&iteration, true);
  return iteration;
}
