// The first store changes a value that the loop reads next. The old value would lead to a load or a division
// that traps.
// rewrites: 1
// falls-back: the arrays may overlap
// only-falls-back: its calls are for that
#include "harness.h"

NOIPA int limit_is_cleared(int *y, const int *limit, const int *d, const int *x, int n) {
  int total = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    if (i >= *limit) break;
    total += x[i / *d];
  }
  return total;
}

NOIPA long cursor_is_set(int *y, int *cursor, const long *scale, int n, int d) {
  long total = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    y[i] = *cursor % d + 5;
    if (*cursor == 5) break;
    total += *scale;
    ++*cursor;
  }
  return total;
}

NOIPA void size_is_set(unsigned *y, const unsigned *shape, float *z, const float *x, unsigned first, long n) {
#pragma loopsplit
  for (long i = 0; i < n; i++) {
    y[i] = 7;
    unsigned long rest = i, at = 0;
    unsigned size = first;
    const unsigned *next = shape;
    do {
      at += rest % size;
      rest /= size;
      size = *next++;
    } while (size != 1);
    z[i] = x[at];
  }
}

int main(void) {
  static int limits[1000] = {500}, x[1000];
  SLOW(put(limit_is_cleared(limits, limits, NULL, x, 1000)));
  SLOW(put(cursor_is_set(x, x, NULL, 1000, 7)));
  static unsigned shape[1001];
  static float z[1000], values[1000];
  for (int k = 1; k <= 1000; k++) shape[k] = k == 1000 ? 1 : 2 - k % 2;
  size_is_set(shape, shape, z, values, 100, 1000), put(shape[999]);
  report("stale", 0);
  return 0;
}
