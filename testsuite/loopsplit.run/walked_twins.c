// A walk meets one remainder twice, first under a test. A divisor of 1 ends no run for that one alone.
// rewrites: 1
// remarks: 1 split into runs at each carry
#include "harness.h"

NOIPA void twice(unsigned *y, unsigned *z, const unsigned *x, int n, int a, int b, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    if (x[i] > 3) z[i] = i % d;
    if (x[i] == 19) break;
    y[i] = x[i % a] + x[i % b] + i % d;
  }
}

int main(void) {
  static unsigned x[2000], y[2000], z[2000];
  for (int i = 0; i < 2000; i++) x[i] = i / 300;
  EACH (int, d, 1, 2, 50) {
    twice(y, z, x, 2000, 700, 900, d);
    for (int i = 0; i < 2000; i++) put(y[i]), put(z[i]);
    report("d", d);
  }
  return 0;
}
