/* Offers a table as a candidate. The figures are cycles, from the sweep of divisors on Zen 3. */
#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "transforms/divisions/tables.h"
#include "transforms/plan/planner.h"

#include <math.h>

enum {
  TABLE_SET_UP = 50,
  BLOCK_CYCLES = 10,
  SHORT_GROUP_CYCLES = 1,
  GROUP_CYCLES = 4,
  COUNTED_ENTRY = 3,
  FOLD_CYCLES = 3
};
enum { TABLE_BYTES = 300, FILL_BYTES = 200 };

static void mark_statements(const Table *table, Map *methods) {
  EACH_ITEM (Stmt, tree, table->replaced) {
    List parts = stmt_subtree(table->nest, tree);
    EACH_ITEM (Stmt, part, parts) map_put(methods, part, as_key(METHOD_TABLE));
  }
  EACH_ITEM (Column, column, table->columns) {
    if (column->total.store) {
      map_put(methods, column->total.load, as_key(METHOD_ENTRY));
      map_put(methods, column->total.store, as_key(METHOD_ENTRY));
    }
    EACH_ITEM (Symbol, symbol, (column->total.store ? (List){0} : column->value->symbols))
      if (map_get(methods, symbol->definition)) {
        map_put(methods, symbol->definition, as_key(METHOD_ENTRY));
        break;
      }
  }
}

/* A guess must allow for a single row too. */
static double rows_in_scope(const Table *table) {
  if (!table_layout(table).rolls && expr_is(table_serves_all_rows(table), 0)) return 1;
  double rows = likely_entries(table->nest, table->loop) / likely_entries(table->nest, table->scope);
  return table->nest->settings.profiled ? rows : sqrt(rows);
}

void describe_table(const Subject *subject, const Table *table, Candidate *candidate) {
  Layout layout = table_layout(table);
  double work = 0;
  EACH_ITEM (Stmt, tree, table->replaced)
    work += (stmt_weight(tree) ? (double)stmt_weight(tree) : (double)stmt_size(tree)) / ISSUE_WIDTH;
  Fill *fill = &candidate->fill;
  *fill = (Fill){.rows = rows_in_scope(table),
                 .block = layout.block,
                 .has_second_period = subject->split && table_has_other_period(table, subject->split)};
  mark_statements(table, &candidate->methods);

  EACH_ITEM (Column, column, table->columns) {
    if (column->period) {
      fill->longest_period = layout.capacity - layout.block * layout.rolls;
      fill->each_residue = COUNTED_ENTRY + work + (column->total.store ? FOLD_CYCLES : 0);
      fill->each_copy += (column->total.store ? FOLD_CYCLES : 0) + 3.0 / (double)layout.margin;
    } else if (column->by_group) {
      fill->each_group = (fill_has_short_forms(table) ? SHORT_GROUP_CYCLES : GROUP_CYCLES) + work;
      fill->each_entry +=
          (double)column->type.bits / fmax((double)subject->nest->settings.vector_bits, column->type.bits);
    } else {
      fill->each_entry = fmax(fill->each_entry, COUNTED_ENTRY + work);
    }
    candidate->bytes += FILL_BYTES * (1 + (column->total.store != NULL)) / table->columns.count;
  }
  candidate->entry += BLOCK_CYCLES;
  *(table_is_shared(table) || !enclosing_loop(table->loop) ? &candidate->shared : &candidate->entry) +=
      TABLE_SET_UP;
  candidate->bytes += TABLE_BYTES;
  candidate->size = 2 * stmt_size(table->scope);
}

double fill_pace(const Fill *fill, long period) {
  if (fill->longest_period && period > fill->longest_period) return INFINITY;
  return (fill->each_entry + fill->each_group / (double)period) / fill->rows +
         BLOCK_CYCLES / (double)fill->block;
}

double fill_set_up(const Fill *fill, long trips, long period) {
  double residues = (double)(period < trips ? period : trips);
  return (fill->each_residue * residues +
          fill->each_copy * fmin((double)trips, (double)(fill->block + period))) /
         fill->rows;
}
