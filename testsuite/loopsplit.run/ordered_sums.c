// A sum in order over unrolled groups. GCC 12 adds too much if their loads are permuted.
// rewrites: 2
// prints: 9600 19200
#include "harness.h"

NOIPA float energy(const float *x, int n, int d) {
  float total = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i / d * d + (d - 1 - i % d)];
    total += v * v;
  }
  return total;
}

NOIPA double repeated(const double *x, int n) {
  double total = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) total += x[i / 4 * 4 + i % 4 / 2] * 2;
  return total;
}

int main(void) {
  static float x[9600];
  static double wide[9600];
  for (int i = 0; i < 9600; i++) wide[i] = x[i] = 1;
  printf("%g %g\n", energy(x, 9600, 2), repeated(wide, 9600));
  for (int i = 0; i < 9600; i++) x[i] = 1.0F / (float)(i + 1);
  EACH (int, d, 1, 2, 3, 4, 8) printf("%a\n", energy(x, 9600, d));
}
