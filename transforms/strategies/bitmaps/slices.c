/* Follows one bit through the work on a word. What is stored must leave all other bits as they were.

     %w = load [%p + %i floordiv 8]; if %c { store [%p + %i floordiv 8] = or(%w, pow2(%i floormod 8)) }
       =>    if %c { set $new = 1 } */
#include "transforms/strategies/bitmaps/bitmaps.h"

/* A word's value in an iteration. */
typedef struct {
  const Expr *bit;     /* The iteration's own bit, as 0 or 1. Null if the word cannot be followed. */
  BitFunctions own;    /* How that may follow from the same bit in memory. */
  BitFunctions others; /* The same for the other bits. */
} Slice;

enum { ANY_CONSTANT = 1 << BIT_CLEARED | 1 << BIT_SET };

typedef struct {
  Bitmaps *all;
  Bitmap *bitmap;
  Map slices;   /* Of the symbols that have been followed for this bitmap. */
  Map old_bits; /* Of each bitmap. */
  bool knows_order;
} Slicer;

static Slice slice_of(Slicer *slicer, const Expr *e);

/* As wide as the lanes that it will go into. */
static Type bit_type(const Bitmaps *all) {
  return type_of(TYPE_UNSIGNED, all->has_flags ? 8 : REGISTER_BITS);
}

static BitFunctions functions_of(Operator op, BitFunctions left, BitFunctions right) {
  BitFunctions all = 0;
  for (int a = 0; a < BIT_FUNCTIONS; a++)
    for (int b = 0; b < BIT_FUNCTIONS; b++)
      if (left >> a & right >> b & 1) all |= 1U << (op == OP_AND ? a & b : op == OP_OR ? a | b : a ^ b);
  return all;
}

static Slice combined(Operator op, Slice a, Slice b) {
  if (!a.bit || !b.bit) return (Slice){0};
  bool sets = op == OP_OR && (a.own == 1 << BIT_SET || b.own == 1 << BIT_SET);
  return (Slice){sets ? expr_long(a.bit->pool, 1) : expr_binary(op, a.bit, b.bit),
                 functions_of(op, a.own, b.own), functions_of(op, a.others, b.others)};
}

static Slice fixed_slice(Pool *pool, bool own, bool others) {
  return (Slice){expr_long(pool, own), 1U << (own ? BIT_SET : BIT_CLEARED),
                 1U << (others ? BIT_SET : BIT_CLEARED)};
}

/* Drops the conversions that keep so many low bits. */
static const Expr *low_bits_of(const Expr *e, int bits) {
  const Atom *wrap = expr_as_op(e = expr_bare(e), OP_WRAP);
  return wrap && wrap->type.bits >= bits ? low_bits_of(wrap->args[0], bits) : e;
}

/* True if `e` is the iteration's bit alone, in a word of that many bits. With `wraps`, higher bits are
   free. */
static bool is_bit_in_order(const Bitmaps *all, const Expr *e, int bits, bool falls, bool wraps) {
  for (int k = 0; k < bits; k++) {
    const Expr *value = value_at_bit(all, e, bits, k);
    if (wraps) value = expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, bits), value);
    if (value != expr_pow2(e->pool, falls ? bits - 1 - k : k)) return false;
  }
  return true;
}

/* The first such mask settles the order of the bits for the whole loop. */
static bool is_own_bit(Slicer *slicer, const Expr *mask, int bits, bool wraps) {
  mask = expr_of_index(mask, slicer->all->loop);
  for (int falls = 0; falls < 2 && mask; falls++)
    if ((!slicer->knows_order || falls == slicer->all->falls) &&
        is_bit_in_order(slicer->all, mask, bits, falls, wraps)) {
      slicer->all->falls = falls;
      return slicer->knows_order = true;
    }
  return false;
}

static Slice slice_of_mask(Slicer *slicer, const Expr *mask) {
  int bits = slicer->bitmap->bits;
  const Expr *inverse = expr_plus(expr_times(mask, -1), -1);
  for (int inverts = 0; inverts < 2; inverts++) {
    const Expr *e = inverts ? inverse : mask;
    if (expr_is(expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, bits), e), 0))
      return fixed_slice(e->pool, inverts, inverts);
    if (is_own_bit(slicer, e, bits, true)) return fixed_slice(e->pool, !inverts, inverts);
  }
  return (Slice){0};
}

static Bitmap *bitmap_loaded_by(const Bitmaps *all, const Expr *word) {
  const Atom *atom = expr_as_op(word, OP_SYMBOL);
  EACH_ITEM (Bitmap, bitmap, (atom ? all->bitmaps : (List){0}))
    if (list_has(&bitmap->accesses, atom->symbol->definition)) return bitmap;
  return NULL;
}

static const Expr *old_bit(const Slicer *slicer, const Bitmap *bitmap) {
  return map_get(&slicer->old_bits, bitmap);
}

/* A variable of the body gets a twin for the bit. */
static Slice slice_of_get(Slicer *slicer, Stmt *get) {
  Nest *nest = slicer->all->nest;
  if (!stmt_contains(slicer->all->loop, get->target->definition)) return (Slice){0};
  Symbol *twin = insert_var(nest, get->target->definition, "bit", bit_type(slicer->all), NULL);
  Slice joined = {0};
  EACH_OF (Stmt, set, stmt_subtree(nest, slicer->all->loop)) {
    if (set->kind != STMT_SET || set->target != get->target) continue;
    Slice one = slice_of(slicer, set->operands[0]);
    if (!one.bit) return one;
    insert_before(set, make_set(nest, twin, one.bit));
    joined.own |= one.own;
    joined.others |= one.others;
  }
  joined.bit = insert_before(get, make_get(nest, twin))->result->expr;
  return joined;
}

static Slice slice_of_definition(Slicer *slicer, const Symbol *symbol) {
  Stmt *stmt = symbol->definition;
  Bitmap *loaded = bitmap_loaded_by(slicer->all, symbol->expr);
  if (loaded == slicer->bitmap) return (Slice){old_bit(slicer, loaded), 1 << BIT_KEPT, 1 << BIT_KEPT};
  if (loaded && loaded->bits == slicer->bitmap->bits) {
    loaded->is_read = true;
    return (Slice){old_bit(slicer, loaded), ANY_CONSTANT, ANY_CONSTANT};
  }
  if (symbol->type.kind > TYPE_UNSIGNED || symbol->type.bits < slicer->bitmap->bits ||
      !stmt_contains(slicer->all->loop, stmt))
    return (Slice){0};
  if (stmt->kind == STMT_GET) return slice_of_get(slicer, stmt);
  Merge merge = stmt_merge(stmt);
  if (merge < MERGE_AND || stmt->operand_count != 2) return (Slice){0};
  Slice left = slice_of(slicer, stmt->operands[0]);
  return combined(merge == MERGE_AND  ? OP_AND
                  : merge == MERGE_OR ? OP_OR
                                      : OP_XOR,
                  left, slice_of(slicer, stmt->operands[1]));
}

/* A value that leads back to itself cannot be followed. */
static Slice slice_of_symbol(Slicer *slicer, const Symbol *symbol) {
  Slice *known = map_get(&slicer->slices, symbol);
  if (known) return *known;
  known = arena_copy(nest_arena(slicer->all->nest), &(Slice){0}, sizeof *known);
  map_put(&slicer->slices, symbol, known);
  return *known = slice_of_definition(slicer, symbol);
}

static Slice slice_of(Slicer *slicer, const Expr *e) {
  e = low_bits_of(e, slicer->bitmap->bits);
  Slice mask = slice_of_mask(slicer, e);
  if (mask.bit) return mask;
  /* A truth times a mask is that mask or nothing. */
  EACH_FACTOR (truth, e) {
    const Expr *rest = expr_is_boolean(truth->alone) ? expr_exact_quotient(e, truth->alone) : NULL;
    if (rest)
      return combined(OP_AND, (Slice){truth->alone, ANY_CONSTANT, ANY_CONSTANT}, slice_of_mask(slicer, rest));
  }
  const Expr *ones = expr_constant_term(e);
  if (expr_is(expr_unary(OP_WRAP, type_of(TYPE_SIGNED, slicer->bitmap->bits), ones), -1))
    return combined(OP_XOR, slice_of(slicer, expr_sub(ones, e)), fixed_slice(e->pool, true, true));
  const Atom *atom = expr_as_atom(e);
  if (atom && atom->symbol) return slice_of_symbol(slicer, atom->symbol);
  if (!atom || atom->op < OP_AND || atom->op > OP_XOR) return (Slice){0};
  Slice left = slice_of(slicer, atom->args[0]);
  return combined(atom->op, left, slice_of(slicer, atom->args[1]));
}

/* and(word, bit) != 0 becomes the old bit. */
static const Expr *test_old_bit(void *context, const Atom *test, const Expr *const *args) {
  Slicer *slicer = context;
  bool tests_zero = (test->op == OP_EQ || test->op == OP_NE) && expr_is(args[1], 0);
  EACH_ITEM (Bitmap, bitmap, (tests_zero ? slicer->all->bitmaps : (List){0})) {
    const Atom *both = expr_as_op(low_bits_of(args[0], bitmap->bits), OP_AND);
    for (int side = 0; side < 2 && both; side++)
      if (bitmap_loaded_by(slicer->all, low_bits_of(both->args[side], bitmap->bits)) == bitmap &&
          is_own_bit(slicer, both->args[!side], bitmap->bits, false)) {
        bitmap->is_read = true;
        return expr_binary(test->op, old_bit(slicer, bitmap), args[1]);
      }
  }
  return atom_rebuild(test, args);
}

static bool set_new_bit(Slicer *slicer, Bitmap *bitmap) {
  Nest *nest = slicer->all->nest;
  slicer->bitmap = bitmap;
  slicer->slices = map_new(nest_arena(nest));
  bitmap->updates = bitmap->is_always_stored ? 0 : 1 << BIT_KEPT;
  EACH_ITEM (Stmt, store, bitmap->accesses) {
    if (store->kind != STMT_STORE) continue;
    Slice stored = slice_of(slicer, store->operands[1]);
    if (!stored.bit || stored.others != 1 << BIT_KEPT) return false;
    bitmap->updates |= stored.own;
    insert_before(store, make_set(nest, bitmap->new_bit, stored.bit));
    stmt_remove(store);
  }
  return true;
}

bool slice_words(Bitmaps *all) {
  Nest *nest = all->nest;
  Region *body = loop_body(all->loop);
  Slicer slicer = {all, .old_bits = map_new(nest_arena(nest))};
  EACH_ITEM (Bitmap, bitmap, all->bitmaps) {
    bitmap->old_bit = insert_var(nest, all->loop, "old", type_of(TYPE_UNSIGNED, 1), NULL);
    bitmap->new_bit = insert_var(nest, all->loop, "new", bit_type(all), NULL);
    map_put(&slicer.old_bits, bitmap,
            insert_before(body->first, make_get(nest, bitmap->old_bit))->result->expr);
  }
  EACH_ITEM (Bitmap, bitmap, all->bitmaps)
    if (bitmap->clearing) stmt_remove(bitmap->clearing);
  rewrite_operands(body, test_old_bit, &slicer);
  EACH_ITEM (Bitmap, bitmap, all->bitmaps)
    if (bitmap->store && !set_new_bit(&slicer, bitmap)) return false;
  prune_region(body);
  EACH_NESTED (stmt, body)
    if (stmt->result && bitmap_loaded_by(all, stmt->result->expr)) return false;
  EACH_ITEM (Bitmap, bitmap, all->bitmaps)
    if (bitmap_is_loaded(bitmap) && !bitmap->is_always_touched) return false;
  return slicer.knows_order;
}
