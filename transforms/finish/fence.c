/* Keeps GCC from moving floating-point work that only a rewrite lets it move.

   GCC hoists and merges such work across calls, which may set the rounding mode or test the exception
   flags. It also runs conversions, comparisons and some math functions in vain. The division used to
   prevent both. A predicate keeps a conditional statement fit for SIMD. A fence does not, but
   costs a scalar loop less. */
#include "transforms/passes.h"

/* True if an operand is sure to be new to GCC in every iteration. */
static bool has_fresh_operand(const Stmt *stmt, const Stmt *loop) {
  EACH_USE (symbol, stmt) {
    const Stmt *source = symbol->definition;
    /* A division that may throw `leaves`, but GCC merges it like any other. */
    if (!stmt_contains(loop, source) || stmt_effects(source) & OPAQUE_DIVIDES) continue;
    if (source->kind == STMT_OPAQUE && stmt_effects(source) & (OPAQUE_FENV | OPAQUE_LEAVES)) return true;
    if (source->kind == STMT_LOAD && access_step(source, loop)) return true;
  }
  return false;
}

static bool may_cross_call(const Stmt *stmt) {
  for (const Stmt *loop = enclosing_loop(stmt); loop; loop = enclosing_loop(loop)) {
    bool invariant = operands_are_invariant(stmt, loop);
    if (region_effects(loop_body(loop)) & OPAQUE_LEAVES)
      return invariant || (loop_is_touched(loop) && !has_fresh_operand(stmt, loop));
    if (!invariant) return false;
  }
  return !(stmt_effects(stmt) & OPAQUE_FRESH);
}

static bool may_leave_its_condition(const Stmt *stmt) {
  for (const Stmt *loop = enclosing_loop(stmt); loop && operands_are_invariant(stmt, loop);
       loop = enclosing_loop(loop))
    if (!runs_every_iteration(stmt, loop)) return true;
  return false;
}

/* True if the tests of the `if` statements around it alone decide whether the statement runs. */
static bool has_plain_path(const Stmt *stmt, const Stmt *loop) {
  for (; stmt != loop; stmt = stmt_parent(stmt)) {
    if (stmt_parent(stmt)->kind == STMT_OPAQUE || stmt_parent(stmt)->kind == STMT_VERSION) return false;
    for (const Stmt *earlier = stmt->prev; earlier; earlier = earlier->prev)
      if (stmt_may_leave(earlier) && (earlier->kind != STMT_IF || region_has_exit(&earlier->regions[1]) ||
                                      region_falls_through(earlier->regions)))
        return false;
  }
  return true;
}

/* Computed within an arm, a test would fold to a constant. One that has a name, or its opposite, stays so. */
static const Expr *test_made_before(Nest *nest, Stmt *branch) {
  const Atom *opposite = expr_as_atom(expr_not(branch->operands[0]));
  if (opposite && opposite->symbol) return branch->operands[0];
  return keep_before(nest, branch, "test", type_of(TYPE_UNSIGNED, 1), branch->operands[0]);
}

static void add_predicate(Nest *nest, Stmt *stmt, const Stmt *loop) {
  const Expr *predicate = NULL;
  for (Stmt *at = stmt; at != loop; at = stmt_parent(at))
    for (Stmt *earlier = at; earlier; earlier = earlier->prev) {
      Stmt *branch = earlier == at ? stmt_parent(at) : earlier;
      if (branch->kind != STMT_IF || (earlier != at && !stmt_may_leave(branch))) continue;
      const Expr *test = test_made_before(nest, branch);
      if (at->region != branch->regions) test = expr_not(test);
      predicate = predicate ? expr_and(predicate, test) : test;
    }
  stmt->operands[stmt->operand_count++] = predicate;
  as_opaque(stmt)->flags |= OPAQUE_PREDICATED;
}

static bool has_rare_path(const Stmt *loop) {
  EACH_NESTED (let, loop_body(loop))
    if (let->kind == STMT_LET && as_let(let)->stays_for == REASON_USUAL_PATH) return true;
  return false;
}

static void protect(Nest *nest, Stmt *stmt) {
  Stmt *loop = enclosing_loop(stmt);
  if (stmt_effects(stmt) & (OPAQUE_FENCED | OPAQUE_PREDICATED)) return;
  bool speculable = stmt_effects(stmt) & OPAQUE_SPECULABLE;
  if ((stmt_effects(stmt) & OPAQUE_FENV && may_cross_call(stmt)) ||
      (speculable && may_leave_its_condition(stmt)))
    as_opaque(stmt)->flags |= OPAQUE_FENCED;
  else if (!speculable || !loop || !loop_is_touched(loop) || !loop_is_innermost(loop) ||
           runs_every_iteration(stmt, loop))
    return;
  else if (has_plain_path(stmt, loop) && !has_rare_path(loop) &&
           !repeats_in_outer_loop(stmt)) /* Else GCC may unroll, and then hoist. */
    add_predicate(nest, stmt, loop);
  else
    as_opaque(stmt)->flags |= OPAQUE_FENCED;
}

static bool has_changed(const Nest *nest, const Stmt *loop) {
  return loop_is_touched(loop) || source_loop_divided(nest, loop);
}

/* GCC would have left the source's loop scalar. An outer one may be vectorized too. The policy has made sure
   of that for every loop with an inexact call, and a division does for x87 arithmetic. */
static void keep_rounding(const Nest *nest, const Stmt *stmt) {
  Stmt *loop = enclosing_loop(stmt);
  if (!loop) return;
  bool changed = stmt_effects(stmt) & OPAQUE_INEXACT || has_changed(nest, loop);
  EACH_NESTED (inner, loop_body(loop)) changed |= inner->kind == STMT_FOR && has_changed(nest, inner);
  if (!changed) return;
  as_loop(loop)->is.scalar = true;
  as_loop(loop)->scalar_cause =
      "vectors would round a math function or x87 arithmetic otherwise; -ffast-math allows "
      "the first, and -mfpmath=sse avoids the second";
}

static bool run(Nest *nest) {
  List opaques = {0};
  EACH_NESTED (stmt, &nest->body) {
    if (stmt->kind == STMT_FOR && as_loop(stmt)->is.vectorize && loop_looks_vectorizable(stmt))
      as_loop(stmt)->is.quiet = true;
    if (stmt->kind != STMT_OPAQUE) continue;
    if (stmt_effects(stmt) & (OPAQUE_EXCESS | OPAQUE_INEXACT)) keep_rounding(nest, stmt);
    /* Once GCC has unrolled a short run, it would reuse a result from another loop and rounding mode. */
    if (stmt_effects(stmt) & OPAQUE_ROUNDS && !(stmt_effects(stmt) & OPAQUE_FRESH))
      as_opaque(stmt)->flags |= OPAQUE_FENCED;
    /* The fallback of a run has lost its division too. */
    const Stmt *loop = enclosing_loop(stmt);
    if (!stmt_is_frozen(stmt) || (loop && loop_is_touched(loop))) list_add(nest_arena(nest), &opaques, stmt);
  }
  EACH_ITEM (Stmt, opaque, opaques) protect(nest, opaque);
  return false;
}

const Pass fence_pass = {"fence", "keep GCC from moving floating-point work past calls and conditions",
                         .run = run};
