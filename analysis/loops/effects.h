/* What statements do. */
#ifndef LOOPSPLIT_EFFECTS_H
#define LOOPSPLIT_EFFECTS_H

#include "analysis/ir/ir.h"

/* True if it computes nothing at run time. */
bool stmt_is_annotation(const Stmt *stmt);
/* True if running it in vain cannot be seen from outside `scope`. Guards follow only such statements. */
bool stmt_is_preamble(const Stmt *stmt, const Region *scope);
/* True if control may fail to reach the statement after it. */
bool stmt_may_leave(const Stmt *stmt);
bool region_falls_through(const Region *region);
/* The union of the flags of all opaque statements in the region. */
unsigned region_effects(const Region *region);
/* True for a call that may set errno, and for an access that may be of it. */
bool stmt_touches_errno(const Stmt *stmt);
/* True if opaque statements with these flags may store where the access touches. */
bool effects_may_change(unsigned effects, const Stmt *access);
/* True if nothing in the region can tell when, or how often, its math calls run. */
bool errno_has_one_value(const Region *region);
/* True if control can leave the region other than at its end. */
bool region_has_exit(const Region *region);
bool region_uses(const Region *region, StmtKind kind, const Symbol *target);
bool stmt_uses(const Stmt *stmt, StmtKind kind, const Symbol *target);
/* True if the statement, or one in it, has the symbol in an operand. Annotations do not count. */
bool tree_uses(const Stmt *stmt, const Symbol *symbol);
/* True if a value that the loop leaves in the variable may be read. */
bool variable_is_read_after(const Symbol *variable, const Stmt *loop);

#endif
