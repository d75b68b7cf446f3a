/* A fused product under a condition is SIMD: in a split loop, in a copy of an inner loop, and in its
   original. So is one that only one arm needs. */
// needs-avx2: yes
// flags: -fno-trapping-math -ffp-contract=fast
// rewritten-lines: 3
// simd-like: -fno-trapping-math -ffp-contract=fast
// vector-loops: 7
void rows(float *restrict y, const float *x, const float *s, int rows, int n, int d) {
#pragma loopsplit require
  for (int r = 0; r < rows; r++) {
    float k = s[r / d];
    for (int i = 0; i < n; i++) y[r * n + i] = x[r * n + i] > 1 ? x[r * n + i] * k + 3 : 0;
  }
}

void groups(float *restrict y, const float *x, const float *s, int n, int d) {
#pragma loopsplit require(simd)
  for (int i = 0; i < n; i++) {
    float k = s[i / d];
    y[i] = x[i] > 1 ? x[i] * k + 3 : 0;
  }
}

void rows_needed_in_one_arm(int *restrict y, const float *x, const float *s, int rows, int n, int d) {
#pragma loopsplit require
  for (int r = 0; r < rows; r++) {
    float k = s[r / d];
    for (int i = 0; i < n; i++) {
      int level = (int)(x[r * n + i] * k + 3) >> 2 & 1023;
      y[r * n + i] = y[r * n + i] > 9 ? level : 77;
    }
  }
}
