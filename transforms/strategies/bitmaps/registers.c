/* Keeps 32 bits of each bitmap in a register, for vectors that shift each lane by its own count.

     %old = four bytes of %in; $new = 0
     for %r = 0 to 32 { $new |= f(and(%old, pow2(%r)) != 0) * pow2(%r) }
     four bytes of %out |= $new */
#include "transforms/strategies/bitmaps/bitmaps.h"

enum { MOST_REGISTERS = 64 / REGISTER_BITS };

/* The bits of one bitmap in a period. Where they fall, the first iteration has the top one. */
typedef struct {
  const Expr *parts[MOST_REGISTERS];
} Registers;

static Type register_type(void) { return type_of(TYPE_UNSIGNED, REGISTER_BITS); }

static Registers append_loads(const Bitmaps *all, const Bitmap *bitmap, Region *into, const Expr *period) {
  const Expr *none = expr_long(period->pool, 0);
  Registers old = {{none, none}};
  for (int bit = 0; bit < all->period; bit += bitmap->bits) {
    const Expr *word = append_word_load(all, bitmap, into, (Word){period, bit});
    const Expr **part = &old.parts[bit / REGISTER_BITS];
    if (bitmap->bits <= REGISTER_BITS)
      *part = expr_add(*part,
                       expr_mul(word, unit_of_part(all, REGISTER_BITS, bitmap->bits, bit % REGISTER_BITS)));
    else
      for (int half = 0; half < MOST_REGISTERS; half++)
        part[half] = expr_binary(OP_FLOORDIV, word,
                                 unit_of_part(all, bitmap->bits, REGISTER_BITS, half * REGISTER_BITS));
  }
  for (int i = 0; i < all->period / REGISTER_BITS; i++) {
    const Expr *bits = expr_unary(OP_WRAP, register_type(), old.parts[i]);
    old.parts[i] = region_append(into, make_kept(all->nest, "bits", register_type(), bits))->result->expr;
  }
  return old;
}

static void append_updates(const Bitmaps *all, const Bitmap *bitmap, Region *into, const Expr *period,
                           Registers new) {
  for (int bit = 0; bit < all->period; bit += bitmap->bits) {
    const Expr *word = expr_long(period->pool, 0);
    if (bitmap->bits <= REGISTER_BITS)
      word = expr_binary(OP_FLOORDIV, new.parts[bit / REGISTER_BITS],
                         unit_of_part(all, REGISTER_BITS, bitmap->bits, bit % REGISTER_BITS));
    else
      for (int half = 0; half < MOST_REGISTERS; half++)
        word = expr_add(word, expr_mul(new.parts[half],
                                       unit_of_part(all, bitmap->bits, REGISTER_BITS, half * REGISTER_BITS)));
    append_word_update(all, bitmap, into, (Word){period, bit}, word);
  }
}

/* Replaces one part of each bitmap's registers with its new bits. */
static Stmt *append_run(const Bitmaps *all, Region *into, Word first, Registers *registers) {
  Nest *nest = all->nest;
  const Expr *zero = expr_long(&nest->pool, 0);
  int part = first.first_bit / REGISTER_BITS;
  Stmt *run = append_bit_loop(all, into, expr_long(&nest->pool, REGISTER_BITS));
  const Expr *place =
      all->falls ? expr_plus(expr_times(run->result->expr, -1), REGISTER_BITS - 1) : run->result->expr;
  const Expr *mask = expr_unary(OP_POW2, register_type(), place);
  const Expr *bits[MOST_BITMAPS] = {0};
  for (int i = 0; i < all->bitmaps.count; i++)
    if (registers[i].parts[part])
      bits[i] = expr_binary(OP_NE, expr_binary(OP_AND, registers[i].parts[part], mask), zero);
  fill_bit_loop(all, run, first, bits);
  for (int i = 0; i < all->bitmaps.count; i++) {
    if (!((const Bitmap *)all->bitmaps.items[i])->store) continue;
    Symbol *total = insert_var(nest, run, "bits", register_type(), zero);
    const Expr *so_far = append_get(nest, loop_body(run), total);
    const Expr *placed = expr_unary(OP_WRAP, register_type(), expr_mul(bits[i], mask));
    append_set(nest, loop_body(run), total,
               append_merge(nest, loop_body(run), MERGE_OR, register_type(), so_far, placed));
    registers[i].parts[part] = append_get(nest, into, total);
  }
  return run;
}

Stmt *append_register_runs(const Bitmaps *all, Region *into, const Expr *first, const Expr *last) {
  Stmt *periods = append_period_loop(all, into, first, last, ROLE_GROUPS);
  Region *body = loop_body(periods);
  const Expr *period = periods->result->expr;
  Registers registers[MOST_BITMAPS] = {0};
  for (int i = 0; i < all->bitmaps.count; i++)
    if (bitmap_is_loaded(all->bitmaps.items[i]))
      registers[i] = append_loads(all, all->bitmaps.items[i], body, period);
  Stmt *run = NULL;
  for (int bit = 0; bit < all->period; bit += REGISTER_BITS)
    run = append_run(all, body, (Word){period, bit}, registers);
  for (int i = 0; i < all->bitmaps.count; i++) {
    const Bitmap *bitmap = all->bitmaps.items[i];
    if (bitmap->store) append_updates(all, bitmap, body, period, registers[i]);
  }
  return run;
}
