// Nested annotated loops: a divisor or offset invariant in the inner loop varies in the outer
// one, and one counter runs on across inner loops.
// rewrites: 8
// falls-back: an inner loop is empty
#include "harness.h"

NOIPA void both(unsigned *o, int lo, int n, int m, int d) {
#pragma loopsplit
  for (int y = 0; y < n; y++) {
#pragma loopsplit
    for (int x = lo; x < m; x++) o[x + 3] = o[x + 3] * 3 + y / d * 100 + x % d + (y * m + x) / d;
  }
}

NOIPA void varying(unsigned *o, int n, int m, int d) {
#pragma loopsplit
  for (int y = 0; y < n; y++)
    for (int x = y / d; x < m - y % d; x++) o[x] = o[x] * 3 + x / (y + 1) + x % (y / d + 1) + (x - y) % d;
}

NOIPA int running(unsigned *o, int k, int n, int m, int d) {
#pragma loopsplit
  for (int y = 0; y < n; y++) {
#pragma loopsplit
    for (int x = 0; x < m; x++, k++) {
      if (k % d == 5 && y == 2) break;
      if (k / d == 40) goto done;
      if (x == 9 && y == 3) goto next_row;
      o[x] = o[x] * 3 + k / d;
    }
    k += y;
  next_row:;
  }
done:
  return k;
}

NOIPA void deep(unsigned *o, int n, int m, int d) {
#pragma loopsplit
  for (int a = 0; a < 3; a++) {
#pragma loopsplit
    for (int b = 0; b < 3; b++) {
#pragma loopsplit
      for (int c = 0; c < n; c++) {
#pragma loopsplit
        for (int e = 0; e < m; e++) o[e] = o[e] * 3 + a / d + b % d + c / d + e % d;
#pragma loopsplit
        for (int e = m; e-- > 0;) o[e] ^= e / d;
      }
    }
  }
}

int main(void) {
  EACH (int, d, 1, 2, 3, 16, 33) {
    EACH (int, n, 0, 1, 5, 34)
      EACH (int, m, 0, 1, 16, 100) {
        EACH (int, lo, -3, 0) SLOW_IF(m == 0, both(out, lo, n, m, d)), flush();
        SLOW_IF(m == 0, varying(out, n, m, d)), flush();
        EACH (int, k, -20, 0) SLOW_IF(m == 0, put(running(out, k, n, m, d))), flush();
        SLOW_IF(n == 0 || m == 0, deep(out, n, m, d)), flush();
      }
    report("d", d);
  }
  return 0;
}
