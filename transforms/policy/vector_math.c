/* Functions whose vector forms round otherwise. gfortran offers GCC those of glibc under any flags.
   A rewrite keeps such a call scalar. That is right only if GCC would have, so only if a division has to stay
   in the call's loop, however GCC distributes, unswitches or versions it. This reads the lifted nest. */
#include "analysis/evolution/evolution.h"
#include "transforms/policy/policy.h"

/* GCC may replace any other loop by its final values. */
static bool walks_memory(const Stmt *loop) {
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt_is_access(stmt)
            ? !expr_is_invariant(stmt->operands[0], loop)
            : stmt_effects(stmt) & (OPAQUE_READS | OPAQUE_WRITES) && !operands_are_invariant(stmt, loop))
      return true;
  return false;
}

/* The vectorizer takes innermost loops, and those around a single one. */
static bool has_vectorizable_shape(const Stmt *loop) {
  int lasting = 0;
  EACH_NESTED (inner, loop_body(loop)) lasting += inner->kind == STMT_FOR && walks_memory(inner);
  return lasting < 2;
}

/* True if it needs one of the values, on every path if `always`. */
static bool expr_needs(const Expr *e, const Map *values, bool always) {
  EACH_FACTOR (atom, e) {
    bool args[3] = {false};
    for (int k = 0; k < operator_arity(atom->op); k++) args[k] = expr_needs(atom->args[k], values, always);
    if (map_get(values, atom->symbol ? (const void *)atom->symbol : atom) ||
        (always && atom->op == OP_SELECT ? args[1] && args[2] : args[0] || args[1] || args[2]))
      return true;
  }
  return false;
}

static bool stmt_needs(const Stmt *stmt, const Stmt *loop, const Map *values, bool always) {
  int needing = 0;
  for (int i = 0; i < stmt->operand_count; i++) needing += expr_needs(stmt->operands[i], values, always);
  if (stmt->kind != STMT_GET) return needing;
  /* A loop's first value does not count, unless it is the only one. */
  int sets = 0;
  const Stmt *own = enclosing_loop(stmt);
  const Region *scope = loop_body(
      !stmt_contains(own, stmt->target->definition) && stmt_uses(own, STMT_SET, stmt->target) ? own : loop);
  EACH_NESTED (set, scope) {
    sets += set->kind == STMT_SET && set->target == stmt->target;
    needing += set->kind == STMT_SET && set->target == stmt->target && stmt_needs(set, loop, values, always);
  }
  return needing && (!always || needing == sets);
}

/* Adds the values that follow from these within the loop. */
static void spread(const Stmt *loop, Map *values, bool always) {
  for (size_t known = 0; known < values->count;) {
    known = values->count;
    EACH_NESTED (stmt, loop_body(loop))
      if (stmt->result && stmt_needs(stmt, loop, values, always)) map_put(values, stmt->result, stmt);
  }
}

static const Expr *divisor_of(const Stmt *stmt) {
  if (stmt_effects(stmt) & OPAQUE_DIVIDES) return stmt->operands[stmt->operand_count - 1];
  return let_uses_divider(stmt) ? expr_bare(source_division(stmt)->args[1]) : NULL;
}

/* The values that a test picks, and the invariants that one settles. In one of GCC's versions of the loop,
   they may be constants. */
static Map picked_values(Nest *nest, const Stmt *loop) {
  Map picked = map_new(nest_arena(nest));
  EACH_NESTED (stmt, loop_body(loop)) {
    if (stmt->kind == STMT_GET && stmt_contains(loop, stmt->target->definition))
      map_put(&picked, stmt->result, stmt);
    if (stmt->region_count && operands_are_invariant(stmt, loop))
      EACH_USE (symbol, stmt) map_put(&picked, symbol, stmt);
    EACH_OF (const Atom, atom, stmt_atoms(stmt))
      if (atom->op == OP_SELECT || operator_compares(atom->op)) map_put(&picked, atom, stmt);
  }
  spread(loop, &picked, false);
  return picked;
}

/* GCC may make a version in which a value that the loop tests, or steps by, is a constant. */
static bool is_lasting_division(Nest *nest, const Stmt *stmt) {
  Stmt *loop = enclosing_loop(stmt);
  const Expr *divisor = divisor_of(stmt);
  if (!divisor) return false;
  EACH_NESTED (user, loop_body(loop))
    for (int i = 0; i < user->operand_count && !stmt_is_annotation(user) && !divisor_of(user); i++)
      EACH_ITEM (Symbol, symbol, divisor->symbols)
        if (expr_mentions(user->operands[i], symbol)) return false;
  const Expr *dividend = source_division(stmt) ? source_division(stmt)->args[0] : stmt->operands[0];
  Evolution evolution = plain_evolution(nest, loop);
  Map picked = picked_values(nest, loop);
  return course_of(&evolution, dividend).slope && !expr_needs(dividend, &picked, false);
}

/* A store, a test or a total. */
static bool has_effect(const Stmt *stmt, const Stmt *loop) {
  if (stmt->kind == STMT_SET)
    return !stmt_contains(loop, stmt->target->definition) && stmt_uses(loop, STMT_GET, stmt->target);
  return stmt->kind == STMT_STORE || stmt->region_count ||
         stmt_effects(stmt) & (OPAQUE_WRITES | OPAQUE_ERRNO);
}

/* True if the call needs a quotient, or else each effect that it leads to does. */
static bool is_tied_to_division(Nest *nest, const Stmt *call, const Stmt *loop) {
  Map divided = map_new(nest_arena(nest));
  EACH_NESTED (stmt, loop_body(loop))
    if (stmt->result && is_lasting_division(nest, stmt) &&
        (enclosing_loop(stmt) == loop || walks_memory(enclosing_loop(stmt))))
      map_put(&divided, stmt->result, stmt);
  spread(loop, &divided, true);
  if (stmt_needs(call, loop, &divided, true)) return true;
  if (has_effect(call, loop) || !call->result) return false;
  Map called = map_new(nest_arena(nest));
  map_put(&called, call->result, call);
  spread(loop, &called, false);
  int effects = 0;
  EACH_NESTED (stmt, loop_body(loop)) {
    if (!has_effect(stmt, loop) || !stmt_needs(stmt, loop, &called, false)) continue;
    if (!stmt_needs(stmt, loop, &divided, true)) return false;
    effects++;
  }
  return effects;
}

/* With `outermost`, only the calls of that loop count. */
static bool may_call_vector_form(const SourceFunction *function, Nest *nest, bool outermost) {
  EACH_NESTED (call, &nest->body) {
    const Stmt *loop = stmt_effects(call) & OPAQUE_INEXACT ? enclosing_loop(call) : NULL;
    if (loop && !(outermost && enclosing_loop(loop)) && has_vectorizable_shape(loop) &&
        (function->vectors_divide || !is_tied_to_division(nest, call, loop)))
      return true;
  }
  return false;
}

/* The loop around a rewritten nest stays scalar too. It is lifted just for this question. */
static bool may_call_vector_form_around(SourceFunction *function, SourceLoop *outer) {
  if (!outer || !outer->outer || !survey_of(function, outer)->calls_inexact_math) return false;
  Nest *nest = nest_new();
  bool may =
      function->lift(function, outer, nest, &(Attempt){0}) || may_call_vector_form(function, nest, true);
  nest_free(nest);
  return may;
}

const char *refusal_for_vector_math(SourceFunction *function, SourceLoop *root, Nest *nest) {
  return may_call_vector_form(function, nest, false) || may_call_vector_form_around(function, root->outer)
             ? "GCC may call a math function's vector form in it or in the loop around it, which rounds "
               "otherwise; -ffast-math allows the difference"
             : NULL;
}
