/* A line `#pragma loopsplit`, from its tokens to its clauses in one function or instance of a template. */
#ifndef LOOPSPLIT_LINES_H
#define LOOPSPLIT_LINES_H

#include "plugin/glue.h"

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

#endif
