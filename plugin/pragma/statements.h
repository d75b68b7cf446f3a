/* The statements of the C and C++ front ends, before they are lowered. */
#ifndef LOOPSPLIT_STATEMENTS_H
#define LOOPSPLIT_STATEMENTS_H

#include "plugin/glue.h"

bool is_openmp_loop(tree node);
/* True for an OpenMP construct whose body becomes a function. */
bool is_outlined(tree node);
/* Null for what is no loop. */
tree *body_of_loop(tree node);
/* True for `do { } while (0)` and `while (0)`. */
bool never_repeats(tree loop);
bool ends_by_its_test(tree loop);
bool divides_by_variable(tree node);
/* Each `return`, and each `goto` to a label outside. */
std::vector<tree *> jumps_out_of(tree *body);
/* Where the statement stands, which is at or after `at`. */
tree *place_of(tree statement, tree_stmt_iterator at);
tree in_sequence(tree first, tree second);

#endif
