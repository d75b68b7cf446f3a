#include <loopsplit.h>
#include <stdio.h>

__attribute__((noipa)) void scale(float *y, const float *factors, int n, int d) {
  LOOPSPLIT(require)
  for (int index = 0; index < n; index++) {
    y[index] *= factors[index / d];
  }
}

int main(void) {
  static float y[1000];
  static float factors[1000];
  double sum = 0;
  for (int i = 0; i < 1000; i++) y[i] = factors[i] = (float)i + 1;
  for (int round = 0; round < 3; round++) scale(y, factors, 1000, 30 + round);
  for (int i = 0; i < 1000; i++) sum += y[i];
  printf("%.0f\n", sum);
}
