/* Reads from a table on the stack what follows from the divisions alone, as table/strips.c shows. Beside a
   split, it takes the short groups. Cycles are from the sweep of divisors on Zen 3. */
#include "transforms/strategies/table/table.h"
#include "transforms/prepare/prepare.h"
#include "transforms/strategies/split/split.h"
#include <limits.h>
#include <math.h>

enum {
  TABLE_SET_UP = 50,
  STRIP_CYCLES = 10,
  SHORT_GROUP_CYCLES = 1,
  GROUP_CYCLES = 4,
  COUNTED_ENTRY = 3,
  MERGE_CYCLES = 3
};
enum { TABLE_BYTES = 300, FILL_BYTES = 200 };

enum {
  EAGER_TABLE = 12,
  EAGER_TABLE_GROUP = 9,
  SHORT_GROUP = 5,
  USUAL_TRIPS = 2048,
  PRIORITY_BESIDE_SPLIT = 4
};

/* From groups of so many vectors on, even a plain split beats a table that no rows share. On Zen 5, it blends
   bytes 1.4 times as fast there. */
enum { PLAIN_SPLIT_VECTORS = 8 };

extern const Strategy table_strategy;

/* What it takes to fill a table. */
typedef struct {
  double each_entry, each_group;  /* In each strip. */
  double each_residue, each_copy; /* Once, for the columns that repeat. */
  long strip, longest_period;
} Fill;

static void mark_statements(const Subject *subject, const Table *table, Candidate *candidate) {
  const Method filled = {.is_elsewhere = true};
  const Method entry = {.operations = 1, .is_elsewhere = true};
  EACH_ITEM (Stmt, tree, table->replaced) {
    EACH_OF (Stmt, part, stmt_subtree(table->nest, tree)) set_method(subject, candidate, part, filled);
  }
  EACH_ITEM (Column, column, table->columns) {
    if (column->total.store) {
      set_method(subject, candidate, column->total.load, entry);
      set_method(subject, candidate, column->total.store, entry);
    }
    EACH_ITEM (Symbol, symbol, (column->total.store ? (List){0} : column->value->symbols))
      if (map_get(&candidate->methods, symbol->definition)) {
        set_method(subject, candidate, symbol->definition, entry);
        break;
      }
  }
}

/* A guess must allow for a single row too. */
static double rows_in_scope(const Table *table) {
  if (!table_layout(table).rolls && expr_is(table_serves_all_rows(table), 0)) return 1;
  return sqrt(likely_entries(table->loop) / likely_entries(table->scope));
}

static void describe_table(const Subject *subject, const Table *table, Candidate *candidate) {
  Layout layout = table_layout(table);
  double work = 0;
  EACH_ITEM (Stmt, tree, table->replaced)
    work += (stmt_weight(tree) ? (double)stmt_weight(tree) : (double)stmt_size(tree)) / ISSUE_WIDTH;
  Fill *fill = candidate->own =
      arena_copy(nest_arena(table->nest), &(Fill){.strip = layout.strip}, sizeof *fill);
  candidate->rows = rows_in_scope(table);
  /* A second period may be too long, whatever the first one is. */
  candidate->is_unsure = subject->by && table_has_other_period(table, subject->by);
  mark_statements(subject, table, candidate);

  EACH_ITEM (Column, column, table->columns) {
    if (column->period) {
      fill->longest_period = layout.capacity - layout.strip * layout.rolls;
      fill->each_residue = COUNTED_ENTRY + work + (column->total.store ? MERGE_CYCLES : 0);
      fill->each_copy += (column->total.store ? MERGE_CYCLES : 0) + 3.0 / (double)layout.margin;
    } else if (column->by_group) {
      fill->each_group = (fill_has_short_forms(table) ? SHORT_GROUP_CYCLES : GROUP_CYCLES) + work;
      fill->each_entry +=
          (double)column->type.bits / fmax((double)subject->nest->settings.vector_bits, column->type.bits);
    } else {
      fill->each_entry = fmax(fill->each_entry, COUNTED_ENTRY + work);
    }
    candidate->bytes += FILL_BYTES * (1 + (column->total.store != NULL)) / table->columns.count;
  }
  candidate->period = fill->longest_period < LONG_GROUP ? fill->longest_period : 0;
  candidate->entry += STRIP_CYCLES;
  *(table_is_shared(table) || !enclosing_loop(table->loop) ? &candidate->shared : &candidate->entry) +=
      TABLE_SET_UP;
  candidate->bytes += TABLE_BYTES;
  candidate->size = 2 * stmt_size(table->scope);
}

static void propose(Subject *subject) {
  /* What a table has declined, a second one for the same iterations would decline too. */
  if (subject->is_bypassed && !loop_is_group(subject->loop)) return;
  Guards guards = {.nest = subject->nest};
  long levels = pick_table_levels(subject->nest, subject->loop);
  const Table *table = find_table(&guards, subject->loop, levels);
  guards_undo(&guards, 0);
  if (!table) return;
  Candidate *candidate = candidate_like(subject, &subject->start, &table_strategy, "table", RANK_VERSION);
  describe_table(subject, table, candidate);
  add_overlap_tests(subject, candidate, &guards);
  Iteration iteration = iteration_of(subject->nest, subject->loop, &candidate->methods);
  foresee_divisions_left(subject, candidate, &iteration);
  /* The loop that reads it gets a plan of its own. */
  candidate->plan = plan_with(nest_arena(subject->nest), NULL, "table_levels", levels);
  if (subject->nest->settings.eager && !subject->period) candidate->demand = DEMAND_ALWAYS;
  /* Arrays that overlap get no table, and are to be split all the same. */
  EACH_ITEM (Candidate, split, subject->candidates)
    if (split->rank == RANK_VERSION) candidate->backup = split;
  offer(subject, candidate);
}

static double fill_set_up(const Fill *fill, long trips, long period) {
  return fill->each_residue * fmin((double)period, (double)trips) +
         fill->each_copy * fmin((double)trips, (double)(fill->strip + period));
}

static double pace(const Subject *subject, const Candidate *table, Workload workload) {
  (void)subject;
  const Fill *fill = table->own;
  long period = workload.trips && workload.trips < workload.period ? workload.trips : workload.period;
  if (fill->longest_period && period > fill->longest_period) return INFINITY;
  double filling =
      fill->each_entry + fill->each_group / (double)period +
      (workload.trips ? fill_set_up(fill, workload.trips, workload.period) / (double)workload.trips : 0);
  double rows = workload.has_many_rows ? 2 * table->rows * table->rows : table->rows;
  return body_pace(&table->cycles) + filling / rows + STRIP_CYCLES / (double)fill->strip;
}

static double weigh(const Subject *subject, Candidate *table, Candidate *any) {
  /* Of a constant period and a table only one would run. A table is as fast as an unrolled period. */
  if (any->rank == RANK_EXTENSION && any->period && table->chosen)
    return !subject->period &&
           (any->period == 1 || ((const Fill *)table->own)->each_entry > 0 || subject->nest->settings.eager ||
            (table->is_unsure && !operator_is_quotient(subject->by->op)));
  if (any != table) return 1;
  EACH_ITEM (Candidate, rival, (subject->period ? subject->candidates : (List){0}))
    if (rival->rank == RANK_EXTENSION && rival->period &&
        (rival->chosen ||
         (promises_enough(subject, rival) && gain_of(subject, rival) >= gain_of(subject, table))))
      return 0;
  /* It serves all short periods, and would gain too little once the commonest had versions. */
  return table->backup && table->backup->chosen ? PRIORITY_BESIDE_SPLIT : 1;
}

/* The bound at which the table gains most over the split. Lengths are taken to be as likely as their inverse,
   and multiples of 8 four times that. */
static long longest_tabulated(const Subject *subject, Candidate table, bool is_shared) {
  table.rows = is_shared && table.rows > 1 ? 2 * MANY_ROWS : 1;
  double gain = 0;
  double most = 0;
  long best = 1;
  for (long period = 1; period <= LONG_GROUP; period++) {
    if (!period_is_possible(subject, period) ||
        (plan_has(*plan_of(subject->loop), "period", period) && !table.is_unsure) ||
        (!is_shared && period % subject->lanes == 0))
      continue;
    long trips =
        USUAL_TRIPS +
        (is_shared && ((const Fill *)table.own)->longest_period ? 4 * period * (period + MANY_PERIODS) : 0);
    gain += log(version_pace(subject, table.backup, period) /
                pace(subject, &table, (Workload){trips, period, false})) /
            (double)period * (period % 8 ? 1 : 4);
    if (gain <= most) continue;
    most = gain;
    best = period;
  }
  return best < LONG_GROUP - 1 ? best : INT_MAX;
}

/* The step is the number of iterations that must share it. Beside a split, it takes groups up to
   `table_group` that are not whole vectors, and all up to `table_shared` where many rows share its fill. */
static void write_thresholds(const Subject *subject, const Candidate *table) {
  const Fill *fill = table->own;
  const Candidate *base = chosen_of_rank(subject, RANK_BASE, NULL);
  const Candidate *split = table->backup && table->backup->chosen ? table->backup : NULL;
  bool is_eager = subject->nest->settings.eager;
  long period = subject->period ? subject->period : split ? SHORT_GROUP : USUAL_GROUP;
  double own = candidate_pace(subject, table, period);
  double other = base ? candidate_pace(subject, base, 1) : subject->baseline;
  if (split) other = fmin(other, version_pace(subject, split, period));
  if (!base && !split) write_entry(subject, table, own);
  double set_up = table->entry + table->shared + fill_set_up(fill, fill->strip / 2, period);
  /* Against GCC's own vector loop, the measured crossing was at twice the model's. */
  if (subject->is_vectorized) set_up *= 2;
  set_planned(subject->loop, "table", is_eager ? EAGER_TABLE : 1 + iterations_repaying(set_up, other - own));
  if (split && split->is_backup && split->cycles.simd > 0 && !subject->period && !is_eager &&
      table->rows <= 1 && !fill->longest_period)
    set_planned(subject->loop, "table_below", PLAIN_SPLIT_VECTORS * subject->lanes);
  if (!split || subject->period || split->is_backup) return;
  set_planned(subject->loop, "table_group",
              is_eager ? EAGER_TABLE_GROUP : longest_tabulated(subject, *table, false));
  if (!is_eager && (table->rows > 1 || !fill->each_entry))
    set_planned(subject->loop, "table_shared", longest_tabulated(subject, *table, true));
}

static const Expr *groups_within(const Division *by, long longest) {
  if (longest == INT_MAX) return expr_long(by->divisor->pool, 1);
  return expr_not(at_least(by->divisor, longest * split_step(by) + 1));
}

/* The split takes the longer groups, and the periods that it unrolls, unless those would still divide, or the
   rows are too short for it. */
static const Expr *suits_groups(const Table *table) {
  const Stmt *loop = table->loop;
  Pool *pool = &table->nest->pool;
  const Division *by = planned(loop, "table_group") || planned(loop, "table_below")
                           ? planned_split(table->nest, table->loop)
                           : NULL;
  if (!by) return expr_long(pool, 1);
  if (planned(loop, "table_below")) return groups_within(by, planned(loop, "table_below") - 1);
  const Expr *suits = groups_within(by, planned(loop, "table_group"));
  const Expr *vector = expr_long(pool, loop_lanes(table->nest, table->loop) * split_step(by));
  if (!expr_is(vector, 1))
    suits = expr_and(suits, expr_not(expr_not(expr_binary(OP_FLOORMOD, by->divisor, vector))));
  if (planned(loop, "table_shared"))
    suits = expr_binary(
        OP_OR, suits, expr_and(table_has_many_rows(table), groups_within(by, planned(loop, "table_shared"))));
  EACH_STEP (period, loop, "period")
    if (!table_has_other_period(table, by))
      suits =
          expr_and(suits, expr_binary(OP_NE, by->divisor, expr_long(pool, period->value * split_step(by))));
  if (!planned(loop, "table_shared") || !table_is_shared(table)) return suits;
  const Expr *is_short = expr_not(
      at_least(loop_trips(table->loop), planned(loop, "shared_from") + loop_lanes(table->nest, table->loop)));
  return expr_binary(OP_OR, suits, expr_and(is_short, table_has_many_rows(table)));
}

static bool build(Nest *nest, Stmt *loop, long work) {
  Guards guards = {.nest = nest};
  long levels = planned(loop, "table_levels");
  const Table *found = find_table(&guards, loop, levels);
  guards_undo(&guards, 0);
  if (!found || !budget_allows(nest, stmt_size(found->scope))) return false;
  const Expr *suits = suits_groups(found);
  if (!expr_is_invariant(suits, found->scope)) return false;
  Attempted first = give_first_try(nest, loop, found->scope, expr_and(suits, table_pays(found, work)));
  if (!first.copy) return false;
  as_loop(first.copy)->plan = NULL;
  separate_arrays(&guards, first.copy);
  const Table *table = find_table(&guards, first.copy, levels);
  if (table && need_moderate(&guards, table->scope, loop_trips(first.copy)) &&
      need_condition(&guards, table->scope, table_holds(table), REASON_UNKNOWN)) {
    /* Beside a split that takes the long groups, the table is the special case. */
    bool is_special = planned(loop, "table_group");
    name_version(nest, is_special ? first.copy : loop, is_special ? "table" : "without the table");
    build_table(table);
  } else {
    stmt_dissolve(first.version, &first.version->regions[1]);
  }
  return true;
}

const Strategy table_strategy = {"table",
                                 "read what follows from the divisions from a table on the stack",
                                 ROUND_PARTITION,
                                 propose,
                                 {{"table", AT_FIRST_TRY, .build = build, .multiplies = true}},
                                 .pace = pace,
                                 .weigh = weigh,
                                 .write = write_thresholds};
