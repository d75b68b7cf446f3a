// An unsigned dividend wraps in mid-loop, where the remainder restarts although 2^N is not a
// multiple of the divisor.
// rewrites: 4
// falls-back: an index may wrap around
#include "harness.h"

NOIPA void plus(unsigned *o, unsigned n, unsigned k, unsigned d) {
#pragma loopsplit
  for (unsigned i = 0; i < n; i++) o[i] = (i + k) / d * 31 + (i + k) % d;
}

NOIPA void ring(unsigned *o, size_t lo, size_t n, size_t d) {
#pragma loopsplit
  for (size_t i = lo; i < n; i++) o[i] = (i - 1) % d + 31 * ((i + d - 1) % d) + 1001 * ((i + d) / d);
}

NOIPA void times(unsigned *o, unsigned n, unsigned a, unsigned k, unsigned d) {
#pragma loopsplit
  for (unsigned i = 0; i < n; i++) o[i] = (i * a + k) / d * 31 + (i * a + k) % d;
}

NOIPA void counter(unsigned *o, unsigned lo, unsigned hi, unsigned d) {
#pragma loopsplit
  for (unsigned i = lo; i != hi; i++) *o++ = i / d * 31 + i % d;
}

NOIPA void widened(unsigned *o, unsigned n, unsigned k, uint64_t d) {
#pragma loopsplit
  for (unsigned i = 0; i < n; i++) o[i] = (i + k) / d * 31 + ((uint64_t)i + k) % d;
}

int main(void) {
  EACH (unsigned, d, 1, 3, 16, 37, 100, 0x80000000u, 0x80000001u, UINT_MAX) {
    EACH (unsigned, n, 0, 1, 2, 100, 101, 250) {
      EACH (size_t, lo, 0, 1)
        SLOW_IF(lo == 0, ring(out, lo, n, d)), flush(), SLOW(ring(out, lo, n, -(size_t)d)), flush();
      EACH (unsigned, k, 0, -1u, -2u, -37u, -99u, -100u, -101u, -249u, -250u, INT_MAX - 9) {
        int wraps = n && k + (n - 1) < k;
        SLOW_IF(wraps, plus(out, n, k, d)), flush();
        SLOW_IF(k + n < k, counter(out, k, k + n, d)), flush();
        SLOW_IF(wraps, widened(out, n, k, d)), flush();
        EACH (unsigned, a, 0, 1, 3, -1u, 1u << 25, 1u << 31, 2654435761u)
          SLOW_IF(n && (n - 1ULL) * a + k > UINT_MAX, times(out, n, a, k, d)), flush();
      }
    }
    report("d", d);
  }
  return 0;
}
