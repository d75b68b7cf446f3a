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

Facts facts_with_nonnegative(Facts facts, const Expr *e) {
  e = expr_bare(e);
  if (mpz_sgn(expr_range(e).low) >= 0) return facts;
  return push(facts.testing ? &e->pool->tested_facts : &e->pool->nonnegative_facts, facts,
              (Fact){.nonnegative = e, .tested = facts.testing}, e);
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
  case STMT_GUARD:
  case STMT_ASSUME: return stmt_is_gate(stmt) ? facts : facts_with(facts, stmt->operands[0]);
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
