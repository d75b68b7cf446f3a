/* A GPU kernel on the CPU: each thread steps by the size of the grid, and has four elements. */
#include "../kernels/harness.h"

KERNEL add_bias(float *y, const float *x, const float *bias, int n, int threads, int plane, int channels) {
#pragma loopsplit
  for (int thread = 0; thread < threads; thread++)
    for (int i = thread; i < n; i += threads) y[i] = x[i] + bias[i / plane % channels];
}

int main(void) {
  int n = opaque(4 * 6000);
  float *x = random_floats(n), *y = random_floats(n), *bias = random_floats(48);
  MEASURE(add_bias(y, x, bias, n, opaque(6000), opaque(125), opaque(48)), y, n * sizeof *y);
}

// limit: i / plane % channels => 0
