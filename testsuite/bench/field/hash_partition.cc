/* Deals the rows of a batch into one list per partition, by the remainder of each row's 64-bit hash. */
#include "../kernels/harness.h"
#include <vector>

struct Dealer {
  std::vector<uint64_t> hashes;
  std::vector<std::vector<uint32_t>> rows;
  size_t partitions;
};

KERNEL deal(Dealer &d, uint32_t *summary) {
  for (auto &list : d.rows) list.clear();
  uint32_t row = 0;
#ifndef BY_HAND
#pragma loopsplit
  for (uint64_t hash : d.hashes) d.rows[hash % d.partitions].push_back(row++);
#else
  const uint64_t p = d.partitions;
  if (!(p & (p - 1))) {
    for (uint64_t hash : d.hashes) d.rows[hash & (p - 1)].push_back(row++);
  } else {
    const unsigned __int128 inverse = ~(unsigned __int128)0 / p + 1;
    for (uint64_t hash : d.hashes) {
      unsigned __int128 low = (unsigned __int128)hash * (uint64_t)inverse >> 64;
      uint64_t q = ((unsigned __int128)hash * (uint64_t)(inverse >> 64) + low) >> 64;
      d.rows[hash - q * p].push_back(row++);
    }
  }
#endif
  for (size_t k = 0; k < d.rows.size(); k++) summary[k] = d.rows[k].size() * 8192 + d.rows[k].back();
}

int main() {
  Dealer d;
  uint64_t *h = (uint64_t *)random_bytes(8 * 8192);
  d.hashes.assign(h, h + opaque(8192));
  d.rows.resize(d.partitions = opaque(100));
  uint32_t *summary = (uint32_t *)random_bytes(400);
  MEASURE(deal(d, summary), summary, 400);
}

// limit: hash % d.partitions => (hash >> 32) * d.partitions >> 32
