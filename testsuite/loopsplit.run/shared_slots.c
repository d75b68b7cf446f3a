// GCC hoists a pointer to `inner` out of the outer loop, and must still not give it the place of `kept`.
// rewrites: 2
// prints: 1047552
#include "harness.h"

enum { SIZE = 1024, USED = 960 };
static int x[SIZE], y[SIZE], m[SIZE];

NOIPA void fill(int *array) {
  for (int i = 0; i < SIZE; i++) array[i] = i;
}

NOIPA int sum_of(const int *array) {
  int total = 0;
  for (int i = 0; i < SIZE; i++) total += array[i];
  return total;
}

NOIPA int rounds(int count, int k) {
  int kept[SIZE];
  int total = 0;
  long start = k & 15;
  for (int round = 0; round < count; round++) {
    {
      int inner[SIZE];
#pragma loopsplit
      for (int i = 0; i < USED; i++) inner[start + i] = x[i] + m[i / 3];
#pragma loopsplit
      for (int i = 0; i < USED; i++) y[i] += inner[start + i / 3];
    }
    if (round == 0)
      fill(kept);
    else
      total += sum_of(kept);
  }
  return total;
}

int main(void) {
  fill(x), fill(m);
  printf("%d\n", rounds(3, 9));
  printf("%d\n", sum_of(y));
}
