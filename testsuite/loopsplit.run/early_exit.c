// break, return and goto leave the whole loop, not one group; continue still advances the
// quotient and remainder.
// rewrites: 3
#include "harness.h"

NOIPA int breaks(unsigned *o, int n, int d, int stop) {
  int i;
#pragma loopsplit
  for (i = 0; i < n; i++) {
    o[i] = i / d;
    if (i == stop) break;
    o[i] += 100 * (i % d);
  }
  return i;
}

NOIPA int continues(unsigned *o, int n, int d, int stop) {
  int kept = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    if (i % d == d - 1 || i == stop) continue;
    if (i / d == 2) continue;
    o[kept++] = i % d;
  }
  return kept;
}

NOIPA int many_exits(unsigned *o, int n, int d, int stop) {
  int q = -1, r = -1;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    if (o[i] % 61 == (unsigned)stop) goto before;
    q = i / d;
    if (q * 3 > stop + 20) return -i;
    r = i % d;
    if (r + q == stop) goto after;
    o[i] = q + r;
  }
  q += 5;
before:
  r += 7;
after:
  return q * 1000 + r;
}

NOIPA int two_bounds(unsigned *o, int n, int d, int stop) {
  int i;
#pragma loopsplit
  for (i = 0; i < n && i <= stop; i++) o[i] = i / d * 100 + i % d;
  return i;
}

int main(void) {
  EACH (int, d, 1, 2, 7, 32, 300) {
    EACH (int, n, 0, 1, 32, 33, 64, 250)
      for (int stop = -1; stop < 70; stop++) {
        put(breaks(out, n, d, stop)), flush();
        put(continues(out, n, d, stop)), flush();
        put(many_exits(out, n, d, stop)), flush();
        put(two_bounds(out, n, d, stop)), flush();
      }
    report("d", d);
  }
  return 0;
}
