/* Computes the green plane of an 8-bit picture of odd width from luma and two
   chroma planes that are subsampled by run-time shift counts. */
#include "harness.h"

KERNEL kernel(uint8_t *green, const uint8_t *luma, const uint8_t *blue_diff, const uint8_t *red_diff,
              uint32_t width, uint32_t height, size_t pitch, size_t chroma_pitch, int x_shift, int y_shift) {
#pragma loopsplit
  for (uint32_t y = 0; y < height; y++)
#ifndef BY_HAND
    for (uint32_t x = 0; x < width; x++) {
      size_t at = (y >> y_shift) * chroma_pitch + (x >> x_shift);
      int v = luma[y * pitch + x] + 135 - ((88 * blue_diff[at] + 183 * red_diff[at]) >> 8);
      green[y * pitch + x] = (uint8_t)(v < 0 ? 0 : v > 255 ? 255 : v);
    }
#else  /* BY_HAND */
  {
    size_t q2 = 0;
    for (; q2 < (width) / 2; q2++) {
      _Pragma("GCC unroll 4") for (size_t r2 = 0; r2 < 2; r2++) {
        size_t x = q2 * 2 + r2;
        size_t at = (y >> y_shift) * chroma_pitch + q2;
        int v = luma[y * pitch + x] + 135 - ((88 * blue_diff[at] + 183 * red_diff[at]) >> 8);
        green[y * pitch + x] = (uint8_t)(v < 0 ? 0 : v > 255 ? 255 : v);
      }
    }
    for (size_t r2 = 0; r2 < (width) % 2; r2++) {
      size_t x = q2 * 2 + r2;
      size_t at = (y >> y_shift) * chroma_pitch + q2;
      int v = luma[y * pitch + x] + 135 - ((88 * blue_diff[at] + 183 * red_diff[at]) >> 8);
      green[y * pitch + x] = (uint8_t)(v < 0 ? 0 : v > 255 ? 255 : v);
    }
  }
#endif /* BY_HAND */
}

int main(void) {
  enum { WIDTH = 637, HEIGHT = 96, PITCH = 640, CHROMA = PITCH / 2 * HEIGHT / 2 };
  static uint8_t luma[PITCH * HEIGHT], green[PITCH * HEIGHT], blue_diff[CHROMA], red_diff[CHROMA];
  fill_bytes(luma, sizeof luma);
  fill_bytes(blue_diff, sizeof blue_diff);
  fill_bytes(red_diff, sizeof red_diff);

  MEASURE(kernel(green, luma, blue_diff, red_diff, WIDTH, HEIGHT, PITCH, PITCH / 2, 1, 1), green,
          sizeof green);
}

// limit: 88 * blue_diff[at] + 183 * red_diff[at] => (int)y
