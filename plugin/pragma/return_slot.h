/* C++ builds a variable that a function returns in the caller's memory, where no clause can reach it. */
#ifndef LOOPSPLIT_RETURN_SLOT_H
#define LOOPSPLIT_RETURN_SLOT_H

#include "plugin/glue.h"

/* Has `return` copy the variable. False if a constructor or a destructor could tell. */
bool keep_out_of_return_slot(tree function, tree variable);

#endif
