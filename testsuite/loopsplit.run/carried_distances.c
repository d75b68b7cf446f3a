// Updates in place at a constant distance, with periods that are unrolled and vectorized across.
// rewrites: 12
#include "harness.h"

#define AT_DISTANCE(K)                                                                                       \
  NOIPA void ahead_##K(unsigned *a, const unsigned *restrict b, int n, int d) {                              \
    _Pragma("loopsplit") for (int i = 0; i < n; i++) a[i + K] = a[i] + b[i % d];                             \
  }

AT_DISTANCE(1)
AT_DISTANCE(4)
AT_DISTANCE(5)
AT_DISTANCE(7)
AT_DISTANCE(8)
AT_DISTANCE(13)
AT_DISTANCE(28)

NOIPA void period_five(unsigned *a, const unsigned *restrict b, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) a[i + 7] = a[i] * 3 + b[i % 5] + d;
}

NOIPA void falling(unsigned *a, const unsigned *restrict b, int n, int d) {
#pragma loopsplit
  for (int i = n - 1; i >= 0; i--) a[i] = a[i + 4] + b[i % d];
}

NOIPA void stored_twice(unsigned *a, const unsigned *restrict b, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) a[i + 7] = b[i % d], a[i] += i;
}

NOIPA void overwritten(unsigned *a, const unsigned *restrict b, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) a[i] = b[i % 3], a[i + 4] = b[i % 3] + d;
}

// flags: -fopenmp-simd
NOIPA void promised(unsigned *a, const unsigned *restrict b, int n, int d) {
#pragma loopsplit
#pragma omp simd safelen(4)
  for (int i = 0; i < n; i++) a[i + 4] = a[i] + b[i % d];
}

int main(void) {
  static const unsigned b[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
  void (*const updates[])(unsigned *, const unsigned *, int,
                          int) = {ahead_1,  ahead_4,     ahead_5, ahead_7,      ahead_8,     ahead_13,
                                  ahead_28, period_five, falling, stored_twice, overwritten, promised};
  for (int k = 0; k < 12; k++) {
    for (int d = 1; d <= 8; d++)
      EACH (int, n, 12, 47, 200) updates[k](out, b, n, d), flush();
    report("update", k);
  }
}
