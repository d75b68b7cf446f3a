/* Foresees GCC's loop interchange, which any rewrite of the nest would prevent. */
#ifndef LOOPSPLIT_INTERCHANGE_H
#define LOOPSPLIT_INTERCHANGE_H

#include "analysis/ir/ir.h"

/* True if the nest is two counted loops that GCC would swap. */
bool nest_invites_interchange(Nest *nest);

#endif
