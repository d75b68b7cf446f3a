// GCC folds two conversions of a vector into one, and a negation into the fusion before it.
// rewrites: 5
#include "harness.h"

enum { N = 203 };

NOIPA void through_float(double *restrict y, const double *restrict x, const double *restrict s, int n,
                         int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = (float)(x[i] + s[i / d]);
}

NOIPA void rows_through_float(double *restrict y, const double *restrict x, const double *restrict s,
                              int rows, int n, int d) {
#pragma loopsplit
  for (int r = 0; r < rows; r++)
    for (int i = 0; i < n; i++) y[r * n + i] = (float)(x[r * n + i] + s[r / d]);
}

NOIPA void negated_addend(double *restrict y, const double *x, const double *w, const double *s, int n,
                          int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] * s[i / d] - (x[i] * w[i] + x[i]);
}

NOIPA void negated_factor(double *restrict y, const double *x, const double *w, const double *s, int n,
                          int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = s[i / d] - (x[i] * w[i] + x[i]) * x[i];
}

NOIPA void negated_in_place(double *y, const double *w, const double *s, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = s[i % d] * w[i] - (y[i] * w[i] + y[i]);
}

static void show(const char *name, const double *y, int d) {
  for (int i = 0; i < N; i++) {
    uint64_t bits;
    __builtin_memcpy(&bits, y + i, sizeof bits);
    put(bits);
  }
  report(name, d);
}

int main(void) {
  static double x[N], y[N], twos[N], minus_ones[N], minus_zeros[N], zeros[N];
  for (int i = 0; i < N; i++) x[i] = 0.1 * i, twos[i] = 2, minus_ones[i] = -1, minus_zeros[i] = -0.0;
  for (int d = 1; d < 40; d += d / 4 + 1) {
    through_float(y, x, x, N, d);
    show("through float", y, d);
    rows_through_float(y, x, x, N / d, d, 3);
    show("rows", y, d);
    for (int n = 1; n <= N; n += N - 1) {
      negated_addend(y, twos, minus_ones, minus_zeros, n, d);
      show("addend", y, d);
      negated_factor(y, twos, minus_ones, minus_zeros, n, d);
      show("factor", y, d);
      __builtin_memcpy(y, twos, sizeof y);
      negated_in_place(y, minus_ones, zeros, n, d);
      show("in place", y, d);
    }
  }
}
