// Floating-point sums round differently if regrouped, x / s is not x * (1 / s), and a float
// counter is not base + i * step.
// rewrites: 3
#include "harness.h"
#include <string.h>

static float x[1000], scale[1000], sums[1000];
static void put_float(double v) {
  uint64_t u;
  memcpy(&u, &v, 8), put(u);
}
NOIPA float total(int n, int d) {
  float s = -0.0f;
#pragma loopsplit
  for (int i = 0; i < n; i++) s += x[i] / scale[i / d];
  return s;
}

NOIPA float constant_terms(int n, int d) {
  float s = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) s += scale[i / d];
  return s;
}

NOIPA void pool(float *restrict o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i / d] += x[i];
}

NOIPA void ramp(float *restrict o, int lo, int n, int d) {
  float t = 0;
#pragma loopsplit
  for (int i = lo; i < lo + n; i++, t += 0.1f)
    o[i - lo] = (float)(i % d) / (float)d + t + (float)i / (float)d;
}

int main(void) {
  for (unsigned i = 0; i < 1000; i++) {
    x[i] = (float)(int)(i * 2654435761u) / (float)(1u << i % 29);
    scale[i] = 0.3f + (float)i / 7.0f;
  }
  EACH (int, d, 1, 3, 16, 33, 100, 20000003) {
    EACH (int, n, 0, 1, 17, 64, 999) {
      put_float(total(n, d)), put_float(constant_terms(n, d));
      pool(sums, n, d);
      for (int i = 0; i < 1000; i++) put_float(sums[i]);
      EACH (int, lo, -500, 16777000) {
        ramp(sums, lo, n, d);
        for (int i = 0; i < n; i++) put_float(sums[i]);
      }
    }
    report("d", d);
  }
  return 0;
}
