// A version knows values that the source's loop does not. A zero keeps its sign in a table, and the math
// library is called for a constant too, since GCC would round its result otherwise.
// rewrites: 3
// remarks: 1 tabulated
// prints: 0 inf, equal
#include "harness.h"
#include <math.h>

NOIPA void weigh(float *restrict y, const float *restrict x, const float *restrict t, int rows, int n,
                 int d) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int i = 0; i < n; i++) {
      int group = i / d;
      float w = d > 16 ? 1.0F / (float)(group + 1) : 0.0F;
      y[p * n + i] = x[p * n + i] * w * t[group];
    }
}

NOIPA void taper(float *restrict y, const float *restrict x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] * tanhf(0.3F * (float)(i % d + 1));
}

NOIPA void taper_by_three(float *restrict y, const float *restrict x, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] * tanhf(0.3F * (float)(i % 3 + 1));
}

int main(void) {
  static float x[16000];
  static float y[16000];
  volatile float first = 0.3F;
  for (int i = 0; i < 16000; i++) x[i] = 1;
  weigh(y, x, x, 16, 1000, 3), printf("%g %g", y[5], 1 / y[5]);
  taper(y, x, 1000, 5), puts(y[5] == tanhf(first) ? ", equal" : ", unequal");
  EACH (int, d, 1, 2, 3, 4, 8) taper(y, x, 1000, d), printf("%a %a\n", y[24], y[25]);
  taper_by_three(y, x, 1000), printf("%a %a %a\n", y[30], y[31], y[32]);
}
