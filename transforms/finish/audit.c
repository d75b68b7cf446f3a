/* Says which guards the fast path has, and which divisions it still has and why. */
#include "transforms/finish/finish.h"
#include "transforms/passes.h"

#include <string.h>

static const char PAST_LIMITS[] =
    "the nest is too large for the rewrites that might remove it; make it smaller";

static const char *why_invariant_stays(Nest *nest, const Stmt *stmt, const Stmt *loop) {
  if (stmt->kind == STMT_OPAQUE && stmt_effects(stmt) & OPAQUE_LEAVES)
    return "it may throw; compile without -fnon-call-exceptions";
  if (stmt->result && 2L * stmt->result->type.bits > nest->settings.widest_bits)
    return "its divisor is too wide for a reciprocal and its dividend does not follow the index; use a "
           "narrower type";
  if (stmt->kind == STMT_OPAQUE && expr_as_op(stmt->operands[stmt->operand_count - 1], OP_SYMBOL) &&
      expr_is_invariant(stmt->operands[stmt->operand_count - 1], loop))
    return "its dividend is too large an expression, or is checked for overflow as under -ftrapv";
  if (!let_uses_divider(stmt))
    return "it is part of too large an expression; compute the divisor before the loop";
  const char *kind = why_automatic_mode_leaves(nest, stmt, loop);
  if (kind) return arena_format(nest_arena(nest), "automatic mode leaves %s", kind);
  if (nest->is_past_limits) return PAST_LIMITS;
  const Expr *divisor = expr_without_casts(source_division(stmt)->args[1]);
  if (prove_positive(facts_at(loop), source_division(stmt)->args[1])) return "no rewrite applies to it there";
  const Atom *name = expr_as_op(divisor, OP_SYMBOL);
  return name && name->symbol->definition->kind == STMT_PARAM
             ? "no run-time test can show that its divisor is usable"
             : "no run-time test can show that its divisor is usable; compute the divisor before the loop";
}

static const char RELOADED[] = "its divisor is read from memory that the loop may change, or only under a "
                               "condition; copy it to a local variable before the loop";

static const char *why_divisor_is_unknown(Course divisor) {
  return divisor.is_unknown && divisor.culprit->kind == STMT_LOAD
             ? RELOADED
             : "its divisor is computed anew in every iteration; copy it to a local variable before the loop";
}

/* As an index does that loses a digit in each round. */
static bool takes_digits(const Stmt *stmt, const Stmt *loop) {
  const Atom *division = source_division(stmt);
  EACH_ITEM (Symbol, symbol, (division ? division->args[0] : stmt->operands[0])->symbols)
    if (symbol->definition->kind != STMT_GET && stmt_contains(loop, symbol->definition)) return false;
  return true;
}

/* A variable's course follows the tests around its sets, even if they all give it one value. */
static const char *why_divisor_varies(const Nest *nest, const Stmt *stmt, const Expr *divisor,
                                      const Stmt *loop) {
  const Stmt *outer = enclosing_loop(loop);
  bool is_over_dimensions = outer && takes_digits(stmt, loop) && seldom_changes(divisor, outer, loop);
  if (nest->is_past_limits && (is_over_dimensions || seldom_changes(divisor, loop, NULL))) return PAST_LIMITS;
  return is_over_dimensions ? "its loop over dimensions is not of a form that loopsplit understands"
                            : "its divisor changes in the loop";
}

static bool is_rewritten(const Nest *nest, int site, const char *quote) {
  EACH_ITEM (Remark, remark, nest->remarks)
    if (remark->kind == REMARK_REWRITE && remark->site == site && strstr(remark->text, quote)) return true;
  return false;
}

/* Tells a division that stays from its copies that are rewritten. */
static const char *stays_where(Nest *nest, const Stmt *stmt, const Stmt *loop) {
  Arena *arena = nest_arena(nest);
  const char *name = stmt->source_text ? arena_format(arena, "'%s'", stmt->source_text) : "a division";
  const char *version = as_loop(loop)->version_name;
  if (!is_rewritten(nest, loop->site, name)) return arena_format(arena, "%s stays", name);
  return version && *version ? arena_format(arena, "%s stays in the version '%s'", name, version)
                             : arena_format(arena, "%s stays in one version of the loop", name);
}

static void explain(Nest *nest, const Stmt *stmt, const Expr *divisor, Stmt *loop) {
  Evolution evolution = plain_evolution(nest, loop);
  Course course = course_of(&evolution, divisor);
  bool varies = course.slope || course.breaks;
  const char *why = expr_is_invariant(divisor, loop) ? why_invariant_stays(nest, stmt, loop)
                    : varies                         ? why_divisor_varies(nest, stmt, divisor, loop)
                    : nest->is_past_limits           ? PAST_LIMITS
                                                     : why_divisor_is_unknown(course);
  nest_remark(nest, varies ? REMARK_VARYING : REMARK_MISSED, loop->site, "%s: %s",
              stays_where(nest, stmt, loop), why);
}

static bool uses_divider(const Atom *atom) {
  return operator_divides(atom->op) && !expr_as_number(atom->args[1]) && !expr_is_power_of_two(atom->args[1]);
}

/* The divisor for which the statement uses the divider, or null. Set-up does not count: it is in kept lets,
   and in the other statements of outer loops. */
static const Expr *slow_divisor(const Stmt *stmt, const Stmt *loop) {
  if (stmt_effects(stmt) & OPAQUE_DIVIDES) return stmt->operands[stmt->operand_count - 1];
  if (stmt_is_annotation(stmt) || stmt_is_kept(stmt)) return NULL;
  EACH_OF (const Atom, atom, stmt_atoms(stmt))
    if (uses_divider(atom) && ((stmt->kind == STMT_LET && as_let(stmt)->division) || loop_is_innermost(loop)))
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

/* True for a division of the source that the main version leaves, by design, in its loop over groups. */
static bool divides_in_each_group(const Nest *nest, const Stmt *stmt, const Stmt *loop) {
  if (stmt->kind != STMT_LET || !stmt->source_text || !loop_is(loop, TRAIT_OUTER) ||
      as_loop(loop)->version_name || !is_rewritten(nest, loop->site, ""))
    return false;
  Reason cause = as_let(stmt)->stays_for;
  if (cause ? cause == REASON_USUAL_PATH : !stmt_is_kept(stmt)) return false;
  EACH_OF (const Atom, atom, stmt_atoms(stmt))
    if (uses_divider(atom)) return true;
  return false;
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
    if (divides_in_each_group(nest, stmt, loop))
      nest_remark(nest, REMARK_OVERRULED, loop->site, "'%s' stays in the main version, once in each group",
                  stmt->source_text);
    if (source_division(stmt) && !as_loop(loop)->clauses.require && loop_is_beside_table(nest, loop))
      continue;
    /* In a version for a special case, it is no news. */
    bool is_main = loop_is(loop, TRAIT_MAIN) && !loop_is(loop, TRAIT_OUTER) && !as_loop(loop)->version_name;
    Reason cause = stmt->kind == STMT_LET   ? as_let(stmt)->stays_for
                   : stmt->kind == STMT_FOR ? as_loop(stmt)->runs_for
                                            : REASON_UNKNOWN;
    if (cause && cause != REASON_USUAL_PATH && source_division(stmt) && is_main)
      nest_remark(nest, REMARK_OVERRULED, loop->site, "%s, as no rewrite would pay: %s",
                  stays_where(nest, stmt, loop), reason_failure(cause));
    else if (cause)
      continue;
    else if (divisor)
      explain(nest, stmt, divisor, loop);
    else if (source_division(stmt) && loop_is(loop, TRAIT_WHOLE) && loop_is_innermost(loop) &&
             !as_loop(loop)->is.rewritten)
      nest_remark(nest, REMARK_CHEAP, loop->site,
                  "%s: GCC needs no divider for it, and no split is known to pay here",
                  stays_where(nest, stmt, loop));
  }
  return false;
}

const Pass audit_pass = {"audit", "report the guards, and the divisions that stay", .run = run,
                         .needs = PROPERTY_VERSIONED};
