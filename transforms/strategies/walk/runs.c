/* Makes the runs of a walk. The index arithmetic runs once for each.
     for %i { for %k { %at = %rest mod %size ... }; ... [%a + 4 * %offset] }
       =>    for each run, from %i {
               for %k { %at = %rest mod %size; if %rest moves { %length = min(%length, %size - %at) } ... }
               for %r = 0 to %length { ... [%a + 4 * (%offset + %slope * %r)] }
             }

   The runs that follow with the same length, up to the next carry of a higher digit, share that work as rows.
   Where the runs turn out to be too short to pay, a stretch of iterations runs as the source has it. */
#include "transforms/prepare/prepare.h"
#include "transforms/strategies/walk/walk.h"

/* On Zen 3 a broadcast of rank 4 gains 1.8 times where 6 iterations share their digits, and so breaks even
   near 3; fewer dimensions need more. The stretch is a prime, so that it ends at varying places in a row. */
enum { EVEN_LENGTH = 5, MOST_CREDIT = 20, STRETCH = 127 };
enum { LARGEST_SLICED_LOOP = 400, SPLIT_DIVISORS = 2 };

static bool are_cursors(const Stmt *loop, const Atom *a, const Atom *b) {
  const Expr *offsets[] = {affine_in(a->args[0], loop).offset, affine_in(b->args[0], loop).offset};
  return a->args[1] == b->args[1] && offsets[0] && offsets[1] &&
         expr_bare(a->args[0]) != expr_bare(b->args[0]) &&
         !(expr_as_number(offsets[0]) && expr_as_number(offsets[1]));
}

/* As in `i += step`. A ratio, as in `i * a / b`, is seldom small enough for runs. */
static bool has_loose_step(const Slice *slice, const Atom *division) {
  Stmt *loop = slice->loop;
  const Expr *step = affine_in(division->args[0], loop).slope;
  if (!step || expr_as_number(step)) return false;
  EACH_OF (Stmt, access, accesses_in(slice->nest, loop)) {
    const Expr *slope = affine_in(access->operands[0], loop).slope;
    if (slope && slope->count && expr_exact_quotient(slope, step)) return loop_is_innermost(loop);
  }
  return false;
}

typedef enum { INDEX_PLAIN, INDEX_LINE, INDEX_TENSOR } IndexKind;

/* A plain slice is better served by a split. Only a tensor has rows. */
static IndexKind index_kind(const Slice *slice) {
  IndexKind kind = INDEX_PLAIN;
  List divisors = {0};
  EACH_ITEM (Stmt, let, slice->divisions) {
    const Atom *division = source_division(let);
    if (enclosing_loop(let) != slice->loop || !expr_is_invariant(division->args[1], slice->loop))
      return INDEX_TENSOR;
    if (stmt_parent(let) != slice->loop) continue;
    if (has_loose_step(slice, division)) kind = INDEX_LINE;
    list_add_once(nest_arena(slice->nest), &divisors, expr_bare(division->args[1]));
    EACH_ITEM (Stmt, other, slice->divisions)
      if (stmt_parent(other) == slice->loop && are_cursors(slice->loop, division, source_division(other)))
        kind = INDEX_LINE;
  }
  return divisors.count > SPLIT_DIVISORS ? INDEX_TENSOR : kind;
}

/* Types let a load move up, but not a store, which may retype what the run has yet to read. */
static bool must_be_apart(const Slice *slice, const Stmt *own, const Stmt *other) {
  if ((own->kind != STMT_STORE && other->kind != STMT_STORE) ||
      (touches_scratch(slice, own) && touches_scratch(slice, other)))
    return false;
  const Stmt *apart = find_apart(facts_at(slice->loop), own, other);
  return !apart || !expr_is(apart->operands[0], 1) || (as_apart(apart)->typed && own->kind == STMT_STORE);
}

/* What the slice reads and writes must be its own for the whole run. */
static bool need_own_memory(Guards *guards, const Slice *slice) {
  Nest *nest = slice->nest;
  List own = {0};
  List all = {0};
  EACH_ITEM (Stmt, part, slice->parts)
    if (stmt_is_access(part)) list_add(nest_arena(nest), &own, part);
  EACH_STMT (tree, loop_body(slice->loop)) {
    List accesses = list_has(&slice->trees, tree) ? (List){0} : accesses_in(nest, tree);
    EACH_ITEM (Stmt, access, accesses) list_add(nest_arena(nest), &all, access);
  }
  EACH_ITEM (Stmt, access, own)
    if (access->kind == STMT_STORE) list_add(nest_arena(nest), &all, access);
  unsigned effects = region_effects(loop_body(slice->loop));
  EACH_ITEM (Stmt, access, own) {
    if (effects_may_change(effects, access)) return false;
    List threats = {0};
    EACH_ITEM (Stmt, other, all)
      if (must_be_apart(slice, access, other)) list_add(nest_arena(nest), &threats, other);
    List alone = list_of(nest_arena(nest), access);
    EACH_OF (List, alike, accesses_by_class(nest, &threats))
      if (!need_apart(guards, slice->loop, &alone, alike, NULL)) return false;
  }
  return true;
}

bool can_walk(Guards *guards, Stmt *loop, const List *excluded, Slice *slice) {
  if (!loop_is(loop, TRAIT_WHOLE) || loop_is_scheduled(loop) || stmt_size(loop) > LARGEST_SLICED_LOOP)
    return false;
  *slice = find_slice(guards->nest, loop, excluded, false);
  IndexKind kind = index_kind(slice);
  if (kind == INDEX_TENSOR) {
    Slice with_rows = find_slice(guards->nest, loop, excluded, true);
    if (with_rows.divisions.count >= slice->divisions.count) *slice = with_rows;
  }
  int kept = guards->added.count;
  return (kind != INDEX_PLAIN && need_own_memory(guards, slice)) || guards_undo(guards, kept);
}

/* What stands in the run for a value of the slice. */
static const Expr *value_in_run(const Slopes *slopes, Stmt *const *loops, const Symbol *symbol) {
  const Expr *value = map_get(&slopes->values, symbol);
  const Rates *slope = map_get(&slopes->slopes, symbol);
  Type type = symbol->type;
  if (!slope || !slope_in(slopes->slice, symbol->expr)) return value;
  bool is_exact =
      slope_in(slopes->slice, symbol->expr) == SLOPE_LINEAR &&
      (type.bits < SAFE_BITS || (expr_as_number(slope->in[ALONG]) && expr_as_number(slope->in[ACROSS])));
  Type narrow = type_of(TYPE_SIGNED, is_exact ? 64 : type.bits);
  for (Direction way = ALONG; way < DIRECTIONS; way++) {
    const Expr *rate = keep_before(slopes->nest, loops[ACROSS], "slope", narrow,
                                   expr_unary(OP_WRAP, narrow, slope->in[way]));
    value = expr_add(value, expr_mul(rate, loops[way]->result->expr));
  }
  return expr_unary(is_exact ? OP_EXACT : OP_WRAP, type, value);
}

/* Returns the loop over the rows. */
static Stmt *append_rows(const Slopes *slopes, Region *into, const Expr *length, const Expr *rows) {
  const Slice *slice = slopes->slice;
  Nest *nest = slice->nest;
  const Expr *zero = expr_long(&nest->pool, 0);
  Stmt *loops[DIRECTIONS] = {[ACROSS] = append_loop_like(nest, slice->loop, into, zero, rows, ROLE_GROUPS)};
  Stmt *run = loops[ALONG] =
      append_loop_like(nest, slice->loop, loop_body(loops[ACROSS]), zero, length, role_of_runs(slice->loop));
  as_loop(run)->is.rewritten = true;
  as_loop(loops[ACROSS])->is.rewritten = true;
  Map values = map_new(nest_arena(nest));
  const Expr *done = expr_add(expr_mul(length, loops[ACROSS]->result->expr), run->result->expr);
  const Expr *index = expr_add(map_get(&slopes->values, slice->loop->result), done);
  map_put(&values, slice->loop->result, index);
  append_assume(nest, loop_body(run), expr_binary(OP_LT, index, loop_high(slice->loop)));
  EACH_ITEM (Stmt, tree, slice->trees)
    if (tree->result && tree->kind != STMT_VAR && !tree->region_count)
      map_put(&values, tree->result, value_in_run(slopes, loops, tree->result));
  EACH_STMT (stmt, loop_body(slice->loop))
    if (!list_has(&slice->trees, stmt)) region_append(loop_body(run), stmt_clone(nest, stmt, &values));
  simplify_region(nest, loop_body(run), facts_in_loop(run));
  return loops[ACROSS];
}

static const Expr *append_count(Nest *nest, Region *into, Symbol *variable, const Expr *most) {
  const Expr *count = append_get(nest, into, variable);
  append_assume(nest, into, expr_and(at_least(count, 1), expr_binary(OP_LE, count, most)));
  return count;
}

static const Expr *append_row_count(const Slopes *slopes, Region *into, const Expr *length,
                                    const Expr *most) {
  Nest *nest = slopes->nest;
  const Expr *one = expr_long(&nest->pool, 1);
  if (!slopes->slice->has_rows) return one;
  Symbol *rows = slopes->steps[ACROSS];
  Region *arms =
      region_append(into,
                    make_if(nest, expr_and(expr_binary(OP_EQ, length, slopes->row), at_least(length, 2))))
          ->regions;
  const Expr *fitting = expr_binary(OP_DIV, append_count(nest, arms, slopes->span, most), length);
  Stmt *let = region_append(arms, make_kept(nest, "rows", nest_index_type(), fitting));
  append_set(nest, arms, rows, expr_binary(OP_MIN, append_count(nest, arms, rows, most), let->result->expr));
  append_set(nest, &arms[1], rows, one);
  const Expr *count = append_count(nest, into, rows, most);
  append_assume(nest, into, expr_binary(OP_LE, expr_mul(count, length), most));
  return count;
}

static void append_stretch(Nest *nest, const Stmt *loop, Region *into, Symbol *next, const Expr *low) {
  const Expr *high = expr_binary(OP_MIN, expr_plus(low, STRETCH), loop_high(loop));
  Stmt *stretch = append_loop_like(nest, loop, into, low, high, ROLE_SHORT);
  as_loop(stretch)->trips = STRETCH;
  append_iteration(nest, loop, loop_body(stretch), stretch->result->expr);
  EACH_NESTED (inner, loop_body(stretch))
    if (inner->kind == STMT_FOR) demote(inner, ROLE_SHORT);
  make_version(nest, stretch, stretch);
  append_set(nest, into, next, high);
}

void split_into_runs(Nest *nest, const Slice *slice) {
  Stmt *loop = slice->loop;
  const Expr *enough = expr_long(&nest->pool, MOST_CREDIT);
  Symbol *next = insert_var(nest, loop, "next", nest_index_type(), loop_low(loop));
  Symbol *before = insert_var(nest, loop, "before", nest_index_type(), expr_long(&nest->pool, 0));
  Symbol *gain = insert_var(nest, loop, "gain", nest_index_type(), enough);
  Stmt *done = insert_before(loop, make_block(nest));
  Stmt *runs = append_loop_like(nest, loop, done->regions, expr_long(&nest->pool, 0), NULL, ROLE_GROUPS);
  as_loop(runs)->is.rewritten = as_loop(runs)->is.planned = true;
  Region *body = loop_body(runs);
  const Expr *first = append_get(nest, body, next);
  append_assume(nest, body, expr_binary(OP_LE, loop_low(loop), first));
  Stmt *ends = region_append(body, make_if(nest, expr_binary(OP_LE, loop_high(loop), first)));
  as_if(ends)->chance = 4;
  region_append(ends->regions, make_break(nest, done->result));
  const Expr *most = expr_sub(loop_high(loop), first);
  const Expr *earlier = append_get(nest, body, before);
  Slopes slopes =
      append_slice(slice, body, first, most, slice->has_rows ? earlier : expr_long(&nest->pool, 0));
  const Expr *length = append_count(nest, body, slopes.steps[ALONG], most);
  const Expr *count = append_row_count(&slopes, body, length, most);
  Stmt *rows = append_rows(&slopes, body, length, count);
  append_last_digit(&slopes, body, ALONG, length);
  append_last_digit(&slopes, body, ACROSS, count);
  const Expr *done_now = expr_unary(OP_EXACT, nest_index_type(), expr_mul(length, count));
  const Expr *end = expr_unary(OP_EXACT, nest_index_type(), expr_add(first, done_now));
  const Expr *credit = expr_unary(OP_WRAP, nest_index_type(),
                                  expr_add(expr_plus(done_now, -EVEN_LENGTH), append_get(nest, body, gain)));
  append_set(nest, body, before, length);
  Stmt *is_short = region_append(body, make_if(nest, expr_not(at_least(credit, 0))));
  as_if(is_short)->chance = 5;
  append_stretch(nest, loop, is_short->regions, next, end);
  append_set(nest, is_short->regions, gain, expr_long(&nest->pool, EVEN_LENGTH));
  append_set(nest, &is_short->regions[1], next, end);
  append_set(nest, &is_short->regions[1], gain, expr_binary(OP_MIN, credit, enough));
  stmt_remove(loop);
  unwrap_in_run(nest, rows);
}
