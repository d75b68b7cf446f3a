/* Turns what cannot be proved into run-time guards. */
#ifndef LOOPSPLIT_GUARDS_H
#define LOOPSPLIT_GUARDS_H

#include "analysis/ir/reasons.h"
#include "analysis/loops/divisions.h"

/* Guards go to the outermost version that can state them. They are kept on a list, so that
   a pass that gives up half way can take them back. */
typedef struct {
  Nest *nest;
  List added;
  bool provisional; /* The nest is right only if guards that are yet to come will pass. */
  bool for_digits;  /* The claims are about an index, so the divisions in them may be guarded too. */
} Guards;

/* Each is true once a proof or a guard ensures its claim wherever `at` runs. */
bool need_nonnegative(Guards *guards, const Stmt *at, const Expr *e, Reason why);
bool need_fits(Guards *guards, const Stmt *at, const Expr *e, Type type, Reason why);
bool need_moderate(Guards *guards, const Stmt *at, const Expr *e);
bool need_condition(Guards *guards, const Stmt *at, const Expr *condition, Reason why);
bool need_divisor(Guards *guards, const Stmt *at, const Expr *divisor);
/* The divisor is positive, and the division floors or its dividend is not negative. */
bool need_floor(Guards *guards, const Division *division);
/* The same for all divisions of an index that reach an address, which makes the addresses boundable. */
bool need_quotients_bounded(Guards *guards, Stmt *outer);
/* The two lists of accesses share no byte in one run of `at`, or else `excuse` holds, if given. */
bool need_apart(Guards *guards, const Stmt *at, const List *first, const List *second, const Expr *excuse);
/* The test that `need_apart` would make just before `place`, or null. */
const Expr *apart_condition(const Nest *nest, const Stmt *place, const List *first, const List *second);

typedef struct {
  const Expr *start, *length;
} Extent;

/* The bytes that the accesses may touch while `place` runs. */
bool find_extent(const List *accesses, const Stmt *place, Extent *extent);
/* Takes back all guards past the first `kept`, and returns false. */
bool guards_undo(Guards *guards, int kept);

#endif
