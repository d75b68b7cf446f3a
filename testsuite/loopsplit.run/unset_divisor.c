// A divisor has no value on the calls that never divide. What GCC knows of it does not hold there.
// rewrites: 3
// falls-back: the divisor is not positive
#include "harness.h"

NOIPA void ranged(unsigned *o, const char *on, int n, int scaled, int x) {
  int d;
  if (scaled) put(1), d = (x & 15) + 1;
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = on[i] ? i / d : 7;
}

NOIPA void flagged(unsigned *o, int n, int scaled, int x) {
  int d;
  if (scaled) put(1), d = x;
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = scaled ? i % d : 7;
}

NOIPA void of_data(unsigned *o, const char *on, int n, int scaled, unsigned x) {
  unsigned d;
  if (scaled) put(1), d = x / 2 + 1;
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (on[i]) o[i] %= d;
}

int main(void) {
  static char on[256];
  EACH (int, scaled, 0, 1)
    EACH (int, x, 0, 5, 14, -9) {
      for (int i = 0; i < 256; i++) on[i] = scaled && i % 3;
      SLOW_IF(!scaled, ranged(out, on, 200, scaled, x)), flush();
      SLOW_IF(!scaled || x < 0, flagged(out, 200, scaled, x + scaled)), flush();
      SLOW_IF(!scaled, of_data(out, on, 200, scaled, x)), flush();
      report("scaled", scaled);
    }
  return 0;
}
