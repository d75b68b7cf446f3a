/* Serves a run that tests the bits of one word of a mask in turn. Words that are all ones or all zeros get
   versions with no test. In any other, both outcomes come, so what either loads from a fixed place is safe.
   Where vectors cannot mask the work, and one outcome has none, a loop goes from one bit to the next.

     for %r = 0 to 64 { if and(%word, pow2(%r)) != 0 { ... } }
       =>    for each bit %r that is set in %word { ... } */
#include "transforms/plan/planner.h"

/* With fewer bits in a word, the tests for its versions take as long as the vectors that they save. */
enum { HALF_WORD = 32 };

typedef struct {
  Nest *nest;
  Stmt *run;
  Bit bit;
  bool rises;
  const Expr *word; /* As 64 bits. */
  const Expr *all;  /* The bits that the run tests. */
} Mask;

static const Expr *as_bits(const Expr *e) { return expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, 64), e); }
static const Expr *power_of(const Expr *place) {
  return expr_unary(OP_POW2, type_of(TYPE_UNSIGNED, 64), place);
}

static const Expr *place_at(const Mask *mask, const Expr *index) {
  return expr_at(expr_bare(mask->bit.power->args[0]), mask->run, index);
}

/* False unless the word stands still, and each iteration takes the next of its bits. */
static bool find_mask(Mask *mask) {
  Stmt *run = mask->run;
  Facts facts = facts_in_loop(run);
  EACH_NESTED (stmt, loop_body(run)) {
    Bit bit = mask->bit = bit_in(stmt, run);
    const Expr *place = bit.test ? expr_bare(bit.power->args[0]) : NULL;
    const Expr *slope = place && expr_is_invariant(bit.word, run) ? affine_in(place, run).slope : NULL;
    if (!slope || !(expr_is(slope, 1) || expr_is(slope, -1)) || !expr_is_total(facts, bit.test->alone) ||
        !prove_nonnegative(facts, expr_speculate(place)) ||
        !prove_le(facts, expr_speculate(place), expr_long(place->pool, bit.power->type.bits - 1)))
      continue;
    mask->rises = expr_is(slope, 1);
    const Expr *ends[] = {place_at(mask, loop_low(run)), place_at(mask, expr_plus(loop_high(run), -1))};
    mask->word = as_bits(expr_speculate(bit.word));
    mask->all = as_bits(
        expr_speculate(expr_sub(expr_times(power_of(ends[mask->rises]), 2), power_of(ends[!mask->rises]))));
    return true;
  }
  return false;
}

static void put_outcome(const Mask *mask, Stmt *run, bool is_set) {
  const Expr *test = expr_at(mask->bit.test->alone, mask->run, run->result->expr);
  const Expr *value =
      is_set ? expr_at(mask->bit.power->alone, mask->run, run->result->expr) : expr_long(test->pool, 0);
  EACH_NESTED (stmt, loop_body(run))
    for (int i = 0; i < stmt->operand_count; i++)
      stmt_set_operand(stmt, i, expr_replace(stmt->operands[i], expr_as_atom(test), value));
}

/* Puts a copy of the run, in which all bits have that outcome, before it. */
static Stmt *insert_settled(const Mask *mask, bool is_set) {
  Stmt *copy = insert_before(mask->run, stmt_copy(mask->nest, mask->run));
  put_outcome(mask, copy, is_set);
  for (int round = 0; round < 2; round++) simplify_region(mask->nest, loop_body(copy), facts_in_loop(copy));
  return copy;
}

static bool is_idle(const Mask *mask, bool is_set) {
  const Stmt *copy = stmt_remove(insert_settled(mask, is_set));
  EACH_NESTED (stmt, loop_body(copy))
    if (!stmt_is_annotation(stmt)) return false;
  return true;
}

static void add_version(const Mask *mask, bool is_set) {
  const Expr *tested = expr_binary(OP_AND, mask->word, mask->all);
  Stmt *copy = insert_settled(mask, is_set);
  Stmt *test = wrap_in_if(mask->nest, copy,
                          expr_binary(OP_EQ, tested, is_set ? mask->all : expr_long(tested->pool, 0)));
  *as_if(test) = (IfData){PURPOSE_SPECIAL, purpose_chance(PURPOSE_SPECIAL)};
  region_append(&test->regions[1], mask->run);
  name_version(mask->nest, copy, is_set ? "full words" : "empty words");
}

/* True if every iteration with that outcome reaches the statement. */
static bool runs_for_outcome(const Mask *mask, const Stmt *stmt, bool is_set) {
  Stmt *copy = insert_before(mask->run, stmt_copy(mask->nest, mask->run));
  const Stmt *twin = copy_of_part(mask->nest, mask->run, copy, stmt);
  put_outcome(mask, copy, is_set);
  simplify_region(mask->nest, loop_body(copy), facts_in_loop(copy));
  bool runs = stmt_contains(copy, twin) && runs_every_iteration(twin, copy);
  stmt_remove(copy);
  return runs;
}

/* The loads of a fixed place that one outcome is sure to reach. */
static List sure_loads(const Mask *mask, bool is_set) {
  List loads = {0};
  if (!loop_is_plain(mask->run)) return loads;
  List accesses = accesses_in(mask->nest, mask->run);
  EACH_ITEM (Stmt, load, accesses) {
    bool is_fixed =
        load->kind == STMT_LOAD && !effects_may_change(region_effects(loop_body(mask->run)), load);
    EACH_ITEM (Symbol, symbol, load->operands[0]->symbols)
      is_fixed =
          is_fixed && (!stmt_contains(mask->run, symbol->definition) || list_has(&loads, symbol->definition));
    EACH_ITEM (Stmt, store, accesses)
      is_fixed = is_fixed &&
                 (store->kind != STMT_STORE || location_is_spared(facts_at(mask->run), load, store, true));
    if (is_fixed && runs_for_outcome(mask, load, is_set)) list_add(nest_arena(mask->nest), &loads, load);
  }
  return loads;
}

/* Puts a loop over the bits with that outcome in the run's place. There is at least one. */
static void go_from_bit_to_bit(const Mask *mask, bool is_set) {
  Nest *nest = mask->nest;
  Stmt *run = mask->run;
  const Expr *zero = expr_long(&nest->pool, 0);
  const Expr *word = is_set ? mask->word : as_bits(expr_plus(expr_times(mask->word, -1), -1));
  Symbol *left =
      insert_var(nest, run, "bits", type_of(TYPE_UNSIGNED, 64), expr_binary(OP_AND, word, mask->all));
  Stmt *done = insert_before(run, make_block(nest));
  Stmt *each = append_loop_like(nest, run, done->regions, zero, NULL, as_loop(run)->role);
  as_loop(each)->is.planned = as_loop(each)->is.scalar = true;
  as_loop(each)->safelen = 0;
  as_loop(each)->scalar_cause = "it goes from one bit of a mask to the next, as vectors cannot mask its work";
  Region *body = loop_body(each);
  const Expr *bits = append_get(nest, body, left);
  append_assume(nest, body, at_least(bits, 1));
  const Expr *lowest = expr_binary(OP_AND, bits, as_bits(expr_times(bits, -1)));
  const Expr *length = expr_unary(OP_BITLENGTH, (Type){0}, mask->rises ? lowest : bits);
  const Expr *place =
      region_append(body, make_kept(nest, "place", nest_index_type(), expr_plus(length, -1)))->result->expr;
  const Expr *index = expr_times(expr_sub(place, expr_speculate(place_at(mask, zero))), mask->rises ? 1 : -1);
  append_assume(
      nest, body,
      expr_and(expr_binary(OP_LE, loop_low(run), index), expr_binary(OP_LT, index, loop_high(run))));
  put_outcome(mask, run, is_set);
  append_iteration(nest, run, body, index);
  const Expr *rest = mask->rises ? expr_binary(OP_AND, bits, as_bits(expr_plus(bits, -1)))
                                 : expr_binary(OP_XOR, bits, power_of(place));
  Stmt *ends = region_append(body, make_if(nest, expr_not(at_least(rest, 1))));
  as_if(ends)->chance = 10;
  region_append(ends->regions, make_break(nest, done->result));
  append_set(nest, body, left, rest);
  stmt_remove(run);
}

/* Has the loop, a part of the run that starts at `first`, test a word of 32 bits from `place` on. */
static void test_half_word(const Mask *mask, Stmt *loop, const Expr *first, const Expr *word,
                           const Expr *place) {
  Type half = type_of(TYPE_UNSIGNED, HALF_WORD);
  const Expr *zero = expr_long(word->pool, 0);
  const Expr *done = expr_sub(loop->result->expr, loop_low(loop));
  const Expr *before = expr_at(mask->bit.test->alone, mask->run, expr_add(first, done));
  const Expr *after =
      expr_binary(OP_AND, keep_before(mask->nest, loop, "word", half, expr_unary(OP_WRAP, half, word)),
                  expr_unary(OP_POW2, half, expr_add(place, expr_times(done, mask->rises ? 1 : -1))));
  EACH_NESTED (stmt, loop_body(loop))
    for (int i = 0; i < stmt->operand_count; i++)
      for (Operator op = OP_EQ; op <= OP_NE; op++)
        stmt_set_operand(stmt, i,
                         expr_replace(stmt->operands[i], expr_as_atom(expr_binary(op, before, zero)),
                                      expr_binary(op, after, zero)));
}

/* Lanes of 64 bits would take twice the work for narrower elements. */
static void halve_word(const Mask *mask) {
  Nest *nest = mask->nest;
  Stmt *run = mask->run;
  for (long done = 0; done <= HALF_WORD; done += HALF_WORD) {
    const Expr *first = expr_plus(loop_low(run), done);
    Stmt *part = append_span(nest, run, insert_before(run, make_block(nest))->regions, first,
                             expr_long(&nest->pool, HALF_WORD), as_loop(run)->role);
    as_loop(part)->is.planned = true;
    const Expr *unit = expr_pow2(&nest->pool, (int)(mask->rises ? done : HALF_WORD - done));
    test_half_word(mask, part, first, expr_binary(OP_FLOORDIV, mask->word, unit),
                   expr_long(&nest->pool, mask->rises ? 0 : HALF_WORD - 1));
  }
  stmt_remove(run);
}

/* GCC would test a short word in lanes as narrow, of which a run fills no vector. Copies of it fill 32 bits.
 */
static void repeat_word(const Mask *mask, int bits) {
  const Expr *first = loop_low(mask->run);
  const Expr *place = expr_speculate(place_at(mask, first));
  if (prove_le(facts_in_loop(mask->run), expr_bare(mask->bit.power->args[0]),
               expr_long(place->pool, bits - 1)))
    test_half_word(mask, mask->run, first,
                   expr_times(mask->word, ((1L << HALF_WORD) - 1) / ((1L << bits) - 1)), place);
}

static void fit_word_to_lanes(const Mask *mask) {
  Type type = common_type(mask->word, mask->word);
  if (type.bits < HALF_WORD)
    repeat_word(mask, type.bits);
  else if (expr_is(loop_trips(mask->run), 2L * HALF_WORD) &&
           loop_lanes(mask->nest, mask->run) * 64 > mask->nest->settings.vector_bits)
    halve_word(mask);
}

static bool serve_run(Nest *nest, Stmt *run) {
  Mask mask = {nest, run, .rises = false};
  if (!loop_is(run, TRAIT_STEPWISE) || !loop_merits_versions(nest, run) || !loop_is_innermost(run) ||
      !loop_is_counted(run) || loop_is_scheduled(run) || !find_mask(&mask) ||
      !budget_allows_copies(nest, run, 3))
    return false;
  ensure_entered(nest, run);
  mask.all = keep_before(nest, run, "all", type_of(TYPE_UNSIGNED, 64), mask.all);
  bool idles[] = {is_idle(&mask, false), is_idle(&mask, true)};
  List loads[] = {sure_loads(&mask, false), sure_loads(&mask, true)};
  bool is_vector = rewritten_cycles(nest, run).simd > 0 && !runs_at_most(run, loop_lanes(nest, run) / 2 - 1);
  bool is_long = !runs_at_most(run, HALF_WORD - 1);
  for (int is_set = 0; is_set < 2; is_set++)
    if (!is_vector || loads[!is_set].count || (is_long && (is_set || idles[is_set])))
      add_version(&mask, is_set);
  for (int is_set = 0; is_set < 2; is_set++)
    EACH_ITEM (Stmt, load, loads[is_set])
      if (stmt_contains(run, load)) insert_before(run, load);
  if (!is_vector && idles[0] != idles[1]) go_from_bit_to_bit(&mask, idles[0]);
  if (is_vector) fit_word_to_lanes(&mask);
  return true;
}

const Pass bits_pass = {"bits",
                        "serve a run that tests the bits of a word: whole words, halves, or bit to bit",
                        .each_loop = serve_run,
                        .needs = PROPERTY_COUNTED,
                        .invalidates = PROPERTY_UNSPLIT,
                        .cost = COST_VERSIONS};
