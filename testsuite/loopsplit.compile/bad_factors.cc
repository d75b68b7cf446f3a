// clang-format off
#define LOOP for (int i = 0; i < n; i++) o[i] = i;
constexpr int twice(int x) { return 2 * x; }
constexpr double ratio = 2.0;
namespace ns { extern const int elsewhere; }
namespace left { constexpr int both = 1; }
namespace right { constexpr int both = 2; }
using namespace left;
using namespace right;
template <int N> struct Fixed { static constexpr int width = N; };
struct Loose { static int width; };
struct Real { static constexpr float width = 4; };
struct Incomplete;

struct Image {
  int width;
  void f(int *o, int n) {
// error: 'width' is known only at run time
#pragma loopsplit tile(width)
    LOOP
// error: 'this' is known only at run time
#pragma loopsplit tile(this->width)
    LOOP
  }
};

void f(int *o, int n) {
  const int copy = n;
  [](int *o, int n) {
// error: 'copy' is known only at run time
#pragma loopsplit tile(copy)
    LOOP
  }(o, n);
// error: 'ns::elsewhere' is known only at run time
#pragma loopsplit tile(ns::elsewhere)
  LOOP
// error: 'ns::missing' is not declared
#pragma loopsplit tile(ns::missing)
  LOOP
// error: 'nowhere' is not declared
#pragma loopsplit tile(nowhere::N)
  LOOP
// error: 'both' is ambiguous
#pragma loopsplit tile(both)
  LOOP
// error: 'int' is not a class
#pragma loopsplit tile(sizeof(typename int::type))
  LOOP
// error: 'ns' is not valid here
#pragma loopsplit tile(ns)
  LOOP
// error: 'ratio' is not an integer
#pragma loopsplit unroll(2 * ratio)
  LOOP
// error: cannot call 'twice'
#pragma loopsplit unroll(twice(2))
  LOOP
// error: 'twice' is a function
#pragma loopsplit unroll(twice)
  LOOP
// error: 'Fixed<2>' is a type
#pragma loopsplit unroll(Fixed<2>)
  LOOP
// error: 'Fixed' lacks its template arguments
#pragma loopsplit unroll(Fixed::width)
  LOOP
// error: 'Loose<2>' gives arguments to what is no template
#pragma loopsplit unroll(Loose<2>::width)
  LOOP
// error: 'Incomplete' has no constant size
#pragma loopsplit tile(sizeof(Incomplete))
  LOOP
// error: '\*n' is not valid here
#pragma loopsplit tile(sizeof(*n))
  LOOP
// error: 'n' is not a type
#pragma loopsplit tile(sizeof(n *))
  LOOP
// error: a cast only to 'int'
#pragma loopsplit tile(static_cast<char>(300))
  LOOP
}

template <int N, int... Ns> void never_instantiated(int *o, int n) {
// error: 'cut' conflicts
#pragma loopsplit cut tile(N)
  LOOP
// error: 'Ns' is a parameter pack
#pragma loopsplit tile(Ns)
  LOOP
// error: cannot take 'sizeof...'
#pragma loopsplit tile(sizeof...(Ns))
  LOOP
// error: 'N\+1' is too complex
#pragma loopsplit tile(Fixed<N + 1>::width)
  LOOP
// error: 'n' is known only at run time
#pragma loopsplit tile(N * n)
  LOOP
}

template <class T> void each_instance(int *o, int n) {
// error: 'unroll\(65\)' is too large
// error: positive number, not 0
// error: 'T::width' is known only at run time
// error: 'T::width' is not an integer
#pragma loopsplit unroll(T::width)
  LOOP
}
template void each_instance<Fixed<4>>(int *, int);
template void each_instance<Fixed<65>>(int *, int);
template void each_instance<Fixed<0>>(int *, int);
template void each_instance<Loose>(int *, int);
template void each_instance<Real>(int *, int);

template <int N> void arithmetic(int *o, int n) {
// error: division by zero in 'tile'
#pragma loopsplit tile(8 / N)
  LOOP
// error: must be followed by
#pragma loopsplit tile(N + 1)
}
template void arithmetic<0>(int *, int);
