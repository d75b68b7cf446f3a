// Two nests in one function. The second reads what the first computed, or starts where it ends.
// rewrites: 8
#include "harness.h"

NOIPA void after_sum(unsigned *o, const unsigned char *x, int d) {
  unsigned short key = 0;
#pragma loopsplit
  for (int i = 0; i < 200; i++) key += x[i / d];
#pragma loopsplit
  for (int i = 0; i < 100; i++) o[i] = x[(i + key) % d];
}

NOIPA void after_index(unsigned *o, const unsigned char *x, int n, int d) {
  int i = 0;
#pragma loopsplit
  do o[i] = x[i / d];
  while (x[++i] != n);
#pragma loopsplit
  for (int j = 0; j < 50; j++) o[i + j] += x[(i + j) / d];
}

NOIPA void after_exit(unsigned *o, const unsigned char *x, int n, int d) {
  int i;
#pragma loopsplit
  for (i = 0; i < 100; i++)
    if ((o[i] = x[i / d]) * 3 > (unsigned)n) goto found;
  return;
found:
#pragma loopsplit
  for (int j = 0; j < 40; j++) o[i + j] ^= x[j % d];
}

NOIPA void back_to_back(unsigned *restrict o, const unsigned char *x) {
#pragma loopsplit
  for (int i = 0; i < 120; i++) o[i] = x[i / 40];
#pragma loopsplit
  for (int i = 0; i < 130; i++) o[i + 120] = x[i / 50];
}

int main(void) {
  static unsigned char x[256];
  for (int i = 0; i < 256; i++) x[i] = (unsigned char)i;
  EACH (int, d, 1, 3, 16, 40) {
    EACH (int, n, 1, 5, 90) {
      after_sum(out, x, d), flush();
      after_index(out, x, n, d), flush();
      after_exit(out, x, n, d), flush();
      back_to_back(out, x), flush();
    }
    report("d", d);
  }
  return 0;
}
