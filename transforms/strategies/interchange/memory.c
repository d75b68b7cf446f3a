/* Each iteration of a strip must have its own elements of the arrays that are stored to:

     [%out + 4 * %r + 4 * %cells * %q]    needs    4 * length <= 4 * %cells
     [%out + 12 * %r + 4 * %k]            needs    0 <= %k < 3

   Other arrays must lie apart from those. One test before the nest shows that if their extents are known.
   Else a dry run of each strip goes through its shared statements, and tests what each segment would load. */
#include "transforms/strategies/interchange/interchange.h"

enum { MOST_PITCHES = 2, MOST_RIVALS = 24 };

static const Expr *size_of(const Expr *e) { return expr_binary(OP_MAX, e, expr_times(e, -1)); }

/* How far a part of the addresses moves while the loop runs. */
typedef struct {
  const Expr *low, *high;
} Span;

static bool widen_span(Span *span, const Stmt *access, const Stmt *loop, const Expr *e, long bytes) {
  Range range = expr_range(e);
  const Expr *ends[2];
  for (int i = 0; i < 2; i++) {
    ends[i] = expr_bound(facts_at(access), e, i ? UPPER : LOWER, loop);
    if (!ends[i]) ends[i] = expr_number(e->pool, i ? range.high : range.low);
  }
  ends[1] = expr_plus(ends[1], bytes);
  *span = span->low
              ? (Span){expr_binary(OP_MIN, span->low, ends[0]), expr_binary(OP_MAX, span->high, ends[1])}
              : (Span){ends[0], ends[1]};
  return span->low->weight + span->high->weight < MAX_WEIGHT / 16;
}

/* The factors of a term that the loop does not change. */
static const Expr *fixed_part(const Expr *e, const Term *term, const Stmt *loop) {
  const Expr *part = expr_number(e->pool, term->coefficient);
  for (int i = 0; i < term->degree; i++)
    if (expr_is_invariant(term->factors[i]->alone, loop)) part = expr_mul(part, term->factors[i]->alone);
  return part;
}

/* Of an array's accesses, which all move by `step` with the index. */
typedef struct {
  const Stmt *loop;
  List accesses, offsets;
  const Expr *step, *length;
} Array;

/* The offsets are multiples of the pitch, and a rest. The rests must fit in a step, and a strip in a
   pitch. */
static const Expr *fits_pitch(const Array *array, const Expr *pitch) {
  Pool *pool = array->step->pool;
  Span rows = {0};
  Span rests = {0};
  for (int i = 0; i < array->accesses.count; i++) {
    const Stmt *access = array->accesses.items[i];
    const Expr *rest = array->offsets.items[i];
    const Expr *row = pitch ? expr_divide(rest, pitch, &rest) : expr_long(pool, 0);
    if (!widen_span(&rows, access, array->loop, row, 1) ||
        !widen_span(&rests, access, array->loop, rest, access_bytes(access)))
      return expr_long(pool, 0);
  }
  const Expr *strip = expr_mul(size_of(array->step), array->length);
  const Expr *whole = pitch ? expr_mul(size_of(pitch), expr_sub(rows.high, rows.low)) : strip;
  /* Addresses wrap. */
  const Expr *far = expr_pow2(pool, access_base(array->accesses.items[0])->type.bits - 2);
  const Expr *fits = expr_and(expr_binary(OP_LE, expr_sub(rests.high, rests.low), size_of(array->step)),
                              expr_binary(OP_LE, whole, far));
  return expr_speculate(pitch ? expr_and(fits, expr_binary(OP_LE, strip, size_of(pitch))) : fits);
}

static const Expr *array_keeps_apart(const Varying *varying, const List *accesses, const Expr *length) {
  Nest *nest = varying->nest;
  Array array = {varying->loop, *accesses, .length = length};
  const Expr *start = NULL;
  List pitches = {0};
  EACH_ITEM (Stmt, access, *accesses) {
    Affine form = linear_in(access->operands[0], array.loop->result);
    if (!form.slope || !expr_is_invariant(form.slope, array.loop) || expr_varies(varying, form.offset) ||
        (array.step && form.slope != array.step))
      return NULL;
    array.step = form.slope;
    if (!start) {
      start = expr_long(&nest->pool, 0);
      EACH_TERM (term, form.offset)
        if (expr_is_invariant(expr_from_terms(&nest->pool, term, 1), array.loop))
          start = expr_add(start, expr_from_terms(&nest->pool, term, 1));
    }
    const Expr *offset = expr_sub(form.offset, start);
    list_add(nest_arena(nest), &array.offsets, offset);
    EACH_TERM (term, offset) list_add_once(nest_arena(nest), &pitches, fixed_part(offset, term, array.loop));
  }
  Facts facts = facts_at(array.loop);
  const Expr *any = expr_long(&nest->pool, 0);
  for (int i = -1, tried = 0; i < pitches.count && tried <= MOST_PITCHES; i++) {
    const Expr *fits = fits_pitch(&array, i < 0 ? NULL : pitches.items[i]);
    if (!expr_is_total(facts, fits) || !expr_is_computable(nest, facts, fits = expr_fold(facts, fits)))
      continue;
    tried += !expr_is(fits, 0);
    any = expr_binary(OP_OR, any, fits);
  }
  return expr_is(any, 0) ? NULL : any;
}

static List with_base(Nest *nest, const List *accesses, const Stmt *model) {
  List found = {0};
  EACH_ITEM (Stmt, access, *accesses)
    if (access_base(access) == access_base(model)) list_add(nest_arena(nest), &found, access);
  return found;
}

const Expr *stores_keep_apart(const Varying *varying, const Expr *length) {
  List accesses = accesses_in(varying->nest, varying->loop);
  List bases = {0};
  const Expr *all = expr_long(length->pool, 1);
  EACH_ITEM (Stmt, store, accesses) {
    if (store->kind != STMT_STORE || list_has(&bases, access_base(store))) continue;
    if (!access_base(store) || !expr_is_invariant(access_base(store)->expr, varying->loop)) return NULL;
    list_add(nest_arena(varying->nest), &bases, access_base(store));
    List own = with_base(varying->nest, &accesses, store);
    const Expr *apart = array_keeps_apart(varying, &own, length);
    if (!apart || all->weight + apart->weight > MAX_WEIGHT / 4) return NULL;
    all = expr_and(all, apart);
  }
  return all;
}

/* Types let a load move ahead of a store, but a store may give a new type to what is yet to be loaded. */
static bool is_known_apart(const Stmt *loop, const Stmt *store, const Stmt *other) {
  const Stmt *apart = find_apart(facts_at(loop), store, other);
  if (!apart || !expr_is(apart->operands[0], 1)) return false;
  return !as_apart(apart)->typed ||
         (other->kind == STMT_LOAD && enclosing_loop(store) == loop && stmt_precedes(other, store));
}

static bool are_of_one_array(const Stmt *a, const Stmt *b) {
  return access_base(a) == access_base(b) && as_access(a)->alias_class == as_access(b)->alias_class;
}

List find_rivals(Nest *nest, Stmt *loop) {
  Arena *arena = nest_arena(nest);
  List accesses = accesses_in(nest, loop);
  List all = {0};
  EACH_ITEM (Stmt, store, accesses)
    EACH_ITEM (Stmt, other, (store->kind == STMT_STORE ? accesses : (List){0})) {
      if (access_base(other) == access_base(store) || is_known_apart(loop, store, other) ||
          (other->kind == STMT_STORE && stmt_precedes(other, store)))
        continue;
      Rivals *rivals = NULL;
      EACH_ITEM (Rivals, known, all)
        if (are_of_one_array(known->stores.items[0], store) &&
            are_of_one_array(known->others.items[0], other))
          rivals = known;
      if (!rivals) list_add(arena, &all, rivals = arena_take(arena, sizeof *rivals));
      list_add_once(arena, &rivals->stores, store);
      list_add_once(arena, &rivals->others, other);
    }
  return all;
}

static List overlap_tests(const Nest *nest, const Stmt *place, const List *rivals) {
  List tests = {0};
  EACH_ITEM (Rivals, pair, *rivals) {
    const Expr *apart = apart_condition(nest, place, &pair->stores, &pair->others);
    if (!apart || rivals->count > MOST_RIVALS) return (List){0};
    list_add(&apart->pool->arena, &tests, apart);
  }
  return tests;
}

/* They are guards, which may be of any width, in a version that only notes their outcome. */
static const Expr *insert_outcome(Guards *guards, Stmt *anchor, const List *tests) {
  Nest *nest = guards->nest;
  Region added = {0};
  Symbol *passes = append_var(nest, &added, "apart", type_of(TYPE_UNSIGNED, 1), expr_long(&nest->pool, 0));
  Stmt *version = region_append(&added, stmt_new(nest, STMT_VERSION, 0, 2));
  *as_version(version) = (VersionData){.sealed = true, .graceful = true};
  EACH_ITEM (const Expr, test, *tests)
    as_guard(region_append(version->regions, make_unary(nest, STMT_GUARD, test)))->claim = REASON_APART;
  append_set(nest, version->regions, passes, expr_long(&nest->pool, 1));
  const Expr *outcome = append_get(nest, &added, passes);
  EACH_STMT (stmt, &added) insert_for_now(guards, anchor, stmt);
  return outcome;
}

const Expr *test_overlap(Guards *guards, Stmt *loop, Stmt *anchor, const List *rivals) {
  if (!rivals->count) return expr_long(&guards->nest->pool, 1);
  Stmt *outer = enclosing_loop(loop);
  const Expr *outcome = outer && !as_loop(outer)->is.host ? test_overlap(guards, outer, outer, rivals) : NULL;
  List tests = outcome ? (List){0} : overlap_tests(guards->nest, loop, rivals);
  return tests.count ? insert_outcome(guards, anchor, &tests) : outcome;
}

static bool rests_on_load(const Expr *e, const Stmt *loop) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *source = symbol->definition;
    if (stmt_contains(loop, source) &&
        (source->kind == STMT_LET ? rests_on_load(source->operands[0], loop) : source->kind != STMT_FOR))
      return true;
  }
  return false;
}

bool extents_are_loose(const Stmt *loop, const List *rivals) {
  EACH_ITEM (Rivals, pair, *rivals)
    EACH_ITEM (Stmt, other, pair->others)
      if (rests_on_load(other->operands[0], loop)) return true;
  return false;
}

static List of_class(Nest *nest, const List *accesses, const List *models, StmtKind kind) {
  List found = {0};
  EACH_OF (Stmt, access, accesses_of_class(nest, accesses, as_access((Stmt *)models->items[0])->alias_class))
    if (access->kind == kind) list_add(nest_arena(nest), &found, access);
  return found;
}

/* `place` is a segment, or a load that the strip shares. */
static bool test_before(Nest *nest, Stmt *place, const Rivals *pair, Extent stored, Stmt *block) {
  List accesses = accesses_in(nest, place);
  if (of_class(nest, &accesses, &pair->others, STMT_STORE).count) return false;
  List loads = of_class(nest, &accesses, &pair->others, STMT_LOAD);
  Extent loaded = {loads.count ? ((Stmt *)loads.items[0])->operands[0] : NULL, NULL};
  if (!loads.count) return true;
  if (place->kind == STMT_LOAD)
    loaded.length = expr_long(&nest->pool, access_bytes(place));
  else if (!find_extent(&loads, place, &loaded))
    return false;
  const Expr *meet = expr_not(extents_are_apart(nest, stored, loaded));
  Stmt *test = insert_before(place, make_if(nest, meet));
  as_if(test)->chance = 2;
  region_append(test->regions, make_break(nest, block->result));
  return expr_is_computable(nest, facts_at(test), meet);
}

bool append_dry_run(Nest *nest, Region *into, Stmt *strip, const List *rivals, const List *segments,
                    Stmt *block) {
  Stmt *dry = region_append(into, stmt_copy(nest, strip));
  List runs = {0};
  EACH_ITEM (Stmt, segment, *segments)
    list_add(nest_arena(nest), &runs, copy_of_part(nest, strip, dry, segment));
  List accesses = accesses_in(nest, dry);
  List places = {0};
  EACH_ITEM (Stmt, access, accesses)
    list_add_once(nest_arena(nest), &places,
                  list_has(&runs, enclosing_loop(access)) ? enclosing_loop(access) : access);
  EACH_ITEM (Rivals, pair, *rivals) {
    List stores = of_class(nest, &accesses, &pair->stores, STMT_STORE);
    Extent stored;
    if (!find_extent(&stores, dry, &stored)) return false;
    EACH_ITEM (Stmt, place, places)
      if (!test_before(nest, place, pair, stored, block)) return false;
  }
  EACH_ITEM (Stmt, run, runs) stmt_remove(run);
  return true;
}
