/* Trained with no argument, and then run on other divisors and lengths too. */
#include <stdio.h>
#include <string.h>

#define NOIPA __attribute__((noipa))
enum { LENGTH = 960 };
static int in[LENGTH], out[LENGTH];

NOIPA void one_divisor(int *y, const int *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] += x[i / d];
}

NOIPA void usual_divisor(int *y, const int *x, int n, int d) {
#pragma loopsplit
  for (int j = 0; j < n; j++) y[j] += x[j / d];
}

/* GCC takes this remainder by subtracting. */
NOIPA void wraps_once(int *y, const int *x, unsigned head, unsigned n, unsigned size) {
#pragma loopsplit
  for (unsigned k = 0; k < n; k++) y[k] += x[(head + k) % size];
}

NOIPA void never_trained(int *y, const int *x, int n, int d) {
#pragma loopsplit
  for (int c = 0; c < n; c++) y[c] += x[c / d];
}

NOIPA void buckets(unsigned *y, int n, unsigned d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = y[i] * 40503u % d;
}

NOIPA void digits(int *y, unsigned v, unsigned base) {
#pragma loopsplit
  do *y++ += 1;
  while (v /= base);
}

NOIPA void copy(int *y, const int *x, size_t bytes) {
  memcpy(y, x, bytes);
  y[0]++;
}

/* It has no pragma, and GCC would interchange it. */
NOIPA void down_columns(int d) {
  for (int column = 0; column < 32; column++)
    for (int row = 0; row < 30; row++) out[32 * row + column] += in[32 * row + column] / d;
}

static void show(void) {
  unsigned sum = 0;
  for (int at = 0; at < LENGTH; at++) sum = sum * 31 + (unsigned)out[at];
  printf("%u\n", sum);
}

int main(int argc, char **argv) {
  (void)argv;
  for (int at = 0; at < LENGTH; at++) in[at] = at * 7 % 101;
  if (argc > 2) {
    one_divisor(out, in, LENGTH, 50);
    buckets((unsigned *)out, LENGTH, 50);
    return 0;
  }
  for (int round = 0; round < 200; round++) {
    buckets((unsigned *)out, LENGTH, 64);
    digits(out, (unsigned)round, 10);
    copy(out, in, 24);
    down_columns(7);
    one_divisor(out, in, LENGTH, 30);
    usual_divisor(out, in, LENGTH, round % 5 ? 24 : 9 + round);
    wraps_once(out, in, (unsigned)round, 700, 701 + (unsigned)round);
  }
  show();
  for (int d = 1; argc > 1 && d < 40; d++)
    for (int n = 0; n < LENGTH; n += 1 + n / 2) {
      one_divisor(out, in, n, d);
      usual_divisor(out, in, n, d);
      wraps_once(out, in, (unsigned)n, (unsigned)n, (unsigned)d);
      never_trained(out, in, n, d);
      buckets((unsigned *)out, n / 2, (unsigned)d);
      digits(out, (unsigned)n, (unsigned)d + 1);
      show();
    }
  one_divisor(out, in, 0, 0);
  return 0;
}
