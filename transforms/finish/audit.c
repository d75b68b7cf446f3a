/* Says which guards the fast path has, and which divisions it still has and why. */
#include "transforms/finish/finish.h"
#include "transforms/passes.h"

#include <string.h>

static const char *why_invariant_stays(Nest *nest, const Stmt *stmt, const Stmt *loop) {
  if (stmt->kind == STMT_OPAQUE && stmt_effects(stmt) & OPAQUE_LEAVES)
    return "it may throw; compile without -fnon-call-exceptions";
  if (stmt->result && 2L * stmt->result->type.bits > nest->settings.widest_bits)
    return "its divisor is too wide for a reciprocal and its dividend does not follow the index; use a "
           "narrower type";
  if (!let_uses_divider(stmt))
    return "it is part of too large an expression; compute the divisor before the loop";
  const char *kind = why_automatic_mode_leaves(nest, stmt, loop);
  return kind ? arena_format(nest_arena(nest), "automatic mode leaves %s", kind)
              : "no run-time test can show that its divisor is usable; compute the divisor before the loop";
}

static const char *why_divisor_varies(Course divisor) {
  if (divisor.slope || divisor.breaks) return NULL;
  return divisor.is_unknown && divisor.culprit->kind == STMT_LOAD
             ? "its divisor is read from memory that the loop may change, or only under a condition; copy it "
               "to a local variable before the loop"
             : "its divisor is computed anew in every iteration; copy it to a local variable before the loop";
}

static void explain(Nest *nest, const Stmt *stmt, const Expr *divisor, Stmt *loop) {
  const char *name =
      stmt->source_text ? arena_format(nest_arena(nest), "'%s'", stmt->source_text) : "a division";
  Evolution evolution = plain_evolution(nest, loop);
  const char *why = expr_is_invariant(divisor, loop) ? why_invariant_stays(nest, stmt, loop)
                                                     : why_divisor_varies(course_of(&evolution, divisor));
  nest_remark(nest, why ? REMARK_MISSED : REMARK_VARYING, loop->site, "%s stays: %s", name,
              why ? why : "its divisor changes in the loop");
}

/* The divisor for which the statement uses the divider, or null. Set-up does not count: it is in kept lets,
   and in the other statements of outer loops. */
static const Expr *slow_divisor(const Stmt *stmt, const Stmt *loop) {
  if (stmt_effects(stmt) & OPAQUE_DIVIDES) return stmt->operands[stmt->operand_count - 1];
  if (stmt_is_annotation(stmt) || stmt_is_kept(stmt)) return NULL;
  EACH_OF (const Atom, atom, stmt_atoms(stmt))
    if (operator_divides(atom->op) && !expr_as_number(atom->args[1]) &&
        !expr_is_power_of_two(atom->args[1]) &&
        ((stmt->kind == STMT_LET && as_let(stmt)->division) || loop_is_innermost(loop)))
      return atom->args[1];
  return NULL;
}

static Stmt *audited_loop(const Stmt *stmt) {
  Stmt *loop = stmt_is_frozen(stmt) ? NULL : enclosing_loop(stmt);
  return loop && !as_loop(loop)->is.host ? loop : NULL;
}

void record_slow_divisions(Nest *nest) {
  Arena *arena = nest_arena(nest);
  EACH_NESTED (stmt, &nest->body)
    if (let_uses_divider(stmt) && audited_loop(stmt))
      list_add(arena, &nest->slow_divisions,
               arena_copy(arena, &(Remark){REMARK_REWRITE, audited_loop(stmt)->site, stmt->source_text},
                          sizeof(Remark)));
}

/* The simplifier does not tell which divisions it folds. */
static void claim_if_folded(Nest *nest, const Remark *division) {
  EACH_ITEM (Remark, remark, nest->remarks)
    if (remark->kind == REMARK_REWRITE && remark->site == division->site) return;
  EACH_NESTED (stmt, &nest->body)
    if (stmt->source_text && !strcmp(stmt->source_text, division->text) && audited_loop(stmt) &&
        slow_divisor(stmt, audited_loop(stmt)))
      return;
  nest_rewrote(nest, division->site, "folded '%s'", division->text);
}

static int site_near(const Stmt *version) {
  for (int region = 2; region--;)
    EACH_NESTED (stmt, &version->regions[region])
      if (stmt->kind == STMT_FOR && !as_loop(stmt)->is.host) return stmt->site;
  return NO_SITE;
}

static bool run(Nest *nest) {
  EACH_ITEM (Remark, division, nest->slow_divisions) claim_if_folded(nest, division);
  EACH_NESTED (stmt, &nest->body) {
    if (stmt->kind == STMT_GUARD && as_guard(stmt)->claim)
      nest_remark(nest, REMARK_GUARD, site_near(stmt_parent(stmt)), "%s",
                  reason_claim(as_guard(stmt)->claim));
    Stmt *loop = audited_loop(stmt);
    if (!loop || loop_is(loop, TRAIT_BRIEF)) continue;
    const Expr *divisor = slow_divisor(stmt, loop);
    if (source_division(stmt) && !as_loop(loop)->clauses.require && loop_is_beside_table(nest, loop))
      continue;
    /* Once a group, or in a version for a special case, it is no news. */
    bool is_main = loop_is(loop, TRAIT_MAIN) && !loop_is(loop, TRAIT_OUTER) && !as_loop(loop)->version_name;
    Reason cause = stmt->kind == STMT_LET   ? as_let(stmt)->stays_for
                   : stmt->kind == STMT_FOR ? as_loop(stmt)->runs_for
                                            : REASON_UNKNOWN;
    if (cause && cause != REASON_USUAL_PATH && source_division(stmt) && is_main)
      nest_remark(nest, REMARK_OVERRULED, loop->site, "'%s' stays, as no rewrite would pay: %s",
                  stmt->source_text, reason_failure(cause));
    else if (cause)
      continue;
    else if (divisor)
      explain(nest, stmt, divisor, loop);
    else if (source_division(stmt) && loop_is(loop, TRAIT_WHOLE) && loop_is_innermost(loop) &&
             !as_loop(loop)->is.rewritten)
      nest_remark(nest, REMARK_CHEAP, loop->site,
                  "'%s' stays: GCC needs no divider for it, and no split is known to pay here",
                  stmt->source_text);
  }
  return false;
}

const Pass audit_pass = {"audit", "report the guards, and the divisions that stay", .run = run,
                         .needs = PROPERTY_VERSIONED};
