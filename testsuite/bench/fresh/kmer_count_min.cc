// Bioinformatics: the abundance of each canonical k-mer of a read, from a count-min sketch with prime table
// sizes.
#include "../kernels/harness.h"
#include <algorithm>
#include <vector>

struct Sketch {
  std::vector<uint64_t> sizes;
  std::vector<const uint8_t *> tables;

  uint8_t count(uint64_t kmer) const {
    uint8_t least = 255;
    for (size_t t = 0; t < sizes.size(); t++) least = std::min(least, tables[t][kmer % sizes[t]]);
    return least;
  }
};

#ifndef BY_HAND
KERNEL abundances(uint16_t *out, const Sketch &sketch, const uint8_t *bases, size_t len, unsigned k) {
  const uint64_t mask = ~uint64_t(0) >> (64 - 2 * k);
  uint64_t fwd = 0, rev = 0;
#pragma loopsplit
  for (size_t i = 0; i < len; i++) {
    uint64_t b = bases[i] & 3;
    fwd = (fwd << 2 | b) & mask;
    rev = rev >> 2 | (3 - b) << (2 * k - 2);
    if (i + 1 >= k) out[i + 1 - k] = sketch.count(std::min(fwd, rev));
  }
}
#else
KERNEL abundances(uint16_t *out, const Sketch &sketch, const uint8_t *bases, size_t len, unsigned k) {
  const uint64_t mask = ~uint64_t(0) >> (64 - 2 * k);
  uint64_t fwd = 0, rev = 0, magic[16];
  const size_t nt = len >= k ? sketch.sizes.size() : 0;
  const bool cheap = nt <= 16;
  for (size_t t = 0; cheap && t < nt; t++) magic[t] = sketch.sizes[t] ? UINT64_MAX / sketch.sizes[t] : 0;
  for (size_t i = 0; i < len; i++) {
    uint64_t b = bases[i] & 3;
    fwd = (fwd << 2 | b) & mask;
    rev = rev >> 2 | (3 - b) << (2 * k - 2);
    if (i + 1 < k) continue;
    uint64_t kmer = std::min(fwd, rev);
    uint8_t least = 255;
    if (cheap)
      for (size_t t = 0; t < nt; t++) { // Barrett: the quotient is at most one too small.
        uint64_t d = sketch.sizes[t], r = kmer - uint64_t((unsigned __int128)kmer * magic[t] >> 64) * d;
        least = std::min(least, sketch.tables[t][std::min(r, r - d)]);
      }
    else
      least = sketch.count(kmer);
    out[i + 1 - k] = least;
  }
}
#endif

int main() {
  size_t len = opaque(5000);
  unsigned k = opaque(31);
  Sketch sketch;
  for (int prime : {19997, 19993, 19991, 19979}) {
    sketch.sizes.push_back(opaque(prime));
    sketch.tables.push_back((const uint8_t *)random_bytes(prime));
  }
  uint8_t *bases = (uint8_t *)random_bytes(len);
  for (size_t i = 0; i < len; i++) bases[i] = next_random() >> 22;
  uint16_t *out = (uint16_t *)random_bytes(len * sizeof *out);
  MEASURE(abundances(out, sketch, bases, len, k), out, (len - k + 1) * sizeof *out);
}
