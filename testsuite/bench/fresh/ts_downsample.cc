// Time-series database: sum, maximum and count of the samples in each step of a query's time range.
#include "../kernels/harness.h"
#include <algorithm>
#include <vector>

struct Sample {
  int64_t time;
  double value;
};
struct Bucket {
  double sum, max;
  int64_t count;
};

#ifndef BY_HAND
KERNEL downsample(std::vector<Bucket> &buckets, const std::vector<Sample> &samples, int64_t start,
                  int64_t end, int64_t step) {
  std::fill(buckets.begin(), buckets.end(), Bucket{0, -INFINITY, 0});
#pragma loopsplit
  for (const Sample &s : samples) {
    if (s.time < start || s.time >= end) continue;
    Bucket &b = buckets[(s.time - start) / step];
    b.sum += s.value;
    b.max = std::max(b.max, s.value);
    b.count++;
  }
}
#else
KERNEL downsample(std::vector<Bucket> &buckets, const std::vector<Sample> &samples, int64_t start,
                  int64_t end, int64_t step) {
  std::fill(buckets.begin(), buckets.end(), Bucket{0, -INFINITY, 0});
  if (step < 2) {
    for (const Sample &s : samples) {
      if (s.time < start || s.time >= end) continue;
      Bucket &b = buckets[(s.time - start) / step];
      b.sum += s.value;
      b.max = std::max(b.max, s.value);
      b.count++;
    }
    return;
  }
  // Exact for 0 <= a < 2^63.
  const int shift = 63 - __builtin_clzll(step - 1);
  const uint64_t magic = uint64_t(((unsigned __int128)1 << (64 + shift)) / step) + 1;
  for (const Sample &s : samples) {
    if (s.time < start || s.time >= end) continue;
    Bucket &b = buckets[uint64_t((unsigned __int128)uint64_t(s.time - start) * magic >> 64) >> shift];
    b.sum += s.value;
    b.max = std::max(b.max, s.value);
    b.count++;
  }
}
#endif

int main() {
  int n = opaque(10000);
  int64_t second = opaque(1000000000), t = 1700000000 * second, step = 60 * second;
  int64_t from = t + 900 * second, until = from + opaque(1600) * step;
  std::vector<Sample> samples(n);
  for (Sample &s : samples) {
    s.time = (t += 10 * second) + next_random();
    s.value = next_random() / 1000.0;
  }
  std::vector<Bucket> buckets((until - from) / step);
  MEASURE(downsample(buckets, samples, from, until, step), buckets.data(), buckets.size() * sizeof(Bucket));
}
