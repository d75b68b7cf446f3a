// Range-for and iterator loops: the counter is hidden in an iterator, the range is a temporary,
// or the container grows and moves while the loop runs.
// rewrites: 4
#include "harness.h"
#include <cstdlib>
#include <vector>

struct Iota {
  struct It {
    int v;
    int operator*() const { return v; }
    It &operator++() { return ++v, *this; }
    bool operator!=(It e) const { return v != e.v; }
  };
  int lo, hi;
  It begin() const { return {lo}; }
  It end() const { return {hi}; }
  ~Iota() { put(out[0]); }
};

using Vec = std::vector<unsigned>;
NOIPA void temporary(unsigned *o, int lo, int hi, int d) {
#pragma loopsplit
  for (int i : Iota{lo, hi}) o[i - lo] = i / d * 1000u + i % d;
}

NOIPA void side_counter(Vec &v, int k, int d) {
#pragma loopsplit
  for (auto &x : v) x += k / d * 1000u + k % d, ++k;
}

NOIPA void iterators(Vec &v, int d) {
#pragma loopsplit
  for (auto it = v.rbegin(); it != v.rend(); ++it) *it += v[(it - v.rbegin()) / d];
}

NOIPA void elements(Vec &v, unsigned d) {
#pragma loopsplit
  for (auto &x : v) x = x / d + x % d;
}

NOIPA void grows(Vec &v, size_t d) {
#pragma loopsplit
  for (size_t i = 0; i < v.size() && i < 300; ++i)
    if (i % d == 0) v.push_back(v[i / d] + i % v.size());
}

NOIPA void library_div(std::vector<bool> &bits, int d) {
#pragma loopsplit
  for (int i = 0; i < int(bits.size()); ++i) {
    auto qr = std::div(i - 20, d);
    bits[i] = (qr.quot + qr.rem) & 1;
  }
}

int main() {
  EACH (int, d, 1, 3, 16, 50) {
    EACH (int, lo, -70, 0, 15)
      EACH (int, n, 0, 1, 33, 200) {
        Vec v(out, out + n);
        std::vector<bool> bits(n);
        temporary(out, lo, lo + n, d), flush();
        side_counter(v, lo, d), iterators(v, d), elements(v, d), grows(v, d), library_div(bits, d);
        for (unsigned x : v) put(x);
        for (bool b : bits) put(b);
      }
    report("d", d);
  }
}
