/* Sees through a value that one iteration computes for the next, as an iterator does.

     set $at = 0                                  for %i = 0 to %n {
     for %i = 0 to %n {                    =>       %at = let %i div %d
       %at = get $at                                ...
       ... set $at = (%i + 1) div %d              }
     }

   Where the variable does not provably start with the value of the iteration before the first, the first is
   peeled. */
#include "transforms/passes.h"
#include "transforms/prepare/prepare.h"

/* The set that carries a function of the index to this statement, or null. */
static Stmt *carrier_of(const Stmt *get) {
  Stmt *set = get->kind == STMT_GET && get->target->type.kind != TYPE_DATA ? only_set_after(get) : NULL;
  return set && expr_of_index(set->operands[0], stmt_parent(get)) ? set : NULL;
}

static List gets_in(Nest *nest, const Stmt *loop) {
  List gets = {0};
  EACH_STMT (get, loop_body(loop))
    if (get->kind == STMT_GET) list_add(nest_arena(nest), &gets, get);
  return gets;
}

static const Expr *value_on_entry(Nest *nest, const Stmt *loop, const Symbol *variable) {
  for (const Stmt *at = loop; at && (at == loop || at->kind != STMT_FOR); at = stmt_parent(at))
    for (Stmt *earlier = at->prev; earlier; earlier = earlier->prev) {
      EACH_OF (Stmt, part, stmt_subtree(nest, earlier))
        if (part->kind == STMT_SET && part->target == variable)
          return part == earlier ? part->operands[0] : NULL;
    }
  return NULL;
}

/* Ensures that `e` has a value at an index which the source never reached. */
static bool need_defined_at(Guards *guards, const Stmt *loop, const Expr *e, const Expr *index) {
  EACH_OF (const Atom, atom, expr_atoms(e)) {
    const Stmt *let = atom->symbol ? atom->symbol->definition : NULL;
    if (let && (let == loop || !stmt_contains(loop, let))) continue;
    if (let && !need_defined_at(guards, loop, let->operands[0], index)) return false;
    if (operator_divides(atom->op) &&
        !(expr_is_invariant(atom->args[1], loop) && need_divisor(guards, loop, expr_bare(atom->args[1]))))
      return false;
    if (!let && atom->op != OP_EXACT) continue;
    const Expr *value = expr_at(expr_of_index(let ? let->operands[0] : atom->args[0], loop), loop, index);
    if (!need_fits(guards, loop, value, atom->type, REASON_NO_WRAP)) return false;
  }
  return true;
}

/* Returns `e` as of another iteration. Its divisions are copied to just before `anchor`. */
static const Expr *recompute(Nest *nest, const Stmt *loop, const Expr *e, Map *values, Stmt *anchor) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (stmt_contains(loop, symbol->definition) && !map_get(values, symbol)) {
      recompute(nest, loop, symbol->definition->operands[0], values, anchor);
      insert_before(anchor, stmt_clone(nest, symbol->definition, values));
    }
  return expr_substitute(e, values);
}

static const Expr *value_at(Nest *nest, const Stmt *set, const Expr *index, Stmt *anchor) {
  Map values = substitution(stmt_parent(set)->result, index);
  return recompute(nest, stmt_parent(set), set->operands[0], &values, anchor);
}

/* Sets the variable after the loop in place of in every iteration, if that can be done. */
static bool sink_set(Nest *nest, Stmt *loop, Stmt *set) {
  if (variable_is_read_after(set->target, loop)) {
    if (!loop_is_counted(loop) || region_has_exit(loop_body(loop))) return false;
    Stmt *ran = insert_after(loop, make_if(nest, at_least(loop_trips(loop), 1)));
    Stmt *last = region_append(ran->regions, make_set(nest, set->target, loop_low(loop)));
    stmt_set_operand(last, 0, value_at(nest, set, expr_plus(loop_high(loop), -1), last));
  }
  stmt_remove(set);
  return true;
}

static void look_back(Nest *nest, Stmt *loop, Stmt *get, Stmt *set) {
  replace_with_let(nest, get, value_at(nest, set, expr_plus(loop->result->expr, -1), get));
  sink_set(nest, loop, set);
}

/* GCC loads a field before the loop, and again after each store. */
static bool is_reloaded(const Expr *start, const Expr *next, const Stmt *loop) {
  bool loads = false;
  EACH_ITEM (Symbol, symbol, next->symbols) loads |= symbol->definition->kind == STMT_LOAD;
  return loads && expr_is_invariant(next, loop) && !expr_as_number(start);
}

static bool see_through(Guards *guards, Stmt *loop, Stmt *get) {
  Stmt *set = carrier_of(get);
  const Expr *start = set ? value_on_entry(guards->nest, loop, get->target) : NULL;
  if (!start) return false;
  const Expr *next = set->operands[0];
  const Expr *before = expr_plus(loop_low(loop), -1);
  int kept = guards->added.count;
  if (!need_defined_at(guards, loop, next, before)) return guards_undo(guards, kept);
  const Expr *expected = expr_fold(facts_at(loop), expr_at(expr_of_index(next, loop), loop, before));
  const Expr *agrees = expr_binary(OP_EQ, start, expected);
  if (expr_speculate(start) == expr_speculate(expected) || decide(facts_at(loop), agrees) == ANSWER_YES)
    look_back(guards->nest, loop, get, set);
  else if (is_reloaded(start, next, loop) && need_condition(guards, loop, agrees, REASON_UNCHANGED))
    replace_with_let(guards->nest, get, start);
  else
    return guards_undo(guards, kept);
  if (!variable_is_read_after(set->target, loop)) stmt_remove(set);
  return true;
}

/* A digit that only the code after the loop reads, such as a cursor's last place. */
static bool is_last_digit(const Stmt *loop, const Stmt *set) {
  if (set->kind != STMT_SET || stmt_contains(loop, set->target->definition)) return false;
  EACH_NESTED (other, loop_body(loop))
    if (other != set && other->target == set->target) return false;
  const Expr *value = expr_of_index(set->operands[0], loop);
  return value && value != set->operands[0];
}

bool rewrite_carried_values(Guards *guards, Stmt *loop) {
  bool changed = false;
  EACH_STMT (set, loop_body(loop)) changed |= is_last_digit(loop, set) && sink_set(guards->nest, loop, set);
  EACH_OF (Stmt, get, gets_in(guards->nest, loop)) changed |= see_through(guards, loop, get);
  return changed;
}

static bool carries_division(const Stmt *loop, const Stmt *get) {
  const Stmt *set = carrier_of(get);
  return set && expr_of_index(set->operands[0], loop) != set->operands[0];
}

static bool peel_first(Nest *nest, Stmt *loop) {
  bool carries = false;
  EACH_STMT (get, loop_body(loop)) carries |= carries_division(loop, get);
  if (!carries || !loop_is_counted(loop) || !loop_is_innermost(loop) || loop_is_scheduled(loop) ||
      !prove_positive(facts_at(loop), loop_trips(loop)) || !budget_allows(nest, stmt_size(loop)))
    return false;
  Stmt *first = insert_before(loop, make_block(nest));
  append_iteration(nest, loop, first->regions, loop_low(loop));
  stmt_set_operand(loop, 0, expr_plus(loop_low(loop), 1));
  EACH_OF (Stmt, get, gets_in(nest, loop))
    if (carrier_of(get)) look_back(nest, loop, get, carrier_of(get));
  EACH_STMT (set, first->regions->first->regions)
    if (set->kind == STMT_SET && !stmt_contains(first, set->target->definition) &&
        !variable_is_read_after(set->target, set))
      stmt_remove(set);
  return true;
}

const Pass carried_pass = {"carried", "peel the first iteration of a loop that carries a quotient",
                           .each_loop = peel_first, .needs = NEEDS_OF_SOURCE_LOOPS, .cost = COST_VERSIONS};
