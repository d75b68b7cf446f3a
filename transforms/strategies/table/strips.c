/* Runs a loop in strips that one fill of its table serves. The loop that is left is flat, for every divisor.

     for %p { for %c = 0 to %n { ... load [%mean + 4 * (%c div %d)] ... } }
       =>    table %t {
               for each strip of %c {
                 for %p {
                   if this is the first row { fill %t }
                   for %r in the strip { ... load [%t + 4 * %r] ... }
                 }
               }
             }

   Where the rows must run in order, or the values change with them, the strips are inside. A column that
   repeats is then filled once, a period longer than a strip, and each strip starts at its own phase. A
   loop with an exit has no fill: later rows read what earlier ones have stored on their way. */
#include "transforms/strategies/table/table.h"

typedef struct {
  Stmt *loop;
  const Expr *start, *count;
  Map phases; /* By period. */
} Strips;

static const Expr *append_word(Nest *nest, Region *into, const char *stem, const Expr *value) {
  return region_append(into, make_kept(nest, stem, type_of(TYPE_SIGNED, 32), value))->result->expr;
}

static const Expr *index_trips(const Stmt *loop) {
  return expr_unary(OP_EXACT, nest_index_type(), loop_trips(loop));
}

/* The loop must have an iteration. */
static Strips append_strips(const Storage *storage, Region *into) {
  Nest *nest = storage->table->nest;
  const Stmt *loop = storage->table->loop;
  const Expr *size = expr_long(&nest->pool, storage->layout.strip);
  const Expr *last = expr_binary(
      OP_FLOORDIV, expr_unary(OP_EXACT, nest_index_type(), expr_plus(loop_trips(loop), -1)), size);
  Strips strips = {
      append_loop_like(nest, loop, into, expr_long(&nest->pool, 0), expr_plus(last, 1), ROLE_GROUPS),
      .phases = map_new(nest_arena(nest))};
  as_loop(strips.loop)->is.planned = as_loop(strips.loop)->is.rewritten = true;
  Region *body = loop_body(strips.loop);
  const Expr *done = expr_mul(size, strips.loop->result->expr);
  const Expr *left = expr_unary(OP_EXACT, nest_index_type(), expr_sub(loop_trips(loop), done));
  append_assume(nest, body, at_least(left, 1));
  strips.start = expr_add(loop_low(loop), done);
  strips.count = append_word(nest, body, "count", expr_binary(OP_MIN, left, size));
  return strips;
}

/* Each strip starts where the last one ended, within the period. */
static void roll_phases(const Storage *storage, Strips *strips, Region *steps) {
  Nest *nest = storage->table->nest;
  Type word = type_of(TYPE_UNSIGNED, 32);
  EACH_ITEM (Column, column, storage->table->columns) {
    if (!column->period || map_get(&strips->phases, column->period)) continue;
    const Expr *period = keep_before(
        nest, strips->loop, "period", word,
        expr_binary(OP_MAX, expr_unary(OP_WRAP, word, column->period), expr_long(&nest->pool, 1)));
    const Expr *step =
        keep_before(nest, strips->loop, "step", word,
                    expr_binary(OP_MOD, expr_long(&nest->pool, storage->layout.strip), period));
    Symbol *variable = insert_var(nest, strips->loop, "phase", word, expr_long(&nest->pool, 0));
    const Expr *phase = append_get(nest, loop_body(strips->loop), variable);
    const Expr *next = expr_unary(OP_WRAP, word, expr_add(phase, step));
    append_set(nest, steps, variable,
               expr_binary(OP_MIN, next, expr_unary(OP_WRAP, word, expr_sub(next, period))));
    map_put(&strips->phases, column->period, phase);
  }
}

static const Expr *entry_place(const Strips *strips, const Column *column, const Stmt *flat) {
  const Expr *phase = column->period ? map_get(&strips->phases, column->period) : NULL;
  return phase ? expr_add(phase, flat->result->expr) : flat->result->expr;
}

static void redirect_total(const Storage *storage, int number, const Expr *place) {
  const Column *column = storage->table->columns.items[number];
  Update total = column->total;
  const Expr *entry =
      insert_before(total.step, make_entry_load(storage->table->nest, entries_of(storage, number), place))
          ->result->expr;
  Stmt *merge = insert_before(total.step,
                              make_merge(storage->table->nest, total.merge, column->type, entry, total.term));
  insert_before(total.step, make_entry_store(storage->table->nest, entries_of(storage, number), place,
                                             merge->result->expr));
  remove_update(storage->table->nest, total, storage->table->loop);
}

static void read_columns(const Table *table, Stmt *user, const Map *entries, const Map *symbols) {
  const Atom *power = tabulated_power(table, user);
  for (int i = 0; i < user->operand_count; i++) {
    const Expr *e = user->operands[i];
    const Expr *scale;
    const Expr *offset = stmt_is_access(user) && i == 0 ? tabulated_offset(table, e, &scale) : NULL;
    const Expr *entry = offset ? map_get(entries, offset) : NULL;
    if (entry) e = expr_add(e, expr_mul(scale, expr_sub(entry, offset)));
    if (power && map_get(entries, power->alone)) e = expr_replace(e, power, map_get(entries, power->alone));
    stmt_set_operand(user, i, expr_substitute(e, symbols));
  }
}

static const Expr *entry_as(const Expr *entry, Type type) {
  if (type.kind > TYPE_UNSIGNED) return entry;
  return type.bits == 1 && type.kind == TYPE_UNSIGNED ? expr_not(expr_not(entry))
                                                      : expr_unary(OP_EXACT, type, entry);
}

/* Only a column that does not repeat has its fill make the calls of every group. */
static void leave_errno_to_fills(const Table *table) {
  bool covers_groups = false;
  EACH_ITEM (Column, column, table->columns) covers_groups |= !column->period;
  EACH_ITEM (Stmt, tree, (covers_groups ? table->replaced : (List){0})) {
    EACH_OF (Stmt, call, stmt_subtree(table->nest, tree))
      if (call->kind == STMT_OPAQUE) as_opaque(call)->flags &= ~(unsigned)(OPAQUE_ERRNO | OPAQUE_EDOM);
  }
}

/* Takes the body from the source's loop, so the fills come first. */
static void fill_flat_loop(const Storage *storage, const Strips *strips, Stmt *flat) {
  const Table *table = storage->table;
  Nest *nest = table->nest;
  Region *body = loop_body(flat);
  const Expr *index = expr_add(strips->start, flat->result->expr);
  append_assume(nest, body, expr_binary(OP_LT, index, loop_high(table->loop)));
  Map entries = map_new(nest_arena(nest));
  Map symbols = entries;
  for (int i = 0; i < table->columns.count; i++) {
    const Column *column = table->columns.items[i];
    const Expr *place = entry_place(strips, column, flat);
    if (column->total.store) {
      redirect_total(storage, i, place);
      continue;
    }
    const Expr *entry = append_entry_load(storage->table->nest, body, entries_of(storage, i), place);
    const Atom *alone = expr_as_op(column->value, OP_SYMBOL);
    map_put(&entries, column->value, entry);
    if (alone) map_put(&symbols, alone->symbol, entry_as(entry, alone->type));
  }
  EACH_STMT (tree, loop_body(table->loop)) {
    List parts = list_has(&table->trees, tree) ? (List){0} : stmt_subtree(nest, tree);
    EACH_ITEM (Stmt, part, parts) read_columns(table, part, &entries, &symbols);
  }
  leave_errno_to_fills(table);
  append_iteration(nest, table->loop, body, index);
  prune_region(body);
}

static Region *append_if_unset(Nest *nest, Region *into, Symbol *filled, const Expr *value) {
  const Expr *now = append_get(nest, into, filled);
  Stmt *test = region_append(into, make_if(nest, expr_not(now)));
  *as_if(test) = (IfData){PURPOSE_SPECIAL, 20};
  append_set(nest, test->regions, filled, value);
  return test->regions;
}

static Region *append_if_set(Nest *nest, Region *into, Symbol *filled) {
  return region_append(into, make_if(nest, append_get(nest, into, filled)))->regions;
}

static Stmt *append_flat_loop(const Storage *storage, const Strips *strips, Region *into) {
  Nest *nest = storage->table->nest;
  Stmt *flat =
      append_loop_like(nest, storage->table->loop, into, expr_long(&nest->pool, 0), strips->count, ROLE_RUN);
  as_loop(flat)->is.rewritten = true;
  as_loop(flat)->trips = storage->layout.strip;
  return flat;
}

/* A fallback inside would run its whole row for each strip. */
static void dissolve_versions(Stmt *loop, const Stmt *scope) {
  for (Stmt *at = stmt_parent(loop), *next; at != scope; at = next) {
    next = stmt_parent(at);
    if (at->kind == STMT_VERSION) stmt_dissolve(at, at->regions);
  }
}

static void build_outside(const Storage *storage, Region *into) {
  const Table *table = storage->table;
  Nest *nest = table->nest;
  Type flag = type_of(TYPE_UNSIGNED, 1);
  /* Without rows, the strips of a huge period would take long to do nothing. */
  const Expr *has_work = at_least(loop_trips(table->loop), 1);
  if (table->scope->kind == STMT_FOR && loop_is_counted(table->scope))
    has_work = expr_and(has_work, at_least(loop_trips(table->scope), 1));
  Strips strips = append_strips(storage, region_append(into, make_if(nest, has_work))->regions);
  Region *body = loop_body(strips.loop);
  Symbol *filled = append_var(nest, body, "filled", flag, expr_long(&nest->pool, 0));
  dissolve_versions(table->loop, table->scope);
  region_append(body, table->scope);
  append_merges(storage, append_if_set(nest, body, filled), strips.start, strips.count);
  Region *row = insert_before(table->loop, make_block(nest))->regions;
  Region *fill = append_if_unset(nest, row, filled, expr_long(&nest->pool, 1));
  append_periodic_fills(storage, fill, strips.start, strips.count);
  append_other_fills(storage, fill, strips.start, strips.count);
  fill_flat_loop(storage, &strips, append_flat_loop(storage, &strips, row));
}

static void build_inside(const Storage *storage, Region *into) {
  const Table *table = storage->table;
  Nest *nest = table->nest;
  Layout layout = storage->layout;
  const Expr *one = expr_long(&nest->pool, 1);
  const Expr *low = loop_low(table->loop);
  Symbol *begun = append_var(nest, into, "begun", type_of(TYPE_UNSIGNED, 1), expr_long(&nest->pool, 0));
  Symbol *filled = append_var(nest, into, "filled", type_of(TYPE_UNSIGNED, 1), expr_long(&nest->pool, 0));
  region_append(into, table->scope);
  Region *row = insert_before(table->loop, make_if(nest, at_least(loop_trips(table->loop), 1)))->regions;
  const Expr *entries = expr_long(&nest->pool, layout.strip);
  for (int i = 0; layout.rolls && i < table->columns.count; i++) {
    const Expr *period = ((const Column *)table->columns.items[i])->period;
    if (period)
      entries = expr_binary(OP_MAX, entries,
                            expr_unary(OP_WRAP, nest_index_type(), expr_plus(period, layout.strip)));
  }
  entries = expr_binary(OP_MIN, index_trips(table->loop), entries);
  Region *begin = append_if_unset(nest, row, begun, one);
  if (layout.rolls) append_periodic_fills(storage, begin, low, append_word(nest, begin, "entries", entries));
  Region *end = append_if_set(nest, into, begun);
  append_merges(storage, end, low, append_word(nest, end, "entries", entries));

  Strips strips = append_strips(storage, row);
  Region steps = {0};
  if (layout.rolls) roll_phases(storage, &strips, &steps);
  const Expr *lasts =
      table_is_shared(table) ? expr_not(at_least(loop_trips(table->loop), layout.strip + 1)) : expr_not(one);
  Region *fill = table_is_shared(table) ? append_if_unset(nest, loop_body(strips.loop), filled, lasts)
                                        : loop_body(strips.loop);
  if (!layout.rolls) append_periodic_fills(storage, fill, strips.start, strips.count);
  append_other_fills(storage, fill, strips.start, strips.count);
  fill_flat_loop(storage, &strips, append_flat_loop(storage, &strips, loop_body(strips.loop)));
  region_splice(loop_body(strips.loop), NULL, steps.first);
}

static void append_learning_loop(const Storage *storage, Region *into, const Expr *from, const Expr *to,
                                 Symbol *known) {
  const Table *table = storage->table;
  Nest *nest = table->nest;
  Stmt *loop = append_loop_like(nest, table->loop, into, from, to, ROLE_EDGE);
  const Expr *place = loop->result->expr;
  const Expr *index = expr_add(loop_low(table->loop), place);
  append_assume(nest, loop_body(loop),
                expr_and(at_least(place, 0), expr_binary(OP_LT, index, loop_high(table->loop))));
  Map values = substitution(table->loop->result, index);
  region_clone(nest, loop_body(table->loop), loop_body(loop), NULL, &values);
  for (int i = 0; i < table->columns.count; i++)
    append_entry_store(nest, loop_body(loop), entries_of(storage, i), place,
                       expr_substitute(((const Column *)table->columns.items[i])->value, &values));
  append_set(nest, loop_body(loop), known, expr_plus(place, 1));
}

/* A row reads the entries that are known, then adds to them, and does what lies past the table without it. */
static void build_learning(const Storage *storage, Region *into) {
  const Table *table = storage->table;
  Nest *nest = table->nest;
  const Stmt *loop = table->loop;
  Symbol *variable = append_var(nest, into, "known", type_of(TYPE_SIGNED, 32), expr_long(&nest->pool, 0));
  region_append(into, table->scope);
  Region *row = insert_before(table->loop, make_if(nest, at_least(loop_trips(loop), 1)))->regions;
  const Expr *room = expr_long(&nest->pool, storage->layout.strip);
  const Expr *entries = append_word(nest, row, "entries", expr_binary(OP_MIN, index_trips(loop), room));
  const Expr *known = append_get(nest, row, variable);
  append_assume(nest, row, expr_and(at_least(known, 0), expr_binary(OP_LE, known, entries)));
  Strips strips = {.start = loop_low(loop), .count = known, .phases = map_new(nest_arena(nest))};
  Stmt *flat = append_flat_loop(storage, &strips, row);
  append_learning_loop(storage, row, known, entries, variable);
  Stmt *rest = append_loop_like(nest, loop, row, expr_add(loop_low(loop), room), loop_high(loop), ROLE_EDGE);
  append_iteration(nest, loop, loop_body(rest), rest->result->expr);
  fill_flat_loop(storage, &strips, flat);
}

static const char *first_division(const Table *table) {
  EACH_ITEM (Stmt, tree, table->replaced)
    if (source_division(tree)) return tree->source_text;
  return ((const Division *)loop_divisions(table->nest, table->loop).items[0])->let->source_text;
}

void build_table(const Table *table) {
  Nest *nest = table->nest;
  Layout layout = table_layout(table);
  nest_rewrote(nest, table->loop->site, "tabulated what depends on '%s'", first_division(table));
  Storage storage = {table, layout, NULL, 0};
  int columns = table->columns.count;
  Stmt *memory =
      insert_table(nest, table->scope, column_offset(table, layout, columns), columns, &storage.first_class);
  storage.memory = memory->result;
  (table->learns        ? build_learning
   : table->may_reorder ? build_outside
                        : build_inside)(&storage, memory->regions);
  stmt_remove(table->loop);
}
