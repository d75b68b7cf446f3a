// Unrolled groups beside loads with gaps, a pitch or falling addresses, whose vectors GCC fills from beyond
// the array. Each array has just the touched size, and meets a guard page at one end and then at the other.
// rewrites: 6
// prints: 303 1983 79600 39800 795 123
#define _DEFAULT_SOURCE
#include "harness.h"
#include <sys/mman.h>

enum { ROOM = 65536, GROUPS = 100, N = 4 * GROUPS };
struct point {
  float x, y, z;
};

NOIPA void last_field(float *restrict y, const struct point *restrict p, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = p[i / 4].z;
}

NOIPA void pitched(float *restrict y, const float *restrict x, const float *restrict t, long n, long pitch) {
#pragma loopsplit
  for (long i = 0; i < n; i++) y[i] = x[i] * t[i / 4 * pitch] + t[i / 4 * pitch + 1];
}

NOIPA void falling(float *restrict y, const float *restrict x, const float *restrict t, long n) {
#pragma loopsplit
  for (long i = n - 1; i >= 0; i--) y[i] = x[i] * t[2 * (i / 4)];
}

NOIPA void falling_pairs(float *restrict y, const float *restrict x, const float *restrict t, long n) {
#pragma loopsplit
  for (long i = n - 1; i >= 0; i--) y[i] = x[i] * t[2 * (i / 4)] * t[2 * (i / 4) + 1];
}

NOIPA void falling_fields(float *restrict y, const float *restrict x, const float *restrict t, long n) {
#pragma loopsplit
  for (long i = n - 1; i >= 0; i--) y[i] = x[i] * t[4 * (i / 4)] + t[4 * (i / 4) + 1];
}

NOIPA void falling_places(float *restrict y, const float *restrict t, int n) {
#pragma loopsplit
  for (int i = n - 1; i >= 0; i--) y[i] = t[8 * (i % 8) + 5] + t[8 * (i % 8) + 4] * y[i];
}

/* Element i is i + 1. */
static float *fenced(int count, int at_end) {
  char *pages = mmap(NULL, 3 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + ROOM, ROOM, PROT_READ | PROT_WRITE)) abort();
  float *array = at_end ? (float *)(pages + 2 * ROOM) - count : (float *)(pages + ROOM);
  for (int i = 0; i < count; i++) array[i] = (float)i + 1;
  return array;
}

int main(void) {
  static float y[N + 4];
  static float ones[N];
  for (int i = 0; i < N; i++) ones[i] = 1;
  for (int at_end = 0; at_end < 2; at_end++) {
    last_field(y, (struct point *)fenced(3 * GROUPS + 3, at_end), N + 4), printf("%g", y[N + 3]);
    pitched(y, ones, fenced(10 * GROUPS - 8, at_end), N, 10), printf(" %g", y[N - 1]);
    falling(y, fenced(N, at_end), fenced(2 * GROUPS - 1, at_end), N), printf(" %g", y[N - 1]);
    falling_pairs(y, ones, fenced(2 * GROUPS, at_end), N), printf(" %g", y[N - 1]);
    falling_fields(y, ones, fenced(4 * GROUPS - 2, at_end), N), printf(" %g", y[N - 1]);
    y[7] = 1, falling_places(y, fenced(62, at_end), 129), printf(" %g\n", y[7]);
  }
}
