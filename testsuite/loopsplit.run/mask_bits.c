// Work under a bit of a mask, for each size of word. The values end at a guard page after the last set bit,
// and the divisor is out of reach if there is none.
#define _DEFAULT_SOURCE
// rewrites: 7
// remarks: 4 split on
#include "harness.h"

#include "fences.h"

#define KERNELS(W, BITS)                                                                                     \
  NOIPA uint64_t masked_##W(unsigned *restrict o, const unsigned *x, const W *mask, const unsigned *d,       \
                            int n, int k) {                                                                  \
    uint64_t total = 0;                                                                                      \
    _Pragma("loopsplit") for (int i = 0; i < n; i++) o[i] = mask[i / BITS] >> i % BITS & 1 ? x[i] : 7;       \
    _Pragma("loopsplit") for (int i = k; i < n; i++) if (mask[i / BITS] & (W)1 << i % BITS) o[i] +=          \
        x[i] / *d;                                                                                           \
    _Pragma("loopsplit") for (int i = 0; i < n - k; i++) {                                                   \
      if (mask[(i + k) / BITS] >> (BITS - 1 - (i + k) % BITS) & 1) continue;                                 \
      total = total * 3 + o[i];                                                                              \
    }                                                                                                        \
    return total;                                                                                            \
  }                                                                                                          \
  static void try_##W(int n, int kind) {                                                                     \
    int words = (n + BITS - 1) / BITS, used = 0;                                                             \
    W *mask = (W *)ending_at_fence(0, words * sizeof *mask);                                                 \
    for (int j = 0; j < words; j++) mask[j] = (W)word_of_kind(kind, j);                                      \
    for (int i = 0; i < n; i++) used = mask[i / BITS] >> i % BITS & 1 ? i + 1 : used;                        \
    unsigned *x = (unsigned *)ending_at_fence(1, used * sizeof *x), d = 7;                                   \
    for (int i = 0; i < used; i++) x[i] = i * 40503u;                                                        \
    put(masked_##W(out, x, mask, used ? &d : NULL, n, kind)), flush();                                       \
  }

static uint64_t word_of_kind(int kind, int j) {
  uint64_t mixed = (j + 3) * 0x9e3779b97f4a7c15u;
  return kind == 0    ? 0
         : kind == 1  ? UINT64_MAX
         : kind == 2  ? mixed
         : j % 3 == 1 ? mixed & mixed >> 7
                      : -(uint64_t)(j % 3 == 0);
}

KERNELS(uint8_t, 8)
KERNELS(uint16_t, 16)
KERNELS(uint32_t, 32)
KERNELS(uint64_t, 64)

// A signed word that is widened through an unsigned type has no more bits than before.
NOIPA void widened(unsigned *o, const int *words, const signed char *bytes, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = (uint64_t)(uint32_t)words[i / d] >> i % d & 1;
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] += ((unsigned char)bytes[i / (d / 3)] & 1 << i % (d / 3)) != 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] += 4 * ((unsigned short)bytes[i / (d / 3)] >> i % (d / 3) & 1);
}

int main(void) {
  signed char bytes[16];
  for (int j = 0; j < 16; j++) bytes[j] = (signed char)(-1 - j);
  widened(out, (const int[]){-1, -2, -3, 5}, bytes, 256, 64), flush();
  EACH (int, n, 1, 7, 8, 31, 64, 65, 130, 200, 256) {
    EACH (int, kind, 0, 1, 2, 3)
      try_uint8_t(n, kind), try_uint16_t(n, kind), try_uint32_t(n, kind), try_uint64_t(n, kind);
    report("n", n);
  }
  return 0;
}
