// Named constants and sizes as factors in C.
// flags: -Wall -Wextra -Wunused-const-variable
// clang-format off
#include <loopsplit.h>
#include <stdbool.h>
#include <stdint.h>

#define LOOP for (int i = 0; i < n; i++) o[i] += i;
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define COUNT(a) (sizeof(a) / sizeof((a)[0]))

enum { WIDTH = 12 };
static const int base = 5;
struct pixel { short rgb[3]; union { double weight; char tag; }; struct pixel *next; };

void constants(int *o, int n) {
  const int twice = 2 * base, odd = twice > 4 ? twice + 1 : 0;
  enum { WIDTH = 7 };
#pragma loopsplit tile(WIDTH)
  // optimized: tiled by 7\M
  LOOP
#pragma loopsplit tile(odd)
  // optimized: tiled by 11\M
  LOOP
  LOOPSPLIT(unroll((int)base - 2))
  // optimized: unrolled by 3\M
  LOOP
}

void arithmetic(int *o, int n) {
#pragma loopsplit tile(MIN(WIDTH, 9))
  // optimized: tiled by 9\M
  LOOP
#pragma loopsplit tile((WIDTH + 7 & ~7) + WIDTH % 5)
  // optimized: tiled by 18\M
  LOOP
#pragma loopsplit tile(WIDTH == 12 || 1 / 0 ? WIDTH >= 12 && !0 ? 6 ^ 3 | 8 : 1 : 64 / (WIDTH - 12))
  // optimized: tiled by 13\M
  LOOP
#pragma loopsplit tile((WIDTH <= 12) + (WIDTH < 12) + (WIDTH > 12) + (WIDTH != 1) + (WIDTH && 0) + (1 << 3 >> 1))
  // optimized: tiled by 6\M
  LOOP
}

void types(int *o, int n) {
  typedef int16_t sample;
#pragma loopsplit tile(64 / sizeof(float))
  // optimized: tiled by 16\M
  LOOP
#pragma loopsplit tile(sizeof(unsigned long long) + sizeof(short unsigned) + sizeof(signed char) + sizeof(bool))
  // optimized: tiled by 12\M
  LOOP
#pragma loopsplit tile(sizeof(sample[5]) + sizeof(float _Complex))
  // optimized: tiled by 18\M
  LOOP
#pragma loopsplit tile(3 * sizeof(const struct pixel *const *) / sizeof(void *))
  // optimized: tiled by 3\M
  LOOP
}

void expressions(int *o, int n, const struct pixel *p) {
  double a[5][3];
#pragma loopsplit tile(sizeof(*o) * sizeof n)
  // optimized: tiled by 16\M
  LOOP
#pragma loopsplit tile(sizeof a / sizeof *a)
  // optimized: tiled by 5\M
  LOOP
#pragma loopsplit tile(COUNT(a[n + 1]))
  // optimized: tiled by 3\M
  LOOP
#pragma loopsplit tile(sizeof p->next->rgb + sizeof(p[0].weight))
  // optimized: tiled by 14\M
  LOOP
}

void expected(int *o, int n, int d) {
#pragma loopsplit expect(WIDTH, base) only
  // optimized: for the divisor 12
  for (int i = 0; i < n; i++) o[i] = i / d;
}
