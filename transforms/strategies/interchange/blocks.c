/* Takes a strip in blocks of a few vectors, whose columns GCC can keep in registers from tap to tap.

     for %k { for %r = %start to %end { %sums[%r] += ... } }
       =>    for each block { for %k { for %r = %first to %first + 32 { %sums[%r - %first] += ... } } }

   The last block overlaps the one before, if repeating iterations is harmless. */
#include "transforms/strategies/interchange/interchange.h"
#include "transforms/strategies/shared.h"

/* Blocks took a quarter of the time for 16 channels on Zen 5. Four sums at once hide the latency of an
   addition on Intel's processors too. */
enum { MOST_VECTORS = 4, FEWEST_VECTORS = 2, REGISTERS_FOR_COLUMNS = 8 };

/* Each block would have to find the breakpoints again. */
static bool has_breakpoints(const Stmt *run) {
  EACH_NESTED (stmt, loop_body(run)) {
    if (source_division(stmt)) return true;
    for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++)
      if (expr_mentions(stmt->operands[i], run->result) &&
          !linear_in(expr_bare(stmt->operands[i]), run->result).slope)
        return true;
  }
  return false;
}

static bool suits_blocks(const Segments *found, const Stmt *work) {
  bool is_repeated = false;
  EACH_ITEM (Stmt, run, found->segments) {
    const Stmt *taps = enclosing_loop(run);
    if (has_breakpoints(run) || region_effects(loop_body(run)) & (OPAQUE_SCALAR | OPAQUE_ERRNO)) return false;
    if (stmt_contains(work, taps) && loop_uses_divider(taps)) return false;
    is_repeated |= stmt_contains(work, taps);
  }
  return is_repeated && found->columns.count;
}

/* The tests of overlap cover the strip. They leave out an array's own loads, and those of another type. */
static bool may_repeat(Nest *nest, Stmt *source) {
  List accesses = accesses_in(nest, source);
  EACH_ITEM (Stmt, store, accesses)
    EACH_ITEM (Stmt, load, accesses) {
      if (store->kind != STMT_STORE || load->kind != STMT_LOAD) continue;
      const Stmt *apart = find_apart(facts_at(source), store, load);
      if (access_base(load) == access_base(store) || (apart && as_apart(apart)->typed)) return false;
    }
  return !loop_carries_values(source);
}

static Stmt *make_blocks(Nest *nest, const Stmt *source, const Stmt *work, const Strip *strip, long width) {
  const Expr *length = expr_unary(OP_EXACT, nest_index_type(), expr_sub(strip->end, strip->start));
  const Expr *count = expr_binary(OP_FLOORDIV, expr_plus(length, width - 1), expr_long(&nest->pool, width));
  Stmt *blocks = append_loop_like(nest, source, &(Region){0}, expr_long(&nest->pool, 0), count, ROLE_GROUPS);
  as_loop(blocks)->is.planned = as_loop(blocks)->is.rewritten = true;
  const Expr *next = expr_add(strip->start, expr_times(blocks->result->expr, width));
  const Expr *first = expr_binary(OP_MIN, expr_unary(OP_EXACT, nest_index_type(), next),
                                  expr_unary(OP_EXACT, nest_index_type(), expr_plus(strip->end, -width)));
  first = region_append(loop_body(blocks), make_kept(nest, "first", nest_index_type(), first))->result->expr;
  append_assume(nest, loop_body(blocks), expr_binary(OP_LE, strip->start, first));
  append_assume(nest, loop_body(blocks), expr_binary(OP_LE, expr_plus(first, width), strip->end));
  Map values = substitution(expr_as_atom(strip->start)->symbol, first);
  map_put(&values, expr_as_atom(strip->end)->symbol, expr_plus(first, width));
  region_clone(nest, work->regions, loop_body(blocks), NULL, &values);
  return blocks;
}

void insert_blocks(const Segments *found, Stmt *source, Stmt *work, const Strip *strip, Symbol *done) {
  Nest *nest = found->varying.nest;
  if (!suits_blocks(found, work)) return;
  const Expr *length = expr_sub(strip->end, strip->start);
  for (long vectors = MOST_VECTORS; vectors >= FEWEST_VECTORS; vectors /= 2) {
    long width = vectors * loop_lanes(nest, source);
    if (width * found->bytes * 8 > REGISTERS_FOR_COLUMNS * nest->settings.vector_bits ||
        width > strip->most || !extra_fits(nest, work, 1))
      continue;
    const Expr *fits = at_least(length, width);
    if (!may_repeat(nest, source))
      fits = expr_and(fits, expr_not(expr_binary(OP_FLOORMOD, length, expr_long(&nest->pool, width))));
    Stmt *test = insert_before(work, make_if(nest, fits));
    *as_if(test) = (IfData){PURPOSE_USUAL, 70};
    region_append(test->regions, make_blocks(nest, source, work, strip, width));
    region_append(test->regions, make_break(nest, done));
  }
}
