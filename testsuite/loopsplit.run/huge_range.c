// The nominal range is astronomically long, or spans its whole type, and the loop leaves early.
// rewrites: 2
// falls-back: a size is 2^61 or more
// falls-back: an index may wrap around
#include "harness.h"

NOIPA uint64_t unsigned64(uint64_t lo, uint64_t hi, uint64_t d, uint64_t limit) {
  uint64_t s = 0;
#pragma loopsplit
  for (uint64_t i = lo; i <= hi; i++) {
    s = s * 31 + i / d + 7 * (i % d);
    if (i - lo == limit) break;
  }
  return s;
}

NOIPA uint64_t signed64(int64_t lo, int64_t hi, int64_t d, unsigned limit) {
  uint64_t s = 0;
#pragma loopsplit
  for (int64_t i = lo; i < hi; i++) {
    s = s * 31 + i / d + 7 * (uint64_t)(i % d);
    if (s % 1024 < limit) return s;
  }
  return 0;
}

NOIPA unsigned signed32(int lo, int hi, int d, unsigned limit) {
  unsigned s = 1;
#pragma loopsplit
  for (int i = lo; i <= hi; i++) {
    s = s * 31 + i / d + 7u * (i % d);
    if (s % 1024 < limit) break;
  }
  return s;
}

NOIPA unsigned endless(unsigned i, unsigned d, unsigned left) {
  unsigned s = 0;
#pragma loopsplit
  for (;; i++) {
    s = s * 31 + i / d + 7 * (i % d);
    if (left-- == 0) return s;
  }
}

int main(void) {
  EACH (int, d, 1, 3, 37, 1000, INT_MAX) {
    EACH (unsigned, limit, 100, 300, 1024) {
      put(unsigned64(1, 1ULL << 60, d, limit)), put(signed64(0, 1LL << 60, d, limit));
      EACH (uint64_t, lo, 0, 1, UINT64_MAX - 50)
        SLOW(put(unsigned64(lo, UINT64_MAX, d, limit))), SLOW(put(unsigned64(lo, UINT64_MAX - 1, d, limit)));
      EACH (int64_t, lo, INT64_MIN, -50, 0) SLOW(put(signed64(lo, INT64_MAX, d, limit)));
      EACH (int, lo, INT_MIN, -50, 0)
        put(signed32(lo, INT_MAX, d, limit)), put(signed32(lo, INT_MAX - 1, d, limit));
      EACH (unsigned, lo, 0, -50u) SLOW_IF(lo != 0, put(endless(lo, d, limit)));
    }
    report("d", d);
  }
  return 0;
}
