// A load that may throw does not lend its alignment to another of the same place.
// flags: -fnon-call-exceptions
// rewrites: 2
#include "harness.h"

typedef unsigned Vector __attribute__((vector_size(16)));
typedef unsigned Loose __attribute__((vector_size(16), aligned(4)));
struct Cell {
  Vector lanes;
};

#define ACCUMULATE(name, aligned_load)                                                                       \
  NOIPA void name(unsigned *sums, const Vector *x, int aligned, int n, int d) {                              \
    _Pragma("loopsplit rotate") for (int i = 0; i < n; i++) {                                                \
      unsigned *p = sums + 4 * (i / d);                                                                      \
      Vector old = aligned ? (aligned_load) : *(Loose *)p;                                                   \
      _Pragma("loopsplit cut") * (Loose *)p = old + x[i];                                                    \
    }                                                                                                        \
  }

ACCUMULATE(whole, *(Vector *)p)
ACCUMULATE(member, ((struct Cell *)p)->lanes)

int main(void) {
  static unsigned sums[64] __attribute__((aligned(16)));
  static Vector x[12];
  for (int i = 0; i < 48; i++) x[i / 4][i % 4] = i;
  EACH (int, offset, 0, 1) {
    whole(sums + offset, x, !offset, 12, 5), member(sums + offset, x, !offset, 12, 5);
    for (int i = 0; i < 64; i++) put(sums[i]);
    report("offset", offset);
  }
}
