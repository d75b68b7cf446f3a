/* The clauses of `#pragma loopsplit`, as the pragma and the IR both spell them. */
#ifndef LOOPSPLIT_CLAUSES_H
#define LOOPSPLIT_CLAUSES_H

#include "analysis/ir/phrases.h"

enum { MAX_TILE = 65536, MAX_UNROLL = 64, MAX_EXPECTED = 8, MAX_ARRAYS = 8, MAX_CLAUSE_TEXT = 4096 };

typedef enum { TAIL_AUTO, TAIL_LOOP, TAIL_GUARD, TAIL_OVERLAP } TailPolicy;

typedef struct Clauses {
  bool require, off, rotate, cut;
  bool simd; /* `require(simd)`, which sets `require` too. */
  bool only; /* No divisor but the expected ones gets a version. */
  long tile, unroll;
  TailPolicy tail;
  int expected_count;
  long expected[MAX_EXPECTED];
  List registers, inlined; /* Array names. */
} Clauses;

/* One `#pragma loopsplit`, after the preprocessor. */
typedef struct {
  const char *text;
  const Resolver *resolver; /* Null where there are no names, as in the IR. */
  List replaced;            /* The words of clauses that were macros there. */
} ClauseLine;

/* These return null, or what is wrong. */
const char *clauses_add(Arena *arena, const ClauseLine *line, Clauses *clauses);
/* After the last line. */
const char *clauses_incomplete(const Clauses *clauses);
/* For a line that is right, but from which macros erased these words. */
const char *clauses_lost(Arena *arena, const List *erased);
/* For the name of a pragma that the compiler does not know. */
const char *misspelt_pragma(Arena *arena, const char *name);
/* A whole text, with only numbers for factors. */
const char *clauses_parse(Arena *arena, const char *text, Clauses *clauses);

bool is_clause_word(const char *word);
const char *clauses_text(Arena *arena, const Clauses *clauses);
/* Adds the `require`, `off` and `expect` of a loop around. */
void clauses_inherit(Clauses *clauses, const Clauses *outer);
/* True if any clause asks for more than the removal of divisions. */
bool clauses_schedule(const Clauses *clauses);

#endif
