/* Small questions about GIMPLE that all parts of the glue ask. */
#ifndef LOOPSPLIT_QUERIES_H
#define LOOPSPLIT_QUERIES_H

#include "plugin/glue.h"

/* True for integer division, remainder, right shift and mask. */
bool stmt_divides(const gimple *stmt);
bool stmt_uses_divider(const gimple *stmt);
bool is_index_type(tree type);
/* The SSA names that a statement reads, each once. */
std::vector<tree> names_read_by(gimple *stmt);
/* For `walk_tree`: adds SSA names to a vector, each once. */
tree collect_name(tree *node, int *descend, void *names);
std::vector<gimple *> statements_in(class loop *loop);
/* Searches the whole function. */
std::vector<gimple *> statements_where(bool (*wanted)(const gimple *));
/* A list of one input or output, for an `asm`. */
vec<tree, va_gc> *asm_operand(const char *constraint, tree value);

#endif
