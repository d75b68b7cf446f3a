/* XORs a byte vector with a repeating key vector. */
#include "../kernels/harness.h"
#include <algorithm>
#include <vector>

KERNEL whiten(std::vector<uint8_t> &data, const std::vector<uint8_t> &key) {
#ifndef BY_HAND
#pragma loopsplit
  for (size_t i = 0; i < data.size(); i++) data[i] ^= key[i % key.size()];
#else
  uint8_t *d = data.data();
  const uint8_t *k = key.data();
  for (size_t i = 0, n = data.size(), len = key.size(); i < n; i += len)
    for (size_t j = 0, run = std::min(len, n - i); j < run; j++) d[i + j] ^= k[j];
#endif
}

int main(void) {
  int n = opaque(16000);
  uint8_t *r = (uint8_t *)random_bytes(n);
  std::vector<uint8_t> data(r, r + n), key(r + 5, r + 5 + 255);
  MEASURE(whiten(data, key), data.data(), n);
}

// limit: (size_t i = 0; i < data.size(); i++) data[i] ^= key[i % key.size()] => (auto &b : data) b ^= 90
