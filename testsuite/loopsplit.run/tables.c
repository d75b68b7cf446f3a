// flags: -fplugin-arg-loopsplit-max-stack=768
// rewrites: 9
// remarks: 9 tabulated
/* Tables of groups, periods and plain columns, in rows that fit one block and in rows that take several.
   Their sources end at an inaccessible page, and some rows depend on the one before. */
#define _DEFAULT_SOURCE
#include "harness.h"
#include <sys/mman.h>
#include <unistd.h>

enum { CELLS = 4096 };
static unsigned x[CELLS], y[CELLS];

NOIPA void grouped(unsigned *o, const unsigned *in, const unsigned *mean, const unsigned *scale, int rows,
                   int n, int d) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int c = 0; c < n; c++) o[p * n + c] = (in[p * n + c] - mean[c / d]) * scale[c / d];
}

NOIPA void offset(unsigned *o, const unsigned *by_q, int rows, int lo, int hi, int d) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int c = lo; c < hi; c++) o[p * hi + c] += by_q[c / d] * 3 + p;
}

NOIPA void row_on_row(unsigned *o, const unsigned *by_q, int rows, int n, int d) {
#pragma loopsplit
  for (int p = 1; p < rows; p++)
    for (int c = 0; c < n; c++) o[p * n + c] = o[p * n - 1 - c] * 5 + by_q[c / d];
}

NOIPA void own_values(unsigned *o, const unsigned *by_q, int rows, int n, int d) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int c = 0; c < n; c++) o[p * n + c] ^= by_q[c / d - p];
}

NOIPA void periodic(unsigned *o, const unsigned *by_r, size_t head, size_t n, size_t d) {
#pragma loopsplit
  for (size_t i = 0; i < n; i++) o[i] *= by_r[(head + i) % d] | 1;
}

NOIPA void two_periods(uint8_t *o, const unsigned *a, const uint8_t *b, int n, int d, int e) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] += a[i % d] ^ b[i % e];
}

NOIPA void planes(unsigned *o, const unsigned *bias, long n, long inner, long channels) {
#pragma loopsplit
  for (long i = 0; i < n; i++) o[i] += bias[i / inner % channels];
}

NOIPA void scaler(unsigned *o, const unsigned *in, int rows, int from, int to) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int c = 0; c < to; c++) {
      int at = c * from / to, weight = c * from % to;
      o[p * to + c] = in[p * from + at] * (to - weight) + in[p * from + at + 1] * weight;
    }
}

NOIPA void some_groups(unsigned *o, const unsigned *by_q, int rows, int n, int d, int valid) {
#pragma loopsplit
  for (int p = 0; p < rows; p++)
    for (int c = 0; c < n; c++) o[p * n + c] += c / d < valid ? by_q[c / d] : 7;
}

static void take(void) {
  for (unsigned i = 0; i < CELLS; i++) put(y[i]), y[i] = i * 2654435761u;
}

int main(void) {
  size_t size = (size_t)sysconf(_SC_PAGESIZE) * 4;
  char *pages = mmap(NULL, 2 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages, size, PROT_READ | PROT_WRITE)) abort();
  unsigned *end = (unsigned *)(pages + size);
  for (int i = 0; i < CELLS; i++) x[i] = i * 40503u, end[-1 - i] = i * i + 11;
  EACH (int, d, 1, 2, 3, 5, 6, 7, 9, 20) {
    EACH (int, n, 5, 13, 31, 64, 65, 97, 333)
      EACH (int, rows, 0, 1, 3, 9) {
        const unsigned *groups = end - (n + d - 1) / d;
        grouped(y, x, groups, groups - 1, rows, n, d), take();
        grouped(y, y, groups, groups, rows, n, d), take();
        grouped(y, x, y + 5, groups, rows, n, d), take();
        grouped(y + 1, y, groups, groups, rows, n, d), take();
        offset(y, groups, rows, 4, n, d), take();
        row_on_row(y, groups, rows, n, d), take();
        own_values(y, groups, rows, n, d), take();
        periodic(y, end - (rows || n > d ? d : n), rows, n, d), take();
        two_periods((uint8_t *)y, end - d, (const uint8_t *)end - rows - 1, n, d, rows + 1), take();
        planes(y, end - rows - 1, n, d, rows + 1), take();
        scaler(y, x, rows, n / d + 1, n), take();
        some_groups(y, end - 3, rows, n, d, 3), take();
      }
    report("d", d);
  }
  return 0;
}
