/* A delay whose read and write cursors share one ring. */
#include "../kernels/harness.h"

KERNEL delay(float *ring, const float *in, float *out, int n, int size, int at, int lag) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    ring[(at + i) % size] = in[i];
    out[i] = in[i] + 0.5f * ring[(at + i - lag + size) % size];
  }
#else
  for (int i = 0, w = at % size, r = (at - lag + size) % size; i < n;) {
    int run = n - i;
    if (run > size - w) run = size - w;
    if (run > size - r) run = size - r;
    for (int j = 0; j < run; j++) {
      ring[w + j] = in[i + j];
      out[i + j] = in[i + j] + 0.5f * ring[r + j];
    }
    i += run, w = w + run == size ? 0 : w + run, r = r + run == size ? 0 : r + run;
  }
#endif
}

int main(void) {
  int n = opaque(2048), size = opaque(3000);
  float *ring = random_floats(size), *in = random_floats(n), *out = random_floats(n);
  MEASURE(delay(ring, in, out, n, size, opaque(2000), opaque(441)), out, 4 * n);
}

// limit: (at + i) % size => i
// limit: (at + i - lag + size) % size => i
