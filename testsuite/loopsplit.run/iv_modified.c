// The body changes the counter, its step or the dividend's offset, so the dividend only looks
// affine.
// rewrites: 4
#include "harness.h"

NOIPA void skips(unsigned *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    if (o[i] % 11 == 0) i += 3;
    o[i] = i / d * 100 + i % d;
  }
}

NOIPA void next_group(unsigned *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    o[i] = i / d * 100 + i % d;
    if (i % d == 20) i += d - 21;
  }
}

NOIPA void rewinds(unsigned *o, int n, int d) {
  int budget = 3;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    o[i] += i / d * 100 + i % d;
    if (i == 70 && budget-- > 0) i -= 45;
  }
}

NOIPA void bump(int *p) { *p += *p % 13 == 0; }
NOIPA void by_address(unsigned *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) bump(&i), o[i] = i / d * 100 + i % d;
}

NOIPA void not_affine(unsigned *o, int n, int d) {
  int tri = 0, some = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    tri += i;
    if (o[i] & 64) some++;
    o[i] = tri / d + 7 * (some % d) + 31 * (i * i % d) + 101 * (n / (i + 1)) + i % (i / d + 1);
  }
}

int main(void) {
  EACH (int, d, 1, 2, 7, 21, 32, 300) {
    for (int n = 0; n < 250; n += 7) {
      skips(out, n, d), flush(), next_group(out, n, d), flush(), rewinds(out, n, d), flush();
      by_address(out, n, d), flush(), not_affine(out, n, d), flush();
    }
    report("d", d);
  }
  return 0;
}
