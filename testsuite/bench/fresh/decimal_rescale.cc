// Column store: casts the selected rows of a 64-bit DECIMAL column to a smaller scale, rounding half away
// from zero.
#include "../kernels/harness.h"

static const int64_t POWERS_OF_TEN[] = {1,
                                        10,
                                        100,
                                        1000,
                                        10000,
                                        100000,
                                        1000000,
                                        10000000,
                                        100000000,
                                        1000000000,
                                        10000000000,
                                        100000000000,
                                        1000000000000,
                                        10000000000000,
                                        100000000000000,
                                        1000000000000000,
                                        10000000000000000,
                                        100000000000000000,
                                        1000000000000000000};

template <class T> struct ScaleDown {
  T factor;
  T operator()(T value) const {
    T quotient = value / factor, remainder = value % factor;
    if (2 * (remainder < 0 ? -remainder : remainder) >= factor) quotient += value < 0 ? -1 : 1;
    return quotient;
  }
};

#ifndef BY_HAND
KERNEL rescale(int64_t *result, const int64_t *data, const uint32_t *sel, size_t count, int from_scale,
               int to_scale) {
  const ScaleDown<int64_t> op{POWERS_OF_TEN[from_scale - to_scale]};
#pragma loopsplit
  for (size_t i = 0; i < count; i++) result[i] = op(data[sel[i]]);
}
#else
KERNEL rescale(int64_t *result, const int64_t *data, const uint32_t *sel, size_t count, int from_scale,
               int to_scale) {
  const ScaleDown<int64_t> op{POWERS_OF_TEN[from_scale - to_scale]};
  if (op.factor < 2) {
    for (size_t i = 0; i < count; i++) result[i] = op(data[sel[i]]);
    return;
  }
  // Exact for 0 <= a < 2^63.
  const int shift = 63 - __builtin_clzll(op.factor - 1);
  const uint64_t magic = uint64_t(((unsigned __int128)1 << (64 + shift)) / op.factor) + 1,
                 half = op.factor / 2;
  for (size_t i = 0; i < count; i++) {
    int64_t value = data[sel[i]];
    uint64_t sign = value >> 63, a = ((value ^ sign) - sign) + half;
    if (__builtin_expect(a >> 63, 0))
      result[i] = op(value);
    else
      result[i] = ((uint64_t((unsigned __int128)a * magic >> 64) >> shift) ^ sign) - sign;
  }
}
#endif

int main() {
  size_t rows = opaque(8192), count = 0;
  int from_scale = opaque(6), to_scale = opaque(2);
  int64_t *data = (int64_t *)random_bytes(rows * 8), *result = (int64_t *)random_bytes(rows * 8);
  uint32_t *sel = (uint32_t *)random_bytes(rows * 4);
  for (size_t i = 0; i < rows; i++) {
    data[i] = (int64_t(next_random()) - 2000000) * 10007;
    if (next_random() % 7 < 5) sel[count++] = i;
  }
  MEASURE(rescale(result, data, sel, count, from_scale, to_scale), result, count * 8);
}
