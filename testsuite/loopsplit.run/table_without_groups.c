// On GCC 16 a column comes from a division that no quotient of the index leads to.
// rewrites: 1
// falls-back: a dividend may be negative
#include "harness.h"

NOIPA void mix(unsigned *restrict y, const int *scales, int n, int a, int b, int k) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int rest = b - i;
    int high = rest / b >= k ? rest / b - k : rest / b;
    y[i] = (unsigned char)((unsigned)(rest % b) % a * scales[0] + high % b * scales[1] + high / b % b);
  }
}

int main(void) {
  const int scales[] = {3, 5};
  EACH (int, b, 1, 7, 100, 300)
    EACH (int, k, 0, 1, 2) SLOW_IF(b < 200, mix(out, scales, 200, 3, b, k)), flush(), report("b", b);
}
