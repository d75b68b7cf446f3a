// flags: -fopenmp
// Collapsed loops must stay perfectly nested; simd loops have per-lane privates, and safelen allows only so
// much reordering.
// rewrites: 2
#include "harness.h"

NOIPA void collapsed(unsigned *o, int n, int m, int d) {
  int x, y;
#pragma loopsplit
#pragma omp parallel for collapse(2) num_threads(3) lastprivate(x, y)
  for (y = 0; y < n; y++)
    for (x = 0; x < m; x++) o[y * m + x] = y / d * 10000 + x % d * 100 + (y * m + x) / d;
  if (n && m) put(x), put(y);
}

NOIPA void simd(unsigned *o, int n, int d) {
  unsigned s = 0;
  int last = 0, k = 3;
#pragma loopsplit
#pragma omp simd reduction(+ : s) lastprivate(last) linear(k : 2)
  for (int i = 0; i < n; i++) last = i % d, s += o[i] * (i / d) + k / d, o[i] = last, k += 2;
  put(s);
  if (n) put(last), put(k);
}

NOIPA void safelen(unsigned *o, int n, int d, int gap) {
#pragma loopsplit
#pragma omp simd safelen(4)
  for (int i = gap; i < n; i++) o[i] = o[i - gap] * 3 + i / d;
}

NOIPA void private_array(unsigned *o, int n, int d) {
#pragma loopsplit
#pragma omp parallel for simd num_threads(3)
  for (int i = 0; i < n; i++) {
    unsigned t[2] = {i / d, i % d};
    o[i] = t[o[i] >> 9 & 1];
  }
}

NOIPA void scan(unsigned *o, int n, int d) {
  unsigned s = 0;
#pragma loopsplit
#pragma omp simd reduction(inscan, + : s)
  for (int i = 0; i < n; i++) {
    s += i / d;
#pragma omp scan inclusive(s)
    o[i] = s + i % d;
  }
}

int main(void) {
  EACH (int, d, 1, 3, 16, 50) {
    EACH (int, n, 0, 1, 7)
      EACH (int, m, 0, 5, 36) SLOW_IF(n * m < 3 * 8, collapsed(out, n, m, d)), flush();
    EACH (int, n, 0, 1, 33, 250) {
      simd(out, n, d), flush(), safelen(out, n, d, 4), flush();
      private_array(out, n, d), flush(), scan(out, n, d), flush();
    }
    report("d", d);
  }
  return 0;
}
