// A location that only some iterations store stays in a register. It is not stored if none does.
// rewrites: 3
#include "harness.h"
#include <math.h>
#include <string.h>

NOIPA void of_ints(int *top, const int *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (x[i] > top[i / d]) top[i / d] = x[i];
}

/* Zeros of both signs compare equal, and a NaN differs from itself, so only bits tell what changed. */
NOIPA void of_floats(float *top, const float *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (x[i] >= top[i / d]) top[i / d] = x[i];
}

NOIPA void of_flags(_Bool *seen, const int *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (!seen[i / d] && x[i] == 5) seen[i / d] = 1;
}

int main(void) {
  static const int constant_ints[20] = {900, 900, 900, 900, 900, 900, 900, 900};
  static const float constant_floats[20] = {NAN, 9, NAN, 9, NAN, 9, NAN, 9};
  int x[128], ints[128];
  float zeros[128], floats[128];
  _Bool seen[128];
  EACH (int, d, 1, 2, 5, 16, 50) {
    for (int i = 0; i < 128; i++) {
      x[i] = i * 37 % 41, ints[i] = i * 7 % 50, seen[i] = i % 5 == 0;
      zeros[i] = i % 3 ? -0.0f : -1, floats[i] = i % 4 ? 0.0f : NAN;
    }
    of_ints(ints, x, 120, d), of_floats(floats, zeros, 120, d), of_flags(seen, x, 120, d);
    memcpy(out, floats, sizeof floats), flush();
    for (int i = 0; i < 128; i++) put(2u * ints[i] + seen[i]);
    if (d >= 16) of_ints((int *)constant_ints, x, 120, d), of_floats((float *)constant_floats, zeros, 120, d);
    report("d", d);
  }
  return 0;
}
