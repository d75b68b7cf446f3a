/* Blends an 8-bit plane over a two-tone chequered background; the tile size is
   read from a settings struct that the byte stores might overwrite. */
#include "harness.h"

struct backdrop {
  uint16_t tile;
  uint8_t light, dark;
};

KERNEL kernel(uint8_t *out, const uint8_t *in, const uint8_t *alpha, uint32_t width, uint32_t height,
              size_t pitch, const struct backdrop *style) {
  uint8_t light = style->light, dark = style->dark;
#pragma loopsplit
  for (uint32_t y = 0; y < height; y++)
#ifndef BY_HAND
    for (uint32_t x = 0; x < width; x++) {
      size_t at = y * pitch + x;
      int behind = (y / style->tile + x / style->tile) % 2 ? dark : light;
      out[at] = (uint8_t)((alpha[at] * in[at] + (255 - alpha[at]) * behind) >> 8);
    }
#else  /* BY_HAND */
  {
    size_t d = style->tile, yq = y / d;
    for (size_t q2 = 0, b2 = 0; b2 < width; q2++, b2 += d) {
      size_t e2 = width - b2 < d ? width - b2 : d;
      for (size_t r2 = 0; r2 < e2; r2++) {
        size_t x = b2 + r2;
        size_t at = y * pitch + x;
        int behind = (yq + q2) % 2 ? dark : light;
        out[at] = (uint8_t)((alpha[at] * in[at] + (255 - alpha[at]) * behind) >> 8);
      }
    }
  }
#endif /* BY_HAND */
}

int main(void) {
  enum { WIDTH = 500, HEIGHT = 80, PITCH = 512 };
  static uint8_t in[PITCH * HEIGHT], alpha[PITCH * HEIGHT], out[PITCH * HEIGHT];
  struct backdrop style = {16, 230, 150};
  fill_bytes(in, sizeof in);
  fill_bytes(alpha, sizeof alpha);

  MEASURE(kernel(out, in, alpha, WIDTH, HEIGHT, PITCH, &style), out, sizeof out);
}

// limit: y / style->tile + x / style->tile => y
