// flags: -fopenmp -fmath-errno -fplugin-arg-loopsplit-report
// GroupNorm as a tensor compiler emits it.
// vector-loops: 1
// final-has: sqrtf
#include <loopsplit.h>
#include <math.h>

void groupnorm(const float *x, const float *mean, const float *variance, float *y, long batch, long side,
               long d) {
#pragma loopsplit require
#pragma omp parallel for collapse(2)
  for (long n = 0; n < batch; n++)
    for (long h = 0; h < side; h++)
#pragma GCC ivdep
      // note: split on .*; vectorized if .*guarded at run time:
      for (long c = 0; c < 960; c++) {
        long g = 32 * n + loopsplit_floor_div(c, d);
        long at = c + 960 * (h + n * (side * side / side));
        y[at] = (x[at] - mean[g]) / sqrtf(variance[g]);
      }
}
