// A loop whose group of loads is whole only to the plugin reads no further than the source.
// rewrites: 5
#define _DEFAULT_SOURCE
#include "harness.h"
#include <sys/mman.h>
#include <unistd.h>

#if defined __x86_64__ && __GNUC__ >= 14
#define WIDE __attribute__((target("tune=znver4,avx512f,avx512vl,avx512bw,avx512dq,prefer-vector-width=512")))
#define HAS_WIDE (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
#else
#define WIDE
#define HAS_WIDE 1
#endif

typedef struct {
  unsigned r, g, b;
} Pixel;

typedef struct {
  _Bool on;
  unsigned char low, high;
} Switch;

/* GCC splits it at `head`, and the second part loads no red. */
NOIPA void split(unsigned *restrict y, const Pixel *restrict a, const unsigned *restrict b, int n, int d,
                 int head) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    unsigned red = a[n - 1 - i].r;
    unsigned green = a[n - 1 - i].g;
    unsigned blue = a[n - 1 - i].b;
    y[i] = (i < head ? red + green + blue : green + blue) + b[i] / d;
  }
}

/* It has more modes than the plugin makes versions for, so GCC unswitches it. */
NOIPA void modes(unsigned *restrict y, const Pixel *restrict a, const unsigned *restrict b, int n, int d,
                 int m) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    unsigned red = a[n - 1 - i].r;
    unsigned green = a[n - 1 - i].g;
    unsigned blue = a[n - 1 - i].b;
    unsigned h = b[i] / d;
    y[i] = (m & 1 ? red + green + blue : green + blue) + (m & 2 ? h : 3 * h) * (m & 4 ? h : blue) +
           (m & 8 ? blue >> 1 : h >> 1) + (m & 16 ? blue * h : 7);
  }
}

/* GCC puts no `_Bool` in a group of bytes. */
WIDE NOIPA void mixed(unsigned char *restrict y, const Switch *restrict a, const unsigned *restrict b, int n,
                      int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = a[n - 1 - i].on + a[n - 1 - i].low + a[n - 1 - i].high + b[i / d];
}

/* The second part has a spaced load, which a masked tail would overrun. */
WIDE NOIPA void last_of_eight(uint64_t *restrict y, const uint64_t *restrict a, const unsigned *restrict b,
                              long n, unsigned d, long head) {
#pragma loopsplit
  for (long i = 0; i < n; i++) {
    uint64_t v[] = {a[8 * i],     a[8 * i + 1], a[8 * i + 2], a[8 * i + 3],
                    a[8 * i + 4], a[8 * i + 5], a[8 * i + 6], a[8 * i + 7]};
    y[i] = (i < head ? v[0] + v[1] + v[2] + v[3] + v[4] + v[5] + v[6] + v[7] : v[7]) + b[i] / d;
  }
}

/* Both parts keep the whole group. */
NOIPA void whole(unsigned *restrict y, const Pixel *restrict a, const unsigned *restrict b, int n, int d,
                 int head) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = (i < head ? 3 : 5) * (a[i].r + a[i].g + a[i].b) + b[i] / d;
}

int main(void) {
  enum { LONGEST = 200 };
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *area = mmap(NULL, 5 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED || mprotect(area, 4 * page, PROT_READ | PROT_WRITE)) abort();
  char *end = area + 4 * page;
  for (size_t i = 0; i < 4 * page; i++) end[-1 - (long)i] = (char)(i * i % 7 < 3);
  unsigned b[LONGEST];
  for (int i = 0; i < LONGEST; i++) b[i] = i * 40503U;
  EACH (int, d, 1, 3, 40, 100) {
    for (int n = 1; n <= LONGEST; n++) {
      unsigned char bytes[LONGEST];
      uint64_t words[LONGEST];
      split(out, (Pixel *)end - n, b, n, d, n % 2), flush();
      modes(out, (Pixel *)end - n, b, n, d, n % 3), flush();
      whole(out, (Pixel *)end - n, b, n, d, n % 2), flush();
      if (HAS_WIDE) mixed(bytes, (Switch *)end - n, b, n, d), put(bytes[0] + 256 * bytes[n - 1]);
      if (HAS_WIDE) last_of_eight(words, (uint64_t *)end - 8L * n, b, n, d, 1), put(words[0] ^ words[n - 1]);
    }
    report("d", d);
  }
}
