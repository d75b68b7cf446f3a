/* Periodic stencils that reach far, and a search that starts past a cursor. */
// rewrites: 4
// remarks: 2 cut at the wrap-around
// falls-back: the divisor does not exceed the offsets
#include "harness.h"

#define FOUR(tap, from, gap)                                                                                 \
  (tap(from) + 2 * tap((from) + (gap)) + 3 * tap((from) + 2 * (gap)) + 5 * tap((from) + 3 * (gap)))
#define AHEAD(k) x[(i + (k)) % n]
#define BEHIND(k) x[(i + 2 * n - (k)) % n]
#define SHORTER(k) x[(i + (k)) % d]

NOIPA void dense(int *restrict y, const int *x, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    y[i] = FOUR(AHEAD, 0, 1) - FOUR(AHEAD, 4, 1) + FOUR(AHEAD, 8, 1) - FOUR(AHEAD, 12, 1);
}

NOIPA void dilated(int *restrict y, const int *x, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = FOUR(AHEAD, 0, 7) - FOUR(AHEAD, 28, 7) + BEHIND(2);
}

NOIPA void in_groups(int *restrict y, const int *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = FOUR(SHORTER, 0, 5) - FOUR(SHORTER, 20, 5) + FOUR(SHORTER, 40, 1);
}

NOIPA int search(const int *x, int n, int cursor, int d, int key) {
  int i = 0;
#pragma loopsplit
  for (; i < n; i++)
    if (i >= cursor && x[i / d] == key) break;
  return i;
}

int main(void) {
  static int x[400];
  for (int i = 0; i < 400; i++) x[i] = i * i % 1009;
  for (int n = 1; n <= 250; n++) {
    SLOW_IF(n < 16, dense((int *)out, x, n));
    flush();
    SLOW_IF(n < 50, dilated((int *)out, x, n));
    flush();
    EACH (int, d, 1, 3, 44, 100) SLOW_IF(d < 9, in_groups((int *)out, x, n, d)), flush();
    EACH (int, cursor, 0, 1, 150) put((uint64_t)search(x, 400, cursor, 1 + n % 3, x[n]));
    report("length", n);
  }
  return 0;
}
