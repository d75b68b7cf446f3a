/* Visits a nest's loops, statements and operands. */
#ifndef LOOPSPLIT_VISIT_H
#define LOOPSPLIT_VISIT_H

#include "analysis/proof/facts.h"

typedef enum { OUTER_FIRST, INNER_FIRST } LoopOrder;
/* Visits the loops that are active now. True if any visit changed the nest. */
bool rewrite_loops(Nest *nest, LoopOrder order, bool (*rewrite)(Nest *, Stmt *));
/* The last active loop that passes the test, or null. */
Stmt *last_loop_where(Nest *nest, bool (*test)(const Stmt *));
/* Applies the rewriter to every operand in the region. */
void rewrite_operands(Region *region, AtomRewriter *rewriter, void *context);
/* Visits all that lowering will emit, with the facts that held before any visit. */
void visit_with_facts(Nest *nest, Region *region, Facts facts, void (*visit)(Nest *, Stmt *, Facts));
/* Puts a let of the value in the statement's place, to define its result. Returns the let. */
Stmt *replace_with_let(Nest *nest, Stmt *stmt, const Expr *value);
/* Like `rewrite_loops`, for a rewrite that copies other loops. Those are visited in every copy, and so is a
   loop that the rewrite marks as `pending`. */
bool rewrite_loops_and_copies(Nest *nest, bool (*rewrite)(Nest *, Stmt *));

#endif
