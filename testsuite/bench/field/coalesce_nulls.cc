/* Computes COALESCE(column, constant) over a sliced column with a validity bitmap. */
#include "../kernels/harness.h"

struct Int32Column {
  const int32_t *values;
  const uint64_t *validity;
  int64_t offset, length;
  bool IsValid(int64_t i) const { return validity[(offset + i) / 64] >> ((offset + i) % 64) & 1; }
  int32_t Value(int64_t i) const { return values[offset + i]; }
};

KERNEL Coalesce(const Int32Column &col, int32_t fallback, int32_t *out) {
#ifndef BY_HAND
#pragma loopsplit
  for (int64_t i = 0; i < col.length; ++i) out[i] = col.IsValid(i) ? col.Value(i) : fallback;
#else
  const int32_t *v = col.values + col.offset;
  int64_t i = 0, n = col.length;
  for (; i < n && (col.offset + i & 31); ++i) out[i] = col.IsValid(i) ? v[i] : fallback;
  for (; i + 32 <= n; i += 32) {
    uint64_t bit = col.offset + i;
    uint32_t word = col.validity[bit >> 6] >> (bit & 32);
    for (int r = 0; r < 32; ++r) {
      int32_t x = v[i + r];
      out[i + r] = word >> r & 1 ? x : fallback;
    }
  }
  for (; i < n; ++i) out[i] = col.IsValid(i) ? v[i] : fallback;
#endif
}

int main() {
  uint64_t *valid = (uint64_t *)random_bytes(1024), *more = (uint64_t *)random_bytes(2048);
  for (int i = 0; i < 128; i++) valid[i] |= more[i] | more[128 + i]; /* one null in eight */
  Int32Column col{(int32_t *)random_bytes(8192 * 4), valid, opaque(100), opaque(4096)};
  int32_t *out = (int32_t *)random_bytes(4096 * 4);
  MEASURE(Coalesce(col, opaque(-1), out), out, 4096 * 4);
}

// limit: col.IsValid(i) ? col.Value(i) : fallback => col.Value(i)
