// (i * a + k) / b with a zero, negative or larger than b; the dividend fits on every iteration
// but not on the one after the last.
// rewrites: 2
// falls-back: the divisor is not positive
#include "harness.h"

NOIPA void resample(unsigned *o, int n, int a, int k, int b) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = (i * a + k) / b * 31u + (i * a + k) % b;
}

NOIPA void wide(unsigned *o, int n, int a, int b) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = (int64_t)i * a / b;
}

NOIPA void constant(unsigned *o, int lo, int hi) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = i * 147 / 160 * 31u + i * 3 / 2 + (i * 6 + 1) % 4;
}

NOIPA void guarded(unsigned *o, int n, int a, int b, int valid) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (i < valid) o[i] = i * a / b;
}

int main(void) {
  EACH (int, b, 1, 2, 7, 160, 1000, -7, INT_MAX - 1, INT_MAX) {
    EACH (int, a, 0, 1, -1, 2, 7, 14, 147, -147, 1001)
      EACH (int, k, -5000, -1, 0, 3)
        EACH (int, n, 0, 1, 250) SLOW_IF(b < 0, resample(out, n, a, k, b)), flush();
    EACH (int, n, 2, 3, 100, 250) {
      int a = INT_MAX / (n - 1);
      SLOW_IF(b < 0, resample(out, n, a, 0, b)), flush();
      SLOW_IF(b < 0, resample(out, n, -a, 0, b)), flush();
      SLOW_IF(b < 0, resample(out, n, a, INT_MIN, b)), flush();
      SLOW_IF(b < 0, guarded(out, 256, a, b, n)), flush();
      SLOW_IF(b < 0, wide(out, n, INT_MAX, b)), flush();
      SLOW_IF(b < 0, wide(out, n, INT_MIN, b)), flush();
      constant(out, -n / 2, n / 2), flush(), constant(out, INT_MAX / 147 - n + 1, INT_MAX / 147 + 1), flush();
    }
    report("b", b);
  }
  return 0;
}
