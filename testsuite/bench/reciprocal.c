/* Divides data of the type WORD by an invariant. With -DLIBDIVIDE=u32 and so on, libdivide does it. */
#include "kernels/harness.h"

#ifdef LIBDIVIDE
#include <libdivide.h>
#define PASTE(word, suffix) libdivide_##word##_branchfree_##suffix
#define NAME(word, suffix) PASTE(word, suffix)
#endif

KERNEL divide(const WORD *restrict x, WORD *restrict y, int count, WORD d) {
#ifdef LIBDIVIDE
  struct NAME(LIBDIVIDE, t) divider = NAME(LIBDIVIDE, gen)(d);
  for (int i = 0; i < count; i++) y[i] = NAME(LIBDIVIDE, do)(x[i], &divider);
#else
#pragma loopsplit
  for (int i = 0; i < count; i++) y[i] = x[i] / d;
#endif
}

int main(void) {
  int count = opaque(10001);
  WORD *x = random_bytes(count * sizeof *x), *y = random_bytes(count * sizeof *y);
  MEASURE(divide(x, y, count, opaque(1009)), y, count * sizeof *y);
}
