/* Runs what a strip shares once, and each segment for all its iterations.

     set $sum = 0; for %k { %w = load [%taps + 4 * %k]; $sum += %w * load [%x + 4 * %k + 4 * %r] }
       =>    for %r { %sums[%r] = 0 }
             for %k { %w = load [%taps + 4 * %k]; for %r { %sums[%r] += %w * load [%x + 4 * %k + 4 * %r] } }

   A value that a later segment needs is computed again if it is index arithmetic, and else kept in a column.
 */
#include "transforms/strategies/interchange/interchange.h"

#include <limits.h>

static bool holds_varying(const Varying *varying, const Stmt *stmt) {
  EACH_INNER (inner, stmt)
    if (holds_varying(varying, inner)) return true;
  return varies(varying, stmt) && stmt->kind != STMT_ASSUME;
}

/* A test that only picks values costs less in a segment than between two. */
static bool only_picks(const Varying *varying, const Stmt *test) {
  EACH_INNER (inner, test)
    if (!varies(varying, inner) || (inner->kind != STMT_GET && inner->kind != STMT_SET)) return false;
  return test->kind == STMT_IF;
}

/* The segment must still see the value that a shared variable had before. */
static bool sets_what_it_reads(const Stmt *stmt, const Stmt *segment) {
  EACH_INNER (inner, stmt)
    if (sets_what_it_reads(inner, segment)) return true;
  return stmt->kind == STMT_SET && stmt_uses(segment, STMT_GET, stmt->target);
}

static void group(Segments *found, Region *region) {
  const Varying *varying = &found->varying;
  Stmt *segment = NULL;
  EACH_STMT (stmt, region) {
    if (varies(varying, stmt) || only_picks(varying, stmt)) {
      if (!segment) {
        segment = insert_before(stmt, make_block(varying->nest));
        list_add(nest_arena(varying->nest), &found->segments, segment);
      }
      region_append(segment->regions, stmt);
    } else if (holds_varying(varying, stmt) || stmt_may_leave(stmt)) {
      segment = NULL;
      for (int i = 0; i < stmt->region_count; i++) group(found, &stmt->regions[i]);
    } else {
      EACH_OF (Stmt, assume, stmt_subtree(varying->nest, stmt))
        if (varies(varying, assume)) stmt_remove(assume);
      if (segment && sets_what_it_reads(stmt, segment)) segment = NULL;
      if (segment) insert_before(segment, stmt);
    }
  }
}

static Symbol *declare(const Segments *found, const Symbol *value) {
  Stmt *first = loop_body(found->varying.loop)->first;
  return insert_var(found->varying.nest, first, value->name, value->type, NULL);
}

/* `homes` has the variable of each value that is passed on in one. */
static void bring_into_scope(Segments *found, Stmt *user, Map *homes) {
  Nest *nest = found->varying.nest;
  Map values = map_new(nest_arena(nest));
  EACH_USE (symbol, user) {
    Stmt *source = symbol->definition;
    if (map_get(&values, symbol) || expr_is_visible(symbol->expr, user)) continue;
    if (source->kind == STMT_LET) {
      Stmt *again = insert_before(user, stmt_copy(nest, source));
      bring_into_scope(found, again, homes);
      map_put(&values, symbol, again->result->expr);
      map_put(&found->varying.marks, again->result, again);
      continue;
    }
    if (!map_get(homes, symbol)) {
      map_put(homes, symbol, declare(found, symbol));
      insert_after(source, make_set(nest, map_get(homes, symbol), symbol->expr));
    }
    const Stmt *get = insert_before(user, make_get(nest, map_get(homes, symbol)));
    map_put(&values, symbol, get->result->expr);
    map_put(&found->varying.marks, get->result, get);
  }
  for (int i = 0; i < user->operand_count; i++)
    stmt_set_operand(user, i, expr_substitute(user->operands[i], &values));
}

static Type column_type(const Symbol *variable) {
  Type type = variable->type;
  while (type.kind <= TYPE_UNSIGNED && (type.bits < 8 || type.bits & (type.bits - 1))) type.bits++;
  return type;
}

/* A value that the loop itself carries keeps its order only within one segment that runs once. */
static bool place_variable(Segments *found, Symbol *variable) {
  const Stmt *loop = found->varying.loop;
  VariableSet own = only_variable(&found->liveness, variable);
  bool is_set = false;
  bool passes = false;
  int users = 0;
  EACH_ITEM (Stmt, segment, found->segments) {
    bool sets = stmt_uses(segment, STMT_SET, variable);
    is_set |= sets;
    passes |= sets && live_after(&found->liveness, segment) & own;
    if (sets || stmt_uses(segment, STMT_GET, variable)) users += enclosing_loop(segment) == loop ? 1 : 2;
  }
  if (!stmt_contains(loop, variable->definition)) return !is_set || users == 1;
  if (!passes) return true;
  Type type = column_type(variable);
  list_add(nest_arena(found->varying.nest), &found->columns, variable);
  found->bytes += type.bits / 8;
  return type.kind != TYPE_POINTER && type.bits >= 8 && type.bits <= 64 && !(type.bits & (type.bits - 1));
}

bool find_segments(Segments *found) {
  Nest *nest = found->varying.nest;
  Stmt *loop = found->varying.loop;
  group(found, loop_body(loop));
  Map homes = map_new(nest_arena(nest));
  EACH_OF (Stmt, stmt, stmt_subtree(nest, loop))
    if (stmt->kind == STMT_ASSUME && !expr_is_visible(stmt->operands[0], stmt))
      stmt_remove(stmt);
    else if (stmt != loop)
      bring_into_scope(found, stmt, &homes);
  List variables = variables_in(nest, loop_body(loop));
  if (variables.count > MOST_TRACKED_VARIABLES) return false;
  found->liveness = find_liveness(nest, loop_body(loop), variables);
  EACH_ITEM (Symbol, variable, variables)
    if (!place_variable(found, variable)) return false;
  return true;
}

static bool touches(const Stmt *stmt, const Symbol *variable) {
  return stmt_uses(stmt, STMT_GET, variable) || stmt_uses(stmt, STMT_SET, variable);
}

/* The innermost arm that has all the segment's uses of the variable, and that is left only at its end. */
static Region *home_of(Region *region, const Symbol *variable) {
  Region *inner = NULL;
  EACH_STMT (stmt, region) {
    if (!touches(stmt, variable)) continue;
    if (inner || stmt->kind != STMT_IF) return region;
    for (int arm = 0; arm < 2; arm++)
      if (region_uses(&stmt->regions[arm], STMT_GET, variable) ||
          region_uses(&stmt->regions[arm], STMT_SET, variable)) {
        if (inner || region_has_exit(&stmt->regions[arm])) return region;
        inner = &stmt->regions[arm];
      }
  }
  return home_of(inner, variable);
}

/* The segment gets a variable of its own, which it fills from the column and leaves there. */
static void localize(const Segments *found, Stmt *segment, Symbol *variable, const Entries *column,
                     const Expr *place) {
  Nest *nest = found->varying.nest;
  Region *home = home_of(segment->regions, variable);
  const Stmt *first = home->first;
  while (!touches(first, variable)) first = first->next;
  VariableSet own = only_variable(&found->liveness, variable);
  bool is_read = column && live_before(&found->liveness, first) & own;
  bool is_passed =
      column && stmt_uses(segment, STMT_SET, variable) && live_after(&found->liveness, segment) & own;
  Stmt *anchor = home->first;
  Symbol *local = insert_var(nest, anchor, variable->name, variable->type, NULL);
  EACH_NESTED (stmt, home)
    if (stmt->target == variable) stmt->target = local;
  if (is_read) {
    const Expr *entry = insert_before(anchor, make_entry_load(nest, *column, place))->result->expr;
    if (variable->type.kind != TYPE_DATA) entry = expr_unary(OP_WRAP, variable->type, entry);
    insert_before(anchor, make_set(nest, local, entry));
  }
  if (is_passed) append_entry_store(nest, home, *column, place, append_get(nest, home, local));
}

/* A value that is set and used under two tests is loaded for the other iterations too. */
static void clear_column(Segments *found, Entries column, const Expr *place) {
  Nest *nest = found->varying.nest;
  Stmt *segment = insert_before(loop_body(found->varying.loop)->first, make_block(nest));
  column.type = type_of(TYPE_UNSIGNED, column.type.bits);
  append_entry_store(nest, segment->regions, column, place, expr_long(&nest->pool, 0));
  list_add(nest_arena(nest), &found->segments, segment);
}

static void give_columns(Segments *found, const Strip *strip) {
  const Stmt *loop = found->varying.loop;
  const Expr *place = expr_sub(loop->result->expr, strip->start);
  long offset = 0;
  long alias_class = strip->first_class;
  EACH_ITEM (Symbol, variable, found->liveness.variables) {
    bool has_column = list_has(&found->columns, variable);
    bool is_own = false;
    EACH_ITEM (Stmt, segment, found->segments) is_own |= stmt_uses(segment, STMT_SET, variable);
    if (!is_own || !stmt_contains(loop, variable->definition)) continue;
    Entries column = {has_column ? expr_plus(strip->table->result->expr, offset) : NULL,
                      column_type(variable), alias_class};
    EACH_ITEM (Stmt, segment, found->segments)
      if (touches(segment, variable)) localize(found, segment, variable, has_column ? &column : NULL, place);
    VariableSet own = only_variable(&found->liveness, variable);
    if (has_column && live_after(&found->liveness, variable->definition) & own)
      clear_column(found, column, place);
    offset += has_column * strip->most * column.type.bits / 8;
    alias_class += has_column;
  }
}

/* What the body assumes of its index from the start holds in every segment. */
static List first_assumptions(const Segments *found) {
  const Stmt *loop = found->varying.loop;
  const Stmt *first = found->segments.items[0];
  List assumed = {0};
  EACH_STMT (assume, first->regions) {
    const Expr *e = assume->kind == STMT_ASSUME ? assume->operands[0] : NULL;
    if (e && stmt_parent(first) == loop && runs_every_iteration(assume, loop) && expr_of_index(e, loop) == e)
      list_add(nest_arena(found->varying.nest), &assumed, stmt_remove(assume)->operands[0]);
  }
  return assumed;
}

void append_segments(Segments *found, Region *into, const Strip *strip) {
  Nest *nest = found->varying.nest;
  Stmt *loop = found->varying.loop;
  List assumed = first_assumptions(found);
  give_columns(found, strip);
  EACH_NESTED (inner, loop_body(loop))
    if (inner->kind == STMT_FOR) demote(inner, ROLE_GROUPS), as_loop(inner)->safelen = 0;
  for (int i = 0; i < found->segments.count; i++) {
    Stmt *segment = found->segments.items[i];
    Stmt *run = insert_before(segment,
                              append_loop_like(nest, loop, &(Region){0}, strip->start, strip->end, ROLE_RUN));
    as_loop(run)->is.rewritten = true;
    as_loop(run)->is.frame = false;
    as_loop(run)->safelen = INT_MAX;
    Map values = substitution(loop->result, run->result->expr);
    EACH_ITEM (const Expr, e, assumed) append_assume(nest, loop_body(run), expr_substitute(e, &values));
    region_clone(nest, stmt_remove(segment)->regions, loop_body(run), NULL, &values);
    found->segments.items[i] = run;
  }
  region_splice(into, NULL, loop_body(loop)->first);
}
