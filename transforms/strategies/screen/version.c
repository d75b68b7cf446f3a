/* A screened version is priced by building it beside the loop, and taking it away again. */
#include "transforms/finish/finish.h"
#include "transforms/prepare/prepare.h"
#include "transforms/strategies/reciprocal/reciprocal.h"
#include "transforms/strategies/screen/screen.h"

/* Totals of so many halves fit a word. */
enum { MOST_TRIPS_BITS = 31, EAGER_FROM = 2 };

static bool multiply_the_rest(Nest *nest, Stmt *loop) {
  List left = {0};
  EACH_OF (Division, division, all_divisions(nest, loop)) {
    if (!division_is_slow(division)) continue;
    Form form = division->varies ? (Form){0} : reciprocal_form(nest, division->let, true);
    if (!form.kind || !form_method(nest, division, form).has_vector_form) return false;
    list_add(nest_arena(nest), &left, division);
  }
  multiply_all(nest, &left, true);
  return true;
}

/* Its `start` is null if it fails. Otherwise that block stands before the loop, which is unchanged. */
static Screen draft_version(Nest *nest, Stmt *loop, const Screener *screener, long from) {
  if (!loop_looks_vectorizable(loop) || loop_is_scheduled(loop) || as_loop(loop)->is.scalar ||
      region_has_kind(loop_body(loop), STMT_VERSION) || region_has_kind(loop_body(loop), STMT_TABLE))
    return (Screen){0};
  Stmt *block = insert_before(loop, make_block(nest));
  const Expr *trips = loop_trips(loop);
  Screen screen = {nest, loop, block->regions,
                   .suits = expr_and(at_least(trips, from),
                                     expr_binary(OP_LT, trips, expr_pow2(&nest->pool, MOST_TRIPS_BITS)))};
  screen.stop = append_var(nest, screen.start, "stop", nest_index_type(), loop_low(loop));
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (division_is_slow(division))
      screen.suits = expr_and(screen.suits, at_least(expr_speculate(division->divisor), 1));
  bool stands = screener->examine(&screen) && expr_is_total(facts_at(loop), screen.suits) &&
                expr_is_computable(nest, facts_at(loop), screen.suits) && append_screened(&screen) &&
                screener->rewrite(&screen) && multiply_the_rest(nest, screen.fast);
  if (stands) return screen;
  stmt_remove(block);
  return (Screen){0};
}

/* Set-up that rests on invariants of the loop around will leave it. */
static void price_set_up(const Subject *subject, const Screen *screen, Candidate *candidate) {
  const Stmt *outer = enclosing_loop(subject->loop);
  Map seen = map_new(nest_arena(subject->nest));
  List shared = {0};
  EACH_NESTED (let, screen->version) {
    if (let->kind != STMT_LET || stmt_contains(screen->fast, let) ||
        (screen->scan && stmt_contains(screen->scan, let)))
      continue;
    bool is_shared = true;
    EACH_USE (symbol, let)
      is_shared &= !outer || !stmt_contains(outer, symbol->definition) || list_has(&shared, symbol);
    if (is_shared) list_add(nest_arena(subject->nest), &shared, let->result);
    *(is_shared ? &candidate->shared : &candidate->entry) +=
        expr_cycles(subject->nest, let->operands[0], &seen) * 2 / 3;
  }
}

static void price_loop(const Subject *subject, Stmt *loop, Candidate *candidate) {
  simplify_region(subject->nest, loop_body(loop), facts_in_loop(loop));
  Cycles cycles = iteration_cycles(subject->nest, loop, NULL);
  List shape = loop_shape(subject->nest, loop);
  if (!find_listing(&shape)) cycles.simd = 0;
  candidate->cycles.scalar += cycles.scalar;
  candidate->cycles.simd += body_pace(&cycles);
  candidate->may_be_simd = cycles.simd > 0;
  candidate->bytes += loop_bytes(&cycles) + VERSION_BYTES;
  candidate->entry += VECTOR_RUN + (double)subject->lanes / 4 * cycles.scalar;
}

void propose_screened(Subject *subject, const Screener *screener) {
  if (!subject->nest->settings.vector_bits || !loop_is(subject->loop, TRAIT_MAIN) ||
      subject->start.methods.count || !loop_looks_vectorizable(subject->loop) || !merits_refinement(subject))
    return;
  EACH_ITEM (Division, division, subject->all_divisions)
    if (division->slope || why_automatic_mode_leaves(subject->nest, division->let, subject->loop)) return;
  Guards guards = {.nest = subject->nest};
  if (loop_is(subject->loop, TRAIT_WHOLE)) separate_arrays(&guards, subject->loop);
  Screen screen = draft_version(subject->nest, subject->loop, screener, 1);
  Candidate *candidate =
      candidate_like(subject, &subject->start, screener->strategy, screener->strategy->name, RANK_VERSION);
  if (screen.start) {
    candidate->size = stmt_size(screen.start->owner);
    if (screen.scan) price_loop(subject, screen.scan, candidate);
    price_loop(subject, screen.fast, candidate);
    price_set_up(subject, &screen, candidate);
    stmt_remove(screen.start->owner);
  }
  guards_undo(&guards, 0);
  if (!candidate->may_be_simd) return;
  add_overlap_tests(subject, candidate, &guards);
  EACH_ITEM (Division, division, subject->all_divisions)
    if (division_is_slow(division)) set_method(subject, candidate, division->let, (Method){0});
  candidate->entry += screener->entry;
  candidate->is_unsure = screen.is_unsure;
  candidate->demand = subject->nest->settings.eager ? DEMAND_ALWAYS
                      : subject->forced             ? DEMAND_IF_ALONE
                                                    : DEMAND_NONE;
  list_add(nest_arena(subject->nest), &subject->candidates, candidate);
}

void write_screened(const Subject *subject, const Candidate *candidate) {
  double pace = candidate_pace(subject, candidate, 1);
  Subject repeated = *subject;
  repeated.falls_back &= subject->entries <= 1;
  long from = crossing(&repeated, candidate, pace, pace);
  if (!chosen_of_rank(subject, RANK_BASE, NULL)) write_entry(subject, candidate, pace);
  set_planned(subject->loop, candidate->strategy->name,
              subject->nest->settings.eager ? EAGER_FROM
              : from > subject->lanes / 2   ? from
                                            : subject->lanes / 2 + 1);
}

/* The loop keeps what its own plan does not remove, for the calls and the data that are left to it. */
static void leave_rest(Nest *nest, Stmt *loop, Reason why) {
  bool has_plan = false;
  EACH_OF (Division, division, all_divisions(nest, loop)) {
    has_plan |= *plan_of(division->let) != NULL;
    if (!*plan_of(division->let)) as_let(division->let)->stays_for = why;
  }
  if (has_plan)
    name_version(nest, loop, "short loops or other values");
  else
    demote(loop, ROLE_SHORT);
}

bool build_screened(Nest *nest, Stmt *loop, long from, const Screener *screener) {
  Screen screen = as_loop(loop)->is.second || planned(loop, "plain")
                      ? (Screen){0}
                      : draft_version(nest, loop, screener, from);
  if (!screen.start) {
    if (as_loop(loop)->version_name) leave_rest(nest, loop, REASON_APART);
    return false;
  }
  EACH_OF (Division, division, all_divisions(nest, loop))
    if (division_is_slow(division))
      nest_rewrote(nest, loop->site, "replaced '%s' with %s", division->let->source_text, screener->means);
  as_loop(screen.fast)->is.rewritten = true;
  const Expr *stop = append_get(nest, screen.start, screen.stop);
  append_assume(nest, screen.start, expr_binary(OP_LE, loop_low(loop), stop));
  stmt_dissolve(screen.start->owner, screen.start);
  stmt_set_operand(loop, 0, stop);
  leave_rest(nest, loop, REASON_ENOUGH_TRIPS);
  return true;
}
