/* Weight-only quantization: unpack weights of run-time bit width from 32-bit words, with a scale and
   zero point per group. */
#include "../kernels/harness.h"

KERNEL dequantize(int rows, int cols, int bits, int group_size, const uint32_t *qweight, const float *scales,
                  const uint8_t *zeros, float *w) {
  const int pack = 32 / bits, words = (cols + pack - 1) / pack, groups = (cols + group_size - 1) / group_size;
  const uint32_t mask = (1u << bits) - 1;
#ifndef BY_HAND
#pragma loopsplit
  for (int n = 0; n < rows; n++)
    for (int k = 0; k < cols; k++) {
      int q = (qweight[n * words + k / pack] >> (k % pack * bits)) & mask;
      int g = n * groups + k / group_size;
      w[n * cols + k] = (float)(q - zeros[g]) * scales[g];
    }
#else
  for (int n = 0; n < rows; n++) {
    const uint32_t *restrict src = qweight + n * words;
    float *restrict o = w + n * cols;
    for (int k = 0, g = n * groups, at = 0; k < cols; g++) {
      const int end = cols - k < group_size ? cols : k + group_size, z = zeros[g];
      const float s = scales[g];
      if (pack == 8 && at == 0)
        for (; k + 8 <= end; k += 8, src++) {
          const uint32_t word = *src;
          static const int shift[8] = {0, 4, 8, 12, 16, 20, 24, 28};
#pragma GCC unroll 1
          for (int j = 0; j < 8; j++) o[k + j] = (float)((int)(word >> shift[j] & mask) - z) * s;
        }
      while (k < end) {
        const int run = pack - at < end - k ? pack - at : end - k;
        const uint32_t word = *src;
        for (int j = 0; j < run; j++) o[k + j] = (float)((int)(word >> (at + j) * bits & mask) - z) * s;
        k += run;
        if ((at += run) == pack) at = 0, src++;
      }
    }
  }
#endif
}

int main(void) {
  int rows = opaque(32), cols = opaque(1536), bits = opaque(4), gs = opaque(128), ng = rows * cols / gs;
  uint32_t *q = random_bytes(rows * cols * bits / 8);
  uint8_t *z = random_bytes(ng);
  for (int i = 0; i < ng; i++) z[i] &= 15;
  float *s = random_floats(ng), *w = random_floats(rows * cols);
  MEASURE(dequantize(rows, cols, bits, gs, q, s, z, w), w, 4 * rows * cols);
}

// limit: k / pack => 0
// limit: k % pack => (k & 7)
// limit: k / group_size => 0
