/* Loops for `functions=` to pick among. Each comment names the function that its loop is written in. */
namespace dsp {

template <typename T> struct Gain {
  void apply(T *y, const T *x, int n, int d) const {
    for (int i = 0; i < n; i++) y[i] *= x[i / d]; // dsp::Gain::apply
  }
  void operator()(T *y, const T *x, int n, int d) const {
    for (int i = 0; i < n; i++) y[i] += x[i / d]; // dsp::Gain::operator()
  }
};
template struct Gain<float>;

template <typename T> void threaded(T *y, const T *x, int n, int d) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[i] *= x[i / d]; // dsp::threaded
}
template void threaded(double *, const double *, int, int);

} // namespace dsp

namespace {

__attribute__((noinline)) void hidden(int *y, const int *x, int n, int d) {
  for (int i = 0; i < n; i++) y[i] -= x[i / d]; // hidden
}

} // namespace

template <char C> struct Odd {
  template <typename T> void operator>(T *y) const {
    for (T i = 0, n = y[-1], d = y[-2]; i < n; i++) y[i] = i / d; // Odd::operator>
  }
};
template void Odd<'>'>::operator>(long *) const;

template <typename T> void (*handler(T *y, int n, int d))(int) {
  for (int i = 0; i < n; i++) y[i] += i / d; // handler
  return nullptr;
}
template void (*handler(int *, int, int))(int);

void with_lambda(int *y, const int *x, int n, int d) {
  auto row = [=](int *to) __attribute__((noinline)) {
    for (int i = 0; i < n; i++) to[i] ^= x[i / d]; // with_lambda
  };
  row(y), row(y + n), hidden(y, x, n, d);
}
