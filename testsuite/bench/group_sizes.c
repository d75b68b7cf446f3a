/* Usage: group_sizes SIZE. GroupNorm's apply step on 64 pixels of 320 channels. With -DNO_DIVISION all
   channels share one mean and scale, which is the limit. */
#include "kernels/harness.h"

enum { PIXELS = 64, CHANNELS = 320 };

#ifdef NO_DIVISION
#define GROUP d
#else
#define GROUP c / d
#endif

KERNEL apply(float *y, const float *x, const float *mean, const float *rstd, const float *gamma,
             const float *beta, int pixels, int channels, int d) {
#pragma loopsplit
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < channels; c++)
      y[p * channels + c] = (x[p * channels + c] - mean[GROUP]) * rstd[GROUP] * gamma[c] + beta[c];
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  int d = (int)strtol(argv[1], NULL, 10), count = PIXELS * CHANNELS;
  float *x = random_floats(count), *y = random_floats(count), *mean = random_floats(CHANNELS),
        *rstd = random_floats(CHANNELS), *gamma = random_floats(CHANNELS), *beta = random_floats(CHANNELS);
  MEASURE(apply(y, x, mean, rstd, gamma, beta, opaque(PIXELS), opaque(CHANNELS), d), y, count * sizeof *y);
}
