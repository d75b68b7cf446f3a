// Draws a one-bit-per-pixel text bitmap into an RGB565 framebuffer through a clip rectangle, leaving clear
// bits transparent.
#include "../kernels/harness.h"

struct bitmap {
  const unsigned char *buffer;
  int rows, width, pitch;
};
struct surface {
  uint16_t *pixels;
  int stride;
  int clip_x0, clip_y0, clip_x1, clip_y1;
};

KERNEL draw_mono(struct surface *s, const struct bitmap *bm, int left, int top, uint16_t fg) {
  for (int row = 0; row < bm->rows; row++) {
    int y = top + row;
    if (y < s->clip_y0 || y >= s->clip_y1) continue;
    const unsigned char *bits = bm->buffer + row * bm->pitch;
    uint16_t *line = s->pixels + y * s->stride;
#ifndef BY_HAND
#pragma loopsplit
    for (int col = 0; col < bm->width; col++) {
      int x = left + col;
      if (x < s->clip_x0) continue;
      if (x >= s->clip_x1) break;
      if (bits[col >> 3] & (0x80 >> (col & 7))) line[x] = fg;
    }
#else
    long col = (long)s->clip_x0 - left, end = (long)s->clip_x1 - left;
    if (col < 0) col = 0;
    if (end > bm->width) end = bm->width;
    for (; col < end && (col & 7); col++)
      if (bits[col >> 3] & (0x80 >> (col & 7))) line[left + col] = fg;
    for (; col + 8 <= end; col += 8) {
      unsigned byte = bits[col >> 3];
#pragma GCC unroll 8
      for (int b = 0; b < 8; b++)
        if (byte & (0x80 >> b)) line[left + col + b] = fg;
    }
    for (; col < end; col++)
      if (bits[col >> 3] & (0x80 >> (col & 7))) line[left + col] = fg;
#endif
  }
}

int main(void) {
  static const unsigned char strokes[8] = {0x00, 0x18, 0x66, 0x7e, 0x60, 0x3c, 0x06, 0x00};
  unsigned char *bits = random_bytes(64 * 160);
  for (int i = 0; i < 64 * 160; i++) bits[i] = i / 64 % 16 < 11 ? strokes[bits[i] & 7] : 0;
  struct bitmap bm = {bits, opaque(160), opaque(500), opaque(64)};
  struct surface s = {
      random_bytes(480 * 272 * 2), opaque(480), opaque(10), opaque(20), opaque(470), opaque(252)};
  MEASURE(draw_mono(&s, &bm, opaque(-3), opaque(12), opaque(0xffe0)), s.pixels, 480 * 272 * 2);
}

// limit: bits[col >> 3] & (0x80 >> (col & 7)) => bits[0]
