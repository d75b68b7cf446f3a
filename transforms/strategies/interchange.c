/* Moves a loop, strip by strip, inside the loops that it holds, so that the vectors lie along it.

     for %r { $sum = 0; for %k { $sum += f(%r, %k) }; %y[%r] = $sum }
       =>    for each strip {
               for %r { %sums[%r] = 0 }
               for %k { for %r { %sums[%r] += f(%r, %k) } }
               for %r { %y[%r] = %sums[%r] }
             }

   Each iteration keeps the order of its own operations. A strip that is too short to gain, or whose
   iterations might depend on each other, runs in the source's order. */
#include "transforms/strategies/interchange/interchange.h"
#include "transforms/strategies/shared.h"

#include <math.h>

/* The rows that the taps of a strip read stay in the first cache. */
enum { LONGEST_STRIP = 1024, SHORTEST_STRIP = 16, LEAST_LENGTH = 4 };

extern const Strategy interchange_strategy;

/* Leaves the loop one version. Returns the condition under which that is right, or null. */
static const Expr *prepare(Nest *nest, Stmt *loop) {
  Region *body = loop_body(loop);
  if (region_has_kind(body, STMT_TABLE) ||
      (region_effects(body) & OPAQUE_ERRNO && !errno_has_one_value(body)))
    return NULL;
  /* An `apart` in the body speaks of one iteration. */
  EACH_OF (Stmt, stmt, stmt_subtree(nest, loop))
    if (stmt->kind == STMT_NOTE || stmt->kind == STMT_APART) stmt_remove(stmt);
  const Expr *is_right = take_over_guards(nest, loop);
  drop_versions(nest, body);
  simplify_region(nest, body, facts_in_loop(loop));
  return merge_variables(nest, body) ? is_right : NULL;
}

static long strip_length(const Nest *nest, const Segments *found) {
  long room = enclosing_table(found->varying.loop) ? 0 : nest->settings.stack;
  long most = found->bytes ? room / found->bytes : LONGEST_STRIP;
  long unit = most >= 4 * SHORTEST_STRIP ? 2 * SHORTEST_STRIP : SHORTEST_STRIP;
  return most < LONGEST_STRIP ? most / unit * unit : LONGEST_STRIP;
}

/* Puts an empty loop over strips before the loop. */
static Stmt *insert_strips(Nest *nest, Stmt *loop, Strip *strip) {
  const Expr *most = expr_long(&nest->pool, strip->most);
  const Expr *trips = expr_unary(OP_EXACT, nest_index_type(), loop_trips(loop));
  const Expr *count = expr_plus(expr_binary(OP_FLOORDIV, expr_plus(trips, -1), most), 1);
  Stmt *strips = append_loop_like(nest, loop, &(Region){0}, expr_long(&nest->pool, 0), count, ROLE_GROUPS);
  as_loop(insert_before(loop, strips))->is.planned = as_loop(strips)->is.rewritten = true;
  Region *body = loop_body(strips);
  const Expr *start = expr_add(loop_low(loop), expr_mul(most, strips->result->expr));
  strip->start = region_append(body, make_kept(nest, "start", nest_index_type(), start))->result->expr;
  const Expr *end = expr_binary(OP_MIN, expr_unary(OP_EXACT, nest_index_type(), expr_add(strip->start, most)),
                                expr_unary(OP_EXACT, nest_index_type(), loop_high(loop)));
  strip->end = region_append(body, make_kept(nest, "end", nest_index_type(), end))->result->expr;
  const Expr *claims[] = {expr_sub(strip->start, loop_low(loop)), expr_sub(loop_high(loop), strip->end),
                          expr_plus(expr_sub(strip->end, strip->start), -1)};
  for (int i = 0; i < 3; i++) append_assume(nest, body, at_least(claims[i], 0));
  return strips;
}

static void append_plain_strip(Nest *nest, const Stmt *loop, Region *into, const Strip *strip) {
  Stmt *plain = append_loop_like(nest, loop, into, strip->start, strip->end, ROLE_SHORT);
  append_iteration(nest, loop, loop_body(plain), plain->result->expr);
  name_version(nest, plain, "short groups or overlapping arrays");
  EACH_OF (Stmt, inner, stmt_subtree(nest, plain))
    if (inner->kind == STMT_FOR) as_loop(inner)->is.second = true;
}

static const Expr *steps_are_small(const Interchange *foreseen, const Expr *suits) {
  EACH_ITEM (const Expr, step, foreseen->steps) {
    const Expr *size =
        expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, 64), expr_plus(expr_speculate(step), WIDEST_STEP));
    suits = expr_and(suits, expr_binary(OP_LE, size, expr_long(step->pool, 2L * WIDEST_STEP)));
  }
  return suits;
}

static void need_bounded_digits(Guards *guards, Stmt *loop) {
  EACH_OF (Stmt, let, stmt_subtree(guards->nest, loop))
    if (let_uses_divider(let) && !stmt_is_frozen(let) &&
        expr_is_invariant(source_division(let)->args[1], loop))
      need_divisor(guards, loop, expr_bare(source_division(let)->args[1]));
}

/* Marks as the source's the loops of a dry run that is seldom needed, so that they get no versions. */
static void leave_as_it_is(Region *region) {
  EACH_NESTED (loop, region)
    if (loop->kind == STMT_FOR) {
      demote(loop, ROLE_SHORT);
      as_loop(loop)->is.planned = true;
    }
}

/* All that is built for one loop. */
typedef struct {
  Guards *guards;
  Stmt *scope; /* Holds it, before the loop. */
  Stmt *model; /* The loop with one version. */
  Segments segments;
  Strip strip;
} Draft;

/* Goes on at the end of `unfit` if the arrays may overlap. */
static bool insert_overlap_tests(Draft *draft, Stmt *work, Stmt *unfit) {
  Nest *nest = draft->guards->nest;
  List rivals = find_rivals(nest, draft->model);
  if (!rivals.count) return true;
  const Expr *apart = test_overlap(draft->guards, draft->model, draft->scope, &rivals);
  Stmt *doubt = insert_before(work, make_if(nest, apart ? expr_not(apart) : expr_long(&nest->pool, 1)));
  as_if(doubt)->chance = 5;
  bool has_dry_run = (!apart || extents_are_loose(draft->model, &rivals)) &&
                     append_dry_run(nest, doubt->regions, work, &rivals, &draft->segments.segments, unfit);
  if (!apart) return has_dry_run;
  leave_as_it_is(doubt->regions);
  if (has_dry_run) return true;
  EACH_STMT (part, doubt->regions) stmt_remove(part);
  region_append(doubt->regions, make_break(nest, unfit->result));
  return true;
}

static bool fill_strips(Draft *draft, const Stmt *loop, Region *body, const Expr *suits) {
  Nest *nest = draft->guards->nest;
  Stmt *done = region_append(body, make_block(nest));
  Stmt *unfit = region_append(done->regions, make_block(nest));
  Stmt *test = region_append(unfit->regions, make_if(nest, suits));
  *as_if(test) = (IfData){PURPOSE_USUAL, 95};
  Stmt *work = region_append(test->regions, make_block(nest));
  append_segments(&draft->segments, work->regions, &draft->strip);
  region_append(test->regions, make_break(nest, done->result));
  append_plain_strip(nest, loop, done->regions, &draft->strip);
  if (!insert_overlap_tests(draft, work, unfit)) return false;
  EACH_ITEM (Stmt, segment, draft->segments.segments) make_version(nest, segment, segment);
  insert_blocks(&draft->segments, draft->model, work, &draft->strip, done->result);
  return true;
}

/* Builds the strips just before the loop. They go again if the guards are taken back. */
static bool insert_interchanged(Guards *guards, Stmt *loop, long from) {
  Nest *nest = guards->nest;
  const Interchange *foreseen = foresee_interchange(nest, loop);
  if (!foreseen || !need_moderate(guards, loop, loop_low(loop)) ||
      !need_moderate(guards, loop, loop_high(loop)))
    return false;
  need_bounded_digits(guards, loop);
  Draft draft = {guards, .scope = insert_for_now(guards, loop, make_block(nest))};
  draft.model = region_append(draft.scope->regions, stmt_copy(nest, loop));
  const Expr *is_right = prepare(nest, draft.model);
  Stmt *copy = insert_after(draft.model, stmt_copy(nest, draft.model));
  Segments *found = &draft.segments;
  found->varying = (Varying){nest, copy, .marks = map_new(nest_arena(nest))};
  if (!is_right || !share_inner_loops(&found->varying) || !find_segments(found) || !found->segments.count ||
      !(draft.strip.most = strip_length(nest, found)))
    return false;
  Stmt *strips = insert_strips(nest, copy, &draft.strip);
  Stmt *length =
      make_kept(nest, "length", type_of(TYPE_UNSIGNED, 16), expr_sub(draft.strip.end, draft.strip.start));
  const Expr *suits =
      stores_keep_apart(&found->varying, region_append(loop_body(strips), length)->result->expr);
  if (!suits) return false;
  suits = expr_and(suits, found->varying.is_reached);
  suits =
      expr_and(expr_and(at_least(length->result->expr, from), is_right), steps_are_small(foreseen, suits));
  if (found->bytes) {
    Stmt *table = insert_table(nest, copy, found->bytes * draft.strip.most, found->columns.count,
                               &draft.strip.first_class);
    region_append(table->regions, strips);
    draft.strip.table = table;
  }
  if (!fill_strips(&draft, loop, loop_body(strips), suits)) return false;
  stmt_remove(copy);
  stmt_remove(draft.model);
  return true;
}

static bool has_splittable_division(Nest *nest, Stmt *loop) {
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (division_is_slow(division) && division->slope && expr_as_number(division->slope) &&
        division->slope->count)
      return true;
  return false;
}

/* The groups come first, since the loop's own digits stand still in them. */
bool awaits_interchange(Nest *nest, Stmt *loop) {
  return !as_loop(loop)->is.planned && loop_is(loop, TRAIT_WHOLE) && has_splittable_division(nest, loop) &&
         foresee_interchange(nest, loop);
}

static bool applies(Nest *nest, Stmt *loop) {
  return foresee_interchange(nest, loop) && !awaits_interchange(nest, loop) &&
         budget_allows(nest, 2 * stmt_size(loop));
}

static void propose(Subject *subject) {
  Guards guards = {.nest = subject->nest};
  bool can = insert_interchanged(&guards, subject->loop, 1);
  guards_undo(&guards, 0);
  if (!can) return;
  const Interchange *foreseen = foresee_interchange(subject->nest, subject->loop);
  Candidate *strips =
      candidate_like(subject, &subject->start, &interchange_strategy, "interchange", RANK_BASE);
  subject->baseline = fmax(subject->baseline, foreseen->before);
  strips->cycles = (Cycles){foreseen->after, .each_group = foreseen->set_up};
  strips->size = stmt_size(subject->loop);
  strips->bytes = 2 * loop_bytes(&subject->as_is);
  long from = iterations_repaying(foreseen->set_up, subject->baseline - foreseen->after);
  add_step(subject, strips, "interchange",
           subject->nest->settings.eager ? 2
           : from > LEAST_LENGTH         ? from
                                         : LEAST_LENGTH);
  list_add(nest_arena(subject->nest), &subject->candidates, strips);
}

static double pace(const Subject *subject, const Candidate *strips, Workload workload) {
  if (!workload.trips) return strips->cycles.scalar;
  return workload.trips < plan_get(strips->plan, "interchange")
             ? subject->baseline
             : strips->cycles.scalar + strips->cycles.each_group / (double)workload.trips;
}

static bool build(Nest *nest, Stmt *loop, long from) {
  Guards guards = {.nest = nest};
  if (!insert_interchanged(&guards, loop, from)) return guards_undo(&guards, 0);
  nest_rewrote(nest, loop->site, "moved the loop inside the loops that it holds");
  stmt_remove(loop);
  return true;
}

const Strategy interchange_strategy = {"interchange",
                                       "move a loop, strip by strip, inside the loops that it holds",
                                       ROUND_ORDER,
                                       propose,
                                       {{"interchange", AT_ORDER, .build = build}},
                                       .applies = applies,
                                       .pace = pace,
                                       .postpones = awaits_interchange};
