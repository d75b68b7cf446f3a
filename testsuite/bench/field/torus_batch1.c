/* Periodic padding on four axes, with the batch axis innermost; the batch is 1 at run time. */
#include "../kernels/harness.h"

struct view {
  float *data;
  int64_t size[4], pitch[4];
};

static inline int64_t around(int64_t at, int64_t size) { return (at + size) % size; }

__attribute__((noipa)) void pad(const struct view *to, const struct view *from, const int *before) {
  int64_t W = to->size[0], H = to->size[1], C = to->size[2], N = to->size[3];
  int64_t w = from->size[0], h = from->size[1], c = from->size[2], n = from->size[3];
  int64_t p0 = from->pitch[0], p1 = from->pitch[1], p2 = from->pitch[2], p3 = from->pitch[3];
  int b0 = before[0], b1 = before[1], b2 = before[2], b3 = before[3];
#ifndef BY_HAND
#pragma loopsplit
  for (int64_t k = 0; k < C; k++)
    for (int64_t y = 0; y < H; y++)
      for (int64_t x = 0; x < W; x++)
        for (int64_t s = 0; s < N; s++)
          to->data[((s * C + k) * H + y) * W + x] =
              *(const float *)((const char *)from->data + around(s - b3, n) * p3 + around(k - b2, c) * p2 +
                               around(y - b1, h) * p1 + around(x - b0, w) * p0);
#else /* the same loop order, with counters */
  int64_t x0 = around(-b0, w), s0 = around(-b3, n);
  for (int64_t k = 0; k < C; k++)
    for (int64_t y = 0; y < H; y++) {
      const char *line = (const char *)from->data + around(k - b2, c) * p2 + around(y - b1, h) * p1;
      for (int64_t x = 0, u = x0; x < W; x++, u = u + 1 == w ? 0 : u + 1)
        for (int64_t s = 0, v = s0; s < N; s++, v = v + 1 == n ? 0 : v + 1)
          to->data[((s * C + k) * H + y) * W + x] = *(const float *)(line + v * p3 + u * p0);
    }
#endif
}

int main(void) {
  int n = 58 * 58 * 8, before[] = {1, 1, 0, 0};
  struct view from = {random_floats(n), {56, 56, 8, opaque(1)}, {4, 224, 224 * 56, 224 * 56 * 8}};
  struct view to = {random_floats(n), {58, 58, 8, opaque(1)}, {0}};
  MEASURE(pad(&to, &from, before), to.data, n * sizeof(float));
}

// limit: (at + size) % size => at < 0 || at >= size ? 0 : at
