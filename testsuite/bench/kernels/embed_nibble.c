/* Looks up rows of a table of 4-bit values and converts them to floats with a
   scale and an optional offset per group of columns. */
#include "harness.h"

static inline int nibble_at(const uint8_t *row, int32_t col) {
  uint8_t pair = row[col >> 1];
  return (col & 1 ? pair & 15 : pair >> 4) - 8;
}

KERNEL kernel(float *out, const uint8_t *table, const float *scales, const float *offsets, const int64_t *ids,
              int id_count, int32_t width, int32_t group) {
  int32_t groups = width / group;
#pragma loopsplit
  for (int t = 0; t < id_count; t++, out += width) {
    const uint8_t *row = table + ids[t] * (width / 2);
    int64_t first = ids[t] * groups;
#ifndef BY_HAND
    for (int col = 0; col < width; col++) {
      int32_t g = col / group;
      float offset = offsets ? offsets[first + g] : 0.0f;
      out[col] = ((float)nibble_at(row, col) - offset) * scales[first + g];
    }
#else  /* BY_HAND */
    for (int q2 = 0, b2 = 0; b2 < width; q2++, b2 += group) {
      int e2 = width - b2 < group ? width - b2 : group;
      for (int r2 = 0; r2 < e2; r2++) {
        int col = b2 + r2;
        float offset = offsets ? offsets[first + q2] : 0.0f;
        out[col] = ((float)nibble_at(row, col) - offset) * scales[first + q2];
      }
    }
#endif /* BY_HAND */
  }
}

int main(void) {
  enum { ROWS = 128, WIDTH = 768, GROUP = 32, IDS = 48, PARAMS = ROWS * WIDTH / GROUP };
  static uint8_t table[ROWS * WIDTH / 2];
  static float scales[PARAMS], offsets[PARAMS], out[IDS * WIDTH];
  static int64_t ids[IDS];
  fill_bytes(table, sizeof table);
  fill_floats(scales, PARAMS);
  fill_floats(offsets, PARAMS);
  for (int t = 0; t < IDS; t++) ids[t] = next_random() % ROWS;

  MEASURE(kernel(out, table, scales, offsets, ids, IDS, WIDTH, GROUP), out, sizeof out);
}

// limit: col / group => 0
// limit: row[col >> 1] => row[col]
// limit: col & 1 => 1
