/* The shape of an innermost loop: how it walks memory, and what it carries from one iteration to the next. */
#ifndef LOOPSPLIT_SHAPES_H
#define LOOPSPLIT_SHAPES_H

#include "analysis/ir/ir.h"

/* The names of the loop's features, such as "falling dense load" or "ordered total", each once. */
List loop_shape(Nest *nest, Stmt *loop);
/* True if it stores to one dense array, carries nothing and has no other effect, as `memcpy` or `memset`
 * would. */
bool loop_only_moves(Nest *nest, Stmt *loop);

#endif
