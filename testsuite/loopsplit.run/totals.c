// flags: -fplugin-arg-loopsplit-max-stack=768
// rewrites: 10
// remarks: 4 tabulated
// remarks: 1 kept a partial total
/* Integer totals may be gathered by lane or in a table, even where a partial one overflows. A total that the
   loop reads, and a floating-point one, keep their order. */
#include "harness.h"

enum { CELLS = 2048 };
static int x[CELLS], swings[CELLS];
static float ragged[CELLS];

NOIPA void group_sums(int *sums, const int *in, int n, int c, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) sums[i % c / d] += in[i];
}

NOIPA void extremes(int *low, int *high, const int *in, int n, int c) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    low[i % c] = in[i] < low[i % c] ? in[i] : low[i % c];
    high[i % c] = in[i] > high[i % c] ? in[i] : high[i % c];
  }
}

NOIPA void peaks(int16_t *high, int16_t *low, const int *in, int n, int c) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int16_t sample = (int16_t)in[i];
    if (sample > high[i % c]) high[i % c] = sample;
    if (sample <= low[i % c]) low[i % c] = sample;
  }
}

NOIPA void column_bits(unsigned *bits, const int *in, int rows, int n, int d) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int c = 0; c < n; c++) bits[c / d] ^= in[p * n + c];
}

NOIPA int weighted(const int *in, const int *weight, int n, int d) {
  int total = 5;
#pragma loopsplit
  for (int i = 0; i < n; i++) total -= in[i] * (weight[i / d] & 1);
  return total;
}

NOIPA void running(unsigned *restrict o, unsigned *restrict sums, const int *in, int n, int c) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i % 128] ^= sums[i % c] += in[i];
}

NOIPA float in_order(float *restrict sums, const float *in, int n, int c) {
  float total = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) sums[i % c] += in[i], total += in[i] * in[i / c];
  return total;
}

NOIPA void by_period(float *restrict sums, const float *in, int n, int c) {
#pragma loopsplit
  for (int i = 0; i < n; i++) sums[i % c] += in[i];
}

NOIPA void overwritten(unsigned *restrict sums, const int *in, int n, int c, int skip) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    unsigned old = sums[i % c + skip];
    (sums + skip)[i % c] += in[i];
    sums[i % c + skip] = old + 1;
  }
}

NOIPA void keyed(long *sums, const unsigned short *key, float *o, const int *in, int n, int c) {
#pragma loopsplit
  for (int i = 0; i < n; i++) sums[key[i % c]] += in[i], o[i] = 1;
}

/* The last store gives a new type to two keys that have been read for the last time. */
static void reuse_keys(void) {
  static long sums[65536];
  float *o = malloc(800 * sizeof *o);
  unsigned short *key = (unsigned short *)(o + 700) - 2;
  for (int i = 0; i < 7; i++) key[i] = 3;
  keyed(sums, key, o, x, 700, 7), put(sums[3]), put(sums[0]);
  free(o);
}

static void put_float(float value) {
  unsigned bits;
  __builtin_memcpy(&bits, &value, sizeof bits), put(bits);
}

int main(void) {
  static int ones[CELLS];
  static const int16_t unbeaten[40] = {[0 ... 39] = 9}; /* A store to it would fault. */
  for (int i = 0; i < CELLS; i++) {
    x[i] = i * 7919 % 1009 - 500, ones[i] = 1;
    swings[i] = i % 2 ? -INT_MAX + 9 : INT_MAX - 9;
    ragged[i] = (float)x[i] / 7 * (float)(1 << i % 19);
  }
  int *small = (int *)out;
  EACH (int, c, 1, 2, 3, 6, 7, 9, 40) {
    EACH (int, n, 0, 1, 13, 64, 65, 200, 2000) {
      EACH (int, d, 1, 3, 5) {
        __builtin_memset(out, 0, sizeof out), group_sums(small, x, n, c, d), flush();
        column_bits(out, x, d, n / 8 + 1, c), flush();
      }
      __builtin_memset(out, 0, sizeof out), group_sums(small, swings, n, c, c), flush();
      extremes(small, small + 64, x, n, c), flush();
      extremes(small, small + 1, x, n, c), flush();
      int16_t levels[80] = {0};
      peaks(levels, levels + 40, x, n, c), peaks((int16_t *)unbeaten, levels + 40, ones, n, c);
      for (int i = 0; i < 80; i++) put(levels[i]);
      put(weighted(x, x + 1, n, c * 5)), put(weighted(swings, ones, n, c * 8));
      running(out, out + 128, x, n, c), flush();
      overwritten(out, x, n, c, 1), flush();
      float sums[40] = {0};
      put_float(in_order(sums, ragged, n, c)), by_period(sums, ragged, n, c);
      for (int i = 0; i < c; i++) put_float(sums[i]);
    }
    report("c", c);
  }
  reuse_keys(), report("keys", 7);
  return 0;
}
