// Work that may throw does not move across a change of the rounding mode either.
// flags: -frounding-math -fnon-call-exceptions
// rewrites: 2
#include "harness.h"
#include <fenv.h>

enum { N = 24 };

static NOIPA void set_mode(int which) { fesetround(which % 2 ? FE_UPWARD : FE_DOWNWARD); }

/* The first iteration's head is the same in every row. */
NOIPA void rotated(float *restrict y, int rows, int n, int d) {
  for (int row = 0; row < rows; row++) {
#pragma loopsplit rotate
    for (int i = n - 1; i >= 0; i--) {
      y[i] = (float)(i / d * 2 + 16777217);
#pragma loopsplit cut
      set_mode(row + i);
    }
  }
}

NOIPA void unrolled(float *restrict y, float a, int n) {
#pragma loopsplit unroll(4)
  for (int i = 0; i < n; i++) {
    y[i] = a / (float)(i % 2 * 4 + 3);
    set_mode(i / 2);
  }
}

static float y[N];

static void show(const char *name) {
  fesetround(FE_TONEAREST);
  for (int i = 0; i < N; i++) printf(" %a", y[i]);
  report(name, 0);
}

int main(void) {
  EACH (int, rows, 2, 3) rotated(y, rows, N, 5), show("rotated");
  unrolled(y, 1, N), show("unrolled");
}
