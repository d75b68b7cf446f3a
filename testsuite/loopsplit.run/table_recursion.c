// A table in each of 20,000 frames would overflow the stack. GCC cannot see that the function calls itself.
// rewrites: 1
// remarks: 1 tabulated
#include "harness.h"

static unsigned (*volatile next)(unsigned *, const unsigned *, int, int, int);

NOIPA unsigned descend(unsigned *restrict o, const unsigned *by_r, int n, int d, int depth) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] += by_r[i % d];
  return depth ? next(o, by_r, n, d, depth - 1) / 3 + o[depth % n] : 0;
}

int main(void) {
  const unsigned steps[] = {3, 1, 4, 1, 5};
  next = descend;
  put(descend(out, steps, 256, 5, 20000)), flush();
  report("depth", 20000);
  return 0;
}
