// Reciprocals of every width and sign, at the edges of their types, with a trap on zero kept.
// rewrites: 5
// falls-back: the divisor is -1
// falls-back: the divisor is zero
#include "harness.h"
#include <setjmp.h>
#include <signal.h>

#define KERNEL(T)                                                                                            \
  NOIPA void divide_##T(uint64_t *o, const uint64_t *x, int n, T d) {                                        \
    _Pragma("loopsplit require") for (int i = 0; i < n; i++) o[i] =                                          \
        (uint64_t)((T)x[i] / d) * 31 + (uint64_t)((T)x[i] % d);                                              \
  }
#define SWEEP(T)                                                                                             \
  for (int k = 0; k < COUNT; k++)                                                                            \
    if ((T)edges[k] != 0 && ((T)edges[k] != (T)-1 || (T)-1 > 0)) {                                           \
      divide_##T(results, edges, COUNT, (T)edges[k]);                                                        \
      for (int i = 0; i < COUNT; i++) put(results[i]);                                                       \
    }                                                                                                        \
  report(#T, 0);
KERNEL(uint8_t)
KERNEL(int16_t)
KERNEL(int32_t)
KERNEL(uint32_t)
KERNEL(int64_t)
KERNEL(uint64_t)

enum { COUNT = 64 * 8 };
static uint64_t edges[COUNT], results[COUNT];
static sigjmp_buf trapped;
static void on_trap(int signal) { siglongjmp(trapped, signal); }

/* The least value over -1 traps too. */
static void divide_or_trap(int d) {
  if (sigsetjmp(trapped, 1)) {
    printf("%d traps\n", d);
    return;
  }
  SLOW_IF(d == 0, divide_uint32_t(results, edges, COUNT, d));
  SLOW_IF(d == 0 || d == -1, divide_int32_t(results, edges, COUNT, d));
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    uint64_t power = 1ull << i / 8;
    edges[i] = i % 8 < 3   ? power + i % 8 - 1
               : i % 8 < 6 ? -power + i % 8 - 4
                           : i * 0x9e3779b97f4a7c15u >> i / 8;
  }
  SWEEP(uint8_t)
  SWEEP(int16_t)
  SWEEP(int32_t)
  SWEEP(uint32_t)
  SWEEP(int64_t)
  SWEEP(uint64_t)
  signal(SIGFPE, on_trap);
  EACH (int, d, 0, -1, -2) divide_or_trap(d);
}
