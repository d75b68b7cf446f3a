// Chains of 64-bit divisions, and sizes that are products of several 64-bit values.
// rewrites: 4
// falls-back: a size is 2^61 or more
#include "harness.h"

static unsigned table[256];

NOIPA void planes(unsigned *o, long n, long c, long h, long w) {
#pragma loopsplit require
  for (long i = 0; i < n * c * h * w; i++) o[i] += table[i / (h * w) % c];
}

NOIPA void chained(unsigned *o, long n, long d, long e) {
#pragma loopsplit require
  for (long i = 0; i < n; i++) o[i] = table[i / d % e] + (unsigned)(i / d / e);
}

NOIPA void grouped(unsigned *o, size_t n, size_t d, size_t e, size_t g) {
#pragma loopsplit require
  for (size_t i = 0; i < n; i++) o[i] = table[i / d % e / g];
}

NOIPA void sometimes(unsigned *o, long n, long d) {
#pragma loopsplit require
  for (long i = 0; i < n; i++)
    if (o[i] & 8) o[i] = table[i / d];
}

int main(void) {
  for (unsigned i = 0; i < 256; i++) table[i] = i * i;
  EACH (long, d, 1, 2, 5, 16) {
    EACH (long, e, 1, 3, 4) {
      planes(out, 2, e, 2, d), flush();
      planes(out, 0, e, LONG_MAX / d, d), flush();
      EACH (long, size, e, LONG_MAX - e) SLOW_IF(size >> 61 != 0, chained(out, 250, d, size)), flush();
      grouped(out, 250, d, 20, e), flush();
      sometimes(out, 250, d), flush();
    }
    report("d", d);
  }
  return 0;
}
