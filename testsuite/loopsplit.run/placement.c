// The annotated loop is the brace-less body of an if, else, for, while or label, comes from a
// macro, or carries other pragmas; the statements around it keep their meaning.
// needs-gcc: 12
// rewrites: 10
#include "harness.h"

#define SPLIT _Pragma("loopsplit")
#define FILL(o, n, d) SPLIT for (int i = 0; i < (n); i++)(o)[i] += i / (d)*100 + i % (d)
NOIPA void if_else(unsigned *o, int n, int d, int c) {
  if (c)
#pragma loopsplit
    for (int i = 0; i < n; i++) o[i] = i / d;
  else
#pragma loopsplit
    for (int i = 0; i < n; i++) o[i] = i % d;
  o[0]++;
}

NOIPA void if_only(unsigned *o, int n, int d, int c) {
  if (c)
#pragma loopsplit
    for (int i = 0; i < n; i++) o[i] = i / d;
  o[1]++;
}

NOIPA void dangling(unsigned *o, int n, int d, int c) {
  if (c)
#pragma loopsplit
    for (int i = 0; i < n; i++)
      if (i % d)
        o[i] = 1;
      else
        o[i] = i / d;
}

NOIPA void loop_bodies(unsigned *o, int n, int d, int c) {
  for (int k = 0; k < c; k++)
#pragma loopsplit
    for (int i = 0; i < n; i++) o[i] = o[i] * 3 + i / d;
  do
#pragma loopsplit
    for (int i = 0; i < n; i++) o[i] = o[i] * 5 + i % d;
  while (c-- > 0);
}

NOIPA void macros(unsigned *o, int n, int d, int c) {
  switch (c) {
  case 0: FILL(o, n, d); break;
  case 1: FILL(o, n, d + 1); FILL(o, n / 2, 3);
  default:
    if (c == 2)
      FILL(o, n, 16);
    else
      o[2] = ({
        FILL(o, n, d);
        o[n / 2];
      });
  }
}

NOIPA void stacked(unsigned *o, int n, int d, int c) {
#pragma loopsplit
#pragma GCC unroll 4
  for (int i = 0; i < n; i++) o[i] += i / d + c;
#pragma loopsplit
#pragma GCC ivdep
  for (int i = 0; i < n; i++) o[i] *= i % d + 1;
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] ^= i;
}

int main(void) {
  void (*const kernels[])(unsigned *, int, int, int) = {if_else,     if_only, dangling,
                                                        loop_bodies, macros,  stacked};
  for (int k = 0; k < 6; k++) {
    EACH (int, d, 1, 3, 32)
      EACH (int, n, 0, 1, 33, 200)
        for (int c = 0; c < 4; c++) kernels[k](out, n, d, c), flush();
    report("kernel", k);
  }
  return 0;
}
