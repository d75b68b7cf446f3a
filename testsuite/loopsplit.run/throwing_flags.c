// Work that may throw raises its flags between the same calls, and is not fused.
// flags: -fnon-call-exceptions
// rewrites: 3
#include "harness.h"
#include <fenv.h>

enum { N = 64 };

static NOIPA void note_flags(void) {
  put(!!fetestexcept(FE_INEXACT));
  feclearexcept(FE_ALL_EXCEPT);
}

NOIPA void flagged(float *restrict y, int n) {
#pragma loopsplit unroll(4)
  for (int i = 0; i < n; i++) {
    y[i] = (float)(n / (i % 2 + 1) * 2 + 16777217);
    note_flags();
  }
}

NOIPA void quotient(float *restrict y, int n, int big, int d) {
#pragma loopsplit unroll(4)
  for (int i = 0; i < n; i++) {
    y[i] = (float)((big + i % 2 * 2) / d);
    note_flags();
  }
}

NOIPA void pairs(float *restrict y, const float *restrict v, const float *restrict turn, int n) {
#pragma loopsplit tail(loop)
  for (int i = 0; i < n; i += 2) {
    float c = turn[i % 16], s = turn[i % 16 + 32], a = v[i], b = v[i + 1];
    y[i + 1] = b * s - a;
    y[i] = a * c + b;
  }
}

int main(void) {
  float y[N], v[N], turn[N];
  feclearexcept(FE_ALL_EXCEPT), flagged(y, N), report("flagged", 0);
  feclearexcept(FE_ALL_EXCEPT), quotient(y, N, 16777217, 1), report("quotient", 0);
  for (int i = 0; i < N; i++) v[i] = 1 / (float)(i + 3), turn[i] = 7 / (float)(i + 11);
  pairs(y, v, turn, N);
  for (size_t i = 0; i < sizeof y; i++) put(((unsigned char *)y)[i]);
  report("pairs", 0);
}
