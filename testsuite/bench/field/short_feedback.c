/* A comb filter whose ring has a mask, and whose delay is a little longer than a vector. */
#include "../kernels/harness.h"

KERNEL comb(float *ring, const float *in, int n, int delay, int mask) {
#pragma loopsplit
  for (int i = 0; i < n; i++) ring[(i + delay) & mask] = ring[i & mask] * 0.5f + in[i];
}

int main(void) {
  int n = opaque(4096);
  float *ring = random_floats(256), *in = random_floats(n);
  MEASURE(comb(ring, in, n, opaque(11), opaque(255)), ring, 256 * sizeof *ring);
}

// limit: (i + delay) & mask => i & 255
