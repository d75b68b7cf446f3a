/* Collects facts along the path to a statement. */

#include "analysis/loops/loops.h"

static Facts push(Map *lists, Facts facts, Fact fact, const void *key) {
  const Fact *known = map_get2(lists, key, facts.list);
  if (!known) {
    fact.older = facts.list;
    known = arena_copy(lists->arena, &fact, sizeof fact);
    map_put2(lists, key, facts.list, known);
  }
  facts.list = known;
  return facts;
}

static Facts push_nonnegative(Facts facts, const Expr *e, bool tested) {
  if (mpz_sgn(expr_range(e).low) >= 0) return facts;
  return push(tested ? &e->pool->tested_facts : &e->pool->nonnegative_facts, facts,
              (Fact){.nonnegative = e, .tested = tested}, e);
}

/* The `(int)width` of an unsigned width, if `e` says that it is not negative. Or null. */
static const Atom *natural_cast(const Expr *e) {
  const Atom *cast = e->count <= 2 && expr_degree(e) == 1 ? e->terms->factors[0] : NULL;
  if (!cast || cast->op != OP_WRAP || cast->type.kind != TYPE_SIGNED || mpz_sgn(e->terms->coefficient) < 0 ||
      !expr_fits(cast->args[0], type_of(TYPE_UNSIGNED, cast->type.bits)))
    return NULL;
  Number at_minus_one = expr_as_number(expr_replace(e, cast, expr_long(e->pool, -1)));
  return at_minus_one && mpz_sgn(at_minus_one) < 0 ? cast : NULL;
}

/* Such a cast changes nothing, so all that is known of it holds of its operand. */
Facts facts_with_nonnegative(Facts facts, const Expr *e) {
  facts = push_nonnegative(facts, e = expr_bare(e), facts.testing);
  const Atom *cast = natural_cast(e);
  if (!cast) return facts;
  for (const Fact *fact = facts.list; fact; fact = fact->older) {
    const Expr *plain = fact->nonnegative ? expr_replace(fact->nonnegative, cast, cast->args[0]) : NULL;
    if (plain != fact->nonnegative) facts = push_nonnegative(facts, expr_bare(plain), fact->tested);
  }
  return push_nonnegative(facts, expr_sub(expr_number(e->pool, cast->range.high), cast->args[0]), false);
}

static Facts with_nonzero(Facts facts, const Expr *e) {
  const Expr *negated = expr_times(e, -1);
  if (prove_nonnegative(facts, e)) return facts_with_nonnegative(facts, expr_plus(e, -1));
  if (prove_nonnegative(facts, negated)) return facts_with_nonnegative(facts, expr_plus(negated, -1));
  return push(&e->pool->nonzero_facts, facts, (Fact){.nonzero = e}, e);
}

Facts facts_with(Facts facts, const Expr *condition) {
  const Atom *atom = expr_as_atom(condition);
  if (atom && atom->op == OP_AND && expr_is_boolean(atom->args[0]) && expr_is_boolean(atom->args[1]))
    return facts_with(facts_with(facts, atom->args[0]), atom->args[1]);
  if (!atom || !operator_compares(atom->op)) return with_nonzero(facts, expr_bare(condition));
  const Expr *gap = expr_sub(atom->args[1], atom->args[0]);
  if (atom->op == OP_NE) return with_nonzero(facts, gap);
  if (atom->op == OP_EQ) facts = facts_with_nonnegative(facts, expr_times(gap, -1));
  return facts_with_nonnegative(facts, expr_plus(gap, atom->op == OP_LT ? -1 : 0));
}

static Facts with_index(Facts facts, const Stmt *loop) {
  const Expr *index = loop->result->expr;
  loop->result->rank = ++facts.rank;
  const Expr *high =
      loop_is_counted(loop) ? loop_high(loop) : expr_add(loop_low(loop), expr_pow2(index->pool, SAFE_BITS));
  const Expr *last = expr_plus(high, -1);
  facts = facts_with_nonnegative(facts, expr_sub(last, loop_low(loop)));
  facts = facts_with_nonnegative(facts, expr_sub(index, loop_low(loop)));
  return facts_with_nonnegative(facts, expr_sub(last, index));
}

Facts facts_inside(Facts facts, const Region *region) {
  const Stmt *owner = region->owner;
  if (owner->kind == STMT_FOR) return with_index(facts, owner);
  if (owner->kind == STMT_TABLE) owner->result->rank = ++facts.rank;
  if (owner->kind != STMT_IF) return facts;
  facts.testing = true;
  facts = facts_with(facts, region == owner->regions ? owner->operands[0] : expr_not(owner->operands[0]));
  facts.testing = false;
  return facts;
}

Facts facts_after(Facts facts, const Stmt *stmt) {
  if (stmt->result) stmt->result->rank = ++facts.rank;
  switch (stmt->kind) {
  case STMT_GUARD: return stmt_is_gate(stmt) ? facts : facts_with(facts, stmt->operands[0]);
  /* The ends of a type are no bounds worth a guard. */
  case STMT_ASSUME: return assumed_narrow(stmt) ? facts : facts_with(facts, stmt->operands[0]);
  case STMT_APART: return push(&stmt->operands[0]->pool->apart_facts, facts, (Fact){.apart = stmt}, stmt);
  case STMT_IF:
    for (int i = 0; i < 2; i++)
      if (!region_falls_through(&stmt->regions[i])) return facts_inside(facts, &stmt->regions[1 - i]);
    return facts;
  default: return facts;
  }
}

Facts facts_at(const Stmt *stmt) {
  const Stmt *parent = stmt_parent(stmt);
  Facts facts = parent ? facts_inside(facts_at(parent), stmt->region) : (Facts){0};
  for (const Stmt *earlier = stmt->region->first; earlier != stmt; earlier = earlier->next)
    facts = facts_after(facts, earlier);
  return facts;
}

Facts facts_in_loop(const Stmt *loop) { return facts_inside(facts_at(loop), loop_body(loop)); }
