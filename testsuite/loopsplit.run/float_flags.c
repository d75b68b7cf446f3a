// Work that the source skips raises no floating-point exception, whether GCC would hoist or vectorize it.
// flags: -fno-math-errno
// rewrites: 14
#include "harness.h"
#include <fenv.h>
#include <math.h>

enum { N = 96 };

NOIPA void per_group(int *restrict y, const float *restrict level, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float s = level[i / d];
    if (y[i] != 0) y[i] = (int)s;
  }
}

NOIPA void per_column(uint64_t *restrict wide, const int *y, const float *restrict level, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float s = level[i % d];
    wide[i] = y[i] ? (uint64_t)s : 1;
  }
}

NOIPA void leaky(float *restrict z, const int *y, const float *restrict x, const float *scale, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i];
    z[i] = y[i] ? (v * scale[i / d] + 0.5f) / v : v;
  }
}

NOIPA void per_element(int *restrict y, const float *restrict x, const int *restrict base, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i];
    y[i] = (y[i] ? (int)v : 7) + base[i / d];
  }
}

NOIPA void clamped(int *restrict y, const float *restrict x, const float *restrict scale, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i] * scale[i / d];
    y[i] = v < -100 ? -100 : v > 100 ? 100 : (int)v;
  }
}

NOIPA void clamped_rows(int *restrict y, const float *restrict x, const float *restrict scale, int rows,
                        int n, int d) {
#pragma loopsplit
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < n; i++) {
      float v = x[row * n + i] * scale[i / d];
      y[row * n + i] = v < -100 ? -100 : v > 100 ? 100 : (int)v;
    }
}

NOIPA void below(int *restrict y, const float *restrict x, const float *restrict scale, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i] * scale[i / d];
    y[i] = v < 2e9f ? (int)v : 0;
  }
}

NOIPA void within(int *restrict y, const float *restrict x, const float *restrict scale, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i] * scale[i / d];
    if (v > -1 && v < 1e6f) y[i] = (int)v;
  }
}

NOIPA void either_test(int *restrict y, const float *restrict x, const int *restrict base, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i];
    int b = base[i / d];
    if (y[i] == 1 || (out[i] = b) == 99) b += (int)v;
    y[i] = b;
  }
}

NOIPA void by_index(int *restrict y, const float *restrict x, const int *restrict base, int n, int d,
                    int gap) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i];
    y[i] = ((unsigned)i - gap >= 16 ? (int)v : 7) + base[i / d];
  }
}

NOIPA void compared(int *restrict y, const float *restrict x, const int *restrict base, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i];
    int b = base[i / d];
    if (y[i]) {
      if (v > 3) b = b * 3 + y[i];
    }
    y[i] = b;
  }
}

NOIPA void root(float *restrict z, const int *restrict y, const float *restrict x, const int *restrict base,
                int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float v = x[i];
    z[i] = y[i] + base[i / d] > 1 ? sqrtf(v) : v;
  }
}

NOIPA void quiet(int *restrict y, const float *restrict x, const float *restrict scale, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    y[i] = isless(x[i], 9 * scale[i / d]) + 2 * !!isfinite(x[i]) + 4 * islessgreater(x[i], 40.0f) +
           8 * isgreaterequal(x[i], 50.0f);
}

static NOIPA void note_flags(void) {
  put(!!fetestexcept(FE_DIVBYZERO));
  feclearexcept(FE_ALL_EXCEPT);
}

NOIPA void tested_each_time(float *z, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    z[i] = 1.0f / (float)(i / d);
    note_flags();
  }
}

static int y[N], base[N];
static float x[N], z[N], level[N], scale[N];

/* The second run of 16 holds what must not be touched. */
static void prepare(float poison, int d) {
  for (int i = 0; i < N; i++) {
    y[i] = i / 16 != 1, base[i] = 1, scale[i] = 1;
    x[i] = y[i] ? (float)i : poison;
    level[i] = i * d >= 16 && i * d + d <= 32 ? poison : 2;
  }
  feclearexcept(FE_ALL_EXCEPT);
}

static void show(const char *name) {
  int invalid = !!fetestexcept(FE_INVALID);
  for (int i = 0; i < N; i++) put(y[i]);
  report(name, invalid);
}

int main(void) {
  EACH (int, d, 1, 2, 4, 16, 48) {
    prepare(INFINITY, d), per_group(y, level, N, d), show("group");
    prepare(INFINITY, d), per_element(y, x, base, N, d), show("element");
    prepare(1e30f, d), clamped(y, x, scale, N, d), show("clamped");
    prepare(1e30f, d), clamped_rows(y, x, scale, 2, N / 2, d), show("rows");
    EACH (float, poison, 1e30f, NAN) {
      prepare(poison, d), below(y, x, scale, N, d), show("below");
      prepare(poison, d), within(y, x, scale, N, d), show("within");
    }
    prepare(INFINITY, d), either_test(y, x, base, N, d), show("either");
    prepare(INFINITY, d), by_index(y, x, base, N, d, 16), show("index");
    prepare(NAN, d), compared(y, x, base, N, d), show("compared");
    prepare(NAN, d), quiet(y, x, scale, N, d), show("quiet");
    prepare(-4, d), root(z, y, x, base, N, d), show("root");
    EACH (float, poison, INFINITY, 0)
      prepare(poison, d), x[0] = 1, leaky(z, y, x, scale, N, d), show("leaky");
    tested_each_time(z, N, d), report("tested", d);
  }
  EACH (int, d, 5, 8, 12) {
    uint64_t wide[N];
    for (int i = 0; i < N; i++) y[i] = i % d != d - 2, level[i] = y[i] ? 2 : INFINITY;
    feclearexcept(FE_ALL_EXCEPT), per_column(wide, y, level, N, d), show("column");
  }
}
