/* What the policy uses of the report. */
#ifndef LOOPSPLIT_CORE_REPORT_H
#define LOOPSPLIT_CORE_REPORT_H

#include "transforms/policy/policy.h"

/* parts.c: gives the source loops their innermost loops of the finished nest. */
void collect_parts(SourceFunction *function, Nest *nest, Attempt *attempt);

/* rows.c: adds a row for each loop that `report`, `record` or `require(simd)` concerns. */
void collect_rows(SourceFunction *function, const List *findings);

#endif
