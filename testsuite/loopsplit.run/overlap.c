// Input and output overlap: a store may hit mean[i/d] inside its own group, feed the next
// iteration, or hit the accumulator. Every call still runs a split loop.
// rewrites: 6
#include "harness.h"

NOIPA void subtract(unsigned *o, const unsigned *x, const unsigned *mean, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = 3 * x[i] - mean[i / d];
}

NOIPA void tile(unsigned *o, const unsigned *pattern, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = pattern[i % d] + 1;
}

NOIPA void pool(unsigned *sums, const unsigned *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) sums[i / d] += x[i];
}

NOIPA void fold(unsigned *sums, const unsigned *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) sums[i % d] += x[i];
}

NOIPA void transpose(unsigned *o, const unsigned *x, int rows, int d) {
#pragma loopsplit
  for (int i = 0; i < rows * d; i++) o[i % d * rows + i / d] = x[i];
}

NOIPA void own_leader(unsigned *restrict a, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) a[i] += a[i / d * d] + a[i / d];
}

NOIPA void unpack(unsigned char *o, const unsigned char *bits, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = (bits[i >> 3] >> (i & 7) & 1) * 0xa5 + i;
}

int main(void) {
  unsigned *base = out + 64;
  unsigned char *bytes = (unsigned char *)base;
  EACH (int, d, 1, 2, 3, 8, 32, 50) {
    EACH (int, n, 0, 7, 64, 120)
      EACH (int, a, -64, -9, -8, -1, 0, 1, 2, 7, 8, 31, 70) {
        EACH (int, b, -64, -1, 0, 1, 5, 33, 70) subtract(base, base + a, base + b, n, d), flush();
        tile(base, base + a, n, d), flush();
        pool(base, base + a, n, d), flush();
        fold(base, base + a, n, d), flush();
        transpose(base, base + a, n / d, d), flush();
        own_leader(base, n, d), flush();
        unpack(bytes, bytes + a, n), flush();
      }
    report("d", d);
  }
  return 0;
}
