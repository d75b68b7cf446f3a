// Work does not move across a change of the rounding mode.
// flags: -frounding-math
// rewrites: 6
// fused: as at -O0, since plain GCC merges the divisions of two_nests
#include "harness.h"
#include <fenv.h>

enum { N = 64 };

NOIPA void each_iteration(double *y, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    y[i] = (i / d + 1) / 3.0;
    fesetround(i & 1 ? FE_DOWNWARD : FE_UPWARD);
  }
}

NOIPA void unrolled(double *y, int n) {
#pragma loopsplit unroll(4)
  for (int i = 0; i < n; i++) {
    fesetround(i & 1 ? FE_DOWNWARD : FE_UPWARD);
    y[i] = (float)(i / 4 + 16777217);
  }
}

NOIPA void each_row(double *restrict y, double a, int rows, int n, int d) {
#pragma loopsplit
  for (int row = 0; row < rows; row++) {
    fesetround(row & 1 ? FE_DOWNWARD : FE_UPWARD);
    for (int i = 0; i < n; i++) y[row * n + i] = a / (i % d + 3);
  }
}

NOIPA void produced_before(double *restrict y, int n, int d) {
  double t[N];
  fesetround(FE_UPWARD);
  for (int i = 0; i < n; i++) t[i] = 1.0 / (i + 3);
  fesetround(FE_DOWNWARD);
#pragma loopsplit inline(t)
  for (int i = 0; i < n; i++) y[i] = t[i] + i / d;
}

NOIPA void two_nests(double *restrict y, double k, int n) {
  double t[] = {k + 2, k + 6};
  fesetround(FE_UPWARD);
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = k / t[i % 2];
  fesetround(FE_DOWNWARD);
#pragma loopsplit
  for (int i = 0; i < n; i++) y[n + i] = k / t[i % 2];
}

static double y[N];

static void show(const char *name) {
  fesetround(FE_TONEAREST);
  for (int i = 0; i < N; i++) {
    uint64_t bits;
    __builtin_memcpy(&bits, &y[i], sizeof bits), put(bits);
  }
  report(name, 0);
}

int main(void) {
  EACH (int, d, 1, 2, 3, 16) {
    each_iteration(y, N, d), show("iteration");
    unrolled(y, N), show("unrolled");
    each_row(y, 1, 4, N / 4, d), show("row");
    produced_before(y, N, d), show("produced");
    two_nests(y, d, N / 2), show("two");
  }
}
