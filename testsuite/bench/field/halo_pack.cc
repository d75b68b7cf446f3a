// Block-structured hydrodynamics: packs the ghost-exchange slabs of all six faces into a send buffer, through
// a flattened 4D parallel-for.
#include "../kernels/harness.h"

struct Array4 {
  double *data;
  int n3, n2, n1;
  double &operator()(int v, int k, int j, int i) const { return data[((v * n3 + k) * n2 + j) * n1 + i]; }
};
struct Slab {
  int is, ie, js, je, ks, ke, offset;
};

#ifdef BY_HAND
template <int Width> static inline void pack_slab(double *__restrict to, Array4 u, int nvar, Slab s) {
  const int ni = Width ? Width : s.ie - s.is + 1;
  for (int v = 0; v < nvar; v++)
    for (int k = s.ks; k <= s.ke; k++)
      for (int j = s.js; j <= s.je; j++, to += ni) {
        const double *from = &u(v, k, j, s.is);
        int i = 0;
        for (; i + 4 <= ni; i += 4)
          for (int l = 0; l < 4; l++) to[i + l] = from[i + l];
        for (int l = 0; l < 3; l++)
          if (i + l < ni) to[i + l] = from[i + l];
      }
}
#endif

KERNEL pack(double *buf, Array4 u, int nvar, const Slab *slabs, int nslabs) {
  for (int b = 0; b < nslabs; b++) {
    const Slab s = slabs[b];
    const int ni = s.ie - s.is + 1;
#ifndef BY_HAND
    const int nj = s.je - s.js + 1, nk = s.ke - s.ks + 1;
    const int nji = nj * ni, nkji = nk * nji;
#pragma loopsplit
    for (int idx = 0; idx < nvar * nkji; idx++) {
      int v = idx / nkji;
      int k = (idx - v * nkji) / nji;
      int j = (idx - v * nkji - k * nji) / ni;
      int i = idx - v * nkji - k * nji - j * ni;
      buf[s.offset + idx] = u(v, k + s.ks, j + s.js, i + s.is);
    }
#else
    switch (ni) {
    case 2: pack_slab<2>(buf + s.offset, u, nvar, s); break;
    case 3: pack_slab<3>(buf + s.offset, u, nvar, s); break;
    case 4: pack_slab<4>(buf + s.offset, u, nvar, s); break;
    default: pack_slab<0>(buf + s.offset, u, nvar, s);
    }
#endif
  }
}

int main() {
  int n = opaque(16), g = opaque(2), nvar = opaque(5), m = n + 2 * g, cells = nvar * m * m * m, total = 0;
  Array4 u{(double *)random_bytes(cells * sizeof(double)), m, m, m};
  for (int i = 0; i < cells; i++) u.data[i] = 1 + next_random() * 1e-7;
  Slab slabs[6];
  for (int f = 0; f < 6; f++) {
    int lo[3] = {g, g, g}, hi[3] = {g + n - 1, g + n - 1, g + n - 1};
    if (f & 1)
      lo[f / 2] = n;
    else
      hi[f / 2] = 2 * g - 1;
    slabs[f] = {lo[0], hi[0], lo[1], hi[1], lo[2], hi[2], total};
    total += nvar * n * n * g;
  }
  double *buf = (double *)random_bytes(total * sizeof *buf);
  int nslabs = opaque(6);
  MEASURE(pack(buf, u, nvar, slabs, nslabs), buf, total * sizeof *buf);
}

// limit: idx / nkji => 0
// limit: (idx - v * nkji) / nji => 0
// limit: (idx - v * nkji - k * nji) / ni => 0
