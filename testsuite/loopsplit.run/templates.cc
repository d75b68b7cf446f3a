// One annotated loop is instantiated with different widths, signs and divisors, and with types
// whose / is not an integer division.
// rewrites: 2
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
  EACH (T, lo, L::min(), T(L::is_signed ? -50 : 5), T(L::max() - 100)) {
    T hi = lo + 100;
    EACH (int, d, 1, 3, 32, -7, 300) {
      run_time(out, lo, hi, d), flush(), run_time(out, lo, hi, unsigned(d)), flush();
      run_time(out, lo, hi, T(d)), flush();
    }
    Fixed<T, 0>::run(out, lo, hi), flush(), Fixed<T, 1>::run(out, lo, hi), flush();
    Fixed<T, 32>::run(out, lo, hi), flush(), Fixed<T, -7>::run(out, lo, hi), flush();
  }
  report(L::is_signed ? "signed" : "unsigned", sizeof(T));
}

int main() {
  sweep<int8_t>(), sweep<uint8_t>(), sweep<int16_t>(), sweep<int>(), sweep<unsigned>(), sweep<long>(),
      sweep<size_t>();
  run_time(out, -9, 99, Counted{7}), flush(), pack<>(out, 99), flush(), pack<2, 3, 32>(out, 250), flush();
  report("other", 0);
}
