// With 'only', the listed divisors take the fast path and all others the original loop.
// rewrites: 2
// remarks: 2 added a version
// falls-back: the divisor is not an expected one
#include "harness.h"

NOIPA void one(unsigned *restrict o, const unsigned *by_q, int n, int d) {
#pragma loopsplit expect(32) only
  for (int i = 0; i < n; i++) o[i] *= by_q[i / d];
}

NOIPA void several(unsigned *restrict o, const unsigned *by_r, int rows, int n, int d) {
#pragma loopsplit only, expect(3, 32)
  for (int p = 0; p < rows; p++)
    for (int i = 0; i < n; i++) o[p * n + i] += by_r[i % d];
}

int main(void) {
  unsigned values[128];
  for (unsigned i = 0; i < 128; i++) values[i] = 2 * i * i + 3;
  EACH (int, d, 1, 3, 31, 32, 33) {
    EACH (int, n, 1, 32, 50, 128) {
      SLOW_IF(d != 32, one(out, values, n, d)), flush();
      SLOW_IF(d != 32 && d != 3, several(out, values, 2, n, d)), flush();
    }
    report("d", d);
  }
  return 0;
}
