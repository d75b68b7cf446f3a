/* Chooses a table's columns and totals, and the loops that share it. */
#include "transforms/strategies/table/table.h"

/* More columns would leave the flat loop no registers for its addresses. */
enum { MOST_COLUMNS = 6, MOST_PERIODS_IN_TABLE = 2, LARGEST_TABULATED_LOOP = 400 };
enum { DEEPEST_SUM = 4 };

static bool set_fits(const Stmt *loop, const Symbol *variable, Type type) {
  EACH_NESTED (set, loop_body(loop))
    if (set->kind == STMT_SET && set->target == variable && !expr_fits(expr_bare(set->operands[0]), type))
      return false;
  return true;
}

/* A value with the same range, from what lift has said of the opaque statements behind it. */
static const Expr *as_wide_as(Nest *nest, const Expr *e, int depth) {
  const Atom *atom = expr_as_op(e, OP_SYMBOL);
  const Stmt *source = atom ? atom->symbol->definition : NULL;
  if (!source || source->kind != STMT_OPAQUE) return e;
  if (joining_merge(stmt_merge(source)) != MERGE_ADD || source->operand_count != 2 || !depth)
    return nest_symbol(nest, "like", opaque_fit(source))->expr;
  const Expr *right = as_wide_as(nest, source->operands[1], depth - 1);
  const Expr *sum = expr_add(as_wide_as(nest, source->operands[0], depth - 1),
                             expr_times(right, stmt_merge(source) == MERGE_ADD ? 1 : -1));
  return expr_fits(sum, atom->type) ? sum : e;
}

/* No narrower than the loop's own elements, which would only lengthen its vector loop. */
static Type entry_type(const Table *table, const Stmt *user, const Expr *value, Type declared) {
  if (declared.kind > TYPE_UNSIGNED) return declared;
  const Atom *atom = expr_as_op(value, OP_SYMBOL);
  const Stmt *source = atom ? atom->symbol->definition : NULL;
  const Expr *like = as_wide_as(table->nest, value, DEEPEST_SUM);
  int bits = 8;
  while (bits * loop_lanes(table->nest, table->loop) < table->nest->settings.vector_bits && bits < 32)
    bits *= 2;
  for (; bits < declared.bits; bits *= 2)
    for (TypeKind kind = TYPE_SIGNED; kind <= TYPE_UNSIGNED; kind++) {
      Type type = type_of(kind, bits);
      if (source && source->kind == STMT_GET
              ? set_fits(table->loop, source->target, type)
              : expr_fits(like, type) || prove_fits(facts_at(user), value, type))
        return type;
    }
  return type_of(declared.kind, declared.bits < 8 ? bits : declared.bits);
}

/* A fill computes the value in every iteration, also where its user is under a condition. */
static void add_column(Table *table, const Stmt *user, const Expr *value, Type type) {
  EACH_ITEM (Column, known, table->columns)
    if (known->value == value && !known->total.store) return;
  while (stmt_parent(user) != table->loop) user = stmt_parent(user);
  if (expr_as_op(value, OP_SYMBOL)) type = expr_as_atom(value)->type;
  Course course = table->learns ? (Course){SLOPE_CURVED, .aperiodic = true} : course_for(table, value);
  Column column = {value, entry_type(table, user, value, type), course.aperiodic ? NULL : course.period,
                   .by_group = table->by && is_by_group(course)};
  LIST_ADD_COPY(nest_arena(table->nest), &table->columns, column);
}

/* It has no pointer, promise or division, and all that it reads is there in every iteration. */
static bool is_plain_offset(const Table *table, const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *source = symbol->definition;
    if (symbol->type.kind > TYPE_UNSIGNED ||
        (stmt_contains(table->loop, source) && stmt_parent(source) != table->loop))
      return false;
  }
  return expr_speculate(e) == e && expr_is_total((Facts){0}, e);
}

const Expr *tabulated_offset(const Table *table, const Expr *address, const Expr **scale) {
  Pool *pool = address->pool;
  const Expr *sum = expr_long(pool, 0);
  EACH_TERM (term, address) {
    const Expr *part = expr_from_terms(pool, term, 1);
    if (!is_tabulated(course_for(table, part)) || expr_mentions(part, table->loop->result) ||
        !is_plain_offset(table, part))
      continue;
    sum = expr_add(sum, part);
  }
  Course course = course_for(table, sum);
  if (!sum->count || (!table_is_shared(table) && !is_by_group(course) && course.aperiodic))
    return expr_long(pool, 0);
  *scale = common_factor(sum);
  return expr_divide(sum, *scale, &address);
}

const Atom *tabulated_power(const Table *table, const Stmt *user) {
  const Atom *power = bit_in(user, table->loop).power;
  return power && is_tabulated(course_for(table, power->alone)) &&
                 is_plain_offset(table, expr_bare(power->args[0])) && stmt_parent(user) == table->loop
             ? power
             : NULL;
}

static void add_columns_for(Table *table, const Stmt *user) {
  for (int i = 0; i < user->operand_count; i++) {
    const Expr *e = user->operands[i];
    const Expr *scale;
    const Expr *offset = stmt_is_access(user) && i == 0 ? tabulated_offset(table, e, &scale) : NULL;
    if (offset && offset->count) {
      add_column(table, user, offset, type_of(TYPE_SIGNED, (int)table->nest->settings.pointer_bits));
      e = expr_sub(e, expr_mul(scale, offset));
    }
    const Atom *power = tabulated_power(table, user);
    if (power) {
      add_column(table, user, power->alone, power->type);
      e = expr_replace(e, power, expr_long(e->pool, -1));
    }
    EACH_ITEM (Symbol, symbol, e->symbols)
      if (is_tabulated(course_for(table, symbol->expr)) && stmt_parent(symbol->definition) == table->loop)
        add_column(table, user, symbol->expr, symbol->type);
  }
}

static const Column *total_with(const Table *table, const Stmt *access) {
  EACH_ITEM (Column, column, table->columns)
    if (column->total.load == access || column->total.store == access) return column;
  return NULL;
}

/* True if the two are the same place or share no byte, in any two iterations. */
static bool never_straddle(const Table *table, const Stmt *a, const Stmt *b) {
  if (as_access(a)->alignment >= access_bytes(a) && as_access(b)->alignment >= access_bytes(a)) return true;
  const Expr *size = expr_long(&table->nest->pool, access_bytes(a));
  const Expr *offsets[2];
  expr_divide(a->operands[0], size, &offsets[0]);
  expr_divide(b->operands[0], size, &offsets[1]);
  return offsets[0] == offsets[1] && expr_is_invariant(offsets[0], table->scope);
}

/* Totals that are merged in the same way may be each other. */
static bool total_is_alone(Guards *guards, const Table *table, const Column *column) {
  if (!never_straddle(table, column->total.store, column->total.store)) return false;
  List others = {0};
  EACH_OF (Stmt, access, accesses_in(table->nest, table->scope)) {
    const Column *twin = total_with(table, access);
    if (!twin || as_access(access)->alias_class != as_access(column->total.store)->alias_class ||
        !type_equal(twin->type, column->type) ||
        joining_merge(twin->total.merge) != joining_merge(column->total.merge) ||
        !never_straddle(table, access, column->total.store))
      if (twin != column) list_add(nest_arena(table->nest), &others, access);
  }
  return need_apart_from(guards, table->scope, column->total.store, &others);
}

/* The last merge computes a total's address again, after stores that may have retyped its sources. */
static bool address_lasts(Guards *guards, const Table *table, const Expr *address) {
  List sources = {0};
  EACH_ITEM (Symbol, symbol, address->symbols) list_add(nest_arena(table->nest), &sources, symbol);
  for (int at = 0; at < sources.count; at++) {
    const Stmt *source = ((const Symbol *)sources.items[at])->definition;
    if (source == table->loop || !stmt_contains(table->loop, source)) continue;
    if (source->kind == STMT_GET ||
        (source->kind == STMT_LOAD && !need_unchanged_in(guards, table->scope, source, false)))
      return false;
    EACH_USE (symbol, source) list_add_once(nest_arena(table->nest), &sources, symbol);
  }
  return true;
}

static void find_totals(Guards *guards, Table *table) {
  if (table->learns || region_effects(loop_body(table->scope)) & (OPAQUE_READS | OPAQUE_ERRNO)) return;
  int kept = guards->added.count;
  EACH_NESTED (store, loop_body(table->loop)) {
    Update update = store->kind == STMT_STORE ? update_stored_by(store, table->loop) : (Update){0};
    Course course = update.merge ? course_for(table, store->operands[0]) : (Course){0};
    if (!is_tabulated(course) || (!table_is_shared(table) && course.aperiodic)) continue;
    Column total = {store->operands[0], as_access(store)->type, course.aperiodic ? NULL : course.period,
                    .total = update};
    LIST_ADD_COPY(nest_arena(table->nest), &table->columns, total);
  }
  bool are_alone = true;
  EACH_ITEM (Column, total, table->columns)
    are_alone =
        are_alone && total_is_alone(guards, table, total) && address_lasts(guards, table, total->value);
  if (!are_alone) table->columns.count = guards_undo(guards, kept);
}

static bool columns_suit(const Table *table) {
  List periods = {0};
  EACH_ITEM (Column, column, table->columns) {
    int bits = column->type.bits;
    if (bits < 8 || bits > 64 || bits & (bits - 1)) return false;
    if (column->period) list_add_once(nest_arena(table->nest), &periods, column->period);
  }
  return table->columns.count && table->columns.count <= MOST_COLUMNS &&
         periods.count <= MOST_PERIODS_IN_TABLE && table_layout(table).strip > 0;
}

static Table *table_within(Guards *guards, Stmt *loop, Stmt *scope) {
  Arena *arena = nest_arena(guards->nest);
  Table *table = arena_copy(arena, &(Table){guards->nest, loop, scope, .by = NULL}, sizeof *table);
  table->learns = region_has_exit(loop_body(loop));
  if (table->learns && (scope == loop || region_effects(loop_body(loop)) & OPAQUE_ERRNO)) return NULL;
  find_trees(guards, table);
  find_totals(guards, table);
  EACH_STMT (tree, loop_body(loop)) {
    List parts = list_has(&table->trees, tree) ? (List){0} : stmt_subtree(table->nest, tree);
    EACH_ITEM (Stmt, part, parts)
      if (!stmt_is_annotation(part) && !total_with(table, part)) add_columns_for(table, part);
    /* A variable that the flat loop sets too is worked out there. */
    EACH_ITEM (Stmt, part, parts)
      EACH_ITEM (Stmt, other,
                 (part->kind == STMT_SET || part->kind == STMT_GET ? table->replaced : (List){0}))
        if (stmt_uses(other, STMT_SET, part->target)) return NULL;
  }
  return columns_suit(table) ? table : NULL;
}

static bool has_plain_flow(const Stmt *loop) {
  EACH_STMT (stmt, loop_body(loop))
    if (stmt->kind == STMT_CUT || stmt->kind == STMT_VERSION) return false;
  return true;
}

/* The scope is copied whole, a fill must not be for rows that never run, and the stack has room for only one
   table. */
static bool may_be_scope(Nest *nest, const Stmt *outer, const Stmt *loop) {
  if (!outer || as_loop(outer)->is.host || !loop_is_counted(outer) || !operands_are_invariant(loop, outer) ||
      (region_has_exit(loop_body(outer)) && loop_is_plain(loop)) ||
      region_effects(loop_body(outer)) & (OPAQUE_WRITES | OPAQUE_LEAVES) ||
      region_has_kind(loop_body(outer), STMT_TABLE) || !is_cheap_to_copy(nest, outer, loop))
    return false;
  EACH_NESTED (other, loop_body(outer))
    if (other->kind == STMT_FOR && other != loop && loop_is_innermost(other) && !stmt_is_frozen(other) &&
        loop_is(other, TRAIT_MAIN) && loop_has_work(other))
      return false;
  return true;
}

static int merit(const Table *table) {
  int merit = table ? table->replaced.count : 0;
  EACH_ITEM (Column, column, (table ? table->columns : (List){0})) merit += column->total.store != NULL;
  return merit;
}

/* The scope that lies so many loops out, counting the loop itself, or null if it can be none. */
static Stmt *scope_at(Nest *nest, Stmt *loop, long levels) {
  if (!nest->settings.stack || !loop_is(loop, TRAIT_STEPWISE) || !loop_is_simple(loop) ||
      !has_plain_flow(loop) || loop_is_scheduled(loop) || stmt_size(loop) > LARGEST_TABULATED_LOOP ||
      enclosing_table(loop))
    return NULL;
  Stmt *scope = loop;
  while (--levels)
    if (!may_be_scope(nest, scope = enclosing_loop(scope), loop)) return NULL;
  return scope;
}

long pick_table_levels(Nest *nest, Stmt *loop) {
  Guards guards = {.nest = nest};
  long best = 0;
  int most = 1;
  for (long levels = 1; scope_at(nest, loop, levels); levels++) {
    int own = merit(table_within(&guards, loop, scope_at(nest, loop, levels)));
    guards_undo(&guards, 0);
    if (own < most) continue;
    best = levels;
    most = own;
  }
  return best;
}

Table *find_table(Guards *guards, Stmt *loop, long levels) {
  Nest *nest = guards->nest;
  Stmt *scope = levels ? scope_at(nest, loop, levels) : NULL;
  Table *table = scope ? table_within(guards, loop, scope) : NULL;
  if (!table || !table_is_shared(table) || table_layout(table).rolls || table->learns) return table;
  List totals = accesses_in(nest, loop);
  for (int i = totals.count; i--;)
    if (!total_with(table, totals.items[i])) list_remove(&totals, totals.items[i]);
  table->may_reorder = reordering_condition(nest, table->scope, loop, &totals);
  return table;
}
