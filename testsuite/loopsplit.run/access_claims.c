// One location under two alignments or two types. Each claim holds only where its access runs.
// Loop distribution alone reorders the last case, in plain GCC too.
// flags: -fno-tree-loop-distribution
// rewrites: 6
// falls-back: the arrays may overlap
#include "harness.h"
#include <stdlib.h>
#include <string.h>

typedef float Aligned __attribute__((vector_size(16)));
typedef float Unaligned __attribute__((vector_size(16), aligned(4)));

NOIPA void pool(float *sums, const Aligned *x, int n, int d, int aligned) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float *p = sums + 4 * (i / d);
    Aligned old = aligned ? *(Aligned *)p : *(Unaligned *)p;
    *(Unaligned *)p = old + x[i];
  }
}

NOIPA void aligned_first(float *sums, const Aligned *restrict x, int n, int d, int aligned) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float *p = sums + 4 * (i / d);
    if (aligned && x[i][0] > 0) *(Aligned *)p = x[i];
    *(Unaligned *)p += x[i];
  }
}

/* GCC itself moves this location into a register, once the loop is split. */
NOIPA void either_store(float *sums, const Aligned *restrict x, unsigned n, int d, int aligned) {
#pragma loopsplit
  for (unsigned i = 0; i < n; i += 2) {
    float *p = sums + 4 * (i / d);
    Aligned old = aligned ? *(Aligned *)p : *(Unaligned *)p;
    if (aligned)
      *(Aligned *)p = old + x[i];
    else
      *(Unaligned *)p = old - x[i];
  }
}

NOIPA long long two_stores(void *cells, long long *first, const int *restrict x, int n, int d) {
  *first = 1;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    void *cell = (char *)cells + 8 * (long)(i / d);
    *(double *)cell = x[i];
    if (x[i] > 0) *(long long *)cell = 2LL * x[i];
  }
  return *first;
}

NOIPA void copied_divisor(unsigned *y, float *z, unsigned *size, unsigned n) {
#pragma loopsplit
  for (unsigned i = 0; i < n; i++) {
    y[i] = i / *size;
    z[i] = 2.0f;
    unsigned now;
    memcpy(&now, size, sizeof now);
    y[i] += now;
  }
}

/* Each cell is read as an integer, and becomes a float one iteration later. */
NOIPA unsigned retyped(float *to, const unsigned *from, long n, long d) {
  unsigned total = 0;
#pragma loopsplit
  for (long i = 0; i < n; i++) {
    to[i] = 1.5f;
    total += from[i % d];
  }
  return total;
}

int main(void) {
  static float sums[64] __attribute__((aligned(16)));
  static Aligned x[64];
  static int small[64];
  for (int i = 0; i < 64; i++) x[i] = (Aligned){1, 2, 3, 4}, small[i] = 21;
  EACH (int, offset, 0, 1) {
    pool(sums + offset, x, 64, 16, !offset), aligned_first(sums + offset, x, 64, 16, !offset);
    EACH (int, d, 4, 5, 8, 16) either_store(sums + offset, x, 57, d, !offset);
    printf("%g\n", sums[1]);
  }
  long long *cells = calloc(64, 8);
  printf("%lld\n", two_stores(cells, cells, small, 64, 16));
  EACH (int, at, 64, 31) {
    unsigned *words = (unsigned *)cells;
    words[at] = 16;
    SLOW_IF(at < 32, copied_divisor(out, (float *)cells, words + at, 32)), flush(), report("copied", at);
    for (int i = 0; i < 128; i++) words[i] = i;
    SLOW_IF(at < 32, printf("%u\n", retyped((float *)cells, words + (at == 64 ? 64 : 1), 60, 60)));
  }
  free(cells);
}
