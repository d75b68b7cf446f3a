// sqrtf and logf of a per-group value set errno, but only on iterations that call them; the
// last error wins, and the body may clear it.
// rewrites: 4
// remarks: 1 tabulated
#include "harness.h"
#include <errno.h>
#include <math.h>

static float table[256];
NOIPA void always(unsigned *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = sqrtf(table[i / d]) > (float)(i % d);
}

NOIPA void sometimes(unsigned *o, int n, int d, int from) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (i % d >= from) o[i] = sqrtf(table[i / d]) > 3.0f;
}

NOIPA void last_wins(unsigned *o, int n, int d, int from) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    o[i] = sqrtf(table[i / d]) > 3.0f;
    if (i % d == from) o[i] += logf(table[255]) < 0;
  }
}

NOIPA void in_rows(float *o, int rows, int n, int d) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int i = 0; i < n; i++) o[p * n + i] = (float)i / sqrtf(table[i / d]);
}

NOIPA void cleared(unsigned *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    errno = 0;
    o[i] = logf(table[i / d]) > 0.5f;
    o[i] += 2 * errno;
  }
}

// The shape may be errno itself, which the call changes in the middle of a run.
NOIPA void shaped(unsigned *restrict o, const int *shape, int rank, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int rest = i, at = 0;
    for (int k = rank - 1; k >= 0; k--) at += rest % shape[k], rest /= shape[k];
    o[i] = at, o[i + 128] = sqrtf(table[i]) > 3.0f;
  }
}

#define RUN(call) (errno = 0, call, put(errno), flush())
int main(void) {
  EACH (int, d, 1, 4, 5, 32, 50) {
    EACH (int, bad, 0, 1, 2, 4, 200)
      EACH (int, n, 0, 1, 32, 33, 64, 100, 200) {
        for (int i = 0; i < 255; i++) table[i] = i == bad ? -1.0f : i + 1.0f;
        RUN(always(out, n, d)), RUN(cleared(out, n, d));
        float rows[402];
        RUN(in_rows(rows, 2, n + 1, d));
        for (int i = 0; i < 2 * n; i++) put(rows[i] > 7);
        RUN((errno = 200, shaped(out, &errno, 1, n / 2)));
        EACH (int, from, 0, 1, 31, 99) RUN(sometimes(out, n, d, from)), RUN(last_wins(out, n, d, from));
      }
    report("d", d);
  }
  return 0;
}
