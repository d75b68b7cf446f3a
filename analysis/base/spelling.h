/* Suggestions for misspelt clauses, arguments and passes. */
#ifndef LOOPSPLIT_SPELLING_H
#define LOOPSPLIT_SPELLING_H

#include "analysis/base/arena.h"

/* Returns "; did you mean 'x'?" for the nearest of the null-terminated choices, or "". */
const char *did_you_mean(Arena *arena, const char *word, const char *const *choices);

#endif
