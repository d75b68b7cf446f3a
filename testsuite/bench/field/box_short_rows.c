/* A running sum of three pixels in place, over rows of ten, its history in a ring of eight bytes. */
#include "../kernels/harness.h"

KERNEL box(unsigned char *px, int w, int h, int pitch) {
#ifndef BY_HAND
  unsigned char past[8] = {0};
  for (int y = 0; y < h; y++, px += pitch) {
    past[0] = past[1] = past[2] = 0;
    unsigned sum = 0;
#pragma loopsplit
    for (int x = 0; x < w; x++) {
      sum += px[x] - past[x & 7];
      past[(x + 3) & 7] = px[x];
      px[x] = sum / 3;
    }
  }
#else
  for (int y = 0; y < h; y++, px += pitch) {
    unsigned a = 0, b = 0;
    for (int x = 0; x < w; x++) {
      unsigned c = px[x];
      px[x] = (a + b + c) / 3;
      a = b, b = c;
    }
  }
#endif
}

int main(void) {
  int w = opaque(10), h = opaque(400), pitch = opaque(32);
  unsigned char *px = random_bytes(pitch * h);
  MEASURE(box(px, w, h, pitch), px, pitch * h);
}

// limit: sum / 3 => sum
