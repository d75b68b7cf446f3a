/* Expands 2-bit samples, fetching a byte at every fourth. */
#include "../kernels/harness.h"

KERNEL expand(const uint8_t *in, uint8_t *out, unsigned n, uint8_t scale) {
#ifndef BY_HAND
  uint8_t held = 0;
#pragma loopsplit
  for (unsigned i = 0; i < n; i++) {
    if (i % 4 == 0) held = *in++;
    *out++ = (held & 3) * scale;
    held >>= 2;
  }
#else
  for (size_t g = 0; g < n / 4; g++) { /* n is a multiple of 4 */
    uint8_t held = in[g];
    for (int r = 0; r < 4; r++) out[4 * g + r] = (held >> 2 * r & 3) * scale;
  }
#endif
}

int main(void) {
  int n = opaque(16000);
  uint8_t *in = random_bytes(n), *out = random_bytes(n);
  MEASURE(expand(in, out, n, opaque(85)), out, n);
}

// limit: i % 4 == 0 => 1
