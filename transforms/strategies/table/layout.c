/* How long a table's columns are, and for which sizes it serves. */
#include "transforms/strategies/table/table.h"

/* A longer strip takes longer to fill, and a shorter one ends more often. For a gain on 6,144 floats, 16 and
   32 vectors were level on Zen 3, and 8 a seventh slower. */
enum { ROLLING_VECTORS = 32, REFILLED_VECTORS = 64 };
/* A counted entry costs as much as three rows gain by it. */
enum { LEAST_SHARING = 4 };

static long entry_bytes(const Column *column) { return column->type.bits / 8; }

long column_offset(const Table *table, Layout layout, int column) {
  long offset = 0;
  for (int i = 0; i < column; i++)
    offset += (layout.capacity + 2 * layout.margin) * entry_bytes(table->columns.items[i]);
  return offset +
         (column < table->columns.count ? layout.margin * entry_bytes(table->columns.items[column]) : 0);
}

static long smaller(long a, long b) { return a < b ? a : b; }

Layout table_layout(const Table *table) {
  long bytes = 0;
  long lanes = loop_lanes(table->nest, table->loop);
  bool all_repeat = true;
  bool any_repeats = false;
  EACH_ITEM (Column, column, table->columns) {
    bytes += entry_bytes(column);
    all_repeat &= column->period != NULL;
    any_repeats |= column->period != NULL;
    if (lanes * column->type.bits < table->nest->settings.vector_bits)
      lanes = table->nest->settings.vector_bits / column->type.bits;
  }
  Layout layout = {.margin = lanes, .rolls = all_repeat || (any_repeats && !table_is_shared(table))};
  layout.capacity = (table->nest->settings.stack / bytes - 2 * layout.margin) / lanes * lanes;
  layout.strip = layout.rolls ? smaller(ROLLING_VECTORS * lanes, layout.capacity / 2 / lanes * lanes)
                 : table_is_shared(table) ? layout.capacity
                                          : smaller(REFILLED_VECTORS * lanes, layout.capacity);
  if (!layout.rolls) layout.capacity = layout.strip;
  if (layout.capacity < 2 * lanes) layout.strip = 0;
  return layout;
}

bool table_has_other_period(const Table *table, const Division *by) {
  EACH_ITEM (Column, column, table->columns)
    EACH_ITEM (Symbol, symbol, (column->period ? column->period->symbols : (List){0}))
      if (!expr_mentions(by->divisor, symbol)) return true;
  return false;
}

static const Expr *at_most(const Expr *e, long most) { return expr_not(at_least(e, most + 1)); }

/* The product only predicts profit, so it may wrap. */
static const Expr *shared_work(const Table *table) {
  const Expr *work = loop_trips(table->loop);
  for (const Stmt *outer = table->loop; outer != table->scope;) {
    outer = enclosing_loop(outer);
    if (expr_is_invariant(loop_trips(outer), table->scope) &&
        expr_degree(work) + expr_degree(loop_trips(outer)) <= MAX_DEGREE / 2)
      work = expr_mul(work, loop_trips(outer));
  }
  return expr_unary(OP_WRAP, nest_index_type(), work);
}

static const Expr *is_shared_by(const Table *table, const Expr *count, long times) {
  return expr_binary(OP_LE, expr_unary(OP_WRAP, nest_index_type(), expr_times(count, times)),
                     shared_work(table));
}

static const Expr *as_short(const Expr *e) { return expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, 16), e); }

/* A split would part a period again by each quotient of its remainder. */
static const Expr *shortest_run(const Table *table, const Expr *period) {
  EACH_OF (Division, division, loop_divisions(table->nest, table->loop))
    if (!division->slope && operator_is_quotient(division->op) && list_has(&table->replaced, division->let) &&
        expr_is_invariant(division->divisor, table->scope))
      period = expr_binary(OP_MIN, period, as_short(division->divisor));
  return period;
}

const Expr *table_serves_all_rows(const Table *table) {
  if (table->learns) return expr_long(&table->nest->pool, 1);
  const Expr *is_single = at_most(loop_trips(table->loop), table_layout(table).strip);
  return table->may_reorder ? expr_binary(OP_OR, is_single, table->may_reorder) : is_single;
}

const Expr *table_has_many_rows(const Table *table) {
  const Expr *repeats = expr_long(&table->nest->pool, 1);
  EACH_ITEM (Column, column, table->columns) {
    if (!column->period)
      return expr_and(is_shared_by(table, loop_trips(table->loop), MANY_ROWS),
                      table->may_reorder ? expr_long(&table->nest->pool, 1) : table_serves_all_rows(table));
    const Expr *period = as_short(column->period);
    repeats = expr_and(
        repeats,
        is_shared_by(table, expr_mul(shortest_run(table, period), expr_plus(period, MANY_PERIODS)), 1));
  }
  return repeats;
}

static const Expr *periods_fit(const Table *table) {
  Layout layout = table_layout(table);
  const Expr *fit = expr_long(&table->nest->pool, 1);
  EACH_ITEM (Column, column, table->columns)
    if (column->period)
      fit = expr_and(fit, at_most(column->period, layout.capacity - layout.strip * layout.rolls));
  return fit;
}

const Expr *table_pays(const Table *table, long work) {
  const Expr *pays = expr_and(at_least(shared_work(table), work), periods_fit(table));
  EACH_ITEM (Column, column, (table->nest->settings.eager ? (List){0} : table->columns)) {
    const Expr *computed = column->period                                ? column->period
                           : column->by_group || !table_is_shared(table) ? NULL
                                                                         : loop_trips(table->loop);
    if (computed) pays = expr_and(pays, is_shared_by(table, computed, LEAST_SHARING));
  }
  return pays;
}

const Expr *table_holds(const Table *table) {
  Layout layout = table_layout(table);
  bool fills_once = false;
  EACH_ITEM (Column, column, table->columns)
    fills_once |=
        !layout.rolls && ((column_is_plain(column) && table_is_shared(table)) || column->total.store);
  return fills_once || table->may_reorder ? expr_and(periods_fit(table), table_serves_all_rows(table))
                                          : periods_fit(table);
}
