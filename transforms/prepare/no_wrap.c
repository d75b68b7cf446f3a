/* Guards that indices do not wrap, so that addresses and dividends become affine.

     wrap:u32(%head + %i) mod %n    =>    guard %head + %count <= 2^32 ... exact:u32(%head + %i) mod %n */
#include "analysis/loops/loops.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"
#include "transforms/prepare/counters.h"

enum { NARROWEST_GUARDED = 32 }; /* Narrower counters wrap on purpose. */

typedef struct {
  Guards *guards;
  const Stmt *at;
} Unwrapper;

static bool has_index(const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (symbol->definition->kind == STMT_FOR ||
        (symbol->definition->kind == STMT_LET && has_index(symbol->definition->operands[0])))
      return true;
  return false;
}

/* A huge multiplier marks a hash, whose guard would always fail. */
static bool looks_like_hash(const Atom *wrap) {
  const Expr *e = wrap->args[0];
  for (const Term *term = e->terms; term < e->terms + e->count; term++)
    if (term->degree && (int)mpz_sizeinbase(term->coefficient, 2) > wrap->type.bits * 5 / 8) return true;
  return false;
}

static const Expr *unwrap_atom(void *context, const Atom *original, const Expr *const *args) {
  const Unwrapper *unwrapper = context;
  const Expr *rebuilt = atom_rebuild(original, args);
  const Atom *wrap = expr_as_op(rebuilt, OP_WRAP);
  if (!wrap || wrap->type.bits < NARROWEST_GUARDED || !has_index(rebuilt) || looks_like_hash(wrap) ||
      !need_fits(unwrapper->guards, unwrapper->at, wrap->args[0], wrap->type, REASON_NO_WRAP))
    return rebuilt;
  return expr_unary(OP_EXACT, wrap->type, wrap->args[0]);
}

bool unwrap_indices(Guards *guards, Stmt *loop) {
  bool changed = false;
  List all = stmt_subtree(guards->nest, loop);
  EACH_ITEM (Stmt, stmt, all) {
    if ((!stmt_is_access(stmt) && !source_division(stmt)) || stmt_is_frozen(stmt)) continue;
    const Expr *e = expr_rewrite(stmt->operands[0], unwrap_atom, &(Unwrapper){guards, stmt});
    changed |= e != stmt->operands[0];
    stmt_set_operand(stmt, 0, e);
  }
  return changed;
}

static bool unwrap_outermost(Nest *nest, Stmt *loop) {
  const Stmt *outer = enclosing_loop(loop);
  return (!outer || outer->flags & FLAG_HOST) && unwrap_indices(&(Guards){.nest = nest}, loop);
}

static bool run(Nest *nest) { return rewrite_loops(nest, OUTER_FIRST, unwrap_outermost); }

const Pass no_wrap_pass = {"no-wrap",
                           "guard that indices do not wrap around",
                           run,
                           .needs = PROPERTY_VERSIONED | PROPERTY_COUNTED,
                           .invalidates = PROPERTIES_OF_EXPRESSIONS,
                           .alias = "unwrap"};
