/* Bilinear scaling with exact integer coordinates. */
#include "../kernels/harness.h"

KERNEL scale(const uint8_t *restrict src, uint8_t *restrict dst, int sw, int sh, int dw, int dh) {
#ifndef BY_HAND
#pragma loopsplit
  for (int y = 0; y < dh; y++)
    for (int x = 0; x < dw; x++) {
      int sx = x * (sw - 1) / dw, fx = x * (sw - 1) % dw * 256 / dw;
      int sy = y * (sh - 1) / dh, fy = y * (sh - 1) % dh * 256 / dh;
      const uint8_t *p = src + sy * sw + sx;
      dst[y * dw + x] =
          ((p[0] * (256 - fx) + p[1] * fx) * (256 - fy) + (p[sw] * (256 - fx) + p[sw + 1] * fx) * fy) >> 16;
    }
#else
  int at[dw], frac[dw]; /* columns do not depend on the row */
  for (int x = 0; x < dw; x++) at[x] = x * (sw - 1) / dw, frac[x] = x * (sw - 1) % dw * 256 / dw;
  for (int y = 0; y < dh; y++) {
    int sy = y * (sh - 1) / dh, fy = y * (sh - 1) % dh * 256 / dh;
    for (int x = 0; x < dw; x++) {
      const uint8_t *p = src + sy * sw + at[x];
      int fx = frac[x];
      dst[y * dw + x] =
          ((p[0] * (256 - fx) + p[1] * fx) * (256 - fy) + (p[sw] * (256 - fx) + p[sw + 1] * fx) * fy) >> 16;
    }
  }
#endif
}

int main(void) {
  int sw = opaque(200), sh = opaque(40), dw = opaque(333), dh = opaque(64);
  uint8_t *src = random_bytes(sw * sh), *dst = random_bytes(dw * dh);
  MEASURE(scale(src, dst, sw, sh, dw, dh), dst, dw * dh);
}

// limit: x * (sw - 1) / dw => x * 153 >> 8
// limit: x * (sw - 1) % dw * 256 / dw => x & 255
