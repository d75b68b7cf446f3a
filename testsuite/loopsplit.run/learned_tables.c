// A table for rows that end on data holds only what a row has reached: the weights end at a guard page there.
// A large body leaves its modes to the table. A size of three factors is no obstacle to an exit.
#define _DEFAULT_SOURCE
// rewrites: 4
// remarks: 3 tabulated
#include "harness.h"

#include "fences.h"

static unsigned char pixels[8 * 700];

NOIPA int first_hit(const unsigned char *x, const unsigned *weights, int h, int w, int from, int d) {
  unsigned total = 0;
#pragma loopsplit
  for (int row = 0; row < h; row++)
    for (int c = 0; c < w; c++) {
      if (x[row * w + c] == 1) return (int)(total >> 1);
      if (x[row * w + c] == 0) break;
      total += weights[c * from / d] * x[row * w + c];
    }
  return (int)(total >> 2);
}

NOIPA void scaled_rows(unsigned char *restrict y, const unsigned char *x, int h, int w, int from, int d) {
#pragma loopsplit
  for (int row = 0; row < h; row++)
    for (int c = 0; c < w; c++) {
      unsigned char v = x[row * w + c * from / d];
      if (!v) break;
      y[row * 100 + c % 100] += v;
    }
}

#define STEP(k) v = (v ^ v >> ((k) % 7 + 1)) * (2 * (k) + 3);
#define STEPS(k) STEP(k) STEP((k) + 1) STEP((k) + 2) STEP((k) + 3) STEP((k) + 4) STEP((k) + 5) STEP((k) + 6)

NOIPA void large(unsigned *restrict o, const unsigned char *x, int n, int bits) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    unsigned v;
    switch (bits) {
    case 1: v = x[i / 8] >> i % 8 & 1; break;
    case 2: v = x[i / 4] >> i % 4 * 2 & 3; break;
    case 4: v = x[i / 2] >> i % 2 * 4 & 15; break;
    case 8: v = x[i]; break;
    case 12: v = x[i * 3 / 2]; break;
    default: abort();
    }
    STEPS(0) STEPS(7) STEPS(14) STEPS(21) STEPS(28) STEPS(35) o[i] = v;
  }
}

NOIPA long first_above(const unsigned char *x, const unsigned char *limits, long a, long b, long c) {
#pragma loopsplit require
  for (long i = 0; i < a * b * c; i++)
    if (x[i] > limits[i / c % b]) return i;
  return -1;
}

int main(void) {
  EACH (int, w, 1, 30, 700)
    EACH (int, d, 3, 30, 700)
      EACH (int, reach, 1, 20, 500, 700) {
        for (int i = 0; i < 8 * w; i++)
          pixels[i] = i % w >= reach - i / w % 3 * (reach / 4) ? 0 : 2 + i % 200;
        pixels[6 * w + w / 3] = d == 30;
        int count = ((w < reach ? w : reach) - 1) * 2 / d + 1;
        unsigned *weights = (unsigned *)ending_at_fence(0, count * sizeof *weights);
        for (int j = 0; j < count; j++) weights[j] = j * 40503u;
        put(first_hit(pixels, weights, 8, w, 2, d));
        scaled_rows((unsigned char *)out, pixels, 8, w, 2, d), flush();
        put(first_above(pixels, (const unsigned char *)"\xff\xf0\xc8\x96", 2, 4, w));
      }
  report("rows", 0);
  EACH (int, bits, 1, 2, 4, 8, 12)
    EACH (int, n, 1, 33, 256) large(out, pixels, n, bits), flush();
  report("modes", 0);
  return 0;
}
