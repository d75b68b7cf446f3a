/* What `audit` needs to know of the input. */
#ifndef LOOPSPLIT_AUDIT_H
#define LOOPSPLIT_AUDIT_H

#include "analysis/ir/ir.h"

/* Call before any pass. */
void record_slow_divisions(Nest *nest);

#endif
