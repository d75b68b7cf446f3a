// Pointers, flags and exits that a group shares, cursors in memory, and counts under conditions. Pages end at
// a guard page, counts that stay zero are out of reach, and some stores hit what the loop reads.
#define _DEFAULT_SOURCE
// rewrites: 7
// falls-back: the arrays may overlap
// only-falls-back: one call overwrites its own ring
#include "harness.h"

#include <string.h>

#include "fences.h"

struct cache {
  unsigned char **pages;
  size_t size;
};

NOIPA size_t read_pages(const struct cache *c, size_t from, unsigned char *to, size_t n) {
  size_t i;
#pragma loopsplit
  for (i = 0; i < n; i++) {
    const unsigned char *page = c->pages[(from + i) / c->size];
    if (!page) break;
    to[i] = page[(from + i) % c->size];
  }
  return i;
}

NOIPA void write_pages(const struct cache *c, size_t to, const unsigned char *from, size_t n) {
#pragma loopsplit
  for (size_t i = 0; i < n; i++) {
    unsigned char *page = c->pages[(to + i) / c->size];
    if (page) page[(to + i) % c->size] = from[i];
  }
}

struct ring {
  unsigned char *bytes;
  unsigned size, head, tail;
};

NOIPA void push(struct ring *r, const unsigned char *from, unsigned n) {
#pragma loopsplit
  for (unsigned i = 0; i < n; i++) {
    if (r->head - r->tail == r->size) break;
    r->bytes[r->head++ % r->size] = from[i];
  }
}

NOIPA void pop(struct ring *r, unsigned char *to, unsigned n) {
#pragma loopsplit
  for (unsigned i = 0; i < n && r->tail != r->head; i++) {
    to[i] = r->bytes[r->tail % r->size];
    r->tail++;
  }
}

struct blocks {
  unsigned *values;
  const unsigned char *keep;
};

NOIPA void kept_blocks(const struct blocks *b, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++)
    if (b->keep[i / d]) b->values[i] = b->values[i] * 3 >> 24;
}

NOIPA void count_kinds(int (*counts)[2], const unsigned short *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    if (x[i] == 0)
      counts[i / d][0]++;
    else if (x[i] > 1)
      counts[i / d][1] -= x[i];
  }
}

NOIPA void replay(unsigned *map, const unsigned *slots, const unsigned *places, unsigned n) {
#pragma loopsplit require
  for (unsigned i = 0; i < n; i++) map[places[i % *slots]] = i % 7 + 1;
}

static unsigned char source[256];

static void try_pages(size_t size, size_t from, size_t n, size_t hole) {
  size_t count = (from + n + size - 1) / size;
  struct cache c = {(unsigned char **)ending_at_fence(0, count * sizeof *c.pages), size};
  for (size_t j = 0; j < count; j++) c.pages[j] = j == hole ? NULL : (unsigned char *)out + j * 37 % 400;
  if (hole != count - 1) c.pages[count - 1] = (unsigned char *)ending_at_fence(1, (from + n - 1) % size + 1);
  write_pages(&c, from, source, n);
  put(read_pages(&c, from, (unsigned char *)out + 600, n));
  put(read_pages(&c, from, (unsigned char *)out + 40, n)), flush();
}

static void try_ring(unsigned size, unsigned start, unsigned n) {
  struct ring r = {(unsigned char *)ending_at_fence(0, size), size, start, start};
  for (int round = 0; round < 3; round++) {
    push(&r, source + round, n);
    pop(&r, (unsigned char *)out + 300 * round, n / 2 + round * n / 4 + 1);
    put(r.head), put(r.tail);
  }
  flush();
}

// A push that overwrites the ring's own tail makes room.
static void overwrite_tail(void) {
  struct ring r = {NULL, 1, 0, 0};
  r.bytes = (unsigned char *)&r.tail;
  SLOW(push(&r, source + 1, 40));
  put(r.head);
}

int main(void) {
  for (int i = 0; i < 256; i++) source[i] = (unsigned char)i;
  EACH (int, d, 1, 3, 16, 50, 200) {
    EACH (int, n, 1, 40, 250) {
      EACH (size_t, hole, 1, 3, 999) try_pages(d, 5, n, hole);
      EACH (unsigned, start, 0, 77, UINT_MAX - 30) try_ring(d, start, n);
      unsigned char keep[256];
      for (int j = 0; j < 256; j++) keep[j] = j % 3 != 1;
      kept_blocks(&(struct blocks){out, keep}, n, d), flush();
      kept_blocks(&(struct blocks){out, (unsigned char *)out + 5}, n, d), flush();
      memset(keep, 0, sizeof keep), kept_blocks(&(struct blocks){NULL, keep}, n, d);
      unsigned places[256];
      for (unsigned j = 0; j < 256; j++) places[j] = j * 5 % 251;
      EACH (int, at, 255, 0, 60) out[at] = d, replay(out, out + at, places, n), flush();
      unsigned short x[256];
      for (int i = 0; i < 256; i++) x[i] = i < d ? i * 7 % 5 : 1;
      int(*counts)[2] = (int(*)[2])ending_at_fence(2, sizeof *counts);
      count_kinds(counts, x, n, d), put(counts[0][0]), put(counts[0][1]);
    }
    report("d", d);
  }
  overwrite_tail(), report("overwritten", 0);
  return 0;
}
