/* Says which guards the fast path has, and which divisions it still has and why. */
#include "transforms/edit.h"

/* The load that makes a divisor vary although its address does not. */
static const Stmt *fixed_load_behind(const Expr *e, const Stmt *loop) {
  const Stmt *found = NULL;
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *definition = symbol->definition;
    if (!stmt_contains(loop, definition)) continue;
    bool derived = definition->kind == STMT_LET || definition->kind == STMT_LOAD ||
                   (definition->kind == STMT_OPAQUE && !definition->flags);
    if (!derived) return NULL;
    for (int i = 0; i < definition->operand_count; i++)
      if (!expr_is_invariant(definition->operands[i], loop) &&
          !(found = fixed_load_behind(definition->operands[i], loop)))
        return NULL;
    if (definition->kind == STMT_LOAD) found = definition;
  }
  return found;
}

static void explain(Nest *nest, const Stmt *let, const Stmt *loop) {
  const Expr *divisor = source_division(let)->args[1];
  const char *why = NULL;
  if (expr_is_invariant(divisor, loop))
    why = 2L * let->result->type.bits > nest->settings.widest_bits
              ? "its operands are too wide for a reciprocal and its dividend does not follow the index; use "
                "a narrower type"
          : nest->settings.cautious
              ? "it is too small a part of the loop's work; add '#pragma loopsplit' to remove it all the same"
              : "no run-time test can show that its divisor is usable; compute the divisor before the loop";
  else if (fixed_load_behind(divisor, loop))
    why = "its divisor is read from memory that the loop may change, or only under a condition; copy it to a "
          "local variable before the loop";
  nest_remark(nest, why ? REMARK_MISSED : REMARK_VARYING, loop->site, "'%s' stays: %s", let->label,
              why ? why : "its divisor changes in the loop");
}

static int site_near(const Stmt *version) {
  EACH_NESTED (stmt, &version->regions[1])
    if (stmt->kind == STMT_FOR && !(stmt->flags & FLAG_HOST)) return stmt->site;
  return NO_SITE;
}

static bool run(Nest *nest) {
  EACH_NESTED (stmt, &nest->body) {
    if (stmt->kind == STMT_GUARD && stmt->label)
      nest_remark(nest, REMARK_GUARD, site_near(stmt_parent(stmt)), "%s", stmt->label);
    const Stmt *loop = source_division(stmt) && !stmt_is_frozen(stmt) ? enclosing_loop(stmt) : NULL;
    if (!loop || loop->role == ROLE_SHORT || loop->flags & FLAG_HOST) continue;
    if (let_uses_divider(stmt))
      explain(nest, stmt, loop);
    else if (loop->role == ROLE_SOURCE && loop_is_innermost(loop) && !(loop->flags & FLAG_REWRITTEN))
      nest_remark(nest, REMARK_CHEAP, loop->site,
                  "'%s' stays: GCC needs no divider for it, and no split is known to pay here", stmt->label);
  }
  return false;
}

const Pass audit_pass = {"audit", "report the guards, and the divisions that stay", run,
                         .needs = PROPERTY_VERSIONED};
