// Named constants, template parameters and sizes as factors in C++.
// flags: -Wall -Wextra
// clang-format off
#include <array>
#include <loopsplit.h>
#include <type_traits>
#include <vector>

#define LOOP for (int i = 0; i < n; i++) o[i] += i;

enum class Mode : char { narrow = 3, wide = 20 };
namespace ns { constexpr int N = 6; namespace inner { enum { M = 7 }; } }
namespace alias = ns::inner; // NOLINT(misc-unused-alias-decls)
constexpr int twice(int x) { return 2 * x; }
struct Plain { static const int width = 9; using type = short; template <int K> static constexpr int times = K * 5; };
template <class T, bool Wide = false> struct Traits { static constexpr int width = (Wide ? 96 : 48) / sizeof(T); using type = T; };
template <class T> constexpr int lanes = 40 / sizeof(T);
constexpr struct { int rows, columns; } shape = {3, 14};
constexpr int sizes[] = {2, 17};

void constants(int *o, int n) {
  constexpr int local = twice(5);
  const int plain = local + 1;
#pragma loopsplit tile(plain)
  // optimized: tiled by 11\M
  LOOP
#pragma loopsplit tile(Mode::wide) unroll(static_cast<int>(Mode::narrow))
  // optimized: tiled by 20\M
  // optimized: unrolled by 3\M
  LOOP
#pragma loopsplit tile(::ns::N * alias::M + int(Plain::width))
  // optimized: tiled by 51\M
  LOOP
  LOOPSPLIT(tile(Traits<float, true>::width + lanes<double>))
  // optimized: tiled by 29\M
  LOOP
#pragma loopsplit tile(shape.columns + sizes[1] + std::tuple_size<std::array<const int *, 2 * 2>>::value)
  // optimized: tiled by 35\M
  LOOP
#pragma loopsplit tile(ns::N < 8 ? ns::N : 8)
  // optimized: tiled by 6\M
  LOOP
}

struct Image {
  std::vector<short> pixels;
  char name[13];
  void sizes(int *o, int n, const Image &other) {
    using Local = long long;
#pragma loopsplit tile(sizeof(pixels[0]) + sizeof this->name + sizeof(other.name[n + 1]) + late)
    // optimized: tiled by 19\M
    LOOP
#pragma loopsplit tile(sizeof(Local) + sizeof(unsigned char[3]) + sizeof(decltype(*o)) + sizeof(char16_t))
    // optimized: tiled by 17\M
    LOOP
  }
private:
  static constexpr int late = 3;
};
auto keep = &Image::sizes;

template <int N, class T> void parameters(T *o, int n) {
#pragma loopsplit tile(64 / sizeof(T)) unroll(2 * N)
  // optimized: tiled by 16\M
  // optimized: tiled by 32\M
  // optimized: unrolled by 2\M
  // optimized: unrolled by 4\M
  LOOP
  constexpr int local = N + sizeof *o;
#pragma loopsplit tile(local)
  // optimized: tiled by 5\M
  // optimized: tiled by 4\M
  LOOP
#pragma loopsplit tile(Traits<T>::width + lanes<T> + sizeof(o[0]) + sizeof(T[N]))
  // optimized: tiled by 30\M
  // optimized: tiled by 50\M
  LOOP
}
template void parameters<1>(int *, int);
template void parameters<2>(short *, int);

template <class T, auto M> void members(int *o, int n) {
#pragma loopsplit tile(T::width + sizeof(typename T::type) + T::template times<2> + M)
  // optimized: tiled by 24\M
  LOOP
}
template void members<Plain, Mode::narrow>(int *, int);

template <class T, int N> struct Block : Traits<T> {
  using Traits<T>::width;
  static constexpr int area = N * N;
  enum { MORE = N + 1 };
  T cells[N];
  void run(int *o, int n) {
#pragma loopsplit tile(area + MORE + width + Block::width + sizeof cells)
    // optimized: tiled by 49\M
    // optimized: tiled by 59\M
    LOOP
  }
  template <int K> void nested(int *o, int n) {
#pragma loopsplit tile(K * N)
    // optimized: tiled by 21\M
    LOOP
  }
};
template struct Block<int, 3>;
template struct Block<short, 2 + 0>;
template void Block<int, 3>::nested<7>(int *, int);

template <class T> struct Late {
  static const int width;
  Late(int *o, int n) {
#pragma loopsplit tile(width)
    // optimized: tiled by 19\M
    LOOP
  }
};
template <class T> const int Late<T>::width = 19;
template struct Late<int>;

template <int N> void lambdas(int *o, int n) {
  constexpr int more = N + 1;
  const int fixed = 10;
  void (*volatile plain)(int *, int) = [](int *o, int n) {
#pragma loopsplit tile(more + fixed)
    // optimized: tiled by 14\M
    // optimized: tiled by 16\M
    LOOP
  };
  plain(o, n);
  auto generic = [&](auto k) {
#pragma loopsplit tile(N * more * decltype(k)::value + sizeof(*o))
    // optimized: tiled by 28\M
    // optimized: tiled by 64\M
    LOOP
  };
  generic(std::integral_constant<int, 2>());
}
template void lambdas<3>(int *, int);
template void lambdas<5>(int *, int);

enum class Scoped { none };

template <int N> void scoped_in_lambda(int *o, int n) {
  constexpr Scoped width = Scoped(N);
  [=] {
#pragma loopsplit tile(width)
    // optimized: tiled by 22\M
    LOOP
  }();
}
template void scoped_in_lambda<22>(int *, int);

template <int N> constexpr int total(int n) {
  auto add = [](int n) {
    int sum = 0;
#pragma loopsplit unroll(N)
    for (int i = 0; i < n; i++) sum += i;
    return sum;
  };
  int sum = 0;
#pragma loopsplit unroll(N)
  for (int i = 0; i < n; i++) sum += add(i);
  return sum;
}
static_assert(total<2>(4) == 4);

template <int N> void discarded(int *o, int n, int d) {
  if constexpr (N > 0)
#pragma loopsplit expect(N) only
    // optimized: for the divisor 12
    for (int i = 0; i < n; i++) o[i] = i / d;
  else
    o[0] = n + d;
}
template void discarded<0>(int *, int, int);
template void discarded<12>(int *, int, int);
