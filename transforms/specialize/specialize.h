/* The specializer: gives a loop a version for a case that the loop does not change, and uses that case there.
     for %r { if %q == %me { a } else { b } }    =>    if %q == %me { for %r { a } } else { for %r { b } }
   Others find the cases: modes.c, tests.c and strides.c, the split's periods, `expect` and a profile. */
#ifndef LOOPSPLIT_SPECIALIZE_H
#define LOOPSPLIT_SPECIALIZE_H

#include "transforms/passes.h"

typedef enum {
  PREMISE_TEST, /* The expression is a condition, and the value its outcome. */
  PREMISE_VALUE,
  PREMISE_STRIDE /* It has the value modulo the width of an address. */
} PremiseKind;

typedef struct {
  PremiseKind kind;
  const Expr *e;
  long value;
} Premise;

typedef struct {
  List premises;
  Purpose purpose;
  const char *name, *other_name; /* For the report: of the version, and of the loop that is left. Or null. */
} Case;

void add_premise(Case *that, Premise premise);
Case divisor_case(const Expr *divisor, long value, Purpose purpose);
/* Asks the planner whether so many copies of the loop repay their bytes. `what` names them for `--plans`. */
bool case_pays(Nest *nest, Stmt *loop, const Case *that, const char *what, long copies);
/* Makes the version of a loop or a statement around one. If the case is one test, the rest fails it. */
Branch specialize(Nest *nest, Stmt *stmt, const Case *that);
/* Its two halves, for a caller that rewrites the copy between them. The case holds from `first` on. */
Branch open_case(Nest *nest, Stmt *stmt, const Case *that);
void use_case(Nest *nest, Stmt *first, const Case *that);

/* tests.c: makes each invariant `switch` before the loop, and leaves tests of its outcome. */
bool hoist_switches(Nest *nest, Stmt *loop);

#endif
