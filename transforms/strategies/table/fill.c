/* Fills a table's columns, and merges its totals back. Each value is computed for an iteration that the
   source runs, so no read or exception is new.

   by group:  for %q { %v = f(%q); store whole vectors of %v, which the next group overwrites in part }
   periodic:  for %r = 0 to %period { %v = f(%r); store %v in the first few periods }; copy those in vectors
   plain:     for %r { store f(%r) } */
#include "transforms/strategies/split/split.h"
#include "transforms/strategies/table/table.h"

/* A group of so many bytes takes one store, which seldom crosses a cache line. */
enum { NARROW_STORE = 16, SMALL_FILL = 8, LARGEST_REPEATED_FILL = 40, MOST_MERGE_SPLITS = 2 };

typedef bool Wanted(const Column *column, const Expr *period);

static const Column *column_at(const Storage *storage, int column) {
  return storage->table->columns.items[column];
}
static Nest *nest_of(const Storage *storage) { return storage->table->nest; }
static const Expr *number(const Storage *storage, long value) {
  return expr_long(&nest_of(storage)->pool, value);
}

Entries entries_of(const Storage *storage, int column) {
  return (Entries){expr_plus(storage->memory->expr, column_offset(storage->table, storage->layout, column)),
                   column_at(storage, column)->type, storage->first_class + column};
}

static Stmt *append_loop(const Storage *storage, Region *into, const Expr *low, const Expr *high,
                         bool is_scalar) {
  return append_entry_loop(nest_of(storage), into, storage->table->loop, low, high, is_scalar);
}

static const Expr *append_kept(const Storage *storage, Region *into, const char *stem, const Expr *value) {
  Type word = type_of(TYPE_UNSIGNED, 32);
  return region_append(into, make_kept(nest_of(storage), stem,
                                       expr_fits(value, word) ? word : nest_index_type(), value))
      ->result->expr;
}

static void append_range(const Storage *storage, Region *into, const Expr *low, const Expr *e,
                         const Expr *high) {
  append_assume(nest_of(storage), into, expr_and(expr_binary(OP_LE, low, e), expr_binary(OP_LT, e, high)));
}

static void drop_annotations(Nest *nest, Stmt *tree) {
  EACH_OF (Stmt, part, stmt_subtree(nest, tree))
    if (stmt_is_annotation(part) && part->kind != STMT_VAR) stmt_remove(part);
}

/* Copies the tabulated statements for one iteration, or for one group if `quotient` is given. */
static Map append_trees(const Storage *storage, Region *into, const Expr *index, const Expr *quotient) {
  const Table *table = storage->table;
  Map values = map_new(nest_arena(table->nest));
  List divisions = quotient ? loop_divisions(table->nest, table->loop) : (List){0};
  EACH_ITEM (Division, division, divisions)
    if (operator_is_quotient(division->op) && divisions_agree(division, table->by) &&
        list_has(&table->trees, division->let))
      map_put(&values, division->let->result, expr_unary(OP_EXACT, division->let->result->type, quotient));
  map_put(&values, table->loop->result, index);
  if (!quotient) append_range(storage, into, loop_low(table->loop), index, loop_high(table->loop));
  EACH_ITEM (Stmt, tree, table->trees) {
    if (tree->result && map_get(&values, tree->result)) continue;
    /* What stays of a group's statements must not refer to the others. */
    Stmt *copy = region_append(into, stmt_clone(table->nest, tree, &values));
    drop_annotations(table->nest, copy);
  }
  return values;
}

static const Expr *first_value(const Storage *storage, Region *into, const Column *column, Map *values) {
  if (!column->total.store) return expr_substitute(column->value, values);
  if (merge_starts_at_zero(column->total.merge)) return append_zero(nest_of(storage), into, column->type);
  return region_append(into, stmt_clone(nest_of(storage), column->total.load, values))->result->expr;
}

/* Appends the values of the wanted columns to `into`, and returns them, with null for the others. */
static const Expr **append_values(const Storage *storage, Region *into, Map values, Wanted *wanted,
                                  const Expr *period) {
  int count = storage->table->columns.count;
  const Expr **found = arena_take(nest_arena(nest_of(storage)), (size_t)count * sizeof *found);
  for (int i = 0; i < count; i++)
    if (wanted(column_at(storage, i), period))
      found[i] = first_value(storage, into, column_at(storage, i), &values);
  return found;
}

static void append_stores(const Storage *storage, Region *into, const Expr *place,
                          const Expr *const *values) {
  for (int i = 0; i < storage->table->columns.count; i++)
    if (values[i]) append_entry_store(nest_of(storage), into, entries_of(storage, i), place, values[i]);
}

static bool any_column(const Storage *storage, Wanted *wanted, const Expr *period) {
  EACH_ITEM (Column, column, storage->table->columns)
    if (wanted(column, period)) return true;
  return false;
}

static bool has_period(const Column *column, const Expr *period) { return column->period == period; }
static bool is_grouped(const Column *column, const Expr *none) {
  return column->period == none && column->by_group;
}
static bool is_plain(const Column *column, const Expr *none) {
  return column->period == none && !column->by_group;
}
static bool is_total(const Column *column, const Expr *period) {
  return column->period == period && column->total.store;
}

/* Places in a table are small. */
static const Expr *as_word(const Expr *e) { return expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, 32), e); }

/* Rounded up. */
static const Expr *whole_parts(const Expr *count, const Expr *size) {
  return expr_binary(OP_DIV, as_word(expr_plus(expr_add(count, size), -1)), size);
}

/* The maximum changes nothing past the guards, and shows that it is safe to divide by. */
static const Expr *append_size(const Storage *storage, Region *into, const Expr *period) {
  return append_kept(storage, into, "period", expr_binary(OP_MAX, as_word(period), number(storage, 1)));
}

static List periods_of(const Storage *storage) {
  List periods = {0};
  EACH_ITEM (Column, column, storage->table->columns)
    if (column->period) list_add_once(nest_arena(nest_of(storage)), &periods, column->period);
  return periods;
}

/* Repeats the first `seed` entries up to `count`, in vectors, of which the last ends with the seed. */
static void append_copies(const Storage *storage, Region *into, const Expr *period, const Expr *seed,
                          const Expr *count) {
  const Expr *lanes = number(storage, storage->layout.margin);
  Stmt *copies = append_loop(storage, into, number(storage, 1),
                             append_kept(storage, into, "copies", whole_parts(count, seed)), true);
  const Expr *at = expr_mul(copies->result->expr, seed);
  const Expr *left = expr_binary(OP_MIN, seed, as_word(expr_sub(count, at)));
  Stmt *vectors = append_loop(storage, loop_body(copies), number(storage, 0), whole_parts(left, lanes), true);
  const Expr *from =
      expr_binary(OP_MIN, as_word(expr_mul(vectors->result->expr, lanes)), as_word(expr_sub(seed, lanes)));
  from = append_kept(storage, loop_body(vectors), "from", from);
  Stmt *vector = append_loop(storage, loop_body(vectors), number(storage, 0), lanes, false);
  as_loop(vector)->safelen = storage->layout.margin;
  const Expr *place = expr_add(from, vector->result->expr);
  for (int i = 0; i < storage->table->columns.count; i++) {
    if (!has_period(column_at(storage, i), period)) continue;
    const Expr *entry = append_entry_load(nest_of(storage), loop_body(vector), entries_of(storage, i), place);
    append_entry_store(nest_of(storage), loop_body(vector), entries_of(storage, i), expr_add(at, place),
                       entry);
  }
}

/* The seed is the fewest periods that fill a vector. */
static void append_periodic_fill(const Storage *storage, Region *into, const Expr *period, const Expr *start,
                                 const Expr *count) {
  const Expr *size = append_size(storage, into, period);
  const Expr *repeats =
      append_kept(storage, into, "repeats", whole_parts(number(storage, storage->layout.margin), size));
  Stmt *residues = append_loop(storage, into, number(storage, 0), expr_binary(OP_MIN, size, count), true);
  Region *body = loop_body(residues);
  const Expr *r = residues->result->expr;
  append_range(storage, body, number(storage, 0), r, period);
  const Expr **values =
      append_values(storage, body, append_trees(storage, body, expr_add(start, r), NULL), has_period, period);
  Stmt *copies = append_loop(storage, body, number(storage, 0), repeats, true);
  append_stores(storage, loop_body(copies), expr_add(expr_mul(copies->result->expr, size), r), values);
  const Expr *seed =
      expr_binary(OP_MAX, as_word(expr_mul(repeats, size)), number(storage, storage->layout.margin));
  append_copies(storage, into, period, append_kept(storage, into, "seed", seed), count);
}

void append_periodic_fills(const Storage *storage, Region *into, const Expr *start, const Expr *count) {
  EACH_OF (const Expr, period, periods_of(storage)) append_periodic_fill(storage, into, period, start, count);
}

typedef struct {
  const Expr *position; /* The dividend of the first entry. */
  const Expr *count, *first, *last;
} Groups;

static void append_vector(const Storage *storage, Region *into, const Expr *place, long width,
                          const Expr *const *values) {
  Stmt *lanes = append_loop(storage, into, number(storage, 0), number(storage, width), false);
  append_stores(storage, loop_body(lanes), expr_add(place, lanes->result->expr), values);
}

/* Stores `width` entries at a time. A short group has no more. */
static void append_groups(const Storage *storage, Region *into, Groups groups, long width, bool is_short) {
  const Table *table = storage->table;
  const Expr *d = table->by->divisor;
  Stmt *loop = append_loop(storage, into, groups.first, expr_plus(groups.last, 1), true);
  Region *body = loop_body(loop);
  const Expr *q = loop->result->expr;
  const Expr **values =
      append_values(storage, body, append_trees(storage, body, number(storage, 0), q), is_grouped, NULL);
  const Expr *place = expr_unary(OP_EXACT, nest_index_type(), expr_sub(expr_mul(q, d), groups.position));
  if (is_short) {
    append_vector(storage, body, place, width, values);
  } else {
    const Expr *end =
        expr_binary(OP_MIN, expr_unary(OP_EXACT, nest_index_type(), expr_add(place, d)), groups.count);
    place = append_kept(storage, body, "place", expr_binary(OP_MAX, place, number(storage, 0)));
    const Expr *entries =
        expr_unary(OP_EXACT, type_of(TYPE_UNSIGNED, 32), expr_plus(expr_sub(end, place), width - 1));
    Stmt *vectors = append_loop(storage, body, number(storage, 0),
                                expr_binary(OP_FLOORDIV, entries, number(storage, width)), true);
    as_loop(vectors)->is.entered = true;
    append_vector(storage, loop_body(vectors), expr_add(place, expr_times(vectors->result->expr, width)),
                  width, values);
  }
  prune_region(body);
}

/* Vectors take many groups at once. With a store for each, a blend of subsampled bytes took 1.6 times
   as long on Zen 5. */
static void append_pairs(const Storage *storage, Region *into, Groups groups) {
  Stmt *loop = append_loop(storage, into, groups.first, expr_plus(groups.last, 1), false);
  Region *body = loop_body(loop);
  const Expr *q = loop->result->expr;
  const Expr **values =
      append_values(storage, body, append_trees(storage, body, number(storage, 0), q), is_grouped, NULL);
  for (long half = 0; half < 2; half++)
    append_stores(storage, body, expr_plus(expr_sub(expr_times(q, 2), groups.position), half), values);
  prune_region(body);
}

static bool only_loads(const Table *table) {
  EACH_ITEM (Stmt, tree, table->replaced)
    if (tree->kind != STMT_LET && tree->kind != STMT_LOAD) return false;
  return true;
}

static long fill_size(const Table *table) {
  long size = 0;
  EACH_ITEM (Stmt, tree, table->replaced) size += stmt_size(tree);
  return size;
}

bool fill_has_short_forms(const Table *table) { return fill_size(table) <= LARGEST_REPEATED_FILL; }

static void append_grouped_fill(const Storage *storage, Region *into, const Expr *start, const Expr *count) {
  const Table *table = storage->table;
  const Division *by = table->by;
  Groups groups = {expr_add(start, expr_speculate(by->offset)), count, NULL, NULL};
  const Expr *ends[] = {groups.position, expr_plus(expr_add(groups.position, count), -1)};
  for (int i = 0; i < 2; i++)
    *(i ? &groups.last : &groups.first) =
        append_kept(storage, into, "group",
                    expr_binary(OP_FLOORDIV, expr_unary(OP_EXACT, nest_index_type(), ends[i]), by->divisor));
  long narrowest = 64;
  EACH_ITEM (Column, column, table->columns)
    if (is_grouped(column, NULL) && column->type.bits < narrowest) narrowest = column->type.bits;
  long lanes =
      table->nest->settings.vector_bits > narrowest ? table->nest->settings.vector_bits / narrowest : 1;
  if (narrowest <= 16 && lanes > 1 && !table_is_shared(table) && only_loads(table)) {
    Stmt *halves =
        region_append(into, make_if(table->nest, expr_binary(OP_EQ, by->divisor, number(storage, 2))));
    append_pairs(storage, halves->regions, groups);
    into = &halves->regions[1];
  }
  for (long width = 8L * NARROW_STORE / narrowest;
       fill_has_short_forms(table) && width <= lanes && width * narrowest <= 16 * NARROW_STORE; width *= 2) {
    if ((fill_size(table) > SMALL_FILL || table_is_shared(table)) && width < lanes &&
        width * narrowest < 16 * NARROW_STORE)
      continue;
    Stmt *is_short = region_append(into, make_if(table->nest, expr_not(at_least(by->divisor, width + 1))));
    append_groups(storage, is_short->regions, groups, width, true);
    into = &is_short->regions[1];
  }
  append_groups(storage, into, groups, lanes, false);
}

void append_other_fills(const Storage *storage, Region *into, const Expr *start, const Expr *count) {
  if (any_column(storage, is_grouped, NULL)) append_grouped_fill(storage, into, start, count);
  if (!any_column(storage, is_plain, NULL)) return;
  Stmt *loop = append_loop(storage, into, number(storage, 0), count, true);
  Region *body = loop_body(loop);
  Map values = append_trees(storage, body, expr_add(start, loop->result->expr), NULL);
  append_stores(storage, body, loop->result->expr, append_values(storage, body, values, is_plain, NULL));
}

/* Merges each later copy into the first. The size of one is a multiple of the period. */
static void append_wrap_around(const Storage *storage, Region *into, const Expr *period, const Expr *size,
                               const Expr *count, bool is_scalar) {
  Nest *nest = nest_of(storage);
  Stmt *copies = append_loop(storage, into, number(storage, 1),
                             append_kept(storage, into, "copies", whole_parts(count, size)), true);
  const Expr *at = expr_mul(copies->result->expr, size);
  Stmt *residues = append_loop(storage, loop_body(copies), number(storage, 0),
                               expr_binary(OP_MIN, size, as_word(expr_sub(count, at))), is_scalar);
  as_loop(residues)->safelen = storage->layout.margin;
  const Expr *r = residues->result->expr;
  for (int i = 0; i < storage->table->columns.count; i++) {
    if (!is_total(column_at(storage, i), period)) continue;
    Region *body = loop_body(residues);
    Entries own = entries_of(storage, i);
    const Expr *first = append_entry_load(nest, body, own, r);
    const Expr *later = append_entry_load(nest, body, own, expr_add(at, r));
    append_entry_store(
        nest, body, own, r,
        append_merge(nest, body, joining_merge(column_at(storage, i)->total.merge), own.type, first, later));
  }
}

static void append_totals(const Storage *storage, Region *into, const Expr *period, const Expr *start,
                          const Expr *count) {
  Nest *nest = nest_of(storage);
  if (period) {
    const Expr *size = append_size(storage, into, period);
    long lanes = storage->layout.margin;
    const Expr *wide = expr_select(at_least(size, lanes), size, expr_times(size, (lanes + 1) / 2));
    wide = append_kept(storage, into, "wide", expr_binary(OP_MAX, as_word(wide), number(storage, 1)));
    append_wrap_around(storage, into, period, wide, count, false);
    append_wrap_around(storage, into, period, size, expr_binary(OP_MIN, wide, count), true);
    count = expr_binary(OP_MIN, expr_unary(OP_WRAP, nest_index_type(), period), count);
  }
  Stmt *loop = append_loop(storage, into, number(storage, 0), count, true);
  Region *body = loop_body(loop);
  Map values = append_trees(storage, body, expr_add(start, loop->result->expr), NULL);
  for (int i = 0; i < storage->table->columns.count; i++) {
    const Column *column = column_at(storage, i);
    if (!is_total(column, period)) continue;
    const Expr *before = region_append(body, stmt_clone(nest, column->total.load, &values))->result->expr;
    const Expr *part = append_entry_load(nest_of(storage), body, entries_of(storage, i), loop->result->expr);
    const Expr *after =
        append_merge(nest, body, joining_merge(column->total.merge), column->type, before, part);
    Stmt *store = region_append(body, stmt_clone(nest, column->total.store, &values));
    stmt_set_operand(store, 1, after);
    /* The source stored an extreme only if it changed. */
    if (column->total.step->kind == STMT_IF) wrap_in_if(nest, store, expr_binary(OP_NE, after, before));
  }
  /* A split keeps each total in a register. */
  for (int i = 0; i < MOST_MERGE_SPLITS && loop; i++) {
    simplify_region(nest, loop_body(loop), facts_in_loop(loop));
    loop = split_plainly(nest, loop);
  }
}

void append_merges(const Storage *storage, Region *into, const Expr *start, const Expr *count) {
  EACH_OF (const Expr, period, periods_of(storage))
    if (any_column(storage, is_total, period)) append_totals(storage, into, period, start, count);
  if (any_column(storage, is_total, NULL)) append_totals(storage, into, NULL, start, count);
}
