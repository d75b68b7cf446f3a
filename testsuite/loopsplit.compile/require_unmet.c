// No pragma vanishes, and `require` sees every division that is left.
#include <setjmp.h>
#define TRACE(...)                                                                                           \
  do {                                                                                                       \
  } while (0)

int g(int);
__attribute__((pure)) int size_of(const int *);
jmp_buf env;

void into(int *y, const int *x, int n, int d, int skip) {
  int i = 0;
  if (skip) goto middle;
#pragma loopsplit require
  // error: leads into the middle
  for (; i < n; i++) {
    y[i] = g(x[i / d]);
  middle:
    y[i] += x[i % d];
  }
}

void jump(int *y, int n, int d) {
  g(0);
#pragma loopsplit
  // warning: 'setjmp'
  for (volatile int i = 0; i < n; i++) {
    if (setjmp(env)) continue;
    y[i] = g(i / d);
  }
}

void traced(int *y, const int *x, int n, int d) {
#pragma loopsplit require
  // error: never repeats
  TRACE("start");
  for (int i = 0; i < n; i++) y[i] = x[i / d];
}

void computed(int *y, int n, int d) {
  static void *const ways[] = {&&divide, &&reduce};
#pragma loopsplit require
  // error: computed 'goto'
  for (int i = 0; i < n; i++) {
    goto *ways[y[i] & 1];
  divide:
    y[i] /= d;
    continue;
  reduce:
    y[i] %= d;
  }
}

void unrolled(int *y, int d) {
#pragma loopsplit require
  // error: already unrolled
  for (int go = 1; go; go = 0)
    for (int i = 0; i < 4; i++) y[i] /= d;
}

void never(int *y, int n, int d) {
#pragma loopsplit
  // warning: never repeats
  while (0) y[n / d] = 0;
}

void from_a_call(int *y, const int *shape, int n, __int128 x) {
#pragma loopsplit require
  // error: computed anew in every iteration
  for (int i = 0; i < n; i++) y[i] = x / size_of(shape);
}

void refused_outer(int *y, int n, int d) {
#pragma loopsplit require
  // error: 'asm' with several outputs
  for (int i = 0; i < n; i++) {
    int low, high;
    __asm__ volatile("" : "=r"(low), "=r"(high));
    for (int k = 0; k < n; k++) y[k] += i / d + low + high;
  }
}

static __attribute__((noinline)) int group_of(int i, int d) { return i / d; }

void in_a_helper(int *y, const int *x, int n, int d) {
#pragma loopsplit require
  // error: the division is in 'group_of'
  for (int i = 0; i < n; i++) y[i] = x[group_of(i, d)];
}
