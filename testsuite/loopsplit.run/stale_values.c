// The first store changes a value that the loop reads next. The old value would lead to a load or a division
// that traps.
// rewrites: 5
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

// These read the old value too, before the store.
NOIPA void pointer_is_set(int **cursor, int **slots, int *fresh, unsigned *y, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    const int *before = *cursor;
    slots[i] = fresh;
    y[i] = **cursor + i / d + !before;
  }
}

NOIPA void divisor_is_set(const int *size, int *x, long *y, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int before = *size;
    x[i] = 5;
    y[i] = n / *size + i / d + before;
  }
}

NOIPA void divisor_is_set_twice(int *size, int *x, long *y, int n, int d, int first) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int before = *size;
    *size = first, x[i] = 5;
    y[i] = n / *size + i / d + before;
    if (y[i + 1]) break;
  }
}

struct bounds {
  int rows;
};

NOIPA void row_is_set(struct bounds **bounds, struct bounds **log, int **rows, int **slots, int *fresh,
                      long *y, int n, int d) {
  int row = 0;
#pragma loopsplit
  do {
    for (int i = 0; i < n; i++) slots[row * n + i] = fresh, y[row * n + i] = *rows[row ^ row >> 3] + i / d;
    log[row] = NULL;
  } while (++row < (*bounds)->rows);
}

int main(void) {
  static int limits[1000] = {500}, x[1000];
  SLOW(put(limit_is_cleared(limits, limits, NULL, x, 1000)));
  SLOW(put(cursor_is_set(x, x, NULL, 1000, 7)));
  static unsigned shape[1001];
  static float z[1000], values[1000];
  for (int k = 1; k <= 1000; k++) shape[k] = k == 1000 ? 1 : 2 - k % 2;
  size_is_set(shape, shape, z, values, 100, 1000), put(shape[999]);
  static int *slots[200], *rows[200], sizes[200], seven = 7;
  static long y[201];
  struct bounds two = {2}, *bounds = &two, *log[2];
  SLOW(pointer_is_set(slots, slots, &seven, out, 200, 16)), flush();
  SLOW(divisor_is_set(sizes, sizes, y, 200, 16)), put(y[0]), put(y[199]);
  y[1] = 1;
  SLOW(divisor_is_set_twice(sizes, sizes, y, 200, 16, 0)), put(y[0]);
  SLOW(row_is_set(&bounds, log, rows, rows, &seven, y, 100, 16)), put(y[0]), put(y[199]);
  report("stale", 0);
  return 0;
}
