/* Gives each bit of a strip a byte on the stack, its flag. The loop then needs no shift, and suits any
   vectors.

     for each strip {
       for each period { spread the bits of %in over flags }
       for %r { %out_flags[%r] = f(%in_flags[%r] != 0) }
       for each period { gather the flags of %out }
     }

   One multiplication moves eight bits. */
#include "transforms/strategies/bitmaps/bitmaps.h"

/* The flags of three bitmaps fit the usual table, and the tests between strips take under 3% on Zen 5. */
enum { LONGEST_STRIP = 512 };

typedef struct {
  const Bitmaps *all;
  Region *body;
  const Expr *first, *count; /* In periods. */
} Strip;

static Type eight_flags(void) { return type_of(TYPE_UNSIGNED, 64); }

/* Byte k has the bit `first + k * step`. */
static const Expr *pattern(Pool *pool, int first, int step) {
  const Expr *sum = expr_long(pool, 0);
  for (int k = 0; k < 8; k++) sum = expr_add(sum, expr_pow2(pool, 8 * k + first + k * step));
  return sum;
}

static const Expr *diagonal(Pool *pool, bool falls) { return pattern(pool, falls ? 7 : 0, falls ? -1 : 1); }

static Entries by_eights(Entries flags) { return (Entries){flags.start, eight_flags(), flags.alias_class}; }

static Stmt *append_periods(const Strip *strip) {
  return append_period_loop(strip->all, strip->body, expr_long(strip->count->pool, 0), strip->count,
                            ROLE_EDGE);
}

static const Expr *eight_at(const Strip *strip, const Stmt *periods, int bit) {
  return expr_plus(expr_times(periods->result->expr, strip->all->period / 8), bit / 8);
}

/* Each flag keeps one bit of a copy of the byte. */
static void append_spreading(const Strip *strip, const Bitmap *bitmap, Entries flags) {
  const Bitmaps *all = strip->all;
  Pool *pool = &all->nest->pool;
  Stmt *periods = append_periods(strip);
  const Expr *period = expr_add(strip->first, periods->result->expr);
  const Expr *word = NULL;
  for (int bit = 0; bit < all->period; bit += 8) {
    if (bit % bitmap->bits == 0)
      word = append_word_load(all, bitmap, loop_body(periods), (Word){period, bit});
    const Expr *byte = expr_binary(OP_FLOORDIV, word, unit_of_part(all, bitmap->bits, 8, bit % bitmap->bits));
    const Expr *copies = expr_mul(expr_unary(OP_WRAP, flags.type, byte), pattern(pool, 0, 0));
    append_entry_store(all->nest, loop_body(periods), by_eights(flags), eight_at(strip, periods, bit),
                       expr_binary(OP_AND, copies, diagonal(pool, all->falls)));
  }
}

/* The product has the eight flags in its top byte, and no two of its parts meet. */
static void append_gathering(const Strip *strip, const Bitmap *bitmap, Entries flags) {
  const Bitmaps *all = strip->all;
  Pool *pool = &all->nest->pool;
  Stmt *periods = append_periods(strip);
  const Expr *period = expr_add(strip->first, periods->result->expr);
  for (int first = 0; first < all->period; first += bitmap->bits) {
    const Expr *word = expr_long(pool, 0);
    for (int bit = 0; bit < bitmap->bits; bit += 8) {
      const Expr *eight = append_entry_load(all->nest, loop_body(periods), by_eights(flags),
                                            eight_at(strip, periods, first + bit));
      const Expr *product = expr_unary(OP_WRAP, eight_flags(), expr_mul(eight, diagonal(pool, !all->falls)));
      const Expr *byte = expr_binary(OP_FLOORDIV, product, expr_pow2(pool, 56));
      word = expr_add(word, expr_mul(byte, unit_of_part(all, bitmap->bits, 8, bit)));
    }
    append_word_update(all, bitmap, loop_body(periods), (Word){period, first}, word);
  }
}

static Stmt *append_strip(const Strip *strip, const Entries *flags) {
  const Bitmaps *all = strip->all;
  for (int i = 0; i < all->bitmaps.count; i++)
    if (bitmap_is_loaded(all->bitmaps.items[i])) append_spreading(strip, all->bitmaps.items[i], flags[i]);
  Stmt *run = append_bit_loop(all, strip->body, expr_times(strip->count, all->period));
  as_loop(run)->trips = LONGEST_STRIP;
  const Expr *bits[MOST_BITMAPS] = {0};
  for (int i = 0; i < all->bitmaps.count; i++)
    if (bitmap_is_loaded(all->bitmaps.items[i]))
      bits[i] = at_least(append_entry_load(all->nest, loop_body(run), flags[i], run->result->expr), 1);
  fill_bit_loop(all, run, (Word){strip->first, 0}, bits);
  for (int i = 0; i < all->bitmaps.count; i++) {
    const Bitmap *bitmap = all->bitmaps.items[i];
    if (!bitmap->store) continue;
    append_entry_store(all->nest, loop_body(run), flags[i], run->result->expr, bits[i]);
    append_gathering(strip, bitmap, flags[i]);
  }
  return run;
}

long flags_in_strip(const Bitmaps *all) {
  long room = all->nest->settings.stack / all->bitmaps.count / 64 * 64;
  bool can_multiply = !all->nest->settings.big_endian && all->nest->settings.pointer_bits >= 64;
  return !can_multiply || enclosing_table(all->loop) ? 0 : room < LONGEST_STRIP ? room : LONGEST_STRIP;
}

Stmt *append_flag_strips(const Bitmaps *all, Region *into, const Expr *first, const Expr *last) {
  Nest *nest = all->nest;
  long length = flags_in_strip(all);
  long first_class;
  Stmt *table = region_append(
      into, insert_table(nest, all->loop, length * all->bitmaps.count, all->bitmaps.count, &first_class));
  Entries flags[MOST_BITMAPS];
  for (int i = 0; i < all->bitmaps.count; i++)
    flags[i] =
        (Entries){expr_plus(table->result->expr, i * length), type_of(TYPE_UNSIGNED, 8), first_class + i};
  const Expr *most = expr_long(&nest->pool, length / all->period);
  const Expr *rounded =
      expr_unary(OP_EXACT, nest_index_type(), expr_plus(expr_add(expr_sub(last, first), most), -1));
  Stmt *strips = append_period_loop(all, table->regions, expr_long(&nest->pool, 0),
                                    expr_binary(OP_FLOORDIV, rounded, most), ROLE_GROUPS);
  Strip strip = {all, loop_body(strips), .first = expr_add(first, expr_mul(strips->result->expr, most))};
  const Expr *left = expr_unary(OP_EXACT, nest_index_type(), expr_sub(last, strip.first));
  Stmt *count = make_kept(nest, "count", type_of(TYPE_SIGNED, 32), expr_binary(OP_MIN, left, most));
  strip.count = region_append(strip.body, count)->result->expr;
  return append_strip(&strip, flags);
}
