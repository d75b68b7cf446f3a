/* Column store: decodes a range of dictionary codes that are bit-packed so that none straddles a 64-bit word.
 */
#include "../kernels/harness.h"

#ifndef BY_HAND
KERNEL decode(int32_t *out, const uint64_t *words, const int32_t *dict, size_t first, size_t count,
              unsigned bits) {
  const unsigned per_word = 64 / bits;
  const uint64_t mask = ~(uint64_t)0 >> (64 - bits);
#pragma loopsplit
  for (size_t i = 0; i < count; i++) {
    size_t row = first + i;
    out[i] = dict[words[row / per_word] >> (row % per_word * bits) & mask];
  }
}
#else
KERNEL decode(int32_t *out, const uint64_t *words, const int32_t *dict, size_t first, size_t count,
              unsigned bits) {
  const unsigned per_word = 64 / bits;
  const uint64_t mask = ~(uint64_t)0 >> (64 - bits);
  if (first + count < first) {
    for (size_t i = 0; i < count; i++)
      out[i] = dict[words[(first + i) / per_word] >> ((first + i) % per_word * bits) & mask];
    return;
  }
  size_t w = first / per_word, slot = first % per_word;
  for (size_t i = 0; i < count; w++, slot = 0) {
    size_t stop = per_word - slot < count - i ? i + (per_word - slot) : count;
    uint64_t word = words[w];
    for (unsigned shift = slot * bits; i < stop; i++, shift += bits) out[i] = dict[word >> shift & mask];
  }
}
#endif

int main(void) {
  size_t first = opaque(1003), count = opaque(16384);
  unsigned bits = opaque(9);
  uint64_t *words = random_bytes(((first + count) / (64 / bits) + 1) * sizeof *words);
  int32_t *dict = random_bytes(sizeof *dict << bits), *out = random_bytes(count * sizeof *out);
  MEASURE(decode(out, words, dict, first, count, bits), out, count * sizeof *out);
}
