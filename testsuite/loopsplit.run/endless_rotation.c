// A rotated loop whose narrow counter leaves it without a trip count.
// rewrites: 1
// remarks: 1 rotated
// prints: 38
#include "harness.h"

NOIPA unsigned fold(signed char *a, const signed char *b, unsigned n, size_t first, short d) {
  unsigned total = 0;
#pragma loopsplit rotate tile(8)
  for (short i = (short)first; (unsigned)i < n; i++) {
    unsigned v = (unsigned)b[i / d];
#pragma loopsplit cut
    a[i] = (signed char)v;
    total = total * 5 + v;
  }
  return total;
}

int main(void) {
  static signed char a[300];
  static signed char b[300];
  for (int i = 0; i < 300; i++) b[i] = (signed char)(i * 7);
  put(fold(a, b, 300, 2, 7));
  printf("%d\n", a[299]);
  report("total", 0);
}
