/* Lift gives each join a variable of its own, so one sum of the source is a chain of copies.

     %a = get $sum; set $inner = %a; for ... { ... $inner ... }; %b = get $inner; set $sum = %b
       =>    for ... { ... $sum ... } */
#include "transforms/edit/edit.h"

List variables_in(Nest *nest, const Region *region) {
  List variables = {0};
  EACH_NESTED (stmt, region)
    if (stmt->kind == STMT_GET || stmt->kind == STMT_SET)
      list_add_once(nest_arena(nest), &variables, stmt->target);
  return variables;
}

/* True if no set of the variable can run between the get and the statement. */
static bool still_holds(const Stmt *get, const Stmt *user) {
  for (const Stmt *at = user;; at = stmt_parent(at)) {
    if (at != user && at->kind == STMT_FOR && stmt_uses(at, STMT_SET, get->target)) return false;
    for (const Stmt *earlier = at->prev; earlier; earlier = earlier->prev) {
      if (earlier == get) return true;
      if (stmt_uses(earlier, STMT_SET, get->target)) return false;
    }
  }
}

static void read_again(Nest *nest, const Region *region, Stmt *user) {
  Map values = map_new(nest_arena(nest));
  EACH_USE (symbol, user) {
    const Stmt *get = symbol->definition;
    if (get->kind == STMT_GET && get != user->prev && region_contains(region, get) &&
        !map_get(&values, symbol) && still_holds(get, user))
      map_put(&values, symbol, insert_before(user, make_get(nest, get->target))->result->expr);
  }
  for (int i = 0; i < user->operand_count; i++)
    stmt_set_operand(user, i, expr_substitute(user->operands[i], &values));
}

void read_variables_late(Nest *nest, Region *region) {
  EACH_NESTED (user, region)
    if (!stmt_is_annotation(user)) read_again(nest, region, user);
  prune_region(region);
}

/* The variable that the statement copies, or null. */
static Symbol *copied_by(const Stmt *set) {
  const Stmt *get = set->kind == STMT_SET ? set->prev : NULL;
  return get && get->kind == STMT_GET && set->operands[0] == get->result->expr &&
                 type_equal(get->target->type, set->target->type)
             ? get->target
             : NULL;
}

/* True if one is given a value while the other holds a different one that is still needed. */
static bool interfere(const Liveness *liveness, const Region *region, const Symbol *a, const Symbol *b) {
  EACH_NESTED (set, region) {
    const Symbol *other = set->kind != STMT_SET ? NULL : set->target == a ? b : set->target == b ? a : NULL;
    if (other && copied_by(set) != other && live_after(liveness, set) & only_variable(liveness, other))
      return true;
  }
  return false;
}

static bool merge_one_pair(Nest *nest, Region *region) {
  Liveness liveness = find_liveness(nest, region, variables_in(nest, region));
  EACH_NESTED (set, region) {
    Symbol *kept = copied_by(set);
    Symbol *gone = set->target;
    if (!kept || kept == gone) continue;
    if (!region_contains(region, gone->definition)) gone = kept, kept = set->target;
    if (!region_contains(region, gone->definition) || interfere(&liveness, region, kept, gone)) continue;
    EACH_NESTED (stmt, region)
      if (stmt->target == gone) stmt->target = kept;
    stmt_remove(gone->definition);
    return true;
  }
  return false;
}

bool merge_variables(Nest *nest, Region *region) {
  read_variables_late(nest, region);
  List variables = variables_in(nest, region);
  if (variables.count > MOST_TRACKED_VARIABLES) return false;
  EACH_ITEM (Symbol, variable, variables)
    if (region_contains(region, variable->definition) && variable->definition != region->first)
      region_insert(region, region->first, variable->definition);
  while (merge_one_pair(nest, region)) continue;
  for (Stmt *stmt = region->first, *next; stmt; stmt = next) {
    next = stmt_following(stmt, region);
    if (stmt->kind == STMT_SET && copied_by(stmt) == stmt->target) stmt_remove(stmt);
  }
  prune_region(region);
  return true;
}
