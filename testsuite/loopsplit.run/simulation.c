// Planes of one array, a box with six bounds, sizes too large to compare, fields of a run-time width, and
// taps that only every few outputs have.
// rewrites: 7
// remarks: 2 moved the loop inside
#include "harness.h"

// The planes overlap if the pitch is shorter than a row.
NOIPA void planes(unsigned *to, const unsigned *from, int n, int width, int pitch) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    unsigned v = from[i] + from[i / width];
    to[i] = v, to[pitch + i] = v + 1, to[2 * pitch + i] = v + 2, to[3 * pitch + i] = v + 3;
    to[4 * pitch + i] = v + 4, to[5 * pitch + i] = v + 5, to[6 * pitch + i] = v + 6;
  }
}

struct box {
  int x0, x1, y0, y1, z0, z1;
};

NOIPA void pack_box(unsigned *to, const unsigned *from, const struct box *boxes, int count) {
  for (int b = 0; b < count; b++) {
    struct box s = boxes[b];
    int nx = s.x1 - s.x0 + 1, nxy = nx * (s.y1 - s.y0 + 1), all = nxy * (s.z1 - s.z0 + 1);
#pragma loopsplit require
    for (int i = 0; i < 2 * all; i++) {
      int v = i / all, z = i % all / nxy, y = i % nxy / nx, x = i % nx;
      to[b + i] = from[((v * 4 + z + s.z0) * 5 + y + s.y0) * 40 + x + s.x0];
    }
  }
}

NOIPA void shuffle(unsigned *to, const unsigned *from, int64_t planes, int64_t h, int64_t w, int64_t r) {
  int64_t wide = w * r, high = h * r;
#pragma loopsplit
  for (int64_t i = 0; i < planes * high * wide; i++) {
    int64_t x = i % wide, y = i / wide % high, plane = i / (wide * high) * r * r + y % r * r + x % r;
    to[i] = from[(plane * h + y / r) * w + x / r];
  }
}

NOIPA void unpack(unsigned *to, const unsigned *words, const unsigned *scales, int n, int bits, int group) {
  int fields = 32 / bits;
#pragma loopsplit
  for (int i = 0; i < n; i++)
    to[i] = (words[i / fields] >> i % fields * bits & ((1u << bits) - 1)) * scales[i / group];
}

// The mask looks like a remainder by the group, and must stay a mask.
NOIPA void unpack_masked(unsigned *to, const unsigned *words, int n, int fields, int group) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    to[i] = (words[i / fields] >> i % fields * 2 & 3) * words[i / group] + words[i & (group - 1)];
}

NOIPA void spread(unsigned *to, const unsigned *from, const unsigned *w, int n, int taps, int stride) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    unsigned total = 0;
    for (int t = 0; t < taps; t++)
      if ((i + taps - t) % stride == 0) total = total * 3 + from[(i + taps - t) / stride] * w[t];
    to[i] = total;
  }
}

// Its rows go in blocks, of which the last overlaps the one before unless the sums start from the output.
NOIPA void multiply(unsigned *to, const unsigned *a, const unsigned *b, int n, int width, int adds) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    unsigned total = adds ? to[i] : 0;
    for (int t = 0; t < 3 + adds; t++) total = total * 3 + a[i / width * 4 + t] * b[t * width + i % width];
    to[i] = total;
  }
}

static unsigned area[4000], source[4000];

static void settle(void) {
  for (unsigned i = 0; i < 4000; i++) put(area[i]), area[i] = i * 40503u, source[i] = i * 2654435761u;
}

int main(void) {
  settle();
  EACH (int, d, 1, 2, 3, 8, 16, 21, 32, 37) {
    EACH (int, pitch, 0, 5, 40, 111, 400) planes(area, source, 111, d, pitch), settle();
    pack_box(area, source, (struct box[]){{1, d, 0, 2, 1, 2}, {0, d - 1, 3, 3, 0, 3}}, 2), settle();
    EACH (int, r, 1, 2, 3) shuffle(area, source, 2, 3, d, r), settle();
    EACH (int, bits, 1, 3, 4, 8, 16) unpack(area, source, source + 900, 300, bits, d), settle();
    EACH (int, fields, 3, 8, 16) unpack_masked(area, source, 300, fields, d), settle();
    EACH (int, taps, 1, 4) spread(area, source, source + 900, 100, taps, d), settle();
    EACH (int, adds, 0, 1) {
      multiply(area, source, source + 900, 3 * d, d, adds), settle();
      multiply(area + 1, source, area, 3 * d, d, adds), settle();
    }
    report("d", d);
  }
  return 0;
}
