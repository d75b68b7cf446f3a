/* GroupNorm's apply step on 320 channels in groups of 10, beside a twin that tabulates each channel's
 * statistics. */
#include "../kernels/harness.h"

KERNEL apply(float *y, const float *x, const float *mean, const float *rstd, const float *gamma,
             const float *beta, int pixels, int channels, int d) {
#ifdef BY_HAND
  enum { BLOCK = 1024 };
  _Alignas(64) float m[BLOCK + 8], s[BLOCK + 8];
  for (int first = 0; first < channels; first += BLOCK) {
    int width = channels - first < BLOCK ? channels - first : BLOCK;
    for (int c = 0, g = first / d, end = d - first % d; c < width; c = end, end += d, g++)
      for (int at = c; at < end && at < width; at += 8)
        for (int k = 0; k < 8; k++) m[at + k] = mean[g], s[at + k] = rstd[g];
    for (long p = 0; p < pixels; p++) {
      long at = p * channels + first;
#pragma GCC ivdep
      for (long c = 0; c < width; c++)
        y[at + c] = (x[at + c] - m[c]) * s[c] * gamma[first + c] + beta[first + c];
    }
  }
#else
#pragma loopsplit
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < channels; c++)
      y[p * channels + c] = (x[p * channels + c] - mean[c / d]) * rstd[c / d] * gamma[c] + beta[c];
#endif
}

int main(void) {
  int pixels = opaque(64), channels = opaque(320), count = pixels * channels;
  float *x = random_floats(count), *y = random_floats(count), *mean = random_floats(channels),
        *rstd = random_floats(channels), *gamma = random_floats(channels), *beta = random_floats(channels);
  MEASURE(apply(y, x, mean, rstd, gamma, beta, pixels, channels, opaque(10)), y, count * sizeof *y);
}

// limit: c / d => 0
