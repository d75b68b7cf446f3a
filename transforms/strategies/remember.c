/* Keeps a reciprocal beside the divisor that it was made for, where the divisor may change but seldom does.

     %x mod %d    =>    if %d == $known { by $multiplier } else { %x mod %d; now and then, learn %d }

   Divisors that come back in each round of the loop around get an entry each, in a table. Since every use
   compares, nothing need be known of calls or stores. */
#include "transforms/strategies/reciprocal/reciprocal.h"
#include "transforms/strategies/shared.h"

/* A divisor that changes in every iteration then costs that share of a division more. */
enum { MISSES_PER_LESSON = 32 };
/* A call with fewer divisions learns nothing, so the loop needs no gate. */
enum { FIRST_LESSON = 4 };
/* Learning takes two divisions, which fewer rounds do not repay. */
enum { LEAST_ROUNDS = 4, LEAST_ENTRIES = 8 };
enum { TEST_OPERATIONS = 1, ENTRY_OPERATIONS = 3, LESSON_BYTES = 80 };
enum { IN_VARIABLES = 1, IN_TABLE };

/* Under a test, the divider's share of the time is uncertain. Where the model saw 1.13, for sums into windows
   of time, the loop ran at 0.91 of its speed on Zen 5. */
static const double LEAST_SPEED_UP = 1.2;

extern const Strategy remember_strategy;

static Type word_of(const Nest *nest) { return type_of(TYPE_UNSIGNED, (int)nest->settings.widest_bits / 2); }

/* How many divisors a table has room for, beside those of the other divisions. */
static long entries_for(const Nest *nest, long divisions) {
  return nest->settings.stack / (divisions * word_of(nest).bits / 4);
}

/* Zero if the divisor is unlikely to come back. */
static long home_for(Nest *nest, const Division *division) {
  Stmt *loop = enclosing_loop(division->let);
  Stmt *outer = enclosing_loop(loop);
  if (!learned_form(nest, division).kind || loop_is_scheduled(loop)) return 0;
  if (seldom_changes(division->divisor, loop, NULL)) return IN_VARIABLES;
  bool has_rounds = outer && !as_loop(outer)->is.host && !loop_is(outer, TRAIT_OUTER) &&
                    !(loop_is_counted(outer) && runs_at_most(outer, LEAST_ROUNDS - 1));
  /* A call might come back to this function, and each level would hold a table. */
  if (has_rounds && region_effects(loop_body(outer)) & (OPAQUE_WRITES | OPAQUE_LEAVES)) return 0;
  return has_rounds && !enclosing_table(loop) && !region_has_kind(loop_body(outer), STMT_TABLE) &&
                 seldom_changes(division->divisor, outer, loop)
             ? IN_TABLE
             : 0;
}

/* Where a divisor and its multiplier are kept: in two variables, or at one place of two columns. */
typedef struct {
  Symbol *variables[2], *misses;
  Entries columns[2];
  const Expr *place;
} Memo;

enum { DIVISOR, MULTIPLIER };

static const Expr *append_recall(Nest *nest, Region *into, const Memo *memo, int which) {
  return memo->place ? append_entry_load(nest, into, memo->columns[which], memo->place)
                     : append_get(nest, into, memo->variables[which]);
}

static void append_lesson(Nest *nest, Region *into, const Memo *memo, const Expr *divisor) {
  const Expr *values[] = {
      divisor,
      expr_binary(OP_DIV, expr_number(&nest->pool, type_range(&nest->pool, word_of(nest)).high), divisor)};
  for (int i = 0; i < 2; i++) {
    const Expr *value =
        region_append(into, make_kept(nest, "learned", word_of(nest), values[i]))->result->expr;
    if (memo->place)
      append_entry_store(nest, into, memo->columns[i], memo->place, value);
    else
      append_set(nest, into, memo->variables[i], value);
  }
}

/* A memo starts with the divisor 1. It takes none with a top bit, which some types read as negative. */
static void divide_by_memo(const Bypass *bypass, Region *into, const Memo *memo) {
  Nest *nest = bypass->nest;
  const Division *division = bypass->twins.items[0];
  Symbol *misses = memo->misses;
  Type word = word_of(nest);
  Form form = learned_form(nest, division);
  const Expr *d = expr_unary(OP_WRAP, word, division->divisor);
  const Expr *known = append_recall(nest, into, memo, DIVISOR);
  Region *hit = append_arm(nest, into, expr_binary(OP_EQ, d, known), 100);
  const Expr *multiplier = append_recall(nest, hit, memo, MULTIPLIER);
  Stmt *end = region_append(hit, make_block(nest));
  take_bypass(bypass, hit, multiply_by_learned(nest, end, division, form, d, multiplier));
  const Expr *count = append_get(nest, into, misses);
  append_set(nest, into, misses, expr_unary(OP_WRAP, misses->type, expr_plus(count, 1)));
  const Expr *is_due = expr_not(expr_binary(OP_FLOORMOD, count, expr_long(d->pool, MISSES_PER_LESSON)));
  if (memo->place) is_due = expr_binary(OP_OR, is_due, expr_binary(OP_EQ, known, expr_long(d->pool, 1)));
  const Expr *is_positive = at_least(expr_unary(OP_WRAP, type_of(TYPE_SIGNED, word.bits), d), 1);
  Region *lesson = append_arm(nest, append_arm(nest, into, is_due, 5), is_positive, 90);
  append_lesson(nest, lesson, memo, d);
}

static Memo start_variables(Nest *nest, Stmt *outermost) {
  Memo memo = {0};
  for (int i = 0; i < 2; i++)
    memo.variables[i] = insert_var(nest, outermost, i ? "multiplier" : "known", word_of(nest), NULL);
  append_lesson(nest, insert_before(outermost, make_block(nest))->regions, &memo, expr_long(&nest->pool, 1));
  return memo;
}

typedef struct {
  Stmt *table;
  long first_class, room, used;
  const Expr *length; /* The entries that each column has in this call. */
} Shelf;

static Shelf open_shelf(Nest *nest, Stmt *loop, long divisions) {
  Stmt *outer = enclosing_loop(loop);
  Shelf shelf = {.room = entries_for(nest, divisions)};
  const Expr *room = expr_long(&nest->pool, shelf.room);
  const Expr *trips = loop_is_counted(loop) ? expr_speculate(loop_trips(loop)) : room;
  bool is_known = expr_is_invariant(trips, outer) && expr_is_total(facts_at(outer), trips);
  const Expr *length =
      is_known ? expr_binary(OP_MIN, expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, 32), trips), room) : room;
  if (loop_is_counted(outer))
    length = expr_select(at_least(loop_trips(outer), LEAST_ROUNDS), length, expr_long(&nest->pool, 0));
  shelf.length = keep_before(nest, outer, "entries", nest_index_type(), length);
  shelf.table = insert_table(nest, outer, shelf.room * divisions * word_of(nest).bits / 4, 2 * (int)divisions,
                             &shelf.first_class);
  region_append(shelf.table->regions, outer);
  return shelf;
}

static Memo start_columns(Nest *nest, Stmt *loop, Shelf *shelf) {
  Memo memo = {0};
  for (int i = 0; i < 2; i++, shelf->used++)
    memo.columns[i] =
        (Entries){expr_plus(shelf->table->result->expr, shelf->used * shelf->room * word_of(nest).bits / 8),
                  word_of(nest), shelf->first_class + shelf->used};
  Region *start = insert_before(shelf->table->regions->last, make_block(nest))->regions;
  Stmt *fill = append_entry_loop(nest, start, loop, expr_long(&nest->pool, 0), shelf->length, true);
  memo.place = fill->result->expr;
  append_lesson(nest, loop_body(fill), &memo, expr_long(&nest->pool, 1));
  memo.place = expr_sub(loop->result->expr, loop_low(loop));
  return memo;
}

bool remember_divisors(Nest *nest, Stmt *loop, List divisions) {
  long homes[divisions.count + 1];
  long tabled = 0;
  for (int i = 0; i < divisions.count; i++) {
    bool is_first = twins_among(nest, &divisions, divisions.items[i]).items[0] == divisions.items[i];
    homes[i] = is_first ? home_for(nest, divisions.items[i]) : 0;
    tabled += homes[i] == IN_TABLE;
  }
  Shelf shelf = tabled && entries_for(nest, tabled) ? open_shelf(nest, loop, tabled) : (Shelf){0};
  Stmt *outermost = loop;
  while (enclosing_loop(outermost)) outermost = enclosing_loop(outermost);
  if (shelf.table && stmt_contains(shelf.table, outermost)) outermost = shelf.table;
  Map memos = map_new(nest_arena(nest));
  for (int i = 0; i < divisions.count; i++) {
    const Division *division = divisions.items[i];
    if (!homes[i] || (homes[i] == IN_TABLE && !shelf.table)) continue;
    if (!map_get(&memos, division->divisor)) {
      Memo memo = homes[i] == IN_TABLE ? start_columns(nest, loop, &shelf) : start_variables(nest, outermost);
      memo.misses = insert_var(nest, outermost, "misses", type_of(TYPE_UNSIGNED, 32),
                               expr_long(&nest->pool, MISSES_PER_LESSON - FIRST_LESSON + 1));
      map_put(&memos, division->divisor, arena_copy(nest_arena(nest), &memo, sizeof memo));
    }
    const Memo *memo = map_get(&memos, division->divisor);
    Bypass bypass = open_bypass(nest, twins_among(nest, &divisions, division));
    divide_by_memo(&bypass,
                   memo->place
                       ? append_arm(nest, bypass.ways, expr_binary(OP_LT, memo->place, shelf.length), 100)
                       : bypass.ways,
                   memo);
    close_bypass(&bypass, NULL);
    EACH_ITEM (Division, twin, (division->varies ? bypass.twins : (List){0}))
      note_replaced(nest, twin,
                    memo->place ? "a table of reciprocals" : "a reciprocal for as long as the divisor stays");
  }
  return memos.count > 0;
}

static bool build(Nest *nest, Stmt *loop, long value) {
  (void)value;
  return remember_divisors(nest, loop, planned_divisions(nest, loop, "remember"));
}

static bool take_division(const Subject *subject, Candidate *candidate, const Division *division) {
  Nest *nest = subject->nest;
  if (!division->varies || why_automatic_mode_leaves(nest, division->let, subject->loop)) return false;
  long home = home_for(nest, division);
  if (!home || (home == IN_TABLE && entries_for(nest, subject->all_divisions.count) < LEAST_ENTRIES))
    return false;
  Method method = form_method(nest, division, learned_form(nest, division));
  method.step = remember_strategy.name;
  method.operations += TEST_OPERATIONS + (home == IN_TABLE ? ENTRY_OPERATIONS : 0);
  set_method(subject, candidate, division->let, method);
  add_step(subject, candidate, "remember", 1);
  candidate->bytes += LESSON_BYTES;
  if (!runs_every_iteration(division->let, subject->loop)) candidate->least_speed_up = LEAST_SPEED_UP;
  if (home == IN_TABLE) candidate->shared += divider_latency(nest, word_of(nest).bits) * LEAST_ROUNDS;
  return true;
}

static void propose(Subject *subject) { offer_extensions(subject, &remember_strategy, take_division); }

const Strategy remember_strategy = {"remember",
                                    "keep the reciprocal of a divisor that may change beside it",
                                    ROUND_REPLACE,
                                    propose,
                                    {{"remember", AT_REPLACE, .build = build, .outer_first = true}},
                                    .applies = loop_divides_slowly};
