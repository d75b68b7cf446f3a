/* An inner loop whose bounds, or the tests around it, follow the index runs for all iterations of a strip.
   Those tests move inside it.

     if %r > 0 { a; for %k = 0 to min(3, %n - %r) { b } }
       =>    if %r > 0 { a }; for %k = 0 to 3 { if %r > 0 { if %k < min(3, %n - %r) { b } } } */
#include "transforms/strategies/interchange/interchange.h"

#include <stdlib.h>

enum { MOST_MOVES = 24, MOST_CHOICES = 4, FEW_TAPS = 16 };
enum { MOST_IDLE_ROUNDS = 16384 }; /* A window of 5 by 5 over 512 channels is within it. */

bool expr_varies(const Varying *varying, const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (varies(varying, symbol)) return true;
  return false;
}

static bool reads_varying(const Varying *varying, const Stmt *stmt) {
  for (int i = 0; i < stmt->operand_count; i++)
    if (expr_varies(varying, stmt->operands[i])) return true;
  return stmt->target && varies(varying, stmt->target);
}

/* All under a statement that varies does so too. A jump makes its whole block vary. */
static void mark_region(Varying *varying, const Region *region, bool is_masked) {
  EACH_STMT (stmt, region) {
    if (stmt->kind == STMT_VAR) continue;
    bool is_carried = stmt->kind == STMT_SET && !stmt_contains(varying->loop, stmt->target->definition);
    bool own = is_masked || is_carried || stmt->kind == STMT_STORE || reads_varying(varying, stmt) ||
               (stmt->result && varies(varying, stmt->result)) ||
               (stmt->kind == STMT_OPAQUE && stmt->region_count);
    const void *things[] = {stmt, stmt->result, stmt->kind == STMT_GET ? NULL : stmt->target};
    for (int i = 0; i < 3 && own; i++)
      if (things[i]) map_put(&varying->marks, things[i], stmt);
    for (int i = 0; i < stmt->region_count; i++) mark_region(varying, &stmt->regions[i], own);
  }
}

static void mark_all(Varying *varying) {
  varying->marks = map_new(nest_arena(varying->nest));
  map_put(&varying->marks, varying->loop->result, varying->loop);
  for (size_t known = 0; known != varying->marks.count;) {
    known = varying->marks.count;
    mark_region(varying, loop_body(varying->loop), false);
  }
}

/* Data would leave most of a vector idle, where the source skips the loop. */
static bool follows_index(const Varying *varying, const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *source = symbol->definition;
    if (varies(varying, symbol) && source->kind != STMT_FOR &&
        (source->kind != STMT_LET || !follows_index(varying, source->operands[0])))
      return false;
  }
  return true;
}

/* A bound that the strip shares, found by taking one side of each minimum or maximum. Or null. */
static const Expr *shared_bound(const Varying *varying, const Expr *e, Side side, int choices) {
  e = expr_unpromised(e);
  if (!expr_varies(varying, e)) return expr_is_total((Facts){0}, e) ? e : NULL;
  EACH_FACTOR (atom, e) {
    const Expr *rest;
    Number factor = expr_as_number(expr_divide(e, atom->alone, &rest));
    if (!factor || !choices || !expr_varies(varying, atom->alone)) continue;
    const Stmt *let = atom->symbol ? atom->symbol->definition : NULL;
    bool is_named = let && let->kind == STMT_LET && !source_division(let);
    bool limits = atom->op == (mpz_sgn(factor) * side > 0 ? OP_MIN : OP_MAX);
    for (int i = 0; i < (is_named ? 1 : 2 * limits); i++) {
      const Expr *part = is_named ? let->operands[0] : atom->args[i];
      const Expr *found = shared_bound(varying, expr_add(rest, expr_mul(expr_number(e->pool, factor), part)),
                                       side, choices - 1);
      if (found &&
          (is_named || expr_as_number(found) || !expr_varies(varying, part) == !expr_varies(varying, rest)))
        return found;
    }
  }
  return NULL;
}

static void mask_body(Nest *nest, Stmt *inner, const Expr *condition) {
  Stmt *test = make_if(nest, condition);
  as_if(test)->chance = 90;
  region_splice(test->regions, NULL, loop_body(inner)->first);
  region_append(loop_body(inner), test);
}

/* One side of a minimum may stand for no limit at all, so it goes no further than any iteration does. */
static const Expr *widest_bound(const Varying *varying, const Stmt *inner, Side side) {
  const Expr *own = inner->operands[side == UPPER];
  const Expr *shared = shared_bound(varying, own, side, MOST_CHOICES);
  long taps;
  if (!shared || shared == expr_unpromised(own) || (expr_as_long(shared, &taps) && labs(taps) <= FEW_TAPS))
    return shared;
  const Expr *reached = expr_bound(facts_at(inner), own, side, varying->loop);
  return reached ? expr_binary(side == UPPER ? OP_MIN : OP_MAX, shared, reached) : NULL;
}

static bool widen_bounds(const Varying *varying, Stmt *inner) {
  if (!loop_is_counted(inner)) return false;
  const Expr *inside = expr_long(&varying->nest->pool, 1);
  const Expr *widest[2];
  for (int i = 0; i < 2; i++) {
    const Expr *own = inner->operands[i];
    widest[i] = widest_bound(varying, inner, i ? UPPER : LOWER);
    if (!widest[i] || !follows_index(varying, own) || !expr_fits(widest[i], type_of(TYPE_SIGNED, SAFE_BITS)))
      return false;
    if (widest[i] == expr_unpromised(own)) continue;
    const Expr *index = inner->result->expr;
    inside = expr_and(inside, i ? expr_binary(OP_LT, index, own) : expr_binary(OP_LE, own, index));
  }
  for (int i = 0; i < 2; i++) stmt_set_operand(inner, i, widest[i]);
  as_loop(inner)->is.entered = as_loop(inner)->is.narrow = false;
  mask_body(varying->nest, inner, inside);
  return true;
}

static bool holds_loop(const Stmt *stmt) {
  for (int i = 0; i < stmt->region_count; i++)
    if (region_has_kind(&stmt->regions[i], STMT_FOR)) return true;
  return stmt->kind == STMT_FOR;
}

/* `if c { ...; break ^b }; rest` becomes `if c { ... } else { rest }`, at the end of that block. */
static void turn_jumps_into_arms(Region *region, const Symbol *label) {
  EACH_STMT (stmt, region) {
    if (stmt->kind == STMT_BREAK && stmt->target == label) stmt_remove(stmt);
    if (stmt->kind != STMT_IF) continue;
    for (int arm = 0; arm < 2 && stmt->next; arm++)
      if (!region_falls_through(&stmt->regions[arm]) && region_falls_through(&stmt->regions[!arm]))
        region_splice(&stmt->regions[!arm], NULL, stmt->next);
    if (stmt->next) continue;
    for (int arm = 0; arm < 2; arm++) turn_jumps_into_arms(&stmt->regions[arm], label);
    return;
  }
}

static bool open_block(Stmt *block) {
  turn_jumps_into_arms(block->regions, block->result);
  if (region_uses(block->regions, STMT_BREAK, block->result)) return false;
  stmt_dissolve(block, block->regions);
  return true;
}

static bool has_long_loop(const Region *arm) {
  EACH_NESTED (loop, arm)
    if (loop->kind == STMT_FOR && !(loop_is_counted(loop) && runs_at_most(loop, FEW_TAPS))) return true;
  return false;
}

/* A loop that no iteration reaches, or only one, would run for the whole strip in vain. */
static bool note_reached(Varying *varying, const Stmt *branch, const Expr *mask) {
  const Atom *test = expr_as_atom(mask);
  if (test && test->op == OP_AND && expr_is_boolean(test->args[0]) && expr_is_boolean(test->args[1]))
    return note_reached(varying, branch, test->args[0]) && note_reached(varying, branch, test->args[1]);
  if (expr_is_invariant(mask, varying->loop) && expr_is_total(facts_at(varying->loop), mask))
    varying->is_reached = expr_and(varying->is_reached, expr_speculate(mask));
  if (!test || !operator_compares(test->op) || test->op == OP_NE || !expr_varies(varying, mask)) return true;
  if (test->op == OP_EQ) return !expr_mentions(mask, varying->loop->result);
  const Expr *most = expr_bound(facts_at(branch), comparison_gap(test), UPPER, varying->loop);
  if (most) varying->is_reached = expr_and(varying->is_reached, at_least(most, 0));
  return true;
}

/* The most iterations of all loops in the region, counted up to just past the limit. Null if unknown. */
static const Expr *most_rounds(const Varying *varying, const Region *region) {
  Pool *pool = &varying->nest->pool;
  const Expr *limit = expr_long(pool, MOST_IDLE_ROUNDS + 1);
  const Expr *all = expr_long(pool, 0);
  EACH_STMT (stmt, region)
    for (int i = 0; i < stmt->region_count; i++) {
      const Expr *own = most_rounds(varying, &stmt->regions[i]);
      if (own && stmt->kind == STMT_FOR) {
        const Expr *trips =
            loop_is_counted(stmt) ? expr_bound(facts_at(stmt), loop_trips(stmt), UPPER, varying->loop) : NULL;
        own = trips ? expr_mul(expr_binary(OP_MAX, expr_binary(OP_MIN, trips, limit), expr_long(pool, 0)),
                               expr_plus(own, 1))
                    : NULL;
      }
      if (!own || all->weight + own->weight > MAX_WEIGHT / 16) return NULL;
      all = expr_binary(OP_MIN, expr_add(all, own), limit);
    }
  return all;
}

/* Not every test can be foreseen, so the work that may be in vain has a limit too. */
static bool may_run_in_vain(Varying *varying, const Stmt *branch, int arm, const Expr *mask) {
  if (!has_long_loop(&branch->regions[arm])) return true;
  const Expr *rounds = most_rounds(varying, &branch->regions[arm]);
  if (!rounds || !note_reached(varying, branch, mask)) return false;
  varying->is_reached =
      expr_and(varying->is_reached, expr_binary(OP_LE, rounds, expr_long(mask->pool, MOST_IDLE_ROUNDS)));
  return varying->is_reached->weight < MAX_WEIGHT / 4;
}

static bool distribute(Varying *varying, Stmt *branch);

/* Leaves the loops of the arm directly in it. */
static bool bring_loops_up(Varying *varying, Region *arm) {
  for (Stmt *stmt = arm->first; stmt;) {
    if (stmt->kind == STMT_FOR || !holds_loop(stmt)) {
      stmt = stmt->next;
      continue;
    }
    if (!(stmt->kind == STMT_IF ? distribute(varying, stmt) : stmt->kind == STMT_BLOCK && open_block(stmt)))
      return false;
    stmt = arm->first;
  }
  return true;
}

static bool distribute(Varying *varying, Stmt *branch) {
  if (!follows_index(varying, branch->operands[0]) || stmt_may_leave(branch)) return false;
  for (int arm = 0; arm < 2; arm++) {
    const Expr *mask = arm ? expr_not(branch->operands[0]) : branch->operands[0];
    if (!bring_loops_up(varying, &branch->regions[arm]) || !may_run_in_vain(varying, branch, arm, mask))
      return false;
    Stmt *test = NULL;
    EACH_STMT (stmt, &branch->regions[arm]) {
      if (stmt->kind == STMT_FOR) {
        if (!widen_bounds(varying, insert_before(branch, stmt))) return false;
        mask_body(varying->nest, stmt, mask);
        test = NULL;
        continue;
      }
      if (!test) test = insert_before(branch, make_if(varying->nest, mask));
      region_append(test->regions, stmt);
    }
  }
  stmt_remove(branch);
  return true;
}

static Stmt *first_varying_nest(const Varying *varying) {
  EACH_NESTED (stmt, loop_body(varying->loop))
    if (varies(varying, stmt) && holds_loop(stmt)) return stmt;
  return NULL;
}

bool share_inner_loops(Varying *varying) {
  varying->is_reached = expr_long(&varying->nest->pool, 1);
  for (int moves = 0; moves < MOST_MOVES; moves++) {
    mark_all(varying);
    Stmt *stmt = first_varying_nest(varying);
    if (!stmt) return true;
    if (!(stmt->kind == STMT_FOR  ? widen_bounds(varying, stmt)
          : stmt->kind == STMT_IF ? distribute(varying, stmt)
                                  : stmt->kind == STMT_BLOCK && open_block(stmt)))
      return false;
  }
  return false;
}
