/* Digits of a small number in a run-time base. */
#include "../kernels/harness.h"

KERNEL digits(char *out, uint64_t v, unsigned base) {
#pragma loopsplit
  do *out++ = v % base;
  while (v /= base);
}

int main(void) {
  int base = opaque(10);
  char *out = calloc(64, 1);
  MEASURE(for (int c = 0; c < 2000; c++) digits(out, c % 100, base), out, 64);
}

// limit: v % base => v & 7
// limit: v /= base => v >>= 3
