// flags: -fplugin-arg-loopsplit-report -g
// Notes stand at the user's loop, and instances that fare alike share one.
// notes: 10
#include <algorithm>
#include <chrono>
#include <unordered_map>
#include <vector>

void ranged(std::vector<float> &y, const std::vector<float> &x, std::size_t d) {
  std::size_t i = 0;
  // note: would pay here.*split on 'i\+\+ / d'
  for (float &each : y) each *= x[i++ / d];
}

void sized(std::vector<int> &y, const std::vector<int> &key) {
  // note: split on 'i % key.size\(\)'
  for (std::size_t i = 0; i < y.size(); i++) y[i] ^= key[i % key.size()];
}

void cast(std::vector<int> &y, const std::vector<int> &x, long d) {
  // note: split on 'static_cast<long>\(i\) / d'
  for (std::size_t i = 0; i < y.size(); i++) y[i] += x[static_cast<long>(i) / d];
}

void transformed(std::vector<unsigned> &y, unsigned d) {
  // note: automatic mode would pay here.*replaced 'each % d'
  std::transform(y.begin(), y.end(), y.begin(), [d](unsigned each) { return each % d; });
}

template <typename T> void scale(T *y, const T *x, int n, int d) {
#pragma loopsplit
  // note: split on 'i / d'.*; vectorized
  for (int i = 0; i < n; i++) y[i] *= x[i / d];
}
template void scale(float *, const float *, int, int);
template void scale(double *, const double *, int, int);
template void scale(int *, const int *, int, int);

template <typename T> void shift(T *y, const T *x, int n, int d) {
#pragma loopsplit
  // note: in 'shift<float>': .*; vectorized
  // note: in 'shift<__int128>': .*not vectorized
  for (int i = 0; i < n; i++) y[i] += x[i / d];
}
template void shift(float *, const float *, int, int);
template void shift(__int128 *, const __int128 *, int, int);

struct Ring {
  std::vector<float> cells;
  float sum(int n, int d) const;
};

float Ring::sum(int n, int d) const {
  float total = 0;
  // note: 'i / d'
  for (int i = 0; i < n; i++) total += cells[i / d];
  return total;
}

void ticks(const std::chrono::seconds *times, std::chrono::seconds period, long *y, int n) {
  // note: replaced 'times\[i\] / period' with
  for (int i = 0; i < n; i++) y[i] = times[i] / period;
}

void grow(std::unordered_map<int, int> &map) { map.rehash(1000); }

void bytes(std::vector<unsigned char> &y, const std::vector<unsigned char> &key) {
  // note: split on 'i % key.size\(\)'
  for (std::size_t i = 0; i < y.size(); i++) y[i] ^= key[i % key.size()];
}
