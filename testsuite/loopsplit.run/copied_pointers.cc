// A copied aggregate keeps what each of its fields points to.
// rewrites: 2
#include "harness.h"
#include <string_view>

struct Slice {
  long size;
  int *data;
  static Slice of(int *p) { return {1, p}; }
  int *get() const { return data; }
};

struct __attribute__((packed)) Packed {
  int tag;
  int *data;
  int rest;
  static Packed of(int *p) { return {1, p, 2}; }
  int *get() const { return data; }
};

struct Tagged {
  char tag;
  uintptr_t data;
  static Tagged of(int *p) { return {1, reinterpret_cast<uintptr_t>(p)}; }
  int *get() const { return reinterpret_cast<int *>(data); }
};

struct Halves {
  struct {
    char tag;
    uint32_t bits;
  } low, high;
  static Halves of(int *p) {
    auto bits = static_cast<uint64_t>(reinterpret_cast<uintptr_t>(p));
    return {{1, static_cast<uint32_t>(bits)}, {2, static_cast<uint32_t>(bits >> 32)}};
  }
  int *get() const { return reinterpret_cast<int *>(static_cast<uint64_t>(high.bits) << 32 | low.bits); }
};

struct View {
  std::string_view text;
  static View of(int *p) { return {{reinterpret_cast<char *>(p), 4}}; }
  int *get() const { return reinterpret_cast<int *>(const_cast<char *>(text.data())); }
};

template <class Row> NOIPA int write_through(unsigned *o, int n, int d, int which, int k) {
  int a = 1, b = 2;
  Row first = Row::of(&a), second = Row::of(&b), rows[64];
  const Row *from = which ? &first : &second;
  if (d <= 0) return 0;
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    rows[i] = *from;
    o[i] = i / d;
  }
  *rows[k].get() = 42;
  return 100 * a + b;
}

// Under `registers`, the original loop is not kept, so GCC learns the pointers from our copies alone.
template <class Row> NOIPA int without_original(unsigned *o, int n, int d, int which, int k) {
  int a = 1, b = 2;
  unsigned sum[1] = {};
  Row first = Row::of(&a), second = Row::of(&b), rows[64];
  const Row *from = which ? &first : &second;
  if (d <= 0) return 0;
#pragma loopsplit require registers(sum)
  for (int i = 0; i < n; i++) {
    rows[i] = *from;
    sum[0] += i / d;
  }
  *rows[k].get() = 42;
  *o = sum[0];
  return 100 * a + b;
}

template <class Row> void check(int which) {
  for (auto kernel : {write_through<Row>, without_original<Row>})
    printf("%d\n", kernel(out, 64, 16, which, 5)), flush();
}

int main() {
  EACH (int, which, 0, 1) {
    for (auto each : {check<Slice>, check<Packed>, check<Tagged>, check<Halves>, check<View>}) each(which);
    report("which", which);
  }
}
