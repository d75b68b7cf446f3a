// Loops over taps and directions under a flat index. Each sum keeps its order, borders are not read, and
// arrays that overlap run in the source's order.
#define _DEFAULT_SOURCE
// rewrites: 9
// remarks: 9 moved the loop inside
// falls-back: the divisor is not positive
// falls-back: an inner loop is empty
#include "harness.h"

#include <string.h>

#include "fences.h"

NOIPA void convolve(float *y, const float *x, const float *w, int h, int width, int taps) {
#pragma loopsplit
  for (int i = 0; i < h * width; i++) {
    int row = i / width, col = i % width;
    float total = 0;
    for (int u = 0; u < taps; u++)
      for (int t = 0; t < taps; t++) {
        int r = row + u - taps / 2, c = col + t - taps / 2;
        if (r >= 0 && r < h && c >= 0 && c < width) total += w[u * taps + t] * x[r * width + c];
      }
    y[i] = total;
  }
}

NOIPA void stream(float *to, const float *from, const int *dx, int cells, int width, int directions) {
#pragma loopsplit
  for (int i = 0; i < cells; i++) {
    int row = i / width, col = i % width;
    for (int q = 0; q < directions; q++)
      to[q * cells + i] = from[q * cells + row * width + (col - dx[q] + width) % width];
  }
}

NOIPA void pool(float *best, int *where, const float *x, int n, int width, int taps) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float most = -1;
    int at = 0;
    for (int t = 0; t < taps; t++) {
      float v = x[i / width * (width + taps) + i % width + t];
      if (v > most) most = v, at = t;
    }
    best[i] = most, where[i] = at;
  }
}

// The last columns have fewer taps.
NOIPA void clipped(float *y, const float *x, int n, int width, int taps) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int left = width - i % width;
    float total = 1;
    for (int t = 0; t < (taps < left ? taps : left); t++) total = total * 0.5f + x[i + t];
    y[i] = total;
  }
}

// The weight is the same for a whole row, and changes after a test that is not.
NOIPA void decaying(float *y, const float *x, int n, int width, int taps, float decay) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float total = 0, weight = 1;
    for (int t = 0; t < taps; t++) {
      if (i % width + t < width) total += weight * x[i + t];
      weight *= decay;
    }
    y[i] = total;
  }
}

// No iteration may reach the inner loop, however long that is.
NOIPA void margins(float *y, const float *x, int n, int width, int margin, int taps) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float total = x[i / width];
    if (i % width < margin)
      for (int t = 0; t < taps; t++) total = total * 0.5f + x[i + t];
    y[i] = total;
  }
}

NOIPA void switched(float *y, const float *x, int n, int width, int bits, unsigned taps) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float total = 1;
    if (i % width & bits)
      for (unsigned t = 0; t < taps - 1; t++) total = total * 0.5f + x[(long)i + t];
    y[i] = total;
  }
}

// Planes closer than a strip is long hit each other.
NOIPA void planes(float *y, const float *x, int n, int width, int pitch, int count) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    for (int q = 0; q < count; q++) y[q * pitch + i] += x[i / width + q] * (float)(i % width);
}

// The rows that are read come from data, so only a dry run can tell that they lie apart.
NOIPA void pick_rows(float *y, const float *x, const int *rows, int n, int width, int count) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    float total = 0;
    for (int t = 0; t < count; t++) total += x[rows[i / width + t] * width + i % width];
    y[i] = total;
  }
}

enum { CELLS = 12000 };
static float area[2 * CELLS], weights[25];
static int where[CELLS], rows[40];

static float *input(int count) {
  float *x = ending_at_fence(0, sizeof *x * count);
  for (int i = 0; i < count; i++) x[i] = (float)(i * 37 % 101) / 7;
  return x;
}

static void settle(void) {
  for (int i = 0; i < 2 * CELLS; i++) {
    uint32_t bits;
    memcpy(&bits, area + i, sizeof bits);
    put(bits), put(where[i / 2]), area[i] = (float)(i % 53) / 3;
  }
}

int main(void) {
  static const int dx[] = {0, 1, -1, 1, 0};
  for (int i = 0; i < 40; i++) weights[i % 25] = (float)i / 9, rows[i] = i * 5 % 3;
  EACH (int, width, 1, 3, 8, 37, 1100)
    EACH (int, taps, 1, 2, 5) {
      int h = width > 100 ? 2 : 6, n = h * width;
      convolve(area, input(n), weights, h, width, taps), settle();
      stream(area, input(taps * n), dx, n, width, taps), settle();
      pool(area, where, input(h * (width + taps)), n, width, taps), settle();
      clipped(area, input(n), n, width, taps), settle();
      clipped(area, input(n), n, width, INT_MAX), settle();
      decaying(area, input(n), n, width, taps, 0.75f), settle();
      margins(area, input(n + taps), n, width, 3, taps), settle();
      margins(area, input(n), n, width, 0, INT_MAX), settle();
      switched(area, input(n + taps), n, width, 3, taps + 1), settle();
      switched(area, input(n), n, width, 0, 0), settle();
      pick_rows(area, input(3 * width), rows, n, width, taps), settle();
      EACH (int, pitch, 0, 1, 5, width, n) planes(area, input(h + taps), n, width, pitch, taps), settle();
      EACH (int, gap, -1, 0, 1, width) {
        float *x = area + 1200 + gap;
        convolve(area + 1200, x, weights, h, width, taps), clipped(area + 1200, x, n, width, taps);
        stream(area + 1200, x, dx, n, width, taps), pick_rows(area + 1200, x, rows, n, width, taps);
        convolve(area, area + CELLS, area + 2, h, width, taps), settle();
      }
      report("width and taps", width * 10 + taps);
    }
  EACH (int, width, -50, 8)
    EACH (int, taps, 0, 2) {
      SLOW_IF(width < 0 || !taps, pool(area, where, area + CELLS, 40, width, taps), settle());
      SLOW_IF(width < 0, clipped(area, area + CELLS, 40, width, taps), settle());
      report("width and taps", width * 10 + taps);
    }
  return 0;
}
