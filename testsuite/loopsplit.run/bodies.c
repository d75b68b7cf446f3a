// Bodies that are copied whole or moved with care: switches, volatile accesses, bit-fields, aggregates,
// memory that changes its type in place, a restrict that holds for one call, and counters in memory.
// rewrites: 6
// falls-back: the arrays may overlap
// falls-back: the counter starts outside its range
// falls-back: the divisor does not exceed the offsets
#include "harness.h"
#include <stdlib.h>
#include <string.h>

NOIPA void choose(unsigned *o, int n, int d) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) switch (o[i] % 9) {
    case 0: o[i] = i / d; break;
    case 1: put(i % d); /* Falls through. */
    case 2: o[i] += 3; continue;
    case 3: put(o[i / d]); break;
    case 5: o[i] *= i % d; break;
    case 7:
      if (i / d == 9) return;
    }
}

NOIPA void in_order(unsigned *o, int n, int d) {
  volatile unsigned *v = o;
#pragma loopsplit require
  for (int i = 0; i < n; i++) v[0] = v[0] * 3 + v[i / d];
}

struct packed {
  unsigned low : 5, high : 11;
  short rest;
};
struct triple {
  unsigned char a, b, c;
};

NOIPA void fields(unsigned *o, int n, int d) {
  struct packed p[256] = {{0}};
  struct triple t[256];
  memcpy(t, o, sizeof t);
#pragma loopsplit require
  for (int i = 0; i < n; i++) p[i].high = i / d, p[i].rest = t[i].b, t[i] = t[i % d];
  for (int i = 0; i < n; i++) o[i] = p[i].high + p[i].rest * 77 + t[i].c;
}

NOIPA void convert(float *to, const int *from, const int *scale, int n, int d) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) to[i] = (float)(from[i] % 1000 + scale[i / d]);
}

NOIPA void retype(unsigned *o, int n, int d) {
  static const int scale[256] = {1, 2, 3, 4, 5};
  void *memory = memcpy(malloc(1024), o, 1024);
  convert(memory, memory, scale, n, d);
  memcpy(o, memory, 1024);
  free(memory);
}

static inline void add(unsigned *restrict to, const unsigned *restrict from) { *to += *from; }

NOIPA void briefly_restrict(unsigned *o, int n, int d) {
  unsigned *volatile hidden = o;
  const unsigned *behind = hidden;
#pragma loopsplit require
  for (int i = 0; i < n; i++) add(o + i + 1, behind + i / d * d);
}

struct cursor {
  unsigned char key[4], position;
};

NOIPA void mask(struct cursor *c, unsigned char *bytes, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) bytes[i] ^= c->key[c->position++ & 3];
}

NOIPA void counter_in_memory(unsigned *o, int n, int d) {
  mask((struct cursor *)(o + d), (unsigned char *)o, n);
}

NOIPA void neighbours(unsigned *o, int n, int d) {
  unsigned from[256];
  memcpy(from, o, sizeof from);
#pragma loopsplit require
  for (int i = 0; i < n; i++)
    o[i] = from[(i + 2) % n] - from[(i + n - 1) % n] + (i % d == 0) + 4 * (i % d < 3) + 9 * (i % d == d - 1);
}

struct ring {
  unsigned at, size;
};

NOIPA void push(struct ring *r, unsigned *o, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) o[r->at] += i, r->at = (r->at + 1) % r->size;
}

NOIPA void wrapping_counter(unsigned *o, int n, int d) {
  struct ring r = {n % 7, d};
  push(&r, o, n), put(r.at);
  int j = 0;
#pragma loopsplit require
  for (int i = 0; i < n; i++, j = (j + 3) % d) o[i] ^= j;
  put(j);
}

static int may_fall_back(void (*kernel)(unsigned *, int, int), int n, int d) {
  if (kernel == briefly_restrict) return n > 1;
  if (kernel == neighbours) return n < 3;
  if (kernel == wrapping_counter) return n % 7 >= d;
  return kernel == counter_in_memory && 4 * d < n;
}

int main(void) {
  void (*const kernels[])(unsigned *, int, int) = {
      choose, in_order, fields, retype, briefly_restrict, counter_in_memory, neighbours, wrapping_counter};
  for (int k = 0; k < 8; k++) {
    EACH (int, d, 1, 2, 3, 5, 12, 30, 100)
      EACH (int, n, 0, 1, 2, 3, 17, 64, 250)
        flush(), SLOW_IF(may_fall_back(kernels[k], n, d), kernels[k](out, n, d)), flush();
    report("kernel", k);
  }
}
