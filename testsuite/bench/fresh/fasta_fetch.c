/* Bioinformatics: fetches a region of a line-wrapped FASTA file through its .fai entry, in upper case. */
#include "../kernels/harness.h"

typedef struct {
  int64_t offset;
  int line_bases, line_bytes;
} FaiEntry;

static inline char upper(char c) { return c >= 'a' && c <= 'z' ? c - 32 : c; }

#ifndef BY_HAND
KERNEL fetch(char *seq, const char *file, FaiEntry e, int64_t beg, int64_t end) {
#pragma loopsplit
  for (int64_t pos = beg; pos < end; pos++)
    seq[pos - beg] = upper(file[e.offset + pos / e.line_bases * e.line_bytes + pos % e.line_bases]);
}
#else
KERNEL fetch(char *seq, const char *file, FaiEntry e, int64_t beg, int64_t end) {
  if (beg < 0 || e.line_bases <= 0) {
    for (int64_t pos = beg; pos < end; pos++)
      seq[pos - beg] = upper(file[e.offset + pos / e.line_bases * e.line_bytes + pos % e.line_bases]);
    return;
  }
  int64_t line = beg / e.line_bases, col = beg % e.line_bases;
  for (int64_t pos = beg; pos < end; line++, col = 0) {
    int64_t n = e.line_bases - col < end - pos ? e.line_bases - col : end - pos;
    const char *from = file + (e.offset + line * e.line_bytes + col);
    char *to = seq + (pos - beg);
    if (n >= 32 && ((uintptr_t)to + n <= (uintptr_t)from || (uintptr_t)from + n <= (uintptr_t)to)) {
      for (int64_t i = 0; i < n; i += 32) { /* The last vector overlaps the one before. */
        int64_t at = i < n - 32 ? i : n - 32;
#pragma GCC ivdep
        for (int l = 0; l < 32; l++) to[at + l] = upper(from[at + l]);
      }
    } else {
      for (int64_t i = 0; i < n; i++) to[i] = upper(from[i]);
    }
    pos += n;
  }
}
#endif

int main(void) {
  FaiEntry e = {opaque(6), opaque(60), opaque(61)};
  int64_t beg = opaque(1234), until = opaque(41234),
          size = e.offset + (until / e.line_bases + 1) * e.line_bytes;
  char *file = random_bytes(size), *seq = random_bytes(until - beg);
  for (int64_t i = e.offset, masked = 0; i < size; i++) {
    if (next_random() % 301 == 0) masked ^= 4;
    file[i] =
        (i - e.offset) % e.line_bytes == e.line_bases ? '\n' : "ACGTacgt"[masked + (next_random() >> 22)];
  }
  MEASURE(fetch(seq, file, e, beg, until), seq, until - beg);
}
