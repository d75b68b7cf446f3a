/* Query statistics: fills the summary view, with the means and hit ratio of each statement digest. */
#include "../kernels/harness.h"

typedef struct {
  uint64_t queryid, calls, total_ns, lock_ns, rows, blks_hit, blks_read;
} stmt_counters;

typedef struct {
  uint64_t queryid, avg_ns, avg_lock_ns, avg_rows, hit_permille;
} stmt_row;

#ifndef BY_HAND
static inline uint64_t safe_div(uint64_t a, uint64_t b) { return b ? a / b : 0; }
#else /* A double's quotient truncates exactly while both operands are below 2^53. */
static inline uint64_t safe_div(uint64_t a, uint64_t b) {
  if (!b) return 0;
  if (__builtin_expect((a | b) >> 53, 0)) return a / b;
  return (int64_t)((double)(int64_t)a / (double)(int64_t)b);
}
#endif

KERNEL fill_summary(const stmt_counters *entries, size_t count, stmt_row *rows) {
#pragma loopsplit
  for (size_t i = 0; i < count; i++) {
    const stmt_counters *e = &entries[i];
    stmt_row *row = &rows[i];
    row->queryid = e->queryid;
    row->avg_ns = safe_div(e->total_ns, e->calls);
    row->avg_lock_ns = safe_div(e->lock_ns, e->calls);
    row->avg_rows = safe_div(e->rows, e->calls);
    row->hit_permille = safe_div(1000 * e->blks_hit, e->blks_hit + e->blks_read);
  }
}

int main(void) {
  size_t count = opaque(2000);
  stmt_counters *e = random_bytes(count * sizeof *e);
  for (size_t i = 0; i < count; i++) {
    int shift = next_random() % 20;
    uint64_t calls = e[i].calls = next_random() >> shift;
    e[i].total_ns = calls * (20000 + next_random()) + e[i].total_ns % 9999;
    e[i].lock_ns = calls * (next_random() % 90000) / 7;
    e[i].rows = calls * (next_random() % 3000) / 13;
    e[i].blks_hit = calls * (next_random() % 400);
    e[i].blks_read = calls * (next_random() % 40) / 3;
  }
  stmt_row *rows = random_bytes(count * sizeof *rows);
  MEASURE(fill_summary(e, count, rows), rows, count * sizeof *rows);
}
