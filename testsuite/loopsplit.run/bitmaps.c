// Bits that are packed into words and read from them, in each order. The words end at a guard page, after the
// last one that the source touches.
#define _DEFAULT_SOURCE
// rewrites: 6
// remarks: 6 took whole words of bits
#include "harness.h"

#include "fences.h"

#define LOOP _Pragma("loopsplit") for (int i = from; i < n; i++)
#define RISING(at, BITS) (at) % BITS
#define FALLING(at, BITS) (BITS - 1 - (at) % BITS)

#define KERNELS(NAME, W, BITS, T, PLACE)                                                                     \
  NOIPA void merge_##NAME(W *w, const T *x, int from, int n, int k) {                                        \
    LOOP w[(i + k) / BITS] |= (W)(x[i] < 20) << PLACE(i + k, BITS);                                          \
  }                                                                                                          \
  NOIPA void clear_##NAME(W *w, const T *x, int from, int n) {                                               \
    LOOP if (x[i] > 90) w[i / BITS] &= ~((W)1 << PLACE(i, BITS));                                            \
  }                                                                                                          \
  NOIPA void assign_##NAME(W *w, const T *x, int from, int n) {                                              \
    LOOP w[i / BITS] = (w[i / BITS] & ~((W)1 << PLACE(i, BITS))) | (W)(x[i] > 50) << PLACE(i, BITS);         \
  }                                                                                                          \
  NOIPA void unpack_##NAME(T *restrict y, const W *w, int from, int n) {                                     \
    LOOP y[i] = w[i / BITS] >> PLACE(i, BITS) & 1 ? 95 : 3;                                                  \
  }                                                                                                          \
  static void try_##NAME(int from, int n) {                                                                  \
    int words = (n + from + BITS - 1) / BITS, cleared = 0;                                                   \
    W *w = (W *)ending_at_fence(0, words * sizeof *w);                                                       \
    T *x = (T *)ending_at_fence(1, n * sizeof *x);                                                           \
    for (int j = 0; j < words; j++) w[j] = (W)((j + n) * 0x9e3779b97f4a7c15u >> 3);                          \
    for (int i = 0; i < n; i++) x[i] = (T)(i * i * 7 % (i < n / 2 ? 101 : 80));                              \
    merge_##NAME(w, x, from, n, from), put_bytes(w, words * sizeof *w);                                      \
    for (int i = 0; i < n; i++) cleared = x[i] > 90 ? i / BITS + 1 : cleared;                                \
    clear_##NAME(w + words - cleared, x, from, n), put_bytes(w, words * sizeof *w);                          \
    assign_##NAME(w, x, from, n), put_bytes(w, words * sizeof *w);                                           \
    unpack_##NAME(x, w, from, n), put_bytes(x, n * sizeof *x);                                               \
  }

static void put_bytes(const void *start, size_t count) {
  for (size_t i = 0; i < count; i++) put(((const unsigned char *)start)[i]);
}

KERNELS(bytes, uint8_t, 8, int, RISING)
KERNELS(pixels, uint8_t, 8, uint8_t, FALLING)
KERNELS(shorts, uint16_t, 16, float, FALLING)
KERNELS(longs, uint64_t, 64, short, RISING)

// Each bit depends on its old value, and on that of a second bitmap.
NOIPA int mark(uint32_t *seen, const uint32_t *valid, const int *x, int from, int n) {
  int fresh = 0;
  LOOP {
    uint32_t word = seen[i / 32], bit = 1u << i % 32;
    int is_valid = valid[i / 32] >> i % 32 & 1;
    fresh += !(word & bit);
    if (is_valid && x[i] > 9) seen[i / 32] = word ^ bit;
  }
  return fresh;
}

// The first iteration of a word clears it, and each later one adds to it.
NOIPA void start_afresh(uint8_t *w, const int *x, int from, int n) {
  LOOP {
    if (i % 8 == 0) w[i / 8] = 0;
    if (x[i] > 3 && x[i] < 13) w[i / 8] |= 0x80 >> i % 8;
  }
}

// These change other bits than their own.
NOIPA void smear(uint64_t *w, uint8_t *b, const uint8_t *x, int from, int n) {
  LOOP w[i / 64] |= (x[i] > 99) << i % 32;
  LOOP b[i / 8] = (b[i / 8] & 0x80 >> i % 8) | (x[i] > 99) << i % 8;
  LOOP b[i / 8] |= x[i] << i % 8;
}

int main(void) {
  static int x[1200];
  static uint32_t words[2][40];
  static uint64_t longs[20];
  static uint8_t bytes[2][1200];
  for (int i = 0; i < 1200; i++)
    x[i] = i * i % 23, bytes[0][i] = (uint8_t)(i * i / 3), words[1][i % 40] += i * 40503u * i;
  EACH (int, n, 7, 31, 32, 33, 64, 100, 129, 512, 1100) {
    EACH (int, from, 0, 1, 5, 37) {
      if (n - from < 6) continue;
      try_bytes(from, n), try_pixels(from, n), try_shorts(from, n), try_longs(from, n);
      put(mark(words[0], words[1], x, from, n)), put_bytes(words, sizeof words);
      start_afresh(bytes[1], x, from, n), put_bytes(bytes[1], 150);
      smear(longs, bytes[1], bytes[0], from, n), put_bytes(longs, sizeof longs), put_bytes(bytes[1], 150);
    }
    merge_pixels(bytes[0] + 3, bytes[0], 0, n, 0), put_bytes(bytes[0], 150);
    report("n", n);
  }
  return 0;
}
