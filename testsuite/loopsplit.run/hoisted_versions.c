// A version's test is simplified by what holds at its loop, and then moves out to where that is not known.
// rewrites: 2
// falls-back: the divisor is not positive
// falls-back: an inner loop is empty
#include "harness.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

NOIPA void expected(unsigned *restrict o, unsigned *restrict seen, int m, int n, int d, int e, int p) {
#pragma loopsplit expect(2)
  for (int row = 0; row < m; row++) {
    int g = MAX(e, p + d);
    seen[row] = g;
    if (e > p + 5)
      for (int i = 0; i < n; i++) o[i] += i / g;
    for (int i = 0; i < n; i++) o[i] += i / d;
  }
}

NOIPA void short_period(unsigned *restrict o, unsigned *restrict seen, int m, int n, int d, int e, int p) {
#pragma loopsplit
  for (int row = 0; row < m; row++) {
    int g = MAX(e, p + d);
    seen[row] = g;
    if (e > p + d)
      for (int i = 0; i < n; i++) o[i] += i / g;
  }
}

int main(void) {
  EACH (int, d, -2, 1, 2, 3) {
    EACH (int, e, 1, 2, 4, 20)
      EACH (int, p, -8, 0, 10) {
        SLOW_IF(d < 0 || e <= p + 5, expected(out, out + 200, 3, 100, d, e, p)), flush();
        SLOW_IF(e <= p + d, short_period(out, out + 200, 3, 100, d, e, p)), flush();
      }
    report("d", d);
  }
  return 0;
}
