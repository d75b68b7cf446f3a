/* Two instances of one loop, and a call that an exception ends. */
#include <cstdio>
#include <vector>

__attribute__((noipa)) static void check(int value) {
  if (value < 0) throw value;
}

template <typename T> __attribute__((noipa)) int spread(std::vector<T> &y, int d) {
  int n = static_cast<int>(y.size()), i = 0;
  try {
#pragma loopsplit require
    for (; i < n; i++) check(static_cast<int>(y[i] += y[i / d]));
  } catch (int) {
  }
  return i;
}

int main() {
  std::vector<int> ints(900);
  std::vector<long> longs(700);
  ints[500] = -1;
  std::printf("%d %d %d\n", spread(ints, 30), spread(longs, 30), spread(longs, 7));
}
