// flags: -fopenmp-simd
/* Dot product of 8-bit block-quantized rows with floats, under an omp simd reduction.
   The inputs are small integers, so every order of summation gives the same bits. */
#include "../kernels/harness.h"

KERNEL gemv(float *y, const int8_t *q, const float *scale, const float *x, int rows, int n, int block) {
  for (int r = 0; r < rows; r++, q += n, scale += n / block) {
    float sum = 0;
#ifndef BY_HAND
#pragma loopsplit
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += q[i] * scale[i / block] * x[i];
#else
    for (int b = 0; b < n / block; b++) {
      float s = scale[b];
#pragma omp simd reduction(+ : sum)
      for (int i = b * block; i < (b + 1) * block; i++) sum += q[i] * s * x[i];
    }
#endif
    y[r] = sum;
  }
}

int main(void) {
  int rows = 16, n = 2048;
  float *x = random_floats(n), *s = random_floats(rows * n / 32), *y = random_floats(rows);
  for (int i = 0; i < n; i++) x[i] = next_random() % 8;
  for (int i = 0; i < rows * n / 32; i++) s[i] = 1 + next_random() % 4;
  int8_t *q = random_bytes(rows * n);
  MEASURE(gemv(y, q, s, x, opaque(rows), opaque(n), opaque(128)), y, rows * sizeof *y);
}

// limit: i / block => 0
