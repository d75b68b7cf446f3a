/* A loop that goes through bitmaps bit by bit. */
#ifndef LOOPSPLIT_BITMAPS_H
#define LOOPSPLIT_BITMAPS_H

#include "transforms/edit/edit.h"

enum { MOST_BITMAPS = 4, REGISTER_BITS = 32 };

/* The four functions of one bit. Bit 0 of each number is its value for 0, and bit 1 that for 1. */
typedef enum { BIT_CLEARED, BIT_FLIPPED, BIT_KEPT, BIT_SET, BIT_FUNCTIONS } BitFunction;
/* Those that an iteration may apply, each as `1 << function`. */
typedef unsigned BitFunctions;

/* An array of words, of which iteration i touches bit `i + offset`. */
typedef struct {
  const Expr *start; /* The address of word 0. */
  int bits;          /* In a word. */
  List accesses;
  Stmt *load, *store; /* One of each, or null. */
  Stmt *clearing;     /* The test under which a word's first iteration clears it, or null. */
  bool is_always_stored, is_always_touched; /* Each word is. */
  /* `slice_words` gives these. */
  Symbol *old_bit, *new_bit; /* The variables that the body then reads and sets. */
  BitFunctions updates;
  bool is_read; /* Its bit decides more than its own new value. */
} Bitmap;

typedef struct {
  Nest *nest;
  Stmt *loop;
  List bitmaps;
  const Expr *offset;
  int period;     /* The iterations that fill a word of each, and a register. */
  bool has_flags; /* A period's bits are not kept in registers. */
  bool falls;     /* A word starts with its top bit. `slice_words` finds that. */
} Bitmaps;

/* find.c */
/* Null unless the loop has some, and nothing else in it can touch what it stores to or reads from them. */
Bitmaps *find_bitmaps(Guards *guards, Stmt *loop);
/* What `e`, which follows from the index, is for that bit of any word of so many. */
const Expr *value_at_bit(const Bitmaps *all, const Expr *e, int bits, int bit);
/* The merge by which new bits join a word that was not read, or MERGE_NONE. */
Merge bitmap_merge(const Bitmap *bitmap);
/* True if the iterations need the old bits. */
bool bitmap_is_loaded(const Bitmap *bitmap);

/* slices.c: has the body use variables in place of the words. If that fails, the loop is of no more use. */
bool slice_words(Bitmaps *all);

/* words.c */
typedef struct {
  const Expr *period; /* Its number. */
  int first_bit;      /* Of the word, counted in iterations from the start of the period. */
} Word;

/* Puts the periods in the loop's place, and returns a loop over their bits. If it returns null, the region
   that held the loop is of no more use. */
Stmt *build_periods(Bitmaps *all);
const Expr *append_word_load(const Bitmaps *all, const Bitmap *bitmap, Region *into, Word word);
void append_word_update(const Bitmaps *all, const Bitmap *bitmap, Region *into, Word word, const Expr *bits);
/* The value of the lowest bit of a word's part. The word has `whole` bits, and the part `part`. */
const Expr *unit_of_part(const Bitmaps *all, int whole, int part, int first_bit);
/* These two loops are empty. */
Stmt *append_period_loop(const Bitmaps *all, Region *into, const Expr *low, const Expr *high, Role role);
Stmt *append_bit_loop(const Bitmaps *all, Region *into, const Expr *count);
/* Appends the body. `bits` has the old bit of each bitmap that is loaded, and gets the new ones. */
void fill_bit_loop(const Bitmaps *all, Stmt *run, Word first, const Expr **bits);

/* registers.c, flags.c: each runs the periods from `first` up to `last`, and returns a loop over bits. */
Stmt *append_register_runs(const Bitmaps *all, Region *into, const Expr *first, const Expr *last);
Stmt *append_flag_strips(const Bitmaps *all, Region *into, const Expr *first, const Expr *last);
/* Zero if there can be none. */
long flags_in_strip(const Bitmaps *all);

#endif
