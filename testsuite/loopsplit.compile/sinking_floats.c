/* GCC would move the arithmetic into the arm that needs it, where it might trap and so prevents SIMD. */
// needs-avx2: yes
// rewritten-lines: 1
void levels(int *restrict y, const float *x, const float *s, int n, int d) {
#pragma loopsplit require(simd)
  for (int i = 0; i < n; i++) {
    int level = (int)(x[i] * s[i / d] + 3) >> 2 & 1023;
    y[i] = y[i] > 9 ? level : 77;
  }
}
