// Indices from data of either sign in 32 bits, and blends of bytes at the ends of their range.
// rewrites: 8
#include "harness.h"

static int grid[16][24];

NOIPA void gather(int *restrict y, const int *lut, const int *a, const short *b, int w, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = lut[a[i] * w + b[i]] ^ a[i / d];
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] += lut[i % d - a[i]] + lut[(i / d - 9) * w + b[i]];
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] ^= grid[a[i] + 7][b[i] + 7] + b[i / d];
}

// Only the whole index fits an int.
NOIPA void far_apart(int *restrict y, const int *lut, const int *a, int k, long far, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = lut[k + a[i] * 2] + lut[a[i] * 3L + far] + i / d;
}

NOIPA void blend(uint8_t *restrict y, const uint8_t *a, const uint8_t *b, const uint8_t *w, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = (a[i] * w[i / d] + b[i] * (255 - w[i / d]) + 127) / 255;
    // This one passes 16 bits, and the next has its extreme between the ends of its weight.
#pragma loopsplit
  for (int i = 0; i < n; i++) y[n + i] = (a[i] * w[i / d] + b[i] * (258 - w[i / d]) + 127) / 259;
#pragma loopsplit
  for (int i = 0; i < n; i++) y[2 * n + i] = (w[i / d] * (255 - w[i / d]) * 8 + a[i]) / 511;
#pragma loopsplit
  for (int i = 0; i < n; i++) y[3 * n + i] = (a[i / 64] * (64 - i % 64) + b[i / 64] * (i % 64) + 32) >> 6;
}

int main(void) {
  static int lut[8192], a[256], far[256];
  static short b[256];
  static uint8_t bytes[3][256];
  for (int i = 0; i < 8192; i++) lut[i] = grid[i % 16][i / 16 % 24] = i * 40503;
  for (int i = 0; i < 256; i++) {
    a[i] = i * i % 15 - 7, b[i] = (short)(i * 5 % 13 - 7), far[i] = a[i] + 1000000000;
    for (int k = 0; k < 3; k++) bytes[k][i] = (uint8_t)((i + k) % 5 < 2 ? 255 : i * i * (k + 3) / 7);
  }
  EACH (int, d, 1, 2, 3, 8, 40, 128) {
    EACH (int, n, 65, 200, 256) {
      gather((int *)out, lut + 4096, a, b, d % 2 ? 16 : -16, n, d), flush();
      far_apart((int *)out, lut + 4096, far, -2000000000, -3000000000L, n, d), flush();
      blend((uint8_t *)out, bytes[0], bytes[1], bytes[2], n, d), flush();
    }
    report("d", d);
  }
  return 0;
}
