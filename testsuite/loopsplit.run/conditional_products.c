// Products under a condition keep their bits where plain GCC takes them out of the branch.
// flags: -fno-trapping-math
// rewrites: 4
#include "harness.h"

enum { ROWS = 9, N = 75 };

NOIPA void in_rows(float *restrict y, const float *x, const float *s, int rows, int n, int d) {
#pragma loopsplit require
  for (int r = 0; r < rows; r++) {
    float k = s[r / d];
    for (int i = 0; i < n; i++) y[r * n + i] = x[r * n + i] > 1 ? x[r * n + i] * k + 0.3f : 0;
  }
}

NOIPA void stored_in_rows(float *restrict y, const float *x, const float *s, int rows, int n, int d) {
#pragma loopsplit require
  for (int r = 0; r < rows; r++) {
    float k = s[r % d];
    for (int i = 0; i < n; i++)
      if (x[r * n + i] < 2) y[r * n + i] -= x[r * n + i] * k;
  }
}

NOIPA void in_groups(float *restrict y, const float *x, const float *s, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float k = s[i / d];
    y[i] = x[i] > 1 ? x[i] * k + 0.3f : x[i];
  }
}

NOIPA void needed_in_one_arm(float *restrict y, const float *x, const float *s, int rows, int n, int d) {
#pragma loopsplit require
  for (int r = 0; r < rows; r++) {
    float k = s[r / d];
    for (int i = 0; i < n; i++) {
      float scaled = x[r * n + i] * k + 0.3f;
      y[r * n + i] = y[r * n + i] < 2 ? scaled : 1;
    }
  }
}

static void show(const float *y, int d) {
  for (int i = 0; i < ROWS * N; i++) put((uint64_t)(int64_t)(y[i] * 0x1p30f));
  report("products", d);
}

int main(void) {
  static float x[ROWS * N], y[ROWS * N];
  for (int i = 0; i < ROWS * N; i++) x[i] = (float)(i * 37 % 101) / 29;
  for (int d = 1; d < 12; d += 2)
    for (int n = 1; n <= N; n += 37) {
      in_rows(y, x, x + 5, ROWS, n, d);
      stored_in_rows(y, x, x + 7, ROWS, n, d);
      show(y, d);
      in_groups(y, x, x, ROWS * n, d);
      show(y, d);
      needed_in_one_arm(y, x, x + 3, ROWS, n, d);
      show(y, d);
    }
}
