/* Turns counters that wrap around and carry into each other, as `omp collapse` makes them, into the digits of
   the index.

     for %i { ... $x, $y ...; if $x + 1 < %w { $x += 1 } else { $x = 0; $y += 1 } }
       =>    for %i { ... (%x0 + %i) mod %w, %y0 + (%x0 + %i) div %w ... } */
#include "transforms/nesting/nesting.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_STEP = 1 << 16, HEAVIEST_UPDATE = 200 };

typedef struct {
  Stmt *get;
  const Expr *next; /* Its value in the next iteration, once all lower digits wrap. */
  long step;
  const Expr *first, *period; /* It goes back to `first` after so many steps. Null for the top digit. */
  const Expr *stays;          /* The test that it does not. */
  const Expr *start, *done;   /* Its value before the loop, and the steps that it then has behind it. */
  const Expr *value;
  List wraps;
  List updated; /* The gets that give its value for the next iteration. */
} Counter;

/* Notes what the statements leave in each variable. One that is not known holds itself. */
static void follow_updates(Nest *nest, const Region *region, Map *contents, Map *values) {
  EACH_STMT (stmt, region) {
    const Expr *e = stmt->operand_count ? expr_substitute(expr_unpromised(stmt->operands[0]), values) : NULL;
    if (stmt->kind == STMT_GET && map_get(contents, stmt->target))
      map_put(values, stmt->result, map_get(contents, stmt->target));
    else if (stmt->kind == STMT_GET)
      map_put(contents, stmt->target, stmt->result->expr);
    if (stmt->kind == STMT_SET) map_put(contents, stmt->target, e);
    Map arms[] = {map_copy(contents), map_copy(contents)};
    bool is_choice = stmt->kind == STMT_IF && !stmt_may_leave(stmt);
    for (int i = 0; i < 2 && is_choice; i++) follow_updates(nest, &stmt->regions[i], &arms[i], values);
    EACH_OF (Stmt, set, (stmt->region_count ? stmt_subtree(nest, stmt) : (List){0})) {
      if (set->kind != STMT_SET) continue;
      const Expr *yes = map_get(&arms[0], set->target);
      const Expr *no = map_get(&arms[1], set->target);
      bool is_followed = is_choice && yes && no && yes->weight + no->weight + e->weight < HEAVIEST_UPDATE;
      map_put(contents, set->target, is_followed ? expr_select(e, yes, no) : set->target->expr);
    }
  }
}

static const Expr *unwrapped(void *wraps, const Atom *atom, const Expr *const *args) {
  Counter *counter = wraps;
  if (atom->op != OP_WRAP || !expr_mentions(args[0], counter->get->result)) return atom_rebuild(atom, args);
  const Atom *wrap = expr_as_op(atom_rebuild(atom, args), OP_WRAP);
  if (wrap) list_add(&atom->alone->pool->arena, &counter->wraps, wrap);
  return args[0];
}

static bool finds_step(Counter *counter, const Expr *stepped) {
  const Expr *step = expr_sub(expr_rewrite(stepped, unwrapped, counter), counter->get->result->expr);
  return expr_as_long(step, &counter->step) && counter->step && labs(counter->step) <= LARGEST_STEP;
}

/* Of `select(stays, v + step, first)`, where the test holds up to some value of the counter. */
static bool finds_period(Counter *counter, const Stmt *loop) {
  const Atom *choice = expr_as_op(counter->next, OP_SELECT);
  if (!choice) return false;
  bool wraps_if_true = expr_is_invariant(choice->args[1], loop);
  counter->stays = wraps_if_true ? expr_not(choice->args[0]) : choice->args[0];
  counter->first = choice->args[2 - wraps_if_true];
  counter->wraps = (List){0};
  const Atom *test = expr_as_atom(counter->stays);
  if (!test || !operator_compares(test->op) || test->op == OP_EQ ||
      !expr_is_invariant(counter->first, loop) || !finds_step(counter, choice->args[1 + wraps_if_true]))
    return false;
  long sign = counter->step > 0 ? 1 : -1;
  Affine gap = linear_in(expr_rewrite(comparison_gap(test), unwrapped, counter), counter->get->result);
  if (!gap.slope || !expr_is_invariant(gap.offset, loop)) return false;
  if (test->op == OP_NE && counter->step == sign && (expr_is(gap.slope, 1) || expr_is(gap.slope, -1)))
    gap = (Affine){expr_long(gap.slope->pool, -sign),
                   expr_plus(expr_mul(gap.offset, expr_times(gap.slope, -sign)), -1)};
  else if (test->op == OP_NE || !expr_is(gap.slope, -sign))
    return false;
  const Expr *room = expr_add(gap.offset, expr_mul(gap.slope, counter->first));
  counter->period = expr_plus(expr_binary(OP_FLOORDIV, room, expr_long(room->pool, labs(counter->step))), 2);
  return expr_is_total(facts_at(loop), counter->period);
}

/* What is left of the counter's update if the digit below wraps. Null if it also moves otherwise. */
static const Expr *when_wrapped(const Counter *counter, const Counter *below) {
  const Atom *choice = expr_as_op(counter->next, OP_SELECT);
  for (int arm = 0; arm < 2 && choice; arm++)
    if (choice->args[0] == (arm ? expr_not(below->stays) : below->stays) &&
        choice->args[1 + arm] == counter->get->result->expr)
      return choice->args[2 - arm];
  return NULL;
}

static bool is_known(const Expr *value) {
  EACH_ITEM (Symbol, symbol, value->symbols)
    if (symbol->definition->kind == STMT_VAR) return false;
  return true;
}

static List carried_counters(Nest *nest, const Stmt *loop) {
  Map contents = map_new(nest_arena(nest));
  Map values = contents;
  follow_updates(nest, loop_body(loop), &contents, &values);
  List counters = {0};
  List seen = {0};
  EACH_NESTED (get, loop_body(loop)) {
    if (!get->target || list_has(&seen, get->target)) continue;
    list_add(nest_arena(nest), &seen, get->target);
    if (get->kind != STMT_GET || stmt_parent(get) != loop || get->target->type.kind > TYPE_UNSIGNED ||
        stmt_contains(loop, get->target->definition) ||
        (region_has_exit(loop_body(loop)) && variable_is_read_after(get->target, loop)))
      continue;
    Counter counter = {get, .next = map_get(&contents, get->target)};
    if (!is_known(counter.next)) continue;
    EACH_STMT (later, loop_body(loop))
      if (later->kind == STMT_GET && later != get && map_get(&values, later->result) == counter.next &&
          !region_has_exit(loop_body(loop)))
        list_add(nest_arena(nest), &counter.updated, later);
    LIST_ADD_COPY(nest_arena(nest), &counters, counter);
  }
  return counters;
}

/* The lowest digit first. */
static List find_digits(Nest *nest, const Stmt *loop) {
  List left = carried_counters(nest, loop);
  List digits = {0};
  for (;;) {
    Counter *digit = NULL;
    EACH_ITEM (Counter, counter, left)
      if (!digit && finds_period(counter, loop)) digit = counter;
    if (!digit) break;
    list_add(nest_arena(nest), &digits, digit);
    List above = {0};
    EACH_ITEM (Counter, counter, left)
      if (counter != digit && (counter->next = when_wrapped(counter, digit)))
        list_add(nest_arena(nest), &above, counter);
    left = above;
  }
  EACH_ITEM (Counter, top, (digits.count ? left : (List){0})) {
    top->period = NULL;
    top->wraps = (List){0};
    if (finds_step(top, top->next)) list_add(nest_arena(nest), &digits, top);
  }
  return digits;
}

/* All that the counter's update computes lies between its values at these two ends. */
static bool need_no_wrap(Guards *guards, const Stmt *loop, const Counter *counter, const Expr *first,
                         const Expr *steps) {
  const Expr *ends[] = {first, expr_add(first, expr_times(steps, counter->step))};
  for (int i = 0; i < 2; i++) {
    EACH_ITEM (const Atom, wrap, counter->wraps)
      if (!need_fits(guards, loop,
                     expr_replace(wrap->args[0], expr_as_atom(counter->get->result->expr), ends[i]),
                     wrap->type, REASON_NO_WRAP))
        return false;
  }
  return true;
}

/* How many steps the counter has behind it when the loop starts, or null. */
static const Expr *need_in_range(Guards *guards, const Stmt *loop, const Counter *counter,
                                 const Expr *start) {
  const Expr *size = expr_long(start->pool, labs(counter->step));
  const Expr *way = expr_times(expr_sub(start, counter->first), counter->step > 0 ? 1 : -1);
  const Expr *done = expr_binary(OP_FLOORDIV, way, size);
  const Expr *last = expr_plus(counter->period, -1);
  return need_divisor(guards, loop, counter->period) && need_moderate(guards, loop, counter->period) &&
                 need_nonnegative(guards, loop, way, REASON_COUNTER_IN_RANGE) &&
                 need_nonnegative(guards, loop, expr_sub(last, done), REASON_COUNTER_IN_RANGE) &&
                 need_condition(guards, loop, expr_not(expr_binary(OP_FLOORMOD, way, size)),
                                REASON_STEP_DIVIDES) &&
                 need_no_wrap(guards, loop, counter, counter->first, last)
             ? done
             : NULL;
}

static bool need_digits(Guards *guards, Stmt *loop, const List *digits) {
  const Expr *most = expr_plus(loop_trips(loop), -1);
  EACH_ITEM (Counter, counter, *digits) {
    counter->start = insert_for_now(guards, loop, make_get(guards->nest, counter->get->target))->result->expr;
    if (!counter->period) {
      if (!need_no_wrap(guards, loop, counter, counter->start, most)) return false;
      continue;
    }
    counter->done = need_in_range(guards, loop, counter, counter->start);
    if (!counter->done || !need_moderate(guards, loop, most = expr_add(most, counter->done))) return false;
    most = expr_binary(OP_DIV, most, counter->period);
  }
  return true;
}

/* In the loop it stands for a division of the source, which messages quote by the counter's name. */
static const Expr *insert_digit(Nest *nest, Stmt *anchor, const Counter *counter, Operator op,
                                const Expr *count) {
  const char *name = counter->get->target->name;
  Stmt *let = make_let(nest, name, nest_index_type(),
                       expr_binary(op, expr_unary(OP_EXACT, nest_index_type(), count), counter->period));
  as_let(let)->division = anchor->region == counter->get->region;
  as_let(let)->kept = !as_let(let)->division;
  if (as_let(let)->division)
    let->source_text = arena_format(nest_arena(nest), "%.*s", (int)strcspn(name, "."), name);
  return insert_before(anchor, let)->result->expr;
}

/* Computes each counter's value after `count` iterations. */
static void insert_values(Nest *nest, Stmt *anchor, const List *digits, const Expr *count) {
  EACH_ITEM (Counter, counter, *digits) {
    const Expr *value = expr_add(counter->start, expr_times(count, counter->step));
    if (counter->period) {
      count = expr_add(count, counter->done);
      value = expr_add(counter->first,
                       expr_times(insert_digit(nest, anchor, counter, OP_MOD, count), counter->step));
      count = insert_digit(nest, anchor, counter, OP_DIV, count);
    }
    counter->value = expr_unary(OP_EXACT, counter->get->target->type, value);
  }
}

static void set_after(Nest *nest, Stmt *loop, const List *digits) {
  Stmt *anchor = insert_after(loop, make_block(nest));
  insert_values(nest, anchor, digits, expr_binary(OP_MAX, loop_trips(loop), expr_long(&nest->pool, 0)));
  EACH_ITEM (Counter, counter, *digits)
    if (variable_is_read_after(counter->get->target, loop))
      insert_before(anchor, make_set(nest, counter->get->target, counter->value));
  stmt_remove(anchor);
}

/* GCC moves the first iteration out, so that the others start with the update. */
static void replace_updates(Nest *nest, Stmt *loop, const List *digits, const Expr *count) {
  insert_values(nest, loop_body(loop)->first, digits, expr_plus(count, 1));
  EACH_ITEM (Counter, counter, *digits)
    EACH_ITEM (Stmt, get, counter->updated) replace_with_let(nest, get, counter->value);
}

/* Each iteration starts by setting the counters, so that it carries none. */
static void make_local(Nest *nest, Stmt *loop, const List *digits, const Expr *count) {
  Stmt *anchor = loop_body(loop)->first;
  insert_values(nest, anchor, digits, count);
  EACH_ITEM (Counter, counter, *digits) {
    Symbol *variable = counter->get->target;
    Symbol *own = insert_var(nest, anchor, variable->name, variable->type, counter->value);
    EACH_NESTED (stmt, loop_body(loop))
      if (stmt->target == variable) stmt->target = own;
  }
}

static bool rewrite_counters(Nest *nest, Stmt *loop) {
  bool may_rewrite =
      loop_is_counted(loop) && loop_carries_values(loop) && loop_uses_divider(loop) && may_renest(loop);
  List digits = may_rewrite ? find_digits(nest, loop) : (List){0};
  if (!digits.count) return false;
  Guards guards = {.nest = nest};
  if (!need_digits(&guards, loop, &digits)) return guards_undo(&guards, 0);
  const Expr *count = expr_sub(loop->result->expr, loop_low(loop));
  set_after(nest, loop, &digits);
  replace_updates(nest, loop, &digits, count);
  make_local(nest, loop, &digits, count);
  return true;
}

const Pass wrapping_pass = {"wrapping", "turn counters that wrap around and carry into digits of the index",
                            .each_loop = rewrite_counters, .needs = NEEDS_OF_SOURCE_LOOPS,
                            .cost = COST_PROOFS};
