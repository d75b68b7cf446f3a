/* Runs a loop over bitmaps in periods of whole words, which are loaded and stored outside it.

     for %i { [%out + %i div 8] |= f([%in + %i div 8] >> %i mod 8 & 1, %i) << %i mod 8 }
       =>    the iterations before the first whole period
             for some periods { load words of %in; for %r { new bit %r = f(old bit %r, %start + %r) }; store }
             the iterations past the last whole period

   In between, the bits are in registers, or in flags. */
#include "transforms/strategies/bitmaps/bitmaps.h"

/* A null value makes a load. */
static Stmt *append_access(const Bitmaps *all, const Bitmap *bitmap, Region *into, Word word,
                           const Expr *value) {
  Stmt *access = stmt_copy(all->nest, value ? bitmap->store : bitmap->load);
  const Expr *byte = expr_plus(expr_times(word.period, all->period / 8), word.first_bit / 8);
  stmt_set_operand(access, 0, expr_add(bitmap->start, byte));
  if (value) stmt_set_operand(access, 1, value);
  return region_append(into, access);
}

static Type word_type(const Bitmap *bitmap) { return type_of(TYPE_UNSIGNED, bitmap->bits); }

const Expr *append_word_load(const Bitmaps *all, const Bitmap *bitmap, Region *into, Word word) {
  return expr_unary(OP_WRAP, word_type(bitmap), append_access(all, bitmap, into, word, NULL)->result->expr);
}

/* A word that the source may not store to is stored only if its new bits show that it did. */
void append_word_update(const Bitmaps *all, const Bitmap *bitmap, Region *into, Word word, const Expr *bits) {
  Nest *nest = all->nest;
  Merge merge = bitmap_merge(bitmap);
  bits = expr_unary(OP_WRAP, word_type(bitmap), bits);
  bits = region_append(into, make_kept(nest, "word", word_type(bitmap), bits))->result->expr;
  if (!bitmap->is_always_stored) {
    const Expr *idle = merge == MERGE_AND ? expr_plus(expr_pow2(&nest->pool, bitmap->bits), -1)
                       : merge            ? expr_long(&nest->pool, 0)
                                          : append_word_load(all, bitmap, into, word);
    into = region_append(into, make_if(nest, expr_binary(OP_NE, bits, idle)))->regions;
  }
  if (merge)
    bits =
        append_merge(nest, into, merge, word_type(bitmap), append_word_load(all, bitmap, into, word), bits);
  append_access(all, bitmap, into, word, bits);
}

const Expr *unit_of_part(const Bitmaps *all, int whole, int part, int first_bit) {
  return expr_pow2(&all->nest->pool, all->falls ? whole - part - first_bit : first_bit);
}

Stmt *append_period_loop(const Bitmaps *all, Region *into, const Expr *low, const Expr *high, Role role) {
  Stmt *periods = append_loop_like(all->nest, all->loop, into, low, high, role);
  as_loop(periods)->is = (LoopFlags){
      .scalar = true, .planned = true, .rewritten = role == ROLE_GROUPS, .serves = role == ROLE_EDGE};
  as_loop(periods)->safelen = 0;
  return periods;
}

Stmt *append_bit_loop(const Bitmaps *all, Region *into, const Expr *count) {
  Stmt *run = append_loop_like(all->nest, all->loop, into, expr_long(count->pool, 0), count, ROLE_RUN);
  as_loop(run)->is.rewritten = as_loop(run)->is.planned = true;
  return run;
}

/* Bits that are to be merged into their word start as if they changed nothing. */
void fill_bit_loop(const Bitmaps *all, Stmt *run, Word first, const Expr **bits) {
  Nest *nest = all->nest;
  Region *body = loop_body(run);
  const Expr *position = expr_plus(expr_times(first.period, all->period), first.first_bit);
  const Expr *index = expr_add(expr_sub(position, all->offset), run->result->expr);
  append_assume(nest, body, expr_binary(OP_LE, loop_low(all->loop), index));
  append_assume(nest, body, expr_binary(OP_LT, index, loop_high(all->loop)));
  Map values = substitution(all->loop->result, index);
  Symbol *results[MOST_BITMAPS];
  for (int i = 0; i < all->bitmaps.count; i++) {
    const Bitmap *bitmap = all->bitmaps.items[i];
    const Expr *old =
        bitmap_is_loaded(bitmap) ? bits[i] : expr_long(&nest->pool, bitmap_merge(bitmap) == MERGE_AND);
    map_put(&values, bitmap->old_bit, append_var(nest, body, "bit", bitmap->old_bit->type, old)->expr);
    results[i] = append_var(nest, body, "bit", bitmap->new_bit->type, old);
    map_put(&values, bitmap->new_bit, results[i]->expr);
  }
  region_clone(nest, loop_body(all->loop), region_append(body, make_block(nest))->regions, NULL, &values);
  for (int i = 0; i < all->bitmaps.count; i++) bits[i] = append_get(nest, body, results[i]);
}

/* A copy of the access for a whole register. It claims no type. */
static Stmt *widened(Nest *nest, const Stmt *access) {
  Type type = type_of(TYPE_UNSIGNED, REGISTER_BITS);
  Stmt *wide = stmt_new(nest, access->kind, access->operand_count, 0);
  for (int i = 0; i < access->operand_count; i++) wide->operands[i] = access->operands[i];
  *as_access(wide) =
      (AccessData){type, as_access(access)->alias_class, .alignment = as_access(access)->alignment};
  return access->result ? stmt_define(wide, nest_symbol(nest, "word", type)) : wide;
}

/* Short words in the order of a register's bits move together, unless some might not be stored. */
static void join_short_words(const Bitmaps *all, Bitmap *bitmap) {
  if (all->has_flags || all->falls || all->nest->settings.big_endian || bitmap->bits >= REGISTER_BITS ||
      (bitmap->store && !bitmap->is_always_stored))
    return;
  bitmap->bits = REGISTER_BITS;
  bitmap->load = widened(all->nest, bitmap->load);
  if (bitmap->store) bitmap->store = widened(all->nest, bitmap->store);
}

static const Expr *as_index(const Expr *e) { return expr_unary(OP_EXACT, nest_index_type(), e); }

static void append_edge(Nest *nest, const Stmt *loop, Region *into, const Expr *low, const Expr *high) {
  Stmt *edge = append_span(nest, loop, into, low, expr_sub(high, low), ROLE_SHORT);
  as_loop(edge)->is.scalar = as_loop(edge)->is.planned = true;
}

Stmt *build_periods(Bitmaps *all) {
  Nest *nest = all->nest;
  Stmt *loop = all->loop;
  ensure_entered(nest, loop);
  const Expr *period = expr_long(&nest->pool, all->period);
  const Expr *low = as_index(expr_plus(expr_add(loop_low(loop), all->offset), all->period - 1));
  const Expr *high = as_index(expr_add(loop_high(loop), all->offset));
  const Expr *first =
      keep_before(nest, loop, "period", nest_index_type(), expr_binary(OP_FLOORDIV, low, period));
  const Expr *last = keep_before(nest, loop, "period", nest_index_type(),
                                 expr_binary(OP_MAX, first, expr_binary(OP_FLOORDIV, high, period)));
  const Expr *head = as_index(expr_sub(expr_mul(first, period), all->offset));
  Region *parts = insert_after(loop, make_block(nest))->regions;
  append_edge(nest, loop, parts, loop_low(loop), expr_binary(OP_MIN, head, as_index(loop_high(loop))));
  Region *middle = region_append(parts, make_block(nest))->regions;
  append_edge(nest, loop, parts, expr_sub(expr_mul(last, period), all->offset), loop_high(loop));
  if (!slice_words(all)) return NULL;
  EACH_ITEM (Bitmap, bitmap, all->bitmaps) join_short_words(all, bitmap);
  Stmt *run = (all->has_flags ? append_flag_strips : append_register_runs)(all, middle, first, last);
  stmt_remove(loop);
  return run;
}
