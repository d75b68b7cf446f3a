/* Visits a nest's loops, statements and operands. */
#ifndef LOOPSPLIT_WALK_H
#define LOOPSPLIT_WALK_H

#include "analysis/proof/facts.h"

typedef enum { OUTER_FIRST, INNER_FIRST } LoopOrder;
/* Visits the loops that are active now. True if any visit changed the nest. */
bool rewrite_loops(Nest *nest, LoopOrder order, bool (*rewrite)(Nest *, Stmt *));
/* Takes the step off each plan that has it, and builds it. `value` is the step's number. A loop that is
   copied meanwhile is not missed. In a nest that has no plans, every loop gets the step. */
bool build_step(Nest *nest, LoopOrder order, PlanStep step, bool (*build)(Nest *, Stmt *loop, long value));
/* The last active loop that passes the test, or null. */
Stmt *last_loop_where(Nest *nest, bool (*test)(const Stmt *));
/* Applies the rewriter to every operand in the region. */
void rewrite_operands(Region *region, AtomRewriter *rewriter, void *context);
/* Visits all that lowering will emit, with the facts that held before any visit. */
void visit_with_facts(Nest *nest, Region *region, Facts facts, void (*visit)(Nest *, Stmt *, Facts));
/* Uses that `e` equals the constant in `first` and all after it. */
void assume_constant(Nest *nest, Stmt *first, const Expr *e, long value);
/* Puts a let of the value in the statement's place, to define its result. Returns the let. */
Stmt *replace_with_let(Nest *nest, Stmt *stmt, const Expr *value);
/* Like `rewrite_loops`, for a rewrite that copies other loops. Those are visited in every copy, and so is a
   loop that the rewrite marks as `pending`. */
bool rewrite_loops_and_copies(Nest *nest, bool (*rewrite)(Nest *, Stmt *));

#endif
