/* A map generator adds an octave of integer value noise, which tiles, to the heights of a chunk. */
#include "../kernels/harness.h"

typedef struct {
  const uint8_t *values;
  int size; /* The lattice is size by size. */
  int cell, amplitude;
} octave_t;

static inline int lerp(int a, int b, int t, int range) { return a + (b - a) * t / range; }

KERNEL add_octave(int16_t *height, int w, int h, int x0, int y0, const octave_t *o) {
  const int cell = o->cell, size = o->size, amplitude = o->amplitude;
  const uint8_t *values = o->values;
#ifdef BY_HAND
  if (w > 0 && h > 0 && x0 >= 0 && y0 >= 0 && cell > 0 && cell <= 2048 && size > 0 &&
      ((uintptr_t)(height + (size_t)w * h) <= (uintptr_t)values ||
       (uintptr_t)values + (size_t)size * size <= (uintptr_t)height)) {
    const float inverse = 1.0f / cell; /* Exact with the half: every dividend is below 2^19 in size. */
#define LERP(a, b, t) ((a) + (int)(((float)(((b) - (a)) * (t)) + ((b) < (a) ? -0.5f : 0.5f)) * inverse))
    const int first_gx = x0 / cell % size, first_fx = x0 % cell;
    int gy = y0 / cell % size, fy = y0 % cell;
    for (int y = 0; y < h; y++) {
      int gy1 = gy + 1 == size ? 0 : gy + 1;
      for (int x = 0, gx = first_gx, fx = first_fx; x < w; fx = 0) {
        int gx1 = gx + 1 == size ? 0 : gx + 1, run = cell - fx < w - x ? cell - fx : w - x;
        int a = values[gy * size + gx], b = values[gy * size + gx1], c = values[gy1 * size + gx],
            d = values[gy1 * size + gx1];
        int16_t *out = height + y * w + x;
        for (int k = 0; k < run; k++) {
          int top = LERP(a, b, fx + k), bottom = LERP(c, d, fx + k);
          out[k] += (LERP(top, bottom, fy) - 128) * amplitude / 128;
        }
        x += run, gx = gx1;
      }
      if (++fy == cell) fy = 0, gy = gy1;
    }
    return;
  }
#endif
#pragma loopsplit
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int wx = x0 + x, wy = y0 + y;
      int gx = wx / cell % size, gy = wy / cell % size;
      int gx1 = (gx + 1) % size, gy1 = (gy + 1) % size;
      int top = lerp(values[gy * size + gx], values[gy * size + gx1], wx % cell, cell);
      int bottom = lerp(values[gy1 * size + gx], values[gy1 * size + gx1], wx % cell, cell);
      height[y * w + x] += (lerp(top, bottom, wy % cell, cell) - 128) * amplitude / 128;
    }
}

int main(void) {
  int w = opaque(64), h = opaque(64), size = opaque(20);
  octave_t o = {random_bytes(size * size), size, opaque(24), opaque(300)};
  int16_t *height = random_bytes(2 * w * h);
  MEASURE(add_octave(height, w, h, opaque(448), opaque(1408), &o), height, 2 * w * h);
}
