/* Expands 2- or 4-bit codes with a scale for each group; the helper aborts on any other width. */
#include "../kernels/harness.h"

static inline int code(const uint8_t *p, int at, int bits) {
  if (bits == 4) return (p[at / 2] >> at % 2 * 4 & 15) - 8;
  if (bits == 2) return (p[at / 4] >> at % 4 * 2 & 3) - 2;
  abort();
}

KERNEL expand(float *y, const uint8_t *p, const float *scale, int n, int group, int bits) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = code(p, i, bits) * scale[i / group];
#else
  if (bits != 4 || group % 2) {
    for (int i = 0; i < n; i++) y[i] = code(p, i, bits) * scale[i / group];
    return;
  }
  for (int g = 0; g < n / group; g++, y += group, p += group / 2) {
    float s = scale[g];
    for (int k = 0; k < group / 2; k++) {
      int v = p[k];
      y[2 * k] = ((v & 15) - 8) * s;
      y[2 * k + 1] = ((v >> 4) - 8) * s;
    }
  }
#endif
}

int main(void) {
  int n = 32768;
  float *s = random_floats(n), *y = random_floats(n);
  uint8_t *p = random_bytes(n);
  MEASURE(expand(y, p, s, opaque(n), opaque(128), opaque(4)), y, n * sizeof *y);
}

// limit: code(p, i, bits) * scale[i / group] => p[i] * scale[0]
