// A run's fallback hides its divisor from GCC, and the start of that run depends on the divisor too.
// rewrites: 1
#include "harness.h"

NOIPA unsigned borders(unsigned *y, const unsigned *s, int n, int d, int e, int k) {
  unsigned total = 0;
  long w = d;
  int held = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    if (held != (int)(i / w)) total += s[i / w];
    int a = (int)(3 * i % w), b = (int)(3 * i / w);
    if (a == 0 || a == w - 1 || b == 0 || b == e) continue;
    y[i] ^= s[i < 3 * k ? 0 : (i - 3 * k) % w];
    held = (int)((i + k + 1) % w);
  }
  return total;
}

int main(void) {
  static unsigned y[400], s[400];
  for (unsigned i = 0; i < 400; i++) s[i] = y[i] = i * 2654435761u;
  EACH (int, d, 1, 2, 7, 17, 64) {
    for (int k = 0; k < 10; k += 3) put(borders(y, s, 183, d, 2, k)), put(borders(y, y + d, 183, d, 3, k));
    for (int i = 0; i < 400; i++) put(y[i]);
    report("borders", d);
  }
}
