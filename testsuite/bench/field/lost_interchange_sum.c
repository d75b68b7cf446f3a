/* A column walk, which GCC -O3 interchanges and vectorizes. */
#include "../kernels/harness.h"

enum { N = 200 };
int a[N][N], sum[N];
KERNEL columns(int d) {
#pragma loopsplit
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++) a[i][j] += sum[j] + i / d;
}

int main(void) {
  int d = opaque(8);
  for (int i = 0; i < N; i++) sum[i] = i;
  MEASURE(columns(d), a, sizeof a);
}

// limit: i / d => i
