/* Divides every 8- and 16-bit value by every STEP-th divisor up to past 2^16, and checks each result by
   multiplying back. Prints the number of wrong ones. */
#ifndef STEP
#define STEP 1
#endif
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define NOIPA __attribute__((noipa))

#define KERNELS(NAME, T, FIRST, COUNT, VALUE)                                                                \
  NOIPA static void divide_##NAME(T *restrict q, const T *restrict x, int d) {                               \
    _Pragma("loopsplit require") for (int i = 0; i < (COUNT); i++) q[i] = (T)((VALUE) / d);                  \
  }                                                                                                          \
  NOIPA static void reduce_##NAME(T *restrict r, const T *restrict x, int d) {                               \
    _Pragma("loopsplit require") for (int i = 0; i < (COUNT); i++) r[i] = (T)((VALUE) % d);                  \
  }                                                                                                          \
  static long check_##NAME(int last) {                                                                       \
    static T x[COUNT];                                                                                       \
    static T q[COUNT];                                                                                       \
    static T r[COUNT];                                                                                       \
    long wrong = 0;                                                                                          \
    for (int i = 0; i < (COUNT); i++) x[i] = (T)((FIRST) + i);                                               \
    for (int size = 1; size <= last; size += size < 300 ? 1 : STEP) {                                        \
      int d = (FIRST) < 0 && size > 1 && size % 3 == 0 ? -size : size;                                       \
      int errors = 0;                                                                                        \
      divide_##NAME(q, x, d);                                                                                \
      reduce_##NAME(r, x, d);                                                                                \
      for (int i = 0; i < (COUNT); i++)                                                                      \
        errors += ((unsigned)q[i] * d + r[i] != (unsigned)(VALUE)) |                                         \
                  ((unsigned)(x[i] < 0 ? -r[i] : r[i]) >= (unsigned)size);                                   \
      wrong += errors;                                                                                       \
    }                                                                                                        \
    return wrong;                                                                                            \
  }

KERNELS(u8, uint8_t, 0, 256, x[i])
KERNELS(i8, int8_t, -128, 256, x[i])
KERNELS(u15, uint16_t, 0, 32768, x[i] & 32767)
KERNELS(u16, uint16_t, 0, 65536, x[i])
KERNELS(i16, int16_t, -32768, 65536, x[i])

int main(void) {
  printf("%ld\n", check_u8(66000) + check_i8(66000) + check_u15(33000) + check_u16(66000) + check_i16(33000));
}
