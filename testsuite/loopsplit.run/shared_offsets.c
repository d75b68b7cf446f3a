// A narrow value is both a subscript and data for a group of stores, which GCC 12.2 cannot vectorize.
// rewrites: 2
#include "harness.h"

NOIPA void of_quotient(unsigned *y, unsigned *z, const unsigned *s, size_t n, size_t d) {
#pragma loopsplit
  for (size_t i = 0; i < n; i++) {
    short q = (short)(i / d);
    y[i] = s[q], z[i] = q;
  }
}

NOIPA void of_table(unsigned *y, unsigned *z, const unsigned *s, const short *table, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    short at = table[i / d];
    y[i] = s[at], z[i] = at;
  }
}

int main(void) {
  unsigned s[128];
  short table[128];
  for (int i = 0; i < 128; i++) s[i] = i * 2246822519u, table[i] = (short)(i * 37 % 128);
  EACH (int, d, 1, 2, 3, 4, 8, 50) {
    of_quotient(out, out + 128, s, 127, d), flush();
    of_table(out, out + 128, s, table, 127, d), flush();
    report("divisor", d);
  }
  return 0;
}
