/* Banded solvers: scales a matrix in LAPACK band storage by row and column factors, in one flat loop. */
#include "../kernels/harness.h"

#ifndef BY_HAND
KERNEL equilibrate(double *restrict out, const double *ab, const double *r, const double *c, int n, int kl,
                   int ku) {
  int ldab = kl + ku + 1;
#pragma loopsplit
  for (int k = 0; k < ldab * n; k++) {
    int j = k / ldab;
    int i = j + k % ldab - ku;
    out[k] = i >= 0 && i < n ? r[i] * c[j] * ab[k] : 0.0;
  }
}
#else
KERNEL equilibrate(double *restrict out, const double *ab, const double *r, const double *c, int n, int kl,
                   int ku) {
  int ldab = kl + ku + 1;
  if (kl < 0 || ku < 0) {
    for (int k = 0; k < ldab * n; k++) {
      int j = k / ldab, i = j + k % ldab - ku;
      out[k] = i >= 0 && i < n ? r[i] * c[j] * ab[k] : 0.0;
    }
    return;
  }
  for (long j = 0; j < n; j++) {
    long lo = ku > j ? ku - j : 0, hi = n - j + ku < ldab ? n - j + ku : ldab, k = j * ldab;
    double cj = c[j];
    for (long b = 0; b < lo; b++) out[k + b] = 0.0;
    for (long b = lo; b < hi; b++) out[k + b] = r[j - ku + b] * cj * ab[k + b];
    for (long b = hi; b < ldab; b++) out[k + b] = 0.0;
  }
}
#endif

static double *random_doubles(int n) {
  double *p = random_bytes(n * sizeof *p);
  for (int i = 0; i < n; i++) p[i] = 0.5 + next_random() / 16777216.0;
  return p;
}

int main(void) {
  int n = opaque(600), kl = opaque(9), ku = opaque(11), size = n * (kl + ku + 1);
  double *ab = random_doubles(size), *out = random_doubles(size), *r = random_doubles(n),
         *c = random_doubles(n);
  MEASURE(equilibrate(out, ab, r, c, n, kl, ku), out, size * sizeof *out);
}
