// On negative values >> and & round down while / and % truncate; a run-time mask need not be
// 2^k-1, and 1 << 31 is not a positive int.
// rewrites: 2
// falls-back: a dividend may be negative
#include "harness.h"

static const unsigned table[256] = {3, 1, 4, 1, 5, 9, 2, 6, [31] = 7, [255] = 8};

NOIPA void shift(unsigned *o, int lo, int hi, int s) {
  int mask = (int)((1u << s) - 1);
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = 77u * table[(i >> s) & 255] + table[i & mask & 255];
}

NOIPA void any_mask(unsigned *o, int lo, int hi, int m) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = (i & m) + 5u * (i & ~m);
}

NOIPA void mixed(unsigned *o, int lo, int hi) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = (i >> 5) * 7u + i / 32 * 1001u + table[i & 31] * 13u + i % 32;
}

NOIPA void holes(unsigned *o, int lo, int hi) {
#pragma loopsplit
  for (int i = lo; i < hi; i++) o[i - lo] = (i & 30) + 100u * (i & -32) + ((unsigned)i >> 5) + (i & 0x5f);
}

NOIPA void wide(unsigned *o, uint64_t lo, unsigned n, int s) {
#pragma loopsplit
  for (uint64_t i = lo; i != lo + n; i++)
    o[i - lo] = (i >> s) * 3 + (i & ((1ull << s) - 1)) + ((int64_t)i >> s >> 32);
}

int main(void) {
  EACH (int, lo, INT_MIN, INT_MIN + 5, -100, -33, -32, -1, 0, 7, (1 << 30) - 50, INT_MAX - 200) {
    EACH (int, n, 0, 1, 33, 200) {
      for (int s = 0; s < 32; s++) shift(out, lo, lo + n, s), flush();
      EACH (int, m, 0, 1, 5, 6, 31, 32, 62, -1, -32, INT_MAX, INT_MIN) any_mask(out, lo, lo + n, m), flush();
      SLOW_IF(lo < 0, mixed(out, lo, lo + n)), flush();
      holes(out, lo, lo + n), flush();
      EACH (int, s, 0, 5, 31, 32, 33, 62, 63)
        wide(out, lo, n, s), flush(), wide(out, lo + (1ull << 63), n, s), flush();
    }
    report("lo", lo);
  }
  return 0;
}
