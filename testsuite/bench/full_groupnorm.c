// flags: -fopenmp
/* Usage: full_groupnorm THREADS. GroupNorm's apply step at 2 x 96 x 96 x 960, far beyond the caches.
   With -DNO_DIVISION it is the limit that memory sets. */
#include "kernels/harness.h"

#ifdef NO_DIVISION
#define GROUP(c) 0
#else
#define GROUP(c) ((c) / d)
#endif

KERNEL groupnorm(const float *x, const float *gamma, const float *beta, const float *mean, const float *rstd,
                 float *y, long pixels, int d, int threads) {
#pragma loopsplit
#pragma omp parallel for num_threads(threads)
  for (long p = 0; p < 2 * pixels; p++)
    for (int c = 0; c < 960; c++)
      y[p * 960 + c] =
          (x[p * 960 + c] - mean[p / pixels * 32 + GROUP(c)]) * rstd[p / pixels * 32 + GROUP(c)] * gamma[c] +
          beta[c];
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  size_t count = 2UL * 96 * 96 * 960;
  float *x = random_floats(count), *y = random_floats(count), *gamma = random_floats(960),
        *beta = random_floats(960), *mean = random_floats(64), *rstd = random_floats(64);
  MEASURE(
      groupnorm(x, gamma, beta, mean, rstd, y, opaque(96 * 96), opaque(30), (int)strtol(argv[1], NULL, 10)),
      y, count * sizeof *y);
}
