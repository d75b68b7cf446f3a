// Products of two words by one word, and dividends that fit a narrower word for some factors only.
// rewrites: 11
#include "harness.h"

#ifdef __SIZEOF_INT128__
typedef unsigned __int128 Wide;
typedef __int128 SignedWide;
#else
typedef uint64_t Wide;
typedef int64_t SignedWide;
#endif

#define KERNEL(name, T, VALUE)                                                                               \
  NOIPA void name(T *y, const T *x, int n, uint64_t w, uint64_t p) {                                         \
    _Pragma("loopsplit require") for (int i = 0; i < n; i++) y[i] = (T)(VALUE);                              \
  }
KERNEL(by_factor, uint64_t, (Wide)x[i] * w % p)
KERNEL(by_data, uint64_t, (Wide)x[i] * x[n - 1 - i] % p)
KERNEL(with_addend, uint64_t, ((Wide)x[i] * w + x[n - 1 - i]) % p)
KERNEL(low_quotient, uint64_t, (Wide)x[i] * w / p)
KERNEL(high_quotient, uint64_t, (Wide)x[i] * w / p >> 40)
KERNEL(with_signs, int64_t,
       (SignedWide)x[i] * (int64_t)w % (int64_t)p + (SignedWide)x[i] * (int64_t)w / (int64_t)p)
KERNEL(scale_samples, int16_t, x[i] * (int64_t)(int32_t)w / (int64_t)p)
KERNEL(scale_pixels, uint8_t, (x[i] * (uint32_t)w + 7) / (uint32_t)p)
KERNEL(square_index, uint32_t, x[i] + (i + w % 100000) * (i + w % 100000) % p)

/* Without `require`, divisors that lack the top bit may be left to the divider. */
#define LIMBS(name, PRAGMA)                                                                                  \
  NOIPA void name(uint64_t *y, const uint64_t *x, int n, uint64_t rest, uint64_t p) {                        \
    _Pragma(PRAGMA) for (int i = 0; i < n; i++) {                                                            \
      Wide two = (Wide)rest << 4 * sizeof(Wide) | x[i];                                                      \
      rest = two % p, y[i] = (uint64_t)(two / p) + (uint64_t)(two / p >> 40);                                \
    }                                                                                                        \
  }
LIMBS(limbs, "loopsplit")
LIMBS(required_limbs, "loopsplit require")

enum { COUNT = 64 * 4 };
static uint64_t edges[COUNT];
static union {
  uint64_t u64[COUNT];
  int64_t i64[COUNT];
  uint32_t u32[COUNT];
  int16_t i16[COUNT];
  uint8_t u8[COUNT];
} in, got;

#define RUN(name, member) (name(got.member, in.member, COUNT, w, p), take())

static void take(void) {
  for (int i = 0; i < COUNT; i++) put(got.u64[i]);
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    uint64_t power = 1ULL << i / 4;
    in.u64[i] = edges[i] = i % 4 < 2    ? power + i % 4
                           : i % 4 == 2 ? -power
                                        : i * 0x9e3779b97f4a7c15U >> i / 4 | 1;
  }
  for (int k = 0; k < COUNT; k++)
    for (int j = k % 7; j < COUNT; j += 7) {
      uint64_t p = edges[k];
      uint64_t w = edges[j] - k % 2;
      RUN(by_factor, u64), RUN(by_data, u64), RUN(with_addend, u64), RUN(low_quotient, u64);
      RUN(high_quotient, u64), RUN(square_index, u32), RUN(limbs, u64), RUN(required_limbs, u64);
      if ((int64_t)p != -1) RUN(with_signs, i64), RUN(scale_samples, i16);
      if ((uint32_t)p) RUN(scale_pixels, u8);
    }
  report("products", 0);
}
