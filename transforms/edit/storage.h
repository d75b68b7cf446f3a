/* Tables on the stack, and the folds of partial totals in them. */
#ifndef LOOPSPLIT_STORAGE_H
#define LOOPSPLIT_STORAGE_H

#include "analysis/ir/ir.h"

/* An alias class that nothing is said to be apart from. */
long unused_class(const Nest *nest);
/* Puts an empty table before the scope, with `columns` new alias classes that are apart from each other and
   from all in the scope. Gives the first of them. */
Stmt *insert_table(Nest *nest, Stmt *scope, long bytes, int columns, long *first_class);
/* The entries of one column of a table. */
typedef struct {
  const Expr *start;
  Type type;
  long alias_class;
} Entries;

Stmt *make_entry_load(Nest *nest, Entries entries, const Expr *place);
Stmt *make_entry_store(Nest *nest, Entries entries, const Expr *place, const Expr *value);
const Expr *append_entry_load(Nest *nest, Region *into, Entries entries, const Expr *place);
void append_entry_store(Nest *nest, Region *into, Entries entries, const Expr *place, const Expr *value);
/* An empty loop over entries, on behalf of `model`. */
Stmt *append_entry_loop(Nest *nest, Region *into, const Stmt *model, const Expr *low, const Expr *high,
                        bool is_scalar);
/* What a partial total of this type starts at, if its fold starts at zero. Of floats, that is -0.0. */
const Expr *append_zero(Nest *nest, Region *into, Type type);
Stmt *make_fold(Nest *nest, Fold fold, Type type, const Expr *a, const Expr *b);
const Expr *append_fold(Nest *nest, Region *into, Fold fold, Type type, const Expr *a, const Expr *b);

#endif
