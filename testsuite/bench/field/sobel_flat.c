// Sobel edge strength over a worker's range of flat pixel indices, with a black one-pixel border.
#include "../kernels/harness.h"

static inline unsigned char sobel_at(const unsigned char *p, long w) {
  int gx = p[-w + 1] + 2 * p[1] + p[w + 1] - p[-w - 1] - 2 * p[-1] - p[w - 1];
  int gy = p[w - 1] + 2 * p[w] + p[w + 1] - p[-w - 1] - 2 * p[-w] - p[-w + 1];
  int mag = abs(gx) + abs(gy);
  return mag > 255 ? 255 : mag;
}

KERNEL sobel_range(const unsigned char *gray, unsigned char *edges, unsigned width, unsigned height,
                   unsigned first, unsigned last) {
#ifndef BY_HAND
#pragma loopsplit
  for (unsigned i = first; i < last; i++) {
    unsigned x = i % width, y = i / width;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
      edges[i] = 0;
      continue;
    }
    edges[i] = sobel_at(gray + i, width);
  }
#else
  size_t i = first;
  for (size_t y = first / width; i < last; y++) {
    size_t start = y * width, right = start + width - 1, end = right < last ? right + 1 : last;
    if (y != 0 && y != height - 1) {
      if (i == start) edges[i++] = 0;
      size_t stop = end < right ? end : right;
#pragma GCC ivdep
      for (; i < stop; i++) edges[i] = sobel_at(gray + i, width);
    }
    for (; i < end; i++) edges[i] = 0;
  }
#endif
}

int main(void) {
  unsigned w = opaque(352), h = opaque(288), first = opaque(0), last = opaque(32768);
  unsigned char *gray = random_bytes(w * h), *edges = random_bytes(w * h);
  for (unsigned i = 0; i < w * h; i++) gray[i] = gray[i] % 12 + (i % w / 40 + i / w / 30) % 3 * 90;
  MEASURE(sobel_range(gray, edges, w, h, first, last), edges, w * h);
}

// limit: x = i % width, y = i / width => x = i > width, y = x
