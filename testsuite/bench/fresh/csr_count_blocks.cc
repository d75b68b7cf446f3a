// Sparse matrices: counts the R x C blocks that a CSR matrix occupies, ahead of a conversion to BSR.
#include "../kernels/harness.h"
#include <algorithm>
#include <vector>

#ifndef BY_HAND
KERNEL count_blocks(int *result, std::vector<int> &mask, int n_row, int R, int C, const int *Ap,
                    const int *Aj) {
  std::fill(mask.begin(), mask.end(), -1);
  int n_blks = 0;
  for (int i = 0; i < n_row; i++) {
    int bi = i / R;
#pragma loopsplit
    for (int jj = Ap[i]; jj < Ap[i + 1]; jj++) {
      int bj = Aj[jj] / C;
      if (mask[bj] != bi) {
        mask[bj] = bi;
        n_blks++;
      }
    }
  }
  *result = n_blks;
}
#else
KERNEL count_blocks(int *result, std::vector<int> &mask, int n_row, int R, int C, const int *Ap,
                    const int *Aj) {
  std::fill(mask.begin(), mask.end(), -1);
  int n_blks = 0;
  if (R < 1 || C < 1) {
    for (int i = 0; i < n_row; i++) {
      int bi = i / R;
      for (int jj = Ap[i]; jj < Ap[i + 1]; jj++) {
        int bj = Aj[jj] / C;
        if (mask[bj] != bi) mask[bj] = bi, n_blks++;
      }
    }
  } else {
    // Exact for 0 <= a < 2^31.
    const int shift = 31 + (C == 1 ? 0 : 32 - __builtin_clz(C - 1));
    const uint64_t magic = (uint64_t(1) << shift) / C + 1;
    int *seen = mask.data();
    for (int i = 0, bi = 0, r = 0; i < n_row; i++) {
      for (int jj = Ap[i]; jj < Ap[i + 1]; jj++) {
        int a = Aj[jj];
        long bj = __builtin_expect(a < 0, 0) ? a / C : long(a * magic >> shift);
        if (seen[bj] != bi) seen[bj] = bi, n_blks++;
      }
      if (++r == R) r = 0, bi++;
    }
  }
  *result = n_blks;
}
#endif

int main() {
  int nodes = opaque(300), R = opaque(3), C = opaque(3), n = nodes * 3, result = 0;
  std::vector<int> Ap{0}, Aj, mask(n / C + 1);
  for (int v = 0; v < nodes; v++) { // A mesh with three unknowns at each node.
    std::vector<int> near{v};
    for (int k = 4 + next_random() % 8; k > 0; k--) near.push_back(next_random() % nodes);
    std::sort(near.begin(), near.end());
    near.erase(std::unique(near.begin(), near.end()), near.end());
    for (int r = 0; r < 3; r++) {
      for (int w : near)
        for (int c = 0; c < 3; c++) Aj.push_back(3 * w + c);
      Ap.push_back(Aj.size());
    }
  }
  MEASURE(count_blocks(&result, mask, n, R, C, Ap.data(), Aj.data()), &result, sizeof result);
}
