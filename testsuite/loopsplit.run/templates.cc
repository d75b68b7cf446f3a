// One annotated loop is instantiated with different widths, signs and divisors, and with types
// whose / is not an integer division.
// rewrites: 2
// falls-back: a size is 2^61 or more
// falls-back: an index may wrap around
// falls-back: the divisor is not positive
#include "harness.h"
#include <limits>

struct Counted {
  int v;
  friend int operator/(int i, Counted c) { return put(i), i / c.v + 1; }
  friend int operator%(int i, Counted c) { return i ^ c.v; }
};

template <class T, class D> NOIPA void run_time(unsigned *o, T lo, T hi, D d) {
#pragma loopsplit
  for (T i = lo; i < hi; ++i) *o++ = unsigned(i / d) * 31 + unsigned(i % d);
}

template <class T, int D> struct Fixed {
  NOIPA static void run(unsigned *o, T lo, T hi) {
#pragma loopsplit
    for (T i = lo; i < hi; ++i) {
      if constexpr (D != 0)
        *o++ = unsigned(i / D) * 31 + unsigned(i % D);
      else
        *o++ = unsigned(i);
    }
  }
};

template <int... Ds> NOIPA void pack(unsigned *o, int n) {
#pragma loopsplit
  for (int i = 0; i < n; ++i) o[i] = ((i / Ds * 3 + i % Ds) + ... + 0);
}

template <class T> void never_instantiated(T *o, T n) {
#pragma loopsplit
  for (T i = 0; i < n; ++i) o[i] = i / n;
}

template <class T> void sweep() {
  using L = std::numeric_limits<T>;
  EACH (T, lo, L::min(), T(L::is_signed ? -50 : 1), T(5), T(L::max() - 100)) {
    T hi = lo + 100;
    bool outside = uint64_t(lo) >> 61 != 0; // Negative or huge.
    EACH (int, d, 1, 3, 32, -7, 300) {
      SLOW_IF(outside || d < 0, run_time(out, lo, hi, d)), flush();
      SLOW_IF(outside, run_time(out, lo, hi, unsigned(d))), flush();
      SLOW_IF(outside || uint64_t(T(d)) >> 61, run_time(out, lo, hi, T(d))), flush();
    }
    Fixed<T, 0>::run(out, lo, hi), flush(), Fixed<T, 1>::run(out, lo, hi), flush();
    SLOW_IF(outside, Fixed<T, 32>::run(out, lo, hi)), flush();
    SLOW_IF(outside, Fixed<T, -7>::run(out, lo, hi)), flush();
  }
  report(L::is_signed ? "signed" : "unsigned", sizeof(T));
}

int main() {
  sweep<int8_t>(), sweep<uint8_t>(), sweep<int16_t>(), sweep<int>(), sweep<unsigned>(), sweep<long>(),
      sweep<size_t>();
  EACH (int, lo, -9, 0) SLOW_IF(lo < 0, run_time(out, lo, 99, Counted{7})), flush();
  pack<>(out, 99), flush(), pack<2, 3, 32>(out, 250), flush();
  report("other", 0);
}
