/* Watches the preprocessor for what never reaches the pragma's handler. */
#ifndef LOOPSPLIT_WORDS_H
#define LOOPSPLIT_WORDS_H

#include "plugin/glue.h"

/* Notes each macro that has the name of a clause, and warns of `#pragma LOOPSPLIT` and the like. */
void watch_preprocessor();
/* While it is not allowed, `_Pragma` is a plain name. The C parser crashes on a pragma inside a pragma. */
void allow_pragma_operator(bool allowed);
/* The words of clauses that macros replaced from the line of `first` to that of `last`. */
List replaced_words(Arena *arena, location_t first, location_t last, bool only_erased);

#endif
