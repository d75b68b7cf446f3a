// `registers` and `inline` take a local std::array as they take a C array.
// rewrites: 7
// remarks: 6 made every subscript
// remarks: 1 inlined 't'
#include "harness.h"
#include <array>

NOIPA unsigned flat(const unsigned *x, int n) {
  std::array<unsigned, 4> acc{};
#pragma loopsplit registers(acc) require
  for (int i = 0; i < n; i++) acc[i % 4] += x[i];
  return acc[0] ^ acc[1] * 3 ^ acc[2] * 5 ^ acc[3] * 7;
}

NOIPA unsigned nested(const unsigned *x, int n) {
  std::array<std::array<unsigned, 3>, 2> acc{};
#pragma loopsplit registers(acc) require
  for (int i = 0; i < n; i++)
    for (int row = 0; row < 2; row++) acc[row][i % 3] += x[i] >> row;
  return acc[0][0] ^ acc[0][2] * 3 ^ acc[1][0] * 5 ^ acc[1][1] * 7;
}

template <class T, size_t N> NOIPA T generic(const unsigned *x, size_t n) {
  std::array<T, N> acc;
  acc.fill(1);
#pragma loopsplit registers(acc) require
  for (size_t i = 0; i < n; i++) acc.at(i % acc.size()) += x[i];
  T total = 0;
  for (T part : acc) total = total * 3 + part;
  return total;
}

NOIPA unsigned through_data(const unsigned *x, int n) {
  std::array<unsigned, 2> acc = {1, 2};
#pragma loopsplit registers(acc) require
  for (int i = 0; i < n; i++) acc.data()[i % 2] += x[i];
  return acc.front() * 3 + acc.back();
}

NOIPA std::array<unsigned, 4> returned(const unsigned *x, int n) {
  std::array<unsigned, 4> acc{};
#pragma loopsplit registers(acc) require
  for (int i = 0; i < n; i++) acc[i % 4] += x[i];
  return acc;
}

NOIPA std::array<unsigned, 8> returned_in_memory(const unsigned *x, int n) {
  std::array<unsigned, 8> acc{};
#pragma loopsplit registers(acc) require
  for (int i = 0; i < n; i++) acc[i % 8] += x[i];
  return acc;
}

// The destructor writes to the result, so `return` must not copy it first.
NOIPA std::array<unsigned, 8> finished_late(const unsigned *x, int n) {
  std::array<unsigned, 8> acc{};
  struct Finish {
    unsigned &first;
    ~Finish() { first += 1000; }
  } finish{acc[0]};
#pragma loopsplit registers(acc)
  for (int i = 0; i < n; i++) acc[i % 8] += x[i];
  return acc;
}

template <int N> NOIPA size_t closure_size(unsigned *o, int n) {
  [[maybe_unused]] constexpr std::array<int, 2> sizes = {N, N};
  [[maybe_unused]] constexpr int size = N;
  auto each = [=](auto factor) {
#pragma loopsplit tile(size) unroll(sizeof sizes / size)
    for (int i = 0; i < n; i++) o[i] *= factor;
  };
  each(3);
  return sizeof each;
}

NOIPA void inlined(unsigned *__restrict o, const unsigned *x) {
  std::array<unsigned, 64> t;
  for (int i = 0; i < 64; i++) t[i] = x[i] * 3;
#pragma loopsplit inline(t) require
  for (int i = 0; i < 63; i++) o[i] = t[i] + t[i + 1];
}

NOIPA void change(std::array<unsigned, 64> &t) { t[5]++; }

// The call sees the array, so the producer may be neither copied nor removed.
NOIPA void escapes(unsigned *__restrict o, const unsigned *x) {
  std::array<unsigned, 64> t;
  for (int i = 0; i < 64; i++) t[i] = x[i] * 3;
  change(t);
#pragma loopsplit inline(t)
  for (int i = 0; i < 63; i++) o[i] = t[i] + t[i + 1];
}

int main() {
  unsigned x[100];
  for (unsigned i = 0; i < 100; i++) x[i] = i * 2654435761u;
  EACH (int, n, 0, 1, 3, 4, 5, 23, 100) {
    put(flat(x, n)), put(nested(x, n)), put(through_data(x, n));
    put(generic<unsigned, 3>(x, n)), put(generic<uint64_t, 8>(x, n));
    for (unsigned part : returned(x, n)) put(part);
    unsigned cells[40] = {1, 2, 3};
    put(finished_late(x, n)[0]), put(closure_size<4>(cells, 40)), put(cells[2]);
    for (unsigned part : returned_in_memory(x, n)) put(part);
    report("registers", n);
  }
  inlined(out, x), flush(), escapes(out, x), flush();
  report("inline", 0);
}
