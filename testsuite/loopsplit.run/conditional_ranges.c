// A dividend fits its type only in the iterations that divide. In the others it may be as large as any.
// rewrites: 5
#include "harness.h"

#define KERNEL(name, ...)                                                                                    \
  NOIPA void name(unsigned *restrict o, size_t n, unsigned d, size_t m) {                                    \
    _Pragma("loopsplit") for (size_t i = 0; i < n; i++) { __VA_ARGS__; }                                     \
  }
KERNEL(after, if (i >= m) o[i] = (unsigned)(i - m) % d)
KERNEL(before, if (i + 9 < m && m < 1000) o[i] = (unsigned)(m - i) / d)
KERNEL(window, if (i >= m && i - m < d + 3) o[i] = (unsigned)(i - m) % d + (unsigned)(i - m) / d)
KERNEL(doubled, if (i - m < 100) o[i] = (2 * i - m) / d; else o[i] = 1)
KERNEL(tripled, if (i >= m) o[i] = (3 * i - 3 * m) % d)

int main(void) {
  EACH (size_t, m, 0, 7, 200, UINT_MAX, (size_t)1 << 62, (size_t)1 << 63, SIZE_MAX - 9, SIZE_MAX) {
    EACH (unsigned, d, 1, 3, 17, 40, 300) {
      after(out, 256, d, m), flush();
      before(out, 256, d, m), flush();
      window(out, 256, d, m), flush();
      doubled(out, 256, d, m), flush();
      tripled(out, 256, d, m), flush();
    }
    report("start", (long long)m);
  }
  return 0;
}
