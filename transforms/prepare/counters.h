/* Steps that put counters and trip counts in terms of a loop's index. */
#ifndef LOOPSPLIT_COUNTERS_H
#define LOOPSPLIT_COUNTERS_H

#include "transforms/edit/guards.h"

/* induction.c, top_test.c and trips.c */
typedef struct {
  Stmt *get, *set;
  const Expr *step;
  Operator bounded_by; /* OP_WRAP or OP_EXACT */
} Induction;

bool find_induction(Stmt *get, Induction *induction);
/* For a statement directly in the body of a loop. */
bool is_exit_test(const Stmt *stmt);
bool move_test_to_end(Nest *nest, Stmt *loop);
bool count_trips(Guards *guards, Stmt *loop);
bool rewrite_inductions(Guards *guards);

/* carried.c, cyclic.c and no_wrap.c */
bool rewrite_carried_values(Guards *guards, Stmt *loop);
bool rewrite_cyclic_counters(Nest *nest, Stmt *loop);
bool unwrap_indices(Guards *guards, Stmt *loop);
/* The same under guards just before the loop, which fall back to a scalar copy of it. */
bool unwrap_in_run(Nest *nest, Stmt *loop);

#endif
