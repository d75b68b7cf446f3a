/* Totals: values that a loop only folds others into, in an order that is free. */
#ifndef LOOPSPLIT_FOLDS_H
#define LOOPSPLIT_FOLDS_H

#include "analysis/ir/ir.h"

/* The fold that joins two partial totals. */
static inline Fold fold_combiner(Fold fold) { return fold == FOLD_SUBTRACT ? FOLD_ADD : fold; }
/* A partial total starts at zero, or else at the total itself, which it then does no harm to fold in twice.
 */
static inline bool fold_starts_at_zero(Fold fold) {
  return fold_combiner(fold) == FOLD_ADD || fold == FOLD_XOR;
}

/* `p[k] = p[k] + x`, or for integers `if (x > p[k]) p[k] = x`, at the top of a loop's body. */
typedef struct {
  Fold fold;
  Stmt *load, *store;
  Stmt *step; /* The fold, or the test around the store. */
  const Expr *term;
} Update;

/* Its fold is FOLD_NONE if the store makes none. */
Update update_stored_by(Stmt *store, const Stmt *loop);
/* How all that the scope does with the variable folds values into it, or FOLD_NONE. `loop`, in the scope or
   the scope itself, may then keep its part aside. The folds go to `updates`, if given. */
Fold fold_into(Nest *nest, const Symbol *variable, const Stmt *scope, const Stmt *loop, List *updates);

#endif
