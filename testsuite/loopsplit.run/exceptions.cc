// flags: -fnon-call-exceptions
// The body throws in mid-group; destructors and handlers see that iteration's values. Divisions and loads
// have exception edges too.
// rewrites: 0, since divisions that may throw are left alone
#include "harness.h"

struct Trace {
  int v;
  ~Trace() { put(v); }
};

struct Watch {
  const int &v;
  ~Watch() { put(v); }
};

NOIPA void throw_if(bool c, int v) {
  if (c) throw v;
}
NOIPA void escapes(unsigned *o, int n, int d, int at) {
  int i = -1, q = -1;
  Watch wi{i}, wq{q};
#pragma loopsplit
  for (i = 0; i < n; i++) {
    Trace t{i % d};
    o[i / d] += i;
    throw_if(i == at, q);
    q = i / d;
  }
}

NOIPA void caught_inside(unsigned *o, int n, int d, int at) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    try {
      if (i == at) throw i / d;
      o[i] = i % d;
    } catch (int q) {
      o[i] = q * 100 + i % d;
      if (q == 1) break;
    }
  }
}

NOIPA int no_calls(unsigned *o, int n, int d) {
  int i = 0;
  try {
#pragma loopsplit
    for (; i < n; i++) o[i] = i / d * 100 + i % d;
  } catch (...) {
    return -i;
  }
  return i;
}

NOIPA void throws_first(unsigned *o, int n, int d) {
#pragma loopsplit
  for (int i = 1; i < n; i++) throw_if(d == 0, i), o[i] = i / d;
}

int main() {
  EACH (int, d, 1, 3, 16, 50) {
    EACH (int, n, 0, 1, 33, 200)
      EACH (int, at, 0, 1, 15, 16, 17, 199, 300) {
        try {
          escapes(out, n, d, at);
        } catch (int q) {
          put(q);
        }
        flush(), caught_inside(out, n, d, at), flush(), put(no_calls(out, n, d)), flush();
      }
    report("d", d);
  }
  EACH (int, d, 0, 7) {
    try {
      SLOW_IF(d == 0, throws_first(out, 100, d)), flush(), report("not thrown", d);
    } catch (int i) {
      report("thrown", i);
    }
  }
}
