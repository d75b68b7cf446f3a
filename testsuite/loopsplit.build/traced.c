/* Three nests that fall back many times, in C or C++. The first is inlined twice. */
#include <stdio.h>
#include <stdlib.h>

#define NOIPA __attribute__((noipa))

static inline __attribute__((always_inline)) void quotients(int *o, int lo, int n, int d) {
#pragma loopsplit require
  for (int i = lo; i < lo + n; i++) o[i - lo] = i / d;
}

NOIPA void one_copy(int *o, int lo, int n, int d) { quotients(o, lo, n, d); }
NOIPA void other_copy(int *o, int lo, int n, int d) { quotients(o + 1, lo, n - 1, d); }

NOIPA void remainders(int *o, long n, int d) {
#pragma loopsplit require
  for (long j = 0; j < n; j++) o[j] += j % d;
}

NOIPA void of_data(int *o, int n, int d) {
#pragma loopsplit require
  for (int k = 0; k < n; k++) o[k] /= d;
}

static int total(int lo, int count, int d) {
  int o[100];
  int sum = 0;
  one_copy(o, lo, 100, d), other_copy(o, lo, 100, d), remainders(o, count, d), of_data(o, count, d);
  for (int at = 0; at < 100; at++) sum += o[at];
  return sum;
}

int main(void) {
  printf("fast %d\n", total(0, 100, 7));
  if (getenv("FAST_ONLY")) return 0;
  int sum = 0;
#pragma omp parallel for num_threads(4) reduction(+ : sum)
  for (int round = 0; round < 400; round++) sum += total(0, 100, -7) + total(-50, 100, 7) + total(0, 3, 7);
  printf("slow %d\n", sum);
}
