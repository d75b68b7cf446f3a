// Lanes under an index that steps over them, packets of a tensor library, a fixed rank, and a few channels.
#define _DEFAULT_SOURCE
// rewrites: 8
// falls-back: the arrays may overlap
// falls-back: an inner loop is empty
// falls-back: a packet's places may not rise
// remarks: 1 specialized for inner loops
#include "harness.h"

#include <string.h>

#include "fences.h"

NOIPA void lane_loop(unsigned *y, const unsigned *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i += 8)
    for (int l = 0; l < 8 && i + l < n; l++) y[i + l] += x[(i + l) / d];
}

NOIPA void written_out(unsigned *y, const unsigned *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i + 4 <= n; i += 4) {
    unsigned a = x[i / d], b = x[(i + 1) / d], c = x[(i + 2) / d], e = x[(i + 3) / d];
    y[i + 3] = e, y[i + 2] = c, y[i + 1] = b, y[i] = a;
  }
}

// Its lanes differ, so it must keep them.
NOIPA void unlike_lanes(unsigned *y, const unsigned *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i + 2 <= n; i += 2) y[i] = x[i / d], y[i + 1] = x[(i + 1) / d] + 1;
}

// The two halves take turns, which shows where the arrays overlap.
NOIPA void halves(unsigned *y, const unsigned *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n / 32; i++)
    for (int l = 0; l < 16; l++) {
      y[32 * i + l] = x[32 * i + l] + (32 * i + l) / d;
      y[32 * i + 16 + l] = x[32 * i + 16 + l] + (32 * i + 16 + l) / d;
    }
}

typedef unsigned Packet __attribute__((vector_size(16), aligned(4), may_alias));

struct view {
  const unsigned *x;
  long size[3], pitch[3];
};

static inline long place(const struct view *v, long i) {
  long at = 0;
  for (int j = 0; j < 2; j++) at += i / v->size[j] * v->pitch[j], i %= v->size[j];
  return at + i * v->pitch[2];
}

// Where places fall, ends that lie a packet apart do not mean that its lanes lie between.
static inline Packet packet_at(const struct view *v, long i) {
  unsigned lanes[4];
  if (place(v, i + 3) - place(v, i) == 3) return *(const Packet *)(v->x + place(v, i));
  for (int l = 0; l < 4; l++) lanes[l] = v->x[place(v, i + l)];
  return *(Packet *)lanes;
}

NOIPA void packets(unsigned *y, struct view v, long n) {
#pragma loopsplit
  for (long i = 0; i < n / 4; i++) *(Packet *)(y + 4 * i) = packet_at(&v, 4 * i);
}

NOIPA void scaled_packets(unsigned *y, const unsigned *z, struct view v, long n) {
#pragma loopsplit
  for (long i = 0; i < n / 4; i++)
    *(Packet *)(y + 4 * i) = packet_at(&v, 4 * i) * 3 + *(const Packet *)(z + 4 * i);
}

// Rows past the limit repeat the last packet that was gathered.
NOIPA void stale_packets(unsigned *y, const unsigned *x, int rows, int n, int limit, int d) {
  unsigned lanes[4];
  for (int row = 0; row < rows; row++) {
#pragma loopsplit
    for (int i = 0; i < n / 4; i++) {
      if (row < limit)
        for (int l = 0; l < 4; l++) lanes[l] = x[(4 * i + l) / d];
      *(Packet *)(y + row * n + 4 * i) = *(Packet *)lanes;
    }
  }
}

NOIPA void packets_used_twice(unsigned *y, struct view v, long n) {
#pragma loopsplit
  for (long i = 0; i < n / 4; i++) {
    unsigned lanes[4];
    Packet first, second = {1, 1, 1, 1};
    if (place(&v, 4 * i + 3) - place(&v, 4 * i) == 3) {
      first = *(const Packet *)(v.x + place(&v, 4 * i));
    } else {
      for (int l = 0; l < 4; l++) lanes[l] = v.x[place(&v, 4 * i + l)];
      first = second = *(Packet *)lanes;
    }
    *(Packet *)(y + 4 * i) = first * 3 + second;
  }
}

NOIPA void shift_axis(unsigned *y, const unsigned *x, const int *size, int axis, int n) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int digits[3], rest = i, at = 0;
    for (int j = 2; j >= 0; j--) digits[j] = rest % size[j], rest /= size[j];
    digits[axis] += 1;
    for (int j = 0; j < 3; j++) at = at * (size[j] + 1) + digits[j];
    y[i] = x[at];
  }
}

NOIPA void channels(unsigned *y, const unsigned *x, int n, int d, int count) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    for (int c = 0; c < count; c++) y[i * count + c] = x[i % d * count + c] + i / d;
}

struct limits {
  int used, sizes[2];
  long far[600], last;
};

// The object ends before `last`, which only some calls read.
NOIPA void short_object(unsigned *y, const struct limits *p, int n) {
  int first = p->sizes[1];
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i] = i / first + (y[i] == 7 ? p->last : y[i] & 1 ? p->sizes[0] : 0);
}

static unsigned area[4000];

static unsigned *input(int count) {
  unsigned *x = ending_at_fence(0, sizeof *x * count);
  for (int i = 0; i < count; i++) x[i] = i * 2654435761u;
  return x;
}

static void settle(void) {
  for (unsigned i = 0; i < 4000; i++) put(area[i]), area[i] = i * 40503u + 8;
}

int main(void) {
  settle();
  EACH (int, d, 1, 2, 3, 8, 21)
    EACH (int, n, 0, 3, 8, 61, 200) {
      int groups = (n + d - 1) / d;
      lane_loop(area, input(groups), n, d), settle();
      written_out(area, input(groups), n, d), settle();
      unlike_lanes(area, input(groups), n, d), settle();
      SLOW_IF(n, stale_packets(area, input(groups), 3, n, 1, d), settle());
      SLOW_IF(n, halves(area + 1, area, n, d), settle());
      SLOW_IF(n, lane_loop(area, area, n, d), written_out(area + 1, area + 1, n, d), settle());
      EACH (int, pitch, 1, 2, 0, -1)
        EACH (int, gap, 0, 5, -d) {
          struct view v = {input(3000) + 100, {3 * d, d}, {6 * d + 15, d * pitch + gap, pitch}};
          int rises = pitch > 0 && gap >= 0;
          SLOW_IF(!rises, packets(area, v, n), settle(), scaled_packets(area, area + 900, v, n), settle());
          SLOW_IF(n, scaled_packets(area, area, v, n), scaled_packets(area + 2, area, v, n), settle());
          packets_used_twice(area, v, n), settle();
          v.x = area + 100;
          SLOW_IF(n, packets(area + 101, v, n), scaled_packets(area + 99, area + 900, v, n), settle());
        }
      for (int axis = 0; axis < 3; axis++) shift_axis(area, input(1200), (int[]){9, 4, d}, axis, n), settle();
      for (int count = 1; count < 6; count++) channels(area, input(d * count), n, d, count), settle();
      int *small = ending_at_fence(1, 4 * sizeof *small);
      small[1] = 5, small[2] = d;
      short_object(area, (struct limits *)small, n), settle();
      report("d and n", d * 1000 + n);
    }
  return 0;
}
