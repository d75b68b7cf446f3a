/* Looks up mostly absent keys in an open-addressed table that is 90% full, with an iterator that steps modulo
 * the capacity. */
#include "../kernels/harness.h"

struct Probe {
  size_t at, step, capacity;
  void operator++() {
#ifndef BY_HAND
    at = (at + step) % capacity;
#else
    at = at >= capacity - step ? at - (capacity - step) : at + step;
#endif
  }
};

struct Table {
  int32_t *slots;
  size_t capacity, step;
  Probe start(int32_t key) const {
    uint32_t h = key * 0x9e3779b1u;
    return {(h ^ h >> 15) % capacity, step, capacity};
  }
  bool contains(int32_t key) const {
    for (Probe p = start(key);; ++p) {
      if (slots[p.at] == key) return true;
      if (slots[p.at] < 0) return false;
    }
  }
};

KERNEL lookup(const Table &t, const int32_t *keys, bool *found, size_t n) {
#pragma loopsplit
  for (size_t i = 0; i < n; i++) found[i] = t.contains(keys[i]);
}

int main() {
  size_t n = opaque(2000);
  Table t{(int32_t *)random_bytes(4 * 10007), (size_t)opaque(10007), (size_t)opaque(1)};
  int32_t *keys = (int32_t *)random_bytes(4 * n);
  for (size_t i = 0; i < t.capacity; i++) t.slots[i] = -1;
  for (size_t i = 0; i < 9000; i++) {
    int32_t key = next_random();
    Probe p = t.start(key);
    while (t.slots[p.at] >= 0) ++p;
    t.slots[p.at] = key;
    keys[i % n] = i % 8 ? next_random() : key;
  }
  bool *found = (bool *)random_bytes(n);
  MEASURE(lookup(t, keys, found, n), found, n);
}

// limit: (at + step) % capacity => at + step < capacity ? at + step : 0
