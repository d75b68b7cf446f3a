// flags: -fwrapv
// Signed counters and dividends wrap from INT_MAX to INT_MIN in mid-loop.
// rewrites: 3
// falls-back: an index may wrap around
// falls-back: the divisor is not positive
#include "harness.h"

NOIPA void plus(unsigned *o, int n, int k, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = (i + k) / d * 31 + (i + k) % d;
}

NOIPA void counter(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo; i != hi; i++) *o++ = i / d * 31 + i % d;
}

NOIPA void until_negative(unsigned *o, int lo, int d) {
#pragma loopsplit
  for (int i = lo; i > 0; i += 3) *o++ = i / d * 31 + i % d;
}

NOIPA void times(unsigned *o, int n, int a, long d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = i * a / d * 31 + i * a % d;
}

int main(void) {
  EACH (int, d, 1, 3, 32, 37, -37, INT_MAX, INT_MIN) {
    EACH (int, n, 0, 1, 100, 250)
      EACH (int, back, 0, 1, 36, 99, 100, 249, 500) {
        SLOW_IF(d < 0 || n - 1 > back, plus(out, n, INT_MAX - back, d)), flush();
        SLOW_IF(d < 0 || n > back, counter(out, INT_MAX - back, INT_MAX - back + n, d)), flush();
        SLOW_IF(d < 0, until_negative(out, INT_MAX - back, d)), flush();
        EACH (int, a, 1, 1 << 24, INT_MAX, INT_MIN, -123456789)
          SLOW_IF(d < 0 || a < 0 || (n - 1LL) * a > INT_MAX, times(out, n, a, d)), flush();
      }
    report("d", d);
  }
  return 0;
}
