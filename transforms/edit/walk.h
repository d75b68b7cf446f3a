/* Visits a nest's loops, statements and operands. */
#ifndef LOOPSPLIT_WALK_H
#define LOOPSPLIT_WALK_H

#include "analysis/proof/facts.h"

typedef enum { OUTER_FIRST, INNER_FIRST } LoopOrder;
/* Visits the loops that are active now. True if any visit changed the nest. */
bool rewrite_loops(Nest *nest, LoopOrder order, bool (*rewrite)(Nest *, Stmt *));
/* Applies the rewriter to every operand in the region. */
void rewrite_operands(Region *region, AtomRewriter *rewriter, void *context);
/* Visits all that lowering will emit, with the facts that held before any visit. */
void visit_with_facts(Nest *nest, Region *region, Facts facts, void (*visit)(Nest *, Stmt *, Facts));
/* Uses that `e` equals the constant throughout the statement. */
void assume_constant(Nest *nest, Stmt *stmt, const Expr *e, long value);

#endif
