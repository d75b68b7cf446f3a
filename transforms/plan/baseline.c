/* Notes what each innermost loop costs as GCC would compile it, before any pass has changed it. */
#include "transforms/passes.h"

#include <limits.h>

static bool note_baseline(Nest *nest, Stmt *loop) {
  if (!loop_is_innermost(loop) || !loop_has_work(loop)) return false;
  Cycles cycles = iteration_cycles(nest, loop, NULL);
  double hundredths = 100 * (nest->settings.vectorizes && cycles.simd > 0 ? cycles.simd : cycles.scalar);
  as_loop(loop)->baseline = hundredths < INT_MAX ? (long)hundredths + 1 : INT_MAX;
  return false;
}

const Pass baseline_pass = {"baseline", "estimate what the loops cost as they are",
                            .each_loop = note_baseline, .needs = PROPERTY_COUNTED | PROPERTY_UNSPLIT};
