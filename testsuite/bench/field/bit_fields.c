/* Reads fields of 1, 2 or 4 bits one bit at a time. The inner loop runs once to four times. */
#include "../kernels/harness.h"

KERNEL expand(const unsigned char *restrict in, unsigned char *restrict out, size_t n, size_t depth) {
#ifndef BY_HAND
  size_t cursor = 0;
  for (size_t i = 0; i < n; i++) {
    unsigned value = 0;
#pragma loopsplit
    for (size_t b = 0; b < depth; b++, cursor++)
      value = value << 1 | (in[cursor >> 3] >> (7 - (cursor & 7)) & 1);
    out[i] = value;
  }
#else
  for (size_t i = 0, cursor = 0; i < n; i++, cursor += depth)
    out[i] = in[cursor >> 3] >> (8 - depth - (cursor & 7)) & ((1u << depth) - 1);
#endif
}

int main(void) {
  int n = opaque(16000);
  unsigned char *in = random_bytes(n), *out = random_bytes(n);
  MEASURE(expand(in, out, n, opaque(1)), out, n);
}

// limit: in[cursor >> 3] >> (7 - (cursor & 7)) => in[b]
