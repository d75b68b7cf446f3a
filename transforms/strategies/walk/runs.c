/* Makes the runs of a walk. The index arithmetic runs once for each.
     for %i { for %k { %at = %rest mod %size ... }; ... [%a + 4 * %offset] }
       =>    for each run, from %i {
               for %k { %at = %rest mod %size; if %rest moves { %length = min(%length, %size - %at) } ... }
               for %r = 0 to %length { ... [%a + 4 * (%offset + %slope * %r)] }
             }

   The rows that follow, up to the next breakpoint of a higher digit, share that work, and are one run if each
   continues the one before. Where borders part a row into several runs, those are noted in a table, and each
   row goes through that. Where the runs turn out to be too short to pay, a stretch of iterations runs as the
   source has it. */
#include "transforms/strategies/walk/walk.h"

/* On Zen 3 a broadcast of rank 4 gains 1.8 times where 6 iterations share their digits, and so breaks even
   near 3; fewer dimensions need more. The stretch is a prime, so that it ends at varying places in a row. */
enum { EVEN_LENGTH = 5, MOST_CREDIT = 20, STRETCH = 127 };
/* A reflection at both ends makes five runs of a row. */
enum { MOST_RUNS_IN_ROW = 6, LONGEST_RUN = 1 << 30 };
enum { MOST_JOINED_RESULTS = 8 }; /* Of more, some are sure to leap. */

/* What the slice has found for the next row. */
typedef struct {
  Slopes slopes;
  const Expr *first, *most;                /* The row's first index, and how many iterations are left. */
  const Expr *length;                      /* Of the row. */
  const Expr *rows;                        /* The most that its runs allow, */
  const Expr *slack;                       /* and how far each of them could move on. */
  const Expr *goes_on;                     /* Each row continues the one before, so all are one run. */
  const Expr *runs;                        /* How many the table has. Null without one. */
  Stmt *noting;                            /* The table's entries for a run are stored before this, */
  const Expr *number, *start, *own_length; /* from these. */
  Entries table;
} Row;

static const Expr *append_count(Nest *nest, Region *into, Symbol *variable, const Expr *most) {
  const Expr *count = append_get(nest, into, variable);
  append_assume(nest, into, expr_and(at_least(count, 1), expr_binary(OP_LE, count, most)));
  return count;
}

static const Expr *append_continuity(const Slopes *slopes, Region *into, const Expr *length) {
  const Expr *holds = expr_long(length->pool, slopes->slice->has_rows);
  EACH_ITEM (Result, result, (slopes->slice->has_rows ? slopes->results : (List){0})) {
    const Expr *slope[DIRECTIONS];
    EACH_WAY (way) {
      const Expr *part = result->parts[1 + way];
      slope[way] = expr_as_number(part) ? part : append_get(slopes->nest, into, expr_as_atom(part)->symbol);
    }
    holds = expr_and(holds, equals(as_word(expr_sub(slope[ACROSS], expr_mul(slope[ALONG], length))), 0));
  }
  return slopes->results.count <= MOST_JOINED_RESULTS ? holds : expr_long(length->pool, 0);
}

static void find_one_run(Row *row, const Slice *slice, Region *into, const Expr *guess) {
  Nest *nest = slice->nest;
  row->slopes = append_slice(slice, into, row->first, row->most, guess, false);
  row->length = append_count(nest, into, row->slopes.steps[ALONG], row->most);
  row->rows = append_get(nest, into, row->slopes.steps[ACROSS]);
  row->slack = as_word(expr_sub(append_get(nest, into, row->slopes.span), row->length));
  row->goes_on = append_continuity(&row->slopes, into, row->length);
}

static void find_runs_of_row(Row *row, const Slice *slice, Region *into, const Expr *guess) {
  Nest *nest = slice->nest;
  const Expr *zero = expr_long(&nest->pool, 0);
  Symbol *done = append_var(nest, into, "done", nest_index_type(), zero);
  Symbol *runs = append_var(nest, into, "runs", nest_index_type(), zero);
  Symbol *rows = append_var(nest, into, "rows", nest_index_type(), row->most);
  Symbol *slack = append_var(nest, into, "slack", nest_index_type(), row->most);
  Symbol *goes_on = append_var(nest, into, "goes_on", type_of(TYPE_UNSIGNED, 1), zero);
  Stmt *found = region_append(into, make_block(nest));
  Stmt *each = append_loop_like(nest, slice->loop, found->regions, zero,
                                expr_long(&nest->pool, MOST_RUNS_IN_ROW), ROLE_SHORT);
  as_loop(each)->is = (LoopFlags){.scalar = true, .planned = true, .serves = true};
  as_loop(each)->safelen = 0;
  Region *body = loop_body(each);
  row->number = each->result->expr;
  row->start = append_get(nest, body, done);
  append_assume(nest, body, expr_and(at_least(row->start, 0), expr_binary(OP_LT, row->start, row->most)));
  const Expr *left = expr_unary(OP_EXACT, nest_index_type(), expr_sub(row->most, row->start));
  const Expr *index = expr_unary(OP_EXACT, nest_index_type(), expr_add(row->first, row->start));
  const Slopes *slopes = &row->slopes;
  row->slopes = append_slice(slice, body, index, left, guess, true);
  const Expr *length = row->own_length = append_count(nest, body, slopes->steps[ALONG], left);
  append_last_digit(slopes, body, ALONG, length);
  append_set(nest, body, done, expr_unary(OP_EXACT, nest_index_type(), expr_add(row->start, length)));
  append_set(nest, body, runs, expr_plus(row->number, 1));
  append_set(nest, body, goes_on, expr_and(equals(row->number, 0), append_continuity(slopes, body, length)));
  lower_limit(slopes, body, rows, append_get(nest, body, slopes->steps[ACROSS]));
  lower_limit(slopes, body, slack, as_word(expr_sub(append_get(nest, body, slopes->span), length)));
  Region *ends =
      append_if(slopes, body, expr_binary(OP_LE, append_get(nest, body, slopes->carry), length), 30);
  region_append(ends, make_break(nest, found->result));
  row->noting = ends->owner;
  row->length = append_count(nest, into, done, row->most);
  row->runs = append_count(nest, into, runs, loop_high(each));
  row->rows = append_get(nest, into, rows);
  row->slack = append_get(nest, into, slack);
  row->goes_on = append_get(nest, into, goes_on);
}

/* With several runs, the last row is left to find the digits that it leaves in the scratch array. */
static const Expr *append_row_count(const Row *row, Region *into) {
  const Slopes *slopes = &row->slopes;
  Nest *nest = slopes->nest;
  const Expr *one = expr_long(&nest->pool, 1);
  if (!slopes->slice->has_rows) return one;
  Symbol *rows = append_var(nest, into, "rows", nest_index_type(), one);
  const Expr *repeats = expr_and(expr_binary(OP_EQ, row->length, slopes->row), at_least(row->length, 2));
  Region *arm = append_if(slopes, into,
                          expr_and(repeats, expr_and(at_least(row->rows, 2), at_least(row->slack, 0))), 70);
  const Expr *more = region_append(arm, make_kept(nest, "rows", nest_index_type(),
                                                  expr_binary(OP_DIV, row->slack, row->length)))
                         ->result->expr;
  const Expr *count = as_word(expr_binary(OP_MIN, row->rows, as_word(expr_plus(more, 1))));
  append_set(nest, arm, rows,
             row->runs && slopes->slice->scratch ? expr_binary(OP_MAX, as_word(expr_plus(count, -1)), one)
                                                 : count);
  count = append_count(nest, into, rows, row->most);
  append_assume(nest, into, expr_binary(OP_LE, expr_mul(count, row->length), row->most));
  return count;
}

/* An entry of the table that a run reads, and what goes there. */
typedef struct {
  Stmt *load;
  Entries column;
  const Expr *value;
} Note;

static bool is_variable(const Expr *e) {
  const Atom *atom = expr_as_op(e, OP_SYMBOL);
  return atom && atom->symbol->definition->kind == STMT_VAR;
}

/* Fetches a part of a result, or any value of the run that the slice was looking at. */
static const Expr *append_fetch(const Row *row, Region *into, const Expr *number, const Expr *part,
                                List *notes) {
  Nest *nest = row->slopes.nest;
  if (expr_as_number(part)) return part;
  Symbol *symbol = expr_as_atom(part)->symbol;
  if (!row->runs) return append_get(nest, into, symbol);
  Note note = {.column = row->table, .value = part};
  note.column.type = symbol->type.kind < TYPE_POINTER ? common_type(part, part) : symbol->type;
  note.column.start = expr_plus(row->table.start, (long)notes->count * MOST_RUNS_IN_ROW * 8);
  note.load = region_append(into, make_entry_load(nest, note.column, number));
  LIST_ADD_COPY(nest_arena(nest), notes, note);
  const Expr *entry = note.load->result->expr;
  return expr_is_boolean(part)              ? is_nonzero(entry)
         : symbol->type.kind < TYPE_POINTER ? expr_unary(OP_EXACT, symbol->type, entry)
                                            : entry;
}

/* Only the entries that the run reads take room. Returns their bytes. */
static long store_notes(const Row *row, const List *notes, const Stmt *rows) {
  Nest *nest = row->slopes.nest;
  long bytes = 0;
  EACH_ITEM (Note, note, *notes) {
    if (!stmt_contains(rows, note->load)) continue;
    const Expr *place = expr_sub(note->load->operands[0], note->column.start);
    note->column.start = expr_plus(row->table.start, bytes);
    stmt_set_operand(note->load, 0, expr_add(note->column.start, place));
    const Expr *value = note->value;
    if (is_variable(value))
      value = insert_before(row->noting, make_get(nest, expr_as_atom(value)->symbol))->result->expr;
    insert_before(row->noting, make_entry_store(nest, note->column, row->number, value));
    bytes += MOST_RUNS_IN_ROW * 8;
  }
  return bytes;
}

/* A count, which is `joined` if the rows go as one run. */
static const Expr *append_chosen(const Row *row, Region *into, const char *name, const Expr *joined,
                                 const Expr *plain) {
  Nest *nest = row->slopes.nest;
  if (expr_is(row->goes_on, 0)) return plain;
  const Expr *count =
      region_append(into, make_kept(nest, name, nest_index_type(), expr_select(row->goes_on, joined, plain)))
          ->result->expr;
  append_assume(nest, into, expr_and(at_least(count, 1), expr_binary(OP_LE, count, row->most)));
  return count;
}

static void append_rows(const Row *row, Region *into, const Expr *count, Stmt *table) {
  const Slopes *slopes = &row->slopes;
  const Stmt *loop = slopes->slice->loop;
  Nest *nest = slopes->nest;
  const Expr *zero = expr_long(&nest->pool, 0);
  Region *before = region_append(into, make_block(nest))->regions;
  const Expr *all = expr_unary(OP_EXACT, nest_index_type(), expr_mul(row->length, count));
  count = append_chosen(row, before, "rows", expr_long(&nest->pool, 1), count);
  const Expr *whole = append_chosen(row, before, "length", all, row->length);
  append_assume(nest, before, expr_binary(OP_LE, expr_mul(count, whole), row->most));
  Stmt *rows = append_loop_like(nest, loop, before, zero, count, ROLE_GROUPS);
  Stmt *runs = row->runs ? append_loop_like(nest, loop, loop_body(rows), zero, row->runs, ROLE_GROUPS) : rows;
  Region fetches = {0};
  List notes = {0};
  const Expr *number = runs->result->expr;
  const Expr *start = row->runs ? append_fetch(row, &fetches, number, row->start, &notes) : zero;
  const Expr *length = row->runs ? append_chosen(row, &fetches, "length", all,
                                                 append_fetch(row, &fetches, number, row->own_length, &notes))
                                 : whole;
  append_assume(nest, &fetches, expr_and(at_least(start, 0), at_least(length, 1)));
  append_assume(nest, &fetches, expr_binary(OP_LE, expr_add(start, length), whole));
  Stmt *run = append_loop_like(nest, loop, loop_body(runs), zero, length, role_of_runs(loop));
  as_loop(run)->is.rewritten = as_loop(runs)->is.rewritten = as_loop(rows)->is.rewritten = true;
  as_loop(run)->is.walked = true;
  const Expr *steps[DIRECTIONS] = {run->result->expr, rows->result->expr};
  const Expr *index =
      expr_add(expr_add(row->first, expr_mul(whole, steps[ACROSS])), expr_add(start, steps[ALONG]));
  Map values = substitution(loop->result, index);
  EACH_ITEM (Result, result, slopes->results) {
    const Expr *value = append_fetch(row, &fetches, number, result->parts[0], &notes);
    EACH_WAY (way)
      value = expr_add(
          value, expr_mul(append_fetch(row, &fetches, number, result->parts[1 + way], &notes), steps[way]));
    bool stands = !result->parts[1 + ALONG]->count && !result->parts[1 + ACROSS]->count;
    map_put(&values, result->name,
            stands || result->fit == OP_SYMBOL ? value : expr_unary(result->fit, result->name->type, value));
  }
  Stmt *anchor = row->runs ? run : rows;
  region_splice(anchor->region, anchor, fetches.first);
  if (loop_is_counted(loop)) append_assume(nest, loop_body(run), expr_binary(OP_LT, index, loop_high(loop)));
  append_rest(slopes, loop_body(run), &values);
  simplify_region(nest, loop_body(run), facts_in_loop(run));
  if (!table) return;
  prune_region(loop_body(runs));
  as_table(table)->bytes = store_notes(row, &notes, rows);
}

static void append_stretch(Nest *nest, const Stmt *loop, Region *into, Symbol *next, const Expr *low) {
  const Expr *high = expr_plus(low, STRETCH);
  if (loop_is_counted(loop)) high = expr_binary(OP_MIN, high, loop_high(loop));
  Stmt *stretch = append_loop_like(nest, loop, into, low, high, ROLE_SHORT);
  as_loop(stretch)->trips = STRETCH;
  as_loop(stretch)->is.walked = true;
  append_iteration(nest, loop, loop_body(stretch), stretch->result->expr);
  EACH_NESTED (inner, loop_body(stretch))
    if (inner->kind == STMT_FOR) demote(inner, ROLE_SHORT);
  make_version(nest, stretch, stretch);
  append_set(nest, into, next, expr_unary(OP_EXACT, nest_index_type(), high));
}

/* Finding the runs of a row ahead of their turn is harmless only if all of them will run. */
static bool has_borders_in_rows(const Slice *slice) {
  bool turns = false;
  EACH_ITEM (Stmt, part, slice->body) {
    bool fits_entry = !is_member(slice, part) || !part->result || part->result->type.kind != TYPE_DATA;
    if (part->kind == STMT_TABLE || !fits_entry) return false;
    for (int i = 0; i < part->operand_count && !stmt_is_annotation(part); i++)
      turns |= course_of(&slice->evolution, part->operands[i]).breaks & BREAKS_AT_TURN;
  }
  return turns && slice->has_rows && loop_is_counted(slice->loop) &&
         !region_has_exit(loop_body(slice->loop)) && !enclosing_table(slice->loop);
}

/* Runs the next row and those like it. Returns how many iterations that makes. */
static const Expr *append_step(Row *row, const Slice *slice, Region *into, Symbol *before, Stmt *table) {
  Nest *nest = slice->nest;
  const Expr *guess = slice->has_rows ? append_get(nest, into, before) : expr_long(&nest->pool, 0);
  (table ? find_runs_of_row : find_one_run)(row, slice, into, guess);
  const Expr *count = append_row_count(row, into);
  const Expr *is_spared = append_watch_test(&row->slopes, into, row->length);
  append_rows(row, append_if(&row->slopes, into, is_spared, 99), count, table);
  EACH_WAY (way)
    if (!table) append_last_digit(&row->slopes, into, way, way == ALONG ? row->length : count);
  append_set(nest, into, before, row->length);
  return expr_select(is_spared, expr_unary(OP_EXACT, nest_index_type(), expr_mul(row->length, count)),
                     expr_long(&nest->pool, 0));
}

static void insert_walk(const Slice *slice, Stmt *table, long table_class) {
  Nest *nest = slice->nest;
  Stmt *loop = slice->loop;
  const Expr *enough = expr_long(&nest->pool, MOST_CREDIT);
  Stmt *done =
      table ? region_append(table->regions, make_block(nest)) : insert_before(loop, make_block(nest));
  Symbol *next = append_var(nest, done->regions, "next", nest_index_type(), loop_low(loop));
  Symbol *before = append_var(nest, done->regions, "before", nest_index_type(), expr_long(&nest->pool, 0));
  Symbol *gain = append_var(nest, done->regions, "gain", nest_index_type(), enough);
  Stmt *steps = append_loop_like(nest, loop, done->regions, expr_long(&nest->pool, 0), NULL, ROLE_GROUPS);
  as_loop(steps)->is.rewritten = as_loop(steps)->is.planned = true;
  Region *body = loop_body(steps);
  Row row = {.first = append_get(nest, body, next),
             .most = expr_long(&nest->pool, LONGEST_RUN),
             .table = {table ? table->result->expr : NULL, .alias_class = table_class}};
  append_assume(nest, body, expr_binary(OP_LE, loop_low(loop), row.first));
  if (loop_is_counted(loop)) {
    Stmt *ends = region_append(body, make_if(nest, expr_binary(OP_LE, loop_high(loop), row.first)));
    as_if(ends)->chance = 4;
    region_append(ends->regions, make_break(nest, done->result));
    const Expr *left = expr_sub(loop_high(loop), row.first);
    row.most = slice->watched.count
                   ? expr_binary(OP_MIN, expr_unary(OP_EXACT, nest_index_type(), left), row.most)
                   : left;
  } else {
    append_assume(nest, body, expr_binary(OP_LT, row.first, expr_pow2(&nest->pool, SAFE_BITS)));
  }
  const Expr *count = append_step(&row, slice, body, before, table);
  const Expr *end = expr_unary(OP_EXACT, nest_index_type(), expr_add(row.first, count));
  const Expr *price = expr_times(row.runs ? row.runs : expr_long(&nest->pool, 1), EVEN_LENGTH);
  const Expr *credit = as_word(expr_add(expr_sub(count, price), append_get(nest, body, gain)));
  Region *arms =
      append_if(&row.slopes, body, expr_binary(OP_OR, expr_not(at_least(credit, 0)), equals(count, 0)), 5);
  append_stretch(nest, loop, arms, next, end);
  append_set(nest, arms, gain, expr_long(&nest->pool, EVEN_LENGTH));
  append_set(nest, &arms[1], next, end);
  append_set(nest, &arms[1], gain, expr_binary(OP_MIN, credit, enough));
}

void split_into_runs(Nest *nest, const Slice *slice) {
  long table_class = 0;
  Stmt *table = has_borders_in_rows(slice) ? insert_table(nest, slice->loop, 0, 1, &table_class) : NULL;
  insert_walk(slice, table, table_class);
  if (table && as_table(table)->bytes > nest->settings.stack) {
    stmt_remove(table);
    insert_walk(slice, NULL, 0);
  }
  stmt_remove(slice->loop);
}
