/* Unpacks packed 12-bit sensor samples. */
#include "../kernels/harness.h"

KERNEL unpack(const uint8_t *restrict in, uint16_t *restrict out, int n) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int byte = i * 12 / 8, shift = i * 12 % 8;
    out[i] = (in[byte] | in[byte + 1] << 8) >> shift & 0xfff;
  }
#else
  for (int g = 0; g < n / 2; g++) { /* n is even */
    out[2 * g] = (in[3 * g] | in[3 * g + 1] << 8) & 0xfff;
    out[2 * g + 1] = (in[3 * g + 1] | in[3 * g + 2] << 8) >> 4;
  }
#endif
}

int main(void) {
  int n = opaque(8000);
  uint8_t *in = random_bytes(2 * n);
  uint16_t *out = random_bytes(2 * n);
  MEASURE(unpack(in, out, n), out, 2 * n);
}

// limit: i * 12 / 8 => i
// limit: i * 12 % 8 => 4
