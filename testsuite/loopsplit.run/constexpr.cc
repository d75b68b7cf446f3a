// Annotated loops in constexpr functions stay constant expressions and give the same result at
// compile time and at run time.
// rewrites: 2
// falls-back: the divisor is not positive
#include "harness.h"
#include <array>

constexpr unsigned digest(int lo, int hi, int d) noexcept {
  unsigned s = 0;
#pragma loopsplit
  for (int i = lo; i < hi; ++i) s = s * 31 + i / d * 7u + i % d;
  return s;
}

template <int N> struct Table {
  std::array<int, N> v{};
  constexpr explicit Table(int d) {
    int i = 0;
#pragma loopsplit
    while (i < N) v[i] = i / d * 100 + i % d, ++i;
  }
};

static_assert(digest(0, 0, 0) == 0);
static_assert(digest(4, 6, 3) == 8 * 31 + 9);
static_assert(Table<40>(7).v[39] == 504);
constexpr unsigned at_top = digest(INT_MAX - 99, INT_MAX, 37);
extern const unsigned folded;
const unsigned read_early = folded; // Zero if `folded` needs dynamic initialization.
const unsigned folded = digest(-50, 50, 7);
NOIPA unsigned at_run_time(int lo, int hi, int d) { return digest(lo, hi, d); }
NOIPA int table_entry(int d, int i) { return Table<100>(d).v[i]; }
int main() {
  report("top", at_top == at_run_time(INT_MAX - 99, INT_MAX, 37));
  report("static initialization", read_early == at_run_time(-50, 50, 7));
  EACH (int, d, 1, 3, 16, 50, -7) {
    EACH (int, lo, -70, 0, 15)
      for (int n = 0; n < 100; n++)
        SLOW_IF(d < 0, put(at_run_time(lo, lo + n, d))), SLOW_IF(d < 0, put(table_entry(d, n)));
    report("d", d);
  }
}
