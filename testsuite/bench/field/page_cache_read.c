/* Copies a byte range of a cached file out of its pages, stopping at a page that is not resident. */
#include "../kernels/harness.h"

struct cache {
  uint8_t **pages;
  uint32_t page_size;
};

KERNEL cache_read(const struct cache *c, uint64_t pos, uint8_t *dst, size_t len, size_t *done) {
  uint8_t *p = dst;
#ifndef BY_HAND
#pragma loopsplit
  while (len--) {
    const uint8_t *page = c->pages[pos / c->page_size];
    if (!page) break;
    *p++ = page[pos % c->page_size];
    pos++;
  }
#else
  size_t size = c->page_size, index = pos / size, off = pos % size;
  for (; len && c->pages[index]; index++, off = 0) {
    size_t run = size - off < len ? size - off : len;
    memcpy(p, c->pages[index] + off, run);
    p += run, len -= run;
  }
#endif
  *done = p - dst;
}

int main(void) {
  uint8_t *pages[16] = {0};
  for (int i = 0; i < 12; i++) pages[i] = random_bytes(4096);
  struct cache c = {pages, opaque(4096)};
  uint8_t *out = random_bytes(16384 + 8);
  MEASURE(cache_read(&c, opaque(5000), out + 8, opaque(16384), (size_t *)out), out, 16384 + 8);
}

// limit: pos / c->page_size => 0
// limit: pos % c->page_size => pos & 4095
