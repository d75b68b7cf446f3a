// Adaptive mesh refinement: fills a fine patch, ghost cells included, from coarse values and slopes.
#include "../kernels/harness.h"

struct Box {
  int ilo, jlo, ihi, jhi;
};

template <class T> struct Array2 {
  T *p;
  long stride;
  int ilo, jlo;
  T &operator()(int i, int j) const { return p[(i - ilo) + (j - jlo) * stride]; }
};
using In = Array2<const double>;

static inline int coarsen(int i, int ratio) { return i < 0 ? -abs(i + 1) / ratio - 1 : i / ratio; }

#ifndef BY_HAND
KERNEL interp(Box b, Array2<double> fine, In crse, In sx, In sy, int ratio) {
  for (int j = b.jlo; j <= b.jhi; ++j) {
    const int jc = coarsen(j, ratio);
    const double yoff = (j - jc * ratio + 0.5) / ratio - 0.5;
#pragma loopsplit
    for (int i = b.ilo; i <= b.ihi; ++i) {
      const int ic = coarsen(i, ratio);
      const double xoff = (i - ic * ratio + 0.5) / ratio - 0.5;
      fine(i, j) = crse(ic, jc) + xoff * sx(ic, jc) + yoff * sy(ic, jc);
    }
  }
}
#else
// Whole coarse cells, for the usual ratios.
template <int R>
static void cells(double *__restrict f, const double *c, const double *x, const double *y, long n,
                  double yoff) {
  for (long k = 0; k < n; ++k)
    for (int r = 0; r < R; ++r) f[k * R + r] = c[k] + ((r + 0.5) / R - 0.5) * x[k] + yoff * y[k];
}

static inline bool apart(const double *a, long na, const double *b, long nb) {
  return uintptr_t(a) + 8 * na <= uintptr_t(b) || uintptr_t(b) + 8 * nb <= uintptr_t(a);
}

KERNEL interp(Box b, Array2<double> fine, In crse, In sx, In sy, int ratio) {
  if (b.ilo > b.ihi || b.jlo > b.jhi) return;
  if (ratio < 1 || ratio > 64) {
    for (int j = b.jlo; j <= b.jhi; ++j) {
      const int jc = coarsen(j, ratio);
      const double yoff = (j - jc * ratio + 0.5) / ratio - 0.5;
      for (int i = b.ilo; i <= b.ihi; ++i) {
        const int ic = coarsen(i, ratio);
        const double xoff = (i - ic * ratio + 0.5) / ratio - 0.5;
        fine(i, j) = crse(ic, jc) + xoff * sx(ic, jc) + yoff * sy(ic, jc);
      }
    }
    return;
  }
  double off[64];
  for (int r = 0; r < ratio; ++r) off[r] = (r + 0.5) / ratio - 0.5;
  const int ic0 = coarsen(b.ilo, ratio), r0 = b.ilo - ic0 * ratio;
  const long width = long(b.ihi) - b.ilo + 1;
  const long lead = r0 == 0 ? 0 : ratio - r0 < width ? ratio - r0 : width, whole = (width - lead) / ratio;
  int jc = coarsen(b.jlo, ratio), jr = b.jlo - jc * ratio;
  for (int j = b.jlo; j <= b.jhi; ++j) {
    const double yoff = off[jr];
    double *f = &fine(b.ilo, j);
    const double *c = &crse(ic0, jc), *x = &sx(ic0, jc), *y = &sy(ic0, jc);
    long i = 0, k = r0 != 0;
    for (; i < lead; ++i) f[i] = c[0] + off[r0 + i] * x[0] + yoff * y[0];
    if ((ratio == 2 || ratio == 4) && apart(f, width, c, whole + 1) && apart(f, width, x, whole + 1) &&
        apart(f, width, y, whole + 1)) {
      if (ratio == 2)
        cells<2>(f + i, c + k, x + k, y + k, whole, yoff);
      else
        cells<4>(f + i, c + k, x + k, y + k, whole, yoff);
      i += whole * ratio, k += whole;
    }
    for (int r = 0; i < width; ++i) {
      f[i] = c[k] + off[r] * x[k] + yoff * y[k];
      if (++r == ratio) r = 0, ++k;
    }
    if (++jr == ratio) jr = 0, ++jc;
  }
}
#endif

static In coarse_field(int side, int lo) {
  double *p = (double *)random_bytes(side * side * sizeof *p);
  for (int i = 0; i < side * side; i++) p[i] = next_random() / 16777216.0;
  return {p, side, lo, lo};
}

int main() {
  int ratio = opaque(4), lo = opaque(-2), hi = opaque(97), side = hi - lo + 1;
  int clo = coarsen(lo, ratio), cside = coarsen(hi, ratio) - clo + 1;
  In crse = coarse_field(cside, clo), sx = coarse_field(cside, clo), sy = coarse_field(cside, clo);
  Array2<double> fine{(double *)random_bytes(side * side * sizeof(double)), side, lo, lo};
  Box b{lo, lo, hi, hi};
  MEASURE(interp(b, fine, crse, sx, sy, ratio), fine.p, side * side * sizeof(double));
}
