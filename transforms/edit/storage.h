/* Tables on the stack, and the folds of partial totals in them. */
#ifndef LOOPSPLIT_STORAGE_H
#define LOOPSPLIT_STORAGE_H

#include "analysis/ir/ir.h"

/* Puts an empty table before the scope, with `columns` new alias classes that are apart from each other and
   from all in the scope. Gives the first of them. */
Stmt *insert_table(Nest *nest, Stmt *scope, long bytes, int columns, long *first_class);
Stmt *make_fold(Nest *nest, Fold fold, Type type, const Expr *a, const Expr *b);

#endif
