/* Each loop runs LENGTH iterations, whatever its rewrite does with its stores. */
#include <stdlib.h>

enum { LENGTH = 9600 };

#define LOOP(name, body)                                                                                     \
  __attribute__((noipa)) static int name(int *y, const int *x, int n, int d) {                               \
    int sum = 0;                                                                                             \
    for (int i = 0; i < n; i++) body;                                                                        \
    return sum;                                                                                              \
  }

LOOP(totals, y[i / d] += x[i])
LOOP(residues, y[i % d] += x[i])
LOOP(firsts, if (i % d == 0) y[i] = x[i])
LOOP(product, sum += y[i] * x[i / d])
LOOP(bits, ((unsigned char *)y)[i / 8] |= (x[i] > d) << (i % 8))

int main(int argc, char **argv) {
  static int y[LENGTH], x[LENGTH];
  int d = atoi(argv[argc - 1]);
  return totals(y, x, LENGTH, d) + residues(y, x, LENGTH, d) + firsts(y, x, LENGTH, d) +
         product(y, x, LENGTH, d) + bits(y, x, LENGTH, d);
}
