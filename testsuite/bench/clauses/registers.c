/* Four partial sums, so that floating-point additions can overlap. */
#include "../kernels/harness.h"

KERNEL partial_sums(const float *x, float *result, int count) {
  float acc[4] = {0};
#pragma loopsplit registers(acc)
  for (int i = 0; i < count; i++) acc[i % 4] += x[i];
  *result = (acc[0] + acc[1]) + (acc[2] + acc[3]);
}

int main(void) {
  int count = opaque(30001);
  float *x = random_floats(count), result;
  MEASURE(partial_sums(x, &result, count), &result, sizeof result);
}
