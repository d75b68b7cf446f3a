/* Where the dividend of a remainder is likely to lie, by its expression. A guess never bears on a result. */
#ifndef LOOPSPLIT_WINDOW_H
#define LOOPSPLIT_WINDOW_H

#include "analysis/loops/loops.h"

typedef enum {
  SURE_NOT,     /* It may be anything, as a hash is. */
  SURE_PERHAPS, /* It is a sum, of which nothing more is known. */
  SURE_LIKELY,  /* It adds to a value that was reduced before, or to the divisor. */
  SURE_BY_PROOF
} Sureness;

/* From minus the divisor if it `dips`, or else zero, up to `1 + steps` times the divisor. */
typedef struct {
  Sureness sureness;
  bool dips;
  int steps;
  bool is_mirrored; /* Instead, it is not positive, and above minus the divisor. */
  bool has_data;    /* A term may have any value in any iteration. */
  const Expr *step; /* If it is the last result and this invariant. A small one seldom reaches the divisor. */
} Window;

Window likely_window(const Nest *nest, const Division *division);

#endif
