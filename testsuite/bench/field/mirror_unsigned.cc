// flags: -O2
/* Copies a picture into a larger one, reflecting it at the borders, with the choice of side written in the
 * unsigned arguments of an accessor. */
#include "../kernels/harness.h"

struct Picture {
  unsigned w, h;
  float *px;
  float &at(unsigned x, unsigned y) const { return px[x + y * (size_t)w]; }
};
static inline int wrap(int v, int m) { return v >= 0 ? v % m : v % m ? m + v % m : 0; }
static inline int reflect(int v, int size) {
  int m = wrap(v, 2 * size);
  return m < size ? m : 2 * size - m - 1;
}

KERNEL extend(const Picture &from, const Picture &to, int left, int top) {
#ifndef BY_HAND
  const int w = from.w, h = from.h, across = 2 * w, down = 2 * h;
#pragma loopsplit
  for (int y = 0; y < (int)to.h; y++)
    for (int x = 0; x < (int)to.w; x++) {
      const int u = wrap(left + x, across), v = wrap(top + y, down);
      to.at(x, y) = from.at(u < w ? u : across - u - 1, v < h ? v : down - v - 1);
    }
#else
  int column[1024]; /* to.w is at most 1024 */
  for (int x = 0; x < (int)to.w; x++) column[x] = reflect(left + x, from.w);
  for (int y = 0; y < (int)to.h; y++) {
    const float *in = &from.at(0, reflect(top + y, from.h));
    float *out = &to.at(0, y);
    for (int x = 0; x < (int)to.w; x++) out[x] = in[column[x]];
  }
#endif
}

int main(void) {
  unsigned w = opaque(320), h = opaque(100);
  Picture from = {w, h, random_floats(w * h)}, to = {w + 32, h + 32, random_floats((w + 32) * (h + 32))};
  MEASURE(extend(from, to, opaque(-16), opaque(-16)), to.px, to.w * to.h * 4);
}

// limit: from.at(u < w ? u : across - u - 1, v < h ? v : down - v - 1) => from.at(x, 0)
