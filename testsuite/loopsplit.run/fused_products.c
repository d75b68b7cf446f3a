// Under -ffp-contract=fast each version fuses what plain GCC does: a product that is tabulated or hoisted
// too, the first of two, and none that has another use or lies before a branch.
// rewrites: 7
// prints: equal
#include "harness.h"
#include <string.h>

#define KERNEL(name, ...)                                                                                    \
  NOIPA float name(float *y, const float *x, const float *a, const float *b, int n, int d) {                 \
    float total = 0, first = a[0], second = b[0];                                                            \
    (void)first, (void)second;                                                                               \
    _Pragma("loopsplit") for (int i = 0; i < n; i++) { __VA_ARGS__; }                                        \
    return total;                                                                                            \
  }

KERNEL(periodic, y[i] = x[i] + a[i % d] * b[i % d])
KERNEL(by_group, y[i] = x[i] - a[i / d] * b[i / d])
KERNEL(two_products, y[i] = a[i / d] * b[i % d] - x[i] * x[i])
KERNEL(shared, float p = a[i / d] * x[i]; y[i] = (p + b[i % d]) / (-p - 3))
KERNEL(stored_too, float p = a[i / d] * x[i]; y[i] = (p + b[i % d]) / p)
KERNEL(conditional, y[i] = x[i] > 0 ? x[i] * a[i / d] + b[i % d] : x[i])
KERNEL(invariant, y[i] = first * x[i] + a[i / d] * second)
KERNEL(summed, y[i] = x[i] + b[i]; total += x[i] * a[i / d])

int main(void) {
  enum { N = 1000 };
  static float x[N];
  static float y[N];
  static float a[N];
  static float b[N];
  for (int i = 0; i < N; i++) x[i] = (float)(i % 23) / 7 - 1.63F, a[i] = 1.1F + (float)i, b[i] = 3.3F;
  float few[6];
  periodic(few, x, a, b, 6, 5), periodic(y, x, a, b, N, 5);
  int differences = 0;
  for (int i = 0; i < 6; i++) differences += few[i] != y[i];
  puts(differences ? "unequal" : "equal");
  EACH (__typeof__(&periodic), kernel, periodic, by_group, two_products, shared, stored_too, conditional,
        invariant, summed)
    EACH (int, d, 1, 2, 3, 5, 32) {
      printf("%a ", kernel(y, x, a, b, N, d));
      memcpy(out, y, sizeof out), flush(), report("d", d);
    }
}
