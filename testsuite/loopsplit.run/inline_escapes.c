// The inlined array is read again through a pointer that only the function's last block chooses.
// rewrites: 1
#include "harness.h"

NOIPA unsigned chosen_last(unsigned *restrict o, const unsigned *x, int which) {
  unsigned t[64];
  for (int i = 0; i < 64; i++) t[i] = x[i] * 3;
#pragma loopsplit inline(t)
  for (int i = 0; i < 63; i++) o[i] = t[i] + t[i + 1];
  const unsigned *p = which & 1 ? t : x;
  return p[which];
}

int main(void) {
  unsigned x[64];
  for (int i = 0; i < 64; i++) x[i] = i * i + 1;
  EACH (int, which, 4, 5, 33) put(chosen_last(out, x, which)), flush(), report("which", which);
  return 0;
}
