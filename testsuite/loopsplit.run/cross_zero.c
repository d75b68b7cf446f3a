// The dividend starts negative and crosses zero: truncation makes the group with quotient 0
// 2|d|-1 long and gives negative remainders.
// rewrites: 3
// falls-back: the divisor is not positive
#include "harness.h"

NOIPA void plain(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = 1000u * (i / d) + i % d;
}

NOIPA void constant(unsigned *o, int lo, int hi) {
#pragma loopsplit
  for (int i = lo; i <= hi; i++) o[i - lo] = 1000u * (i / 7) + i % -7;
}

NOIPA void mirrored(unsigned *o, int n, int k, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = 1000u * ((k - i) / d) + (k - i) % d;
}

NOIPA void shifted(unsigned *o, unsigned char n, long k, long d) {
#pragma loopsplit
  for (long i = 0; i < n; i++) o[i] = 1000u * ((i + k) / d) + (i + k) % d;
}

int main(void) {
  EACH (int, d, 1, 2, 3, 8, 17, 64, 500, -1, -2, -17, -64) {
    for (int lo = -130; lo < 20; lo++)
      EACH (int, n, -1, 0, 1, 16, 17, 200) {
        SLOW_IF(d < 0, plain(out, lo, lo + n, d)), flush();
        constant(out, lo, lo + n), flush();
        SLOW_IF(d < 0, mirrored(out, n, -lo, d)), flush();
        SLOW_IF(d < 0, shifted(out, n, lo, d)), flush();
      }
    report("d", d);
  }
  return 0;
}
