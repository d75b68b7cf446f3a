/* C++ builds a variable that a function returns in the caller's memory, where no clause can reach it. */
#ifndef LOOPSPLIT_RETURN_SLOT_H
#define LOOPSPLIT_RETURN_SLOT_H

#include "plugin/glue.h"

/* Has `return` copy the variable. False if that would run a constructor or a destructor. */
bool keep_out_of_return_slot(tree variable);

#endif
