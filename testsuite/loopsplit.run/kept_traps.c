// A remainder by zero traps, although the guards that failed leave only the divisors 0 and -1.
// rewrites: 2
// falls-back: the divisor is zero
// needs-x86: yes
#include "harness.h"
#include <setjmp.h>
#include <signal.h>

NOIPA void signed_remainders(int *restrict y, const int *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] % d;
}

NOIPA void two_divisors(unsigned *restrict y, const unsigned *x, int n, unsigned d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = x[i] / d + x[i] % (d + 1);
}

static sigjmp_buf trapped;
static void leave(int signal) { siglongjmp(trapped, signal); }

static void try_both(int d, unsigned e) {
  static unsigned y[256];
  if (!sigsetjmp(trapped, 1)) signed_remainders((int *)y, (int *)out, 200, d), put(y[1] + 1);
  if (!sigsetjmp(trapped, 1)) two_divisors(y, out, 200, e), put(y[1] + 2);
  report("divisor", d);
}

int main(void) {
  signal(SIGFPE, leave);
  flush();
  EACH (int, d, 7, 0)
    EACH (unsigned, e, (unsigned)d, (unsigned)d - 1) SLOW_IF(!d, try_both(d, e));
}
