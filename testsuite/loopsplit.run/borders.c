// Borders are ordinary input: no call here runs the original, wherever it starts beside zero or a wrap.
// rewrites: 15
#include "harness.h"

static unsigned cells[1024];
static const unsigned *const x = cells + 512;

static inline int wrapped(int at, int size) { return at >= 0 ? at % size : at % size ? size + at % size : 0; }
static inline int clamped(int at, int low, int high) { return at < low ? low : at > high ? high : at; }

#define ROW(name, ...)                                                                                       \
  NOIPA void name(unsigned *restrict o, int n, int from, int d) {                                            \
    _Pragma("loopsplit") for (int i = 0; i < n; i++) { __VA_ARGS__; }                                        \
  }
ROW(mirrored, int m = wrapped(i + from, 2 * d); o[i] = x[m < d ? m : 2 * d - m - 1])
ROW(reflected, o[i] = x[abs(i + from) % d])
ROW(clamps, o[i] = x[clamped(i % d + from, 0, 9)] + x[clamped(i / d, 1, 3)])
ROW(falling, o[i] = x[(from - i) % d] + (unsigned)((from - i) / d))
ROW(chained, o[i] = x[(i + from) / d % 3] + x[(i + from) % d])
ROW(lagging, o[i] = x[((unsigned)i + (unsigned)from) % (unsigned)d])
ROW(sized, o[i] = x[((size_t)i + (size_t)from) % (size_t)d])
// The second split has no tight bounds for this remainder, and must not guard the first against its wrap.
ROW(converted,
    o[i] = (unsigned)(((unsigned long long)((i + from) % d) >> 3) * 5 >> 20) + (unsigned)((i + from) / d))
ROW(bands, int c = i % d; o[i] = c < 2        ? 1
                                 : c < -from  ? 2
                                 : c < from   ? x[c]
                                 : c < 20     ? 4
                                 : c == d - 1 ? 5
                                              : 6)

NOIPA void window(unsigned *restrict o, size_t h, size_t w, size_t margin, size_t d) {
#pragma loopsplit
  for (size_t row = 0; row < h; row++)
    for (size_t i = 0; i < w; i++) {
      size_t u = i - margin, v = row - margin;
      o[row * w + i] = u < w - 2 * margin && v < h - 2 * margin ? x[v / d * w + u / d] : 0;
    }
}

// One row is too few for the cut of `(row + 2) % h`.
NOIPA void few_rows(unsigned *restrict o, int h, int w, int d) {
#pragma loopsplit
  for (int row = 0; row < h; row++)
    for (int i = 0; i < w; i++) o[row * w + i] = x[(row + 2) % h * w + i / d];
}

// These two have no test of overlap, and so no other cause for a second split.
NOIPA unsigned weighed(int n, int from, int d) {
  unsigned total = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) total += x[i] * (unsigned)((i + from) / d);
  return total;
}

NOIPA int first_match(int n, int from, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (x[i] % 251 == x[(i + from) % d] % 241) return i;
  return -1;
}

struct target {
  int n, d;
  unsigned char *bytes;
};

NOIPA void through_members(const struct target *t, int from) {
#pragma loopsplit
  for (int i = 0; i < t->n; i++) t->bytes[500 + (i + from) % t->d] += (unsigned char)i;
}

NOIPA int any_mode(unsigned *restrict o, int n, int from, int d, int mode) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    if (mode == 1 && i + from < 0) abort();
    o[i] = x[mode == 1 ? (i + from) / d : wrapped(i + from, d)];
  }
  return mode;
}

int main(void) {
  for (unsigned i = 0; i < 1024; i++) cells[i] = i * 40503u;
  EACH (int, d, 1, 2, 3, 8, 17, 64) {
    EACH (int, from, -300, -70, -1, 0, 5, 100)
      EACH (int, n, 1, 40, 250) {
        mirrored(out, n, from, d), flush(), reflected(out, n, from, d), flush();
        clamps(out, n, from, d), flush(), falling(out, n, from, d), flush();
        chained(out, n, from, d), flush(), lagging(out, n, from, d), flush();
        sized(out, n, from, d), flush(), bands(out, n, from, d), flush();
        converted(out, n, from, d), flush();
        through_members(&(struct target){n, d, (unsigned char *)out}, from), flush();
        put(weighed(n, from, d)), put(first_match(n, from, d));
        put(any_mode(out, n, from, d, from >= 0)), flush();
      }
    EACH (int, h, 1, 2, 8) few_rows(out, h, 30, d), flush();
    EACH (size_t, margin, 0, 1, 3) window(out, 8, 30, margin, d), flush();
    report("d", d);
  }
  return 0;
}
