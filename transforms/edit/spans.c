#include "transforms/edit/edit.h"

/* What GCC is told of the length of a part. */
enum { TYPICAL_RUN = 32 };

Stmt *wrap_in_if(Nest *nest, Stmt *stmt, const Expr *condition) {
  Stmt *branch = insert_before(stmt, make_if(nest, condition));
  region_append(branch->regions, stmt);
  return branch;
}

void ensure_entered(Nest *nest, Stmt *loop) {
  if (loop_is_counted(loop) && !prove_positive(facts_at(loop), loop_trips(loop)))
    wrap_in_if(nest, loop, expr_binary(OP_LT, loop_low(loop), loop_high(loop)));
}

/* No pass puts an expression in the place of such a symbol. */
static bool is_lasting_symbol(const Expr *e) {
  const Atom *atom = expr_as_op(e, OP_SYMBOL);
  const Stmt *definition = atom ? atom->symbol->definition : NULL;
  return atom &&
         (definition->kind == STMT_PARAM || definition->kind == STMT_OPAQUE || stmt_is_kept(definition));
}

const Expr *keep_before(Nest *nest, Stmt *anchor, const char *stem, Type type, const Expr *value) {
  value = expr_fold(facts_at(anchor), value);
  const Expr *bare = expr_bare(value);
  if (expr_as_number(value) || (is_lasting_symbol(bare) && expr_fits(bare, type))) return bare;
  return insert_before(anchor, make_kept(nest, stem, type, value))->result->expr;
}

void append_iteration(Nest *nest, const Stmt *loop, Region *into, const Expr *index) {
  Map values = substitution(loop->result, index);
  /* A block of its own ends the scope of what the body declares, and of any `break` in it. */
  Stmt *scope = region_append(into, make_block(nest));
  region_clone(nest, loop_body(loop), scope->regions, NULL, &values);
}

Stmt *append_loop_like(Nest *nest, const Stmt *loop, Region *into, const Expr *low, const Expr *high,
                       Role role) {
  bool outer = role_has(role, TRAIT_OUTER);
  Stmt *part = region_append(into, make_for(nest, role == ROLE_GROUPS ? "q" : outer ? "t" : "r", low, high));
  part->site = loop->site;
  as_loop(part)->role = role;
  LoopFlags *is = &as_loop(part)->is;
  *is = as_loop(loop)->is;
  is->narrow = is->entered = is->planned = false;
  as_loop(part)->safelen = outer ? 0 : as_loop(loop)->safelen;
  as_loop(part)->trips = outer ? as_loop(loop)->trips / TYPICAL_RUN + 2 : TYPICAL_RUN;
  as_loop(part)->version_name = as_loop(loop)->version_name;
  as_loop(part)->version_names = as_loop(loop)->version_names;
  as_loop(part)->scalar_cause = as_loop(loop)->scalar_cause;
  as_loop(part)->clauses.require = as_loop(loop)->clauses.require;
  if (role_has(role, TRAIT_CLAUSES)) as_loop(part)->clauses = as_loop(loop)->clauses;
  return part;
}

Stmt *append_span(Nest *nest, const Stmt *loop, Region *into, const Expr *start, const Expr *count,
                  Role role) {
  Stmt *span = append_loop_like(nest, loop, into, expr_long(&nest->pool, 0), count, role);
  append_iteration(nest, loop, loop_body(span), expr_add(start, span->result->expr));
  return span;
}

void unroll_fully(Nest *nest, Stmt *loop, long low, long high) {
  for (long value = low; value < high; value++) {
    const Expr *index = expr_long(&nest->pool, value);
    const Expr *inside =
        expr_and(expr_binary(OP_LE, loop_low(loop), index), expr_binary(OP_LT, index, loop_high(loop)));
    append_iteration(nest, loop, insert_before(loop, make_if(nest, inside))->regions, index);
  }
  stmt_remove(loop);
}

static Tiles append_tiles(Nest *nest, const Stmt *loop, Region *into, const Expr *count, long size) {
  Stmt *tiles = append_loop_like(nest, loop, into, expr_long(&nest->pool, 0), count, ROLE_TILES);
  return (Tiles){tiles, expr_add(loop_low(loop), expr_times(tiles->result->expr, size)),
                 expr_add(loop_low(loop), expr_times(count, size))};
}

Tiles strip_mine(Nest *nest, Stmt *loop, long size) {
  ensure_entered(nest, loop);
  const Expr *count = keep_before(nest, loop, "tiles", nest_index_type(),
                                  expr_binary(OP_FLOORDIV, loop_trips(loop), expr_long(&nest->pool, size)));
  return append_tiles(nest, loop, insert_after(loop, make_block(nest))->regions, count, size);
}

void fill_tiles(Nest *nest, const Stmt *loop, Tiles tiles, long size) {
  append_span(nest, loop, loop_body(tiles.loop), tiles.first, expr_long(&nest->pool, size), ROLE_TILE);
  if (size > 1) as_loop(tiles.loop)->is.scalar = true; /* The vectors lie along a tile. */
}

void append_overlapped_tiles(Nest *nest, const Stmt *loop, Region *into, long size) {
  const Expr *length = expr_long(&nest->pool, size);
  const Expr *count = expr_binary(OP_FLOORDIV, expr_plus(loop_trips(loop), -1), length);
  fill_tiles(nest, loop, append_tiles(nest, loop, into, count, size), size);
  append_span(nest, loop, into, expr_sub(loop_high(loop), length), length, ROLE_TILE);
}

void demote(Stmt *loop, Role role) {
  as_loop(loop)->role = role;
  as_loop(loop)->clauses = (Clauses){.require = as_loop(loop)->clauses.require};
}

void become_run(Nest *nest, Stmt *loop) {
  if (!loop_is(loop, TRAIT_WHOLE)) return;
  const Stmt *model =
      append_loop_like(nest, loop, &(Region){0}, loop_low(loop), loop_high(loop), role_of_runs(loop));
  as_loop(loop)->role = as_loop(model)->role;
  as_loop(loop)->is = as_loop(model)->is;
  as_loop(loop)->is.rewritten = true;
  as_loop(loop)->trips = as_loop(model)->trips;
  as_loop(loop)->plan = as_loop(model)->plan;
}

void absorb_run(Stmt *groups, const Stmt *run) {
  if (as_loop(groups)->role != ROLE_GROUPS || as_loop(run)->role != ROLE_RUN) return;
  as_loop(groups)->clauses = as_loop(run)->clauses;
  as_loop(groups)->role = ROLE_PERIODS;
  as_loop(groups)->trips = as_loop(run)->trips; /* GCC aligns no loop of a few iterations. */
  groups->operand_count = 2;
}

void keep_edges_scalar(Region *region, int site) {
  EACH_NESTED (loop, region)
    if (loop->kind == STMT_FOR && loop->site == site && as_loop(loop)->role == ROLE_EDGE)
      as_loop(loop)->is.scalar = true;
}

static void assume_in(Nest *nest, Stmt *loop, const Expr *condition) {
  region_insert(loop_body(loop), loop_body(loop)->first, make_unary(nest, STMT_ASSUME, condition));
}

static const Expr *as_index(const Expr *bound) { return expr_unary(OP_EXACT, nest_index_type(), bound); }

static const Expr *keep_clamped(Nest *nest, Stmt *loop, const Expr *index) {
  /* Its widths are settled now, while they are known to be provable. */
  const Expr *below =
      expr_narrowed(nest, facts_at(loop), expr_binary(OP_MIN, index, as_index(loop_high(loop))));
  const Expr *cut = expr_binary(OP_MAX, as_index(loop_low(loop)), below);
  return keep_before(nest, loop, "cut", nest_index_type(), cut);
}

Stmt *cut_at_turn(Nest *nest, Stmt *loop, Turn turn) {
  const Expr *end = keep_clamped(nest, loop, turn.first);
  const Expr *start = turn.past == turn.first ? end : keep_clamped(nest, loop, turn.past);
  Stmt *before = insert_before(loop, stmt_copy(nest, loop));
  assume_in(nest, before, expr_binary(OP_LT, before->result->expr, expr_speculate(loop_high(loop))));
  assume_in(nest, before, expr_not(at_least(expr_at(turn.rising, loop, before->result->expr), 0)));
  stmt_set_operand(before, 1, end);
  if (turn.past != turn.first) {
    const Expr *inside = expr_binary(OP_LT, end, start);
    Region *point = insert_before(loop, make_if(nest, inside))->regions;
    append_assume(nest, point, expr_binary(OP_LE, expr_speculate(loop_low(loop)), turn.first));
    append_assume(nest, point, expr_binary(OP_LT, turn.first, expr_speculate(loop_high(loop))));
    append_iteration(nest, loop, point, turn.first);
  }
  assume_in(nest, loop, expr_binary(OP_LE, expr_speculate(loop_low(loop)), loop->result->expr));
  assume_in(nest, loop, at_least(turn.rising, turn.past != turn.first));
  stmt_set_operand(loop, 0, start);
  return before;
}
