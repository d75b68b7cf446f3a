/* Tables on the stack, and the folds of partial totals in them. */
#ifndef LOOPSPLIT_STORAGE_H
#define LOOPSPLIT_STORAGE_H

#include "analysis/ir/ir.h"

/* An alias class that nothing is said to be apart from. */
long unused_class(const Nest *nest);
/* Puts an empty table before the scope, with `columns` new alias classes that are apart from each other and
   from all in the scope. Gives the first of them. */
Stmt *insert_table(Nest *nest, Stmt *scope, long bytes, int columns, long *first_class);
/* What a partial total of this type starts at, if its fold starts at zero. Of floats, that is -0.0. */
const Expr *append_zero(Nest *nest, Region *into, Type type);
Stmt *make_fold(Nest *nest, Fold fold, Type type, const Expr *a, const Expr *b);

#endif
