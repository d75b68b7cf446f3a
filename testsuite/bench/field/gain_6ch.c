/* A gain for each channel of interleaved audio. */
#include "../kernels/harness.h"

KERNEL gain(float *buf, const float *g, size_t n, int channels) {
#ifndef BY_HAND
#pragma loopsplit
  for (size_t i = 0; i < n; i++) buf[i] *= g[i % channels];
#else
  float wide[8 * 16]; /* the gains repeated, so that a block is whole vectors; channels <= 16 */
  size_t block = 8 * channels, i = 0;
  for (size_t j = 0, c = 0; j < block; j++, c = c + 1 == channels ? 0 : c + 1) wide[j] = g[c];
  for (; i + block <= n; i += block)
    for (size_t j = 0; j < block; j++) buf[i + j] *= wide[j];
  for (size_t j = 0; i < n; i++, j++) buf[i] *= wide[j];
#endif
}

int main(void) {
  int n = opaque(6 * 1024), channels = opaque(6);
  float *buf = random_floats(n), g[16];
  for (int c = 0; c < 16; c++) g[c] = c % 3 ? 1 : -1;
  MEASURE(gain(buf, g, n, channels), buf, 4 * n);
}

// limit: i % channels => 0
