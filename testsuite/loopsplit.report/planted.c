/* Ten nests. The caller breaks one's promise of `restrict`, so its rewrite gives another result. */
#include <stdio.h>
#include <stdlib.h>

#define NEST(number)                                                                                         \
  __attribute__((noipa)) static void step##number(int *restrict y, const int *restrict x,                    \
                                                  const int *restrict add, int n, int d) {                   \
    for (int i = 0; i < n; i++) y[i] = x[i] + add[i / d] * (number);                                         \
  }

NEST(1)
NEST(2)
NEST(3)
NEST(4)
NEST(5)
NEST(6)
NEST(7)
NEST(8)
NEST(9)
NEST(10)

/* The arguments are the number of that nest, and whether the result is to be the exit status. */
int main(int argc, char **argv) {
  static int cells[3][1024];
  unsigned sum = 0;
  int number = 0;
  typeof(step1) *steps[] = {step1, step2, step3, step4, step5, step6, step7, step8, step9, step10, NULL};
  for (typeof(step1) **step = steps; *step; step++) {
    for (int i = 0; i < 1024; i++) cells[0][i] = cells[2][i] = i;
    int *y = ++number == atoi(argv[1]) ? cells[0] + 1 : cells[1];
    (*step)(y, cells[0], cells[2], 1000, 100);
    sum += y[999];
  }
  if (argc > 2) return (int)(sum & 63);
  printf("%u\n", sum);
}
