// Under -ffast-math GCC may estimate a division in floating point. That of integers stays exact and quiet.
// flags: -ffast-math
// rewrites: 2
// remarks: 2 replaced .* with an exact division in floating point
// needs-x86: yes
#include "harness.h"
#include <fenv.h>

NOIPA void shorts(uint16_t *restrict y, const uint16_t *x, const uint16_t *d, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] / d[i];
}

NOIPA void three_by_one(unsigned *restrict y, const int *x, int fixed, const int *d, int n) {
#pragma loopsplit
  for (int row = 0; row < n / 64; row++)
    for (int i = 0; i < n; i++) y[i] += (unsigned)(x[i] / d[i]) + x[n + i] / d[i] * 3U + fixed / d[i] * 5U;
}

int main(void) {
  static uint16_t y[256], x[256], d[256];
  static int wide[512], by[256];
  feclearexcept(FE_ALL_EXCEPT);
  for (int round = 0; round < 255; round++) {
    for (int i = 0; i < 256; i++) {
      by[i] = d[i] = (uint16_t)(round % 2 ? i + 1 : round * 256 + i + 1);
      x[i] = (uint16_t)(UINT16_MAX / d[i] * d[i] - round / 2 % 2);
      wide[i] = INT_MAX / by[i] * by[i] - round / 2 % 2, wide[256 + i] = -wide[i];
    }
    shorts(y, x, d, 256), three_by_one(out, wide, 720720 * round, by, 256);
    for (int i = 0; i < 256; i++) put(y[i]);
    flush();
  }
  report("flags", fetestexcept(FE_ALL_EXCEPT));
}
