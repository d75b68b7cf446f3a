/* What the pragma's handler needs of the C and C++ front ends. */
#ifndef LOOPSPLIT_FRONT_END_H
#define LOOPSPLIT_FRONT_END_H

#include "plugin/glue.h"

/* words.cc: watches the preprocessor for what never reaches the pragma's handler. */
/* Notes each macro that has the name of a clause, and warns of `#pragma LOOPSPLIT` and the like. */
void watch_preprocessor();
/* While it is not allowed, `_Pragma` is a plain name. The C parser crashes on a pragma inside a pragma. */
void allow_pragma_operator(bool allowed);
/* The words of clauses that macros replaced from the line of `first` to that of `last`. */
List replaced_words(Arena *arena, location_t first, location_t last, bool only_erased);

/* lines.cc: a pragma's line, from its tokens to its clauses in one function or instance of a template. */
struct PragmaLine {
  location_t location;
  const char *text;
  std::vector<tree> operands; /* The value of each name and size in its factors. */
  tree arrays; /* A list of its array names. The purpose is null for one that is not declared there. */
};

/* Reads the line that the parser is on, and adds an unbound hint unless it is wrong. */
void read_line();
bool is_cut(tree node);
/* Reads the hint at `at` and those stacked on it, and removes all but the first. */
std::vector<PragmaLine> take_lines(tree_stmt_iterator at);
/* False after an error. */
bool join_lines(Arena *arena, const std::vector<PragmaLine> &lines, Clauses *clauses);

/* statements.cc: the statements of the C and C++ front ends, before they are lowered. */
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

/* return_slot.cc: C++ builds a returned variable in the caller's memory, where no clause can reach it. */
/* Has `return` copy the variable. False if a constructor or a destructor could tell. */
bool keep_out_of_return_slot(tree function, tree variable);

#endif
