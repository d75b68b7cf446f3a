/* Bottom-up rewriting of expressions. */
#include "analysis/expr/expr.h"

static const Expr *rewrite_atom(const Atom *atom, AtomRewriter *rewriter, void *context) {
  const Expr *args[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) args[i] = expr_rewrite(atom->args[i], rewriter, context);
  return rewriter(context, atom, args);
}

const Expr *expr_rewrite(const Expr *e, AtomRewriter *rewriter, void *context) {
  const Atom *alone = expr_as_atom(e);
  if (alone) return rewrite_atom(alone, rewriter, context);
  const Expr *sum = e;
  EACH_TERM (term, e) {
    const Expr *factors[MAX_DEGREE];
    bool changed = false;
    for (int i = 0; i < term->degree; i++) {
      factors[i] = rewrite_atom(term->factors[i], rewriter, context);
      changed |= factors[i] != term->factors[i]->alone;
    }
    if (!changed) continue;
    const Expr *product = expr_number(e->pool, term->coefficient);
    for (int i = 0; i < term->degree; i++) product = expr_mul(product, factors[i]);
    sum = expr_add(expr_sub(sum, expr_from_terms(e->pool, term, 1)), product);
  }
  return sum;
}

const Expr *atom_rebuild(const Atom *atom, const Expr *const *args) {
  for (int i = 0; i < operator_arity(atom->op); i++)
    if (args[i] != atom->args[i]) return expr_apply(atom->op, atom->type, args);
  return atom->alone;
}

static const Expr *substitute_atom(void *values, const Atom *atom, const Expr *const *args) {
  const Expr *value = atom->symbol ? map_get(values, atom->symbol) : NULL;
  return value ? value : atom_rebuild(atom, args);
}

const Expr *expr_substitute(const Expr *e, const Map *values) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (map_get(values, symbol)) return expr_rewrite(e, substitute_atom, (void *)values);
  return e;
}

static const Expr *replace_atom(void *context, const Atom *atom, const Expr *const *args) {
  const Expr **from_to = context;
  return atom->alone == from_to[0] ? from_to[1] : atom_rebuild(atom, args);
}

const Expr *expr_replace(const Expr *e, const Atom *atom, const Expr *value) {
  return expr_rewrite(e, replace_atom, (const Expr *[]){atom->alone, value});
}

static const Expr *speculate_atom(void *context, const Atom *atom, const Expr *const *args) {
  (void)context;
  return atom->op == OP_EXACT ? expr_unary(OP_WRAP, atom->type, args[0]) : atom_rebuild(atom, args);
}

const Expr *expr_speculate(const Expr *e) { return expr_rewrite(e, speculate_atom, NULL); }

/* A condition must stay plainly 0 or 1. */
static const Expr *unpromise_atom(void *context, const Atom *atom, const Expr *const *args) {
  if (atom->op != OP_EXACT) return atom_rebuild(atom, args);
  return atom->type.bits == 1 ? speculate_atom(context, atom, args) : args[0];
}

const Expr *expr_unpromised(const Expr *e) { return expr_rewrite(e, unpromise_atom, NULL); }

static const Expr *uncast_atom(void *context, const Atom *atom, const Expr *const *args) {
  (void)context;
  bool is_cast = atom->op == OP_EXACT || (atom->op == OP_WRAP && atom->type.bits > 1);
  return is_cast ? args[0] : atom->alone;
}

const Expr *expr_without_casts(const Expr *e) { return expr_rewrite(e, uncast_atom, NULL); }

void expr_collect_atoms(const Expr *e, List *atoms) {
  EACH_FACTOR (atom, e) {
    for (int k = 0; k < operator_arity(atom->op); k++) expr_collect_atoms(atom->args[k], atoms);
    list_add_once(&e->pool->arena, atoms, atom);
  }
}

List expr_atoms(const Expr *e) {
  List atoms = {0};
  expr_collect_atoms(e, &atoms);
  return atoms;
}

Map substitution(const Symbol *symbol, const Expr *value) {
  Map values = map_new(&value->pool->arena);
  map_put(&values, symbol, value);
  return values;
}
