// A round that falls back may read what an earlier round stored in the inlined array.
// rewrites: 5
// falls-back: a read may lie outside the produced range
// falls-back: the arrays may overlap
#include "harness.h"

NOIPA void every_other(unsigned *restrict y, const unsigned *restrict x, int n, int rounds) {
  unsigned t[64];
  for (int r = 0; r < rounds; r++) {
    if (r % 2 == 0)
      for (int i = 0; i < n; i++) t[i] = x[i] * 4 + r;
#pragma loopsplit inline(t)
    for (int i = 0; i < n; i++) y[i] += t[i];
  }
}

NOIPA void short_last_block(unsigned *restrict y, const unsigned *restrict x, int n, int width) {
  unsigned t[64];
  for (int at = 0; at < n; at += width) {
    int count = n - at < width ? n - at : width;
    for (int i = 0; i < count; i++) t[i] = x[at + i] + 1;
#pragma loopsplit inline(t)
    for (int i = 0; i < width; i++) y[i] += t[i];
  }
}

NOIPA void shrinking(unsigned *y, const unsigned *x, int n, int rounds) {
  unsigned t[64];
  for (int r = 0; r < rounds; r++) {
    for (int i = 0; i < n - r; i++) t[i] = x[i] ^ r;
#pragma loopsplit inline(t)
    for (int i = 0; i < n - 1; i++) y[i] += t[i];
  }
}

NOIPA void same_range(unsigned *y, const unsigned *x, int n, int m, int rounds) {
  unsigned t[64];
  for (int r = 0; r < rounds; r++) {
    for (int i = 0; i < n; i++) t[i] = x[i] + r;
#pragma loopsplit inline(t)
    for (int i = 0; i < m; i++) y[i] += t[i] * 3;
  }
}

/* The overlap test of all rounds must not take the last block for a full one. */
NOIPA void neighbours(unsigned *y, const unsigned *x, int n) {
  unsigned t[32];
  for (int at = 0; at < n; at += 32) {
    int count = n - at < 32 ? n - at : 32;
    for (int i = 0; i < count; i++) t[i] = x[at + i] * 3;
#pragma loopsplit inline(t)
    for (int i = 0; i < count - 1; i++) y[at + i] += t[i] + t[i + 1];
  }
}

int main(void) {
  unsigned x[100];
  for (unsigned i = 0; i < 100; i++) x[i] = i * i;
  EACH (int, rounds, 1, 2, 5) {
    SLOW_IF(rounds > 1, every_other(out, x, 8, rounds)), flush(), report("every other", rounds);
    SLOW(short_last_block(out, x, 16 * rounds + 5, 16)), flush(), report("short", rounds);
    SLOW_IF(rounds > 2, shrinking(out, x, 20, rounds)), flush(), report("shrinking", rounds);
    same_range(out, x, 20, 18, rounds), flush(), report("same", rounds);
    int n = 16 * rounds + 7;
    for (int i = 0; i < 2 * n; i++) out[i] = i * i;
    neighbours(out + n, out, n), neighbours(out, out + n, n);
    SLOW(neighbours(out + n - 1, out, n)), flush(), report("neighbours", rounds);
  }
}
