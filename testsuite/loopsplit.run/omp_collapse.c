// flags: -fopenmp
// Collapsed nests, whose chunks start in mid-row under every schedule.
// rewrites: 6
#include "harness.h"

static unsigned area[4096], source[512];

NOIPA void by_thread(unsigned *y, const unsigned *x, int h, int w, int scale) {
#pragma loopsplit
#pragma omp parallel for collapse(2) num_threads(3)
  for (int r = 0; r < h; r++)
    for (int c = 0; c < w; c++) y[r * w + c] = x[r / scale * 8 + c / scale];
}

NOIPA void in_chunks(unsigned *y, const unsigned *x, int h, int w, int scale) {
#pragma loopsplit
#pragma omp parallel for collapse(2) schedule(static, 37) num_threads(3)
  for (int r = 0; r < h; r++)
    for (int c = 0; c < w; c++) y[r * w + c] = x[r / scale * 8 + c / scale];
}

NOIPA void on_demand(unsigned *y, const unsigned *x, int h, int w, int scale) {
#pragma loopsplit
#pragma omp parallel for collapse(3) schedule(dynamic, 50) num_threads(3)
  for (int p = 0; p < 3; p++)
    for (int r = 0; r < h; r++)
      for (int c = 0; c < w; c++) y[(p * h + r) * w + c] = x[r / scale * 8 + c / scale] + p;
}

NOIPA void offset_and_step(unsigned *y, const unsigned *x, int h, int w, int scale) {
#pragma loopsplit
#pragma omp parallel for collapse(2) schedule(guided) num_threads(3)
  for (int r = 1; r <= h; r += 2)
    for (int c = 2; c < w; c += 3) y[r * w + c] = x[r / scale * 8 + c / scale];
}

NOIPA void downward(unsigned *y, const unsigned *x, long h, long w, long scale) {
#pragma loopsplit
#pragma omp parallel for collapse(2) schedule(runtime) num_threads(3)
  for (long r = h - 1; r >= 0; r--)
    for (long c = w - 1; c >= 0; c--) y[r * w + c] = x[r / scale * 8 + c / scale];
}

NOIPA void last_values(unsigned *y, const unsigned *x, int h, int w, int scale) {
  int r = 0, c = 0;
  unsigned total = 0;
#pragma loopsplit
#pragma omp parallel for collapse(2) lastprivate(r, c) reduction(+ : total) num_threads(3)
  for (r = 0; r < h; r++)
    for (c = 0; c < w; c++) total += y[r * w + c] * x[c / scale];
  put(total);
  if (h && w) put(r), put(c);
}

static void settle(void) {
  for (unsigned i = 0; i < 4096; i++) put(area[i]), area[i] = i, source[i % 512] = i * 2654435761u;
}

int main(void) {
  settle();
  EACH (int, scale, 1, 2, 3, 9)
    EACH (int, h, 0, 1, 11)
      EACH (int, w, 0, 1, 7, 100) {
        by_thread(area, source, h, w, scale), settle();
        in_chunks(area, source, h, w, scale), settle();
        on_demand(area, source, h, w, scale), settle();
        offset_and_step(area, source, h, w, scale), settle();
        downward(area, source, h, w, scale), settle();
        last_values(area, source, h, w, scale), report("scale, h and w", (scale * 100 + h) * 1000 + w);
      }
  return 0;
}
