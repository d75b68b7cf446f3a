/* The split, for the passes that need one of their own. */
#ifndef LOOPSPLIT_SPLIT_H
#define LOOPSPLIT_SPLIT_H

#include "analysis/loops/divisions.h"

/* `always` leaves no copy for short trip counts, and peels partial groups in any loop. */
bool split_loop(Nest *nest, Stmt *loop, const Division *division, bool always);

#endif
