// Spends two thirds of its CPU time in `nested` and one third in `inlined`, however busy the machine is.
#include <time.h>

void inlined(int *y, int n, int d);
void nested(int *y, int n, int d);

int main(void) {
  static int y[20000];
  const clock_t start = clock();
  while (clock() - start < CLOCKS_PER_SEC / 5) nested(y, 20000, 100);
  while (clock() - start < CLOCKS_PER_SEC * 3 / 10) inlined(y, 20000, 100);
  return 0;
}
