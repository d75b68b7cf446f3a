// On x87 a store rounds, so a sum that leaves memory must still be rounded in every iteration.
// rewrites: 2
#ifdef __x86_64__
#pragma GCC target("fpmath=387")
#endif
#include "harness.h"

NOIPA void pool(float *sums, const float *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) sums[i / d] += x[i];
}

NOIPA void fold(double *restrict sums, const double *restrict x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) sums[i % d] += x[i];
}

int main(void) {
  EACH (int, d, 2, 3, 4, 32) {
    float x[96], sums[96] = {0};
    double wide[96], wide_sums[96] = {0};
    for (int i = 0; i < 96; i++) x[i] = i % d ? 1 : 0x1p24f, wide[i] = i < d ? 0x1p53 : 1;
    pool(sums, x, 96, d), fold(wide_sums, wide, 96, d);
    printf("%a %a\n", sums[1], wide_sums[1]);
  }
}
