// The array of digits takes the place of floats that the first iteration has read by then.
// rewrites: 1
// prints: 100 101
// falls-back: the arrays may overlap
// only-falls-back: the second call is the test
#include "harness.h"

NOIPA void walk(float *restrict y, const float *x, int *digits, const int *restrict sizes,
                const int *restrict strides, int rank, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float value = x[i];
    int rest = i;
    int offset = 0;
    for (int k = 0; k < rank; k++) digits[k] = rest % sizes[k], rest /= sizes[k];
    for (int k = 0; k < rank; k++) offset += digits[k] * strides[k];
    y[i] = value + (float)(offset - i);
  }
}

int main(void) {
  enum { N = 512 };
  static float y[N];
  float *x = malloc(N * sizeof *x);
  const int sizes[] = {N};
  const int strides[] = {1};
  int digits[1];
  for (int i = 0; i < N; i++) x[i] = (float)i + 100;
  walk(y, x, digits, sizes, strides, 1, N);
  SLOW(walk(y, x, (int *)x, sizes, strides, 1, N));
  printf("%g %g\n", y[0], y[1]);
  free(x);
}
